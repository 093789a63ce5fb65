package avreplay

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/replay"
)

// shownItems keeps a story to a screen. JSON has it all.
const shownItems = 12

func (a *app) explain() *cobra.Command {
	return &cobra.Command{
		Use:   "explain SEQ",
		Short: "Decide one Event again, and say why it came out so",
		Long: `Decide one Event again, and tell its story: the action, each Law's Verdict, the rules of the
policy and the State that it read, the earlier Events that made that State so, and what followed.

It starts from the nearest stored mark of State, so it is quick in a log of any length.
It takes that mark on trust, and avreplay verify checks them all.`,
		Example: "  avreplay explain 17",
		Args:    cli.Args(1, 1),
		RunE: a.reading("replaying", func(ctx context.Context, log *replay.Log, args []string) error {
			seq, err := parseSeq(args[0])
			if err != nil {
				return err
			}
			s, err := log.Explain(ctx, seq)
			if err != nil {
				return err
			}
			if a.Learn([]kernel.Change{{Key: kernel.PolicyKey, Value: s.Before.Get(kernel.PolicyKey)}}); a.JSON {
				a.Object(explanationOf(s))
			} else {
				a.tell(s)
			}
			if s.Fault != nil {
				return s.Fault
			}
			return nil
		}),
	}
}

type explanation struct {
	agentvector.Entry
	Reproduced bool                `json:"reproduced"`
	Fault      *replay.Fault       `json:"fault,omitzero"`
	Policy     int64               `json:"policy_set_by,omitzero"`
	Laws       []ruling            `json:"laws"`
	Changes    []kernel.Change     `json:"changes"`
	Earlier    []agentvector.Entry `json:"earlier"`
	Later      []agentvector.Entry `json:"later"`
}

type ruling struct {
	Law      string         `json:"law"`
	Verdicts []verdict      `json:"verdicts"`
	Claims   []replay.Claim `json:"claims"`
	Rules    []replay.Rule  `json:"rules"`
	Read     []entry        `json:"read"`
}

type verdict struct {
	kernel.Verdict
	Reason string `json:"reason"`
}

func explanationOf(s *replay.Story) explanation {
	x := explanation{
		Entry: agentvector.EntryOf(*s.Event), Reproduced: s.Fault == nil && s.Event.Erased == nil, Fault: s.Fault, Policy: s.Policy,
		Changes: s.Event.Changes, Earlier: entriesOf(s.Earlier), Later: entriesOf(s.Later),
	}
	for _, r := range s.Rulings {
		out := ruling{Law: r.Law, Claims: r.Claims, Rules: r.Rules}
		for _, v := range r.Verdicts {
			out.Verdicts = append(out.Verdicts, verdict{v, v.Reason()})
		}
		for _, e := range r.Reads {
			out.Read = append(out.Read, entry(e))
		}
		x.Laws = append(x.Laws, out)
	}
	return x
}

func (a *app) heading(text string) { a.Linef("\n%s", a.Paint(cli.Bold, text)) }

func (a *app) tell(s *replay.Story) {
	e := agentvector.EntryOf(*s.Event)
	a.Linef("%s  %s  %s", a.Paint(cli.Bold, fmt.Sprint("Event ", e.Seq)), a.Outcome(e.Outcome, 0), cli.Stamp(e.Action.Time))
	if e.ErasedBy != 0 {
		a.Linef("  Its body was erased by Event %d, so it cannot be decided again. Its code was %s.", e.ErasedBy, e.Code)
	} else {
		a.tellAction(s, e)
	}
	for _, r := range s.Rulings {
		a.tellRuling(r)
	}
	if len(s.Event.Changes) > 0 {
		a.heading("It changed")
		some(a, s.Event.Changes, func(c kernel.Change) {
			if c.Value.Exists() {
				a.Linef("  put     %s  %s", cli.ShortDigests(c.Key), cli.ShowValue(c.Key, c.Value))
			} else {
				a.Linef("  delete  %s", cli.ShortDigests(c.Key))
			}
		})
	}
	a.tellEvents("Before it", s.Earlier)
	a.tellEvents("After it", s.Later)
	if s.Later == nil && e.ErasedBy == 0 {
		if e.Outcome == kernel.Escalate {
			a.Linef("\nNobody has answered it.")
		} else if kind := s.Before.Kind(e.Kind); e.Outcome == kernel.Allow && kind != nil && !kind.Safe {
			a.Linef("\nNo %s has followed, so the log does not say whether it ran.", laws.ReceiptKind)
		}
	}
}

func (a *app) tellAction(s *replay.Story, e agentvector.Entry) {
	a.Linef("  %s", a.Describe(e.Actor, e.Kind, e.Args))
	a.Linef("\n  asked by  %s, as %s", e.Principal.Name, cmp.Or(strings.Join(e.Principal.Roles, " and "), "no role"))
	for _, field := range [][2]string{{"in", e.Args.Get("cwd").Text()}, {"id", e.ID}} {
		if field[1] != "" {
			a.Linef("  %-8s  %s", field[0], field[1])
		}
	}
	for key, value := range e.Labels.Entries() {
		a.Linef("  label     %s=%s", key, value.Text())
	}
	switch e.Found.Get("resolved").Text() {
	case "lexical":
		a.Linef("  paths     taken as written, without sight of the agent's disk")
	case "caller":
		a.Linef("  paths     resolved by the caller, on its own machine")
	}
	if s.Policy != 0 {
		a.Linef("  policy    the one that Event %d set", s.Policy)
	}
	if s.Fault == nil {
		a.Linef("  replay    decided again, and every byte agrees")
	} else {
		a.Linef("  replay    %s %s", a.Paint(cli.Red, "FAILED:"), s.Fault.Problem)
	}
}

func (a *app) tellRuling(r replay.Ruling) {
	if a.heading(r.Law); r.Verdicts == nil {
		a.Linef("  %s", a.Paint(cli.Dim, "had nothing to say"))
	}
	some(a, r.Verdicts, func(v kernel.Verdict) {
		if v.Code == kernel.Allowed.Code {
			a.Linef("  %s", a.Outcome(v.Decision, 0))
		} else {
			a.Linef("  %s  %s %s", a.Outcome(v.Decision, 8), v.Reason(), a.Paint(cli.Dim, "["+v.Code+"]"))
		}
	})
	rule := func(r replay.Rule) { a.Linef("  rule      %s: %s", r.Place, cli.Cut(r.Text, cli.ShownValue)) }
	some(a, r.Claims, func(c replay.Claim) {
		a.Linef("  asked     %s", c.Text)
		some(a, c.Rules, rule)
	})
	some(a, r.Rules, rule)
	some(a, r.Reads, func(e replay.Entry) {
		if e.Value.Exists() {
			a.Linef("  read      %s  %s\n            %s", cli.ShortDigests(e.Key), cli.ShowValue(e.Key, e.Value), a.Paint(cli.Dim, writers(e)))
		} else {
			a.Linef("  read      %s", a.Paint(cli.Dim, cli.ShortDigests(e.Key)+"  (absent)"))
		}
	})
}

func (a *app) tellEvents(title string, events []*kernel.Event) {
	if events != nil {
		a.heading(title)
	}
	for _, e := range entriesOf(events) {
		a.Entry(e)
	}
}

// some prints the first few of a list.
func some[T any](a *app, items []T, show func(T)) {
	for i, item := range items {
		if i == shownItems && len(items) > i+1 {
			a.Linef("  %s", a.Paint(cli.Dim, fmt.Sprintf("and %d more, which --json has", len(items)-i)))
			break
		}
		show(item)
	}
}
