// Package flightcmd is av flight.
package flightcmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

type app struct{ *base.App }

// Command returns av flight.
func Command(av *base.App) *cobra.Command {
	a := app{av}
	return cli.Group(&cobra.Command{
		Use:   "flight",
		Short: "Judge a drone's mission plan, or its telemetry log",
		Long: `Judge a drone's files by FlightLaw. This is no certified autopilot, and does not
replace an autopilot's failsafes or the pilot's own checks.`,
	}, base.Anywhere(a.check()), a.importLog())
}
