package av

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/ledger"
)

// reach is the flags that say which service to use in place of a store, and as whom.
type reach struct {
	flags                      *pflag.FlagSet
	url, secret, tokenFile, ca string
}

func addReachFlags(root *cobra.Command) *reach {
	r := &reach{flags: root.PersistentFlags()}
	r.flags.StringVar(&r.url, "url", "", "use the service at `URL`, or a cluster's URLs with commas between, in place of a store (default $AV_URL)")
	r.flags.StringVar(&r.secret, "token", "", "act as the holder of this `TOKEN` (for a service, default $AV_TOKEN)")
	r.flags.StringVar(&r.tokenFile, "token-file", "", "the same, with the token in `FILE`, which keeps it off the command line")
	r.flags.StringVar(&r.ca, "ca", "", "trust the certificates in `FILE` for the service, and not the system's (default $AV_CA)")
	root.MarkFlagsMutuallyExclusive("token", "token-file")
	root.MarkFlagsMutuallyExclusive("url", "store")
	root.PersistentPreRun = func(*cobra.Command, []string) { r.secret = conceal(r.secret) }
	return r
}

// conceal returns a copy of a flag's value, and blots it out of the command
// line, which any process can read for as long as this one runs. The value
// still points into the arguments' own memory.
func conceal(value string) string {
	secret := strings.Clone(value)
	copy(unsafe.Slice(unsafe.StringData(value), len(value)), strings.Repeat("*", len(value)))
	return secret
}

// urls returns the service's, or "" if a store is meant. A flag outranks the environment.
func (r *reach) urls() (string, error) {
	switch url := os.Getenv("AV_URL"); {
	case r.flags.Changed("url") && r.url == "":
		return "", errors.New("the URL is empty")
	case r.url != "" || r.flags.Changed("store"):
		return r.url, nil
	case url != "" && os.Getenv("AV_STORE") != "":
		return "", errors.New("both AV_URL and AV_STORE are set; unset one, or give --url or --store")
	default:
		return url, nil
	}
}

// service returns what the flags and the environment say. It has no URLs for a store.
func (r *reach) service() (s agentvector.Service, err error) {
	urls, err := r.urls()
	if err != nil {
		return s, err
	}
	if s.Token = r.secret; r.tokenFile != "" {
		if s.Token, err = cli.ReadText(r.tokenFile); err != nil {
			return s, errors.New(redact.Tokens(err.Error())) // it may be the token itself
		}
	}
	if s.Token = strings.TrimSpace(s.Token); s.Token == "" && (r.flags.Changed("token") || r.flags.Changed("token-file")) {
		return s, errors.New("the token is empty")
	}
	if s.Token != "" && !ledger.IsToken(s.Token) {
		return s, ledger.ErrNotAToken
	}
	if urls == "" {
		return s, nil
	}
	s.URLs, s.Token = strings.Split(urls, ","), cmp.Or(s.Token, strings.TrimSpace(os.Getenv("AV_TOKEN")))
	if ca := cmp.Or(r.ca, os.Getenv("AV_CA")); ca != "" {
		text, err := cli.ReadText(ca)
		if s.TLS = (&tls.Config{RootCAs: x509.NewCertPool()}); err == nil && !s.TLS.RootCAs.AppendCertsFromPEM([]byte(text)) {
			err = fmt.Errorf("%s holds no certificate in PEM", ca)
		}
		return s, err
	}
	return s, nil
}

// onlyHere refuses --url for a command that needs the store itself.
func (r *reach) onlyHere() error {
	if r.flags.Changed("url") {
		return errors.New("this command works on a store, on its own machine, and takes no --url")
	}
	return nil
}

// here returns the store, for a command that needs the store itself.
func (a app) here() (string, error) {
	dir, err := a.Store()
	if err = cmp.Or(a.onlyHere(), err); err != nil {
		return "", err
	}
	return api.Locate(dir)
}
