package dispatch

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// closureHorizon is how near a closure must be to be worth a line of the worksheet.
const closureHorizon = 12 * kernel.Hour

var (
	noNotams = kernel.Denial("dispatch.no_notams",
		"the release has no NOTAM briefing for {airport} (14 CFR 91.103); paste its NOTAMs under notams.airports, or write none")
	fieldClosed = kernel.Denial("dispatch.closed",
		"{what} is closed at that time: \"{notam}\" (14 CFR 91.103); use another runway, airport or time")
	maybeClosed = kernel.Denial("dispatch.maybe_closed",
		"{what} may be closed or shortened, by a NOTAM that cannot be read in full: \"{notam}\" (14 CFR 91.103); read it yourself, and if it does not apply, move it to remarks")
	nearClosure = companyCode("dispatch.near_closure", "time clear of a closure", "use another runway or time")
)

// checkNotams is DO9.
func (m observations) checkNotams(r *release) {
	briefing := r.args.Get("notams")
	if briefing.Exists() {
		m.date(r, "NOTAM briefing", briefing.Get("checked").Int(), "notam_age")
	}
	for _, s := range r.stops() {
		if !briefing.Get("airports").Get(s.code).Exists() {
			r.Refuse(noNotams.With(s.code))
		}
		nearest := closureHorizon + 1
		for _, closure := range r.issuedFor("closures", s.code) {
			if !touchesRunway(closure.Get("runways"), s.strip) {
				continue
			}
			switch gap, notam := gapTo(closure, s.time), closure.Get("notam").Text(); {
			case gap > 0:
				nearest = min(nearest, gap)
			case closure.Get("unsure").Bool():
				r.Refuse(maybeClosed.With(s.runwayLabel(), notam))
			default:
				r.Refuse(fieldClosed.With(s.runwayLabel(), notam))
			}
		}
		if nearest <= closureHorizon {
			r.claim(check{code: nearClosure, what: s.runwayLabel(), unit: "h", required: m.section.Get("closure_margin").Int(), available: nearest, rule: companyRule})
		}
	}
}

// touchesRunway takes a closure of either end to close the whole strip.
func touchesRunway(closed kernel.Value, name string) bool {
	number, side, numbered := designation(name)
	return !closed.Exists() || !numbered || slices.ContainsFunc(closed.Texts(), func(other string) bool {
		n, s, ok := designation(other)
		if n == number+18 || n == number-18 {
			n, s = number, map[string]string{"L": "R", "C": "C", "R": "L"}[s]
		}
		return ok && n == number && (s == side || s == "" || side == "")
	})
}

// designation splits a runway's name, such as 09L.
func designation(name string) (number int, side string, ok bool) {
	side = strings.TrimLeft(name, "0123456789")
	digits := name[:len(name)-len(side)]
	if digits == "" || len(digits) > 2 || !slices.Contains([]string{"", "L", "C", "R"}, side) {
		return 0, "", false
	}
	for _, d := range digits {
		number = number*10 + int(d-'0')
	}
	return number, side, true
}

// gapTo returns how far a time is from the nearest moment at which a closure is in force. Past the horizon it is not exact.
func gapTo(closure kernel.Value, at int64) int64 {
	first, last := closure.Get("from").Int(), intOr(closure.Get("until"), kernel.MaxTime)
	gap := closureHorizon + 1
	during := func(from, until int64) {
		if from, until = max(from, first), min(until, last); from <= until {
			gap = min(gap, max(from-at, at-until, 0))
		}
	}
	schedule := closure.Get("schedule")
	if schedule.Len() == 0 {
		during(first, last)
	}
	for _, span := range schedule.Items() {
		for day := max(at/kernel.Day-3, 0); day <= at/kernel.Day+1; day++ {
			// Day 0 was a Thursday.
			if span.Get("days").Int()>>((day+3)%7)&1 == 1 {
				during(day*kernel.Day+span.Get("from").Int(), day*kernel.Day+span.Get("until").Int())
			}
		}
	}
	return gap
}
