package base

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/ledger"
)

// reach is the flags that say which service to use in place of a store, and as whom.
type reach struct {
	url, secret, tokenFile, ca string

	// Service returns what the flags and the environment say. It has no URLs for a store.
	Service func() (agentvector.Service, error)
}

var reachFlags = []string{"url", "token", "token-file", "ca"}

const anywhere = "anywhere"

// Anywhere marks a command, and any below it, as one that can use a service or a token.
// Any other refuses those flags, and its help leaves them out.
func Anywhere(cmd *cobra.Command) *cobra.Command {
	cmd.Annotations = map[string]string{anywhere: anywhere}
	return cmd
}

func isAnywhere(cmd *cobra.Command) bool {
	return cmd != nil && (cmd.Annotations[anywhere] != "" || isAnywhere(cmd.Parent()))
}

func (a *App) addReachFlags() {
	flags := a.Root.PersistentFlags()
	flags.StringVar(&a.url, "url", "", "use the service at `URL`, or a cluster's URLs with commas between, in place of a store (default $AV_URL)")
	flags.StringVar(&a.secret, "token", "", "act as the holder of this `TOKEN` (for a service, default $AV_TOKEN)")
	flags.StringVar(&a.tokenFile, "token-file", "", "the same, with the token in `FILE`, which keeps it off the command line")
	flags.StringVar(&a.ca, "ca", "", "trust the certificates in `FILE` for the service, and not the system's (default $AV_CA)")
	a.Service = sync.OnceValues(a.readService) // since the token may come from standard input

	a.Admit = func(cmd *cobra.Command) error {
		a.secret = cli.Conceal(a.secret)
		if i := slices.IndexFunc(reachFlags, flags.Changed); i >= 0 && !isAnywhere(cmd) {
			return fmt.Errorf("this command works on this machine's own files, and takes no --%s", reachFlags[i])
		}
		return cmp.Or(cli.NotBoth(cmd, "token", "token-file"), cli.NotBoth(cmd, "url", "store"))
	}
	help := a.Root.HelpFunc()
	a.Root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		for _, name := range reachFlags {
			flags.Lookup(name).Hidden = cmd.HasParent() && !isAnywhere(cmd)
		}
		help(cmd, args)
	})
}

// Flagged reports whether a flag names the store or the service.
func (a *App) Flagged() bool { return a.url != "" || a.Root.PersistentFlags().Changed("store") }

// Asked reports whether a flag or the environment does.
func (a *App) Asked() bool { return a.Flagged() || a.Named() != "" || os.Getenv("AV_URL") != "" }

func (a *App) readService() (s agentvector.Service, err error) {
	urls := a.url
	if !a.Flagged() {
		if urls = os.Getenv("AV_URL"); urls != "" && a.Named() != "" {
			return s, errors.New("both AV_URL and AV_STORE are set; unset one, or give --url or --store")
		}
	}
	if s.Token = a.secret; a.tokenFile != "" {
		if s.Token, err = a.ReadText(a.tokenFile); err != nil {
			return s, errors.New(redact.Tokens(err.Error())) // it may be the token itself
		}
	}
	if s.Token = strings.TrimSpace(s.Token); s.Token == "" && a.tokenFile != "" {
		return s, errors.New("the token is empty")
	}
	if s.Token != "" && !ledger.IsToken(s.Token) {
		return s, ledger.ErrNotAToken
	}
	if urls == "" {
		return s, nil
	}
	s.URLs, s.Token = strings.Split(urls, ","), cmp.Or(s.Token, strings.TrimSpace(os.Getenv("AV_TOKEN")))
	if ca := cmp.Or(a.ca, os.Getenv("AV_CA")); ca != "" {
		text, err := a.ReadText(ca)
		if s.TLS = (&tls.Config{RootCAs: x509.NewCertPool()}); err == nil && !s.TLS.RootCAs.AppendCertsFromPEM([]byte(text)) {
			err = fmt.Errorf("%s holds no certificate in PEM", ca)
		}
		return s, err
	}
	return s, nil
}
