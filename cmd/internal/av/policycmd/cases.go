package policycmd

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cases"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
)

// onCases completes a command that takes a policy, and at most so many files of cases.
func (a app) onCases(cmd *cobra.Command, most int, run func(*cobra.Command, []*cases.File) error) *cobra.Command {
	var policy agentvector.Policy
	base.AddWorkspaceFlag(cmd, &policy.Workspace)
	cmd.Flags().StringVar(&policy.File, "policy", "", "use the policy in `FILE`, in place of POLICY")
	cmd.Args, cmd.ValidArgsFunction = cli.Args(0, cli.Many), cli.YAMLFiles
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if policy.File == "" && len(names) > 0 {
			policy.File, names = names[0], names[1:]
		}
		if policy.File == "" || len(names) > most {
			return cli.Usagef(cmd, "name one policy, and then its cases")
		}
		under, err := a.underTest(cmd, policy)
		if err != nil {
			return err
		}
		if len(names) == 0 {
			names = []string{filepath.Join(filepath.Dir(policy.File), "cases.yaml")}
		}
		files, faults := make([]*cases.File, len(names)), make([]error, len(names))
		for i, name := range names {
			if files[i], faults[i] = cases.Load(cmd.Context(), name, under); errors.Is(faults[i], fs.ErrNotExist) && name != cli.Standard {
				faults[i] = fmt.Errorf("there is no file %s; av policy test --help shows how to write one", name)
			}
		}
		if err := errors.Join(faults...); err != nil {
			return err
		}
		return run(cmd, files)
	}
	return cmd
}

// underTest has a Kernel resolve the policy, so that what is tested is what av init would put in force.
func (a app) underTest(cmd *cobra.Command, policy agentvector.Policy) (*cases.Policy, error) {
	policy, err := a.Piped(policy)
	if err != nil {
		return nil, err
	}
	k, err := agentvector.InMemory(policy, nil)
	if err != nil {
		return nil, err
	}
	defer k.Close()
	entries, err := k.State(cmd.Context(), kernel.PolicyKey)
	if err != nil {
		return nil, err
	}
	return cases.NewPolicy(entries[0].Value)
}

func (a app) policyTest() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test POLICY [CASES...]",
		Short: "Run your own cases against a policy",
		Long: `Run each case from a fresh State at a fixed time, and check the invariants at every step.
Nothing is stored, and no action is run. CASES is by default cases.yaml beside the policy:

  setup:
    - {steward: persistence.set, args: {class: order, key: A-1, value: open}}
  cases:
    a large refund needs approval:
      - {kind: refund, args: {order: A-1, amount: $740}, expect: escalate}
      - approve
      - {kind: refund, args: {order: A-1, amount: $740}, expect: allow}
  invariants:
    no refund over $500 is allowed unapproved:
      never: {kind: refund, when: {amount: {above: $500}}, unapproved: true}

Exit status: 0 if every case passes, and otherwise 1.`,
		Example: "  av policy test examples/support/policy.yaml",
	}
	only := cmd.Flags().String("run", "", "run only the cases whose names contain this `TEXT`")
	return a.onCases(cmd, cli.Many, func(cmd *cobra.Command, files []*cases.File) error {
		if i := slices.IndexFunc(files, func(f *cases.File) bool { return len(f.Cases) == 0 }); i >= 0 {
			return fmt.Errorf("%s has no cases, so it tests nothing", files[i].Name)
		}
		var totals struct {
			Passed int `json:"passed"`
			Failed int `json:"failed"`
		}
		for _, f := range files {
			for _, c := range f.Cases {
				if !strings.Contains(c.Name, *only) {
					continue
				}
				failure := f.Run(cmd.Context(), c)
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				if a.printCase(f, c, failure); failure == nil {
					totals.Passed++
				} else {
					totals.Failed++
				}
			}
		}
		switch {
		case totals.Passed+totals.Failed == 0:
			return fmt.Errorf("no case has %q in its name", *only)
		case a.JSON:
			a.Object(totals)
		default:
			a.Linef("%d passed, %d failed", totals.Passed, totals.Failed)
		}
		if totals.Failed > 0 {
			return cli.Failed
		}
		return nil
	})
}

func (a app) printCase(f *cases.File, c *cases.Case, failure *cases.Failure) {
	switch {
	case a.JSON:
		a.Object(struct {
			Case    string         `json:"case"`
			File    string         `json:"file"`
			Line    int            `json:"line"`
			OK      bool           `json:"ok"`
			Failure *cases.Failure `json:"failure,omitempty"`
		}{c.Name, f.Name, c.Line, failure == nil, failure})
	case failure == nil:
		a.Linef("%s    %s", a.Paint(cli.Green, "ok"), c.Name)
	default:
		a.Linef("%s  %s", a.Paint(cli.Red, "FAIL"), c.Name)
		a.Linef("      %s:%d: expected %s\n      got %s: %s", f.Name, failure.Line, failure.Expected, failure.Got, failure.Reason)
	}
}
