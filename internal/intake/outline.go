package intake

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/kernel"
)

// Outline is a document that is read as far as it can be, so that what is wrong with its
// content can be listed together with what is wrong with its form. A place in it is the
// keys and positions that lead there, joined by dots.
type Outline struct {
	// Proposal is whole only if there are no Faults.
	Proposal Proposal
	Faults   []LineFault
	// Sound is the arguments without the values that are at fault. In a list, such a value is empty.
	Sound kernel.Value

	root  *yaml.Node
	shape *kernel.Shape
	holes map[string]bool
}

// ReadOutline is ReadDocument for a file with no time. It fails only if the text is not one map in YAML.
func ReadOutline(file, text, noun string, kind *kernel.Kind) (*Outline, error) {
	root, err := parseDocument(file, text, noun, kind)
	if err != nil {
		return nil, err
	}
	d := new(document)
	args, _ := d.read(root, root.Line, &kind.Args, "").(map[string]any)
	o := &Outline{Proposal: Proposal{Kind: kind.Name, Args: args}, root: root, shape: &kind.Args, holes: map[string]bool{}}
	for _, f := range d.faults {
		o.fail(f.Line, f.Text)
	}
	o.Sound = o.salvage(args, o.shape, "")
	return o, nil
}

func (o *Outline) fail(line int, text string) {
	o.Faults = append(o.Faults, LineFault{line, redacted(errors.New(text)).Error()})
}

func within(place, step string) string { return strings.TrimPrefix(place+"."+step, ".") }

func (o *Outline) salvage(x any, shape *kernel.Shape, place string) kernel.Value {
	switch x := x.(type) {
	case map[string]any:
		var pairs []any
		for key, entry := range x {
			item, _ := shape.Entry(key) // the document kept no other
			if entry != nil {
				pairs = append(pairs, key, o.salvage(entry, item, within(place, key)))
			} else if !mayBeBlank(shape, key) {
				o.holes[within(place, key)] = true
			}
		}
		for _, f := range shape.Fields {
			if f.Required && x[f.Name] == nil {
				o.holes[within(place, f.Name)] = true
			}
		}
		return kernel.Map(pairs...)
	case []any:
		return o.salvageList(x, shape.Item, place)
	}
	v, _ := argReader{}.read(x, shape, "") // which the document has read once
	return v
}

func (o *Outline) salvageList(list []any, shape *kernel.Shape, place string) kernel.Value {
	items, size := make([]kernel.Value, len(list)), 0
	for i, x := range list {
		at := within(place, strconv.Itoa(i))
		if items[i] = o.salvage(x, shape, at); !items[i].Exists() {
			items[i], o.holes[at] = kernel.Of(""), true
		}
		// An entry's first key says what it is about, and without that nothing can be said of it.
		if shape.Fields != nil && o.holes[within(at, shape.Fields[0].Name)] {
			o.holes[at] = true
		}
		size += items[i].Size()
	}
	if size > MaxText {
		o.fail(o.Line(place), fmt.Sprintf("%s: is longer than %d KiB; move some of it to another file", place, MaxText>>10))
	}
	return kernel.Of(items)
}

// Lacks reports whether a place is in a part that Sound leaves out.
func (o *Outline) Lacks(place string) bool {
	for end := len(place); end > 0; end = strings.LastIndexByte(place[:end], '.') {
		if o.holes[place[:end]] {
			return true
		}
	}
	return false
}

// Line returns the line of a place, or of the nearest around it that the file has.
func (o *Outline) Line(place string) int {
	node, shape, line := o.root, o.shape, o.root.Line
	for place != "" {
		step, rest, _ := strings.Cut(place, ".")
		if shape.Type == kernel.ListType {
			// A lone item stands for a list of one.
			if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
				node, line = node.Content[i], node.Content[i].Line
			}
			shape, place = shape.Item, rest
			continue
		}
		if shape.Item != nil && shape.Item.Type != kernel.MapType {
			step, rest = place, "" // a name, which may have dots of its own
		}
		item, known := shape.Entry(step)
		if !known || node.Kind != yaml.MappingNode {
			break
		}
		pairs := slices.Collect(slices.Chunk(node.Content, 2))
		i := slices.IndexFunc(pairs, func(pair []*yaml.Node) bool { return keyOf(pair[0], shape) == step })
		if i < 0 {
			break
		}
		node, line, shape, place = pairs[i][1], pairs[i][0].Line, item, rest
	}
	return line
}
