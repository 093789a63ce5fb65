// Package reference describes policies and codes from their declarations: as a
// JSON Schema for editors, and as the pages in docs/reference.
package reference

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/kernel"
)

// key is one key of a policy, as people write it.
type key struct {
	kernel.Field
	// path is from the policy's top, without list positions and free names.
	path    string
	meaning string
	usual   *yaml.Node // its default, as that was typed
	keys    []*key     // of the record that it is, or that its lists and maps hold
}

// meanings are those of one Law or module, as kernel.Part has them.
type meanings [][2]string

// meaningsOf returns the meanings that cover a key at the top of a policy.
func meaningsOf(d *kernel.Domain, name string) meanings {
	for _, part := range d.Parts() {
		if part.Name == name {
			return part.Meanings
		}
	}
	return topMeanings
}

// find returns the meaning that is for a path, or else for its longest ending.
func (m meanings) find(path string) (found [2]string) {
	for _, pair := range m {
		fits := pair[0] == path || strings.HasPrefix(pair[0], ".") && strings.HasSuffix(path, pair[0])
		if fits && len(pair[0]) > len(found[0]) {
			found = pair
		}
	}
	return found
}

// keysOf returns the keys at the top of a Domain Law's policy.
func keysOf(d *kernel.Domain) ([]*key, error) {
	var defaults yaml.Node
	for _, text := range d.DefaultTexts() {
		var doc yaml.Node
		if err := yaml.Load([]byte(text), &doc); err != nil && text != "" {
			return nil, fmt.Errorf("the defaults of %s: %w", d.Name, err)
		}
		if doc.Kind == yaml.DocumentNode {
			doc = *doc.Content[0]
		}
		layOver(&defaults, &doc)
	}
	var keys []*key
	for _, field := range append(d.PolicyShape().Fields, directives(d)...) {
		keys = append(keys, meaningsOf(d, field.Name).key(field, "", &defaults))
	}
	return keys, nil
}

// layOver adds one mapping's keys to another's, as the loader does.
func layOver(under, over *yaml.Node) {
	for pair := range slices.Chunk(over.Content, 2) {
		i := 0
		for i < len(under.Content) && under.Content[i].Value != pair[0].Value {
			i += 2
		}
		switch {
		case i == len(under.Content):
			under.Content = append(under.Content, pair...)
		case pair[1].Kind == yaml.MappingNode:
			layOver(under.Content[i+1], pair[1])
		default:
			under.Content[i+1] = pair[1]
		}
	}
}

// directives are the top keys that the loader takes for itself.
func directives(d *kernel.Domain) []kernel.Field {
	fields := []kernel.Field{kernel.Optional("extends", kernel.Text)}
	var presets []string
	for _, preset := range d.Presets {
		presets = append(presets, preset.Name)
	}
	if presets != nil {
		fields = append(fields, kernel.Optional("presets", kernel.ListOf(kernel.OneOf(presets...))))
	}
	return fields
}

// defaultsKey is the key that the loader takes for itself in each section that is a record.
func defaultsKey() *key {
	return topMeanings.key(kernel.Optional("defaults", kernel.Flag), "SECTION.", nil)
}

func (m meanings) key(field kernel.Field, prefix string, defaults *yaml.Node) *key {
	k := &key{Field: field, path: prefix + field.Name}
	k.meaning = m.find(k.path)[1]
	for i := 0; defaults != nil && i < len(defaults.Content); i += 2 {
		if name := defaults.Content[i]; name.Value == field.Name {
			k.usual = defaults.Content[i+1]
			k.usual.LineComment += name.LineComment // that of a block is on its key
		}
	}
	record, inner := &field.Shape, k.usual
	for record.Item != nil {
		record, inner = record.Item, nil // an entry of your own has no defaults
	}
	for _, field := range record.Fields {
		k.keys = append(k.keys, m.key(field, k.path+".", inner))
	}
	return k
}

var topMeanings = meanings{
	{"domain", "The Domain Law, which settles what sections there are"},
	{"workspace", "The directory that the agent works in, relative to this file"},
	{"extends", "The policy of the layer above, which this one may only tighten"},
	{"presets", "Ready-made parts of a policy, laid under your own keys"},
	{"max_entries", "The most entries that State may hold"},
	{".defaults", "With false, each list that you give in this section replaces the default one, and does not add to it"},
}
