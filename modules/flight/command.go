package flight

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

var (
	notCleared = kernel.Denial("flight.not_cleared",
		"{aircraft} was not armed through flight.arm, so no pilot answers for it; land, and arm it")
	noPosition = kernel.Denial("flight.no_position",
		"telemetry has never said where {aircraft} is; wait for a position")
	noFence = kernel.Denial("flight.no_fence",
		"there is no active geofence; add a keep-in polygon or circle to spatial.maps.fence")

	manoeuvre = kernel.Phrase("flight.manoeuvre", "is a manoeuvre whose path is not judged")
	resumes   = kernel.Phrase("flight.resumes", "breaks off a return or a landing")
	low       = kernel.Phrase("flight.low", "flies below base.min_height")
	brisk     = kernel.Phrase("flight.brisk", "flies faster than base.brisk_speed")
)

// command judges an aircraft's wish to arm or to move (FB8).
func (m base) command(b *kernel.Brief) {
	kind, aircraft := b.Action.Kind, b.Action.Actor
	before := flightOf(b.State, aircraft)
	if _, ok := phases.Advance(b, before); !ok {
		return
	}
	if kind != ArmKind && !before.Get("pilot").Exists() {
		b.Refuse(notCleared.With(aircraft))
		return
	}
	if kind == ArmKind || kind == TakeoffKind {
		kernel.File(b, laws.Ready{Gate: "arm", Subject: aircraft})
	}
	kernel.File(b, laws.Ready{Gate: "fly", Subject: aircraft})
	// Whatever the policy's gate says, the path and its energy rest on these two.
	fresh := laws.Expect{Gate: "fly", Subject: aircraft, Reading: "position", MaxAge: m.limit("telemetry_age")}
	kernel.File(b, fresh)
	fresh.Reading, fresh.Min = "battery", kernel.Of(0)
	kernel.File(b, fresh)

	p := m.pathOf(b)
	if p == nil {
		b.Refuse(noPosition.With(aircraft))
		return
	}
	b.Put(flightKey(aircraft), p.flight)
	if !m.fenced {
		b.Refuse(noFence.With())
	}
	m.checkPilot(b, p)
	m.keepInEnvelope(b, p)
	m.keepInReach(b, p, m.valueOf(b, "battery", aircraft), m.condition(b, "wind"))
	m.checkWeather(b, p)
	m.checkLight(b, p)
	m.weighRisks(b, p, phaseOf(before))
	m.giveWay(b, p)
}

// assess judges a route alone, with no aircraft on it.
func (m base) assess(b *kernel.Brief) {
	args := b.Action.Args
	points := args.Get("route").List()
	p := m.newPath(b, aircraftOf(b), kernel.Map("home", points[0]), points...)
	if takes := args.Get("takes"); takes.Exists() {
		p.lasting(b, takes.Int())
	} else if p.profile.Exists() {
		p.lasting(b, p.duration())
	}
	m.keepInEnvelope(b, p)
	if battery := args.Get("battery"); battery.Exists() && p.profile.Exists() {
		m.keepInReach(b, p, battery.Int(), 0)
	}
}

// weighRisks is FB15.
func (m base) weighRisks(b *kernel.Brief, p *path, phase string) {
	what := b.Action.Kind
	if what == ManoeuvreKind {
		what = b.Action.Args.Get("name").Text()
		kernel.File(b, laws.Risk{Tier: laws.TierOf(m.manoeuvres[what]), Cause: manoeuvre, What: what})
	}
	risky := func(cause string, holds bool) {
		if holds {
			kernel.File(b, laws.Risk{Tier: laws.High, Cause: cause, What: what})
		}
	}
	risky(resumes, phase == returning)
	risky(low, p.adrift && slices.ContainsFunc(p.ahead(), func(point kernel.Value) bool { return heightOf(point) < m.limit("min_height") }))
	risky(brisk, p.adrift && p.speed > m.limit("brisk_speed"))
}
