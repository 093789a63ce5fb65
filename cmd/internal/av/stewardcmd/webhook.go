package stewardcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/webhook"
)

func (a app) webhook() *cobra.Command {
	command := func(use, short, example string, args int, run func(ctx context.Context, k *agentvector.Kernel, store string, args []string) error) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Example: "  av webhook " + example, Args: cli.Args(args, args),
			RunE: func(cmd *cobra.Command, args []string) error {
				dir, err := a.Here()
				if err != nil {
					return err
				}
				return a.OpenDir(cmd.Context(), dir, func(k *agentvector.Kernel) error { return run(cmd.Context(), k, dir, args) })
			},
		}
	}
	return cli.Group(&cobra.Command{
		Use:   "webhook",
		Short: "Send escalations, halts and notices to a URL",
		Long: `Send escalations, halts and the notices that matter to a URL, as JSON that is signed as Standard
Webhooks has it. They go in order and at least once, and no decision waits for them.

They are sent while av serve, av console, av confine, av mcp or the hooks' daemon runs on the store.`,
	},
		command("set URL", "Set the URL, and print a new signing secret once", "set https://hooks.example.com/av > webhook.secret", 1, a.setWebhook),
		command("show", "Show where it sends, and what is unsent", "show", 0, a.showWebhook),
		command("test", "Send a test message now", "test", 0, a.testWebhook),
		command("remove", "Stop sending", "remove", 0, a.removeWebhook))
}

func (a app) setWebhook(ctx context.Context, k *agentvector.Kernel, store string, args []string) error {
	secret, err := webhook.Set(ctx, k, store, cli.Conceal(args[0]))
	if err != nil {
		return err
	}
	if a.Done(map[string]string{"secret": secret}, "%s", secret); !a.JSON {
		a.Warnf("Give this secret to the receiver, to check signatures with. It is not shown again.")
	}
	return nil
}

func (a app) showWebhook(ctx context.Context, k *agentvector.Kernel, store string, _ []string) error {
	s, err := webhook.Show(ctx, k, store)
	if err != nil {
		return err
	}
	if a.JSON {
		a.Object(s)
		return nil
	}
	a.Linef("Sends to  %s", s.Origin)
	a.Linef("Unsent    %s after Event %d", cli.Count(s.Unsent, "notification"), s.Through)
	if s.Problem != "" {
		a.Linef("Last try  %s", a.Paint(cli.Red, s.Problem))
	}
	return nil
}

func (a app) testWebhook(ctx context.Context, k *agentvector.Kernel, store string, _ []string) error {
	err := webhook.Test(ctx, k, store)
	if err == nil {
		a.Done(map[string]bool{"delivered": true}, "The receiver took the test message")
	}
	return err
}

func (a app) removeWebhook(_ context.Context, _ *agentvector.Kernel, store string, _ []string) error {
	err := webhook.Remove(store)
	if err == nil {
		a.Done(map[string]bool{"removed": true}, "Removed the webhook")
	}
	return err
}
