package av

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// command takes a Steward's action whose arguments are written KEY=VALUE, and has its result described.
func (a app) command(cmd *cobra.Command, kind, note string, words []string, done func(kernel.Action) string) error {
	args, err := intake.Words(words)
	if err != nil {
		return err
	}
	if note != "" {
		args["note"] = note
	}
	return a.open(cmd.Context(), func(k *agentvector.Kernel) error {
		d, err := k.Command(cmd.Context(), kind, args)
		return a.report(d, err, done(d.Action))
	})
}

func until(a kernel.Action) string { return kernel.FormatTime(a.Time + a.Args.Get("ttl").Int()) }

// addPeriodFlags adds --for and --end, of which a command takes one.
func addPeriodFlags(cmd *cobra.Command, what string) (ttl *string, end *bool) {
	ttl, end = cmd.Flags().String("for", "", "how long the "+what+" lasts, as a `DURATION` of at most 30d"), cmd.Flags().Bool("end", false, "end the "+what+" now")
	cmd.MarkFlagsOneRequired("for", "end")
	cmd.MarkFlagsMutuallyExclusive("for", "end")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !*end && *ttl == "" {
			return errors.New("give --for a duration, such as 8h, or give --end")
		}
		return nil
	}
	return ttl, end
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
	ttl, end := addPeriodFlags(cmd, "trial")
	note := addNoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *end {
			return a.command(cmd, laws.ObserveKind, *note, nil, func(kernel.Action) string { return "The policy is enforced again" })
		}
		return a.command(cmd, laws.ObserveKind, *note, []string{"ttl=" + *ttl}, func(a kernel.Action) string {
			return "The policy is on trial, and NOT enforced, until " + until(a)
		})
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
	ttl, end := addPeriodFlags(cmd, "run")
	budgets := cmd.Flags().StringArray("budget", nil, "the most that the run may spend, as `METER=LIMIT`")
	note := addNoteFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("budget", "end")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *end {
			return a.command(cmd, laws.EndRunKind, *note, nil, func(kernel.Action) string { return "Ended the run" })
		}
		limits, err := intake.Words(*budgets)
		if err != nil {
			return errors.New("--budget takes a meter and its limit, once each, as in tokens=2M or 'money=$20'")
		}
		args, err := intake.Words([]string{"ttl=" + *ttl})
		if err != nil {
			return err
		}
		if len(limits) > 0 {
			args["budget"] = limits
		}
		if *note != "" {
			args["note"] = *note
		}
		return a.open(cmd.Context(), func(k *agentvector.Kernel) error {
			d, err := k.Command(cmd.Context(), laws.RunKind, args)
			return a.report(d, err, "Began a run, whose deadline is "+until(d.Action))
		})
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
	ttl, end := addPeriodFlags(cmd, "standing approval")
	like := cmd.Flags().String("like", "", "also cover whatever fits this `PATTERN`")
	everyone := cmd.Flags().Bool("everyone", false, "cover every actor")
	note := addNoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		if *end {
			return a.command(cmd, laws.DisallowKind, *note, []string{"standing=" + ids[0]}, func(kernel.Action) string { return "Ended the standing approval " + ids[0] })
		}
		args, err := intake.Words([]string{"ttl=" + *ttl})
		if err != nil {
			return err
		}
		return a.open(cmd.Context(), func(k *agentvector.Kernel) error {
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
			// A sub-agent does not last, so it is its root that is trusted.
			if args["like"] = patterns; !*everyone {
				args["actor"], _, _ = strings.Cut(waiting[i].Actor, laws.ChildMark)
			}
			if *note != "" {
				args["note"] = *note
			}
			d, err := k.Command(cmd.Context(), laws.AllowKind, args)
			return a.report(d, err, fmt.Sprintf("Allowed %s until %s", strings.Join(whats, " and "), until(d.Action)))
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
		} else if !laws.Fits(v, like) {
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
