package dispatch

import (
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/geometry"
)

var (
	crosswindLimit   = checkCode("dispatch.crosswind", "crosswind", "use another runway, or wait")
	tailwindLimit    = checkCode("dispatch.tailwind", "tailwind", "use another runway, or wait")
	companyCrosswind = companyCode("dispatch.company_crosswind", "company crosswind", "use another runway, wait")
	companyTailwind  = companyCode("dispatch.company_tailwind", "company tailwind", "use another runway, wait")
)

// windParts are the worst that a wind could be along and across a runway.
type windParts struct{ head, tail, cross int64 }

// claimWinds is DR7.
func (f *airfield) claimWinds(skies []sky) {
	mostTail := f.performance.Get("max_tailwind")
	if skies == nil {
		f.wind.tail = mostTail.Int()
		return
	}
	east, _ := eastVariation(f.airport) // DR2 has checked it
	f.wind = resolveWinds(skies, f.runway.Get("heading").Int()+east)
	f.wind.head = min(f.wind.head, f.performance.Get("max_headwind").Int())
	claim := func(code *kernel.Code, wind int64, limit kernel.Value, rule string) {
		if limit.Exists() {
			f.r.claim(check{code: code, what: f.what, unit: "kt", required: wind, available: limit.Int(), rule: rule})
		}
	}
	claim(crosswindLimit, f.wind.cross, f.performance.Get(f.surface).Get("crosswind"), manualRule)
	claim(tailwindLimit, f.wind.tail, mostTail, manualRule)
	claim(companyCrosswind, f.wind.cross, f.company.Get("crosswind"), companyRule)
	claim(companyTailwind, f.wind.tail, f.company.Get("tailwind"), companyRule)
}

func resolveWinds(skies []sky, heading int64) (worst windParts) {
	first := true
	for _, s := range skies {
		for _, w := range s.winds {
			for d := range w.span + 1 {
				p := resolveWind(w.from+d-heading, w.speed, max(w.speed, w.gust))
				if first || p.head < worst.head {
					worst.head, first = p.head, false
				}
				worst.tail, worst.cross = max(worst.tail, p.tail), max(worst.cross, p.cross)
			}
		}
	}
	return worst
}

// resolveWind splits a wind that is so many degrees off the nose.
func resolveWind(angle, steady, gust int64) windParts {
	most := func(share int64) int64 {
		if share <= 0 {
			return 0
		}
		return (gust*(share+sineError(share)) + geometry.Unit - 1) / geometry.Unit
	}
	sine, cosine := geometry.Sine(angle), geometry.Cosine(angle)
	return windParts{head: max(steady*(cosine-sineError(cosine))/geometry.Unit, 0), tail: most(-cosine), cross: most(max(sine, -sine))}
}

// sineError bounds how far a geometry.Sine is from the true one.
func sineError(sine int64) int64 {
	if sine%(geometry.Unit/2) == 0 {
		return 0
	}
	return 1
}

// eastVariation returns what turns an airport's magnetic headings into true ones.
func eastVariation(airport kernel.Value) (degrees int64, ok bool) {
	text := airport.Get("variation").Text()
	side := strings.TrimLeft(text, "0123456789")
	digits := strings.TrimSuffix(text, side)
	degrees, err := strconv.ParseInt(digits, 10, 64)
	if side = strings.TrimPrefix(side, " "); side == "W" {
		degrees = -degrees
	}
	return degrees, text == "0" || err == nil && len(digits) <= 3 && max(degrees, -degrees) <= 180 && (side == "E" || side == "W")
}

// headingFits catches a runway that was given its other end's heading, or its own number for one.
func headingFits(name string, heading int64) bool {
	number, err := strconv.ParseUint(name[:min(len(name), 2)], 10, 8)
	if err != nil || len(name) < 2 || number < 1 || number > 36 {
		return true
	}
	return (heading-10*int64(number)+390)%360 <= 60
}
