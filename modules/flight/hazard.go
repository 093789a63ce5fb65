package flight

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// widestCircle is 100 km, the greatest radius of a fire or of the room for a crewed aircraft.
const widestCircle = 100_000_000

var (
	tooHot = kernel.Denial("fire.too_hot",
		"this comes too near the flames of {name}; stay more than {standoff:length} beside or above them")
	inSmoke = kernel.Denial("fire.in_smoke",
		"this enters the smoke of the fire {name}; stay upwind, and if you are in it fly out across the wind")
	yieldToCrewed = kernel.Denial("fire.give_way",
		"a crewed aircraft at the fire {name} could reach this path (14 CFR 107.37); fly a shorter leg away from it, or land")
	aboveAuthorised = kernel.Denial("fire.above_ceiling",
		"incident command allows this aircraft up to {ceiling:length} at the fire {name}; fly lower")
	stalePerimeter = kernel.Denial("fire.stale_perimeter",
		"it was {at:time} when the fire {name} was last located, and it may have spread; the incident commander must send fire.locate again")
	fireWarning = kernel.Notice("fire.warning",
		"this is not clear of the hazard {hazard} at the fire {name}; move away, or land")
)

// hazard is some keep-out zones, and the Verdict on a command that enters one.
type hazard struct {
	name   string
	zones  []kernel.Value
	denial kernel.Verdict
}

// keepClear is FF8.
func (m fire) keepClear(b *kernel.Brief, p *path) {
	now := b.Action.Time
	for name, blaze := range named(b.State, firePrefix) {
		for _, h := range m.hazards(b, name, blaze, p.takes) {
			kernel.File(b, p.bound(h.denial, h.zones...))
		}
		vicinity, leave := m.vicinity(blaze), b.State.Get(authorisationKey(name, p.aircraft))
		away := p.bound(notAuthorised.With(p.aircraft, name), vicinity)
		if ceiling := leave.Get("ceiling"); leave.Get("expires").Int() <= now+p.takes {
			kernel.File(b, away)
		} else if ceiling.Exists() {
			kernel.File(b, p.bound(aboveAuthorised.With(ceiling, name), vicinity.With("floor", ceiling.Int()+1)))
		}
		// Silence from a fire must neither ground aircraft far from it, nor trap those that are leaving.
		near := !away.Holds(now)
		if !near && !m.mayMeetLostSmoke(b, p, name, blaze) {
			continue
		}
		fresh := func(reading, age string, most kernel.Value) {
			kernel.File(b, laws.Expect{Gate: fireName, Subject: name, Reading: reading, MaxAge: m.setting(age), Min: kernel.Of(0), Max: most})
		}
		fresh(fireWind, "wind_age", kernel.Value{})
		fresh(fireWindFrom, "wind_age", kernel.Value{})
		if !near {
			continue
		}
		// A report about an earlier fire of this name may count aircraft that this one has no place for.
		fresh(fireTraffic, "traffic_age", kernel.Of(blaze.Get("crewed").Len()))
		located := blaze.Get("at").Int()
		kernel.File(b, laws.Margin{Needs: now - located, Has: m.setting("perimeter_age"), Else: stalePerimeter.With(located, name)})
	}
}

// mayMeetLostSmoke is step 4 of FF8. A suspect report takes the wind away, and with it smoke
// that may lie outside the vicinity.
func (m fire) mayMeetLostSmoke(b *kernel.Brief, p *path, name string, blaze kernel.Value) bool {
	suspect := func(reading string) bool { return m.readings.Last(b.State, reading, name).Get("fault").Exists() }
	if !suspect(fireWind) && !suspect(fireWindFrom) {
		return false
	}
	farthest := m.setting("vicinity")
	_, wide := m.plume(blaze, farthest)
	reach := ring(blaze, max(m.setting("calm_smoke"), farthest+wide))
	return !p.bound(inSmoke.With(name), reach).Holds(b.Action.Time)
}

// warn is FF9.
func (m fire) warn(b *kernel.Brief, track *path) {
	for name, blaze := range named(b.State, firePrefix) {
		for _, h := range m.hazards(b, name, blaze, 0) {
			kernel.File(b, track.bound(fireWarning.With(h.name, name), h.zones...))
		}
	}
}

func keepOutCircle(center kernel.Value, radius int64) kernel.Value {
	return kernel.Map("keep", "out", "circle", kernel.Map("center", center, "radius", radius))
}

// ring returns the zone that reaches some way past a fire's edge.
func ring(blaze kernel.Value, beyond int64) kernel.Value {
	return keepOutCircle(blaze.Get("center"), blaze.Get("radius").Int()+beyond)
}

func (m fire) standoff(blaze kernel.Value) int64 {
	return max(m.setting("min_standoff"), blaze.Get("flame").Int()*m.setting("heat_factor"))
}

func (m fire) vicinity(blaze kernel.Value) kernel.Value {
	return ring(blaze, m.standoff(blaze)+m.setting("vicinity"))
}

// hazards is FF7. An old report still counts here: it is the best that is known.
func (m fire) hazards(b *kernel.Brief, name string, blaze kernel.Value, takes int64) []hazard {
	standoff := m.standoff(blaze)
	heat := ring(blaze, standoff).With("ceiling", blaze.Get("ground").Int()+blaze.Get("flame").Int()+standoff)
	all := []hazard{{"heat", []kernel.Value{heat}, tooHot.With(name, standoff)}}

	wind, from := m.readings.Last(b.State, fireWind, name).Get("value"), m.readings.Last(b.State, fireWindFrom, name).Get("value")
	if wind.Exists() && from.Exists() {
		all = append(all, hazard{"smoke", m.smoke(blaze, min(max(wind.Int(), 0), speed.Max), from.Int()+180), inSmoke.With(name)})
	}

	var room []kernel.Value
	for _, crewed := range blaze.Get("crewed").Items() {
		// Its heading can change at once, so it has every place that it could reach.
		reach := scaleUp(crewed.Get("speed").Int(), m.setting("lookahead")+takes, kernel.Second)
		lowest := crewed.Get("lowest")
		room = append(room, keepOutCircle(crewed.Get("center"), min(m.setting("separation")+reach, widestCircle)).
			With("floor", kernel.When(lowest.Exists(), lowest.Int()-m.setting("below"))))
	}
	if room != nil {
		all = append(all, hazard{"crewed", room, yieldToCrewed.With(name)})
	}
	return all
}

// smoke returns a plume that is as wide as the fire, and widens downwind.
func (m fire) smoke(blaze kernel.Value, wind, downwind int64) []kernel.Value {
	center, radius := blaze.Get("center"), blaze.Get("radius").Int()
	long, wide := m.plume(blaze, min(m.setting("vicinity"), scaleUp(wind, m.setting("smoke_time"), kernel.Second)))
	tip, left, right := laws.Toward(center, downwind, long), downwind-90, downwind+90
	zones := []kernel.Value{kernel.Map("keep", "out", "polygon", []kernel.Value{
		laws.Toward(center, left, radius), laws.Toward(tip, left, wide), laws.Toward(tip, right, wide), laws.Toward(center, right, radius),
	})}
	// So light a wind has no steady direction.
	if wind <= m.setting("calm") {
		zones = append(zones, ring(blaze, m.setting("calm_smoke")))
	}
	return zones
}

// plume returns L and W of FF7, for smoke that is blown some way past a fire's edge.
func (m fire) plume(blaze kernel.Value, blown int64) (long, wide int64) {
	radius := blaze.Get("radius").Int()
	return radius + blown, radius + scaleUp(radius+blown, m.setting("smoke_spread"), 100)
}
