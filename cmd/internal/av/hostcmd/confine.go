package hostcmd

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/confine"
)

// maxPorts is well within what one message can hand out of a sandbox.
const maxPorts = 100

func (a app) confine() *cobra.Command {
	o := confine.Options{Warn: a.Warnf}
	var plan, asInit bool
	cmd := &cobra.Command{
		Use:   "confine [flags] -- COMMAND...",
		Short: "Run a command or an agent inside the policy's boundary",
		Long: `Run a command, and all that it starts, in a sandbox that Linux enforces. It can write
only where the policy says, cannot read secrets or the store, and reaches the
network through a proxy that decides each host. It needs bubblewrap.

Hooks and av decide work inside, as an agent. The exit status is the command's.`,
		Example:           "  av confine -- claude\n  av confine --agent codex -- ./night.sh\n  av confine --dry-run -- npm test",
		Args:              cli.AnyArgs(1, cli.Many),
		ValidArgsFunction: cli.Files(),
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.BoolVar(&plan, "dry-run", false, "print what the sandbox would allow and hide, and run nothing")
	flags.StringVar(&o.Agent, "agent", "", "give the command the state, login, API key and model of the agent `HOST` (default: by the command's name)")
	flags.StringSliceVar(&o.KeepEnv, "expose-env", nil, "let the command read the variable `NAME`, although it holds a credential")
	flags.UintSliceVar(&o.Ports, "expose-port", nil, "let the command reach `PORT` on this machine's loopback, undecided")
	flags.BoolVar(&o.OpenNetwork, "unfiltered-network", false, "enforce no rule on hosts; the agent then counts as unconfined")
	flags.BoolVar(&asInit, confine.InitFlag, false, "")
	_ = flags.MarkHidden(confine.InitFlag) // fails only for a flag that does not exist
	cli.Exclusive(cmd, "expose-port", "unfiltered-network")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Command, o.Ports = args, slices.Compact(slices.Sorted(slices.Values(o.Ports)))
		if len(o.Ports) > maxPorts || slices.ContainsFunc(o.Ports, func(port uint) bool { return port < 1024 || port > math.MaxUint16 }) {
			return fmt.Errorf("--expose-port takes at most %d ports, from 1024 to 65535", maxPorts)
		}
		if slices.Contains(o.KeepEnv, "AV_TOKEN") {
			return errors.New("AV_TOKEN cannot be exposed; a confined command needs no token to reach its store")
		}
		if asInit {
			return exitWith(confine.Init(o))
		}
		store, err := a.Here()
		if err != nil {
			return err
		}
		if !plan {
			return exitWith(confine.Run(cmd.Context(), store, o))
		}
		lines, err := confine.Describe(cmd.Context(), store, o)
		if err == nil {
			cli.Rows(a.Printer, lines, "", []string{"ACCESS", "WHAT", "WHY"}, func(l confine.Line) []string { return []string{l.Access, l.What, l.Why} })
		}
		return err
	}
	return cmd
}

func exitWith(status int, err error) error {
	if err == nil && status != 0 {
		return cli.Exit(status)
	}
	return err
}
