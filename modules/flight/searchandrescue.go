package flight

import (
	"iter"
	"math/big"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	searchName    = "searchandrescue"
	checkinKind   = searchName + ".checkin"
	checkinPrefix = Name + "/" + searchName + "/checkin/"
)

// decibel is one, as a number.
const decibel = 1_000_000

// SearchAndRescue shares out sectors and heights, wants check-ins, and asks more of an aircraft at extended range.
var SearchAndRescue = &kernel.Module{
	Part: kernel.Part{
		Name: searchName,
		Section: kernel.Record(
			kernel.Required("vertical", length.Sized(1, length.Max).That(kernel.Restricts)),
			kernel.Required("checkin", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("reserve", percent.That(kernel.Restricts)),
			kernel.Required("link_margin", kernel.Number.Sized(0, 200*decibel).That(kernel.Restricts)),
		),
		Defaults: searchDefaults,
		Meanings: searchMeanings,
		Kinds:    append(missionKinds(searchName), kernel.Kind{Name: checkinKind, Args: kernel.Record(aircraftArg), Role: operatorRole, Safe: true}),
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) { return search{readEnvelope(p)}, nil },
}

const searchDefaults = `
searchandrescue:
  vertical: 15 m
  checkin: 10m
  reserve: 30%
  link_margin: 10 # dB
`

var (
	noHeights = kernel.Denial("searchandrescue.no_heights",
		"a sector needs a floor and a ceiling, so that heights can be shared out; give both")
	sectorTaken = kernel.Denial("searchandrescue.sector_taken",
		"this touches the sector of {aircraft}, and their heights are not far enough apart; leave a gap, or choose other heights")
	inSector = kernel.Denial("searchandrescue.in_sector",
		"this enters the sector of {aircraft}; go round it, or pass well above or below")
	selfChecked = kernel.Denial("searchandrescue.self_checked",
		"{aircraft} cannot check itself in; an operator must")
	checkinDue = kernel.Denial("searchandrescue.checkin_due",
		"a check-in for {aircraft} was due at {due:time}; hold, return or land until an operator checks in")
	missedCheckin = kernel.Notice("searchandrescue.missed_checkin",
		"{aircraft} missed the check-in that was due at {due:time}")
	noSearchReserve = kernel.Denial("searchandrescue.no_reserve",
		"at extended range this and the way home need {needs:span} of flight with the larger reserve, and the battery holds {has:span}; stay nearer, or return")
	weakLink = kernel.Denial("searchandrescue.weak_link",
		"the link margin is {value:number} dB, and must be {min:number} dB here to hold at the far end; fly a shorter leg, or return")
)

type search struct{ *envelope }

// Translate implements kernel.Translator.
func (m search) Translate(b *kernel.Brief) {
	kind, aircraft := b.Action.Kind, aircraftOf(b)
	switch {
	case kind == searchName+".begin":
		m.share(b, aircraft)
	case !missionOf(b.State, aircraft, searchName).Exists():
		if kind == checkinKind {
			b.Refuse(noMission.With(aircraft))
		}
	case kind == checkinKind && b.Action.Principal.Name == aircraft:
		b.Refuse(selfChecked.With(aircraft))
	case kind == checkinKind:
		m.watch(b, aircraft, missedCheckin)
		checkIn(b, aircraft)
	case kind == searchName+".finish", kind == releaseKind:
		m.watch(b, aircraft, missedCheckin)
		b.Delete(checkinKey(aircraft))
	case kind == TelemetryKind:
		m.watch(b, aircraft, missedCheckin)
	default:
		if p := m.pathOf(b); p != nil {
			m.watch(b, aircraft, checkinDue)
			for other, mission := range otherSearches(b.State, aircraft) {
				kernel.File(b, p.bound(inSector.With(other), m.sector(mission)))
			}
			m.extend(b, p)
		}
	}
}

func checkinKey(aircraft string) string { return checkinPrefix + kernel.Key(aircraft) }

func checkIn(b *kernel.Brief, aircraft string) {
	b.Put(checkinKey(aircraft), kernel.Map("at", b.Action.Time, "by", b.Action.Principal.Name))
}

// watch claims that no check-in has been missed (FR3).
func (m search) watch(b *kernel.Brief, aircraft string, otherwise *kernel.Code) {
	due := b.State.Get(checkinKey(aircraft)).Get("at").Int() + m.setting("checkin")
	kernel.File(b, laws.Margin{Needs: b.Action.Time, Has: due, Else: otherwise.With(aircraft, due)})
}

func otherSearches(state kernel.View, aircraft string) iter.Seq2[string, kernel.Value] {
	return func(yield func(string, kernel.Value) bool) {
		for other, mission := range named(state, MissionPrefix) {
			if other != aircraft && mission.Get("type").Text() == searchName && !yield(other, mission) {
				return
			}
		}
	}
}

// sector returns what other searchers keep out of. A zone is closed, so a gap of exactly vertical is clear of it.
func (m search) sector(mission kernel.Value) kernel.Value {
	gap := m.setting("vertical") - 1
	return zoneOf("out", mission).With("floor", mission.Get("floor").Int()-gap).With("ceiling", mission.Get("ceiling").Int()+gap)
}

// share gives out a sector that meets no other (FR2).
func (m search) share(b *kernel.Brief, aircraft string) {
	args := b.Action.Args
	floor, ceiling, area := args.Get("floor"), args.Get("ceiling"), args.Get("area")
	if !floor.Exists() || !ceiling.Exists() {
		b.Refuse(noHeights.With())
		return
	}
	if !soundVolume(args) {
		return
	}
	checkIn(b, aircraft)
	for other, mission := range otherSearches(b.State, aircraft) {
		if taken := m.sector(mission); floor.Int() <= taken.Get("ceiling").Int() && ceiling.Int() >= taken.Get("floor").Int() {
			keepApart(b, area, mission.Get("area"), sectorTaken.With(other))
		}
	}
}

// keepApart claims that two areas share no point. If they do, the outline of one meets the other.
func keepApart(b *kernel.Brief, area, other kernel.Value, otherwise kernel.Verdict) {
	claim := func(of, zone kernel.Value) {
		outline := []kernel.Value{of.Get("circle").Get("center")}
		if corners := of.Get("polygon").List(); corners != nil {
			outline = slices.Concat(corners, corners[:1])
		}
		kernel.File(b, laws.Bound{Zones: []kernel.Value{zone.With("keep", "out")}, Path: outline, Else: otherwise})
	}
	if one, two := area.Get("circle"), other.Get("circle"); one.Exists() && two.Exists() {
		claim(area, keepOutCircle(two.Get("center"), one.Get("radius").Int()+two.Get("radius").Int()))
		return
	}
	claim(area, other)
	claim(other, area)
}

// extend asks more of a path beyond the aircraft's range of sight, which only the base's waiver opens (FR5).
func (m search) extend(b *kernel.Brief, p *path) {
	if p.farthest() <= p.profile.Get("range").Int() {
		return
	}
	atMost(b, noSearchReserve, m.energy(p, m.condition(b, "wind"), m.setting("reserve")), p.charge(m.valueOf(b, "battery", p.aircraft)))
	least := m.setting("link_margin") + decibel*p.linkLoss()
	kernel.File(b, laws.Expect{
		Gate: "range", Subject: p.aircraft, Reading: "link_margin", MaxAge: m.limit("telemetry_age"),
		Min: kernel.Of(least), Else: weakLink.With(m.valueOf(b, "link_margin", p.aircraft), least),
	})
}

// linkLoss returns the decibels that free space takes between a path's start and its farthest point, rounded up.
func (p *path) linkLoss() (loss int64) {
	home, ten := p.flight.Get("home"), big.NewInt(10)
	square := func(point kernel.Value) *big.Int {
		along, up := big.NewInt(laws.Distance(home, point)), big.NewInt(heightOf(point)-heightOf(home))
		return along.Add(along.Mul(along, along), up.Mul(up, up))
	}
	near := big.NewInt(1000 * 1000) // a metre, so that a start at home has a ratio
	if start := square(p.points[0]); start.Cmp(near) > 0 {
		near = start
	}
	far := near
	for _, point := range p.points[1:] {
		if s := square(point); s.Cmp(far) > 0 {
			far = s
		}
	}
	// Raising both to the tenth power makes each decibel a factor of ten.
	far, near = new(big.Int).Exp(far, ten, nil), new(big.Int).Exp(near, ten, nil)
	for ; near.Cmp(far) < 0; loss++ {
		near.Mul(near, ten)
	}
	return loss
}

var searchMeanings = [][2]string{
	{"searchandrescue", "Keeps searching aircraft apart, checked in and in reach"},
	{"searchandrescue.vertical", "The gap between sectors that share ground"},
	{"searchandrescue.checkin", "The longest time between check-ins"},
	{"searchandrescue.reserve", "The battery left on landing, at extended range"},
	{"searchandrescue.link_margin", "The decibels left at the farthest point, at extended range"},
}
