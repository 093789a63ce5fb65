package shell

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

// docs/shell-table.md describes the format of these files.
//
//go:embed table
var tableFiles embed.FS

// loadTable waits for the first command, so that a program which judges none starts quickly.
var loadTable = sync.OnceValues(func() (*table, error) { return readTable(tableFiles) })

// table is what is known of programs and of the settings that steer them.
type table struct {
	programs  map[string]family // by the name of a program
	variables rules             // of the environment
	settings  rules             // of Git
	arguments map[string]string // variables that hold options, and the command that takes them
}

// family decodes one file of the table, when a command first names a program in
// it. Decoding them all would take longer than the rest of a decision.
type family func() (map[string]*program, error)

// program describes a program or a subcommand. In Flags and Commands, as at the
// top of a file, a key lists names that share an entry.
type program struct {
	Flags    map[string]string   `yaml:"flags"`
	Operands string              `yaml:"operands"`
	Default  string              `yaml:"default"`
	Does     string              `yaml:"does"`
	Contacts string              `yaml:"contacts"`
	Prints   string              `yaml:"prints"`
	Syntax   string              `yaml:"syntax"`
	Handler  string              `yaml:"handler"`
	Commands map[string]*program `yaml:"commands"`

	flags    map[string]*flag
	operands []effect
	repeated int // the index of the operand that may repeat, or -1
	does     effect
	commands map[string]*program
	risky    bool // some flag does more than carry text
}

type flag struct {
	names []string
	effect
}

// effect is what a flag, an operand or a whole program means.
type effect struct {
	roles   []string // what is done with the value
	marks   []string // what it changes about the rest of the command
	hazards []HazardKind
}

func (e effect) marked(mark string) bool { return slices.Contains(e.marks, mark) }

// rules give names their effects. A name may hold one "*".
type rules struct {
	exact    map[string]effect
	patterns []patternRule
}

type patternRule struct {
	prefix, suffix string
	effect
}

func (r rules) find(name string) (effect, bool) {
	if e, ok := r.exact[name]; ok {
		return e, true
	}
	for _, p := range r.patterns {
		if rest, ok := strings.CutPrefix(name, p.prefix); ok && strings.HasSuffix(rest, p.suffix) {
			return p.effect, true
		}
	}
	return effect{}, false
}

// find also knows a program under a name with a version or a variant: python3.12, mkfs.ext4.
func (t *table) find(name string) *program {
	if p := t.entry(name); p != nil {
		return p
	}
	if stem, _, ok := strings.Cut(name, "."); ok && t.programs[stem+".*"] != nil {
		return t.entry(stem + ".*")
	}
	if stem := strings.TrimRight(name, "0123456789."); stem != name {
		return t.entry(strings.TrimSuffix(stem, "-") + "#")
	}
	return nil
}

// entry takes the programs of a faulty file for unknown ones. The tests decode every file.
func (t *table) entry(name string) *program {
	if t.programs[name] == nil {
		return nil
	}
	programs, _ := t.programs[name]()
	return programs[name]
}

func (t *table) isSearchPath(variable string) bool {
	return slices.Contains(t.variables.exact[variable].roles, "search")
}

func (t *table) isBuiltin(name string) bool {
	p := t.entry(name)
	return p != nil && p.does.marked("builtin")
}

func readTable(files fs.FS) (*table, error) {
	t := &table{programs: map[string]family{}, arguments: map[string]string{}}
	families, err := fs.Glob(files, "table/programs/*.yaml")
	if err != nil {
		return nil, err
	}
	for _, name := range families {
		if err := t.addFamily(files, name); err != nil {
			return nil, err
		}
	}
	var settings struct {
		Variables map[string]string `yaml:"variables"`
		Arguments map[string]string `yaml:"arguments"`
		Git       map[string]string `yaml:"git"`
	}
	if err := decode(files, "table/settings.yaml", &settings); err != nil {
		return nil, err
	}
	for names, owner := range settings.Arguments {
		for _, name := range strings.Fields(names) {
			t.arguments[name] = owner
		}
	}
	return t, errors.Join(t.variables.read(settings.Variables), t.settings.read(settings.Git))
}

// addFamily finds a file's programs without decoding it: only their names begin a line.
func (t *table) addFamily(files fs.FS, file string) error {
	data, err := fs.ReadFile(files, file)
	if err != nil {
		return err
	}
	load := sync.OnceValues(func() (map[string]*program, error) {
		entries, programs := map[string]*program{}, map[string]*program{}
		if err := decode(files, file, &entries); err != nil {
			return nil, err
		}
		if err := index(entries, programs); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		return programs, nil
	})
	for line := range strings.Lines(string(data)) {
		if among(line[0], " #\n") {
			continue
		}
		names, _, _ := strings.Cut(line, ":")
		if line[0] == '"' {
			names, _, _ = strings.Cut(line[1:], `"`)
		}
		for name := range strings.FieldsSeq(names) {
			if t.programs[name] != nil {
				return fmt.Errorf("%s: %s is described twice", file, name)
			}
			t.programs[name] = load
		}
	}
	return nil
}

func decode(files fs.FS, name string, into any) error {
	data, err := fs.ReadFile(files, name)
	if err == nil {
		err = yaml.Load(data, into, yaml.WithKnownFields())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// index prepares entries, and files each under all its names.
func index(entries, into map[string]*program) error {
	for names, p := range entries {
		if p == nil {
			return fmt.Errorf("%s: no entry; write {} for one that does nothing", names)
		}
		if err := p.prepare(); err != nil {
			return fmt.Errorf("%s: %w", names, err)
		}
		for _, name := range strings.Fields(names) {
			if into[name] != nil {
				return fmt.Errorf("%s is described twice", name)
			}
			into[name] = p
		}
	}
	return nil
}

func (p *program) prepare() (err error) {
	switch {
	case !oneOf(p.Prints, "", "nothing", "number", "name", "lines"):
		return fmt.Errorf("unknown output %q", p.Prints)
	case slices.ContainsFunc(strings.Fields(p.Syntax), func(s string) bool { return !oneOf(s, "front", "words", "raw") }):
		return fmt.Errorf("unknown syntax %q", p.Syntax)
	case p.Handler != "" && handlers[p.Handler] == nil:
		return fmt.Errorf("unknown handler %q", p.Handler)
	}
	if p.does, err = parseEffect(p.Does); err != nil {
		return err
	}
	if len(p.does.roles) > 0 {
		return fmt.Errorf("does: %s needs a value", p.does.roles[0])
	}
	p.commands = map[string]*program{}
	return errors.Join(p.prepareFlags(), p.prepareOperands(), index(p.Commands, p.commands))
}

func (p *program) prepareFlags() error {
	p.flags = map[string]*flag{}
	for names, text := range p.Flags {
		e, err := parseEffect(text)
		if err != nil {
			return err
		}
		f := &flag{strings.Fields(names), e}
		for _, name := range f.names {
			if p.flags[name] != nil || len(name) < 2 || name[0] != '-' {
				return fmt.Errorf("flag %s is repeated, or lacks its dash", name)
			}
			p.flags[name] = f
		}
		p.risky = p.risky || len(e.hazards) > 0 || e.marked("recursive") || e.marked("in-place") || e.marked("send") ||
			slices.ContainsFunc(e.roles, func(r string) bool { return !oneOf(r, "text", "list", "mention") })
	}
	return nil
}

func (p *program) prepareOperands() error {
	p.repeated = -1
	if p.Operands == "" {
		return nil
	}
	for i, text := range strings.Split(p.Operands, ",") {
		text, repeats := strings.CutSuffix(text, "...")
		e, err := parseEffect(text)
		if err != nil {
			return err
		}
		if repeats && p.repeated >= 0 {
			return errors.New("only one operand may repeat")
		} else if repeats {
			p.repeated = i
		}
		p.operands = append(p.operands, e)
	}
	return nil
}

func (r *rules) read(entries map[string]string) error {
	r.exact = map[string]effect{}
	for names, text := range entries {
		e, err := parseEffect(text)
		if err != nil {
			return fmt.Errorf("%s: %w", names, err)
		}
		for _, name := range strings.Fields(names) {
			if prefix, suffix, ok := strings.Cut(name, "*"); ok {
				r.patterns = append(r.patterns, patternRule{prefix, suffix, e})
			} else {
				r.exact[name] = e
			}
		}
	}
	// The longest pattern wins.
	slices.SortFunc(r.patterns, func(x, y patternRule) int {
		return cmp.Or(len(y.prefix+y.suffix)-len(x.prefix+x.suffix), strings.Compare(x.prefix, y.prefix))
	})
	return nil
}

func parseEffect(text string) (effect, error) {
	var e effect
	for _, word := range strings.Fields(text) {
		switch kind := HazardKind(word); {
		case roles[word] != nil:
			e.roles = append(e.roles, word)
		case slices.Contains(marks, word):
			e.marks = append(e.marks, word)
		case slices.Contains(hazards, kind):
			e.hazards = append(e.hazards, kind)
		default:
			return e, fmt.Errorf("unknown effect %q", word)
		}
	}
	return e, nil
}
