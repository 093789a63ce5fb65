package avreplay

import (
	"context"
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

type listing struct {
	*app
	*filter
	*span
	last          int
	follow, asCSV bool

	print func(*kernel.Event)
}

func (a *app) log() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Print the Events, oldest first",
		Long: `Print the Events that fit every flag, oldest first. A flag that is given twice takes either value.
It checks the chain as it goes, and does not decide anything again.`,
		Example: `  avreplay log --decision deny --since 2h
  avreplay log --actor agent-1 --path .env --json
  avreplay log --law resource --csv > spending.csv
  avreplay log --last 10 --follow`,
		Args: cli.Args(0, 0),
	}
	cmd.Flags().SortFlags = false
	l := &listing{app: a, filter: addFilterFlags(cmd), span: addSpanFlags(cmd)}
	cmd.Flags().IntVarP(&l.last, "last", "n", -1, "only the last `N` that fit")
	cmd.Flags().BoolVarP(&l.follow, "follow", "f", false, "then wait for more, until interrupted")
	cmd.Flags().BoolVar(&l.asCSV, "csv", false, "print CSV that is safe to open in a spreadsheet")
	cmd.Flags().Lookup("last").DefValue = "0" // so that the help shows no default
	cli.Exclusive(cmd, "csv", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if l.follow && a.bundle != "" {
			return errors.New("a bundle does not grow, so it cannot be followed")
		}
		if err := l.prepare(); err != nil {
			return err
		}
		return a.reading("reading", l.run)(cmd, args)
	}
	return cmd
}

func (l *listing) run(ctx context.Context, log *replay.Log, _ []string) error {
	from, to, err := l.in(ctx, log)
	if err != nil {
		return err
	}
	if l.last >= 0 && l.picksAll() {
		from = max(from, to-int64(l.last)+1)
	}
	switch l.learn(ctx, log, from); {
	case l.asCSV:
		l.print = l.csv()
	case l.JSON:
		l.print = func(e *kernel.Event) { l.Object(agentvector.EntryOf(*e)) }
	default:
		l.print = func(e *kernel.Event) { l.Entry(agentvector.EntryOf(*e)) }
	}
	if err := l.list(log.Events(ctx, from, to)); err != nil || !l.follow {
		return err
	}
	since, until, _ := l.times() // in has read them
	for e, err := range log.Follow(ctx) {
		switch {
		case errors.Is(err, context.Canceled):
			return nil // which is how following ends
		case err != nil:
			return err
		case e == nil:
			if err := l.Flush(); err != nil {
				return err
			}
		case e.Action.Time > until || l.to != 0 && e.Action.Seq > l.to:
			return nil
		default:
			if l.Learn(e.Changes); e.Action.Time >= since && e.Action.Seq >= l.from && l.picks(e) {
				l.print(e)
			}
		}
	}
	return nil
}

// list prints what fits. Before an error, that is all that fits up to there.
func (l *listing) list(events iter.Seq2[*kernel.Event, error]) error {
	var held []*kernel.Event
	defer func() {
		for _, e := range held {
			l.print(e)
		}
	}()
	for e, err := range events {
		if err != nil {
			return err
		}
		switch l.Learn(e.Changes); {
		case !l.picks(e):
		case l.last < 0:
			l.print(e)
		default:
			held = append(held, new(*e)) // or it would keep its whole page in memory
			held = held[max(len(held)-l.last, 0):]
		}
	}
	return nil
}
