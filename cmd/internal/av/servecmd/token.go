package servecmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// shortID is as much of a token's ID as is shown, and enough to revoke it by.
const shortID = 12

func (a app) token() *cobra.Command {
	return cli.Group(&cobra.Command{Use: "token", Short: "Make, list and revoke bearer tokens"}, a.createToken(), a.listTokens(), a.revokeToken())
}

func (a app) createToken() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Make a token, and print it once",
		Long: `Make a token whose holder is the actor NAME, and print it alone on standard output.
The store keeps only its digest, so it cannot be shown again.

  agent    proposes as NAME (the default)
  steward  also approves, halts, changes the policy, makes tokens and reads everything
  auditor  reads everything, and alone proposes nothing
  gateway  proposes as any actor that it names

Any role that the policy names can be given too.`,
		Example: "  av token create agent-1 > agent-1.token\n  av token create dana --role steward --for 30d",
		Args:    cli.Args(1, 1),
	}
	roles := cmd.Flags().StringSlice("role", nil, "give it this `ROLE`; repeat for more")
	var ttl time.Duration
	cli.DurationVar(cmd, &ttl, "for", 0, "let it expire after `DURATION`, such as 12h or 90d")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			token, err := k.CreateToken(cmd.Context(), args[0], ttl, *roles...)
			if refusal, ok := errors.AsType[*agentvector.Refusal](err); ok {
				// Not on standard output, which is likely on its way to a token's file.
				a.Problemf("%s [%s]", refusal.Decision.Reason, refusal.Decision.Code)
				return cli.Denied
			} else if err == nil {
				a.Done(map[string]string{"token": token, "id": kernel.Of(token).Digest(), "name": args[0]}, "%s", token)
			}
			return err
		})
	}
	return cmd
}

func (a app) listTokens() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the tokens in force, without their secrets",
		Example: "  av token list",
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
				tokens, err := k.Tokens(cmd.Context())
				if err == nil {
					cli.Rows(a.Printer, tokens, "No token is in force.", []string{"ID", "NAME", "ROLES", "SINCE", "EXPIRES"}, tokenRow)
				}
				return err
			})
		},
	}
}

func tokenRow(t agentvector.Token) []string {
	expires := "never"
	if !t.Expires.IsZero() {
		expires = t.Expires.Format(time.RFC3339)
	}
	return []string{fmt.Sprintf("%.*s", shortID, t.ID), t.Name, strings.Join(t.Roles, ","), fmt.Sprint("Event ", t.Since), expires}
}

func (a app) revokeToken() *cobra.Command {
	return &cobra.Command{
		Use:     "revoke (NAME | ID)",
		Short:   "Revoke every token with a name, or one by its ID",
		Long:    "Revoke every token with a name, or one by the ID that av token list shows, or by its\nsecret. The last Steward's token cannot be revoked.",
		Example: "  av token revoke agent-1",
		Args:    cli.Args(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			which := args[0]
			if ledger.IsToken(which) {
				which = kernel.Of(cli.Conceal(which)).Digest()
			}
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
				tokens, err := k.Tokens(cmd.Context())
				if err != nil {
					return err
				}
				tokens = slices.DeleteFunc(tokens, func(t agentvector.Token) bool {
					return t.Name != which && (len(which) < shortID || !strings.HasPrefix(t.ID, strings.ToLower(which)))
				})
				if len(tokens) == 0 {
					return fmt.Errorf("no token in force has the name or ID %q; av token list shows them", redact.Tokens(which))
				}
				s, err := a.Service()
				if err != nil {
					return err
				}
				if s.URLs == nil && slices.ContainsFunc(tokens, a.isStewardKey) {
					return fmt.Errorf("that is the token in the store's %s, without which av halt and av approve would not work here; "+
						"first write another Steward's token into that file, on every node", ledger.KeyFile)
				}
				// The caller's own goes last, since nothing can be revoked without it.
				if own := slices.IndexFunc(tokens, func(t agentvector.Token) bool { return t.ID == kernel.Of(s.Token).Digest() }); own >= 0 {
					tokens[own], tokens[len(tokens)-1] = tokens[len(tokens)-1], tokens[own]
				}
				for _, t := range tokens {
					d, err := k.RevokeToken(cmd.Context(), t.ID)
					if err := a.Report(d, err, fmt.Sprintf("Revoked %.*s, a token of %s", shortID, t.ID, t.Name)); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}

func (a app) isStewardKey(t agentvector.Token) bool {
	dir, _ := a.Store() // it is open
	key, err := ledger.StewardKey(vfs.Default, dir)
	return err == nil && t.ID == kernel.Of(key).Digest()
}
