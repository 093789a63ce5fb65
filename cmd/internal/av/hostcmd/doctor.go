package hostcmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/install"
	"github.com/agentvector/agentvector/internal/api"
)

func (a app) doctor() *cobra.Command {
	return a.onHost(&cobra.Command{
		Use:   "doctor [HOST]",
		Short: "Test that the installed hooks guard this workspace",
		Long: `Send two calls through each installed hook, as its host would: one that must pass,
and one on the host's settings that must be denied. Both are recorded, and neither
is run. Then look for whatever would keep the host from running the hook, and name
what cannot be enforced there. Run it in the environment that the host runs in.

The exit status is 1 unless the guard is live.`,
		Example: "  av doctor\n  av doctor claude-code",
		Args:    cli.Args(0, 1),
	}, func(ctx context.Context, only *install.Host) error {
		r, err := a.examine(ctx, only)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			r.Live, r.Checks = false, append(r.Checks, install.Check{Name: "store", Level: install.Fail, Detail: err.Error()})
		}
		if a.JSON {
			a.Object(r)
		} else {
			a.printReport(r)
		}
		if !r.Live {
			return cli.Failed
		}
		return nil
	})
}

func (a app) examine(ctx context.Context, only *install.Host) (install.Report, error) {
	store, err := a.Store()
	if errors.Is(err, agentvector.ErrNoStore) {
		// A hook in the user's settings decides here too.
		if store = install.UserStore(only); store == "" {
			return install.Report{}, fmt.Errorf("%w for this directory; run av install HOST, or name one with --store", agentvector.ErrNoStore)
		}
	} else if err != nil {
		return install.Report{}, err
	}
	if store, err = api.Locate(store); err != nil {
		return install.Report{}, err
	}
	return install.Examine(ctx, store, only)
}

func (a app) printReport(r install.Report) {
	if r.Store != "" {
		a.Linef("Store      %s\nWorkspace  %s", r.Store, r.Workspace)
	}
	a.printChecks(r.Checks)
	for _, f := range r.Hosts {
		a.Linef("\n%s  %s", a.Paint(cli.Bold, f.Host), f.Settings)
		a.printChecks(f.Checks)
		for _, limit := range f.Limits {
			a.Linef("  %s  %s", a.Paint(cli.Dim, "limit"), limit)
		}
	}
	if r.Live {
		a.Linef("\n%s", a.Paint(cli.Green, "The guard is live."))
	} else {
		a.Linef("\n%s", a.Paint(cli.Red, "The guard is NOT live."))
	}
}

func (a app) printChecks(checks install.Checks) {
	styles := map[install.Level]cli.Style{install.OK: cli.Green, install.Warn: cli.Yellow, install.Fail: cli.Red}
	for _, c := range checks {
		a.Linef("  %s  %s", a.Paint(styles[c.Level], fmt.Sprintf("%-5s", c.Level)), c.Detail)
	}
}
