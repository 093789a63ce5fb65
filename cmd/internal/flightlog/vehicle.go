package flightlog

import (
	"maps"
	"slices"

	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/internal/intake/tlog"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/flight"
)

// repeatEvery is how often readings that have not changed are recorded again.
const repeatEvery = kernel.Second

// fixes are FlightLaw's names for GPS_FIX_TYPE. Static and PPP have none, and are at least 3D.
var fixes = [...]string{"none", "none", "2d", "3d", "dgps", "rtk_float", "rtk_fixed", "3d", "3d"}

// vehicle turns one autopilot's messages into Actions. Every change of a reading and every position
// under way is recorded, so what is thinned is only repeats, and positions while it is disarmed.
type vehicle struct {
	*recorder
	sender  tlog.Sender
	name    string
	profile kernel.Value // absent if it has the stand-in

	armed, airborne bool
	landedAt        int64 // when it last gave its landed state, if it ever has
	known, unsent   map[string]kernel.Value
	now, sent       int64

	at, home kernel.Value
	speed    int64
	// located is when it last gave a position under way, or got under way. joined says that a leg starts at that position.
	located     int64
	joined, far bool

	flights, legs, impossible int
	distressed                int64 // when its autopilot first said so
	top, fastest              int64
	beganArmed, swapped       bool
	gaps                      []gap
	unshown                   []string // the readings that an arming gate asked for in vain
}

// gap is a time under way with no position.
type gap struct{ from, until int64 }

// newVehicle takes the first heartbeat's word for the time before it.
func newVehicle(sender tlog.Sender, armed bool) *vehicle {
	v := &vehicle{sender: sender, armed: armed, beganArmed: armed, known: map[string]kernel.Value{}, unsent: map[string]kernel.Value{}}
	if armed {
		v.flights++
	}
	return v
}

func (v *vehicle) underWay() bool { return v.armed || v.airborne }

func (v *vehicle) patience() int64 { return v.policy.Get("base").Get("telemetry_age").Int() }

func (v *vehicle) hear(m tlog.Message) {
	// What was heard before a silence must not be dated after it.
	if m.Time-v.now > repeatEvery {
		clear(v.unsent)
	}
	if v.now == 0 {
		v.located = m.Time
	}
	v.now = m.Time
	was, news := v.underWay(), false
	note := func(reading string, x any) {
		value := kernel.Of(x)
		news = news || v.known[reading] != value
		v.known[reading], v.unsent[reading] = value, value
	}
	switch body := m.Body.(type) {
	case tlog.Heartbeat:
		if body.Armed && !v.armed {
			v.arm()
		}
		if v.armed = body.Armed; body.Armed && body.Distress && v.distressed == 0 {
			v.distressed = v.now
		}
		// With no landed state, all that is known is whether the autopilot calls itself grounded.
		if v.landedAt == 0 || v.now-v.landedAt > v.patience() {
			v.airborne = body.Armed && !body.Standby
			note("airborne", v.airborne)
		} else {
			v.unsent["airborne"] = kernel.Of(v.airborne) // or disarming in the air would end the flight
		}
		note("armed", body.Armed)
		note("link", true)
	case tlog.Airborne:
		v.airborne, v.landedAt = bool(body), v.now
		note("airborne", v.airborne)
	case tlog.Status:
		if body.Battery >= 0 && body.Battery <= 100 {
			note("battery", body.Battery*1_000_000)
		}
		if body.HasMotors {
			note("motors_ok", body.MotorsOK)
		}
	case tlog.Fix:
		if int(body) < len(fixes) {
			note("fix", fixes[body])
		}
	case tlog.Heat:
		if body >= -273_000 {
			note("temperature", int64(body))
		}
	case tlog.Position:
		news = v.move(body)
	}
	switch {
	case !was && v.underWay():
		v.located = v.now
	case was && !v.underWay():
		v.mindGap()
		v.joined, v.home = false, kernel.Value{}
	}
	if len(v.unsent) > 0 && (news || v.now-v.sent >= repeatEvery) {
		v.send()
	}
}

func (v *vehicle) send() {
	pairs := []any{"aircraft", v.name}
	for _, reading := range slices.Sorted(maps.Keys(v.unsent)) {
		pairs = append(pairs, reading, v.unsent[reading])
	}
	v.record(v.action(v.now, v.source(), flight.TelemetryKind, kernel.Map(pairs...)))
	v.sent = v.now
	clear(v.unsent)
}

// arm records a denial if a reading in the log closed a gate. A log has no checklist, pilot or
// weather, so to record every arming would be to record a denial of each.
func (v *vehicle) arm() {
	if v.flights++; len(v.unsent) > 0 {
		v.send()
	}
	a := v.action(v.now, v.name, flight.ArmKind, kernel.Map("pilot", "unknown"))
	closed := false
	for _, verdict := range v.try(a) {
		gate, reading := verdict.Params.Get("gate").Text(), verdict.Params.Get("reading").Text()
		if _, is := audits.BreachOf(&a, verdict); is {
			closed = true
		} else if (gate == "arm" || gate == "fly") && !slices.Contains(v.unshown, reading) {
			v.unshown = append(v.unshown, reading)
		}
	}
	if closed {
		v.record(a)
	}
}

// mindGap notes a long time under way with no position, across which no leg is known.
func (v *vehicle) mindGap() {
	if v.now-v.located > v.patience() {
		v.gaps, v.joined = append(v.gaps, gap{v.located, v.now}), false
	}
	v.located = v.now
}

// move judges the leg to a position, and reports whether the position must be recorded at once.
func (v *vehicle) move(p tlog.Position) bool {
	switch {
	case p.Lat == 0 && p.Lon == 0: // what an autopilot says before its first fix
		return false
	case max(p.Lat, -p.Lat) > 90e7 || max(p.Lon, -p.Lon) > 180e7 || p.Height < -1e7 || p.Height > 1e8:
		v.impossible++
		return false
	}
	at := kernel.Map("lat", p.Lat, "lon", p.Lon, "height", p.Height)
	if v.underWay() {
		v.mindGap()
		route, speed := []kernel.Value{at}, p.Speed
		if v.joined {
			route, speed = []kernel.Value{v.at, at}, max(speed, v.speed)
		}
		if v.legs == 0 {
			v.swapped = v.outside(p.Lat, p.Lon) && max(p.Lon, -p.Lon) <= 85e7 && !v.outside(p.Lon, p.Lat)
		}
		v.record(v.action(v.now, v.name, flight.AssessKind, kernel.Map("route", route, "speed", kernel.When(speed > 0, speed))))
		v.legs, v.top, v.fastest, v.joined = v.legs+1, max(v.top, p.Height), max(v.fastest, speed), true
		v.judgeRange(at)
	}
	v.at, v.speed, v.unsent["position"] = at, p.Speed, at
	return v.underWay()
}

func (v *vehicle) outside(lat, lon int64) bool {
	route := []kernel.Value{kernel.Map("lat", lat, "lon", lon, "height", 0)}
	return slices.ContainsFunc(v.try(v.action(v.now, v.name, flight.AssessKind, kernel.Map("route", route))), func(verdict kernel.Verdict) bool {
		return verdict.Code == "spatial.outside"
	})
}

// judgeRange asks about the line from home while it is too long, and once more to end the breach.
func (v *vehicle) judgeRange(at kernel.Value) {
	if !v.home.Exists() {
		v.home = at
	}
	was, battery := v.far, v.known["battery"]
	if !v.profile.Exists() || !battery.Exists() {
		return
	}
	if v.far = laws.Distance(v.home, at) > v.profile.Get("range").Int(); v.far || was {
		a := v.action(v.now, v.name, flight.AssessKind, kernel.Map("route", []kernel.Value{v.home, at}, "aircraft", v.name, "battery", battery))
		a.Labels = a.Labels.With(audits.RangeLabel, "yes")
		v.record(a)
	}
}
