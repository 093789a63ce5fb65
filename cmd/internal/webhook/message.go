package webhook

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// maxText is how many characters of each text are sent.
const maxText = 1000

type message struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      data      `json:"data"`
}

type data struct {
	Workspace   string `json:"workspace"`
	Seq         int64  `json:"seq,omitzero"`
	Actor       string `json:"actor,omitempty"`
	Kind        string `json:"kind,omitempty"`
	Action      string `json:"action,omitempty"`
	Cwd         string `json:"cwd,omitempty"`
	Decision    string `json:"decision,omitempty"`
	NotEnforced bool   `json:"not_enforced,omitzero"`
	Code        string `json:"code,omitempty"`
	Reason      string `json:"reason"`
	Approval    string `json:"approval,omitempty"`
}

// news is why an Event is worth a notification.
type news struct {
	kind    string
	verdict kernel.Verdict
	// topic is the same for news that says nothing more. It is empty for what is always sent.
	topic string
}

var (
	limits = []string{
		"resource.over_budget", "resource.halted", "resource.gauge_halted", "authority.deadline", "authority.repeated", "authority.queue_full",
	}
	// Each of these notices is a Steward's own doing, or comes with every late receipt.
	expected = []string{"authority.approved", "authority.confirmed", "authority.standing", "authority.not_enforced", "resource.unreserved"}
	// These are the causes of a notice for running code, which an agent does all day.
	runsCode = []string{"shell.workspace_code", "shell.outside_code", "shell.unreadable", "shell.unknown_program"}
)

// newsOf returns what a Steward should hear of an Event, the weightiest first.
func newsOf(e agentvector.Entry) (all []news) {
	switch {
	case e.ErasedBy != 0:
		return nil
	case e.Approval == strconv.FormatInt(e.Seq, 10): // a retry names the first Event's
		return []news{{kind: "approval.requested", verdict: e.Verdicts[0]}}
	case e.Kind == laws.HaltKind && e.Allowed():
		return []news{{kind: "halt.set", verdict: e.Verdicts[0]}}
	case e.Kind == laws.ResumeKind && e.Allowed():
		return []news{{kind: "halt.lifted", verdict: e.Verdicts[0]}}
	}
	for _, v := range e.Verdicts {
		p, kind := v.Params, "notice"
		switch {
		case slices.Contains(limits, v.Code):
			kind = "limit.reached"
		case strings.HasSuffix(v.Code, ".governor"):
		case !e.Allowed() || !v.IsNotice() || v.IsResult() || slices.Contains(expected, v.Code) || slices.Contains(runsCode, p.Get("cause").Text()):
			continue
		}
		// Amounts are left out, since they differ every time.
		root, _, _ := strings.Cut(e.Actor, "::")
		topic := kernel.Map("actor", root, "code", v.Code)
		for _, name := range []string{"budget", "gauge", "mode", "reading", "cause", "what", "class", "key", "suite"} {
			topic = topic.With(name, p.Get(name))
		}
		all = append(all, news{kind, v, topic.Digest()[:16]})
	}
	return all
}

// composer writes messages under the policy in force.
type composer struct {
	words     cli.Printer
	workspace string
}

func newComposer(ctx context.Context, k *agentvector.Kernel) (*composer, error) {
	entries, err := k.State(ctx, kernel.PolicyKey)
	c := &composer{workspace: kernel.ViewOf(entries, 0).Get(kernel.PolicyKey).Get("workspace").Text()}
	c.words.Learn(entries)
	return c, err
}

// message is bounded, and fit for a receiver that shows it as it is.
func (c *composer) message(n news, e agentvector.Entry) message {
	fit := func(text string) string { return cli.Cut(cli.Clean(cli.Cut(text, maxText)), maxText) }
	d := data{
		Workspace: fit(c.workspace), Seq: e.Seq, Actor: fit(e.Actor), Kind: fit(e.Kind),
		Action: fit(c.words.Arguments(e.Kind, e.Args.With("cwd", kernel.Value{}))), Cwd: fit(e.Args.Get("cwd").Text()),
		Decision: e.Outcome.String(), NotEnforced: e.NotEnforced, Code: n.verdict.Code, Reason: fit(n.verdict.Reason()), Approval: e.Approval,
	}
	if did := map[string]string{"halt.set": " halted ", "halt.lifted": " lifted the halt on "}[n.kind]; did != "" {
		d.Reason = fit(e.Actor + did + cmp.Or(e.Args.Get("actor").Text(), "everyone"))
	}
	return message{n.kind, e.Time, d}
}
