package dispatchcmd

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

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
		"release": action.Args.Get("release"), "at": cli.Stamp(action.Time), "policy": d.Source, "history": d.history,
		"decision": sheet.Decision, "checks": checks, "verdicts": verdicts,
	}
}
