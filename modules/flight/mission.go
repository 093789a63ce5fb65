package flight

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// MissionPrefix begins the key of each aircraft's mission.
const MissionPrefix = Name + "/" + baseName + "/mission/"

var (
	outranked = kernel.Denial("flight.outranked",
		"{aircraft} is on a {mission} mission, which this does not outrank; finish or release that first")
	noMission = kernel.Denial("flight.no_mission",
		"{aircraft} is on no such mission; an operator must begin one")
	mustGiveWay = kernel.Denial("flight.give_way",
		"this enters the airspace of {aircraft}, whose {mission} mission has precedence; keep clear until that ends")
	preempts = kernel.Phrase("flight.preempts", "is taken off its mission for a more urgent one")
)

// missionKinds declares TYPE.begin, whose further arguments are the mission's terms, and TYPE.finish (FB16).
func missionKinds(module string, terms ...kernel.Field) []kernel.Kind {
	return []kernel.Kind{
		{Name: module + ".begin", Args: kernel.Record(append([]kernel.Field{aircraftArg, areaArg, floorArg, ceilingArg}, terms...)...), Role: operatorRole},
		{Name: module + ".finish", Args: kernel.Record(aircraftArg), Role: operatorRole},
	}
}

func missionKey(aircraft string) string { return MissionPrefix + kernel.Key(aircraft) }

// missionOf returns an aircraft's {area, ceiling?, floor?, since, terms, type}, if it is on a mission of that type.
func missionOf(state kernel.View, aircraft, module string) kernel.Value {
	mission := state.Get(missionKey(aircraft))
	return kernel.When(mission.Get("type").Text() == module, mission)
}

// endsMission returns the aircraft whose mission, if it has one, the Action would end or replace, or "".
func endsMission(b *kernel.Brief) string {
	if kind := b.Action.Kind; kind == releaseKind || strings.HasSuffix(kind, ".begin") || strings.HasSuffix(kind, ".finish") {
		return aircraftOf(b)
	}
	return ""
}

// rank is lower for a more urgent mission, and highest for none.
func (e *envelope) rank(mission kernel.Value) int {
	if i := slices.Index(e.precedence, mission.Get("type").Text()); i >= 0 {
		return i
	}
	return len(e.precedence)
}

// assign keeps the missions for the other modules, so that an aircraft never has two.
func (m base) assign(b *kernel.Brief) {
	switch module, verb, _ := strings.Cut(b.Action.Kind, "."); verb {
	case "begin":
		m.beginMission(b, module)
	case "finish":
		endMission(b, module)
	}
}

func (m base) beginMission(b *kernel.Brief, module string) {
	aircraft, terms := aircraftOf(b), b.Action.Args.With("aircraft", kernel.Value{})
	mission := kernel.Map("since", b.Action.Seq, "type", module)
	for _, key := range [...]string{"area", "floor", "ceiling"} {
		mission, terms = mission.With(key, terms.Get(key)), terms.With(key, kernel.Value{})
	}
	switch old := b.State.Get(missionKey(aircraft)); {
	case !soundVolume(mission):
		b.Refuse(badArea.With())
	case m.rank(old) <= m.rank(mission):
		b.Refuse(outranked.With(aircraft, old.Get("type")))
	case old.Exists():
		kernel.File(b, laws.Risk{Tier: laws.Medium, Cause: preempts, What: aircraft})
	}
	b.Put(missionKey(aircraft), mission.With("terms", terms))
}

// endMission ends a mission of one type, or of any.
func endMission(b *kernel.Brief, module string) {
	aircraft := aircraftOf(b)
	if mission := b.State.Get(missionKey(aircraft)); !mission.Exists() || module != "" && mission.Get("type").Text() != module {
		b.Refuse(noMission.With(aircraft))
	}
	b.Delete(missionKey(aircraft))
}

// giveWay keeps a path out of the airspace of every more urgent mission.
func (m base) giveWay(b *kernel.Brief, p *path) {
	own := m.rank(b.State.Get(missionKey(p.aircraft)))
	for other, mission := range named(b.State, MissionPrefix) {
		if m.rank(mission) < own {
			kernel.File(b, p.bound(mustGiveWay.With(other, mission.Get("type")), zoneOf("out", mission)))
		}
	}
}
