package dispatch

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Worksheet is the arithmetic of one decision. It is read from the Claims, so it cannot differ from what was judged.
type Worksheet struct {
	Decision kernel.Decision
	Lines    []Line
	// Verdicts are all that the reducer gave, with those that come from no check.
	Verdicts []kernel.Verdict
}

// Line is one check (DB5).
type Line struct {
	Module, Code, What, Unit, Rule string
	Required, Available            int64
	Parts                          kernel.Value
	Result                         Result
}

// Result is how a check came out.
type Result string

// The Results.
const (
	Passes Result = "ok"
	Fails  Result = "FAIL"
	Waived Result = "waived"
	// No answers a question, such as whether a flight could go with no alternate, and denies nothing.
	No Result = "no"
)

// Work decides an Action, and keeps its arithmetic.
func Work(s kernel.State, a kernel.Action) Worksheet {
	t, rejection, trace := kernel.Traced(s, a)
	w := Worksheet{Decision: t.Decision, Verdicts: t.Verdicts}
	if rejection != nil {
		w.Verdicts = rejection.Verdicts
	}
	for _, filed := range trace.Claims {
		margin, is := filed.Claim.(laws.Margin)
		p := margin.Else.Params
		if !is || !p.Get("required").Exists() || !p.Get("available").Exists() {
			continue
		}
		line := Line{
			filed.Module, margin.Else.Code, p.Get("what").Text(), p.Get("unit").Text(), p.Get("rule").Text(),
			margin.Needs, margin.Has, p.Get("parts"), Fails,
		}
		if line.Code == waived.Name {
			line.Code, line.Rule, line.Result = p.Get("check").Text(), companyRule, Waived
		} else if margin.Else.Decision == kernel.Allow {
			line.Result = No
		}
		if margin.Holds() {
			line.Result = Passes
		}
		w.Lines = append(w.Lines, line)
	}
	return w
}

// Title says what is checked.
func (l Line) Title() string {
	return strings.TrimSuffix(kernel.PhraseOf(l.Code)+", "+l.What, ", ")
}

// Figures returns what is required, what is available and the margin, each rounded to the safe side.
func (l Line) Figures() (required, available, margin string) {
	unit := " " + l.Unit
	if slices.Contains([]string{"", "alternates", "approach", "cycles", "nights", "days off"}, l.Unit) {
		unit = "" // a count, of what the title names
	}
	if l.Unit == "ft" && l.Available == NoCeiling && strings.Contains(l.Title(), "ceiling") {
		return kernel.FormatIn(l.Required, l.Unit, true) + unit, "unlimited", ""
	}
	if margin = kernel.FormatIn(l.Available-l.Required, l.Unit, false); l.Available >= l.Required {
		margin = "+" + margin
	}
	return kernel.FormatIn(l.Required, l.Unit, true) + unit, kernel.FormatIn(l.Available, l.Unit, false) + unit, margin + unit
}

// Sum returns the terms of what is required, or "" if it has none.
func (l Line) Sum() string { return kernel.FormatSum(l.Parts, l.Unit) }

// Waivable returns the codes of the company margins, which the ladder can waive.
func Waivable() (names []string) {
	for _, c := range kernel.Codes() {
		if companyChecks[c.Name] {
			names = append(names, c.Name)
		}
	}
	return names
}

// AwaitsSignature reports whether a Verdict says only that a release lacks its other signature.
func AwaitsSignature(v kernel.Verdict) bool {
	return v.IsNotice() && slices.Contains([]string{awaitsCaptain, awaitsDispatcher}, v.Params.Get("cause").Text())
}

// Voids reports whether a Verdict says that a change has voided a release's signatures.
func Voids(v kernel.Verdict) bool { return v.IsNotice() && v.Params.Get("cause").Text() == voids }

// Unbalanced reports whether a point of Balance was found to be outside the envelope.
func (w Worksheet) Unbalanced(point string) bool {
	return slices.ContainsFunc(w.Verdicts, func(v kernel.Verdict) bool {
		return v.Code == outsideEnvelope.Name && v.Params.Get("what").Text() == point
	})
}
