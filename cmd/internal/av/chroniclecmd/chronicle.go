// Package chroniclecmd is av chronicle, and its demo.
package chroniclecmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/chronicle"
)

type app struct{ *base.App }

// Command returns av chronicle.
func Command(av *base.App) *cobra.Command {
	a := app{av}
	return base.Anywhere(cli.Group(&cobra.Command{
		Use:   "chronicle",
		Short: "Check and load a story's world, and print its canon",
		Long: `Keep a story's world under ChronicleLaw, where a model may draft prose and cannot decide fate.

An author's other decisions are one line each:

  av steward world.set subject=Wren attribute=motive value='To go home'
  av steward world.retcon subject=Halyard attribute=status value=alive reason='Only stunned'
  av steward world.branch name=mercy at=12 reason='What if he lived'
  av steward world.switch name=main`,
	}, a.check(), a.load(), a.canon()))
}

// storyPrefixes are a story's entries of State. Facts keep their past, so what is written while they are read does no harm.
var storyPrefixes = []string{kernel.Key(chronicle.Name, ""), laws.BranchPrefix, laws.CanonPrefix}
