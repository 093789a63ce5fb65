package av

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/webhook"
)

func (a app) webhook() *cobra.Command {
	command := func(use, short string, args int, run func(ctx context.Context, k *agentvector.Kernel, store string, args []string) error) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: cli.Args(args, args), ValidArgsFunction: cobra.NoFileCompletions,
			RunE: func(cmd *cobra.Command, args []string) error {
				dir, err := a.here()
				if err != nil {
					return err
				}
				return a.openDir(cmd.Context(), dir, func(k *agentvector.Kernel) error { return run(cmd.Context(), k, dir, args) })
			},
		}
	}
	return group(&cobra.Command{
		Use:   "webhook",
		Short: "Send escalations, halts and notices to a URL",
		Long: `Send escalations, halts and the notices that matter to a URL, as JSON that is signed as Standard
Webhooks has it. They go in order and at least once, and no decision waits for them.

They are sent while av serve, av console, av confine, av mcp or the hooks' daemon runs on the store.`,
	},
		command("set URL", "Set the URL, and print a new signing secret once", 1, a.setWebhook),
		command("show", "Show where it sends, and what is unsent", 0, a.showWebhook),
		command("test", "Send a test message now", 0, a.testWebhook),
		command("remove", "Stop sending", 0, a.removeWebhook))
}

func (a app) setWebhook(ctx context.Context, k *agentvector.Kernel, store string, args []string) error {
	secret, err := webhook.Set(ctx, k, store, conceal(args[0]))
	if err != nil {
		return err
	}
	if a.done(map[string]string{"secret": secret}, "%s", secret); !a.JSON {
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
		a.done(map[string]bool{"delivered": true}, "The receiver took the test message")
	}
	return err
}

func (a app) removeWebhook(_ context.Context, _ *agentvector.Kernel, store string, _ []string) error {
	err := webhook.Remove(store)
	if err == nil {
		a.done(map[string]bool{"removed": true}, "Removed the webhook")
	}
	return err
}

// notify delivers a store's notifications until its result is called, which must be before k closes.
func (a app) notify(ctx context.Context, k *agentvector.Kernel, store string) func() {
	stop := webhook.Start(ctx, k, store)
	return func() {
		if err := stop(); err != nil {
			a.Warnf("av: %s", err.Error())
		}
	}
}
