// Package storecmd has the commands that make, copy, vouch for and erase from a store.
package storecmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
)

type app struct{ *base.App }

// Init returns av init.
func Init(av *base.App) *cobra.Command { return app{av}.init() }

// Commands returns the others in the order of the help.
func Commands(av *base.App) []*cobra.Command {
	a := app{av}
	return []*cobra.Command{a.checkpoint(), a.backup(), a.restore(), base.Anywhere(a.erase())}
}
