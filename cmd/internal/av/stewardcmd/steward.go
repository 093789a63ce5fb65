package stewardcmd

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
)

// stewardCall is a method such as Kernel.Approve: it takes a subject and a note.
type stewardCall func(*agentvector.Kernel, context.Context, string, string) (agentvector.Decision, error)

func addNoteFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("note", "", "record this `TEXT` with the command")
}

func (a app) halt() *cobra.Command {
	return a.switching(&cobra.Command{
		Use:     "halt [ACTOR]",
		Short:   "Deny everything, for one actor or for everyone",
		Long:    "Deny everything that an actor proposes, or that anyone does, until av resume.\nReceipts, readings and the Steward's commands still pass.",
		Example: "  av halt\n  av halt agent-1 --note 'it is looping'",
	}, (*agentvector.Kernel).Halt, "Halted %s")
}

func (a app) resume() *cobra.Command {
	return a.switching(&cobra.Command{
		Use:     "resume [ACTOR]",
		Short:   "Lift a halt",
		Long:    "Lift the halt on an actor, or the one on everyone. Each halt stands until it is lifted\nby its own name.",
		Example: "  av resume\n  av resume agent-1",
	}, (*agentvector.Kernel).Resume, "Lifted the halt on %s")
}

func (a app) switching(cmd *cobra.Command, call stewardCall, done string) *cobra.Command {
	note := addNoteFlag(cmd)
	flag := cmd.Flags().String("actor", "", "the same as `ACTOR`")
	cmd.Args = cli.Args(0, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("actor") {
			args = append(args, *flag)
		}
		if len(args) > 1 {
			return cli.Usagef(cmd, "name one actor, or none for everyone")
		}
		actor := cmp.Or(args...)
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			d, err := call(k, cmd.Context(), actor, *note)
			return a.Report(d, err, fmt.Sprintf(done, cmp.Or(actor, "everyone")))
		})
	}
	return cmd
}

func (a app) reset() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "reset NAME",
		Short:   "Reset a budget or a gauge",
		Long:    "Forget a budget's spending, or a gauge's readings, which returns it to normal.\nTo raise a budget instead, change the policy.",
		Example: "  av reset daily --actor agent-1",
		Args:    cli.Args(1, 1),
	}
	actor := cmd.Flags().String("actor", "", "reset only this `ACTOR`'s spending")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			d, err := k.Reset(cmd.Context(), args[0], *actor)
			return a.Report(d, err, "Reset "+args[0])
		})
	}
	return cmd
}

func (a app) steward() *cobra.Command {
	return &cobra.Command{
		Use:   "steward KIND [KEY=VALUE]...",
		Short: "Take any other action as the Steward",
		Long: `Take one action with the Steward's key: record a fact, a consent or an agreement, promote
a model, place a body, revoke a grant. A list or a map is written as in YAML.`,
		Example: `  av steward persistence.set class=order key=A-1001 value=open
  av steward sovereignty.agree destination=mailer agreement=scc ttl=365d
  av steward delegation.narrow child=scout 'kinds=[search]'`,
		Args: cli.Args(1, cli.Many),
		RunE: func(cmd *cobra.Command, words []string) error {
			args, err := intake.Words(words[1:])
			if err != nil {
				return err
			}
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
				d, err := k.Command(cmd.Context(), words[0], args)
				return a.Report(d, err, "Recorded "+words[0])
			})
		},
	}
}
