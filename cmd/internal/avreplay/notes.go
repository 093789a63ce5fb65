package avreplay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/notes"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func (a *app) notes() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "notes [SEQ]",
		Short: "Show Events as decision notes, refusal notes, delegation briefs and memory receipts",
		Long: `Show one Event, or a range, with what came of it. What was allowed has a DecisionNote, what was
denied a RefusalNote, and what went to a person a DelegationBrief. An operation on a memory has a
MemoryReceiptSummary. With --json each is one line, which fits its schema in docs/agency/schemas.

It checks the chain as it goes, and does not decide anything again.`,
		Example: "  avreplay notes 17\n  avreplay notes --type memory --since 1d --json",
		Args:    cli.Args(0, 1),
	}
	cmd.Flags().SortFlags = false
	types := cmd.Flags().StringSlice("type", nil, "only this `TYPE`: decision, refusal, delegation or memory")
	actors := cmd.Flags().StringArray("actor", nil, "only the Events of this `ACTOR`")
	within := addSpanFlags(cmd)
	cmd.RunE = a.reading("reading", func(ctx context.Context, log *replay.Log, args []string) error {
		wanted, err := noteTypes(*types)
		if err != nil {
			return err
		}
		from, to, err := noteRange(ctx, log, args, within)
		if err != nil {
			return err
		}
		a.learn(ctx, log, max(from, 2))
		shown := 0
		erased, err := notes.Read(ctx, log, from, to, func(n notes.Note) {
			if !slices.Contains(wanted, n.Type) || *actors != nil && !slices.Contains(*actors, n.Actor) {
				return
			}
			if shown++; a.JSON {
				a.Object(n)
				return
			} else if shown > 1 {
				a.Linef("")
			}
			a.tellNote(n)
		})
		if erased > 0 {
			a.Warnf("That leaves out %s.", cli.Count(erased, "erased Event"))
		} else if shown == 0 && err == nil && !a.JSON {
			a.Warnf("No note fits. A receipt is part of its permit's note, and the kernel's own Events have none.")
		}
		return err
	})
	return cmd
}

func noteTypes(words []string) (types []string, _ error) {
	for _, word := range words {
		word = strings.TrimSpace(word)
		i := slices.IndexFunc(notes.Types, func(name string) bool { return len(word) >= 3 && named(name, word+"*") })
		if i < 0 {
			return nil, fmt.Errorf("%q is no type of note: --type takes decision, refusal, delegation or memory", word)
		}
		types = append(types, notes.Types[i])
	}
	if types == nil {
		return notes.Types, nil
	}
	return types, nil
}

func noteRange(ctx context.Context, log *replay.Log, args []string, within *span) (from, to int64, _ error) {
	if len(args) == 0 {
		return within.in(ctx, log)
	} else if *within != (span{}) {
		return 0, 0, errors.New("name one Event or a range, not both")
	}
	seq, err := parseSeq(args[0])
	return seq, seq, err
}

func (a *app) tellNote(n notes.Note) {
	line := func(label, format string, args ...any) { a.Linef("  %-9s %s", label, fmt.Sprintf(format, args...)) }
	a.Linef("%s  Event %d  %s  %s", a.Paint(cli.Bold, n.Type), n.Seq, a.Outcome(n.Decision, 0), cli.Stamp(n.Time.UnixMilli()))
	if m := n.Memory; m == nil {
		line("action", "%s", a.Describe(n.Actor, n.Kind, n.Args))
	} else {
		line("action", "%s: %s %s %s/%s, as %s, with the privilege %s", n.Actor, m.Operation, m.Class, m.Owner, m.Key, m.Role, m.Privilege)
	}
	if n.Principal.Name != n.Actor {
		line("asked by", "%s", n.Principal.Name)
	}
	for _, r := range n.Reasons {
		if n.Memory == nil || n.Decision != kernel.Allow {
			line("because", "%s [%s]", r.Text, r.Code)
		}
	}
	if n.NotEnforced {
		line("trial", "the policy was not enforced, so the action may have run")
	}
	if m := n.Memory; m != nil && m.Version > 0 {
		line("memory", "%s", strings.TrimRight(fmt.Sprintf("version %d, %s, %s %s", m.Version, m.Stage, m.Tier, cli.ShortDigests(m.Digest)), ", "))
		if m.Previous > 0 {
			line("follows", "Event %d", m.Previous)
		}
		if m.Proof != "" {
			line("proof", "%s", m.Proof)
		}
		if m.Evidence > 0 {
			line("evidence", "the receipt in Event %d", m.Evidence)
		}
	}
	if r := n.Review; r != nil {
		if to := cmp.Or(r.EscalateTo, r.Supervisor); to != "" {
			line("refer to", "%s", to)
		}
		if r.Answered > 0 {
			line("answer", "%s by %s, in Event %d", r.Answer, r.By, r.Answered)
		} else {
			line("answer", "none")
		}
		if r.Used > 0 {
			line("used", "in Event %d", r.Used)
		}
	}
	if r := n.Receipt; r != nil && r.Seq > 0 {
		line("receipt", "%s, in Event %d", r.Outcome, r.Seq)
	} else if r != nil {
		line("receipt", "none gives an outcome")
	}
}
