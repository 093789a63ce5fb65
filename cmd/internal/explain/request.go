package explain

import (
	"cmp"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
)

// Fact is one thing that a Steward should know before approving. Its Text may be the agent's.
type Fact struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Effects says what intake found that an action would do, and what its arguments do not show.
func Effects(words *cli.Printer, kind string, args, found kernel.Value) (facts []Fact) {
	add := func(label, text string) {
		if text != "" {
			facts = append(facts, Fact{label, text})
		}
	}
	// Redaction can hide part of a command, but not the programs that it was found to run.
	if strings.Contains(args.String(), redact.Mark) {
		for _, c := range found.Get("commands").Items() {
			var words []string
			for _, word := range c.Get("words").Items() {
				words = append(words, cmp.Or(word.Text(), "…"))
			}
			add("run", strings.Join(words, " "))
		}
	}
	for _, h := range found.Get("hosts").Items() {
		if h.Get("send").Bool() {
			add("send to", h.Get("host").Text())
		} else {
			add("contact", h.Get("host").Text())
		}
	}
	// Changes come first, so that a list which is cut short has them.
	for _, changes := range []bool{true, false} {
		for _, p := range found.Get("paths").Items() {
			if op := p.Get("op").Text(); changes != (op == "write" || op == "delete") {
				continue
			} else if p.Get("tree").Exists() {
				add(op+" all of", p.Get("path").Text())
			} else {
				add(op, p.Get("path").Text())
			}
		}
	}
	add("in", cmp.Or(found.Get("cwd").Text(), args.Get("cwd").Text()))
	for key, v := range args.With("cwd", kernel.Value{}).Entries() {
		switch {
		case words.Arguments(kind, kernel.Map(key, v)) != "":
		case args.Get("input").Exists():
			add("note", "A long value in its input is cut short, and ends with its size. Approving it once covers no other input.")
		default:
			add("note", "Its "+key+" is not stored, so it cannot be shown. Approving it once covers no other "+key+".")
		}
	}
	if found.Get("resolved").Text() == "lexical" {
		add("note", "Its paths are taken as written, without sight of the agent's disk.")
	}
	return facts
}
