package intake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

// maxDocument leaves room for several arguments of MaxText.
const maxDocument = 1 << 20

// ReadDocument reads a YAML file that is the arguments of one kind, as a person types them.
// Its key "at", if it has one, is the Proposal's time. The error lists each fault with its
// line and field. The noun, such as "release", is what people call the file.
func ReadDocument(file, text, noun string, kind *kernel.Kind) (Proposal, error) {
	root, err := parseDocument(file, text, noun, kind)
	if err != nil {
		return Proposal{}, err
	}
	d, shape := new(document), kind.Args
	shape.Fields = append(slices.Clip(shape.Fields), kernel.Optional("at", kernel.Time))
	args, _ := d.read(root, root.Line, &shape, "").(map[string]any)
	if d.faults != nil {
		return Proposal{}, redacted(d.failure(file))
	}
	p := Proposal{Kind: kind.Name, Args: args}
	if at, stated := args["at"].(Typed); stated {
		ms, _ := units.Read(kernel.TimeForm, string(at), "") // which has been read once
		p.At = time.UnixMilli(ms).UTC()
		delete(args, "at")
	}
	return p, nil
}

func parseDocument(file, text, noun string, kind *kernel.Kind) (*yaml.Node, error) {
	if len(text) > maxDocument {
		return nil, fmt.Errorf("%s: the %s is larger than %d MiB", file, noun, maxDocument>>20)
	}
	// Text pasted from a page has no-break spaces, even in its indentation.
	root, err := textfile.ParseYAML(file, []byte(strings.ReplaceAll(text, "\u00a0", " ")), noun, kind.Args.Fields[0].Name+": NAME")
	return root, redacted(err)
}

type document struct{ faults []LineFault }

// LineFault is what is wrong with the form of a document, at a line.
type LineFault struct {
	Line int
	Text string
}

func (d *document) fail(line int, field string, problem any) any {
	d.faults = append(d.faults, LineFault{line, strings.TrimPrefix(fmt.Sprintf("%s: %v", field, problem), ": ")})
	return nil
}

func (d *document) failure(file string) error {
	slices.SortStableFunc(d.faults, func(a, b LineFault) int { return cmp.Compare(a.Line, b.Line) })
	var all []error
	for _, f := range d.faults[:min(len(d.faults), textfile.MaxFaults)] {
		all = append(all, fmt.Errorf("%s:%d: %s", file, f.Line, f.Text))
	}
	if more := len(d.faults) - len(all); more > 0 {
		all = append(all, fmt.Errorf("%s: and %d more", file, more))
	}
	return errors.Join(all...)
}

// read returns a node as an argument. What it lacks is blamed on the line of its key.
func (d *document) read(node *yaml.Node, line int, shape *kernel.Shape, field string) any {
	switch {
	case isBlank(node):
		return d.fail(line, field, "has no value")
	case shape.Type == kernel.ListType:
		return d.list(node, line, shape, field)
	case shape.Type == kernel.MapType && node.Kind == yaml.MappingNode:
		return d.mapping(node, line, shape, field)
	case shape.Type == kernel.MapType:
		return d.fail(node.Line, field, strings.TrimSuffix("must be keys and values: "+strings.Join(shape.Keys(), ", "), ": "))
	case node.Kind != yaml.ScalarNode:
		return d.fail(node.Line, field, "must be a single value; put text that holds a colon in quotes, or under |")
	case shape.Form.IsName() && textfile.Pasted(node) != nil: // prose may have any quote or dash
		return d.fail(node.Line, field, textfile.Pasted(node))
	}
	typed := tidy(node.Value)
	if _, err := units.Zone(string(typed)); shape.Form == kernel.ZoneForm && err == nil {
		return typed // whose offset depends on a time beside it
	}
	v, fault := argReader{}.read(typed, shape, "")
	if fault == nil {
		fault = shape.Check(v)
	}
	switch {
	case fault == nil:
		return typed
	case shape.Choices != nil:
		return d.fail(node.Line, field, spell.Unknown("choice", string(typed), shape.Choices))
	case shape.Type == kernel.IntType && strings.HasPrefix(fault.Problem, "must be at "):
		return d.fail(node.Line, field, fmt.Sprintf("must be from %s to %s", units.Write(shape.Form, shape.Min, ""), units.Write(shape.Form, cmp.Or(shape.Max, kernel.MaxInt), "")))
	}
	return d.fail(node.Line, field, fault)
}

func isBlank(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && (node.ShortTag() == "!!null" || strings.TrimSpace(node.Value) == "")
}

// tidy drops the spaces that one editor keeps and another strips, so that two copies of a file are one Action.
func tidy(text string) Typed {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\r")
	}
	return Typed(strings.Join(lines, "\n"))
}

// list takes a lone item, such as a pasted block, for a list of one.
func (d *document) list(node *yaml.Node, line int, shape *kernel.Shape, field string) any {
	children := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		children = nil
		for _, child := range node.Content {
			if last := len(children) - 1; last < 0 || !regroup(children[last], child, shape.Item) {
				children = append(children, child)
			}
		}
	}
	if !d.holds(len(children), line, shape, field) {
		return nil
	}
	items := make([]any, len(children))
	for i, child := range children {
		items[i] = d.read(child, child.Line, shape.Item, field)
	}
	return items
}

// regroup mends a quantity such as 1,300 lb, which YAML splits at its comma between brackets.
// The first part has no unit, so it could mean nothing else.
func regroup(head, tail *yaml.Node, shape *kernel.Shape) bool {
	const digits = "0123456789"
	if shape == nil || shape.Type != kernel.IntType || shape.Form == kernel.Plain ||
		head.Kind != yaml.ScalarNode || head.Style != 0 || head.Value == "" || strings.Trim(head.Value, digits+",") != "" ||
		tail.Kind != yaml.ScalarNode || tail.Line != head.Line || tail.Column != head.Column+len(head.Value)+1 ||
		len(tail.Value)-len(strings.TrimLeft(tail.Value, digits)) != 3 || len(head.Value) > len("1,000,000") {
		return false
	}
	head.Value += "," + tail.Value
	return true
}

func (d *document) holds(n, line int, shape *kernel.Shape, field string) bool {
	switch most := cmp.Or(shape.Max, kernel.MaxInt); {
	case int64(n) < shape.Min:
		d.fail(line, field, fmt.Sprint("must hold at least ", shape.Min))
	case int64(n) > most:
		d.fail(line, field, fmt.Sprint("must hold at most ", most))
	default:
		return true
	}
	return false
}

var keySpelling = strings.NewReplacer(" ", "_", "-", "_")

// keyOf returns the key that a person means.
func keyOf(key *yaml.Node, shape *kernel.Shape) string {
	name, _ := units.Word(shape.KeyForm, strings.TrimSpace(key.Value)) // one that it refuses is no name
	if shape.Item == nil {
		return keySpelling.Replace(strings.ToLower(name))
	}
	return name
}

func (d *document) mapping(node *yaml.Node, line int, shape *kernel.Shape, field string) any {
	if len(node.Content) > 2*maxEntries {
		return d.fail(line, field, fmt.Sprintf("has more than %d entries", maxEntries))
	}
	entries, record := map[string]any{}, shape.Item == nil
	for rest := node.Content; len(rest) > 0; rest = rest[2:] {
		key, value := rest[0], rest[1]
		name := keyOf(key, shape)
		item, known := shape.Entry(name)
		for len(rest) > 2 && isBlank(rest[3]) && regroup(value, rest[2], item) {
			rest = rest[2:]
		}
		switch _, twice := entries[name]; {
		case textfile.Pasted(key) != nil:
			d.fail(key.Line, field, textfile.Pasted(key))
		case twice:
			d.fail(key.Line, field, fmt.Sprintf("the key %q is given twice", name))
		case !known && record:
			d.fail(key.Line, field, spell.Unknown("key", key.Value, shape.Keys()))
		case !known:
			d.fail(key.Line, field, "a key must be "+kernel.NameRule)
		case isBlank(value) && mayBeBlank(shape, name):
			entries[name] = nil
		default:
			entries[name] = d.read(value, key.Line, item, strings.TrimPrefix(field+"."+name, "."))
		}
	}
	if !record {
		d.holds(len(entries), line, shape, field)
	}
	for _, f := range shape.Fields {
		if _, given := entries[f.Name]; f.Required && !given {
			d.fail(line, field, fmt.Sprintf("the key %q is missing", f.Name))
		}
	}
	return entries
}

// mayBeBlank reports whether a key with nothing after it is as if left out. A blank figure is one that was forgotten.
func mayBeBlank(shape *kernel.Shape, name string) bool {
	return slices.ContainsFunc(shape.Fields, func(f kernel.Field) bool {
		return f.Name == name && !f.Required && f.Shape.Type != kernel.IntType && f.Shape.Type != kernel.BoolType && f.Shape.Choices == nil
	})
}
