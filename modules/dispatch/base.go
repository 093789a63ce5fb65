package dispatch

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// ReleaseKind judges a release, and signs it for whoever proposes it.
const ReleaseKind = "dispatch.release"

const baseName = "base"

// Each module adds the fields that it reads to these (DB2 and DB3).
var (
	typeShape = kernel.Record(slices.Concat([]kernel.Field{
		kernel.Required("class", kernel.OneOf("airplane", "helicopter")),
		kernel.Required("engine", kernel.OneOf("piston", "turboprop", "turbojet")),
	}, fuelTypeFields, runwayTypeFields)...)
	aircraftShape = kernel.Record(slices.Concat([]kernel.Field{kernel.Required("type", kernel.Name)}, runwayAircraftFields)...)
	airportShape  = kernel.Record(slices.Concat([]kernel.Field{
		kernel.Required("elevation", offset),
		kernel.Required("runways", codeMap(runwayShape).Sized(1, 32)),
	}, observationsAirportFields, fuelAirportFields, runwayAirportFields)...)

	stopShape = kernel.Record(slices.Concat([]kernel.Field{
		kernel.Required("airport", code), kernel.Required("runway", code), kernel.Required("time", kernel.Time),
	}, fuelStopFields, runwayStopFields)...)
	releaseShape = kernel.Record(slices.Concat([]kernel.Field{
		kernel.Required("release", kernel.Name),
		kernel.Required("part", kernel.OneOf("91", "135", "121", "121-flag")),
		kernel.Required("rules", kernel.OneOf("vfr", "ifr")),
		kernel.Required("night", kernel.Flag),
		kernel.Required("passengers", kernel.Count.Sized(0, 1000)),
		kernel.Required("aircraft", code),
		kernel.Required("captain", kernel.Name),
		kernel.Required("departure", stopShape),
		kernel.Required("destination", stopShape),
		kernel.Optional("alternates", kernel.ListOf(stopShape).Sized(0, 2)),
		kernel.Optional("remarks", kernel.Text),
	}, observationsReleaseFields, fuelReleaseFields, runwayReleaseFields, crewReleaseFields)...)
)

// Base holds the operator's aircraft and airports, and refuses a release that does not fit them.
var Base = &kernel.Module{
	Part: kernel.Part{
		Name: baseName,
		Section: kernel.Record(
			kernel.Required("weights_in", kernel.OneOf("lb", "kg")),
			kernel.Required("valid_for", kernel.Duration.That(kernel.Bounds)),
			kernel.Optional("types", kernel.MapOf(typeShape).That(kernel.Grants)),
			kernel.Optional("aircraft", codeMap(aircraftShape).That(kernel.Grants)),
			kernel.Optional("airports", codeMap(airportShape).That(kernel.Grants)),
		),
		Defaults: baseDefaults,
		Meanings: baseMeanings,
		Kinds:    []kernel.Kind{{Name: ReleaseKind, Args: releaseShape, Finds: "weather", Headline: Headline}},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		o := readOperator(p)
		for tail, aircraft := range p.Section.Get("aircraft").Entries() {
			if !o.types[aircraft.Get("type").Text()].Exists() {
				return nil, kernel.Faultf("is not in base.types").In("aircraft", tail, "type")
			}
		}
		if fault := vetApproaches(p.Section.Get("airports")); fault != nil {
			return nil, fault
		}
		return base{o}, checkRunwayData(p.Section)
	},
}

const baseDefaults = `
base:
  weights_in: lb
  valid_for: 1h
`

var (
	unknownAircraft = kernel.Denial("dispatch.unknown_aircraft",
		"the policy has no aircraft {aircraft} (14 CFR 91.103); check its spelling, or add it under base.aircraft")
	unknownAirport = kernel.Denial("dispatch.unknown_airport",
		"the policy has no airport {airport} (14 CFR 91.103); check its spelling, or add it under base.airports")
	unknownRunway = kernel.Denial("dispatch.unknown_runway",
		"{airport} has no runway {runway} in the policy (14 CFR 91.103(b)); write it as base.airports does")
	badTimes = kernel.Denial("dispatch.bad_times",
		"the time at {stop} must come after the one before it, and within 24 hours (14 CFR 91.153(a)); check its date and zone")
	alreadyGone = kernel.Denial("dispatch.past",
		"the departure at {time:time} is more than {valid_for:duration} ago, the operator's limit for the times that its weather is judged at (14 CFR 121.613); release the flight at its real time")
	ordinary = kernel.Phrase("dispatch.kind", "is an ordinary part of dispatch")
)

// operator is the base's policy, which every module needs in order to read a release.
type operator struct {
	types, aircraft, airports map[string]kernel.Value
	massUnit                  string
	validFor                  int64
	// reportReach is how long a report of the weather counts beside the forecast.
	reportReach int64
}

func readOperator(p kernel.Policy) *operator {
	section := p.Whole.Get(baseName)
	return &operator{
		laws.ByKey(section.Get("types")), laws.ByKey(section.Get("aircraft")), laws.ByKey(section.Get("airports")),
		section.Get("weights_in").Text(), section.Get("valid_for").Int(), p.Whole.Get(observationsName).Get("report_reach").Int(),
	}
}

type base struct{ *operator }

// Translate implements kernel.Translator.
func (m base) Translate(b *kernel.Brief) {
	kernel.File(b, laws.Risk{Tier: laws.Low, Cause: ordinary, What: b.Action.Kind})
	if b.Action.Kind != ReleaseKind {
		return
	}
	r := kernel.Shared(b, m.read)
	for _, fault := range r.faults {
		b.Refuse(fault)
	}
	if r.departure.time < b.Action.Time-m.validFor {
		b.Refuse(alreadyGone.With(r.departure.time, m.validFor))
	}
}

var baseMeanings = [][2]string{
	{"base", "The fleet and its airports. A bare section number is of 14 CFR."},
	{"base.weights_in", "The unit in which weights are shown"},
	{"base.valid_for", "How long after the last signature, and how far from its planned time, a flight may depart"},
	{"base.types", "The types of aircraft, with the figures from their manuals"},
	{"base.types.class", "Its class, on which reserves and minimums depend"},
	{"base.types.engine", "Its engines, on which reserves and runway factors depend"},
	{"base.types.fuel", "Its tanks and its burn"},
	{"base.types.fuel.capacity", "The most fuel on board"},
	{"base.types.fuel.cruise", "The burn at cruise"},
	{"base.types.fuel.holding", "The burn while holding. Left out, it is `cruise`."},
	{"base.types.weights", "Its greatest weights"},
	{"base.types.weights.ramp", "On the ramp. Left out, it is `takeoff` and the taxi fuel."},
	{"base.types.weights.takeoff", "At take-off"},
	{"base.types.weights.landing", "At landing"},
	{"base.types.weights.zero_fuel", "Without fuel"},
	{"base.types.stations", "The places that a release's `load` names"},
	{"base.types.stations.arm", "Its distance from the datum"},
	{"base.types.stations.max", "The most that it holds"},
	{"base.types.fuel_arms", "The fuel's arm at rising weights of fuel"},
	{"base.types.fuel_arms.weight", "A weight of fuel"},
	{"base.types.fuel_arms.arm", "Its arm"},
	{"base.types.envelope", "The limits of the centre of gravity at rising weights"},
	{"base.types.envelope.weight", "A weight of the aircraft"},
	{"base.types.envelope.forward", "The forward limit at that weight"},
	{"base.types.envelope.aft", "The aft limit at that weight"},
	{"base.types.performance", "Its tables, for a dry, level runway in still air, and their corrections"},
	{"base.types.performance.takeoff", "The field length, which is the longer of going on and stopping"},
	{"base.types.performance.landing", "The unfactored distance from 50 ft"},
	{"base.types.performance.climb", "The net gradient with an engine out, in percent. A runway with obstacles needs it."},
	{".temperatures", "The columns' temperatures, rising"},
	{".rows", "A row for each weight and pressure altitude, rising"},
	{".rows.weight", "The row's weight"},
	{".rows.altitude", "The row's pressure altitude"},
	{".rows.cells", "A figure for each temperature, or 0 where the manual allows none"},
	{"base.types.performance.climb_speed", "The speed of `climb`, by which a tailwind flattens it"},
	{"base.types.performance.max_tailwind", "The most tailwind"},
	{"base.types.performance.max_headwind", "The most headwind that is given credit"},
	{"base.types.performance.headwind", "How much each 10 kt of headwind shortens a distance"},
	{"base.types.performance.tailwind", "How much each 10 kt of tailwind lengthens it"},
	{"base.types.performance.slope", "How much each 1% of adverse slope lengthens it"},
	{"base.types.performance.wind_factored", "The manual has already halved a headwind and added half to a tailwind"},
	{"base.types.performance.small", "It is neither large, transport nor commuter category, so Part 135 asks for no landing factor"},
	{"base.types.performance.dry", "Its limit on a dry runway"},
	{"base.types.performance.wet", "Its figures on a wet runway"},
	{"base.types.performance.contaminated", "Its figures on a contaminated runway. Left out, such a release is denied."},
	{".crosswind", "The most crosswind"},
	{".takeoff", "What is added to the take-off distance"},
	{".landing", "What is added to the landing distance"},
	{"base.aircraft", "The aircraft, by registration"},
	{"base.aircraft.type", "One of `types`"},
	{"base.aircraft.empty", "Its empty weight and balance"},
	{"base.aircraft.empty.weight", "The empty weight"},
	{"base.aircraft.empty.arm", "That weight's arm"},
	{"base.airports", "The airports, by code"},
	{"base.airports.elevation", "Above sea level"},
	{"base.airports.variation", "Magnetic variation, such as `12W`, or `0`"},
	{"base.airports.forecast_from", "The airport whose TAF counts if this one has none"},
	{"base.airports.uncontrolled", "VFR flights need only the Class G minimums"},
	{"base.airports.isolated", "A flag flight may go there with no alternate, on a longer reserve"},
	{"base.airports.visual_descent", "The minima for a descent from the minimum en-route altitude under VFR, at an alternate with no approach"},
	{"base.airports.runways", "Its runways, each end by its name"},
	{"base.airports.runways.length", "The length for take-off"},
	{"base.airports.runways.landing_length", "The length for landing, if that is less"},
	{"base.airports.runways.heading", "In magnetic degrees"},
	{"base.airports.runways.rise", "The far end's height above the near end"},
	{"base.airports.runways.obstacles", "What a straight climb must clear"},
	{"base.airports.runways.obstacles.distance", "Beyond the far end"},
	{"base.airports.runways.obstacles.height", "Above the far end"},
	{"base.airports.approaches", "Its instrument approaches, for your aircraft's category"},
	{"base.airports.approaches.kind", "The sort of approach"},
	{"base.airports.approaches.runway", "The runway that it serves. Only a circling one may have none."},
	{"base.airports.approaches.height", "The decision height or minimum descent height above the airport"},
	{"base.airports.approaches.visibility", "The visibility that it needs"},
	{"base.airports.approaches.alternate", "Its published alternate minima, for Part 91"},
	{"base.airports.approaches.not_alternate", "It does not count at an alternate"},
	{".ceiling", "The least ceiling"},
	{".visibility", "The least visibility"},
}
