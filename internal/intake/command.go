package intake

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/intake/shell"
	"github.com/agentvector/agentvector/kernel"
)

// longestWord is as much of a word or a hazard's detail as is recorded. The
// command itself is in the arguments.
const longestWord = 256

// command finds the effects of a shell command.
func (f *finder) command(args kernel.Value) error {
	text := args.Get("command").Text()
	if strings.TrimSpace(text) == "" {
		return errors.New("the command is empty")
	}
	r, err := f.resolver(args)
	if err != nil {
		return err
	}
	report, err := f.analyze(text, r)
	if err != nil {
		return err
	}
	commands := make([]kernel.Value, len(report.Commands))
	for i, c := range report.Commands {
		commands[i] = f.program(c)
	}
	f.extra = append(f.extra, "commands", commands, "cwd", redact.Tokens(r.Dir), "scripts", f.digestScripts(report.Commands))
	for _, c := range report.Contacts {
		f.addHost(c.Host, c.Send)
	}
	return f.accesses(report)
}

func (f *finder) program(c shell.Command) kernel.Value {
	var words, hazards []kernel.Value
	for i, word := range c.Words {
		words = append(words, f.word(word, i == 0))
	}
	for _, h := range c.Hazards {
		hazards = append(hazards, kernel.Map("kind", string(h.Kind), "detail", kernel.Clip(f.cleanCode(h.Detail), longestWord)))
	}
	var runs []string
	for _, name := range c.Runs {
		if f.disk.Blind() {
			name = f.hide(name) // any operand may be a file, even a password
		}
		runs = append(runs, redact.Tokens(name))
	}
	return kernel.Map(
		"words", kernel.When(words != nil, words),
		"builtin", kernel.When(c.Builtin, true),
		"runs", kernel.When(runs != nil, runs),
		"hazards", kernel.When(hazards != nil, hazards))
}

// word records a word as its text, false if it is unknown, or true if it is
// withheld. A rule takes a withheld word for any, or else naming a word as a
// secret (TOKEN=apply terraform apply) would hide it from the rule.
func (f *finder) word(w shell.Word, program bool) kernel.Value {
	switch {
	case w.Unknown:
		return kernel.Of(false)
	case !program && f.holds(w.Text):
		return kernel.Of(true)
	}
	text, _ := redact.Text(w.Text)
	return kernel.Of(kernel.Clip(text, longestWord))
}

// digestScripts covers the files that a command runs, so that an approval does
// not outlast an edit to the script that the Steward read.
func (f *finder) digestScripts(commands []shell.Command) kernel.Value {
	sum, seen, budget := sha256.New(), map[string]bool{}, int64(4*maxContent)
	for _, c := range commands {
		for _, name := range c.Runs {
			info, err := f.disk.Stat(name)
			if seen[name] || err != nil || !info.Mode().IsRegular() {
				continue
			}
			seen[name] = true
			if budget -= info.Size(); budget >= 0 {
				if content, err := f.readContent(name); err == nil {
					fmt.Fprintf(sum, "%x\n", sha256.Sum256(content))
					continue
				}
			}
			fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	return kernel.When(len(seen) > 0, fmt.Sprintf("%.16x", sum.Sum(nil)))
}
