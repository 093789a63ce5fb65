package toolcall

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/redact"
)

const (
	// maxPath is the longest name that a system call takes.
	maxPath = 4096
	// maxKey is as much of a key's end as is read for each value under it.
	maxKey = 256
)

// guess is what one call's arguments look like.
type guess struct {
	paths, dirs []string
	commands    strings.Builder // one a line
	// saves is set if a path is named like a place to put something.
	saves bool
}

// look takes in a value whose secrets are marked.
func (g *guess) look(key string, v any) {
	switch v := v.(type) {
	case string:
		switch {
		case IsCommand(key):
			g.commands.WriteString(v + "\n")
		case slices.Contains([]string{"cwd", "workdir", "workingdir", "workingdirectory"}, strings.Join(Words(key), "")):
			if len(g.dirs) <= maxDirs && !slices.Contains(g.dirs, v) {
				g.dirs = append(g.dirs, v)
			}
		case redact.Labels(key) && !IsPath(key): // a secret that only begins like a path
		case IsPath(key), !isProse(key) && (shapedLikePath(v) || endsIn(key, "source src destination dest dst target output to from")):
			g.paths, g.saves = append(g.paths, v), g.saves || IsOutput(key)
		}
	case []any:
		if IsCommand(key) {
			g.commands.WriteString(quote(v) + "\n")
		}
		for _, item := range v {
			g.look(key, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if shapedLikePath(name) {
				g.paths = append(g.paths, name)
			}
			for _, program := range programsOf(v, name) {
				if rest, isList := v[name].([]any); isList && g.commands.Len() <= intake.MaxText {
					g.commands.WriteString(program + " " + quote(rest) + "\n")
				}
			}
			g.look(name[max(len(name)-maxKey, 0):], v[name])
		}
	}
}

// programsOf returns the commands beside an entry, if that is named like their arguments.
func programsOf(entries map[string]any, key string) (all []string) {
	if key != "args" && key != "argv" && key != "arguments" {
		return nil
	}
	for name, v := range entries {
		if program, isText := v.(string); isText && IsCommand(name) {
			all = append(all, program)
		}
	}
	slices.Sort(all)
	return all
}

// spellings returns each path in every way that a tool is likely to take it.
func (g *guess) spellings(dirs []string) []string {
	all := map[string]bool{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(g.paths))) {
		if u, err := url.Parse(Trim(name)); err == nil && u.Scheme == "file" {
			name = u.Path
		} else if err == nil && u.Scheme != "" && u.Host != "" && !strings.Contains(name, "..") {
			continue
		}
		for _, name := range []string{name, Trim(name)} {
			if name == "" || len(path.Clean(name)) > maxPath || strings.ContainsRune(name, 0) {
				continue
			}
			// Some tools drop a .. with the name before it, and some follow a link first.
			all[path.Clean(name)] = true
			if len(name) <= maxPath && strings.Contains(name, "..") {
				all[name] = true
			}
			for _, dir := range dirs {
				if name[0] != '/' && name[0] != '~' && len(all) <= maxPaths {
					all[path.Join(dir, name)] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// script runs the commands from each directory, since the tool may or may not heed the one that it is given.
func (g *guess) script() string {
	commands := g.commands.String()
	if strings.TrimSpace(commands) == "" {
		return ""
	}
	var script strings.Builder
	for _, dir := range g.dirs {
		script.WriteString("(cd " + quote([]any{dir}) + "\n" + commands + ")\n")
	}
	return script.String() + strings.TrimSuffix(commands, "\n")
}

// quote keeps a secret in the line, where intake can judge it and then redact it.
func quote(items []any) string {
	var words []string
	for _, item := range items {
		if hidden, is := item.(secret); is {
			item = string(hidden)
		}
		if text, isText := item.(string); isText {
			words = append(words, strings.ReplaceAll(text, "\x00", ""))
		}
	}
	line, _ := intake.CommandLine(words) // only NUL cannot be quoted
	return line
}

// Trim drops the spaces and quotes around a path, as lenient tools do.
func Trim(name string) string {
	return strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'\ufeff", r) })
}

func shapedLikePath(text string) bool {
	text = Trim(text)
	if text == "" || strings.Contains(text, "\n") {
		return false
	}
	return rooted(text) || strings.HasPrefix(text, "file:") || strings.Contains(text, "/") && !strings.Contains(text, " ")
}

func rooted(text string) bool { return strings.IndexAny(text, "/~.") == 0 }
