// Package kernelcmd has the commands for authors of kernels and Laws. None uses a store.
package kernelcmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
)

type app struct{ *base.App }

// Commands returns them in the order of the help.
func Commands(av *base.App) []*cobra.Command {
	a := app{av}
	return []*cobra.Command{a.conform(), a.kernel(), a.law()}
}
