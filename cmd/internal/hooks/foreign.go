package hooks

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/modules/vigil"
)

const (
	// A Steward is shown this much of each text in a tool's input, and of the whole.
	shownText  = 4 << 10
	shownInput = 32 << 10
	// maxGuesses is as many paths as a list of tool.call holds.
	maxGuesses = 1000
	maxPath    = 4096
)

// The words, in the name of a tool or of an argument, that show what it is for.
const (
	readingVerbs  = " read get view show cat head tail search grep find query stat info diff load "
	listingVerbs  = " list ls tree status log "
	changingVerbs = " write edit create delete remove rm move rename copy set put update save append replace patch apply exec run download add insert upload "
	pathWords     = " path paths file files filename filenames filepath dir dirs directory directories folder source src destination dest dst target output "
	placeWords    = " cwd workdir working repo repository root project workspace "
	commandWords  = " command commands cmd commandline script code shell args argv arguments chars keys literal stdin "
	proseWords    = " content contents body text message description title "
)

// calling is a call of a tool that has no kind of its own.
func calling(name string, input object) action {
	return action{vigil.ToolKind, agentvector.Args{
		"tool": asName(name), "input": clip(encode(shown("", map[string]any(input))), shownInput), "content": encode(input),
	}}
}

// shown shortens each text by itself, so that a long one cannot push the others out of a Steward's sight.
func shown(key string, v any) any {
	switch v := v.(type) {
	case map[string]any:
		short := map[string]any{}
		for key, item := range v {
			short[key] = shown(key, item)
		}
		return short
	case []any:
		short := make([]any, len(v))
		for i, item := range v {
			short[i] = shown(key, item)
		}
		return short
	case string:
		if redact.Labels(key) {
			return redact.Mark
		}
		// Once it is cut or escaped, a secret may no longer look like one.
		text, _ := redact.Text(clip(v, 4*shownText))
		return clip(text, shownText)
	}
	return v
}

// foreign is calling, with the paths and commands that the tool's input seems to hold.
func foreign(e *event, name string) ([]action, error) {
	g := guess{cwd: e.cwd, seen: map[string]bool{}, typing: e.tool == "process"}
	if dir := e.input.text("cwd", "workdir", "working_directory"); dir != "" {
		g.cwd = within(e.cwd, dir)
	}
	if verbs := words(name[strings.LastIndexByte(name, '.')+1:]); !among(verbs, changingVerbs) {
		g.lists = among(verbs, listingVerbs)
		g.reads = g.lists || among(verbs, readingVerbs)
	}
	g.walk(nil, map[string]any(e.input))
	command := strings.Join(g.commands, "\n")
	if len(g.paths) > maxGuesses || len(command) > intake.MaxText {
		return nil, fmt.Errorf("its input holds more than %d paths or %d KiB of commands; split it up", maxGuesses, intake.MaxText>>10)
	}
	a, list := calling(name, e.input), "writes"
	if g.reads {
		list = "reads"
	}
	if a.args[list], a.args["command"] = optional(g.paths), optional(command); g.paths != nil || command != "" {
		a.args["cwd"] = optional(g.cwd)
	}
	return []action{a}, nil
}

// guess gathers what an unknown tool may reach. It can only make the decision stricter.
type guess struct {
	cwd          string
	reads, lists bool // the tool's name says that it does no more
	typing       bool // any text may reach a shell

	paths, commands []string
	seen            map[string]bool
}

func (g *guess) walk(key []string, v any) {
	switch v := v.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			g.walk(words(name), v[name])
		}
		if args := object(v).texts("args", "argv", "arguments"); args != nil {
			g.code(strings.Join(append(object(v).texts("command", "cmd", "program"), args...), " "))
		}
	case []any:
		for _, item := range v {
			g.walk(key, item)
		}
		if among(key, commandWords) {
			g.code(strings.Join(object{"": v}.texts(""), " "))
		}
	case string:
		if u, err := url.Parse(clip(v, maxPath)); err == nil && u.Scheme == "file" {
			g.path(u.Path, !g.lists)
			return
		}
		switch {
		case among(key, placeWords):
			g.path(v, false)
		case among(key, pathWords):
			g.path(v, !g.lists)
			if among(key, commandWords) {
				g.code(v)
			}
		case among(key, commandWords) || g.typing:
			g.code(v)
		case among(key, proseWords) || redact.Labels(strings.Join(key, "_")):
		case !strings.ContainsAny(v, "*?[{"):
			g.mention(v)
		}
	}
}

// path adds a name. Unless it is deep, a directory stands for something in it, and not for all that is below it.
func (g *guess) path(name string, deep bool) {
	if name == "" || len(name) > maxPath || strings.ContainsAny(name, "\n\x00") || strings.Contains(name, "://") {
		return
	}
	if info := g.stat(name); !deep && info != nil && info.IsDir() {
		name = within(name, "…")
	}
	if !g.seen[name] {
		g.seen[name], g.paths = true, append(g.paths, name)
	}
}

// mention adds a text if it looks like a path.
func (g *guess) mention(text string) {
	if len(text) > maxPath || len(g.paths) > maxGuesses {
		return
	}
	rooted := strings.IndexAny(text, "/.~") == 0
	if !strings.Contains(text, " ") && (rooted || strings.Contains(text, "/")) || strings.ContainsAny(text, "/.") && g.stat(text) != nil {
		g.path(text, false)
	}
}

func (g *guess) stat(name string) os.FileInfo {
	if expanded, err := paths.Local.Expand(name); err == nil {
		name = expanded
	}
	info, _ := os.Stat(within(g.cwd, name))
	return info
}

var literals = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\"[^\"\n]*\"|'[^'\n]*'|`[^`]*`") })

// code adds a program in any language: the paths that it mentions, and as much of it as a shell could run.
func (g *guess) code(text string) {
	if len(text) > intake.MaxText {
		g.commands = append(g.commands, text) // and so the call is refused
		return
	}
	clean, _ := redact.Text(text) // out of its place, a secret would not be known for one
	plain := strings.NewReplacer(`\`, "/", "$HOME", "~", "$env:HOME", "~").Replace(clean)
	for word := range strings.FieldsFuncSeq(plain, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("\"'`()[]{}<>,;|&=*?", c) }) {
		g.mention(word)
	}
	if !g.command(clean) {
		for line := range strings.FieldsFuncSeq(clean, func(c rune) bool { return c == '\n' || c == ';' }) {
			g.command(line)
		}
	}
	for _, quoted := range literals().FindAllString(clean, -1) {
		if inner := quoted[1 : len(quoted)-1]; strings.Contains(inner, " ") {
			g.command(inner)
		}
	}
}

// command adds a text if it is Bash. One that is not would hide the others from intake.
func (g *guess) command(text string) bool {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r", "\n"))
	if _, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err != nil || strings.HasSuffix(text, `\`) {
		return false
	}
	if text != "" && !g.seen["\x00"+text] {
		g.seen["\x00"+text], g.commands = true, append(g.commands, text)
	}
	return true
}

// words splits a name in snake case or camel case.
func words(name string) []string {
	var spaced []rune
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced = append(spaced, ' ')
		}
		spaced, previous = append(spaced, unicode.ToLower(c)), c
	}
	return strings.FieldsFunc(string(spaced), func(c rune) bool { return !unicode.IsLetter(c) })
}

func among(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(list, " "+word+" ") })
}
