package flight

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

var (
	outOfRange = kernel.Denial("flight.out_of_range",
		"this goes {distance:length} from home, and the aircraft's range of sight is {range:length} (14 CFR 107.31); stay nearer, and check that latitude and longitude are not swapped")
	noReserve = kernel.Denial("flight.no_reserve",
		"this and the way home need {needs:span} of flight with the reserve, and the battery holds {has:span}; fly a shorter leg, or return")
)

// keepInReach holds a path to the range of sight and to the battery, which is in millionths of a percent (FB13).
func (m base) keepInReach(b *kernel.Brief, p *path, battery, wind int64) {
	atMost(b, outOfRange, p.farthest(), p.grants.raise("sight", p.profile.Get("range").Int()))
	atMost(b, noReserve, m.energy(p, wind, m.limit("reserve")), p.charge(battery))
}

// farthest returns the greatest distance from home that the path chooses.
func (p *path) farthest() (far int64) {
	for _, point := range p.ahead() {
		far = max(far, laws.Distance(p.flight.Get("home"), point))
	}
	return far
}

// charge returns what a battery holds, in milliseconds of flight at cruise.
func (p *path) charge(battery int64) int64 {
	return scaleDown(p.profile.Get("endurance").Int(), battery, 100_000_000)
}

// energy returns what it needs to fly a path, go home, and land with a reserve in percent.
func (e *envelope) energy(p *path, wind, reserve int64) int64 {
	cruise, home := p.profile.Get("cruise").Int(), p.flight.Get("home")
	// The wind is taken to be against every leg, and power to grow with the square of airspeed.
	cost := func(from, to kernel.Value, speed int64) int64 {
		air := max(speed+min(wind, maxWind), cruise)
		return scaleUp(p.time(from, to, speed), air*air, cruise*cruise)
	}
	overhead := home.With("height", p.last().Get("height"))
	needs := kernel.Add(scaleUp(cost(p.last(), overhead, cruise), 100+e.limit("detour"), 100), cost(overhead, home, cruise))
	for from, to := range p.legs() {
		needs = kernel.Add(needs, cost(from, to, p.speed))
	}
	return kernel.Add(needs, scaleUp(p.profile.Get("endurance").Int(), reserve, 100))
}

// maxWind keeps the square of an airspeed within 64 bits, whatever observation.report was given.
const maxWind = 1_000_000_000
