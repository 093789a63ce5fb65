package dispatch

import (
	"sort"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

var greatestWeight = checkCode("dispatch.greatest_weight", "greatest take-off weight", "carry less, or remove that limit's cause")

// claimGreatestWeight is DR11. The search only chooses what to show: each limit is also a Claim of its own.
func (r *release) claimGreatestWeight(l *loading, fields []*airfield) {
	actual, unit := l.weight(l.points[0]), kernel.Pound
	if r.massUnit == "kg" {
		unit = kernel.Kilogram
	}
	// limiter returns the first check that would fail at a take-off weight. It has no code if none would.
	limiter := func(weight int64, company bool) check {
		checks := r.structuralChecks(l, weight-actual)
		for i, f := range fields {
			checks = append(checks, f.checks(l.weight(l.points[i])+weight-actual)...)
		}
		for _, c := range checks {
			if c.required > c.available && (company || c.rule != companyRule) {
				return c
			}
		}
		return check{}
	}
	greatest := func(company bool) check {
		tooHeavy := int64(sort.Search(int(r.model.Get("weights").Get("takeoff").Int()/unit)+1, func(n int) bool {
			return limiter(int64(n)*unit, company).code != nil
		})) * unit
		by, most := limiter(tooHeavy, company), max(tooHeavy-unit, 0)
		if most < actual && limiter(actual, company).code == nil {
			most = actual // it is no whole number of the unit
		}
		what := "limited by " + strings.ReplaceAll(strings.TrimPrefix(by.code.Name, Name+"."), "_", " ") + " at " + by.what
		return check{code: greatestWeight, what: what, unit: r.massUnit, required: actual, available: most, rule: by.rule}
	}
	lawful := greatest(false)
	r.claim(lawful)
	if !fields[0].company.Get("spare").Exists() {
		return
	}
	if c := greatest(true); c.available < lawful.available {
		c.code, c.what, c.rule = spareRunway, "greatest weight, "+c.what, companyRule
		r.claim(c)
	}
}
