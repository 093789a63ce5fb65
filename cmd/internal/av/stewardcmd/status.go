package stewardcmd

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
)

func (a app) status() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show budgets, halts and recent notices, or sum up a night",
		Example: "  av status\n  av status --since 8h",
		Args:    cli.Args(0, 0),
	}
	since := cmd.Flags().String("since", "", "also sum up what agents have done since this `TIME`, or for so long, such as 8h")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var out struct {
			agentvector.Status
			Summary *agentvector.Summary `json:"summary,omitzero"`
		}
		from, err := cli.ParseTime(cmp.Or(*since, "now"), false)
		if err != nil {
			return fmt.Errorf("--since: %w", err)
		}
		err = a.Open(cmd.Context(), func(k *agentvector.Kernel) (err error) {
			if out.Status, err = k.Status(cmd.Context()); err != nil || *since == "" {
				return err
			}
			out.Summary = new(agentvector.Summary)
			*out.Summary, err = k.Summarize(cmd.Context(), from)
			return err
		})
		if err == nil && a.JSON {
			a.Object(out)
		} else if err == nil {
			if a.printStatus(out.Status); out.Summary != nil {
				a.printSummary(*out.Summary, out.Workspace)
			}
		}
		return err
	}
	return cmd
}

func (a app) printStatus(s agentvector.Status) {
	a.Linef("Policy     %s, for %s", s.Domain, cmp.Or(s.Workspace, "no workspace"))
	a.Linef("Log        %s, head %.16s", cli.Count(s.Events, "Event"), s.Head.String())
	a.Modes(s.Modes)
	a.Standing(s.Waiting, s.Halts, s.Budgets, s.Gauges)
	if len(s.Notices) > 0 {
		a.Linef("\nLatest notices (avreplay log --notices has them all)")
	}
	for _, e := range s.Notices {
		a.Entry(e)
	}
}

func (a app) state() *cobra.Command {
	return &cobra.Command{
		Use:     "state PREFIX",
		Short:   "Print facts, grants, readings or any other part of State",
		Long:    "Print the entries of State whose keys begin with PREFIX. Each Law's begin with its name.\nValues are as SPEC.md gives them: times in milliseconds, money and numbers in millionths.",
		Example: "  av state persistence/fact/order/\n  av state delegation/grant/",
		Args:    cli.AnyArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var entries []kernel.Change
			err := a.Open(cmd.Context(), func(k *agentvector.Kernel) (err error) { entries, err = k.State(cmd.Context(), args[0]); return err })
			if err == nil {
				cli.List(a.Printer, entries, "No key begins with "+args[0]+".", func(e kernel.Change) { a.Linef("%s  %s", e.Key, e.Value.String()) })
			}
			return err
		},
	}
}
