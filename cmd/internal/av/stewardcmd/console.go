package stewardcmd

import (
	"bufio"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/console"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/internal/service"
)

type consoleFlags struct {
	listen, certFile, keyFile string
	link                      bool
}

func (a app) console() *cobra.Command {
	var f consoleFlags
	cmd := &cobra.Command{
		Use:   "console [--listen ADDR]",
		Short: "Approve, watch and halt from a browser",
		Long: `Serve the Steward's page until a signal: the approval queue, budgets, decisions and a halt switch.

On a terminal it prints a link that signs you in once, and another whenever you press Enter.
Any Steward's token signs in too. Plain HTTP is for loopback alone.`,
		Example: "  av console\n  av console --listen :7411 --tls-cert cert.pem --tls-key key.pem",
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("token") {
				return errors.New("the agent may read a command line or a shell's history; give the Steward's token with --token-file")
			}
			// This process may come to hold the store, and no agent gets a decision while that is suspended.
			signal.Ignore(syscall.SIGTSTP, syscall.SIGTTIN)
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error { return a.serveConsole(cmd.Context(), k, f) })
		},
	}
	// A port that nobody can foresee has had no page of the agent's on it, to leave a service worker behind.
	cmd.Flags().StringVar(&f.listen, "listen", "", "serve at this `HOST:PORT` (default a free port on 127.0.0.1)")
	cmd.Flags().StringVar(&f.certFile, "tls-cert", "", "serve HTTPS with the certificate chain in `FILE`")
	cmd.Flags().StringVar(&f.keyFile, "tls-key", "", "and its key in `FILE`")
	cmd.Flags().BoolVar(&f.link, "link", false, "print the one-time link even if the output is not a terminal")
	return cmd
}

func (a app) serveConsole(ctx context.Context, k *agentvector.Kernel, f consoleFlags) error {
	reach, err := a.Service()
	var store string
	if err == nil && reach.URLs == nil {
		store, err = a.Here()
	}
	if err != nil {
		return err
	}
	listener, url, err := service.Listen(f.listen, f.certFile, f.keyFile)
	if err != nil {
		return err
	}
	defer listener.Close()
	var cert *x509.Certificate
	if f.certFile != "" {
		pair, err := service.LoadKeyPair(f.certFile, f.keyFile)
		if err != nil {
			return err
		}
		if cert, url = pair.Leaf, secureURL(pair.Leaf, f.listen, listener.Addr()); url == "" {
			return fmt.Errorf("%s has no name that a browser could ask for; give it one, or --listen a name that its wildcard covers", f.certFile)
		}
	}
	url += "/"

	page, terminal := console.New(k, store, cert), cli.IsTerminal(os.Stdout)
	announce := func() (err error) {
		// Elsewhere than on a terminal, it might land in a log that the agent can read.
		var link string
		if token := reach.Token; terminal || f.link {
			if token == "" {
				token, err = ledger.StewardKey(vfs.Default, store)
			}
			if err == nil {
				link, err = page.Link(ctx, token)
			}
			if err != nil && f.link {
				return fmt.Errorf("no link can be made: %w", err)
			} else if err != nil {
				a.Problemf("no link can be made: %s", err.Error())
			}
		}
		a.printConsole(url, link, terminal)
		return a.Flush()
	}
	if err := announce(); err != nil {
		return err
	}
	if store != "" {
		defer a.Notify(ctx, k, store)()
	}
	server, failed, again := api.NewServer(page), make(chan error, 1), make(chan struct{})
	defer api.Shutdown(server)
	go func() { failed <- server.Serve(listener) }()
	if terminal && cli.IsTerminal(os.Stdin) {
		go func() {
			for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
				again <- struct{}{}
			}
		}()
	}
	for err == nil {
		select {
		case <-again:
			err = announce()
		case err = <-failed:
		case <-ctx.Done():
			return nil
		}
	}
	return err
}

func (a app) printConsole(url, link string, terminal bool) {
	switch {
	case a.JSON && link == "":
		a.Object(map[string]any{"url": url, "pid": os.Getpid()})
	case a.JSON:
		a.Object(map[string]any{"url": url, "pid": os.Getpid(), "link": url + link})
	case link == "":
		a.Linef("The console is at %s\nSign in with a Steward's token, which av token create NAME --role steward makes.", url)
	default:
		a.Linef("Open this link within %.0f minutes. It signs you in, once.\n\n  %s\n", console.LinkLife.Minutes(), url+link)
		if terminal {
			a.Linef("Press Enter for another, or Ctrl-C to stop.")
		}
	}
}

// secureURL has a name that the certificate is for, since the console answers to no other.
func secureURL(cert *x509.Certificate, listen string, bound net.Addr) string {
	asked, _, _ := net.SplitHostPort(listen)
	_, port, _ := net.SplitHostPort(bound.String())
	names := append([]string{asked}, cert.DNSNames...)
	for _, ip := range cert.IPAddresses {
		names = append(names, ip.String())
	}
	for _, name := range names {
		if !strings.Contains(name, "*") && cert.VerifyHostname(name) == nil {
			return "https://" + net.JoinHostPort(name, port)
		}
	}
	return ""
}
