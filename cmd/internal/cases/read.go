package cases

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// maxSteps bounds a case, whose bookkeeping takes time by the square of its length.
	maxSteps = 5000
	// defaultStart is 09:00 UTC on Monday 1 January 2029.
	defaultStart = 1861952400000
)

// Load reads a file of cases, or refuses it whole with the line and cause of each fault.
func Load(ctx context.Context, name string, p *Policy) (*File, error) {
	text, err := textfile.ReadFile(name, policy.MaxSize)
	if err != nil {
		return nil, err
	}
	return read(ctx, name, text, p)
}

func parse(name string, text []byte) (*yaml.Node, error) {
	if len(text) > policy.MaxSize { // as Save could make it
		return nil, fmt.Errorf("%s: it is larger than %d MiB", name, policy.MaxSize>>20)
	}
	return textfile.ParseYAML(name, text, "file of cases", "cases:")
}

type reader struct {
	*File
	ctx    context.Context
	faults []error
}

func read(ctx context.Context, name string, text []byte, p *Policy) (*File, error) {
	root, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	r := &reader{File: &File{Name: name, policy: p, actor: kernel.Agent, start: defaultStart}, ctx: ctx}
	if r.checkKeys(root); r.faults == nil {
		r.file(root)
	}
	if r.faults != nil {
		return nil, errors.Join(r.faults[:min(len(r.faults), textfile.MaxFaults)]...)
	}
	return r.File, nil
}

func (r *reader) file(root *yaml.Node) {
	top := r.record(root, "actor", "start", "setup", "cases", "invariants")
	if node := top["actor"]; node != nil {
		r.actor = cmp.Or(r.value("actor", node, kernel.Name).Text(), r.actor)
	}
	if node := top["start"]; node != nil {
		r.start = r.value("start", node, kernel.Time).Int()
	}
	if node := top["setup"]; !blank(node) {
		r.setup = r.steps(node)
	}
	for name, node := range r.named(top["invariants"], "invariant") {
		r.Invariants = append(r.Invariants, r.invariant(name, node))
	}
	for name, node := range r.named(top["cases"], "case") {
		r.Cases = append(r.Cases, r.oneCase(name, node))
	}
}

func (r *reader) oneCase(name, node *yaml.Node) *Case {
	c := &Case{Name: name.Value, Line: name.Line}
	if node.Kind != yaml.MappingNode {
		faults := len(r.faults)
		c.steps = r.steps(node)
		if len(r.faults) == faults && !slices.ContainsFunc(c.steps, func(s step) bool { return s.expect != nil }) {
			r.failf(name, "the case expects nothing; give a step expect: allow, deny or escalate")
		}
		return c
	}
	keys := r.record(node, "keeps", "steps")
	if keys["keeps"] == nil || keys["steps"] == nil {
		r.failf(name, "a case is a list of steps, each after a dash, or else has both keeps and steps")
		return c
	}
	var names []string
	for _, inv := range r.Invariants {
		if names = append(names, inv.Name); inv.Name == keys["keeps"].Value {
			c.keeps = inv
		}
	}
	if c.keeps == nil && names == nil {
		r.failf(keys["keeps"], "the case keeps an invariant, and the file has none")
	} else if c.keeps == nil {
		r.fail(keys["keeps"], spell.Unknown("invariant", keys["keeps"].Value, names))
	}
	c.steps = r.steps(keys["steps"])
	return c
}

func (r *reader) fail(node *yaml.Node, err error) {
	if err != nil {
		r.faults = append(r.faults, fmt.Errorf("%s:%d: %w", r.Name, node.Line, err))
	}
}

func (r *reader) failf(node *yaml.Node, format string, args ...any) {
	r.fail(node, fmt.Errorf(format, args...))
}

// checkKeys refuses odd and repeated keys anywhere, so that nothing after it need look.
func (r *reader) checkKeys(node *yaml.Node) {
	seen := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if child.Kind != yaml.ScalarNode || child.Value == "" {
				r.failf(child, "a key must be text")
			} else if seen[child.Value] {
				r.failf(child, "the key %q is given twice", child.Value)
			}
			seen[child.Value] = true
		}
		r.checkKeys(child)
	}
}

func blank(node *yaml.Node) bool { return node == nil || node.ShortTag() == "!!null" }

func pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// named ranges over a section whose keys the user chooses.
func (r *reader) named(node *yaml.Node, noun string) iter.Seq2[*yaml.Node, *yaml.Node] {
	if blank(node) {
		return pairs(new(yaml.Node))
	}
	if node.Kind != yaml.MappingNode {
		r.failf(node, "write each %s as its name and a colon, with no dash before it", noun)
		return pairs(new(yaml.Node))
	}
	return pairs(node)
}

// record returns the values of a mapping whose keys are known.
func (r *reader) record(node *yaml.Node, known ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	if node.Kind != yaml.MappingNode {
		r.failf(node, "this must be keys and values, such as %s", known[0])
		return values
	}
	for key, value := range pairs(node) {
		if slices.Contains(known, key.Value) {
			values[key.Value] = value
		} else {
			r.fail(key, spell.Unknown("key", key.Value, known))
		}
	}
	return values
}

// oneOf returns which of some keys a record has, or "" after a fault.
func (r *reader) oneOf(node *yaml.Node, record map[string]*yaml.Node, keys ...string) string {
	given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return record[key] == nil })
	if len(given) != 1 {
		r.failf(node, "this needs exactly one of the keys %s", strings.Join(keys, ", "))
		return ""
	}
	return given[0]
}

// only refuses the keys of a record that mean nothing beside its main one.
func (r *reader) only(node *yaml.Node, main string, others ...string) {
	for key := range pairs(node) {
		if key.Value != main && !slices.Contains(others, key.Value) {
			r.failf(key, "%s does not go with %s", key.Value, main)
		}
	}
}

// value reads a node as a policy's value would be read, units and all.
func (r *reader) value(place string, node *yaml.Node, shape kernel.Shape) kernel.Value {
	v, err := policy.ReadValue(r.Name, place, node, &shape, "")
	if err != nil {
		r.faults = append(r.faults, err)
		return kernel.Value{}
	}
	return v
}

// names reads one name, or a list of them. There are none if the node is nil.
func (r *reader) names(place string, node *yaml.Node) []string {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		node = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}, Line: node.Line}
	}
	return r.value(place, node, kernel.ListOf(kernel.Name).Sized(1, 0)).Texts()
}
