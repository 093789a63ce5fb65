package dispatchcmd

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/roster"
	"github.com/agentvector/agentvector/modules/dispatch"
)

func (a app) importHistory() *cobra.Command {
	var (
		since  string
		dryRun bool
	)
	cmd := &cobra.Command{
		Use:   "import FILE.csv [--complete-since TIME]",
		Short: "Record pilots' past duty from a spreadsheet",
		Long: `Record duty that no release booked. It needs a token with the role crew_scheduler.

The file has a row for each duty period or flight, with the columns Pilot, Date, Zone,
Report, Off duty, Flight time and Segments. Importing a row twice counts it once. If any
row is at fault, all such are listed and nothing is imported.

A pilot cannot be released under Part 121 or 135 until a column Complete since, or
--complete-since, has said from when their history is complete.

Exit status: 0 if all is imported, 1 after an error, 2 after a denial.`,
		Example:           "  av dispatch import examples/dispatch/history.csv --token-file scheduler.token",
		Args:              cli.Args(1, 1),
		ValidArgsFunction: cli.Files("csv", "tsv", "txt"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var from time.Time
			if since != "" {
				if from, err = cli.ParseTime(since, false); err != nil {
					return fmt.Errorf("--complete-since: %w", err)
				}
			}
			var proposals []intake.Proposal
			if err := a.Read(args[0], func(file io.Reader) (err error) {
				proposals, err = roster.Proposals(file, from)
				return err
			}); err != nil {
				return fmt.Errorf("nothing is imported from %s:\n%w", args[0], err)
			}
			return a.asHolder(cmd.Context(), dispatch.CrewScheduler, func(k *agentvector.Kernel) error {
				// Trying them all first keeps one misspelt pilot from leaving half a file imported.
				if err := a.takeHistory(cmd.Context(), proposals, k.Check, dryRun); err != nil || dryRun {
					return err
				}
				return a.takeHistory(cmd.Context(), proposals, k.Propose, true)
			})
		},
	}
	cmd.Flags().StringVar(&since, "complete-since", "", "state that the history of each pilot in the file is complete from `TIME`")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be imported, and record nothing")
	return cmd
}

// takeHistory prints every refusal, and what is allowed too if tell is set.
func (a app) takeHistory(ctx context.Context, proposals []intake.Proposal, propose base.Proposer, tell bool) (status error) {
	refused, said := map[string]bool{}, map[string]bool{}
	for _, p := range proposals {
		pilot := fmt.Sprint(p.Args["pilot"])
		if refused[pilot] {
			continue // their last proposal would call the history complete
		}
		d, err := propose(ctx, agentvector.Proposal(p))
		if err != nil {
			return fmt.Errorf("stopped at %s: %w", pilot, err)
		}
		imported := d.Outcome == agentvector.Allow // what a trial lets pass changes no State
		if !imported {
			refused[pilot], status = true, cli.Worse(status, cli.ExitFor(d.Outcome))
		}
		switch rows, _ := p.Args["duties"].([]any); {
		case imported && !tell:
		case a.JSON:
			a.Object(d)
		case imported:
			line := cli.Count(len(rows), "row")
			if since := p.Args["since"]; since != nil {
				line += fmt.Sprint(", complete since ", since)
			}
			if d.DryRun {
				line += " (dry run)"
			}
			a.Linef("%s: %s", pilot, line)
		default:
			for _, v := range d.Verdicts {
				if reason := v.Reason(); v.Decision == d.Outcome && !said[reason] {
					said[reason] = true
					a.Problemf("%s [%s]", reason, v.Code)
				}
			}
		}
	}
	return status
}
