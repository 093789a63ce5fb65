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
