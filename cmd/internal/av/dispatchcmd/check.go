package dispatchcmd

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

func (a app) check() *cobra.Command {
	var policy, history, at string
	cmd := &cobra.Command{
		Use:   "check RELEASE.yaml",
		Short: "Show a release's arithmetic, and store and sign nothing",
		Long: `Show what is required, what is available, the margin and the rule for each check of a
release, and then every failure.

It judges under --policy. Without that, it uses the store's policy and State, so that
booked duty and waivers count. With no store, it uses a policy.yaml beside the release.
With a policy file, the crew's history is a history.csv beside the release, unless
--history names another. The time is --at, or else the file's key at, or else now.

Exit status: 0 if it is allowed, 1 after an error, 2 if it is denied, and 3 if it
would need a Steward's approval.`,
		Example:           "  av dispatch check examples/dispatch/release.yaml\n  av dispatch check release.yaml --at now --json",
		Args:              cli.Args(1, 1),
		ValidArgsFunction: cli.YAMLFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			release, err := a.readRelease(args[0])
			if err != nil {
				return err
			}
			clock := "the file's at"
			switch {
			case strings.EqualFold(at, "now"), at == "" && release.At.IsZero():
				release.At, clock = time.Now(), "now"
			case at != "":
				if release.At, err = units.Local(at); err != nil {
					return fmt.Errorf("--at: %q %w", at, err)
				}
				clock = "--at"
			}
			d, err := a.findDesk(cmd.Context(), policy, args[0])
			if err != nil {
				return err
			}
			if d.history = cmp.Or(history, d.history); d.history != "" {
				if err := a.Read(d.history, func(r io.Reader) error { return d.learn(cmd.Context(), r, release.At) }); err != nil {
					return err
				}
			}
			action, err := d.Action(cmd.Context(), intake.Proposal(release), standIn)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			sheet := dispatch.Work(d.State, action)
			// Nobody has signed, so nobody is awaited.
			sheet.Verdicts = slices.DeleteFunc(sheet.Verdicts, func(v kernel.Verdict) bool {
				return v.Code == kernel.Allowed.Code || dispatch.AwaitsSignature(v)
			})
			if a.JSON {
				a.Object(sheetObject(sheet, d, action))
			} else {
				a.Linef("%s", a.Paint(cli.Bold, "Release "+dispatch.Headline(action.Args)))
				a.Linef("Judged at %s (%s), under %s", kernel.FormatTime(action.Time), clock, d.basis())
				a.worksheet(sheet.Lines)
				a.conclude(sheet)
			}
			return cli.ExitFor(sheet.Decision)
		},
	}
	cmd.Flags().StringVar(&policy, "policy", "", "use the policy in `FILE`, and not the store")
	cmd.Flags().StringVar(&history, "history", "", "count the crew's duty in this CSV `FILE`")
	cmd.Flags().StringVar(&at, "at", "", "judge at `TIME`, such as '2026-06-12 1420Z', or now")
	return cmd
}

func (d *desk) basis() string {
	basis := d.Source
	if d.Source == base.TheStore {
		basis += "'s policy, bookings and waivers"
	}
	if d.history != "" {
		basis += ", with " + d.history
	}
	return basis
}
