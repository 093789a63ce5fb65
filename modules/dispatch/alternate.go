package dispatch

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

var (
	unknownApproach = kernel.Denial("dispatch.unknown_approach",
		"{airport} has no approach {approach} that this stop may use for runway {runway} (14 CFR 91.175(a)); name one from base.airports, or leave it out")
	aidOut = kernel.Denial("dispatch.aid_out",
		"{what} may have lost an approach: \"{notam}\" (14 CFR 91.103); give that stop an approach that does not need what is out")
	noApproach = kernel.Denial("dispatch.no_approach",
		"{what} has no instrument approach that it may use for its runway ({rule}); choose another runway or airport, or add the approach under base.airports")

	takeoffAlternate  = checkCode("dispatch.takeoff_alternate", "weather to return", "the flight would need a take-off alternate, which is not covered, so wait for landing minimums")
	landingMinimums   = checkCode("dispatch.landing_minimums", "landing minimums", "choose another time, runway or destination")
	alternateMinimums = checkCode("dispatch.alternate_minimums", "alternate minimums", "choose another alternate")
	secondAlternate   = checkCode("dispatch.second_alternate", "alternates named", "name a second alternate, or a first one with better weather")
	noAlternate       = checkCode("dispatch.no_alternate", "going without an alternate", "name an alternate, and add its fuel")

	// alternateNeeded shows the same working as noAlternate, for a release that has provided for it.
	alternateNeeded = kernel.Notice(kernel.Phrase("dispatch.alternate_needed", "going without an alternate"),
		"to go without an alternate, "+figures+" ({rule:phrase}); so the release carries an alternate, or the reserve that stands for one")
)

// judgeAirports is DF4 to DF8. It reports whether the flight needs an alternate.
func (p fuelPlan) judgeAirports() bool {
	if !p.ifr {
		return false
	}
	for _, s := range p.stops() {
		if named := s.args.Get("approach"); named.Exists() && len(s.approaches()) == 0 {
			p.Refuse(unknownApproach.With(s.code, named, s.strip))
		} else if !named.Exists() && len(s.approaches()) > 0 {
			p.heedOutages(s)
		}
	}
	var marginal bool
	if p.part != "91" {
		p.judgeDeparture()
		marginal = p.judgeDestination()
	}
	needed := p.needsAlternate()
	for i, s := range p.alternates {
		if barely := p.judgeAlternate(s); i == 0 {
			marginal = marginal && barely
		}
	}
	if p.part == "121" && needed && len(p.alternates) > 0 {
		c := check{code: secondAlternate, what: "marginal weather", unit: "alternates", required: 1, available: int64(len(p.alternates)), rule: "14 CFR 121.619"}
		if marginal {
			c.required = 2
		}
		p.claim(c)
	}
	return needed
}

// heedOutages keeps the lowest minima from being chosen, unseen, when their approach may be out of service (DF5).
func (p fuelPlan) heedOutages(s stop) {
	for _, outage := range p.issuedFor("outages", s.code) {
		if gapTo(outage, s.time) <= kernel.Hour {
			p.Refuse(aidOut.With(s.label(), outage.Get("notam").Text()))
			return
		}
	}
}

// worstOver returns a stop's weather over a window, which is zero if it is not known (DF3).
func (p fuelPlan) worstOver(s stop, from, until int64) minima {
	forecast, isForecast := p.forecast(s.code, from, until)
	report, isReported := p.observed(s.code)
	expected, seen := minima{forecast.ceiling, forecast.visibility}, minima{report.ceiling, report.visibility}
	switch {
	case isForecast && isReported && (s.departs() || from <= report.at+p.reportReach):
		// On a short flight, fog that is there now outweighs a forecast that missed it.
		return expected.atMost(seen)
	case isForecast:
		return expected
	case isReported && s.departs():
		return seen
	}
	return minima{}
}

func (p fuelPlan) weatherAt(s stop) minima { return p.worstOver(s, s.time, s.time) }

// hold claims a ceiling and a visibility (DF3). An approach whose ceiling is 0 has only a visibility to meet.
func (p fuelPlan) hold(code *kernel.Code, rule string, s stop, a approach, weather minima) {
	what := s.label()
	if a.name != "" {
		what += " " + a.name
	}
	if a.ceiling > 0 {
		p.claim(check{code: code, what: what + ", ceiling", unit: "ft", required: a.ceiling, available: weather.ceiling, rule: rule})
	}
	p.claim(check{code: code, what: what + ", visibility", unit: "SM", required: a.visibility, available: weather.visibility, rule: rule})
}

// holdToBest holds a stop to the approach that suits its weather, and reports whether that weather is marginal (DF8).
func (p fuelPlan) holdToBest(code *kernel.Code, rule string, s stop, derive func(approach) minima) (marginal bool) {
	approaches, weather := s.approaches(), p.weatherAt(s)
	if len(approaches) == 0 {
		p.Refuse(noApproach.With(s.label(), rule))
		return true
	}
	a := chooseApproach(approaches, weather, derive)
	p.hold(code, rule, s, a, weather)
	ample := a.plus(readMinima(p.section.Get("marginal")))
	if a.ceiling == 0 {
		ample.ceiling = 0
	}
	return !ample.metBy(weather)
}

func (p fuelPlan) landingMinima(a approach) minima {
	if !p.section.Get("ceiling_controls").Bool() {
		a.ceiling = 0
	}
	return a.minima
}

func (p fuelPlan) judgeDeparture() {
	s, rule := p.departure, p.cite("", "135.217", "121.617")
	if len(s.approaches()) == 0 {
		// The way back is then visual, by 91.155.
		p.hold(takeoffAlternate, rule, s, approach{minima: minima{1000 * kernel.Foot, 3 * kernel.StatuteMile}}, p.weatherAt(s))
		return
	}
	p.holdToBest(takeoffAlternate, rule, s, p.landingMinima)
}

func (p fuelPlan) judgeDestination() (marginal bool) {
	return p.holdToBest(landingMinimums, p.cite("", "135.219", "121.613"), p.destination, p.landingMinima)
}

// remote reports whether a flag flight relies on its route's approval to go with no alternate (121.621(a)(2)).
func (p fuelPlan) remote() bool {
	return p.part == "121-flag" && len(p.alternates) == 0 && p.destination.airport.Get("isolated").Bool()
}

// needsAlternate is DF6.
func (p fuelPlan) needsAlternate() (needed bool) {
	s, code, rule := p.destination, noAlternate, p.cite("91.169(b)", "135.223(b)", "121.619")
	if len(p.alternates) > 0 || p.remote() {
		code = alternateNeeded
	}
	if p.part == "121-flag" {
		rule = "14 CFR 121.621"
		c := check{code: code, what: "flight time", unit: "h", required: s.time - p.departure.time, available: 6 * kernel.Hour, rule: rule}
		p.claim(c)
		needed = c.required > c.available
	}
	approaches := s.approaches()
	if len(approaches) == 0 {
		p.claim(check{code: code, what: s.label() + ", approaches", unit: "approach", required: 1, rule: rule})
		return true
	}
	from, until := s.window()
	if p.helicopter && p.part == "91" {
		from = s.time
	}
	weather := p.worstOver(s, from, until)
	fair := p.fairWeather(approaches)
	p.hold(code, rule, s, approach{minima: fair}, weather)
	return needed || !fair.metBy(weather)
}

// fairWeather is what the destination must have for the flight to go without an alternate.
func (p fuelPlan) fairWeather(approaches []approach) minima {
	const ft, sm = kernel.Foot, kernel.StatuteMile
	lowest := lowestOf(approaches)
	switch {
	case p.part == "91" && p.helicopter:
		return minima{max(1000*ft, lowest.ceiling+400*ft), 2 * sm}
	case p.part == "91", p.part == "121":
		return minima{2000 * ft, 3 * sm}
	}
	fair := lowest.plus(minima{1500 * ft, 2 * sm}).atLeast(minima{2000 * ft, 3 * sm})
	// Circling counts under 135.223(b) wherever it is authorised, and under 121.621 only where it is required.
	straightIn := func(a approach) bool { return !a.circles() }
	if p.part == "135" {
		approaches = slices.DeleteFunc(approachesOf(p.destination.airport), straightIn)
	}
	if len(approaches) > 0 && !slices.ContainsFunc(approaches, straightIn) {
		fair.ceiling = lowestOf(approaches).ceiling + 1500*ft
	}
	return fair
}

// judgeAlternate is DF7.
func (p fuelPlan) judgeAlternate(s stop) (marginal bool) {
	rule, descent := p.cite("91.169(c)", "135.221", "121.625"), s.airport.Get("visual_descent")
	if descent.Exists() && (p.part == "91" || p.helicopter) && len(s.approaches()) == 0 {
		p.hold(alternateMinimums, rule, s, approach{minima: readMinima(descent)}, p.weatherAt(s))
		return true
	}
	return p.holdToBest(alternateMinimums, rule, s, p.alternateMinima)
}

func (p fuelPlan) alternateMinima(a approach) minima {
	const ft, sm = kernel.Foot, kernel.StatuteMile
	switch published := a.entry.Get("alternate"); {
	case p.helicopter:
		return minima{a.ceiling + 200*ft, max(sm, a.visibility)}
	case p.part != "91":
		return a.plus(readMinima(p.section.Get("alternate_adds")))
	case published.Exists():
		return a.atLeast(readMinima(published))
	case a.entry.Get("kind").Text() == "precision":
		return a.atLeast(minima{600 * ft, 2 * sm})
	}
	return a.atLeast(minima{800 * ft, 2 * sm})
}
