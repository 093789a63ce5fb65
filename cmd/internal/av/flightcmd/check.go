package flightcmd

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/flightcheck"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/plan"
	"github.com/agentvector/agentvector/kernel"
)

func (a app) check() *cobra.Command {
	var (
		file, at string
		options  flightcheck.Options
	)
	cmd := &cobra.Command{
		Use:   "check PLAN [--policy FILE]",
		Short: "Judge a mission plan before take-off, and store nothing",
		Long: `Judge the route of a QGroundControl .plan or a QGC WPL 110 file: its waypoints, the
legs between them, its surveys and its return, against the policy and the plan's own fence.

The policy is --policy, or else that of a store for FlightLaw, or else the Part 107 defaults.
The ground is taken to be level with home.
What needs telemetry, terrain or an aircraft's profile is listed as not checked.

Exit status: 0 if all is allowed, 1 after an error, else 2 after a denial, else 3
if something needs a person's judgement.`,
		Example:           "  av flight check examples/flight/mission.plan\n  av flight check survey.waypoints --policy site.yaml --at '2027-05-01 09:00' --json",
		Args:              cli.Args(1, 1),
		ValidArgsFunction: cli.Files("plan", "waypoints", "txt"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.TakeOff = time.Now(); at != "" {
				// ParseTime would take 2h for two hours ago, and whoever plans a flight means ahead.
				if options.TakeOff, err = cli.ParseTime(at, false); err != nil || !strings.ContainsAny(at, "-/") && !strings.EqualFold(at, "now") {
					return fmt.Errorf("--at: %q is no time: write 2027-05-01T10:00:00+01:00, or 2027-05-01 09:00 for UTC", at)
				}
			}
			if options.Policy, err = a.policy(cmd.Context(), file); err != nil {
				return err
			}
			text, err := a.ReadText(args[0])
			if err != nil {
				return err
			}
			p, err := plan.Read(text)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			report, err := flightcheck.Check(cmd.Context(), p, options)
			if err != nil {
				return err
			}
			return a.findings(report, len(p.Items))
		},
	}
	cmd.Flags().StringVar(&file, "policy", "", "use the policy in `FILE`, and not the store's")
	cmd.Flags().StringVar(&options.Aircraft, "aircraft", "", "judge range and energy by the profile `NAME`, if the policy has several")
	cmd.Flags().StringVar(&at, "at", "", "take off at `TIME` and not now, for zones with windows")
	return cmd
}

// policy returns the one in a file, or else the store's, or else the default.
func (a app) policy(ctx context.Context, file string) (kernel.Value, error) {
	if file == "" {
		r, err := a.RehearseStore(ctx, domainlaws.Flight)
		if err == nil {
			a.Warnf("Judging under the store's policy.")
			return r.State.Get(kernel.PolicyKey), nil
		}
		// $AV_STORE may name a store that av flight import is yet to make.
		if a.Flagged() || !base.Absent(err) {
			return kernel.Value{}, err
		}
	}
	resolved, _, err := a.Resolve(domainlaws.Flight, file)
	return resolved, err
}

// findings prints a report, and returns the exit status. People are spared the items that pass.
func (a app) findings(r *flightcheck.Report, items int) error {
	counts := map[kernel.Decision]int{}
	for _, f := range r.Findings {
		counts[f.Decision]++
		switch {
		case a.JSON:
			a.Object(f)
		case f.Code == flightcheck.NotChecked:
			a.Linef("%s", a.Paint(cli.Dim, f.Reason))
		case f.Code != kernel.Allowed.Code:
			a.Linef("%4d  %s  %s [%s]", f.Item, a.Outcome(f.Decision, 8), f.Reason, f.Code)
		}
	}
	if !a.JSON {
		if r.Outline != "" {
			a.Linef("%s", r.Outline)
		}
		a.Linef("%s: %s, %s, %s", a.Outcome(r.Decision(), 0), cli.Count(items, "item"), cli.Count(counts[kernel.Deny], "denial"), cli.Count(counts[kernel.Escalate], "escalation"))
	}
	return cli.ExitFor(r.Decision())
}
