package av

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/examples"
	"github.com/agentvector/agentvector/internal/intake/spell"
)

func (a app) demo() *cobra.Command {
	return &cobra.Command{
		Use:   "demo [DOMAIN]",
		Short: "Put an example agent through a real store, then replay it",
		Long: `Decide the actions in examples/DOMAIN/actions.jsonl under examples/DOMAIN/policy.yaml,
then replay the log. None of the actions is run. The demo plays the Steward, and
approves an escalation that has the label "demo":"approve".

The store is temporary. To keep it and look at it afterwards, name a new one with --store.`,
		Args:      cli.Args(0, 1),
		ValidArgs: domainNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			domain := strings.ToLower(cmp.Or(append(args, domainlaws.Vigil.Name)...))
			if domainlaws.Named(domain) == nil {
				return spell.Unknown("domain", domain, domainNames())
			}
			scratch, err := os.MkdirTemp("", "av-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(scratch)
			// Only the flag: $AV_STORE names a store that is in real use.
			store := cmp.Or(cmd.Flag("store").Value.String(), filepath.Join(scratch, "store"))
			return a.play(cmd.Context(), domain, filepath.Join(scratch, "app"), store)
		},
	}
}

func (a app) play(ctx context.Context, domain, workspace, store string) error {
	policy, err1 := examples.Files.ReadFile(domain + "/policy.yaml")
	actions, err2 := examples.Files.ReadFile(domain + "/actions.jsonl")
	if err := errors.Join(err1, err2, os.Mkdir(workspace, 0o700)); err != nil {
		return err
	}
	if err := agentvector.Init(store, agentvector.Policy{YAML: string(policy), Workspace: workspace}); err != nil {
		return err
	}

	a.narrate("Deciding examples/" + domain + "/actions.jsonl into a new store. Nothing is run.")
	err := openDir(ctx, store, func(k *agentvector.Kernel) error {
		return a.stream(ctx, bytes.NewReader(actions), k.Propose, func(d agentvector.Decision) error {
			if d.Outcome != agentvector.Escalate || d.Action.Labels.Get("demo").Text() != "approve" {
				return nil
			}
			approval, err := k.Approve(ctx, d.Approval, "")
			if err == nil {
				a.answer(0, approval, nil)
			}
			return err
		})
	})
	// Denials and escalations are what the demo is there to show.
	if err != nil && !errors.Is(err, cli.Denied) && !errors.Is(err, cli.Escalated) {
		return err
	}

	a.narrate("\nReplaying the log from disk.")
	if err := a.Verify(ctx, store); err != nil {
		return err
	}
	a.narrate("\nTo try your own: av check --policy examples/" + domain + "/policy.yaml FILE")
	return nil
}

func (a app) narrate(text string) {
	if !a.JSON {
		a.Linef("%s", cli.Styled(text))
	}
}
