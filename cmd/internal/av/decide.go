package av

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

const proposalHelp = `
Proposals are JSON Lines, from FILE or standard input:

  {"actor":"agent-1","kind":"shell.exec","args":{"command":"go test ./..."}}
  {"actor":"agent-1","kind":"file.write","args":{"path":"notes.md"},"id":"retry-safe"}

Vigil's kinds are shell.exec, file.read, file.write, file.delete, net.fetch,
browser.navigate, browser.submit, browser.download, model.call, resource.spend,
resource.gauge and receipt. A custom policy declares its own. A bad line gets an
error, and the rest are still decided.

Exit status: 0 if all are allowed, 1 after an error, else 2 after a denial, else 3
after an escalation.`

func (a app) decide() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "decide [FILE]",
		Short:   "Decide proposals, and record each decision",
		Long:    "Decide proposals in order, answering each as soon as its decision is durable.\n" + proposalHelp,
		Example: "  av decide examples/vigil/actions.jsonl\n  my-agent | av decide --json",
		Args:    cli.Args(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.proposals(args, func(input io.Reader) error {
				return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
					return a.Stream(cmd.Context(), input, base.Decider(k, dryRun), nil)
				})
			})
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what each would get now, and record and charge nothing")
	return cmd
}

func (a app) check() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check (--domain vigil [--workspace DIR] | --policy FILE) [FILE]",
		Short: "Try proposals against a policy, and store nothing",
		Long: `Decide proposals as av decide would in a new store, but in memory.

A proposal may state its time, as "at":"2027-01-31T09:00:00Z", which then holds
for those after it, and its principal, as "principal":{"name":"ops","roles":["steward"]}.
` + proposalHelp,
		Example: `  echo '{"actor":"a","kind":"file.read","args":{"path":".env"}}' | av check --domain vigil`,
		Args:    cli.Args(0, 1),
	}
	flags := base.AddPolicyFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		policy, err := a.Policy(flags)
		if err != nil {
			return err
		}
		// The first Event is at the clock's zero, so any stated time comes after it.
		clock := new(agentvector.Clock)
		k, err := agentvector.InMemory(policy, clock)
		if err != nil {
			return err
		}
		defer k.Close()
		if err := a.LearnFrom(cmd.Context(), k); err != nil {
			return err
		}
		var stated time.Time
		return a.proposals(args, func(input io.Reader) error {
			return a.Stream(cmd.Context(), input, func(ctx context.Context, p agentvector.Proposal) (agentvector.Decision, error) {
				if clock.Set(time.Now()); p.At.IsZero() {
					p.At = stated
				}
				d, err := k.Propose(ctx, p)
				if err == nil {
					stated = p.At
				}
				return d, err
			}, nil)
		})
	}
	return cmd
}

// proposals reads the file that is named, or else standard input.
func (a app) proposals(args []string, read func(io.Reader) error) error {
	name := cmp.Or(append(args, cli.Standard)...)
	if ext := strings.ToLower(filepath.Ext(name)); ext == ".yaml" || ext == ".yml" {
		return fmt.Errorf("%s is YAML, and proposals are JSON Lines; a policy goes with av check --policy or av policy apply, "+
			"a flight release with av dispatch, and a story's world with av chronicle", name)
	}
	return a.Read(name, read)
}
