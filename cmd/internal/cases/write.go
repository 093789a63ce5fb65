package cases

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// step returns a proposal as a person would have typed it. That is what is
// decided, so a case does the same once it has been saved and read back.
func (p *Policy) step(w who, kind string, args kernel.Value) step {
	typed, _ := spelt(args, &p.kinds[kind].Args, "").(map[string]any)
	return step{who: w, kind: kind, args: args, typed: typed}
}

func spelt(v kernel.Value, shape *kernel.Shape, meter string) any {
	switch v.Type() {
	case kernel.MapType:
		entries := map[string]any{}
		for key, entry := range v.Entries() {
			item, _ := shape.Entry(key)
			entries[key] = spelt(entry, item, units.MeterOf(v, key))
		}
		return entries
	case kernel.ListType:
		items := []any{}
		for _, item := range v.Items() {
			items = append(items, spelt(item, shape.Item, ""))
		}
		return items
	case kernel.IntType:
		return intake.Typed(units.Write(shape.Form, v.Int(), meter))
	case kernel.BoolType:
		return intake.Typed(strconv.FormatBool(v.Bool()))
	}
	return intake.Typed(v.Text())
}

// YAML returns a case that Fuzz found, as an entry of "cases".
func (f *File) YAML(c *Case) (string, error) {
	steps := &yaml.Node{Kind: yaml.SequenceNode}
	for _, s := range c.steps {
		steps.Content = append(steps.Content, f.stepNode(s))
	}
	text, err := yaml.Dump(mapping(0, c.Name, mapping(0, "keeps", c.keeps.Name, "steps", steps)),
		yaml.WithIndent(2), yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	return string(text), err
}

func (f *File) stepNode(s step) *yaml.Node {
	switch {
	case s.wait > 0:
		return mapping(0, "wait", kernel.FormatDuration(s.wait))
	case s.kind == laws.ApproveKind:
		return nodeOf("approve")
	case s.kind == laws.RejectKind:
		return nodeOf("reject")
	case s.kind == laws.ReceiptKind:
		used, _ := s.typed["used"].(map[string]any)
		return mapping(0, "receipt", used)
	}
	var pairs []any
	if s.actor != f.actor {
		pairs = append(pairs, "actor", s.actor)
	}
	if s.roles != nil {
		pairs = append(pairs, "roles", spelt(kernel.Of(s.roles), new(kernel.ListOf(kernel.Name)), ""))
	}
	if pairs = append(pairs, "kind", s.kind); len(s.typed) > 0 {
		pairs = append(pairs, "args", s.typed)
	}
	return mapping(yaml.FlowStyle, pairs...)
}

func mapping(style yaml.Style, pairs ...any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode, Style: style}
	for _, x := range pairs {
		node.Content = append(node.Content, nodeOf(x))
	}
	return node
}

func nodeOf(x any) *yaml.Node {
	switch x := x.(type) {
	case map[string]any:
		var pairs []any
		for _, key := range slices.Sorted(maps.Keys(x)) {
			pairs = append(pairs, key, x[key])
		}
		return mapping(yaml.FlowStyle, pairs...)
	case []any:
		node := mapping(yaml.FlowStyle, x...)
		node.Kind = yaml.SequenceNode
		return node
	case intake.Typed:
		return scalar(string(x), "")
	case string:
		return scalar(x, "!!str")
	}
	return x.(*yaml.Node)
}

// scalar keeps text on one line, by escaping whatever YAML or a terminal might take for a break.
func scalar(text, tag string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: text}
	if strings.ContainsFunc(text, textfile.Hidden) || textfile.Pasted(node) != nil {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
