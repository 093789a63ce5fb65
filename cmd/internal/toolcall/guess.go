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

// maxPath is the longest name that a system call takes.
const maxPath = 4096

// guess is what one call's arguments look like.
type guess struct {
	paths, commands, dirs []string
	// saves is set if a path is named like a place to put something.
	saves bool
}

func (g *guess) look(key string, v any) {
	switch v := v.(type) {
	case string:
		switch {
		case IsCommand(key):
			g.commands = append(g.commands, v)
		case slices.Contains([]string{"cwd", "workdir", "workingdir", "workingdirectory"}, strings.Join(Words(key), "")):
			g.dirs = append(g.dirs, v)
		case redact.Labels(key) && !IsPath(key): // in a list of paths, nothing would show it to be a secret
		case IsPath(key), !isProse(key) && (shapedLikePath(v) || endsIn(key, "source src destination dest dst target output to from")):
			g.paths, g.saves = append(g.paths, v), g.saves || IsOutput(key)
		}
	case []any:
		if IsCommand(key) {
			g.commands = append(g.commands, quote(v))
		}
		for _, item := range v {
			g.look(key, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if isSecretOf(v, name) {
				continue
			}
			if shapedLikePath(name) {
				g.paths = append(g.paths, name)
			} else if program, isText := v[name].(string); isText && IsCommand(name) {
				for _, list := range []string{"args", "argv", "arguments"} {
					if rest, isList := v[list].([]any); isList {
						g.commands = append(g.commands, program+" "+quote(rest))
					}
				}
			}
			g.look(name, v[name])
		}
	}
}

// spellings returns each path in every way that a tool is likely to take it.
func (g *guess) spellings(dirs []string) []string {
	all := map[string]bool{}
	for _, name := range g.paths {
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
			for _, dir := range slices.Concat(dirs, g.dirs) {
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
	commands := strings.Join(g.commands, "\n")
	script := commands
	for _, dir := range g.dirs[:min(len(g.dirs), 4)] {
		if commands != "" {
			script += "\ncd " + quote([]any{dir}) + "\n" + commands
		}
	}
	return script
}

func quote(items []any) string {
	var words []string
	for _, item := range items {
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
	return strings.ContainsAny(text[:1], "/~.") || strings.HasPrefix(text, "file:") || strings.Contains(text, "/") && !strings.Contains(text, " ")
}
