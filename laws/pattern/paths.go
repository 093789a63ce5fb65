// Package pattern matches paths and hosts against a policy's lists (SPEC 8), in
// a time that does not grow with the lists.
package pattern

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// Case says whether a match tells upper from lower case.
type Case bool

// What grants matches exactly. What restricts folds ASCII letters, because on
// some filesystems .ENV is .env.
const (
	Exact Case = false
	Fold  Case = true
)

// Paths is a compiled list of path patterns. A pattern covers the paths that it
// names and everything below them.
type Paths struct {
	root     *node
	patterns []string
	fold     Case
}

// CompilePaths compiles a list of patterns.
func CompilePaths(list kernel.Value, fold Case) (*Paths, *kernel.Fault) {
	p := &Paths{root: newNode(), patterns: list.Texts(), fold: fold}
	for i, text := range p.patterns {
		if fault := p.add(text, i); fault != nil {
			return nil, fault.In(i)
		}
	}
	return p, nil
}

func (p *Paths) add(text string, position int) *kernel.Fault {
	parts, fault := split(text)
	if fault != nil {
		return fault
	}
	at, deep, depths := p.root, false, 0
	for _, part := range parts {
		if part == "**" {
			deep = true
			continue
		}
		g, fault := parseGlob(part, p.fold)
		if fault != nil {
			return fault
		}
		if deep {
			at, depths = at.branch(&at.depth, depths > 0), depths+1
		} else if g.literal() {
			at.deeper = min(at.deeper, position)
		}
		if deep && len(g) > 1 && g[0] == anyRun {
			at = g[1:].spell(at, 1) // as in **/*.pem, where the ** can take in what the * would
		} else {
			at = g.spell(at.extend('/'), 0)
		}
		deep = false
	}
	at.ends, at.forks = min(at.ends, position), true
	return nil
}

func split(text string) ([]string, *kernel.Fault) {
	if text == "/" {
		return nil, nil
	}
	rest, absolute := strings.CutPrefix(text, "/")
	parts := strings.Split(rest, "/")
	if !absolute && parts[0] != "**" {
		return nil, kernel.Faultf("must begin with / or **/")
	}
	if slices.ContainsFunc(parts, special) {
		return nil, kernel.Faultf("must not have an empty, . or .. component")
	}
	// A pattern covers what is below it anyway.
	for len(parts) > 0 && parts[len(parts)-1] == "**" {
		parts = parts[:len(parts)-1]
	}
	return parts, nil
}

func special(part string) bool { return part == "" || part == "." || part == ".." }

// Match returns the first pattern that covers a path. That means something only if the path is [Clean].
func (p *Paths) Match(path string) (string, bool) {
	if i := p.Index(path); i >= 0 {
		return p.patterns[i], true
	}
	return "", false
}

// Index is Match for the pattern's position in the list, or -1.
func (p *Paths) Index(path string) int {
	if len(p.patterns) == 0 {
		return -1
	}
	s := search{path: strings.TrimSuffix(path, "/"), as: p.fold.table(), first: none}
	if s.walk(p.root, 0); s.first == none {
		return -1
	}
	return s.first
}

// Below returns the first pattern that spells out, with no wildcard, the
// directory dir and at least one name under it.
func (p *Paths) Below(dir string) (string, bool) {
	at := p.root
	for _, c := range []byte(strings.TrimSuffix(dir, "/")) {
		if at = at.child(p.fold.table()[c]); at == nil {
			return "", false
		}
	}
	if at.deeper == none {
		return "", false
	}
	return p.patterns[at.deeper], true
}

// Clean reports whether a path is absolute and has no empty, "." or ".." component.
func Clean(path string) bool {
	if len(path) < 2 || path[0] != '/' || path[len(path)-1] == '/' {
		return path == "/"
	}
	for i, c := range []byte(path[1:]) {
		// Only a component that begins with . or / can be special, and those differ in one bit.
		if c|1 == '/' && path[i] == '/' {
			if part, _, _ := strings.Cut(path[i+1:], "/"); special(part) {
				return false
			}
		}
	}
	return true
}

// Within reports whether a clean path is dir or lies below it.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}
