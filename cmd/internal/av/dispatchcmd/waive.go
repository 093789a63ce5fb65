package dispatchcmd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

func (a app) waive() *cobra.Command {
	var reason string
	var decline bool
	cmd := &cobra.Command{
		Use:   "waive RELEASE.yaml CHECK --reason TEXT",
		Short: "Take the next step of a company margin's waiver",
		Long: `Take the next step of a waiver: the dispatcher requests it, a chief pilot endorses it,
and the captain accepts it. Each uses their own token and the same release.

CHECK is the code that av dispatch check shows for the failure, with or without "dispatch.".
Only a company margin can be waived.`,
		Example: "  av dispatch waive release.yaml duty_buffer --reason 'last leg home' --token-file dispatcher.token",
		Args:    cli.Args(2, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return cli.YAMLFiles(cmd, args, typed)
			}
			return dispatch.Waivable(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			release, err1 := a.readRelease(args[0])
			check, err2 := checkNamed(args[1])
			if err := errors.Join(err1, err2); err != nil {
				return err
			}
			p := agentvector.Proposal{Kind: dispatch.DeclineKind, Args: agentvector.Args{"release": release.Args, "check": check, "reason": reason}}
			return a.asHolder(cmd.Context(), signers, func(k *agentvector.Kernel) (err error) {
				if !decline {
					if p.Kind, err = nextRung(cmd.Context(), k, p); err != nil {
						return err
					}
				}
				return a.Settled(k.Propose(cmd.Context(), p))
			})
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "record this `TEXT` as your reason")
	cmd.Flags().BoolVar(&decline, "decline", false, "refuse the waiver, as a chief pilot or the captain")
	cli.Require(cmd, "reason")
	return cmd
}

// checkNamed lets a regulatory minimum through, so that the attempt to waive it is refused on the record.
func checkNamed(typed string) (string, error) {
	name := dispatch.Name + "." + strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(typed), "-", "_"), dispatch.Name+".")
	if !slices.ContainsFunc(kernel.Codes(), func(c *kernel.Code) bool { return c.Name == name }) {
		return "", spell.Unknown("check", name, dispatch.Waivable())
	}
	return name, nil
}

// nextRung finds the holder's step by dry runs, since a token may not be allowed to read State.
// If no step would be allowed, it returns the one whose refusal says most.
func nextRung(ctx context.Context, k *agentvector.Kernel, p agentvector.Proposal) (string, error) {
	own := ""
	for _, p.Kind = range []string{dispatch.RequestKind, dispatch.EndorseKind, dispatch.AcceptKind} {
		switch d, err := k.Check(ctx, p); {
		case err != nil:
			return "", err
		case d.Code == "kernel.needs_role":
		case d.Code != "dispatch.wrong_rung":
			return p.Kind, nil
		default:
			own = p.Kind
		}
	}
	return cmp.Or(own, dispatch.RequestKind), nil
}
