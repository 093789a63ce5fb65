package cli

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	// shownCauses and shownSubject keep one decision to a few lines. JSON has it all.
	shownCauses  = 5
	shownSubject = 160
)

// Decision prints a decision for people: what was asked, and under it why.
func (p *Printer) Decision(d agentvector.Decision) { p.decision(d, "") }

// Entry prints an Event for people.
func (p *Printer) Entry(e agentvector.Entry) {
	when := e.Time.Format(time.RFC3339) + "  "
	if e.ErasedBy != 0 {
		p.Linef("%4d  %s  %s%s", e.Seq, p.Outcome(e.Outcome, 8), when, p.Paint(Dim, fmt.Sprintf("(%s) [%s]", e.Reason, e.Code)))
		return
	}
	p.decision(e.Decision, when)
}

// Outcome paints a decision, in a column of some width.
func (p *Printer) Outcome(d kernel.Decision, width int) Styled {
	return p.Paint([...]Style{kernel.Deny: Red, kernel.Escalate: Yellow, kernel.Allow: Green}[d], fmt.Sprintf("%-*s", width, d))
}

func (p *Printer) decision(d agentvector.Decision, when string) {
	asked := Cut(when+p.headline(d.Action.Actor, d.Action.Kind, d.Action.Args), shownSubject)
	if d.NotEnforced {
		asked += "  (not enforced)"
	}
	if d.Duplicate {
		asked += "  (duplicate)"
	}
	seq := strconv.FormatInt(d.Seq, 10)
	if d.DryRun {
		seq, asked = "-", asked+"  (dry run)"
	}
	p.Linef("%4s  %s  %s", seq, p.Outcome(d.Outcome, 8), asked)

	var causes []string
	wait, waits := laws.Wait(d.Verdicts)
	for _, v := range d.Verdicts {
		if v.Decision == d.Outcome && v.Code != kernel.Allowed.Code && v != wait {
			causes = append(causes, fmt.Sprintf("%s [%s]", v.Reason(), v.Code))
		}
	}
	// Results are the answer itself, so none is left out.
	if len(causes) > shownCauses+1 && !slices.ContainsFunc(d.Verdicts, kernel.Verdict.IsResult) {
		causes = append(causes[:shownCauses], fmt.Sprintf("and %d more", len(causes)-shownCauses))
	}
	if waits {
		// In the log, it may long since have been answered.
		if when == "" {
			causes = append(causes, "waiting for: av approve "+d.Approval)
		} else {
			causes = append(causes, "asked for approval "+d.Approval)
		}
	}
	for _, cause := range causes {
		p.Linef("%16s%s", "", p.Paint(Dim, cause))
	}
}
