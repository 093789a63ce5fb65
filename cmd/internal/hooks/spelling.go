package hooks

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// spellings returns some names, and each that a host's tool might make of them before it opens a file.
func (e *event) spellings(names []string) []string {
	steps := []func(string) string{strings.TrimSpace, fromURL}
	switch e.host.Name {
	case Gemini:
		steps = append(steps, unrooted, unescaped)
	case OpenClaw:
		steps = append(steps, unmarked, fromURL, plainSpaces)
	}
	seen := map[string]bool{"": true}
	for _, name := range names {
		seen[name] = true
	}
	for _, step := range append(steps, collapsed) {
		for _, name := range names {
			if other := step(name); !seen[other] {
				seen[other], names = true, append(names, other)
			}
		}
	}
	return names
}

// unmarked drops the @ by which a prompt refers to a file.
func unmarked(name string) string { return strings.TrimPrefix(name, "@") }

// unrooted is unmarked for a host that takes @/a for a.
func unrooted(name string) string {
	if rest, marked := strings.CutPrefix(name, "@"); marked {
		return strings.TrimLeft(rest, `/\`)
	}
	return name
}

func fromURL(name string) string {
	if u, err := url.Parse(name); err == nil && u.Scheme == "file" {
		return u.Path
	}
	return name
}

func unescaped(name string) string {
	name, _ = url.PathUnescape(name) // one that is malformed is used as it is
	return name
}

func plainSpaces(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, name)
}

// collapsed drops each .. with the name before it, as Node does, where the system would follow a link first.
func collapsed(name string) string {
	if strings.Contains(name+"/", "/../") {
		return path.Clean(name)
	}
	return name
}

func (e *event) exists(name string) bool {
	_, err := os.Stat(within(e.cwd, name))
	return err == nil
}

// replaceText is Gemini's edit. Given a relative name that is no file's, it edits one elsewhere whose path ends so.
func replaceText(e *event) ([]action, error) {
	if name := e.input.text("file_path"); name != "" && !path.IsAbs(name) && e.input.set("old_string") && !slices.ContainsFunc(e.paths(), e.exists) {
		return nil, fmt.Errorf("there is no file %q here; give its whole path", name)
	}
	return writeFile(e)
}

// globbings returns a name, and what Gemini's globs may take it for. They ignore case, take
// a backslash for a slash, and have groups such as @(a|b), which here stand for any name.
func (e *event) globbings(name string) []string {
	if e.exists(name) {
		return []string{name}
	}
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	for i, part := range parts {
		if slices.ContainsFunc([]string{"@(", "+(", "!(", "?(", "*("}, func(group string) bool { return strings.Contains(part, group) }) {
			parts[i] = "*"
		}
	}
	wider := strings.Join(parts, "/")
	all := []string{name, wider}
	// Intake ignores case from the first wildcard on.
	if base, rest := doublestar.SplitPattern(wider); !e.exists(base) {
		all = append(all, within(strings.ToLower(base), rest))
	}
	return slices.Compact(all)
}
