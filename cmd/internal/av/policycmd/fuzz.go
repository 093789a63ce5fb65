package policycmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cases"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

// inconclusive is the exit status of a hunt that broke nothing, and did not put every invariant to the test.
const inconclusive cli.Exit = 3

// fuzzResult is what is said of one invariant.
type fuzzResult struct {
	Invariant string `json:"invariant"`
	Result    string `json:"result"` // held, broken or untested
	Reason    string `json:"reason,omitempty"`
	Allowed   int    `json:"allowed"`
	Stopped   int    `json:"stopped"`
	// Case is the break, in YAML. Name is that of the case in the file that shows it, which is new if Saved is set.
	Case  string `json:"case,omitempty"`
	Name  string `json:"name,omitempty"`
	Saved bool   `json:"saved,omitzero"`
}

func (a app) policyFuzz() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fuzz POLICY [CASES]",
		Short: "Hunt for actions that break your invariants",
		Long: `Play random sequences of actions after the setup in CASES, by default cases.yaml beside
the policy. One that breaks an invariant is shrunk, and added to that file as a case,
which av policy test fails until the policy is mended. No action is run.

Exit status: 0 if every invariant held, 1 if one broke or after an error, else 3 if
the hunt never put one to the test.`,
		Example: "  av policy fuzz examples/support/policy.yaml --runs 5000",
	}
	seed := cmd.Flags().Uint64("seed", 1, "the same `N` and the same files give the same hunt")
	runs := cmd.Flags().Int("runs", 1000, "play `N` sequences")
	return a.onCases(cmd, 1, func(cmd *cobra.Command, files []*cases.File) error {
		if *runs < 1 {
			return errors.New("--runs must be at least 1")
		}
		hunt, err := files[0].Fuzz(cmd.Context(), *seed, *runs)
		if err != nil {
			return err
		}
		results, err := saveBreaks(cmd.Context(), files[0], hunt)
		counts := map[string]int{}
		for _, r := range results {
			a.printFuzzResult(r)
			counts[r.Result]++
		}
		if a.JSON {
			a.Object(map[string]any{
				"seed": *seed, "runs": hunt.Runs, "actions": hunt.Actions, "allowed": hunt.Allowed, "escalated": hunt.Escalated,
				"held": counts["held"], "broken": counts["broken"], "untested": counts["untested"],
			})
		} else {
			a.Linef("%d held, %d broken, %d untested, in %s with seed %d: %s, %d allowed, %d escalated", counts["held"], counts["broken"], counts["untested"],
				cli.Count(hunt.Runs, "run"), *seed, cli.Count(hunt.Actions, "action"), hunt.Allowed, hunt.Escalated)
		}
		switch {
		case err != nil:
			return err
		case counts["broken"] > 0:
			return cli.Failed
		case counts["untested"] > 0:
			return inconclusive
		}
		return nil
	})
}

// saveBreaks returns a result for every invariant, even if a break could not be saved.
func saveBreaks(ctx context.Context, f *cases.File, hunt *cases.Hunt) (results []fuzzResult, faults error) {
	for _, found := range hunt.Findings {
		r := fuzzResult{Invariant: found.Name, Result: "held", Reason: found.Doubt(), Allowed: found.Allowed, Stopped: found.Stopped}
		if r.Reason != "" {
			r.Result = "untested"
		}
		if found.Break != nil {
			text, err := f.YAML(found.Break)
			r.Result, r.Reason, r.Case = "broken", found.Reason, text
			if err == nil {
				r.Name, r.Saved, err = f.Save(ctx, found.Break)
			}
			if err != nil {
				faults = errors.Join(faults, fmt.Errorf("the case was not saved in %s: %w", f.Name, err))
			}
		}
		results = append(results, r)
	}
	return results, faults
}

func (a app) printFuzzResult(r fuzzResult) {
	if a.JSON {
		a.Object(r)
		return
	}
	style := map[string]cli.Style{"held": cli.Green, "broken": cli.Red, "untested": cli.Yellow}[r.Result]
	a.Linef("%s  %s", a.Paint(style, fmt.Sprintf("%-8s", r.Result)), r.Invariant)
	detail := func(text string) { a.Linef("%10s%s", "", text) }
	if r.Reason == "" {
		detail(fmt.Sprintf("%d of its kind allowed, and %d stopped that would have broken it", r.Allowed, r.Stopped))
		return
	}
	detail(r.Reason)
	a.Text(strings.Repeat(" ", 12), r.Case)
	if r.Saved {
		detail(fmt.Sprintf("saved as the case %q", r.Name))
	} else if r.Name != "" {
		detail(fmt.Sprintf("not saved, since the case %q breaks it already", r.Name))
	}
}
