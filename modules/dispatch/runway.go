package dispatch

import (
	"cmp"

	"github.com/agentvector/agentvector/kernel"
)

// What the module adds to the base's Shapes (DR1).
var (
	runwayTypeFields = []kernel.Field{
		kernel.Required("weights", kernel.Record(
			kernel.Optional("ramp", mass), kernel.Required("takeoff", mass), kernel.Required("landing", mass), kernel.Optional("zero_fuel", mass))),
		kernel.Required("stations", kernel.MapOf(kernel.Record(kernel.Required("arm", offset), kernel.Optional("max", mass))).Sized(1, 32)),
		kernel.Required("fuel_arms", kernel.ListOf(kernel.Record(kernel.Required("weight", mass), kernel.Required("arm", offset))).Sized(1, 32)),
		kernel.Required("envelope", kernel.ListOf(kernel.Record(
			kernel.Required("weight", mass), kernel.Required("forward", offset), kernel.Required("aft", offset))).Sized(2, 32)),
		kernel.Required("performance", kernel.Record(
			kernel.Required("takeoff", distanceTable), kernel.Required("landing", distanceTable),
			kernel.Optional("climb", tableOf(kernel.Number.Sized(0, wholeGradient))), kernel.Optional("climb_speed", speed.Sized(1, speed.Max)),
			kernel.Required("max_tailwind", speed), kernel.Required("max_headwind", speed),
			kernel.Required("headwind", percent), kernel.Required("tailwind", percent), kernel.Required("slope", percent),
			kernel.Optional("wind_factored", kernel.Flag), kernel.Optional("small", kernel.Flag),
			kernel.Required(drySurface, kernel.Record(kernel.Required("crosswind", speed))),
			kernel.Required(wetSurface, slipperyShape), kernel.Optional(contaminatedSurface, slipperyShape),
		)),
	}
	distanceTable = tableOf(length.Sized(0, 10_000_000_000))
	slipperyShape = kernel.Record(kernel.Required("crosswind", speed),
		kernel.Required("takeoff", percent.Sized(0, 400)), kernel.Required("landing", percent.Sized(0, 400)))

	runwayAircraftFields = []kernel.Field{
		kernel.Required("empty", kernel.Record(kernel.Required("weight", mass.Sized(1, mass.Max)), kernel.Required("arm", offset))),
	}
	runwayAirportFields = []kernel.Field{kernel.Required("variation", code)}
	runwayShape         = kernel.Record(
		kernel.Required("length", length.Sized(1, length.Max)), kernel.Optional("landing_length", length.Sized(1, length.Max)),
		kernel.Required("heading", kernel.Count.Sized(1, 360)), kernel.Optional("rise", offset),
		kernel.Optional("obstacles", kernel.ListOf(kernel.Record(kernel.Required("distance", length), kernel.Required("height", length))).Sized(0, 32)),
	)

	runwayStopFields = []kernel.Field{
		kernel.Optional("surface", kernel.OneOf(drySurface, wetSurface, contaminatedSurface)),
		kernel.Optional("temperature", heat), kernel.Optional("pressure_altitude", offset),
	}
	runwayReleaseFields = []kernel.Field{kernel.Required("load", kernel.MapOf(mass.Sized(0, mass.Max/10)).Sized(0, 32))}
)

// Runway holds a release to its aircraft's weights, balance and performance.
var Runway = &kernel.Module{
	Part: kernel.Part{
		Name: "runway",
		Section: kernel.Record(
			kernel.Required("on_demand", kernel.Flag.That(kernel.Grants)),
			kernel.Optional("spare", length.That(kernel.Restricts)),
			kernel.Optional("crosswind", speed.That(kernel.Bounds)),
			kernel.Optional("tailwind", speed.That(kernel.Bounds)),
		),
		Defaults: runwayDefaults,
		Meanings: runwayMeanings,
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		return runwayModule{readOperator(p), p.Section}, nil
	},
}

// A bare section number is of 14 CFR. A value with no source is an operator's default.
const runwayDefaults = `
runway:
  on_demand: false # 135.385(f)
`

type runwayModule struct {
	*operator
	section kernel.Value
}

// Translate implements kernel.Translator.
func (m runwayModule) Translate(b *kernel.Brief) {
	r := m.releaseOf(b)
	if r == nil {
		return
	}
	load := readLoading(r.model, r.aircraft, r.args)
	r.claimWeights(load)
	if load.unknown == nil {
		r.claimBalance(load)
	}
	var fields []*airfield
	stops := r.stops()
	for i, s := range stops {
		if f := r.airfieldAt(s, m.section); f != nil {
			fields = append(fields, f)
			for _, c := range f.checks(load.weight(load.points[i])) {
				r.claim(c)
			}
		}
	}
	if len(fields) == len(stops) {
		r.claimGreatestWeight(load, fields)
	}
}

// checkRunwayData is DR2. It is the base that calls it, since the data is in the base's section.
func checkRunwayData(section kernel.Value) *kernel.Fault {
	for name, model := range section.Get("types").Entries() {
		if fault := cmp.Or(checkLoading(model), checkPerformance(model.Get("performance")).In("performance")); fault != nil {
			return fault.In("types", name)
		}
	}
	for name, airport := range section.Get("airports").Entries() {
		if _, ok := eastVariation(airport); !ok {
			return kernel.Faultf("must be 0, or whole degrees and then E or W, such as 12W").In("airports", name, "variation")
		}
		for strip, runway := range airport.Get("runways").Entries() {
			if fault := checkStrip(strip, runway); fault != nil {
				return fault.In("airports", name, "runways", strip)
			}
		}
	}
	return nil
}

func checkPerformance(p kernel.Value) *kernel.Fault {
	switch {
	case p.Get("climb").Exists() && !p.Get("climb_speed").Exists():
		return kernel.Faultf("is required with climb, to correct it for a tailwind").In("climb_speed")
	case p.Get("headwind").Int()*p.Get("max_headwind").Int() >= 100*windStep:
		return kernel.Faultf("is a percent for each 10 kt, and at max_headwind it would leave no distance at all").In("headwind")
	}
	return cmp.Or(
		checkTable(p.Get("takeoff"), longer).In("takeoff"),
		checkTable(p.Get("landing"), longer).In("landing"),
		checkTable(p.Get("climb"), shallower).In("climb"))
}

func checkStrip(name string, runway kernel.Value) *kernel.Fault {
	whole, rise := runway.Get("length").Int(), runway.Get("rise").Int()
	switch {
	case runway.Get("landing_length").Int() > whole:
		return kernel.Faultf("must not be more than the length").In("landing_length")
	case 10*max(rise, -rise) > whole:
		return kernel.Faultf("is the far end's height above the near end, and must be within a tenth of the length").In("rise")
	case !headingFits(name, runway.Get("heading").Int()):
		return kernel.Faultf("is more than 30° from the runway's number; give its magnetic heading in degrees").In("heading")
	}
	return nil
}

var runwayMeanings = [][2]string{
	{"runway", "The landing factor, and company margins that can be waived"},
	{"runway.on_demand", "You are an eligible on-demand operator, so under Part 135 a turbine may land within 80% of the runway"},
	{"runway.spare", "Runway that must be left over"},
	{"runway.crosswind", "A lower limit on crosswind than the type's"},
	{"runway.tailwind", "A lower limit on tailwind than the type's"},
}
