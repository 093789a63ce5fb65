package policycmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/replay"
)

func (a app) policySuggest() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Propose rules for what was approved again and again",
		Long: `Read the log, and propose the narrowest rule for each host, command or tool that was approved
repeatedly and never rejected. Each is tried on the whole log, as avreplay whatif would.

It changes nothing. Put those that you want in your policy, and run av policy apply.`,
		Example: "  av policy suggest --min 5",
		Args:    cli.Args(0, 0),
	}
	least := cmd.Flags().Int64("min", 3, "propose a rule after `N` approvals")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.ReadLog(cmd.Context(), func(log *replay.Log) error {
			all, err := log.Suggest(cmd.Context(), *least)
			if err != nil {
				return err
			}
			gap := ""
			cli.List(a.Printer, all, "No rule would spare anything that was approved "+cli.Count(*least, "time")+" and never rejected.", func(s replay.Suggestion) {
				a.Text("", gap)
				a.printSuggestion(s)
				gap = "\n"
			})
			return nil
		})
	}
	return cmd
}

func (a app) printSuggestion(s replay.Suggestion) {
	a.Linef("# Approved %s. With this rule, %s would not have been asked for.", cli.Count(s.Approved, "time"), cli.Count(s.Spares, "approval"))
	if s.InHost > 0 {
		a.Linef("# %d of those approvals were at a host's own prompt, which only the hook vouches for.", s.InHost)
	}
	if s.Unapproved > 0 {
		a.Linef("# Nobody approved %d of them: see avreplay explain %s.", s.Unapproved, cli.Numbers(s.Examples))
	}
	a.Text("", s.YAML)
}
