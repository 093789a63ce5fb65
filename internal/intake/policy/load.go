// Package policy reads a policy as people write it, in YAML with units and
// defaults, into the resolved Value that the kernel holds, and writes it back.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// MaxSize holds some 100,000 rules. The policy is in State, and in each Event that applies it.
const MaxSize = 4 << 20

// Source is a policy's text and what it leaves to its surroundings.
type Source struct {
	Text []byte
	// File is where the text came from, if anywhere.
	File string
	// Workspace, if set, replaces the policy's own.
	Workspace string
	// Fallback is the workspace of a policy that names none.
	Fallback string
	// Store is the store that the policy will govern, if any.
	Store string
	// Places, if set, are another machine's as Resolve returned them. They stand in for this one's.
	Places kernel.Value

	layers int // below this one
}

// Load resolves a policy, or refuses it whole with the line and cause of each fault.
func Load(src Source) (kernel.Value, error) { return loadLayer(src, newSite(src.Places)) }

// Resolve is Load, and also returns the places that the result rests on: home, the store, the links that were followed.
func Resolve(src Source) (policy, places kernel.Value, err error) {
	here := newSite(src.Places)
	policy, err = loadLayer(src, here)
	return policy, here.places(), err
}

func loadLayer(src Source, where *site) (kernel.Value, error) {
	r := &reader{site: where, file: src.File, lines: map[string]int{}}
	if r.file == "" {
		r.file = "policy"
	}
	root, err := parse(r.file, src.Text)
	if err != nil {
		return kernel.Value{}, err
	}
	domain, err := r.domain(root)
	if err != nil {
		return kernel.Value{}, err
	}
	own, err := r.workspace(root, src)
	if err != nil {
		return kernel.Value{}, err
	}
	// A layer above keeps a workspace that it names, or its rules could be moved off their files.
	src.Fallback = cmp.Or(own, src.Fallback)
	upper, err := r.above(root, domain, src)
	if err != nil {
		return kernel.Value{}, err
	}
	workspace := cmp.Or(own, upper.Get("workspace").Text(), src.Fallback)
	if workspace != "" {
		if workspace, err = where.realDir(workspace, "."); err != nil {
			return kernel.Value{}, fmt.Errorf("%s:%d: workspace: %w", r.file, root.Line, err)
		}
	}
	where.files = append(where.files, src.File)
	if err = where.locate(workspace, src.Store); err != nil {
		return kernel.Value{}, err
	}

	policy := r.lay(root, domain, upper).With("domain", domain.Name).With("workspace", kernel.When(workspace != "", workspace))
	if workspace == "" && domain.Composes(policy, laws.Boundary.Name) {
		return kernel.Value{}, fmt.Errorf("%s:%d: the workspace is missing; name the directory that the agent works in", r.file, root.Line)
	}
	if r.checkTools(policy); r.faults != nil {
		return kernel.Value{}, errors.Join(r.faults...)
	}
	if fault := domain.CheckPolicy(policy); fault != nil {
		return kernel.Value{}, fmt.Errorf("%s:%d: %s %s", r.file, r.lineOf(fault.Path), named(fault.Path), fault.Problem)
	}
	return policy, nil
}

// lay reads a policy over the defaults, the layer above and its presets, and under the floor.
func (r *reader) lay(root *yaml.Node, domain *kernel.Domain, upper kernel.Value) kernel.Value {
	shape := domain.PolicyShape()
	r.optional = domain.Optional
	policy := r.defaults(domain, &shape)
	wanted := upper // has the sections of the optional Laws that are asked for
	for key, section := range upper.Entries() {
		policy = policy.With(key, section)
	}
	for _, preset := range r.presets(root, domain) {
		policy, wanted = r.builtIn(preset, &shape, policy), r.builtIn(preset, &shape, wanted)
	}
	for section := range wanted.Entries() {
		if presets := entry(root, "presets"); presets != nil && wanted.Get(section) != upper.Get(section) {
			r.lines[section] = presets.Line
		}
	}
	policy = r.read(root, &shape, spot{base: policy, scope: scope{whole: &shape}})
	policy = r.builtIn(domain.Floor, &shape, policy)
	for _, law := range domain.Optional {
		if _, written := r.lines[law.Name]; !written && !wanted.Get(law.Name).Exists() && !slices.Contains(domain.Usual, law) {
			policy = policy.With(law.Name, kernel.Value{})
		}
	}
	if upper.Exists() {
		policy = policy.With(laws.Protocol.Name, kernel.Map("above", upper))
	}
	return policy
}

func parse(file string, data []byte) (*yaml.Node, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: it is larger than %d MiB", file, MaxSize>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return textfile.ParseYAML(file, text, "policy", "domain: vigil")
}

// CheckDefaults returns what is wrong with a Domain Law's own texts: its defaults, its floor and its presets.
func CheckDefaults(domain *kernel.Domain) error {
	here := newSite(kernel.Value{})
	here.files = []string{""}
	if err := here.locate("/", ""); err != nil {
		return err
	}
	r, shape := &reader{site: here}, domain.PolicyShape()
	r.defaults(domain, &shape)
	r.builtIn(domain.Floor, &shape, kernel.Value{})
	for _, preset := range domain.Presets {
		r.builtIn(preset.YAML, &shape, kernel.Value{})
	}
	return errors.Join(r.faults...)
}

func (r *reader) defaults(domain *kernel.Domain, shape *kernel.Shape) (policy kernel.Value) {
	for _, text := range domain.DefaultTexts() {
		policy = r.builtIn(text, shape, policy)
	}
	return policy
}

// builtIn lays one of a Domain Law's own texts over a policy.
func (r *reader) builtIn(text string, shape *kernel.Shape, base kernel.Value) kernel.Value {
	if text == "" {
		return base
	}
	root, err := parse("default policy", []byte(text))
	if err != nil {
		r.faults = append(r.faults, err)
		return base
	}
	own := &reader{file: "default policy", lines: map[string]int{}, site: r.site, builtin: true}
	v := own.read(root, shape, spot{base: base, scope: scope{whole: shape}})
	r.faults = append(r.faults, own.faults...)
	return v
}

func entry(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key && !blank(mapping.Content[i+1]) {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func (r *reader) domain(root *yaml.Node) (*kernel.Domain, error) {
	var names []string
	for _, d := range domainlaws.All() {
		names = append(names, d.Name)
	}
	node := entry(root, "domain")
	if node == nil {
		return nil, fmt.Errorf("%s:%d: the key \"domain\" is missing; add a line such as domain: %s", r.file, root.Line, names[0])
	}
	domain := domainlaws.Named(strings.ToLower(node.Value))
	if domain == nil {
		return nil, fmt.Errorf("%s:%d: %w", r.file, node.Line, spell.Unknown("domain", node.Value, names))
	}
	return domain, nil
}

// workspace returns the directory that the caller or the policy names, if either
// does. The policy's is relative to its file.
func (r *reader) workspace(root *yaml.Node, src Source) (string, error) {
	node := entry(root, "workspace")
	if src.Workspace != "" || node == nil {
		return src.Workspace, nil
	}
	dir, err := r.site.realDir(node.Value, r.site.folder(src))
	if err = cmp.Or(textfile.Pasted(node), err); err != nil {
		return "", fmt.Errorf("%s:%d: workspace: %w", r.file, node.Line, err)
	}
	return dir, nil
}

// lineOf returns the line of a place, or of the nearest one around it that the file has.
func (r *reader) lineOf(path []string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if line, ok := r.lines[strings.Join(path, ".")]; ok {
			return line
		}
	}
	return 1
}

// Rehouse lays the floor again over a resolved policy, as it is on this machine and for another
// store. Nothing loses its protection. The places are those of the policy, and then of the result.
func Rehouse(store string, policy, places kernel.Value) (_, _ kernel.Value, _ error) {
	domain := domainlaws.Named(policy.Get("domain").Text())
	if domain == nil || !domain.Composes(policy, laws.Boundary.Name) {
		return policy, places, nil
	}
	here := newSite(kernel.Value{})
	here.files = append([]string{""}, places.Get("named").Get("$POLICY").Texts()...)
	if err := here.locate(policy.Get("workspace").Text(), store); err != nil {
		return policy, places, err
	}
	r, shape := &reader{site: here}, domain.PolicyShape()
	policy = r.builtIn(domain.Floor, &shape, policy)
	return policy, here.places(), errors.Join(r.faults...)
}
