// Package reference describes policies and codes from their declarations: as a
// JSON Schema for editors, and as the pages in docs/reference.
package reference

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
)

// The groups of meanings that are no Domain Law's.
const (
	topGroup  = "policy"
	lawsGroup = "laws"
)

// key is one key of a policy, as people write it.
type key struct {
	kernel.Field
	// path is from the policy's top, without list positions and free names.
	path    string
	group   string
	meaning string
	usual   *yaml.Node // its default, as that was typed
	keys    []*key     // of the record that it is, or that its lists and maps hold
}

// meanings holds those of every Law and module, by group and then by path.
type meanings map[string]map[string]string

func loadMeanings() meanings {
	m := meanings{}
	add := func(group string, pairs [][2]string) {
		if m[group] == nil {
			m[group] = map[string]string{}
		}
		for _, pair := range pairs {
			m[group][pair[0]] = pair[1]
		}
	}
	add(topGroup, topMeanings)
	for _, d := range domainlaws.All() {
		for _, part := range d.Parts() {
			add(groupOf(d, part.Name), part.Meanings)
		}
	}
	return m
}

// pathOf returns the path under which a key's meaning is written: its own, or else its longest ending.
func (m meanings) pathOf(k *key) string {
	for path := k.path; ; {
		next := strings.IndexByte(path[1:], '.')
		if m[k.group][path] != "" || next < 0 {
			return path
		}
		path = path[1+next:]
	}
}

// policy returns the keys at the top of a Domain Law's policy.
func (m meanings) policy(d *kernel.Domain) ([]*key, error) {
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
		keys = append(keys, m.key(field, groupOf(d, field.Name), "", &defaults))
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
func (m meanings) defaultsKey() *key {
	return m.key(kernel.Optional("defaults", kernel.Flag), topGroup, "SECTION.", nil)
}

// groupOf returns the group that has a section's meanings. A module that several
// Domain Laws share belongs to the one with the fewest, which is about little else.
func groupOf(d *kernel.Domain, section string) string {
	if slices.ContainsFunc(d.Laws, func(law *kernel.Law) bool { return law.Name == section }) {
		return lawsGroup
	}
	i := slices.IndexFunc(d.Modules, func(module *kernel.Module) bool { return module.Name == section })
	if i < 0 {
		return topGroup
	}
	sharing := slices.DeleteFunc(domainlaws.All(), func(other *kernel.Domain) bool { return !slices.Contains(other.Modules, d.Modules[i]) })
	return slices.MinFunc(sharing, func(a, b *kernel.Domain) int { return len(a.Modules) - len(b.Modules) }).Name
}

func (m meanings) key(field kernel.Field, group, prefix string, defaults *yaml.Node) *key {
	k := &key{Field: field, path: prefix + field.Name, group: group}
	k.meaning = m[group][m.pathOf(k)]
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
		k.keys = append(k.keys, m.key(field, group, k.path+".", inner))
	}
	return k
}

var topMeanings = [][2]string{
	{"domain", "The Domain Law, which settles what sections there are"},
	{"workspace", "The directory that the agent works in, relative to this file"},
	{"extends", "The policy of the layer above, which this one may only tighten"},
	{"presets", "Ready-made parts of a policy, laid under your own keys"},
	{"max_entries", "The most entries that State may hold"},
	{".defaults", "With false, each list that you give in this section replaces the default one, and does not add to it"},
}
