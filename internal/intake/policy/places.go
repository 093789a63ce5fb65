package policy

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// places holds the paths for which a pattern's first component can stand.
type places map[string][]string

// Stores returns the directory under which stores are kept by default.
func Stores() (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "agentvector"), nil
}

func locate(workspace, store string, files []string) (places, error) {
	home := paths.Home()
	if home == "" {
		return nil, errors.New("the home directory is unknown, so its secrets cannot be protected: set HOME")
	}
	p := places{}
	add := func(name, file string) {
		if abs, err := filepath.Abs(file); err == nil && file != "" {
			p[name] = append(p[name], abs)
		} else if p[name] == nil {
			p[name] = []string{}
		}
	}
	stores, _ := Stores()
	self, _ := os.Executable()
	for _, pair := range [][2]string{
		{"~", home}, {"$HOME", home}, {"$WORKSPACE", workspace}, {"$TMPDIR", os.TempDir()},
		{"$STORE", store}, {"$STORES", stores}, {"$PROGRAMS", self},
	} {
		add(pair[0], pair[1])
	}
	for _, file := range files {
		add("$POLICY", file)
	}
	for _, program := range []string{"av", "avreplay"} {
		onPath, _ := exec.LookPath(program)
		add("$PROGRAMS", onPath)
		add("$PROGRAMS", filepath.Join(filepath.Dir(self), program))
	}
	return p, nil
}

// realDir resolves a directory's name, which may be relative to another.
func realDir(name, from string) (string, error) {
	if rest, ok := strings.CutPrefix(name, "$HOME"); ok {
		name = "~" + rest
	}
	if strings.HasPrefix(name, "$") {
		return "", fmt.Errorf("%q begins with a variable other than $HOME", name)
	}
	name, err := paths.Local.Expand(name)
	if err != nil {
		return "", err
	}
	if from, err = filepath.Abs(from); err != nil {
		return "", err
	}
	dir, err := paths.Resolver{Dir: from}.Resolve(name)
	if err == nil && dir.Info != nil && !dir.Info.IsDir() {
		err = fmt.Errorf("%s is not a directory", name)
	}
	return dir.Real, err
}

// patterns resolves one pattern as written into absolute ones. What grants is
// kept under its real name alone, and what restricts under both of its names.
// What restricts in a home does so in every home, since an agent may run as another user.
func (p places) patterns(text string, list *kernel.Shape, builtin bool) ([]string, error) {
	form := list.Item.Form
	text = strings.Replace(strings.Replace(text, "${HOME}", "$HOME", 1), "${TMPDIR}", "$TMPDIR", 1)
	first, rest, _ := strings.Cut(text, "/")
	bases, named := p[first]
	switch {
	case text == "":
		return nil, errors.New("a pattern is empty")
	case first == "**":
		return []string{path.Clean(text)}, nil
	case first == "":
		bases = []string{"/"}
	case named && (builtin || slices.Contains([]string{"~", "$HOME", "$WORKSPACE", "$TMPDIR"}, first)):
	case first[0] == '$' || first[0] == '~':
		return nil, fmt.Errorf("%q begins with something other than ~, $HOME, $WORKSPACE or $TMPDIR; for a file of that name, begin with ./", text)
	case first[0] == '!':
		return nil, fmt.Errorf("%q: a pattern cannot be negated; see boundary.not_secrets", text)
	case form == kernel.GuardForm && rest == "" && first != "." && first != "..":
		// As in .gitignore, a bare name is meant wherever it is.
		bases, rest = p["$WORKSPACE"], "**/"+first
	default:
		bases, rest = p["$WORKSPACE"], text
	}

	var all []string
	for _, base := range bases {
		dir, tail := literalPrefix(base, rest)
		if form == kernel.GuardForm {
			all = append(all, path.Join(pattern.Escape(dir), tail))
		}
		resolved, err := paths.Resolver{}.Resolve(dir)
		if err != nil {
			return nil, err
		}
		all = append(all, path.Join(pattern.Escape(resolved.Real), tail))
	}
	if (first == "~" || first == "$HOME") && list.Sense == kernel.Restricts {
		if every := path.Join(paths.EveryHome, rest); pattern.Within(every, paths.EveryHome) {
			all = append(all, every)
		}
	}
	return all, nil
}

// literalPrefix splits a pattern below base where its wildcards begin.
func literalPrefix(base, rest string) (dir, tail string) {
	for dir = base; rest != ""; {
		part, after, _ := strings.Cut(rest, "/")
		name, literal := pattern.Literal(part)
		if !literal {
			break
		}
		dir, rest = dir+"/"+name, after
	}
	return dir, rest
}
