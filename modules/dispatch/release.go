package dispatch

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// release is the Action dispatch.release, with what the policy knows of its aircraft and airports.
type release struct {
	*kernel.Brief
	args                   kernel.Value
	id, part               string
	ifr, night             bool
	aircraft, model        kernel.Value // its entries in base.aircraft and base.types
	departure, destination stop
	alternates             []stop
	massUnit               string
	faults                 []kernel.Verdict // why the base cannot read it
}

// stop is where and when a release uses a runway.
type stop struct {
	args            kernel.Value
	name            string // departure, destination, alternate or second alternate
	code, strip     string // of the airport and the runway
	time            int64
	airport, runway kernel.Value // their entries in the policy
}

// releaseOf returns the Action's release, or nil if it is no release or the base cannot read it (DB4).
func (o *operator) releaseOf(b *kernel.Brief) *release {
	if b.Action.Kind != ReleaseKind {
		return nil
	}
	if r := kernel.Shared(b, o.read); r.faults == nil {
		return r
	}
	return nil
}

func (o *operator) read(b *kernel.Brief) *release {
	args := b.Action.Args
	r := &release{
		Brief: b, args: args, id: args.Get("release").Text(), part: args.Get("part").Text(), massUnit: o.massUnit,
		ifr: args.Get("rules").Text() == "ifr", night: args.Get("night").Bool(), aircraft: o.aircraft[args.Get("aircraft").Text()],
	}
	if r.model = o.types[r.aircraft.Get("type").Text()]; !r.aircraft.Exists() {
		r.faults = append(r.faults, unknownAircraft.With(args.Get("aircraft")))
	}
	stopAt := func(name string, v kernel.Value, after *stop) stop {
		s := stop{args: v, name: name, code: v.Get("airport").Text(), strip: v.Get("runway").Text(), time: v.Get("time").Int()}
		s.airport = o.airports[s.code]
		if s.runway = s.airport.Get("runways").Get(s.strip); !s.airport.Exists() {
			r.faults = append(r.faults, unknownAirport.With(s.code))
		} else if !s.runway.Exists() {
			r.faults = append(r.faults, unknownRunway.With(s.code, s.strip))
		}
		if after != nil && (s.time <= after.time || s.time > after.time+kernel.Day) {
			r.faults = append(r.faults, badTimes.With(name))
		}
		return s
	}
	r.departure = stopAt("departure", args.Get("departure"), nil)
	r.destination = stopAt("destination", args.Get("destination"), &r.departure)
	for i, v := range args.Get("alternates").Items() {
		r.alternates = append(r.alternates, stopAt([...]string{"alternate", "second alternate"}[i], v, &r.destination))
	}
	return r
}

func (r *release) stops() []stop {
	return slices.Concat([]stop{r.departure, r.destination}, r.alternates)
}

// digestOf identifies all of a release that is material, which is all but its remarks.
func digestOf(release kernel.Value) string { return release.With("remarks", kernel.Value{}).Digest() }

// Headline names a release in a few words. Cut to a line, its arguments would show little but its alternates.
func Headline(release kernel.Value) string {
	return release.Get("release").Text() + ", " + release.Get("aircraft").Text() + " from " +
		release.Get("departure").Get("airport").Text() + " to " + release.Get("destination").Get("airport").Text()
}
