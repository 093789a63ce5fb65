package flight

import (
	"cmp"
	"iter"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// path is where an Action would take an aircraft (FB8).
type path struct {
	aircraft string
	profile  kernel.Value // absent only in an assessment
	flight   kernel.Value // as the Action would leave it
	points   []kernel.Value
	// adrift says that the aircraft is under way, so that it may start outside a zone and move back in.
	adrift       bool
	speed, takes int64
	grants       grants
}

// newPath returns a path that takes no time.
func (e *envelope) newPath(b *kernel.Brief, aircraft string, flight kernel.Value, points ...kernel.Value) *path {
	p := &path{aircraft: aircraft, profile: e.aircraft[aircraft], flight: flight, points: points}
	p.speed = cmp.Or(b.Action.Args.Get("speed"), p.profile.Get("cruise")).Int()
	p.grants = grantsFor(b.State, aircraft)
	return p
}

// lasting sets how long the path takes, which leaves out the grants that end sooner.
func (p *path) lasting(b *kernel.Brief, takes int64) *path {
	p.takes = takes
	p.grants = slices.DeleteFunc(p.grants, func(g kernel.Value) bool { return g.Get("expires").Int() <= b.Action.Time+takes })
	return p
}

// pathOf returns the path of a command, or nil if the Action is none, or the base refuses it before it has one.
func (e *envelope) pathOf(b *kernel.Brief) *path { return kernel.Shared(b, e.plot) }

func (e *envelope) plot(b *kernel.Brief) *path {
	a := &b.Action
	step, own := phases.Steps[a.Kind]
	if !own || a.Kind == disarmKind || !e.aircraft[a.Actor].Exists() {
		return nil
	}
	flight := flightOf(b.State, a.Actor)
	at := flight.Get("at")
	if a.Kind == ArmKind {
		flight = flight.With("pilot", a.Args.Get("pilot")).With("home", at)
	}
	if !slices.Contains(step.From, phaseOf(flight)) || !flight.Get("pilot").Exists() || !at.Exists() {
		return nil
	}
	p := e.newPath(b, a.Actor, flight.With(phases.Field, step.To), at)
	switch a.Kind {
	case TakeoffKind:
		p.points = append(p.points, at.With("height", a.Args.Get("height")))
	case GotoKind:
		p.points, p.adrift = append(p.points, a.Args.Get("to")), true
	case RouteKind:
		p.points, p.adrift = append(p.points, a.Args.Get("through").List()...), true
	}
	return p.lasting(b, p.duration())
}

// legs ranges over the moves from each point to the next. A lone point is a leg that stays there.
func (p *path) legs() iter.Seq2[kernel.Value, kernel.Value] {
	return func(yield func(from, to kernel.Value) bool) {
		for i := range max(len(p.points)-1, 1) {
			if !yield(p.points[i], p.points[min(i+1, len(p.points)-1)]) {
				return
			}
		}
	}
}

// ahead returns the points that the Action chooses: all but where an aircraft under way already is.
func (p *path) ahead() []kernel.Value {
	if p.adrift {
		return p.points[1:]
	}
	return p.points
}

func (p *path) last() kernel.Value { return p.points[len(p.points)-1] }

func heightOf(point kernel.Value) int64 { return point.Get("height").Int() }

// topOf returns the greatest height among some points.
func topOf(points ...kernel.Value) int64 {
	return heightOf(slices.MaxFunc(points, func(a, b kernel.Value) int { return cmp.Compare(heightOf(a), heightOf(b)) }))
}

// bound returns the Claim that the path keeps to some zones.
func (p *path) bound(otherwise kernel.Verdict, zones ...kernel.Value) laws.Bound {
	return laws.Bound{Zones: zones, Path: p.points, Takes: p.takes, Adrift: p.adrift, Else: otherwise}
}

func (p *path) duration() (total int64) {
	for from, to := range p.legs() {
		total = kernel.Add(total, p.time(from, to, p.speed))
	}
	return total
}

// time returns how long a leg takes. The aircraft climbs as it goes, so the slower of the two decides.
func (p *path) time(from, to kernel.Value, speed int64) int64 {
	rise, rate := heightOf(to)-heightOf(from), p.profile.Get("climb")
	if rise < 0 {
		rise, rate = -rise, p.profile.Get("descent")
	}
	return max(scaleUp(laws.Distance(from, to), kernel.Second, speed), scaleUp(rise, kernel.Second, rate.Int()))
}
