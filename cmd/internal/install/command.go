package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Hook is the program that a host runs, and the store that decides.
type Hook struct{ Program, Store string }

// Program returns the absolute path of this program, unless it will not last.
func Program() (string, error) {
	self, err := os.Executable()
	if err == nil && isTemporary(self) {
		err = errors.New("this av was built by go run, which will delete it, and the hook would then block every call;\n" +
			"run go install ./cmd/av, or make build, and use that av")
	}
	return self, err
}

// isTemporary knows the go command's work directory, and the layout of its cache.
func isTemporary(program string) bool {
	return regexp.MustCompile(`/go-build\d+/|/[0-9a-f]{2}/[0-9a-f]{64}-d/[^/]+$`).MatchString(program)
}

func (k Hook) words(h *Host) []string { return []string{k.Program, "hook", h.Name, "--store", k.Store} }

func (k Hook) line(h *Host) string {
	words := k.words(h)
	for i, word := range words {
		words[i] = quote(word)
	}
	return strings.Join(words, " ")
}

// orBlock turns a crash or a missing program into the one failure that stops a call on every host: exit 2, with text.
const orBlock = " || { echo 'AgentVector gave no decision, so this call is blocked. Ask the user to run: av doctor' >&2; exit 2; }"

// quote also parts a $ from what follows it, since Gemini CLI expands variables in its settings, whatever the quotes.
func quote(word string) string {
	if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./") == "" {
		return word
	}
	return "'" + strings.NewReplacer("'", `'\''`, "$", "$''").Replace(word) + "'"
}

// firstCommand returns the words of the command with which a line begins.
func firstCommand(line string) (words []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	command := file.Stmts[0].Cmd
	if either, ok := command.(*syntax.BinaryCmd); ok && either.Op == syntax.OrStmt {
		command = either.X.Cmd
	}
	if call, ok := command.(*syntax.CallExpr); ok {
		words, _ = expand.Fields(&expand.Config{ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil }}, call.Args...)
	}
	return words
}

// hookIn recognises av hook HOST, under any path or name that av has had.
func hookIn(words []string, h *Host) (Hook, bool) {
	if len(words) < 3 || words[1] != "hook" || !h.answersTo(words[2]) {
		return Hook{}, false
	}
	if len(words) >= 5 && words[3] == "--store" {
		return Hook{words[0], words[4]}, true
	}
	return Hook{Program: words[0]}, filepath.Base(words[0]) == "av"
}

// check refuses a path that a settings file cannot carry.
func (k Hook) check() error {
	for _, path := range []string{k.Program, k.Store} {
		if strings.ToValidUTF8(path, "") != path {
			return fmt.Errorf("the path %q is not UTF-8, so no host's settings can name it", path)
		}
	}
	return nil
}
