package servecmd

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/webhook"
	"github.com/agentvector/agentvector/internal/service"
)

func (a app) serve() *cobra.Command {
	var c service.Config
	var peers string
	cmd := &cobra.Command{
		Use:   "serve [--listen ADDR]",
		Short: "Serve the store over HTTP, alone or as a node of a cluster",
		Long: `Serve the store over HTTP, on its unix socket and at --listen, until a signal or av stop.
Each caller needs a token from av token create. GET /openapi.yaml describes the interface.

Plain HTTP is for loopback alone. Logs go to standard error, as JSON unless that is a terminal.`,
		Example: "  av serve --listen 127.0.0.1:7400\n  av serve --listen :7400 --tls-cert cert.pem --tls-key key.pem",
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if c.Store, err = a.Here(); err != nil {
				return err
			}
			c.Options = base.NodeOptions()
			if c.Options.Listen, c.Log = peers, slog.New(slog.NewJSONHandler(os.Stderr, nil)); !a.JSON && cli.IsTerminal(os.Stderr) {
				c.Log = slog.New(slog.NewTextHandler(os.Stderr, nil))
			}
			// The hooks' daemon may hold the store. The next one will use this service.
			release, _, err := hooks.Evict(cmd.Context(), c.Store)
			if err != nil {
				return err
			}
			defer release()
			c.Started = func(url string) {
				release()
				if a.JSON {
					a.Object(running{URL: url, PID: os.Getpid(), Store: c.Store})
					_ = a.Flush() // Run reports its error
				}
			}
			c.Beside = func(ctx context.Context, k *agentvector.Kernel, store string) {
				stop := webhook.Start(ctx, k, store)
				<-ctx.Done()
				if err := stop(); err != nil {
					c.Log.Warn("webhook", "error", err)
				}
			}
			return service.Run(cmd.Context(), c)
		},
	}
	cmd.Flags().StringVar(&c.Listen, "listen", "", "also serve at this `HOST:PORT`")
	cmd.Flags().StringVar(&c.CertFile, "tls-cert", "", "serve HTTPS with the certificate chain in `FILE`")
	cmd.Flags().StringVar(&c.KeyFile, "tls-key", "", "and its key in `FILE`")
	cmd.Flags().StringVar(&peers, "peer-listen", "", "for a node: listen for the others at this `HOST:PORT`, if not at its address")
	return cmd
}

// running is a process that serves a store.
type running struct {
	URL    string `json:"url,omitempty"`
	PID    int    `json:"pid"`
	Store  string `json:"store"`
	Leader *bool  `json:"leader,omitzero"`
}

func (a app) stop() *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "End av serve, and the hooks' daemon",
		Long:    "End the store's av serve and its hooks' daemon, once they have answered the calls under way.\nThe next hook starts a new daemon.",
		Example: "  av stop",
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := a.Here()
			if err != nil {
				return err
			}
			release, hadDaemon, err := hooks.Evict(cmd.Context(), dir)
			if err != nil {
				return err
			}
			defer release()
			what := "service"
			if err = service.Stop(cmd.Context(), dir); hadDaemon && errors.Is(err, service.ErrNotRunning) {
				what, err = "hooks' daemon", nil
			}
			if err == nil {
				a.Done(map[string]any{"stopped": true, "store": dir}, "Stopped the %s of %s", what, dir)
			}
			return err
		},
	}
}
