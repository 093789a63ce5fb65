// Package explain puts the story of a decision and what a request would do into lines,
// for the terminal, the report and the console to lay out.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

const (
	// shownItems bounds each list in an explanation.
	shownItems       = 24
	rememberedValues = 512
)

// Line is one line of an explanation. Those before the first with the Tag law or heading are about the action.
type Line struct {
	Tag    string  `json:"tag"`
	Key    string  `json:"key"`
	Text   string  `json:"text"`
	Events []int64 `json:"events"`
}

// Explainer puts Stories into words.
type Explainer struct {
	// Show makes text from the log fit to show.
	Show func(string) string

	lines []Line
	// values remembers how each entry was last written, since what one Event puts the next one reads.
	values map[string]shownValue
}

type shownValue struct {
	value     kernel.Value
	key, text string
}

// Recorded returns as much of a Story as its Event has, for one that cannot be replayed.
func Recorded(e *kernel.Event) *replay.Story {
	noState := kernel.NewState()
	s := &replay.Story{Event: e, FollowsUp: history.Answers(e), Before: noState, After: noState}
	for _, v := range e.Verdicts {
		i := slices.IndexFunc(s.Rulings, func(r replay.Ruling) bool { return r.Law == v.Law })
		if i < 0 {
			i, s.Rulings = len(s.Rulings), append(s.Rulings, replay.Ruling{Law: v.Law})
		}
		s.Rulings[i].Verdicts = append(s.Rulings[i].Verdicts, v)
	}
	return s
}

// Explain returns lines that are good until its next call.
func (x *Explainer) Explain(s *replay.Story, replayed bool) []Line {
	if x.values == nil {
		x.values = map[string]shownValue{}
	}
	x.lines = x.lines[:0]
	if e := s.Event; e.Erased != nil {
		x.say("erased", "", "A Steward had its body erased, so it cannot be decided again. The order is", e.Erased.By)
	} else {
		x.action(s, replayed)
		for _, r := range s.Rulings {
			x.ruling(r)
		}
	}
	if len(s.Event.Changes) > 0 {
		x.say("heading", "", "What it changed in State")
	}
	some(x, s.Event.Changes, func(c kernel.Change) {
		if c.Value.Exists() {
			x.entry("put", c.Key, c.Value)
		} else {
			x.say("delete", cli.ShortDigests(c.Key), "")
		}
	})
	if s.Event.Erased == nil {
		if kind := s.Before.Kind(s.Event.Action.Kind); s.Event.Decision() == kernel.Escalate {
			x.say("unless followed", "", "Nobody has answered it.")
		} else if s.Event.Decision() == kernel.Allow && kind != nil && !kind.Safe {
			x.say("unless followed", "", "No receipt has followed, so the log does not say whether it ran.")
		}
	}
	return x.lines
}

func (x *Explainer) say(tag, key, text string, events ...int64) {
	x.lines = append(x.lines, Line{tag, x.Show(key), x.Show(text), events})
}

func (x *Explainer) action(s *replay.Story, replayed bool) {
	a := &s.Event.Action
	x.say("asked by", "", a.Principal.Name+", as "+cmp.Or(strings.Join(a.Principal.Roles, " and "), "no role"))
	if cwd := a.Args.Get("cwd").Text(); cwd != "" {
		x.say("in", cwd, "")
	}
	if a.ID != "" {
		x.say("id", a.ID, "")
	}
	switch a.Found.Get("resolved").Text() {
	case "lexical":
		x.say("paths", "", "taken as written, without sight of the agent's disk")
	case "caller":
		x.say("paths", "", "resolved by the caller, on its own machine")
	}
	if s.Policy != 0 {
		x.say("policy", "", "the one set by", s.Policy)
	}
	switch {
	case !replayed:
		x.say("not replayed", "", "This is only what the Event records, without the rules and the State behind it.")
	case s.Fault != nil:
		x.say("replay failed", "", s.Fault.Problem)
	default:
		x.say("replay", "", "decided again, and every byte agrees")
	}
}

func (x *Explainer) ruling(r replay.Ruling) {
	if x.say("law", "", r.Law); r.Verdicts == nil {
		x.say("", "", "had nothing to say")
	}
	some(x, r.Verdicts, func(v kernel.Verdict) {
		if v.Code == kernel.Allowed.Code {
			x.say(v.Decision.String(), "", "")
		} else {
			x.say(v.Decision.String(), v.Code, v.Reason())
		}
	})
	rule := func(r replay.Rule) { x.say("rule", r.Place, r.Text) }
	some(x, r.Claims, func(c replay.Claim) {
		x.say("asked", "", c.Text)
		some(x, c.Rules, rule)
	})
	some(x, r.Rules, rule)
	some(x, r.Reads, func(e replay.Entry) {
		if !e.Value.Exists() {
			x.say("read", cli.ShortDigests(e.Key), "(absent)")
			return
		}
		if x.entry("read", e.Key, e.Value); e.Writes > int64(len(e.By)) {
			x.say("", "", "put by many Events, most lately by", e.By...)
		} else {
			x.say("", "", "put by", e.By...)
		}
	})
}

func (x *Explainer) entry(tag, key string, v kernel.Value) {
	known := x.values[key]
	if known.value != v {
		known = shownValue{v, x.Show(cli.ShortDigests(key)), cli.Clean(cli.ShowValue(key, v))}
		// Each keeps its Event in memory.
		if len(x.values) == rememberedValues {
			clear(x.values)
		}
		x.values[key] = known
	}
	x.lines = append(x.lines, Line{Tag: tag, Key: known.key, Text: known.text})
}

func some[T any](x *Explainer, items []T, say func(T)) {
	for _, item := range items[:min(len(items), shownItems)] {
		say(item)
	}
	if len(items) > shownItems {
		x.say("", "", fmt.Sprintf("and %d more, which avreplay explain --json has", len(items)-shownItems))
	}
}
