package avreplay

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

// difference has no Was for an entry that is new, and no Now for one that is gone.
type difference struct {
	Key string       `json:"key"`
	Was kernel.Value `json:"was,omitzero"`
	Now kernel.Value `json:"now,omitzero"`
	By  []int64      `json:"by,omitempty"`
}

func (a *app) diff() *cobra.Command {
	return &cobra.Command{
		Use:     "diff A B [PREFIX]",
		Short:   "Print how State, the policy included, differs between two Events or times",
		Long:    "Print the entries of State that differ between A and B, each an Event's number or a time.\nWith PREFIX, print only those whose keys begin so.",
		Example: "  avreplay diff 10 17\n  avreplay diff '2026-03-01 02:00' '2026-03-01 03:00' resource/",
		Args:    cli.Args(2, 3),
		RunE: a.reading("replaying", func(ctx context.Context, log *replay.Log, args []string) error {
			var sides [2][]replay.Entry
			for i := range sides {
				state, now, err := stateAt(ctx, log, args[i])
				if err != nil {
					return err
				}
				sides[i] = under(state, now, cmp.Or(args[2:]...))
			}
			cli.List(a.Printer, differences(sides[0], sides[1]), "Nothing differs.", a.printDifference)
			return nil
		}),
	}
}

// differences takes entries in key order.
func differences(was, now []replay.Entry) (all []difference) {
	for len(was)+len(now) > 0 {
		var d difference
		if len(now) == 0 || len(was) > 0 && was[0].Key <= now[0].Key {
			d.Key, d.Was, was = was[0].Key, was[0].Value, was[1:]
		}
		if len(now) > 0 && (d.Key == "" || now[0].Key == d.Key) {
			d.Key, d.Now, d.By, now = now[0].Key, now[0].Value, now[0].By, now[1:]
		}
		if d.Was != d.Now {
			all = append(all, d)
		}
	}
	return all
}

func (a *app) printDifference(d difference) {
	if a.Linef("%s", a.Paint(cli.Bold, cli.ShortDigests(d.Key))); d.Key == kernel.PolicyKey && d.Was.Exists() && d.Now.Exists() {
		a.printAmendments(d, d.Was, d.Now, "", nil)
		return
	}
	if d.Was.Exists() {
		a.Linef("  %s", a.Paint(cli.Red, "- "+cli.ShowValue(d.Key, d.Was)))
	}
	if d.Now.Exists() {
		a.Linef("  %s", a.Paint(cli.Green, "+ "+cli.ShowValue(d.Key, d.Now)))
	}
}

// printAmendments prints the rules that differ between two policies, below a place in them.
func (a *app) printAmendments(whole difference, was, now kernel.Value, place string, steps []any) {
	line := func(style cli.Style, sign string, of kernel.Value, more ...any) {
		if text := policy.ShowPart(of, slices.Concat(steps, more)...); text != "" {
			a.Linef("  %s", a.Paint(style, sign+place[1:]+": "+text))
		}
	}
	switch kind := cmp.Or(was.Type(), now.Type()); {
	case was == now:
	case kind == kernel.MapType && was.Exists() && now.Exists():
		keys := maps.Collect(was.Entries())
		maps.Insert(keys, now.Entries())
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			a.printAmendments(whole, was.Get(key), now.Get(key), place+"."+key, append(slices.Clip(steps), key))
		}
	case kind == kernel.ListType && !sameItems(was, now):
		for _, i := range lacking(was, now) {
			line(cli.Red, "- ", whole.Was, i)
		}
		for _, i := range lacking(now, was) {
			line(cli.Green, "+ ", whole.Now, i)
		}
	default:
		line(cli.Red, "- ", whole.Was)
		line(cli.Green, "+ ", whole.Now)
	}
}

func sameItems(a, b kernel.Value) bool { return lacking(a, b) == nil && lacking(b, a) == nil }

// lacking returns the positions of a list's items that another does not have.
func lacking(list, other kernel.Value) (positions []int) {
	has := map[kernel.Value]bool{}
	for _, item := range other.Items() {
		has[item] = true
	}
	for i, item := range list.Items() {
		if !has[item] {
			positions = append(positions, i)
		}
	}
	return positions
}
