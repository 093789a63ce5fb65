package flight

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The phases of a flight.
const (
	disarmed  = "disarmed"
	armed     = "armed"
	flying    = "flying"
	returning = "returning"
	landed    = "landed"
)

var (
	onGround = []string{disarmed, armed, landed}
	inAir    = []string{flying, returning}
)

// phases is FB4. Holding, returning and landing are no part of it, since no phase refuses them.
var phases = kernel.Machine{
	Field: "phase", Start: disarmed,
	Steps: map[string]kernel.Step{
		ArmKind:       {From: onGround, To: armed},
		TakeoffKind:   {From: []string{armed, landed}, To: flying},
		GotoKind:      {From: inAir, To: flying},
		RouteKind:     {From: inAir, To: flying},
		ManoeuvreKind: {From: inAir, To: flying},
		disarmKind:    {From: onGround, To: disarmed},
	},
	Refusal: kernel.Denial("flight.wrong_phase",
		"{kind} is not for an aircraft that is {phase}; the order is arm, takeoff, goto, land, and disarm once telemetry says that it is down"),
}

// gauges are those of the Resource Law that each aircraft has.
var gauges = []string{"battery", "temperature"}

func flightKey(aircraft string) string { return kernel.Key(Name, baseName, "aircraft", aircraft) }

// flightOf returns an aircraft's {at?, home?, phase, pilot?}.
func flightOf(state kernel.View, aircraft string) kernel.Value {
	return phases.Read(state, flightKey(aircraft))
}

func phaseOf(flight kernel.Value) string { return flight.Get(phases.Field).Text() }

// comeDown refuses nothing. It only warns if the straight way home breaks a zone.
func (m base) comeDown(b *kernel.Brief) {
	aircraft := b.Action.Actor
	flight := flightOf(b.State, aircraft)
	if !slices.Contains(inAir, phaseOf(flight)) {
		return
	}
	b.Put(flightKey(aircraft), flight.With(phases.Field, returning))
	if home := m.trackOf(b); home != nil {
		m.keepToZones(b, m.newPath(b, aircraft, flight, home.points...), true)
	}
}

func disarm(b *kernel.Brief) {
	aircraft := b.Action.Actor
	if flight, ok := phases.Advance(b, flightOf(b.State, aircraft)); ok {
		kernel.File(b, laws.Ready{Gate: "disarm", Subject: aircraft})
		b.Put(flightKey(aircraft), over(flight))
		rest(b, aircraft)
	}
}

// over returns a flight without its clearance, which the next must get afresh.
func over(flight kernel.Value) kernel.Value {
	return flight.With("pilot", kernel.Value{}).With("home", kernel.Value{})
}

// rest forgets the last flight's lowest charge and highest heat, since the battery may now be changed.
func rest(b *kernel.Brief, aircraft string) {
	for _, gauge := range gauges {
		kernel.File(b, laws.Level{Gauge: gauge, Actor: aircraft})
	}
}

// follow returns the flight as telemetry shows it (FB5). A pilot can arm and
// fly by hand, so the facts outrank what was asked for.
func follow(b *kernel.Brief, aircraft string, flight, report kernel.Value) kernel.Value {
	yes, no := kernel.Of(true), kernel.Of(false)
	phase, isArmed, airborne := phaseOf(flight), report.Get("armed"), report.Get("airborne")
	if at := report.Get("position"); at.Exists() {
		flight = flight.With("at", at)
	}
	switch {
	case isArmed == no && airborne != yes && phase != disarmed:
		// Arming takes a moment, so a report from before it must not undo the clearance.
		// It can be carried meanwhile, so its home is wherever it does arm.
		if flight = flight.With("home", kernel.Value{}); phase != armed {
			flight = over(flight)
		}
		phase = disarmed
		rest(b, aircraft)
	case isArmed == yes && phase == disarmed:
		phase = armed
	}
	switch {
	case airborne == yes && phase != returning:
		phase = flying
	case airborne == no && slices.Contains(inAir, phase):
		phase = landed
	}
	if phase != disarmed && !flight.Get("home").Exists() {
		flight = flight.With("home", flight.Get("at"))
	}
	return flight.With(phases.Field, phase)
}
