package chroniclecmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/chronicle"
)

func (a app) load() *cobra.Command {
	return &cobra.Command{
		Use:   "load FILE",
		Short: "Make a world or adventure part of the canon",
		Long: `Load a world or adventure on the branch in play, as one Action: all of it, or none.
It is the Steward's, or with a token its holder's. A model's token is held to the tiers.

The faults and the exit status are those of av chronicle check.`,
		Example:           "  av chronicle load examples/chronicle/world.yaml",
		Args:              cli.Args(1, 1),
		ValidArgsFunction: cli.YAMLFiles,
		RunE: func(cmd *cobra.Command, files []string) error {
			f, err := a.readStoryFile(files[0])
			if err != nil {
				return err
			}
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error { return a.loadStoryFile(cmd.Context(), k, f) })
		},
	}
}

func (a app) loadStoryFile(ctx context.Context, k *agentvector.Kernel, f *storyFile) error {
	const refused = "Nothing was loaded."
	if _, err := base.Entries(ctx, k, domainlaws.Chronicle); err != nil {
		return err
	}
	if f.Faults != nil {
		// A token that may not read the canon still gets the faults of schema.
		if r, err := base.Rehearse(ctx, k, domainlaws.Chronicle, storyPrefixes...); err == nil {
			f.add(chronicle.Review(r.State.At(0), r.Seq, f.Sound))
		}
		return a.faults(f, refused)
	}
	d, err := k.Command(ctx, f.Proposal.Kind, f.Proposal.Args)
	if _, isRefusal := errors.AsType[*agentvector.Refusal](err); isRefusal && d.Outcome == kernel.Deny {
		f.add(d.Verdicts)
		return a.faults(f, refused)
	}
	return a.Report(d, err, fmt.Sprintf("Loaded %s: %s", f.Sound.Get("name").Text(), f.contents()))
}
