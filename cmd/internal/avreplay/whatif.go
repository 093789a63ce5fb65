package avreplay

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func (a *app) whatif() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "whatif --policy FILE",
		Short: "Decide history again under another policy",
		Long: `Decide every Event again under the policy in FILE, carrying the changed State forward. Print each
decision that changes, and then the totals by cause, and what a replay cannot know.

Recorded changes of policy are skipped, as are approvals and receipts whose request no longer
arises. The policy's paths mean what they did on the log's own machine.`,
		Example: "  avreplay state --only-policy > stricter.yaml\n  avreplay whatif --policy stricter.yaml\n  avreplay whatif --bundle week.avbundle --policy policy.yaml --fail-on-loosen",
		Args:    cli.Args(0, 0),
	}
	file := cmd.Flags().String("policy", "", "the policy to try, in this `FILE`")
	from := cmd.Flags().Int64("from", 0, "let the policy take effect at Event `SEQ`, and not at the start")
	gate := cmd.Flags().Bool("fail-on-loosen", false, "exit 2 if any decision becomes more lenient, or was of a kind that only this policy has")
	cli.Require(cmd, "policy")
	cmd.RunE = a.reading("deciding again", func(ctx context.Context, log *replay.Log, _ []string) error {
		first := cmp.Or(*from, log.Base.Seq+1)
		a.learn(ctx, log, max(first, 2))
		totals, err := log.WhatIf(ctx, *file, first, a.printShift)
		if err != nil {
			return err
		}
		if a.JSON {
			a.Object(struct {
				replay.Totals
				CannotKnow []string `json:"cannot_know"`
			}{totals, unknowns(totals)})
		} else {
			a.printTotals(totals)
		}
		switch {
		case *gate && totals.Loosened > 0:
			a.Problemf("the policy loosens %s", cli.Count(totals.Loosened, "decision"))
			return cli.Denied
		case *gate && totals.Unrecorded > 0:
			a.Problemf("the policy may loosen %s, of a kind that was denied as unknown", cli.Count(totals.Unrecorded, "decision"))
			return cli.Denied
		}
		return nil
	})
	return cmd
}

func (a *app) printShift(s replay.Shift) {
	action, was, now := &s.Event.Action, s.Event.Verdicts[0], s.Verdicts[0]
	if a.JSON {
		a.Object(struct {
			Seq     int64           `json:"seq"`
			Was     kernel.Decision `json:"was"`
			Now     kernel.Decision `json:"now"`
			Code    string          `json:"code"`
			WasCode string          `json:"was_code"`
			Reason  string          `json:"reason"`
			Actor   string          `json:"actor"`
			Kind    string          `json:"kind"`
		}{action.Seq, was.Decision, now.Decision, now.Code, was.Code, now.Reason(), action.Actor, action.Kind})
		return
	}
	a.Linef("%4d  %s → %s  %s", action.Seq, a.Outcome(was.Decision, 0), a.Outcome(now.Decision, 0), cli.Cut(a.Describe(action.Actor, action.Kind, action.Args), 160))
	why := fmt.Sprintf("%s [%s]", now.Reason(), now.Code)
	if now.Decision > was.Decision {
		why = fmt.Sprintf("no longer: %s [%s]", was.Reason(), was.Code)
	}
	a.Linef("      %s", a.Paint(cli.Dim, why))
}

func (a *app) printTotals(t replay.Totals) {
	if t.Changed == 0 {
		a.Linef("None of %s changes.", cli.Count(t.Decided, "decision"))
	} else {
		a.Linef("\nOf %s, %d would be stricter and %d more lenient:", cli.Count(t.Decided, "decision"), t.Tightened, t.Loosened)
	}
	var rows [][]string
	for _, c := range t.Causes {
		rows = append(rows, []string{fmt.Sprintf("%4d", c.Count), c.Was.String() + " → " + c.Now.String(), c.Code})
	}
	a.Table(rows)
	skipped := func(count int64, noun, why string) {
		if count > 0 {
			a.Linef("Skipped %s%s.", cli.Count(count, noun), why)
		}
	}
	skipped(t.Skipped.Policies, "recorded policy change", "")
	skipped(t.Skipped.Approvals, "answer", " to an approval that is no longer asked for")
	skipped(t.Skipped.Receipts, "receipt", " for an action that is no longer allowed")
	a.Linef("\nThis cannot know:")
	for _, line := range unknowns(t) {
		a.Linef("  - %s", line)
	}
}

func unknowns(t replay.Totals) []string {
	lines := []string{"what the agent would have done next: it is taken to propose just what it did"}
	for _, u := range []struct {
		count      int64
		noun, text string
	}{
		{t.Erased, "erased Event", "how %s would be decided; recorded State changes are kept where the two histories agree"},
		{t.Unanswered, "new request", "how a Steward would have answered %s for approval, left waiting here"},
		{t.Unrecorded, "action", "the arguments of %s whose kind the recorded policy lacked, since none were kept"},
		{t.Digests, "action", "the content of %s, which was redacted or kept only as a digest"},
	} {
		if u.count > 0 {
			lines = append(lines, fmt.Sprintf(u.text, cli.Count(u.count, u.noun)))
		}
	}
	if t.Doubtful > 0 {
		lines = append(lines, fmt.Sprintf("whether %s on a whole directory would be stopped by a file in it that was never recorded; see %s",
			cli.Count(t.Doubtful, "action"), cli.Numbers(t.DoubtfulEvents)))
	}
	if t.Workspace != "" {
		lines = append(lines, "whether the workspace is meant to move, to "+t.Workspace+": a relative one is taken from where the recorded policy's file was")
	}
	if t.ResolvedHere {
		lines = append(lines, "where home and the store were: the log does not say, so this machine's were used")
	}
	return append(lines, "what was never logged: a proposal that intake refused as invalid, or a link that only this policy's paths go through")
}
