package flight

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The base's kinds of Action (FB3).
const (
	ArmKind        = "flight.arm"
	TakeoffKind    = "flight.takeoff"
	GotoKind       = "flight.goto"
	RouteKind      = "flight.route"
	ManoeuvreKind  = "flight.manoeuvre"
	holdKind       = "flight.hold"
	returnKind     = "flight.return"
	landKind       = "flight.land"
	disarmKind     = "flight.disarm"
	AssessKind     = "flight.assess"
	TelemetryKind  = "flight.telemetry"
	checklistKind  = "flight.checklist"
	conditionsKind = "flight.conditions"
	waiveKind      = "flight.waive"
	admitKind      = "flight.admit"
	revokeKind     = "flight.revoke"
	restrictKind   = "flight.restrict"
	liftKind       = "flight.lift"
	releaseKind    = "flight.release"
)

const baseName = "base"

// maxRoute is the most positions that one Action may have judged.
const maxRoute = 500

// Base keeps every aircraft in its envelope, whatever its mission.
var Base = &kernel.Module{
	Part: kernel.Part{
		Name:     baseName,
		Section:  baseSection,
		Defaults: baseDefaults,
		Meanings: baseMeanings,
		Kinds: slices.Concat([]kernel.Kind{
			{Name: ArmKind, Args: kernel.Record(kernel.Required("pilot", kernel.Name))},
			{Name: TakeoffKind, Args: kernel.Record(kernel.Required("height", height))},
			{Name: GotoKind, Args: kernel.Record(kernel.Required("to", position), speedArg)},
			{Name: RouteKind, Args: kernel.Record(kernel.Required("through", route), speedArg)},
			{Name: ManoeuvreKind, Args: kernel.Record(nameArg)},
			safe(holdKind), safe(returnKind), safe(landKind), safe(disarmKind),
			safe(AssessKind, kernel.Required("route", route), speedArg, kernel.Optional("takes", kernel.Duration), anyAircraftArg, batteryArg),
			{Name: releaseKind, Args: kernel.Record(aircraftArg), Role: operatorRole},
		}, reportKinds, grantKinds),
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		e := readEnvelope(p)
		return base{e}, e.check(p.Whole)
	},
}

var (
	route          = kernel.ListOf(position).Sized(1, maxRoute)
	speedArg       = kernel.Optional("speed", speed)
	anyAircraftArg = kernel.Optional("aircraft", kernel.Name)
)

// safe declares a kind that no halt stops.
func safe(name string, args ...kernel.Field) kernel.Kind {
	return kernel.Kind{Name: name, Args: kernel.Record(args...), Safe: true}
}

var (
	unknownAircraft = kernel.Denial("flight.unknown_aircraft",
		"the policy has no profile for the aircraft {aircraft}; add it under base.aircraft")
	ordinary = kernel.Phrase("flight.kind", "is an ordinary part of a flight")
)

type base struct{ *envelope }

// Translate implements kernel.Translator.
func (m base) Translate(b *kernel.Brief) {
	kind := b.Action.Kind
	kernel.File(b, laws.Risk{Tier: laws.Low, Cause: ordinary, What: kind})
	// These need no profile, so that a change of policy strands nothing.
	switch kind {
	case holdKind:
		return
	case returnKind, landKind:
		m.comeDown(b)
		return
	case revokeKind, liftKind:
		withdraw(b)
		return
	case releaseKind:
		endMission(b, "")
		return
	}
	if aircraft := aircraftOf(b); aircraft != "" && !m.aircraft[aircraft].Exists() {
		b.Refuse(unknownAircraft.With(aircraft))
		return
	}
	switch kind {
	case ArmKind, TakeoffKind, GotoKind, RouteKind, ManoeuvreKind:
		m.command(b)
	case disarmKind:
		disarm(b)
	case AssessKind:
		m.assess(b)
	case TelemetryKind:
		m.telemetry(b)
	case checklistKind:
		m.checklist(b)
	case conditionsKind:
		conditions(b)
	case waiveKind, admitKind, restrictKind:
		m.grant(b)
	default:
		m.assign(b)
	}
}

// aircraftOf returns the aircraft that an Action is about, or "". An aircraft commands only itself.
func aircraftOf(b *kernel.Brief) string {
	if _, own := phases.Steps[b.Action.Kind]; own {
		return b.Action.Actor
	}
	return b.Action.Args.Get("aircraft").Text()
}
