package chroniclecmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
)

func (a app) check() *cobra.Command {
	var policyFile string
	var alone bool
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "List every fault of a world or adventure, and store nothing",
		Long: `List every fault of a world or adventure file, with its line, as if a human author loaded it.
Each FILE may refer to those before it.

It is checked against the store's policy and canon. With --policy, or where there is no
store for ChronicleLaw, the canon is empty. With --alone it is empty too, under the store's
policy, which suits a file that has been loaded already.

Exit status: 0 if all are sound, 1 after an error or a fault of schema, else 2 after a fault
of content, else 3 if loading would need a Steward's approval.`,
		Example:           "  av chronicle check examples/chronicle/world.yaml examples/chronicle/adventure.yaml",
		Args:              cli.Args(1, cli.Many),
		ValidArgsFunction: cli.YAMLFiles,
		RunE: func(cmd *cobra.Command, files []string) error {
			r, basis, err := a.rehearse(cmd.Context(), policyFile, alone)
			if err != nil {
				return err
			}
			for i, name := range files {
				f, err := a.readStoryFile(name)
				if err == nil {
					err = f.try(cmd.Context(), r)
				}
				if err != nil {
					return err
				}
				if status := a.faults(f, "Checked against "+basis+"."); status != nil {
					if rest := files[i+1:]; len(rest) > 0 {
						a.Warnf("Not checked, since they may refer to it: %s", strings.Join(rest, ", "))
					}
					return status
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&policyFile, "policy", "", "use the policy in `FILE`, and not the store")
	cmd.Flags().BoolVar(&alone, "alone", false, "leave out the store's canon")
	return cmd
}

// rehearse takes the policy that is named, or else the store, or else the default policy. It also says which.
func (a app) rehearse(ctx context.Context, file string, alone bool) (r *base.Rehearsal, basis string, err error) {
	if file == "" {
		prefixes, basis := storyPrefixes, "the store's canon"
		if alone {
			prefixes, basis = nil, "the store's policy"
		}
		// A store that was asked for is never passed over.
		if r, err = a.RehearseStore(ctx, domainlaws.Chronicle, prefixes...); a.Asked() || !base.Absent(err) {
			return r, basis, err
		}
	}
	if r, err = a.RehearsePolicy(domainlaws.Chronicle, file); err != nil {
		return nil, "", err
	}
	return r, r.Source, nil
}
