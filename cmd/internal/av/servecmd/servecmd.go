// Package servecmd has the commands that serve a store, alone or as a cluster, and give out its tokens.
package servecmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
)

type app struct{ *base.App }

// Commands returns them in the order of the help.
func Commands(av *base.App) []*cobra.Command {
	a := app{av}
	return []*cobra.Command{a.serve(), a.stop(), base.Anywhere(a.token()), a.cluster()}
}
