package intake

import (
	"crypto/sha256"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

// maxEntries bounds a map whose keys are free, such as a receipt's meters.
const maxEntries = 100

// argReader converts arguments to the Shape of their Kind.
type argReader struct {
	workspace string
	meters    units.Meters
	disk      paths.Disk
}

func (r argReader) args(args map[string]any, kind *kernel.Kind) (kernel.Value, error) {
	v, fault := r.entries(args, &kind.Args)
	if fault == nil {
		fault = kind.Args.Check(v)
	}
	if fault != nil {
		return kernel.Value{}, fmt.Errorf("%s: %w", kind.Name, fault.In("args"))
	}
	return v, nil
}

// CheckAmount reports whether a receipt could hold an amount of a meter.
func CheckAmount(meter string, amount any) error {
	_, err := argReader{}.args(map[string]any{meter: amount}, &kernel.Kind{Name: "receipt", Args: kernel.MapOf(kernel.Amount)})
	return redacted(err)
}

func (r argReader) entries(entries map[string]any, shape *kernel.Shape) (kernel.Value, *kernel.Fault) {
	if len(entries) > maxEntries {
		return kernel.Value{}, kernel.Faultf("has more than %d entries", maxEntries)
	}
	if shape.KeyForm == kernel.TitleForm {
		var fault *kernel.Fault
		if entries, fault = byTitle(entries); fault != nil {
			return kernel.Value{}, fault
		}
	}
	pairs := make([]any, 0, 2*len(entries))
	// In order, so that the same bad proposal always gets the same error.
	keys := slices.AppendSeq(make([]string, 0, 4), maps.Keys(entries))
	slices.Sort(keys)
	for _, key := range keys {
		item, known := shape.Entry(key)
		if shape.Item != nil && (!known || redact.InName(key)) {
			return kernel.Value{}, kernel.Faultf("has a key that is a credential, or is not %s", kernel.NameRule)
		} else if !known {
			return kernel.Value{}, kernel.Faultf("has an %v", spell.Unknown("argument", key, shape.Keys()))
		}
		meter := key
		if sibling := reflect.ValueOf(entries["meter"]); sibling.Kind() == reflect.String && shape.Item == nil {
			meter = sibling.String()
		}
		// A receipt is a fact, and is recorded whatever it calls its meters.
		if err := r.meters.Check(meter); err != nil && shape.KeyForm == kernel.MeterForm {
			return kernel.Value{}, kernel.Faultf("%v", err)
		}
		v, fault := r.read(offsetAt(entries[key], item, entries[item.At]), item, meter)
		if fault != nil {
			return kernel.Value{}, fault.In(key)
		}
		pairs = append(pairs, key, v)
	}
	return kernel.Map(pairs...), nil
}

// byTitle gives a map's keys the one spelling that a name has.
func byTitle(entries map[string]any) (map[string]any, *kernel.Fault) {
	titled := make(map[string]any, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		name, _ := units.Word(kernel.TitleForm, key) // which refuses nothing
		if _, twice := titled[name]; twice {
			return nil, kernel.Faultf("has two spellings of the key %.64q", name)
		}
		titled[name] = entries[key]
	}
	return titled, nil
}

// offsetAt turns the name of a zone into its offset at a time, since the kernel has no table of zones.
// It leaves anything else as it is, to be read or refused.
func offsetAt(x any, shape *kernel.Shape, when any) any {
	if shape.Form != kernel.ZoneForm {
		return x
	}
	zone, err := units.Zone(fmt.Sprint(x))
	at, unread := readNumber(when, kernel.TimeForm, "")
	if err != nil || unread != nil {
		return x
	}
	return time.UnixMilli(at.Int()).In(zone).Format("-07:00")
}

func (r argReader) items(list reflect.Value, shape *kernel.Shape) (kernel.Value, *kernel.Fault) {
	if shape.Max != 0 && int64(list.Len()) > shape.Max {
		return kernel.Value{}, kernel.Faultf("must hold at most %d", shape.Max)
	}
	items, size := make([]kernel.Value, list.Len()), 0
	for i := range items {
		v, fault := r.read(list.Index(i).Interface(), shape.Item, "")
		if fault == nil && !v.Exists() {
			fault = kernel.Faultf("must be %s", shape.Item.Type)
		}
		if fault != nil {
			return kernel.Value{}, fault.In(i)
		}
		if items[i], size = v, size+v.Size(); size > MaxText {
			return kernel.Value{}, kernel.Faultf("is longer than %d KiB", MaxText>>10)
		}
	}
	return kernel.Of(items), nil
}

func (r argReader) read(x any, shape *kernel.Shape, meter string) (kernel.Value, *kernel.Fault) {
	if x == nil {
		return kernel.Value{}, nil
	}
	var v kernel.Value
	var err error
	typed, isTyped := x.(Typed)
	switch in := reflect.ValueOf(x); {
	case isTyped && (shape.Type == kernel.MapType || shape.Type == kernel.ListType):
		if x, err = typed.structure(shape.Type); err == nil {
			return r.read(x, shape, meter)
		}
	case shape.Type == kernel.MapType && in.Kind() == reflect.Map && in.Type().Key().Kind() == reflect.String:
		entries := make(map[string]any, in.Len())
		for key, value := range in.Seq2() {
			entries[key.String()] = value.Interface()
		}
		return r.entries(entries, shape)
	case shape.Type == kernel.ListType && in.Kind() == reflect.Slice:
		return r.items(in, shape)
	case shape.Type == kernel.StringType:
		var text string
		text, err = r.text(x, shape.Form)
		if isTyped && !slices.Contains(shape.Choices, text) {
			if i := slices.IndexFunc(shape.Choices, func(choice string) bool { return strings.EqualFold(choice, text) }); i >= 0 {
				text = shape.Choices[i]
			}
		}
		v = kernel.Of(text)
	case shape.Type == kernel.IntType:
		v, err = readNumber(x, shape.Form, meter)
	case shape.Type == kernel.BoolType && in.Kind() == reflect.Bool:
		v = kernel.Of(in.Bool())
	case shape.Type == kernel.BoolType && isTyped:
		var flag bool
		flag, err = units.Flag(string(typed))
		v = kernel.Of(flag)
	default:
		err = fmt.Errorf("must be %s", shape.Type)
	}
	if err != nil {
		return v, kernel.Faultf("%v", err)
	}
	return v, nil
}

func (r argReader) text(x any, form kernel.Form) (string, error) {
	if content, isBytes := x.([]byte); isBytes && form == kernel.ContentForm {
		return fmt.Sprintf("sha256:%x", sha256.Sum256(content)), nil
	}
	in := reflect.ValueOf(x)
	if _, number := x.(stdjson.Number); number || in.Kind() != reflect.String {
		return "", errors.New("must be text")
	}
	switch text := in.String(); {
	case form == kernel.ContentForm:
		return r.text([]byte(text), form)
	case len(text) > MaxText:
		return "", fmt.Errorf("is longer than %d KiB", MaxText>>10)
	case !utf8.ValidString(text):
		return "", errors.New("is not UTF-8")
	case form.IsName() && redact.InName(text):
		return "", errors.New("holds a credential, and a name is stored as it is")
	case form == kernel.PathForm:
		return r.disk.Literal(text, r.workspace)
	default:
		return units.Word(form, text)
	}
}

// readNumber takes text only where a quantity has a unit to write, or a person typed it.
func readNumber(x any, form kernel.Form, meter string) (kernel.Value, error) {
	var text string
	switch x := x.(type) {
	case stdjson.Number, Typed:
		text = fmt.Sprint(x)
	case time.Time:
		text = x.Format(time.RFC3339Nano)
	case time.Duration:
		text = fmt.Sprint(x.Milliseconds(), "ms")
	default:
		switch in := reflect.ValueOf(x); {
		case in.CanInt():
			text = strconv.FormatInt(in.Int(), 10)
		case in.CanUint():
			text = strconv.FormatUint(in.Uint(), 10)
		case in.CanFloat():
			text = strconv.FormatFloat(in.Float(), 'f', -1, in.Type().Bits())
			if len(text) > 40 {
				text = strconv.FormatFloat(in.Float(), 'e', -1, in.Type().Bits())
			}
		case in.Kind() == reflect.String && form != kernel.Plain && (form != kernel.AmountForm || meter == kernel.Money):
			text = in.String()
		default:
			return kernel.Value{}, errors.New("must be a number")
		}
	}
	n, err := units.Read(form, text, meter)
	return kernel.Of(n), err
}
