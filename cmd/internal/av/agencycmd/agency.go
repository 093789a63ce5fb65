// Package agencycmd is av agency, and its demo.
package agencycmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

type app struct{ *base.App }

// Command returns av agency.
func Command(av *base.App) *cobra.Command {
	a := app{av}
	all := []*cobra.Command{a.importRegistry(), a.list(), a.aidoc(), a.start(), a.hibernate(), a.retire(), a.assure(), a.botlet(), a.sites()}
	for _, cmd := range all {
		base.Anywhere(cmd)
	}
	return cli.Group(&cobra.Command{
		Use:   "agency",
		Short: "Register and govern an organisation of agents",
		Long:  `Govern an organisation of agents under AgencyLaw: who each is, what it may touch, and what it may remember.`,
	}, append(all, a.offline())...)
}
