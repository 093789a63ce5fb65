package dispatch

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// companyRule is the rule of a margin that is the operator's own, and that the ladder can waive.
const companyRule = "company"

const figures = "{what}: {required:up} {unit} required{parts:sum}, and {available:down} available"

var waived = kernel.Notice("dispatch.waived", "the company margin {check} is waived for this release, for "+figures)

// companyChecks are the names of those that the ladder can waive. It is filled as the package initialises.
var companyChecks = map[string]bool{}

// checkCode declares the code of a comparison. Every one has the same params, which a worksheet sets in columns (DB5).
func checkCode(name, title, advice string) *kernel.Code {
	kernel.Phrase(name, title)
	return kernel.Denial(name, title+", "+figures+" ({rule:phrase}); "+advice)
}

// companyCode is checkCode for one of the operator's own margins.
func companyCode(name, title, advice string) *kernel.Code {
	companyChecks[name] = true
	return checkCode(name, title, advice+", or ask for a waiver with av dispatch waive")
}

var _ = kernel.Phrase(companyRule, "a company margin")

// check is one line of a release's arithmetic.
type check struct {
	code *kernel.Code
	// what tells this one from others with its code, and unit is one of kernel.FormatIn's.
	what, unit          string
	required, available int64
	// parts, if there are any, add up to what is required.
	parts []kernel.Value
	// rule is a section, such as "14 CFR 121.639", or companyRule.
	rule string
}

// part is one term of a check's sum.
func part(name string, amount int64) kernel.Value {
	return kernel.Of([]kernel.Value{kernel.Of(name), kernel.Of(amount)})
}

// claim has the Resource Law judge a check.
func (r *release) claim(c check) {
	otherwise := c.code.With(c.what, c.required, c.unit, c.parts, c.available, c.rule)
	if c.rule == companyRule && r.waives(c.code.Name) {
		otherwise = waived.With(c.code.Name, c.what, c.required, c.unit, c.parts, c.available)
	}
	kernel.File(r.Brief, laws.Margin{Needs: c.required, Has: c.available, Else: otherwise})
}
