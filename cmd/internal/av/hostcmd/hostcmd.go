// Package hostcmd has the commands that put an agent under the policy: through its host's hooks, a sandbox or an MCP proxy.
package hostcmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
)

type app struct{ *base.App }

// Commands returns them in the order of the help.
func Commands(av *base.App) []*cobra.Command {
	a := app{av}
	return []*cobra.Command{a.install(), a.doctor(), a.uninstall(), a.confine(), base.Anywhere(a.mcp()), a.hook(), a.daemon()}
}
