package hooks

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/modules/vigil"
)

// foreign is a call of a tool that has no kind of its own, with what its input seems to reach.
func foreign(e *event, name string) ([]action, error) {
	args, err := toolcall.Args(asName(name), map[string]any(e.input), e.cwd)
	if err != nil {
		return nil, err
	}
	var scripts []string
	switch command, _ := args["command"].(string); {
	case e.tool == "PowerShell" || name == "exec.code" || !isBash(command):
		scripts = []string{command}
		delete(args, "command")
	case e.tool == "process" || e.tool == "write_stdin":
		scripts = append(e.input.texts("data", "text", "literal", "chars"), strings.Join(e.input.texts("keys"), " "))
	}
	s := skim{cwd: e.cwd, paths: map[string]bool{}}
	s.command, _ = args["command"].(string)
	for _, script := range scripts {
		s.read(script, name != "exec.code")
	}
	s.read(e.input.text("code"), false)
	if args["command"] = optional(s.command); len(s.paths) > 0 {
		writes, _ := args["writes"].([]string)
		args["writes"] = slices.Concat(writes, slices.Sorted(maps.Keys(s.paths)))
	}
	return []action{{vigil.ToolKind, args}}, nil
}

// skim gathers, from programs in languages that intake cannot read, the paths that they
// mention and the pieces that a shell could run. That can only make a decision stricter.
type skim struct {
	cwd     string
	paths   map[string]bool
	command string
}

var (
	literals = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\"[^\"\n]*\"|'[^'\n]*'|`[^`]*`") })
	aimed    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(av|p?kill|killall) `) })
)

// read takes all the pieces of a program that is much like a shell's. Of any other it takes only
// those that may be aimed at av, or else "a / b" would be a command that is given the whole disk.
func (s *skim) read(program string, likeShell bool) {
	if program = strings.TrimSpace(program); len(program) > intake.MaxText {
		s.command = program // which intake refuses
		return
	}
	program, _ = redact.Text(program) // out of its place, a secret would not be known for one
	plain := strings.NewReplacer(`\`, "/", "$HOME", "~", "$env:HOME", "~").Replace(program)
	for word := range strings.FieldsFuncSeq(plain, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("\"'`()[]{}<>,;|&=*?", c) }) {
		s.mention(word)
	}
	var pieces []string
	if isBash(program) {
		pieces = []string{strings.ReplaceAll(program, "\r", "\n")}
	} else {
		pieces = strings.FieldsFunc(program, func(c rune) bool { return strings.ContainsRune("\r\n;{}", c) })
	}
	whole := len(pieces)
	for _, quoted := range literals().FindAllString(program, -1) {
		if strings.Contains(quoted, " ") {
			pieces = append(pieces, quoted[1:len(quoted)-1])
		}
	}
	kept := []string{s.command}
	for i, piece := range pieces {
		// One piece that is not Bash would hide the others.
		if (likeShell && i < whole || aimed().MatchString(piece)) && isBash(piece) && !strings.HasSuffix(piece, `\`) {
			kept = append(kept, piece)
		}
	}
	s.command = strings.TrimSpace(strings.Join(kept, "\n"))
}

// mention adds a word if it looks like a path. A directory stands for something in it, since
// a "/" or a "." in a program seldom means all that is below.
func (s *skim) mention(word string) {
	rooted := strings.IndexAny(word, "/.~") == 0
	if strings.Contains(word, "://") || !strings.ContainsAny(word, "/.") {
		return
	}
	name, _ := paths.Local.Expand(word)
	switch info, err := os.Stat(within(s.cwd, name)); {
	case err == nil && info.IsDir():
		s.paths[within(word, "…")] = true
	case err == nil || rooted || strings.Contains(word, "/"):
		s.paths[word] = true
	}
}

func isBash(text string) bool {
	_, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	return err == nil
}
