package av

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake/units"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

var yamlFiles = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)

func (a app) dispatchCheck() *cobra.Command {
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
		ValidArgsFunction: yamlFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			release, err := readRelease(args[0])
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
			d, usual, err := a.findDesk(cmd.Context(), policy, args[0])
			if file := cmp.Or(history, usual); err == nil && file != "" {
				err = d.learn(cmd.Context(), file, release.At)
			}
			if err != nil {
				return err
			}
			action, err := d.action(cmd.Context(), release)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			sheet := dispatch.Work(d.state, action)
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
			return exitFor(sheet.Decision)
		},
	}
	cmd.Flags().StringVar(&policy, "policy", "", "use the policy in `FILE`, and not the store")
	cmd.Flags().StringVar(&history, "history", "", "count the crew's duty in this `CSV` file")
	cmd.Flags().StringVar(&at, "at", "", "judge at `TIME`, such as '2026-06-12 1420Z', or now")
	// These fail only for a flag that does not exist.
	_ = cmd.MarkFlagFilename("policy", "yaml", "yml")
	_ = cmd.MarkFlagFilename("history", "csv")
	return cmd
}

func (d *desk) basis() string {
	basis := d.source
	if d.source == theStore {
		basis += "'s policy, bookings and waivers"
	}
	if d.history != "" {
		basis += ", with " + d.history
	}
	return basis
}

func (a app) worksheet(lines []dispatch.Line) {
	for len(lines) > 0 {
		n := 1
		for n < len(lines) && lines[n].Module == lines[0].Module {
			n++
		}
		a.moduleSheet(lines[:n])
		lines = lines[n:]
	}
}

// moduleSheet prints the figures first, so that they keep their columns however long a title is.
func (a app) moduleSheet(lines []dispatch.Line) {
	heads := [...]string{"required", "available", "margin", "rule"}
	cells := func(l dispatch.Line) [4]string {
		required, available, margin := l.Figures()
		return [...]string{required, available, margin, strings.TrimPrefix(l.Rule, "14 CFR ")}
	}
	var w [4]int
	for _, l := range lines {
		for i, text := range cells(l) {
			w[i] = max(w[i], len(heads[i]), utf8.RuneCountInString(text))
		}
	}
	columns := func(c [4]string) string {
		return fmt.Sprintf("%*s  %*s  %*s  %-*s", w[0], c[0], w[1], c[1], w[2], c[2], w[3], c[3])
	}
	styles := map[dispatch.Result]cli.Style{dispatch.Passes: cli.Green, dispatch.Fails: cli.Red}
	a.Linef("\n%s\n%6s  %s", a.Paint(cli.Bold, lines[0].Module), "", a.Paint(cli.Dim, columns(heads)+"  check"))
	for _, l := range lines {
		a.Linef("%s  %s  %s", a.Paint(cmp.Or(styles[l.Result], cli.Yellow), fmt.Sprintf("%-6s", l.Result)), columns(cells(l)), l.Title())
		if sum := l.Sum(); sum != "" {
			a.Linef("%*s%s", len("waived  ")+w[0]+2, "", a.Paint(cli.Dim, "= "+sum))
		}
	}
}

// conclude prints every Verdict, whether or not a check gave it.
func (a app) conclude(sheet dispatch.Worksheet) {
	failures := 0
	for i, v := range sheet.Verdicts {
		if i == 0 {
			a.Linef("")
		}
		word := a.Paint(cli.Yellow, "note    ")
		if v.Decision != kernel.Allow {
			word = a.Outcome(v.Decision, 8)
			failures++
		}
		a.Linef("%s  %s [%s]", word, v.Reason(), v.Code)
	}
	a.Linef("\n%s: %s, %s. Nothing was stored or signed.", a.Outcome(sheet.Decision, 0), cli.Count(len(sheet.Lines), "check"), cli.Count(failures, "failure"))
}

// sheetObject has each figure as it is shown, and the two that were compared in the SPEC's units too.
func sheetObject(sheet dispatch.Worksheet, d *desk, action kernel.Action) any {
	type object = map[string]any
	checks, verdicts := []object{}, []object{}
	for _, l := range sheet.Lines {
		required, available, margin := l.Figures()
		checks = append(checks, object{
			"module": l.Module, "code": l.Code, "what": l.What, "rule": l.Rule, "result": strings.ToLower(string(l.Result)),
			"required": required, "available": available, "margin": margin, "sum": l.Sum(),
			"exact": object{"required": l.Required, "available": l.Available, "parts": l.Parts},
		})
	}
	for _, v := range sheet.Verdicts {
		verdicts = append(verdicts, object{"law": v.Law, "module": v.Module, "decision": v.Decision, "code": v.Code, "params": v.Params, "reason": v.Reason()})
	}
	return object{
		"release": action.Args.Get("release"), "at": cli.Stamp(action.Time), "policy": d.source, "history": d.history,
		"decision": sheet.Decision, "checks": checks, "verdicts": verdicts,
	}
}
