package avreplay

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/explain"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

// shownText is how many characters of a line are shown to people. JSON has them all.
const shownText = 1000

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
		a.Linef("  [%s]\n", e.Code)
	} else {
		a.Linef("  %s\n", a.Describe(e.Actor, e.Kind, e.Args))
	}
	explainer := explain.Explainer{Show: func(text string) string { return cli.Cut(text, shownText) }}
	var unfollowed string
	for _, l := range explainer.Explain(s, true) {
		switch l.Tag {
		case "unless followed":
			unfollowed = l.Text
		case "asked by":
			a.tellLine(l)
			for key, value := range e.Labels.Entries() {
				a.Linef("  label     %s=%s", key, value.Text())
			}
		default:
			a.tellLine(l)
		}
	}
	a.tellEvents("Before it", s.Earlier)
	a.tellEvents("After it", s.Later)
	if s.Later == nil && unfollowed != "" {
		a.Linef("\n%s", unfollowed)
	}
}

func (a *app) tellLine(l explain.Line) {
	var decision kernel.Decision
	switch isVerdict := decision.UnmarshalText([]byte(l.Tag)) == nil; {
	case l.Tag == "law", l.Tag == "heading":
		a.heading(l.Text)
	case isVerdict && l.Key == "":
		a.Linef("  %s", a.Outcome(decision, 0))
	case isVerdict:
		a.Linef("  %s  %s %s", a.Outcome(decision, 8), l.Text, a.Paint(cli.Dim, "["+l.Key+"]"))
	case l.Tag == "replay failed":
		a.Linef("  replay    %s %s", a.Paint(cli.Red, "FAILED:"), l.Text)
	case l.Tag == "rule":
		a.Linef("  rule      %s: %s", l.Key, l.Text)
	case len(l.Events) == 1:
		a.Linef("  %-8s  %s Event %d", l.Tag, l.Text, l.Events[0])
	case len(l.Events) > 1:
		a.Linef("  %-8s  %s Events %s", l.Tag, l.Text, cli.Numbers(l.Events))
	default:
		a.Linef("  %-8s  %s", l.Tag, strings.TrimSpace(l.Key+"  "+l.Text))
	}
}

func (a *app) tellEvents(title string, events []*kernel.Event) {
	if events != nil {
		a.heading(title)
	}
	for _, e := range entriesOf(events) {
		a.Entry(e)
	}
}
