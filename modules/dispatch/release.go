package dispatch

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// release is the Action dispatch.release, with what the policy knows of its aircraft and airports.
type release struct {
	*kernel.Brief
	args                   kernel.Value
	id, part, engine       string
	ifr, night, helicopter bool
	aircraft, model        kernel.Value // its entries in base.aircraft and base.types
	departure, destination stop
	alternates             []stop
	massUnit               string
	reportReach            int64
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

func (s stop) departs() bool     { return s.name == "departure" }
func (s stop) isAlternate() bool { return !s.departs() && s.name != "destination" }

// label and runwayLabel name a stop in a Verdict.
func (s stop) label() string       { return s.name + " " + s.code }
func (s stop) runwayLabel() string { return s.label() + " " + s.strip }

// window is the time for which a stop's weather counts. Only an arrival may be early or late (DO7, DR6).
func (s stop) window() (from, until int64) {
	if s.departs() {
		return s.time, s.time
	}
	return s.time - kernel.Hour, s.time + kernel.Hour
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
		Brief: b, args: args, id: args.Get("release").Text(), part: args.Get("part").Text(), massUnit: o.massUnit, reportReach: o.reportReach,
		ifr: args.Get("rules").Text() == "ifr", night: args.Get("night").Bool(), aircraft: o.aircraft[args.Get("aircraft").Text()],
	}
	if r.model = o.types[r.aircraft.Get("type").Text()]; !r.aircraft.Exists() {
		r.faults = append(r.faults, unknownAircraft.With(args.Get("aircraft")))
	}
	r.engine, r.helicopter = r.model.Get("engine").Text(), r.model.Get("class").Text() == "helicopter"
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

// latest returns the time of the last stop, which a flight that diverts lasts to.
func (r *release) latest() (time int64) {
	for _, s := range r.stops() {
		time = max(time, s.time)
	}
	return time
}

// cite returns the section for the release's Part.
func (r *release) cite(of91, of135, of121 string) string {
	switch r.part {
	case "91":
		return "14 CFR " + of91
	case "135":
		return "14 CFR " + of135
	}
	return "14 CFR " + of121
}

func under121(part string) bool { return part == "121" || part == "121-flag" }

// digestOf identifies all of a release that is material, which is all but its remarks.
func digestOf(release kernel.Value) string { return release.With("remarks", kernel.Value{}).Digest() }

// Headline names a release in a few words. Cut to a line, its arguments would show little but its alternates.
func Headline(release kernel.Value) string {
	return release.Get("release").Text() + ", " + release.Get("aircraft").Text() + " from " +
		release.Get("departure").Get("airport").Text() + " to " + release.Get("destination").Get("airport").Text()
}
