package dispatch

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/agentvector/agentvector/kernel"
)

const (
	// windStep is the wind for which a type gives its corrections.
	windStep = 10 * kernel.Knot
	// wholeGradient is 100%, in the millionths of a percent that a climb table holds.
	wholeGradient = 100_000_000
)

const offTable = "a table is never extrapolated, so "

var (
	tableAltitude    = checkCode("dispatch.table_altitude", "pressure altitude within the table", offTable+"add the manual's rows, or use another airport")
	tableTemperature = checkCode("dispatch.table_temperature", "temperature within the table", offTable+"add the manual's columns, or wait until it is cooler")
	tableWeight      = checkCode("dispatch.table_weight", "weight within the table", offTable+"carry less")
	takeoffDistance  = checkCode("dispatch.takeoff_distance", "take-off distance", "carry less, or use another runway")
	landingDistance  = checkCode("dispatch.landing_distance", "landing distance", "carry less, or use another runway")
	obstacleHeight   = checkCode("dispatch.obstacle", "height over an obstacle", "carry less, or use another runway")
	spareRunway      = companyCode("dispatch.spare_runway", "spare runway", "carry less, use another runway")
)

// checks returns DR8 to DR10 for an aircraft of some weight.
func (f *airfield) checks(weight int64) []check {
	checks, ok := f.lookUp(f.phase, f.distances, weight)
	if !ok {
		return checks
	}
	distance := f.distanceCheck(f.distances.at(weight))
	checks = append(checks, distance)
	if spare := f.company.Get("spare"); spare.Exists() {
		checks = append(checks, check{
			code: spareRunway, what: f.what, unit: "ft", required: distance.required + spare.Int(), available: distance.available,
			parts: []kernel.Value{part("distance", distance.required), part("spare", spare.Int())}, rule: companyRule,
		})
	}
	if f.obstacles == nil {
		return checks
	}
	climb, ok := f.lookUp("climb", f.gradients, weight)
	if checks = append(checks, climb...); ok {
		checks = append(checks, f.obstacleChecks(f.gradients.at(weight), distance.required)...)
	}
	return checks
}

// lookUp reports whether a table has a figure (DR8). Of the checks that pass, it keeps those that show a stop's conditions.
func (f *airfield) lookUp(name string, t tableCut, weight int64) (checks []check, ok bool) {
	ok = true
	add := func(code *kernel.Code, unit string, required, available int64) {
		if ok = ok && required <= available; required > available || name != "climb" && code != tableWeight {
			checks = append(checks, check{code: code, what: f.what + ", " + name, unit: unit, required: required, available: available, rule: f.rule})
		}
	}
	add(tableAltitude, "ft", f.altitude, slices.Max(t.altitudes))
	add(tableTemperature, "°C", f.temperature, slices.Max(t.temperatures))
	if ok {
		add(tableWeight, f.r.massUnit, max(weight, t.weights[0]), t.heaviest())
	}
	return checks, ok
}

// distanceCheck is DR9.
func (f *airfield) distanceCheck(figure ratio) check {
	c := check{code: takeoffDistance, what: f.what, unit: "ft", available: f.runway.Get("length").Int(), rule: f.rule}
	distance := figure.times(f.correction)
	need, reason := distance.times(over(100+f.performance.Get(f.surface).Get(f.phase).Int(), 100)), "surface"
	if f.phase == landingPhase {
		c.code, c.available = landingDistance, cmp.Or(f.runway.Get("landing_length").Int(), c.available)
		if factored := distance.times(f.landingFactor()); factored.exceeds(need) {
			need, reason = factored, "factor"
		}
	}
	add := func(name string, total ratio) {
		if amount := total.ceil() - c.required; amount != 0 {
			c.parts, c.required = append(c.parts, part(name, amount)), total.ceil()
		}
	}
	add("table", figure)
	add("wind and slope", distance)
	add(reason, need)
	return c
}

// windAndSlope is what a table's distance is multiplied by.
func (f *airfield) windAndSlope() ratio {
	// In halves: 121.177(b) counts one of a headwind, and three of a tailwind.
	head, tail, adverse := f.wind.head, 3*f.wind.tail, f.runway.Get("rise").Int()
	if f.performance.Get("wind_factored").Bool() {
		head, tail = 2*f.wind.head, 2*f.wind.tail
	}
	if f.phase == landingPhase {
		if adverse = -adverse; f.factored {
			head = 0 // 121.195(b)(1) has it pass in still air too
		}
	}
	const whole = 2 * 100 * windStep
	wind := over(whole+tail*f.performance.Get("tailwind").Int()-head*f.performance.Get("headwind").Int(), whole)
	run := f.runway.Get("length").Int()
	return wind.times(over(run+max(adverse, 0)*f.performance.Get("slope").Int(), run))
}

func (f *airfield) landingFactor() ratio {
	engine, alternate := f.r.engine, f.isAlternate()
	share, wet := int64(60), int64(100)
	switch {
	case !f.factored:
		return exactly(1)
	case f.r.part == "135" && f.company.Get("on_demand").Bool() && engine != "piston":
		share = 80
	case alternate && engine != "turbojet":
		share = 70
	}
	if engine == "turbojet" && !alternate && f.surface != drySurface {
		wet = 115
	}
	return over(wet, share)
}

// obstacleChecks is DR10. The take-off distance ends as high above the runway as the clearance that the rule asks for.
func (f *airfield) obstacleChecks(figure ratio, takeoff int64) (checks []check) {
	airspeed, rise := f.performance.Get("climb_speed").Int(), max(f.runway.Get("rise").Int(), 0)
	gradient := figure.times(over(1, wholeGradient)).times(over(2*airspeed, 2*airspeed+3*f.wind.tail))
	clearance := 35 * kernel.Foot
	if f.r.engine == "piston" {
		clearance = 50 * kernel.Foot
	}
	for i, obstacle := range f.obstacles {
		height, run := obstacle.Get("height").Int(), max(f.runway.Get("length").Int()+obstacle.Get("distance").Int()-takeoff, 0)
		parts := []kernel.Value{part("obstacle", height), part("clearance", clearance)}
		if rise > 0 { // the climb may begin from as low as the near end
			parts = append(parts, part("rise", rise))
		}
		checks = append(checks, check{
			code: obstacleHeight, what: f.what + ", obstacle " + strconv.Itoa(i+1), unit: "ft", parts: parts, rule: f.rule,
			required: height + clearance + rise, available: clearance + gradient.times(exactly(run)).floor(),
		})
	}
	return checks
}
