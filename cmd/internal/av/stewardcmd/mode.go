package stewardcmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// period is the flags of a command that sets a mode for a while, or ends it.
type period struct {
	app
	cmd  *cobra.Command
	ttl  time.Duration
	end  bool
	note *string
}

func (a app) addPeriodFlags(cmd *cobra.Command, what string) *period {
	p := &period{app: a, cmd: cmd, note: addNoteFlag(cmd)}
	cli.DurationVar(cmd, &p.ttl, "for", 0, "how long the "+what+" lasts, as a `DURATION` of at most 30d")
	cmd.Flags().BoolVar(&p.end, "end", false, "end the "+what+" now")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if p.end == (p.ttl != 0) {
			return cli.Usagef(cmd, "give --for a duration, such as 8h, or else give --end")
		}
		return nil
	}
	return p
}

// take records the Steward's action. Unless it ends the mode, done is followed by the time when that will end.
func (p *period) take(k *agentvector.Kernel, kind string, args agentvector.Args, done string) error {
	if !p.end {
		args["ttl"] = intake.Typed(kernel.FormatDuration(p.ttl.Milliseconds()))
	}
	if *p.note != "" {
		args["note"] = *p.note
	}
	d, err := k.Command(p.cmd.Context(), kind, args)
	if !p.end {
		done += " " + kernel.FormatTime(d.Action.Time+d.Action.Args.Get("ttl").Int())
	}
	return p.Report(d, err, done)
}

func (a app) observe() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "observe (--for DURATION | --end)",
		Short: "Try the policy out: record each decision, and enforce none",
		Long: `Put the policy on trial. Each action gets its true decision, and one that is denied or
escalated is marked as not enforced, and runs. That includes reading secrets and overspending.

What protects the guard itself stays enforced, as do a halt and a run's deadline.`,
		Example: "  av observe --for 2d\n  av status --since 2d",
		Args:    cli.Args(0, 0),
	}
	p := a.addPeriodFlags(cmd, "trial")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		done := "The policy is on trial, and NOT enforced, until"
		if p.end {
			done = "The policy is enforced again"
		}
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error { return p.take(k, laws.ObserveKind, agentvector.Args{}, done) })
	}
	return cmd
}

func (a app) run() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run (--for DURATION [--budget METER=LIMIT]... | --end)",
		Short: "Begin an unattended run, with a deadline and budgets",
		Long: `Say that nobody is attending. An escalation is then queued, and the agent is told to go on with
other work. Its approval waits for you until after the deadline.

The budgets are shared by all agents, on top of the policy's. Past the deadline everything
is denied, until you end the run.`,
		Example: "  av run --for 8h --budget tokens=200M --budget calls=5000\n  av status --since 8h\n  av run --end",
		Args:    cli.Args(0, 0),
	}
	p := a.addPeriodFlags(cmd, "run")
	budgets := cmd.Flags().StringArray("budget", nil, "the most that the run may spend, as `METER=LIMIT`")
	cli.Exclusive(cmd, "budget", "end")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		kind, args, done := laws.RunKind, agentvector.Args{}, "Began a run, whose deadline is"
		if p.end {
			kind, done = laws.EndRunKind, "Ended the run"
		}
		if limits, err := intake.Words(*budgets); err != nil {
			return errors.New("--budget takes a meter and its limit, once each, as in tokens=2M or 'money=$20'")
		} else if len(limits) > 0 {
			args["budget"] = limits
		}
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error { return p.take(k, kind, args, done) })
	}
	return cmd
}

func (a app) allow() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "allow ID (--for DURATION [--like PATTERN] | --end)",
		Short: "Approve a waiting action, and its like, for a while",
		Long: `Turn a waiting approval into a standing one: for a while, that actor and its sub-agents are not
asked about the same causes again. Every Law still judges, and no denial is lifted.

With --like it covers a pattern, whose last /* stands for the rest of a word.
With --end, ID is the standing approval's own, which av status shows.`,
		Example: "  av allow 12 --for 2h\n  av allow 12 --for 1d --like 'rm -rf build/*'\n  av allow 13 --end",
		Args:    cli.Args(1, 1),

		ValidArgsFunction: a.completeApprovals,
	}
	p := a.addPeriodFlags(cmd, "standing approval")
	like := cmd.Flags().String("like", "", "also cover whatever fits this `PATTERN`")
	everyone := cmd.Flags().Bool("everyone", false, "cover every actor")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			if p.end {
				return p.take(k, laws.DisallowKind, agentvector.Args{"standing": intake.Typed(ids[0])}, "Ended the standing approval "+ids[0])
			}
			waiting, err := k.Approvals(cmd.Context())
			if err != nil {
				return err
			}
			i := slices.IndexFunc(waiting, func(w agentvector.Approval) bool { return w.ID == ids[0] })
			if i < 0 {
				return fmt.Errorf("no approval %s is waiting; av approvals lists those that are", ids[0])
			}
			patterns, whats, err := patternsFor(waiting[i].Causes, *like)
			if err != nil {
				return err
			}
			args := agentvector.Args{"like": patterns}
			// A sub-agent does not last, so it is its root that is trusted.
			if !*everyone {
				args["actor"], _, _ = strings.Cut(waiting[i].Actor, laws.ChildMark)
			}
			return p.take(k, laws.AllowKind, args, "Allowed "+strings.Join(whats, " and ")+" until")
		})
	}
	return cmd
}

// patternsFor returns a pattern for each cause: the one given where that fits, and otherwise the cause itself.
func patternsFor(causes []kernel.Verdict, given string) (patterns []any, whats []string, _ error) {
	used := given == ""
	for _, v := range causes {
		like := laws.Like(v)
		if wider := like.With("what", given); given != "" && laws.Fits(v, wider) {
			like, used = wider, true
		} else if !laws.Fits(v, like) || strings.Contains(like.Get("what").Text(), redact.Mark) { // which would stand for any secret
			return nil, nil, fmt.Errorf("no pattern can stand for this cause, so use av approve: %s", v.Reason())
		}
		pattern := map[string]any{}
		for key, value := range like.Entries() {
			pattern[key] = value.Text()
		}
		patterns, whats = append(patterns, pattern), append(whats, like.Get("what").String())
	}
	if !used || patterns == nil {
		return nil, nil, fmt.Errorf("the pattern does not fit what waits, %s; a last /* stands for the rest of one word", strings.Join(whats, " and "))
	}
	return patterns, slices.Compact(whats), nil
}
