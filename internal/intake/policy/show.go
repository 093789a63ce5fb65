package policy

import (
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/domainlaws"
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
	root := write(policy, &shape, "")
	for _, section := range root.Content {
		// Its lists are complete, so reading them back must not add the defaults again.
		if section.Kind == yaml.MappingNode {
			section.Content = append([]*yaml.Node{plain("defaults"), plain("false")}, section.Content...)
		}
	}
	return yaml.Dump(root, yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

func plain(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func quoted(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func write(v kernel.Value, shape *kernel.Shape, meter string) *yaml.Node {
	switch v.Type() {
	case kernel.MapType:
		node := &yaml.Node{Kind: yaml.MappingNode}
		keys := shape.Keys()
		if shape.Item != nil {
			for key := range v.Entries() {
				keys = append(keys, key)
			}
		}
		for _, key := range keys {
			if item, _ := shape.Entry(key); v.Get(key).Exists() {
				node.Content = append(node.Content, quoted(key), write(v.Get(key), item, v.Get("meter").Text()))
			}
		}
		return node
	case kernel.ListType:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v.Items() {
			node.Content = append(node.Content, write(item, shape.Item, meter))
		}
		return node
	case kernel.IntType:
		if shape.Form == kernel.WindowForm {
			return plain(units.Write(kernel.DurationForm, v.Int(), ""))
		}
		return plain(units.Write(shape.Form, v.Int(), meter))
	}
	return quoted(v.Text())
}
