package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
)

// Show writes a resolved policy as YAML that Load reads back to the same policy.
func Show(policy kernel.Value) ([]byte, error) {
	domain := domainlaws.Named(policy.Get("domain").Text())
	if domain == nil {
		return nil, fmt.Errorf("this release has no Domain Law %s", policy.Get("domain"))
	}
	shape := domain.PolicyShape()
	root := scope{whole: &shape}.write(policy, &shape)
	for pair := range slices.Chunk(root.Content, 2) {
		// Its lists are complete, so reading them back must not add the defaults again.
		if section, _ := shape.Entry(pair[0].Value); section.Fields != nil {
			pair[1].Content = append([]*yaml.Node{plain("defaults"), plain("false")}, pair[1].Content...)
		}
	}
	return yaml.Dump(root, yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

// ShowPart writes on one line the part of a resolved policy that some keys and positions lead to, or "" if it has none.
func ShowPart(policy kernel.Value, steps ...any) string {
	domain := domainlaws.Named(policy.Get("domain").Text())
	if domain == nil {
		return ""
	}
	shape := new(domain.PolicyShape())
	v, s := policy, scope{whole: shape}
	for _, step := range steps {
		if key, ok := step.(string); ok {
			shape = s.resolve(shape)
			inner, _ := shape.Entry(key)
			s, v, shape = s.inside(shape, v, key), v.Get(key), inner
		} else {
			v, shape = v.List()[step.(int)], shape.Item
		}
		if !v.Exists() || shape == nil {
			return ""
		}
	}
	node := s.write(v, shape)
	if node.Kind == yaml.ScalarNode {
		return node.Value
	}
	node.Style = yaml.FlowStyle
	text, _ := yaml.Dump(node, yaml.WithLineWidth(-1)) // it has only scalars, lists and maps
	return strings.TrimSpace(string(text))
}

func plain(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func quoted(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	// Only in double quotes does a character mean the same once it is spelt out.
	if textfile.Pasted(node) != nil || strings.ContainsFunc(text, func(c rune) bool { return c != '\n' && textfile.Hidden(c) }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func (s scope) write(v kernel.Value, shape *kernel.Shape) *yaml.Node {
	switch shape = s.resolve(shape); v.Type() {
	case kernel.MapType:
		return s.writeMap(v, shape)
	case kernel.ListType:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v.Items() {
			node.Content = append(node.Content, s.write(item, shape.Item))
		}
		return node
	case kernel.BoolType:
		return plain(strconv.FormatBool(v.Bool()))
	case kernel.IntType:
		if shape.Form == kernel.WindowForm {
			return plain(units.Write(kernel.DurationForm, v.Int(), ""))
		}
		return plain(units.Write(shape.Form, v.Int(), s.meter))
	}
	node := quoted(v.Text())
	if shape.Refers && !kernel.IsReference(v.Text()) || mistyped(node, shape.Form) != nil {
		node.Style = yaml.DoubleQuotedStyle // which says that it is meant as it is
	}
	return node
}

// writeMap gives a record's keys in the order of their declaration.
func (s scope) writeMap(v kernel.Value, shape *kernel.Shape) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	add := func(key string, entry kernel.Value) {
		if item, _ := shape.Entry(key); entry.Exists() {
			node.Content = append(node.Content, quoted(key), s.inside(shape, v, key).write(entry, item))
		}
	}
	for _, key := range shape.Keys() {
		add(key, v.Get(key))
	}
	if shape.Item != nil {
		for key, entry := range v.Entries() {
			add(key, entry)
		}
	}
	return node
}
