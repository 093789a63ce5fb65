package av

import (
	"fmt"
	"strings"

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
		Args: cli.Args(0, 0),
	}
	least := cmd.Flags().Int64("min", 3, "propose a rule after `N` approvals")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := a.here()
		if err != nil {
			return err
		}
		log, err := replay.Store(cmd.Context(), dir)
		if err != nil {
			return err
		}
		defer log.Close()
		log.Progress = a.Progress("replaying")
		all, err := log.Suggest(cmd.Context(), *least)
		if err == nil && all == nil && !a.JSON {
			a.Warnf("No rule would spare anything that was approved %s and never rejected.", cli.Count(*least, "time"))
		}
		for i, s := range all {
			if a.JSON {
				a.Object(s)
				continue
			} else if i > 0 {
				a.Linef("")
			}
			a.Linef("# Approved %s. With this rule, %s would not have been asked for.", cli.Count(s.Approved, "time"), cli.Count(s.Spares, "approval"))
			if s.InHost > 0 {
				a.Linef("# %d of those approvals were at a host's own prompt, which only the hook vouches for.", s.InHost)
			}
			if s.Unapproved > 0 {
				a.Linef("# Nobody approved %d of them: see avreplay explain %s.", s.Unapproved, strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Examples), "[]"), " ", ", "))
			}
			for line := range strings.Lines(s.YAML) {
				a.Linef("%s", strings.TrimSuffix(line, "\n"))
			}
		}
		return err
	}
	return cmd
}
