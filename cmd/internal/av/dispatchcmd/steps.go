package dispatchcmd

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

// stepFlag is a flag that gives an argument of an Action.
type stepFlag struct{ name, arg, usage string }

// releaseStep completes a command that proposes a kind, for a release that is given by its name or its file.
func (a app) releaseStep(kind string, cmd *cobra.Command, flags ...stepFlag) *cobra.Command {
	cmd.Long = cmd.Short + ".\nRELEASE is its name, or its YAML file. Give your token with --token-file."
	cmd.Args, cmd.ValidArgsFunction = cli.Args(1, 1), cli.YAMLFiles
	for _, flag := range flags {
		if cmd.Flags().String(flag.name, "", flag.usage); strings.Contains(cmd.Use, " --"+flag.name+" ") {
			cli.Require(cmd, flag.name)
		}
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		id, err := a.releaseNamed(args[0])
		if err != nil {
			return err
		}
		p := agentvector.Proposal{Kind: kind, Args: agentvector.Args{"release": id}}
		for _, flag := range flags {
			if f := cmd.Flag(flag.name); f.Changed {
				p.Args[flag.arg] = intake.Typed(f.Value.String())
			}
		}
		return a.asHolder(cmd.Context(), signers, func(k *agentvector.Kernel) error { return a.Settled(k.Propose(cmd.Context(), p)) })
	}
	return cmd
}

func (a app) releaseNamed(name string) (string, error) {
	if ext := strings.ToLower(filepath.Ext(name)); ext != ".yaml" && ext != ".yml" && name != cli.Standard {
		return name, nil
	}
	release, err := a.readRelease(name)
	return fmt.Sprint(release.Args["release"]), err
}

func (a app) depart() *cobra.Command {
	return a.releaseStep(dispatch.DepartKind, &cobra.Command{
		Use:     "depart RELEASE",
		Short:   "Record a departure, as the captain of a release with both signatures",
		Example: "  av dispatch depart release.yaml --token-file captain.token",
	})
}

func (a app) cancel() *cobra.Command {
	return a.releaseStep(dispatch.CancelKind, &cobra.Command{
		Use:     "cancel RELEASE --reason TEXT",
		Short:   "Cancel a release, and free its crew's hours",
		Example: "  av dispatch cancel AV101-0612 --reason 'fog at ZZBB' --token-file dispatcher.token",
	}, stepFlag{"reason", "reason", "record this `TEXT` as your reason"})
}

func (a app) close() *cobra.Command {
	return a.releaseStep(dispatch.CloseKind, &cobra.Command{
		Use:     "close RELEASE --block-out TIME --block-in TIME",
		Short:   "Record a flight's real times",
		Example: "  av dispatch close release.yaml --block-out '2026-06-12 1504Z' --block-in '2026-06-12 1651Z' --token-file dispatcher.token",
	},
		stepFlag{"block-out", "out", "it left the gate at `TIME`, such as '2026-06-12 1504Z'"},
		stepFlag{"block-in", "in", "it reached the gate at `TIME`"},
		stepFlag{"off-duty", "off_duty", "the crew went off duty at `TIME` (default crewduty.post_flight after --block-in)"})
}

func (a app) emergency() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "emergency [RELEASE] [--reason TEXT]",
		Short: "Record the captain's emergency authority, which nothing refuses",
		Long: `Record that the pilot in command has used emergency authority (14 CFR 91.3). Anyone may,
at any stage. RELEASE is its name, or its YAML file. With no token, it is recorded in
the name of the store's Steward.`,
		Example: "  av dispatch emergency AV101-0612 --reason 'smoke in the cabin' --token-file captain.token",
		Args:    cli.AnyArgs(0, 1), ValidArgsFunction: cli.YAMLFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			said := agentvector.Args{}
			if reason != "" {
				said["reason"] = strings.ToValidUTF8(reason, "\uFFFD")
			}
			if len(args) > 0 {
				if id, err := a.releaseNamed(args[0]); err == nil && kernel.ValidName(id) {
					said["release"] = id
				} else {
					a.Problemf("note: %s names no release that can be read, so the emergency is recorded without one", args[0])
				}
			}
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
				return a.Settled(k.Command(cmd.Context(), dispatch.EmergencyKind, said))
			})
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "record this `TEXT` as what happened")
	return cmd
}
