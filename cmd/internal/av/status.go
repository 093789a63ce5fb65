package av

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/redact"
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
		err := a.open(cmd.Context(), func(k *agentvector.Kernel) (err error) {
			if out.Status, err = k.Status(cmd.Context()); err != nil || *since == "" {
				return err
			}
			from, err := cli.ParseTime(*since, false)
			if out.Summary = new(agentvector.Summary); err == nil {
				*out.Summary, err = k.Summarize(cmd.Context(), from)
			}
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
		Args:    cli.Args(1, 1),

		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			var entries []kernel.Change
			err := a.open(cmd.Context(), func(k *agentvector.Kernel) (err error) { entries, err = k.State(cmd.Context(), args[0]); return err })
			if err == nil && len(entries) == 0 && !a.JSON {
				a.Warnf("No key begins with %s.", args[0])
			}
			for _, entry := range entries {
				if a.JSON {
					a.Object(entry)
				} else {
					a.Linef("%s  %s", entry.Key, entry.Value.String())
				}
			}
			return err
		},
	}
}

func (a app) approvals() *cobra.Command {
	return &cobra.Command{
		Use:   "approvals",
		Short: "List the actions that wait for approval",
		Args:  cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var waiting []agentvector.Approval
			err := a.open(cmd.Context(), func(k *agentvector.Kernel) (err error) { waiting, err = k.Approvals(cmd.Context()); return err })
			if err == nil && len(waiting) == 0 && !a.JSON {
				a.Warnf("Nothing is waiting for approval.")
			}
			for _, w := range waiting {
				if a.JSON {
					a.Object(w)
				} else {
					a.printApproval(w)
				}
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
	// Redaction can hide part of a command, but not the programs that it was found to run.
	if strings.Contains(w.Args.Get("command").Text(), redact.Mark) {
		for _, c := range w.Found.Get("commands").Items() {
			var words []string
			for _, word := range c.Get("words").Items() {
				words = append(words, cmp.Or(word.Text(), "…"))
			}
			a.Linef("    run     %s", strings.Join(words, " "))
		}
	}
	for _, p := range w.Found.Get("paths").Items() {
		below := ""
		if p.Get("tree").Exists() {
			below = ", and what is below it"
		}
		a.Linef("    %-7s %s%s", p.Get("op").Text(), p.Get("path").Text(), below)
	}
	for _, h := range w.Found.Get("hosts").Items() {
		verb := "contact"
		if h.Get("send").Bool() {
			verb = "send to"
		}
		a.Linef("    %s %s", verb, h.Get("host").Text())
	}
	a.Linef("    expires %s\n", w.Expires.Format(time.RFC3339))
}
