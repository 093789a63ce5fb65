package intake

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/kernel"
)

// Typed is an argument as a person typed it, on a command line or in YAML. Its
// Kind says whether it is a number, a flag or text.
type Typed string

// FromYAML returns a node that is [textfile.Plain] as an argument: a map, a list, or Typed text.
func FromYAML(node *yaml.Node) (any, error) {
	switch node.Kind {
	case yaml.DocumentNode:
		return FromYAML(node.Content[0])
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, child := range node.Content {
			var err error
			if items[i], err = FromYAML(child); err != nil {
				return nil, err
			}
		}
		return items, nil
	case yaml.MappingNode:
		entries := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0].Value
			if _, twice := entries[key]; twice {
				return nil, fmt.Errorf("the key %q is given twice", key)
			}
			var err error
			if entries[key], err = FromYAML(pair[1]); err != nil {
				return nil, err
			}
		}
		return entries, nil
	}
	if err := textfile.Pasted(node); err != nil && node.Style == 0 {
		return nil, err
	}
	return Typed(node.Value), nil
}

// structure reads typed text as YAML, for an argument that is a list or a map.
func (t Typed) structure(want kernel.Type) (any, error) {
	var node yaml.Node
	if !strings.HasPrefix(string(t), "[") && !strings.HasPrefix(string(t), "{") || len(t) > MaxText || yaml.Load([]byte(t), &node) != nil {
		return nil, fmt.Errorf("must be %s in YAML, such as [a, \"*.b\"] or {a: 1}", want)
	}
	if _, err := textfile.Plain(&node); err != nil {
		return nil, err
	}
	return FromYAML(&node)
}

// Words reads arguments from a command line, each KEY=VALUE.
func Words(words []string) (map[string]any, error) {
	args := map[string]any{}
	for _, word := range words {
		key, text, ok := strings.Cut(word, "=")
		if _, twice := args[key]; !ok || twice {
			return nil, redacted(fmt.Errorf("%q is not KEY=VALUE with a key of its own", word))
		}
		args[key] = Typed(text)
	}
	return args, nil
}
