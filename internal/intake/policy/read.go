package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

var errBlank = errors.New("has no value; give it one, or take the key out")

// reader lays YAML over a base policy, as a Shape directs. It takes scalars as
// the text that was typed, so YAML's own guesses (no, 010, 1:30) play no part.
type reader struct {
	file     string
	site     *site
	builtin  bool
	optional []*kernel.Law
	lines    map[string]int // of each place in the result
	faults   []error
}

// spot is a place in the policy.
type spot struct {
	path    []string
	base    kernel.Value // what is there already
	replace bool         // lists replace the base's, instead of adding to it
	scope
}

func (s spot) at(step string) spot {
	s.path, s.base = append(slices.Clip(s.path), step), kernel.Value{}
	return s
}

func (s spot) String() string { return strings.Join(s.path, ".") }

// named leaves out list positions, which count the defaults too. The line says which item.
func named(path []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(path), func(step string) bool { return strings.Trim(step, "0123456789") == "" }), ".")
}

func (r *reader) fail(node *yaml.Node, at spot, err error) kernel.Value {
	if len(at.path) > 0 {
		err = fmt.Errorf("%s: %w", named(at.path), err)
	}
	if len(r.faults) < textfile.MaxFaults {
		r.faults = append(r.faults, fmt.Errorf("%s:%d: %w", r.file, node.Line, err))
	}
	return kernel.Value{}
}

// blank reports whether a key was given no value. YAML's other null, ~, is a home directory here.
func blank(node *yaml.Node) bool {
	return node.Kind == 0 || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" && node.Value != "~"
}

// mistyped refuses a scalar that would be taken, and then match nothing that its writer meant.
func mistyped(node *yaml.Node, form kernel.Form) error {
	if form == kernel.GuardForm && node.Style == 0 {
		for _, between := range [...]string{",", "，", ";", " - ", "# ", "\u00a0"} {
			if strings.Contains(strings.TrimSpace(node.Value), between) {
				return fmt.Errorf("%.64q holds %q, and would be one pattern; give each an item of its own, or put it in quotes if it is one", node.Value, between)
			}
		}
	}
	return textfile.Pasted(node)
}

// ReadValue reads a node of some other file as a policy's would be. An amount counts
// the meter. Each fault has its file and line, and is said to be in the place.
func ReadValue(file, place string, node *yaml.Node, shape *kernel.Shape, meter string) (kernel.Value, error) {
	r := &reader{file: file, lines: map[string]int{}}
	// The position, which messages leave out, keeps the node from being taken for a section.
	at := spot{path: []string{"0", place}, scope: scope{meter: meter}}
	if shape.Type == kernel.MapType { // a test, which is read as one in a claim is
		at.inClaims, at.like = true, "text"
	}
	v := r.read(node, shape, at)
	if fault := shape.Check(v); r.faults == nil && fault != nil {
		r.fail(node, at, fault)
	}
	return v, errors.Join(r.faults...)
}

func (r *reader) read(node *yaml.Node, shape *kernel.Shape, at spot) kernel.Value {
	r.lines[at.String()] = node.Line
	if shape.Form == kernel.PolicyForm || shape.Form == kernel.TableForm {
		at.base, at.replace = kernel.Value{}, true
	}
	at.inTable = at.inTable || shape.Form == kernel.TableForm
	switch shape = at.resolve(shape); {
	case shape.Item != nil && shape.Max > 0 && length(node) > shape.Max:
		return r.fail(node, at, fmt.Errorf("must hold at most %d", shape.Max))
	case shape.Type == kernel.MapType && node.Kind == yaml.MappingNode:
		return r.mapping(node, shape, at)
	case shape.Form == kernel.TableForm && node.Kind == yaml.ScalarNode:
		return r.table(node, shape, at)
	case shape.Short != "" && node.Kind == yaml.ScalarNode:
		return r.mapping(&yaml.Node{Content: []*yaml.Node{{Value: shape.Short, Line: node.Line}, node}}, shape, at)
	case shape.Type == kernel.ListType && node.Kind == yaml.SequenceNode:
		// Adding to a bound could only loosen it.
		at.replace = at.replace || shape.Sense == kernel.Bounds
		return r.list(node, shape, at)
	case shape.Type == kernel.MapType:
		return r.fail(node, at, errors.New("must be keys and values"))
	case shape.Type == kernel.ListType:
		return r.fail(node, at, errors.New("must be a list, such as [a, b]"))
	case node.Kind != yaml.ScalarNode || blank(node):
		return r.fail(node, at, errors.New("must be a single value"))
	case shape.Refers && kernel.IsReference(node.Value):
		return kernel.Of(node.Value)
	}
	if err := cmp.Or(mistyped(node, shape.Form), checkConstant(node, shape, at)); err != nil {
		return r.fail(node, at, err)
	}
	text := node.Value
	// Quotes keep the spaces of text that an argument is compared with.
	if node.Style == 0 || shape.Type != kernel.StringType || shape.Choices != nil || shape.Form > kernel.NameForm || at.like == "" {
		if text = strings.TrimSpace(text); shape.Form <= kernel.NameForm {
			text = strings.Map(plainSpace, text)
		}
	}
	v, err := r.scalar(text, shape, at.meter)
	if err != nil {
		return r.fail(node, at, err)
	}
	return v
}

// plainSpace is for text from a web page, whose no-break spaces would make one word of a whole command.
func plainSpace(c rune) rune {
	if c == '\t' || unicode.Is(unicode.Zs, c) {
		return ' '
	}
	return c
}

func length(node *yaml.Node) int64 {
	if node.Kind == yaml.MappingNode {
		return int64(len(node.Content) / 2)
	}
	return int64(len(node.Content))
}

func (r *reader) mapping(node *yaml.Node, shape *kernel.Shape, at spot) kernel.Value {
	record := shape.Item == nil
	var own []string // keys that are no part of the result
	switch {
	case len(at.path) == 0:
		own = directives
	case len(at.path) == 1 && record:
		own = []string{"defaults"}
		if node := entry(node, "defaults"); node != nil {
			keep, err := units.Flag(node.Value)
			if at.replace = !keep; err != nil {
				r.fail(node, at.at("defaults"), err)
			}
		}
	}
	entries, bases := map[string]kernel.Value{}, map[string]kernel.Value{}
	for key, value := range at.base.Entries() {
		// Like a list, a map of what is granted can be given whole.
		if bases[key] = value; !at.replace || record || shape.Sense != kernel.Grants {
			entries[key] = value
		}
	}
	seen, setting := map[string]bool{}, at.base
	for _, first := range [...]bool{true, false} {
		for pair := range slices.Chunk(node.Content, 2) {
			key, value := pair[0], pair[1]
			if first != (record && setsScope(key.Value)) {
				continue
			}
			if name, err := units.Word(shape.KeyForm, key.Value); err != nil {
				r.fail(key, at, err)
			} else if err := textfile.Pasted(key); err != nil {
				r.fail(key, at, err)
				continue
			} else {
				key = &yaml.Node{Value: name, Line: key.Line}
			}
			here := spot{append(slices.Clip(at.path), key.Value), bases[key.Value], at.replace, at.inside(shape, setting, key.Value)}
			switch item, known := shape.Entry(key.Value); {
			case seen[key.Value]:
				r.fail(key, at, fmt.Errorf("the key %q is given twice", key.Value))
			case slices.Contains(own, key.Value) && blank(value):
				r.fail(key, here, errBlank)
			case slices.Contains(own, key.Value):
			case !known && !record:
				r.fail(key, at, fmt.Errorf("a key must be %s", kernel.NameRule))
			case !known:
				r.fail(key, at, spell.Unknown("key", key.Value, slices.Concat(shape.Keys(), own)))
			default:
				entries[key.Value] = cmp.Or(r.entry(key, value, item, here, record), here.base)
			}
			if seen[key.Value] = true; first {
				setting = setting.With(key.Value, entries[key.Value])
			}
		}
	}
	var pairs []any
	for key, value := range entries {
		pairs = append(pairs, key, value)
	}
	return kernel.Map(pairs...)
}

// entry reads the value of one key. Left blank, a record's key is as if it were not there.
func (r *reader) entry(key, value *yaml.Node, shape *kernel.Shape, at spot, record bool) kernel.Value {
	isLaw := func(law *kernel.Law) bool { return law.Name == key.Value }
	switch {
	case blank(value) && shape.Type == kernel.MapType && (!record || len(at.path) == 1 && slices.ContainsFunc(r.optional, isLaw)):
		// A name with nothing under it is still declared, and so is an optional Law.
		value = &yaml.Node{Kind: yaml.MappingNode, Line: key.Line}
	case blank(value) && !record:
		return r.fail(key, at, errors.New("has no value; for an empty list, write []"))
	case blank(value) && len(at.path) > 2 && shape.Type != kernel.MapType && shape.Type != kernel.ListType && !at.base.Exists():
		// With no default to keep, a blank limit would be no limit.
		return r.fail(key, at, errBlank)
	case blank(value):
		return kernel.Value{}
	}
	v := r.read(value, shape, at)
	if record && key.Value == "meter" && v.Exists() {
		meter, err := meterName(v.Text())
		if v = kernel.Of(meter); err != nil {
			r.fail(value, at, err)
		}
	}
	return v
}

// meterName guards the meters that modules charge, since a budget on "Tokens" or
// "token" would never be touched.
func meterName(text string) (string, error) {
	text = strings.TrimSpace(text)
	for _, meter := range []string{"tokens", "calls", kernel.Money} {
		if strings.EqualFold(text, meter) {
			return meter, nil
		}
		if strings.EqualFold(text+"s", meter) {
			return text, fmt.Errorf("nothing charges %q; did you mean %q?", text, meter)
		}
	}
	return text, nil
}

func (r *reader) list(node *yaml.Node, list *kernel.Shape, at spot) kernel.Value {
	shape := list.Item
	var items []kernel.Value
	seen := map[kernel.Value]bool{}
	if !at.replace {
		for _, item := range at.base.Items() {
			items, seen[item] = append(items, item), true
		}
	}
	add := func(item kernel.Value) {
		// A record may be meant twice, as a ring's first vertex is, and so may a cell of a table.
		if item.Exists() && !seen[item] {
			items, seen[item] = append(items, item), item.Type() != kernel.MapType && !at.inTable
		}
	}
	for _, child := range node.Content {
		here := at.at(strconv.Itoa(len(items)))
		item := r.read(child, shape, here)
		if !item.Exists() || shape.Form != kernel.ScopeForm && shape.Form != kernel.GuardForm {
			add(item)
			continue
		}
		patterns, err := r.site.patterns(item.Text(), list, r.builtin)
		if err != nil {
			r.fail(child, at, err)
		}
		for _, pattern := range patterns {
			r.lines[at.at(strconv.Itoa(len(items))).String()] = child.Line
			add(kernel.Of(pattern))
		}
	}
	return kernel.Of(items)
}

// calendar maps the ways of naming a calendar window to the kernel's.
var calendar = map[string]string{
	"total": "total", "minute": "minute", "hour": "hour", "day": "day", "week": "week", "month": "month",
	"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month",
}

func (r *reader) scalar(text string, shape *kernel.Shape, meter string) (kernel.Value, error) {
	switch lower := strings.ToLower(text); {
	case shape.Form == kernel.WindowForm && calendar[lower] != "":
		return kernel.Of(calendar[lower]), nil
	case shape.Form == kernel.WindowForm:
		n, err := units.Read(kernel.DurationForm, text, "")
		if err != nil {
			err = fmt.Errorf("%w, nor one of total, minute, hour, day, week, month", err)
		}
		return kernel.Of(n), err
	case shape.Type == kernel.IntType:
		n, err := units.Read(shape.Form, text, meter)
		return kernel.Of(n), err
	case shape.Type == kernel.BoolType:
		flag, err := units.Flag(text)
		return kernel.Of(flag), err
	case shape.Form == kernel.PathForm:
		path, err := r.site.literal(text)
		return kernel.Of(path), err
	case shape.Choices != nil:
		if i := slices.IndexFunc(shape.Choices, func(choice string) bool { return strings.ToLower(choice) == lower }); i >= 0 {
			return kernel.Of(shape.Choices[i]), nil
		}
		return kernel.Value{}, spell.Unknown("choice", text, shape.Choices)
	}
	word, err := units.Word(shape.Form, text)
	return kernel.Of(word), err
}
