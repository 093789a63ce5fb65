package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// maxLayers is more than any organisation has, and ends a ring of files.
const maxLayers = 8

// directives are the top keys that say what to read, and are no part of the result.
var directives = []string{"extends", "presets"}

// ReadFile returns the bytes of a policy, or of a file that is written like one.
func ReadFile(name string) ([]byte, error) { return textfile.ReadBytes(name, MaxSize) }

// above loads the policy that "extends" names, if any, for the same workspace and store.
func (r *reader) above(root *yaml.Node, domain *kernel.Domain, src Source) (kernel.Value, error) {
	node := entry(root, "extends")
	if node == nil {
		return kernel.Value{}, nil
	}
	file, err := paths.Local.Expand(node.Value)
	if !filepath.IsAbs(file) {
		file = filepath.Join(filepath.Dir(src.File), file)
	}
	switch {
	case node.Kind != yaml.ScalarNode:
		err = errors.New("must name one file")
	case !slices.Contains(domain.Laws, laws.Protocol):
		err = fmt.Errorf("the Domain Law %s does not compose the Protocol Law, which holds a policy to its layers", domain.Name)
	case src.layers == maxLayers:
		err = fmt.Errorf("there are more than %d layers, or they extend each other in a ring", maxLayers)
	case err == nil:
		src.Text, err = ReadFile(file)
	}
	if err != nil {
		return kernel.Value{}, fmt.Errorf("%s:%d: extends: %w", r.file, node.Line, err)
	}
	src.File, src.layers = file, src.layers+1
	upper, err := loadLayer(src, r.site)
	if other := upper.Get("domain").Text(); err == nil && other != domain.Name {
		err = fmt.Errorf("%s:%d: extends: %s is a policy of %s, not of %s", r.file, node.Line, node.Value, other, domain.Name)
	}
	// It keeps the layers above it, so whatever keeps it keeps those too.
	return upper.With(laws.Protocol.Name, kernel.Value{}), err
}

// presets returns the texts that "presets" names.
func (r *reader) presets(root *yaml.Node, domain *kernel.Domain) (texts []string) {
	node, at := entry(root, "presets"), spot{path: []string{"presets"}}
	if node == nil {
		return nil
	}
	var names []string
	for _, preset := range domain.Presets {
		names = append(names, preset.Name)
	}
	if node.Kind != yaml.SequenceNode {
		r.fail(node, at, errors.New("must be a list, such as [a, b]"))
		return nil
	}
	for _, item := range node.Content {
		if i := slices.Index(names, strings.ToLower(item.Value)); i >= 0 {
			texts = append(texts, domain.Presets[i].YAML)
		} else {
			r.fail(item, at, spell.Unknown("preset", item.Value, names))
		}
	}
	return texts
}
