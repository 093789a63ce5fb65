package dispatchcmd

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
)

const signers = "dispatcher, chief_pilot or pilot"

// asHolder is Open for what only a named person may do under DispatchLaw.
func (a app) asHolder(ctx context.Context, roles string, call func(*agentvector.Kernel) error) error {
	if service, err := a.Service(); err == nil && service.Token == "" {
		return errors.New("this is done in a person's name: give your token with --token-file FILE; a Steward makes one with av token create NAME --role " + roles)
	}
	return a.Open(ctx, func(k *agentvector.Kernel) error {
		if _, err := base.Entries(ctx, k, domainlaws.Dispatch); err != nil {
			return err
		}
		return call(k)
	})
}

func (a app) sign() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sign RELEASE.yaml",
		Short: "Sign a release, as its dispatcher or its captain",
		Long: `Sign a release with your own token. Each signature makes every check again, by the store's clock.
The first books the aircraft and the crew's hours, and a change voids the other signature.`,
		Example:           "  av dispatch sign release.yaml --token-file dispatcher.token",
		Args:              cli.Args(1, 1),
		ValidArgsFunction: cli.YAMLFiles,
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "say what it would get now, and sign nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		release, err := a.readRelease(args[0])
		if err != nil {
			return err
		}
		release.At = time.Time{}
		return a.asHolder(cmd.Context(), signers, func(k *agentvector.Kernel) error {
			return a.Settled(base.Decider(k, *dryRun)(cmd.Context(), release))
		})
	}
	return cmd
}
