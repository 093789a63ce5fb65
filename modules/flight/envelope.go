package flight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/geometry"
)

// The maps of the policy's section spatial.
const (
	Fence      = "fence"
	restricted = "restricted"
	airspace   = "airspace"
	people     = "people"
)

var mapNames = []string{Fence, restricted, airspace, people}

// besideStructure is 400 ft, the radius within which a structure raises the ceiling (14 CFR 107.51(b)).
const besideStructure = 121_920

var baseSection = kernel.Record(
	kernel.Required("max_height", length.That(kernel.Bounds)),
	kernel.Required("max_speed", speed.That(kernel.Bounds)),
	kernel.Required("brisk_speed", speed.That(kernel.Bounds)),
	kernel.Required("min_height", length.That(kernel.Restricts)),
	kernel.Required("min_visibility", length.That(kernel.Restricts)),
	kernel.Required("cloud_below", length.That(kernel.Restricts)),
	kernel.Required("cloud_beside", length.That(kernel.Restricts)),
	kernel.Required("reserve", percent.That(kernel.Restricts)),
	kernel.Required("detour", percent.That(kernel.Restricts)),
	kernel.Required("currency", kernel.Count.Sized(1, 120).That(kernel.Bounds)),
	kernel.Required("night_training", kernel.Date.That(kernel.Restricts)),
	kernel.Required("twilight", kernel.Duration.That(kernel.Bounds)),
	kernel.Required("telemetry_age", kernel.Duration.That(kernel.Bounds)),
	kernel.Required("conditions_age", kernel.Duration.That(kernel.Bounds)),
	kernel.Optional("checklist", checklistItems.That(kernel.Restricts)),
	kernel.Optional("manoeuvres", kernel.MapOf(laws.TierShape.That(kernel.Same))),
	kernel.Optional("structures", kernel.MapOf(kernel.Record(
		kernel.Required("center", laws.VertexShape), kernel.Required("top", length),
	)).Sized(0, 100).That(kernel.Grants)),
	kernel.Optional("pilots", kernel.MapOf(kernel.Record(kernel.Required("trained", kernel.Date))).That(kernel.Grants)),
	kernel.Optional("aircraft", kernel.MapOf(kernel.Record(
		kernel.Required("endurance", kernel.Duration.Sized(1, 7*kernel.Day)),
		kernel.Required("cruise", speed), kernel.Required("climb", speed), kernel.Required("descent", speed),
		kernel.Required("range", length), kernel.Optional("max_wind", speed),
	)).Sized(0, 100).That(kernel.Grants)),
)

// A bare section number is of 14 CFR. A value with no source is an operator's default.
const baseDefaults = `
base:
  max_height: 400 ft # 107.51(b)
  max_speed: 87 kt # 107.51(a)
  min_visibility: 3 SM # 107.51(c)
  cloud_below: 500 ft # 107.51(d)(1)
  cloud_beside: 2000 ft # 107.51(d)(2)
  currency: 24 # 107.65
  night_training: 2021-04-07 # 107.29(a)(1)
  twilight: 30m # 107.29(c)
  checklist: [weather, airspace, people, hazards, briefing, links, power, load] # 107.49
  reserve: 20%
  detour: 20%
  brisk_speed: 20 m/s
  min_height: 5 m
  telemetry_age: 5s
  conditions_age: 1h
`

// envelope is what every module needs of the policy: its own section, and the base's (FB2) in order to read a path.
type envelope struct {
	own              kernel.Value
	section          kernel.Value // the base's, without its maps, so that a limit is quick to find
	aircraft, pilots map[string]kernel.Value
	manoeuvres       map[string]kernel.Value
	structures       []kernel.Value // as zones
	readings         laws.Readings
	maps             []string        // those that the policy has
	zones            map[string]bool // by map and name
	fenced           bool
	precedence       []string // the types of mission
}

func readEnvelope(p kernel.Policy) *envelope {
	e := &envelope{own: p.Section, section: p.Whole.Get(baseName), readings: laws.ReadingsOf(p.Whole), zones: map[string]bool{}, fenced: Fenced(p.Whole)}
	take := func(key string) map[string]kernel.Value {
		index := laws.ByKey(e.section.Get(key))
		e.section = e.section.With(key, kernel.Value{})
		return index
	}
	for _, s := range e.section.Get("structures").Entries() {
		e.structures = append(e.structures, kernel.Map("keep", "in", "circle", kernel.Map("center", s.Get("center"), "radius", besideStructure),
			"ceiling", s.Get("top").Int()+e.limit("max_height")))
	}
	e.aircraft, e.pilots, e.manoeuvres, _ = take("aircraft"), take("pilots"), take("manoeuvres"), take("structures")
	for _, name := range mapNames {
		zones := p.Whole.Get("spatial").Get("maps").Get(name)
		if zones.Exists() {
			e.maps = append(e.maps, name)
		}
		for zone := range zones.Entries() {
			e.zones[kernel.Key(name, zone)] = true
		}
	}
	for _, module := range p.Domain.Modules[1:] {
		e.precedence = append(e.precedence, module.Name)
	}
	return e
}

// Fenced reports whether a policy has a geofence: an area to keep in.
func Fenced(policy kernel.Value) bool {
	for _, zone := range policy.Get("spatial").Get("maps").Get(Fence).Entries() {
		if zone.Get("keep").Text() == "in" && cmp.Or(zone.Get("polygon"), zone.Get("circle")).Exists() {
			return true
		}
	}
	return false
}

// limit returns one of the base's integers, and setting one of the module's own.
func (e *envelope) limit(key string) int64   { return e.section.Get(key).Int() }
func (e *envelope) setting(key string) int64 { return e.own.Get(key).Int() }

// needReadings refuses a policy that lacks a reading, or under which one subject's report of it would count for another.
func needReadings(policy kernel.Value, names ...string) *kernel.Fault {
	for _, name := range names {
		if reading := policy.Get("observation").Get("readings").Get(name); !reading.Exists() || reading.Get("shared").Bool() {
			return kernel.Faultf("needs the reading %s in observation.readings, and it must not be shared", name)
		}
	}
	return nil
}

// checkAges refuses a setting that asks more of a reading's age than is remembered.
func (e *envelope) checkAges(policy kernel.Value, keys ...string) *kernel.Fault {
	for _, key := range keys {
		if e.setting(key) > policy.Get("observation").Get("keep").Int() {
			return kernel.Faultf("is longer than observation.keep, after which a reading is forgotten").In(key)
		}
	}
	return nil
}

// check refuses a policy in which a rule would be silently idle, or could never pass.
func (e *envelope) check(policy kernel.Value) *kernel.Fault {
	if fault := checkMaps(policy.Get("spatial")); fault != nil {
		return fault
	}
	for _, name := range gauges {
		if !slices.ContainsFunc(policy.Get("resource").Get("gauges").List(), func(g kernel.Value) bool {
			return g.Get("name").Text() == name && g.Get("per").Text() == "actor"
		}) {
			return kernel.Faultf("needs a gauge %s with per: actor in resource.gauges", name)
		}
	}
	observation := policy.Get("observation")
	for _, gate := range []string{"arm", "fly", "disarm"} {
		if !observation.Get("gates").Get(gate).Exists() {
			return kernel.Faultf("needs the gate %s in observation.gates", gate)
		}
	}
	if fault := checkBounds(observation.Get("gates")); fault != nil {
		return fault
	}
	for _, name := range namesOf(conditionArgs) {
		if !observation.Get("readings").Get(name).Exists() {
			return kernel.Faultf("needs the reading %s in observation.readings", name)
		}
	}
	own := append(namesOf(telemetryArgs), heartbeat, "checklist")
	if fault := cmp.Or(needReadings(policy, own...), e.checkAges(policy, "telemetry_age", "conditions_age")); fault != nil {
		return fault
	}
	for name, s := range policy.Get(baseName).Get("structures").Entries() {
		if _, err := geometry.GlobeCircle(onGlobe(s.Get("center")), besideStructure, true); err != nil {
			return kernel.Faultf("%v", err).In("structures", name)
		}
	}
	return nil
}

// checkBounds refuses a gate's bound on a reading that is in a unit of the kernel's. A bound is a
// bare number in millionths, so max: 10 on the wind would be 10 km/s, and would never close the gate.
func checkBounds(gates kernel.Value) *kernel.Fault {
	measured := append(namesOf(conditionArgs), "dry_for", fireTraffic, fireWind, fireWindFrom)
	for gate, checks := range gates.Entries() {
		for _, c := range checks.Items() {
			if reading := c.Get("reading").Text(); slices.Contains(measured, reading) && cmp.Or(c.Get("min"), c.Get("max")).Exists() {
				return kernel.Faultf("cannot bound %s in the gate %s, whose min and max have no unit; use a key of FlightLaw's own, such as base.min_visibility or a profile's max_wind", reading, gate)
			}
		}
	}
	return nil
}

func checkMaps(spatial kernel.Value) *kernel.Fault {
	if spatial.Get("planes").Len() > 0 {
		return kernel.Faultf("judges nothing against spatial.planes; put zones under spatial.maps")
	}
	for name, zones := range spatial.Get("maps").Entries() {
		if !slices.Contains(mapNames, name) {
			return kernel.Faultf("judges nothing against the map %q; the maps in spatial.maps are %s", name, strings.Join(mapNames, ", "))
		}
		for zone, v := range zones.Entries() {
			if name != Fence && v.Get("keep").Text() == "in" {
				return kernel.Faultf("takes only keep-out zones in the map %s; move %q to the map fence, or say keep: out", name, zone)
			}
		}
	}
	return nil
}

func namesOf(fields []kernel.Field) []string { return new(kernel.Record(fields...)).Keys() }

var baseMeanings = [][2]string{
	{"base", "The pilots, the aircraft, and the limits of every flight. A bare section number is of 14 CFR."},
	{"base.max_height", "The ceiling above the take-off point, or within 400 ft of a structure above its `top`"},
	{"base.max_speed", "The greatest speed of a leg"},
	{"base.brisk_speed", "A faster leg waits for the Steward"},
	{"base.min_height", "A lower leg waits for the Steward"},
	{"base.min_visibility", "The least visibility"},
	{"base.cloud_below", "The least distance below cloud"},
	{"base.cloud_beside", "The least distance beside cloud"},
	{"base.reserve", "The share of the battery that must be left on getting home"},
	{"base.detour", "What is added to the cost of the straight way home"},
	{"base.currency", "For how many calendar months a pilot's training counts"},
	{"base.night_training", "A pilot who was trained before this day may not fly by night"},
	{"base.twilight", "How long before sunrise and after sunset it is not yet night"},
	{"base.telemetry_age", "When an aircraft's telemetry is stale"},
	{"base.conditions_age", "When a report of the weather is stale"},
	{"base.checklist", "What the pilot must have checked before arming"},
	{"base.manoeuvres", "The risk of each manoeuvre. One that is not listed is `high`, and waits."},
	{"base.structures", "The structures above which an aircraft may climb"},
	{"base.structures.center", "Where it stands"},
	{".lat", "Latitude, negative for south"},
	{".lon", "Longitude, negative for west"},
	{"base.structures.top", "Its height above the take-off point"},
	{"base.pilots", "The remote pilots"},
	{"base.pilots.trained", "The day of their latest training"},
	{"base.aircraft", "The profile of each aircraft, by its actor's name"},
	{"base.aircraft.endurance", "How long a full battery lasts at `cruise`"},
	{"base.aircraft.cruise", "The speed of a leg that names none"},
	{"base.aircraft.climb", "Its rate of climb"},
	{"base.aircraft.descent", "Its rate of descent"},
	{"base.aircraft.range", "How far from home it can be seen (107.31, which gives no distance)"},
	{"base.aircraft.max_wind", "The most wind, from the maker's manual. Part 107 sets no limit, and left out there is none."},
}
