package hostcmd

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/hooks"
)

func (a app) daemon() *cobra.Command {
	var d hooks.Daemon
	var locked bool
	cmd := &cobra.Command{
		Use:    "daemon",
		Short:  "Answer the store's hooks; av hook starts this when it is needed",
		Hidden: true,
		Args:   cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if d.Store, err = a.Here(); err != nil {
				return err
			}
			if locked {
				d.Lock = os.NewFile(3, "lock")
			}
			return d.Run(cmd.Context())
		},
	}
	cli.DurationVar(cmd, &d.Idle, "idle", 15*time.Minute, "leave after this `DURATION` without a hook")
	cmd.Flags().BoolVar(&locked, hooks.LockFlag, false, "the descriptor 3 holds the daemon's lock")
	return cmd
}
