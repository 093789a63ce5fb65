package flightcmd

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/flightlog"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/kernel"
)

// maxLog is about two days of a link that sends 3 kB a second.
const maxLog = 512 << 20

func (a app) importLog() *cobra.Command {
	var (
		file    string
		options flightlog.Options
	)
	cmd := &cobra.Command{
		Use:   "import LOG.tlog [--policy FILE] [--store DIR]",
		Short: "Judge a MAVLink telemetry log into a new store, and report each breach",
		Long: `Feed a ground station's .tlog through FlightLaw, at the log's own times, and report each
breach. avreplay report then shows the black box.

The store must be new. With none named, one is made beside your others. With no policy,
the Part 107 defaults apply. What the log or the policy lacks is listed as not checked.

Exit status: 0 if nothing was breached, 1 after an error, else 2 after a breach, else 3
if the log is damaged or part of the flight is missing from it.`,
		Example:           "  av flight import morning.tlog --policy site.yaml --store morning\n  avreplay report --store morning --out morning.html",
		Args:              cli.Args(1, 1),
		ValidArgsFunction: cli.Files("tlog"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.Store = a.Named(); options.Store == "" {
				stores, err := policy.Stores()
				if err != nil {
					return err
				}
				options.Store = filepath.Join(stores, "flight-"+strings.ToLower(rand.Text()[:12]))
			}
			if options.Policy, options.Places, err = a.Resolve(domainlaws.Flight, file); err != nil {
				return err
			}
			data, err := a.ReadWhole(args[0], maxLog, textfile.ReadAll)
			if err != nil {
				return err
			}
			report, err := flightlog.Import(cmd.Context(), data, options)
			if err != nil {
				return fmt.Errorf("importing %s: %w", args[0], err)
			}
			return a.breaches(report)
		},
	}
	cmd.Flags().StringVar(&file, "policy", "", "use the policy in `FILE`, in place of the Part 107 defaults")
	cmd.Flags().StringVar(&options.Aircraft, "aircraft", "", "judge range and energy by the profile `NAME`, if the policy has several")
	cmd.Flags().Uint8Var(&options.System, "system", 0, "import only the vehicle with this MAVLink system `ID`")
	return cmd
}

// breaches prints an import's report, and returns the exit status.
func (a app) breaches(r *flightlog.Report) error {
	const clock = "15:04:05.000"
	for _, f := range r.Findings {
		switch {
		case a.JSON:
			a.Object(f)
		case f.Decision == kernel.Allow:
			a.Linef("%s", a.Paint(cli.Dim, f.Reason))
		case f.Decision == kernel.Deny:
			worst := ""
			if f.Worst != "" {
				worst = fmt.Sprintf("; at worst %s, in Event %d", f.Worst, f.WorstEvent)
			}
			a.Linef("%s  %s to %s  %s  %s, Events %d to %d%s", a.Outcome(f.Decision, 8), f.First.Format(clock), f.Last.Format(clock), f.Aircraft, f.Rule, f.FirstEvent, f.LastEvent, worst)
			a.Linef("          %s [%s]", f.Reason, f.Code)
		case f.First.IsZero():
			a.Linef("%s  %s [%s]", a.Outcome(f.Decision, 8), f.Reason, f.Code)
		default:
			a.Linef("%s  %s to %s  %s [%s]", a.Outcome(f.Decision, 8), f.First.Format(clock), f.Last.Format(clock), f.Reason, f.Code)
		}
	}
	if a.JSON {
		a.Object(r)
	} else {
		for _, outline := range r.Outlines {
			a.Linef("%s", outline)
		}
		breaches := fmt.Sprint(r.Breaches, " breaches")
		if r.Breaches == 1 {
			breaches = "1 breach"
		}
		a.Linef("%s: %s in %s, from %s to %s", a.Outcome(r.Decision, 0), breaches, cli.Count(r.Records, "record"), kernel.FormatTime(r.First.UnixMilli()), kernel.FormatTime(r.Last.UnixMilli()))
		a.Linef("recorded %s; see the black box with: avreplay report --store %s --out flight.html", cli.Count(r.Events, "Event"), cli.Quote(r.Store))
	}
	return cli.ExitFor(r.Decision)
}
