package flight

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// trackOf returns where telemetry says that an aircraft in the air is, or where its return
// will take it, or nil (FF9). Nothing may stop either, so a Claim about a track only warns.
func (e *envelope) trackOf(b *kernel.Brief) *path {
	a := &b.Action
	if a.Kind != TelemetryKind && a.Kind != returnKind {
		return nil
	}
	aircraft := cmp.Or(a.Args.Get("aircraft").Text(), a.Actor)
	flight := flightOf(b.State, aircraft)
	at, home, here := flight.Get("at"), flight.Get("home"), a.Args.Get("position")
	switch {
	case !slices.Contains(inAir, phaseOf(flight)):
	case a.Kind == returnKind && at.Exists() && home.Exists():
		return &path{aircraft: aircraft, points: []kernel.Value{at, home.With("height", at.Get("height"))}}
	case here.Exists() && a.Args.Get("airborne") != kernel.Of(false) && !e.late(b, heartbeat, aircraft):
		return &path{aircraft: aircraft, points: []kernel.Value{here}}
	}
	return nil
}

// late reports whether the Action is older than the last report of a reading (FB5).
func (e *envelope) late(b *kernel.Brief, reading, subject string) bool {
	return cmp.Or(b.Action.Args.Get("at"), kernel.Of(b.Action.Time)).Int() < e.readings.Last(b.State, reading, subject).Get("at").Int()
}
