package stewardcmd

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/explain"
)

func (a app) approve() *cobra.Command {
	return a.answering(&cobra.Command{
		Use:   "approve ID",
		Short: "Approve a waiting action",
		Long: `Approve a waiting action. The agent may then propose the same again, once, before
the approval expires. Every Law judges it afresh, and an approval never lifts a denial.`,
		Example: "  av approve 12",
	}, (*agentvector.Kernel).Approve, "Approved %s: the agent may now propose it again, once")
}

func (a app) reject() *cobra.Command {
	return a.answering(&cobra.Command{
		Use:     "reject ID",
		Short:   "Reject a waiting action",
		Long:    "Reject a waiting action, or take back an approval that has not been used. The same\naction is then denied until the approval expires.",
		Example: "  av reject 12 --note 'use the staging database'",
	}, (*agentvector.Kernel).Reject, "Rejected %s")
}

func (a app) answering(cmd *cobra.Command, call stewardCall, done string) *cobra.Command {
	note := addNoteFlag(cmd)
	cmd.Args, cmd.ValidArgsFunction = cli.Args(1, 1), a.completeApprovals
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			d, err := call(k, cmd.Context(), args[0], *note)
			return a.Report(d, err, fmt.Sprintf(done, args[0]))
		})
	}
	return cmd
}

func (a app) completeApprovals(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	// With no store there is nothing to offer, and no place to say so.
	_ = a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
		waiting, err := k.Approvals(cmd.Context())
		for _, w := range waiting {
			if len(args) == 0 {
				ids = append(ids, cobra.CompletionWithDesc(w.ID, cli.Clean(w.Actor+" "+w.Kind)))
			}
		}
		return err
	})
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (a app) approvals() *cobra.Command {
	return &cobra.Command{
		Use:     "approvals",
		Short:   "List the actions that wait for approval",
		Example: "  av approvals",
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var waiting []agentvector.Approval
			err := a.Open(cmd.Context(), func(k *agentvector.Kernel) (err error) { waiting, err = k.Approvals(cmd.Context()); return err })
			if err == nil {
				cli.List(a.Printer, waiting, "Nothing is waiting for approval.", a.printApproval)
			}
			return err
		},
	}
}

// printApproval cuts nothing short: the Steward answers for all of it.
func (a app) printApproval(w agentvector.Approval) {
	a.Linef("%s  %s", a.Paint(cli.Bold, w.ID), a.Describe(w.Actor, w.Kind, w.Args))
	for _, reason := range w.Reasons {
		a.Linef("    why     %s", reason)
	}
	for _, f := range explain.Effects(a.Printer, w.Kind, w.Args, w.Found) {
		a.Linef("    %-7s %s", f.Label, f.Text)
	}
	a.Linef("    expires %s\n", w.Expires.Format(time.RFC3339))
}
