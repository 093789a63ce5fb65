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
	"unicode/utf8"

	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

// maxEntries bounds a map whose keys are free, such as a receipt's meters.
const maxEntries = 100

// readArgs converts a proposal's arguments to the Shape of their Kind.
func readArgs(args map[string]any, kind *kernel.Kind) (kernel.Value, error) {
	v, fault := readMap(args, &kind.Args)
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
	_, err := readArgs(map[string]any{meter: amount}, &kernel.Kind{Name: "receipt", Args: kernel.MapOf(kernel.Amount)})
	return redacted(err)
}

func readMap(entries map[string]any, shape *kernel.Shape) (kernel.Value, *kernel.Fault) {
	if len(entries) > maxEntries {
		return kernel.Value{}, kernel.Faultf("has more than %d entries", maxEntries)
	}
	pairs := make([]any, 0, 2*len(entries))
	// In order, so that the same bad proposal always gets the same error.
	keys := slices.AppendSeq(make([]string, 0, 4), maps.Keys(entries))
	slices.Sort(keys)
	for _, key := range keys {
		item, known := shape.Entry(key)
		if shape.Item != nil && (!known || redact.Tokens(key) != key) {
			return kernel.Value{}, kernel.Faultf("has a key that is a credential, or is not %s", kernel.NameRule)
		} else if !known {
			return kernel.Value{}, kernel.Faultf("has an %v", spell.Unknown("argument", key, shape.Keys()))
		}
		meter := key
		if sibling, ok := entries["meter"].(string); ok && shape.Item == nil {
			meter = sibling
		}
		v, fault := readArg(entries[key], item, meter)
		if fault != nil {
			return kernel.Value{}, fault.In(key)
		}
		pairs = append(pairs, key, v)
	}
	return kernel.Map(pairs...), nil
}

func readArg(x any, shape *kernel.Shape, meter string) (kernel.Value, *kernel.Fault) {
	if x == nil {
		return kernel.Value{}, nil
	}
	var v kernel.Value
	err := fmt.Errorf("must be %s", shape.Type)
	switch in := reflect.ValueOf(x); {
	case shape.Type == kernel.MapType && in.Kind() == reflect.Map && in.Type().Key().Kind() == reflect.String:
		entries := make(map[string]any, in.Len())
		for key, value := range in.Seq2() {
			entries[key.String()] = value.Interface()
		}
		return readMap(entries, shape)
	case shape.Type == kernel.StringType:
		v, err = readText(x, shape.Form)
	case shape.Type == kernel.IntType:
		v, err = readNumber(in, shape.Form, meter)
	}
	if err != nil {
		return v, kernel.Faultf("%v", err)
	}
	return v, nil
}

func readText(x any, form kernel.Form) (kernel.Value, error) {
	text, ok := x.(string)
	if form == kernel.ContentForm {
		content, isBytes := x.([]byte)
		if ok {
			content = []byte(text)
		}
		if ok || isBytes {
			return kernel.Of(fmt.Sprintf("sha256:%x", sha256.Sum256(content))), nil
		}
	}
	switch {
	case !ok:
		return kernel.Value{}, errors.New("must be text")
	case len(text) > MaxText:
		return kernel.Value{}, fmt.Errorf("is longer than %d KiB", MaxText>>10)
	case !utf8.ValidString(text):
		return kernel.Value{}, errors.New("is not UTF-8")
	}
	return kernel.Of(text), nil
}

// readNumber takes text only where a quantity has a unit to write.
func readNumber(in reflect.Value, form kernel.Form, meter string) (kernel.Value, error) {
	var text string
	switch _, number := in.Interface().(stdjson.Number); {
	case in.CanInt():
		text = strconv.FormatInt(in.Int(), 10)
	case in.CanUint():
		text = strconv.FormatUint(in.Uint(), 10)
	case in.CanFloat():
		text = strconv.FormatFloat(in.Float(), 'f', -1, in.Type().Bits())
	case number, in.Kind() == reflect.String && (form == kernel.LevelForm || form == kernel.AmountForm && meter == kernel.Money):
		text = in.String()
	default:
		return kernel.Value{}, errors.New("must be a number")
	}
	n, err := units.Read(form, text, meter)
	return kernel.Of(n), err
}
