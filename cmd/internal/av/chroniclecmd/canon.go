package chroniclecmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/canon"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
)

func (a app) canon() *cobra.Command {
	var q canon.Query
	cmd := &cobra.Command{
		Use:   "canon [SUBJECT]...",
		Short: "Print the facts that a prompt needs",
		Long: `Print the canon of the branch in play: the story's time, the scene and its exits, who is
alive and where, what they hold, their relations, the routes, recent history, and what
only a human may change.

A SUBJECT narrows it to that character, faction, item or creature, with what it holds.
A place brings all who are there.`,
		Example: "  av chronicle canon\n  av chronicle canon Wren 'Bell Tower' --json\n  av chronicle canon --branch main --at 12",
		Args:    cli.Args(0, cli.Many),
		RunE: func(cmd *cobra.Command, subjects []string) error {
			r, err := a.RehearseStore(cmd.Context(), domainlaws.Chronicle, storyPrefixes...)
			if err != nil {
				return err
			}
			q.Subjects, q.At = subjects, cmp.Or(q.At, r.Seq)
			c, err := canon.Read(r.State.At(0), r.Seq, q)
			switch {
			case err != nil:
			case a.JSON:
				a.Object(c)
			default:
				c.Print(a.Linef)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&q.Branch, "branch", "", "read the branch `NAME`, and not the one in play")
	cmd.Flags().Int64Var(&q.At, "at", 0, "as it stood after Event `SEQ`")
	cmd.Flags().IntVarP(&q.History, "last", "n", 10, "show the latest `N` events of the story")
	return cmd
}
