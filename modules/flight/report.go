package flight

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// heartbeat is the reading that every report of telemetry makes, so that its source is always checked.
const heartbeat = "telemetry"

// clearSky is the distance to a cloud that is not there.
const clearSky = 100_000_000

var (
	checklistItems = kernel.ListOf(kernel.Name).Sized(0, 64)
	batteryArg     = kernel.Optional("battery", kernel.Number.Sized(0, 100_000_000))

	// Each is a reading of the same name. They are in key order.
	telemetryArgs = []kernel.Field{
		kernel.Optional("airborne", kernel.Flag),
		kernel.Optional("armed", kernel.Flag),
		batteryArg,
		kernel.Optional("beacon", kernel.Flag),
		kernel.Optional("compass_calibrated", kernel.Flag),
		kernel.Optional("fix", kernel.OneOf("none", "2d", "3d", "dgps", "rtk_float", "rtk_fixed")),
		kernel.Optional("imu_calibrated", kernel.Flag),
		kernel.Optional("link", kernel.Flag),
		kernel.Optional("link_margin", kernel.Number),
		kernel.Optional("motors_ok", kernel.Flag),
		kernel.Optional("position", position),
		kernel.Optional("temperature", kernel.Shape{Type: kernel.IntType, Form: kernel.LevelForm, Min: -273_000, Max: 1_000_000}),
	}
	conditionArgs = []kernel.Field{
		kernel.Optional("cloud_base", length),
		kernel.Optional("cloud_distance", length),
		kernel.Optional("sunrise", kernel.Time),
		kernel.Optional("sunset", kernel.Time),
		kernel.Optional("visibility", length),
		kernel.Optional("wind", speed.Sized(0, speed.Max)),
	}

	reportKinds = []kernel.Kind{
		safe(TelemetryKind, append([]kernel.Field{aircraftArg, atArg}, telemetryArgs...)...),
		safe(checklistKind, aircraftArg, kernel.Required("done", checklistItems)),
		safe(conditionsKind, append([]kernel.Field{atArg, kernel.Optional("clear_sky", kernel.Flag)}, conditionArgs...)...),
	}
)

var (
	checklistOpen = kernel.Notice("flight.checklist_open",
		"the checklist still has {items:list}, so the aircraft cannot arm or take off (14 CFR 107.49); do those, and report it again")
	noConditions = kernel.Denial("flight.no_conditions",
		"this reports nothing; give the visibility, the cloud, the wind, or sunrise and sunset")
	aboveCeiling = kernel.Notice("flight.above_ceiling",
		"the aircraft is at {height:feet}, above the limit of {limit:feet} (14 CFR 107.51(b)); descend")
	turnBack = kernel.Notice("flight.turn_back",
		"getting home with the reserve needs {needs:span} of flight, and the battery holds {has:span}; return or land now")
)

// telemetry records what the aircraft's sensors say (FB5). It is a fact, so a breach is a notice and no denial.
func (m base) telemetry(b *kernel.Brief) {
	args := b.Action.Args
	aircraft, at := args.Get("aircraft").Text(), args.Get("at")
	kernel.File(b, laws.Report{Reading: heartbeat, Subject: aircraft, At: at})
	if m.late(b, heartbeat, aircraft) {
		return
	}
	for _, field := range telemetryArgs {
		if v := args.Get(field.Name); v.Exists() {
			report := reportOf(field.Name, v)
			report.Subject, report.At = aircraft, at
			kernel.File(b, report)
		}
	}
	before := flightOf(b.State, aircraft)
	flight := follow(b, aircraft, before, args)
	b.Put(flightKey(aircraft), flight)

	phase, battery := phaseOf(flight), args.Get("battery")
	if phase != disarmed && battery.Exists() {
		kernel.File(b, laws.Level{Gauge: "battery", Actor: aircraft, Value: kernel.Of(battery.Int() / 1000)})
	}
	// A flat battery is changed on the ground, but a hot one must not take off. The report that rests the aircraft is spared.
	if heat := args.Get("temperature"); heat.Exists() && (phase != disarmed || phaseOf(before) == disarmed) {
		kernel.File(b, laws.Level{Gauge: "temperature", Actor: aircraft, Value: heat})
	}
	if !slices.Contains(inAir, phase) || !flight.Get("at").Exists() {
		return
	}
	here := m.newPath(b, aircraft, flight, flight.Get("at"))
	if args.Get("position").Exists() {
		m.keepToZones(b, here, true)
		m.keepUnderCeiling(b, here, aboveCeiling)
	}
	if phase == flying && battery.Exists() {
		atMost(b, turnBack, m.energy(here, m.condition(b, "wind"), m.limit("reserve")), here.charge(battery.Int()))
	}
}

func reportOf(reading string, v kernel.Value) laws.Report {
	report := laws.Report{Reading: reading}
	switch {
	case v == kernel.Of(true):
		report.State = kernel.Of("yes")
	case v == kernel.Of(false):
		report.State = kernel.Of("no")
	case v.Type() == kernel.StringType:
		report.State = v
	case reading == "temperature":
		report.Value = kernel.Of(v.Int() * 1000) // a gate's bounds are in millionths
	case v.Type() == kernel.IntType:
		report.Value = v
	}
	return report
}

// checklist records one that is open too, or the last that was done would still count (FB6).
func (m base) checklist(b *kernel.Brief) {
	done := b.Action.Args.Get("done").Texts()
	open := slices.DeleteFunc(m.section.Get("checklist").Texts(), func(item string) bool { return slices.Contains(done, item) })
	state := "yes"
	if len(open) > 0 {
		state = "no"
		kernel.File(b, laws.Margin{Needs: int64(len(open)), Else: checklistOpen.With(open)})
	}
	kernel.File(b, laws.Report{Reading: "checklist", Subject: aircraftOf(b), State: kernel.Of(state)})
}

// conditions takes a clear sky only from someone who says so, never from silence about cloud.
func conditions(b *kernel.Brief) {
	args := b.Action.Args
	if args.Get("clear_sky").Bool() {
		for _, cloud := range [...]string{"cloud_base", "cloud_distance"} {
			args = args.With(cloud, cmp.Or(args.Get(cloud), kernel.Of(clearSky)))
		}
	}
	if !reportEach(b, "", conditionArgs, args) {
		b.Refuse(noConditions.With())
	}
}

// reportEach files a reading for each of some fields that the arguments have, and reports whether they have any.
func reportEach(b *kernel.Brief, subject string, fields []kernel.Field, args kernel.Value) (reported bool) {
	for _, field := range fields {
		if v := args.Get(field.Name); v.Exists() {
			reported = true
			kernel.File(b, laws.Report{Reading: field.Name, Subject: subject, Value: v, At: args.Get("at")})
		}
	}
	return reported
}

// valueOf returns the last value of a reading, or 0. An Expect says whether it is fresh.
func (e *envelope) valueOf(b *kernel.Brief, reading, subject string) int64 {
	return e.readings.Last(b.State, reading, subject).Get("value").Int()
}

// condition is valueOf for a reading that has no subject.
func (e *envelope) condition(b *kernel.Brief, reading string) int64 { return e.valueOf(b, reading, "") }
