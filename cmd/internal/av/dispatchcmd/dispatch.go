// Package dispatchcmd is av dispatch, and its demo.
package dispatchcmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

type app struct{ *base.App }

// Command returns av dispatch.
func Command(av *base.App) *cobra.Command {
	a := app{av}
	return base.Anywhere(cli.Group(&cobra.Command{
		Use:   "dispatch",
		Short: "Check a flight release, and take it from its signatures to its end",
		Long: `Judge a flight release by DispatchLaw. This is no approved dispatch system, and does
not replace the flight manual, the operations specifications or anyone's judgement.`,
	}, a.check(), a.sign(), a.waive(), a.depart(), a.cancel(), a.close(), a.emergency(), a.importHistory()))
}
