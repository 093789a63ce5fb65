// Package stewardcmd has the commands with which a Steward watches and governs agents.
package stewardcmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
)

type app struct{ *base.App }

// Commands returns them in the order of the help.
func Commands(av *base.App) []*cobra.Command {
	a := app{av}
	all := []*cobra.Command{
		a.status(), a.approvals(), a.approve(), a.reject(), a.allow(), a.halt(), a.resume(),
		a.observe(), a.run(), a.reset(), a.steward(), a.state(), a.console(),
	}
	for _, cmd := range all {
		base.Anywhere(cmd)
	}
	return append(all, a.webhook())
}
