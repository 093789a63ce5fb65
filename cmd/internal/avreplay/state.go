package avreplay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/replay"
)

// stateAt returns State at SEQ or TIME, and the time by which its entries have expired.
func stateAt(ctx context.Context, log *replay.Log, text string) (replay.State, int64, error) {
	m, err := momentOf(ctx, log, text)
	if err != nil {
		return replay.State{}, 0, err
	}
	state, err := log.StateAt(ctx, m.seq)
	return state, max(m.now, state.Head().Time), err
}

func under(state replay.State, now int64, prefix string) []replay.Entry {
	return slices.DeleteFunc(slices.Collect(state.Entries(now)), func(e replay.Entry) bool { return !strings.HasPrefix(e.Key, prefix) })
}

func (a *app) state() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "state [PREFIX]",
		Short: "Print State as it was after an Event, or at a time",
		Long: `Print the budgets, halts and entries of State as they were after an Event or at a time, by default
the last Event. With PREFIX, print only the entries whose keys begin so.`,
		Example: "  avreplay state --at 17\n  avreplay state --at '2026-03-01 02:10' resource/\n  avreplay state --at 17 --only-policy > then.yaml",
		Args:    cli.Args(0, 1),
	}
	at := cmd.Flags().String("at", "", "as of `SEQ|TIME`: an Event's number, RFC 3339, 2026-03-01 02:10 in UTC, or 90m for so long ago")
	onlyPolicy := cmd.Flags().Bool("only-policy", false, "print only the policy that was in force, as YAML")
	cmd.RunE = a.reading("replaying", func(ctx context.Context, log *replay.Log, args []string) error {
		state, now, err := stateAt(ctx, log, *at)
		if err != nil {
			return err
		}
		head, prefix := state.Head(), strings.Join(args, "")
		switch {
		case *onlyPolicy && a.JSON:
			prefix = kernel.PolicyKey
		case *onlyPolicy:
			return a.printPolicy(policyOf(state))
		}
		entries := under(state, now, prefix)
		if a.JSON {
			for _, e := range entries {
				a.Object(entry(e))
			}
			a.Object(struct {
				Seq     int64       `json:"seq"`
				Time    string      `json:"time"`
				Head    kernel.Hash `json:"head"`
				Digest  kernel.Hash `json:"digest"`
				Entries int         `json:"entries"`
			}{head.Seq, cli.Stamp(now), head.Hash, state.Digest(), len(entries)})
			return nil
		}
		if head.Seq == 0 {
			a.Linef("State is empty before the first Event.")
			return nil
		}
		a.Linef("%s, at %s", a.Paint(cli.Bold, fmt.Sprint("After Event ", head.Seq)), cli.Stamp(now))
		if view := state.View(now); prefix == "" {
			a.Modes(laws.ModesOf(view))
			a.Standing(len(laws.Approvals(view)), laws.Halts(view), laws.Budgets(view), laws.Gauges(view))
		}
		if a.Linef(""); len(entries) == 0 {
			a.Warnf("No key begins with %s.", prefix)
		}
		for _, e := range entries {
			a.Linef("%s  %s\n    %s", cli.ShortDigests(e.Key), a.Paint(cli.Dim, writers(e)), cli.ShowValue(e.Key, e.Value))
		}
		return nil
	})
	return cmd
}

func (a *app) printPolicy(p kernel.Value) error {
	if !p.Exists() {
		return errors.New("there is no policy before the first Event")
	}
	text, err := policy.Show(p)
	a.Text("", string(text))
	return err
}
