package kernelcmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/scaffold"
	"github.com/agentvector/agentvector/cmd/internal/validate"
	"github.com/agentvector/agentvector/internal/intake/spell"
)

func (a app) law() *cobra.Command {
	return cli.Group(&cobra.Command{
		Use:   "law",
		Short: "Write a Law, a module or a Domain Law of your own, in Go",
	}, a.lawNew(), a.lawValidate())
}

func (a app) lawNew() *cobra.Command {
	return &cobra.Command{
		Use:   "new law|module|domain NAME",
		Short: "Write a working example into the new folder NAME of your Go module",
		Long: `Write code, numbered clauses, fixtures, a test, a policy, proposals and a main into
the new folder NAME. All of it passes as it is, so change it a step at a time.

  law     judges Claims, keeps State, and knows no domain
  module  declares kinds of action, and makes Claims on the Laws that av has
  domain  has one of each, composed with those Laws

The current directory must be in a Go module that uses AgentVector. If it is not,
the command says what to run.`,
		Example:   "  av law new law cooldown\n  av law new domain help-desk",
		Args:      cli.Args(2, 2),
		ValidArgs: scaffold.Kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(scaffold.Kinds, args[0]) {
				return spell.Unknown("scaffold", args[0], scaffold.Kinds)
			}
			plan, err := scaffold.New(cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			files, err := plan.Write()
			if err == nil {
				a.printScaffold(plan, files)
			}
			return err
		},
	}
}

func (a app) printScaffold(plan scaffold.Plan, files []string) {
	next := []string{
		"av law validate " + plan.Name,
		fmt.Sprintf("go run ./%s/%s check --policy %[1]s/policy.yaml %[1]s/proposals.jsonl", plan.Name, plan.Program()),
	}
	if plan.Tidy {
		next = slices.Insert(next, 0, "go mod tidy")
	}
	if a.JSON {
		a.Object(map[string]any{"domain": plan.ID, "package": plan.Import, "files": files, "next": next})
		return
	}
	list := func(title string, items []string) {
		a.Linef("%s", title)
		for _, item := range items {
			a.Linef("  %s", item)
		}
	}
	list("Wrote:", files)
	list("Next:", next)
}

func (a app) lawValidate() *cobra.Command {
	return &cobra.Command{
		Use:   "validate [DIR]",
		Short: "Check that a Law of your own is pure, repeatable and covered by fixtures",
		Long: `Check the Go package in DIR, by default the current directory:

  purity         it, and your other packages that it imports, use no clock, randomness,
                 float, goroutine, I/O or map order, and remember nothing outside State
  fixtures       every case in DIR/fixtures passes
  codes          some case expects each code that it declares
  repeatability  each case gives the same bytes again, in another order and concurrently

This builds and runs the package's TestValid, which av law new writes.

Exit status: 0 only if all of that holds.`,
		Example: "  av law validate cooldown",
		Args:    cli.Args(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			outcomes, err := validate.Run(cmd.Context(), cmp.Or(append(args, ".")...))
			if err != nil {
				return err
			}
			for _, o := range outcomes {
				if a.printOutcome(o); !o.OK {
					err = cli.Failed
				}
			}
			return err
		},
	}
}

func (a app) printOutcome(o validate.Outcome) {
	switch {
	case a.JSON:
		a.Object(o)
	case o.OK:
		a.Linef("%s    %-13s  %s", a.Paint(cli.Green, "ok"), o.Check, o.Message)
	case o.File == "":
		a.Linef("%s  %-13s  %s", a.Paint(cli.Red, "FAIL"), o.Check, o.Message)
	default:
		a.Linef("%s  %-13s  %s:%d: %s", a.Paint(cli.Red, "FAIL"), o.Check, o.File, o.Line, o.Message)
	}
}
