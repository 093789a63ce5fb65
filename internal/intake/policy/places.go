package policy

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// patterns resolves one pattern as written into absolute ones. What grants is
// kept under its real name alone, and what restricts under both of its names.
// What restricts in a home does so in every home, since an agent may run as another user.
func (s *site) patterns(text string, list *kernel.Shape, builtin bool) ([]string, error) {
	form := list.Item.Form
	text = strings.Replace(strings.Replace(text, "${HOME}", "$HOME", 1), "${TMPDIR}", "$TMPDIR", 1)
	first, rest, _ := strings.Cut(text, "/")
	bases, named := s.named[first]
	switch {
	case text == "":
		return nil, errors.New("a pattern is empty")
	case len(text) > paths.MaxLength:
		return nil, fmt.Errorf("a pattern is longer than %d bytes", paths.MaxLength)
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
		bases, rest = s.named["$WORKSPACE"], "**/"+first
	default:
		bases, rest = s.named["$WORKSPACE"], text
	}

	var all []string
	for _, base := range bases {
		dir, tail := literalPrefix(base, rest)
		if form == kernel.GuardForm {
			all = append(all, path.Join(pattern.Escape(dir), tail))
		}
		resolved, err := s.resolve(dir, "")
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
	names := []string{base}
	for rest != "" {
		part, after, _ := strings.Cut(rest, "/")
		name, literal := pattern.Literal(part)
		if !literal {
			break
		}
		names, rest = append(names, name), after
	}
	return strings.Join(names, "/"), rest
}
