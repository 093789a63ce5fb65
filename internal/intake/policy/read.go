package policy

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/internal/intake/hosts"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

// maxFaults is as many as a person will read.
const maxFaults = 20

// reader lays YAML over a base policy, as a Shape directs. It takes scalars as
// the text that was typed, so YAML's own guesses (no, 010, 1:30) play no part.
type reader struct {
	file    string
	places  places
	builtin bool
	lines   map[string]int // of each place in the result
	faults  []error
}

// spot is a place in the policy.
type spot struct {
	path    []string
	base    kernel.Value // what is there already
	replace bool         // lists replace the base's, instead of adding to it
	meter   string       // what an amount here counts
}

func (s spot) at(step string) spot {
	s.path, s.base = append(slices.Clip(s.path), step), s.base.Get(step)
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
	if len(r.faults) < maxFaults {
		r.faults = append(r.faults, fmt.Errorf("%s:%d: %w", r.file, node.Line, err))
	}
	return kernel.Value{}
}

// blank reports whether a key was given no value. YAML's other null, ~, is a home directory here.
func blank(node *yaml.Node) bool {
	return node.Kind == 0 || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" && node.Value != "~"
}

func (r *reader) read(node *yaml.Node, shape *kernel.Shape, at spot) kernel.Value {
	r.lines[at.String()] = node.Line
	switch {
	case node.Kind == yaml.AliasNode, node.Style&yaml.TaggedStyle != 0, node.Anchor != "":
		return r.fail(node, at, errors.New("anchors, aliases and tags are not allowed; put text that begins with &, * or ! in quotes"))
	case shape.Type == kernel.MapType && node.Kind == yaml.MappingNode:
		return r.mapping(node, shape, at)
	case shape.Type == kernel.ListType && node.Kind == yaml.SequenceNode:
		return r.list(node, shape.Item, at)
	case shape.Type == kernel.MapType:
		return r.fail(node, at, errors.New("must be keys and values"))
	case shape.Type == kernel.ListType:
		return r.fail(node, at, errors.New("must be a list, such as [a, b]"))
	case node.Kind != yaml.ScalarNode || blank(node):
		return r.fail(node, at, errors.New("must be a single value"))
	}
	v, err := r.scalar(strings.TrimSpace(node.Value), shape, at.meter)
	if err != nil {
		return r.fail(node, at, err)
	}
	return v
}

func (r *reader) mapping(node *yaml.Node, shape *kernel.Shape, at spot) kernel.Value {
	section := len(at.path) == 1
	if defaults := entry(node, "defaults"); defaults != nil && section {
		switch strings.ToLower(defaults.Value) {
		case "false", "no", "off":
			at.replace = true
		case "true", "yes", "on":
		default:
			r.fail(defaults, at.at("defaults"), errors.New("must be true or false"))
		}
	}
	if meter := entry(node, "meter"); meter != nil {
		var err error
		if at.meter, err = meterName(meter.Value); err != nil {
			r.fail(meter, at.at("meter"), err)
		}
	}
	var pairs []any
	given := map[string]kernel.Value{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		item, known := shape.Entry(key.Value)
		if _, twice := given[key.Value]; twice {
			r.fail(key, at, fmt.Errorf("the key %q is given twice", key.Value))
			continue
		}
		given[key.Value] = kernel.Value{}
		switch {
		case key.Value == "defaults" && section:
		case !known && shape.Item != nil:
			r.fail(key, at, fmt.Errorf("a key must be %s", kernel.NameRule))
		case !known:
			r.fail(key, at, spell.Unknown("key", key.Value, shape.Keys()))
		case key.Value == "meter" && at.meter != "":
			pairs = append(pairs, key.Value, at.meter)
		case !blank(value):
			given[key.Value] = r.read(value, item, at.at(key.Value))
			pairs = append(pairs, key.Value, given[key.Value])
		}
	}
	for key, value := range at.base.Entries() {
		if !given[key].Exists() {
			pairs = append(pairs, key, value)
		}
	}
	return kernel.Map(pairs...)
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

func (r *reader) list(node *yaml.Node, shape *kernel.Shape, at spot) kernel.Value {
	var items []kernel.Value
	seen := map[kernel.Value]bool{}
	add := func(item kernel.Value) {
		if item.Exists() && (!seen[item] || item.Type() == kernel.MapType) {
			items, seen[item] = append(items, item), true
		}
	}
	if !at.replace {
		for _, item := range at.base.Items() {
			add(item)
		}
	}
	at.base = kernel.Value{}
	for _, child := range node.Content {
		here := at.at(strconv.Itoa(len(items)))
		item := r.read(child, shape, here)
		if !item.Exists() || shape.Form != kernel.ScopeForm && shape.Form != kernel.GuardForm {
			add(item)
			continue
		}
		patterns, err := r.places.patterns(item.Text(), shape.Form, r.builtin)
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
	case shape.Form == kernel.HostForm:
		host, err := hostPattern(text)
		return kernel.Of(host), err
	case shape.Choices != nil && !slices.Contains(shape.Choices, lower):
		return kernel.Value{}, spell.Unknown("choice", text, shape.Choices)
	case shape.Choices != nil:
		return kernel.Of(lower), nil
	}
	return kernel.Of(text), nil
}

func hostPattern(text string) (string, error) {
	if text == "*" {
		return text, nil
	}
	name, wild := strings.CutPrefix(text, "*.")
	host, err := hosts.Canonical(name)
	if err != nil {
		return "", fmt.Errorf("%w: write the host alone, as in example.com or \"*.example.com\", with no scheme, port or path", err)
	}
	if wild {
		return "*." + host, nil
	}
	return host, nil
}
