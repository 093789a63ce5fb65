package flight

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// maxGrants bounds grants, and restrictions too, since each is looked at for every path.
const maxGrants = 64

// entry is the rule of a grant that admits aircraft to a zone. The controlling
// agency gives it, and no waiver can (14 CFR 107.205).
const entry = "entry"

// The prefixes of the Steward's entries in State.
const (
	GrantPrefix       = Name + "/" + baseName + "/grant/"
	RestrictionPrefix = Name + "/" + baseName + "/restriction/"
)

// waiverArg is the argument that a waiver of each rule takes, if any.
var waiverArg = map[string]string{
	"height": "limit", "speed": "speed", "visibility": "limit", "cloud_below": "limit", "cloud_beside": "limit", "sight": "limit", people: "zone",
}

var (
	untilArg = kernel.Required("until", kernel.Time)
	limitArg = kernel.Optional("limit", length)

	grantKinds = []kernel.Kind{
		kernel.Stewards(waiveKind, nameArg,
			kernel.Required("rule", kernel.OneOf("height", "speed", "visibility", "cloud_below", "cloud_beside", "sight", "night", people)),
			untilArg, anyAircraftArg, limitArg, speedArg, kernel.Optional("zone", kernel.Name), kernel.Optional("area", laws.AreaShape)),
		kernel.Stewards(admitKind, nameArg, kernel.Required("zone", kernel.Name), kernel.Required("by", kernel.Name), untilArg, anyAircraftArg, limitArg),
		kernel.Stewards(restrictKind, nameArg, areaArg, untilArg, kernel.Optional("from", kernel.Time), floorArg, ceilingArg),
		kernel.Stewards(revokeKind, nameArg),
		kernel.Stewards(liftKind, nameArg),
	}
)

var (
	badWindow = kernel.Denial("flight.bad_window",
		"until must be in the future, and after from")
	badWaiver = kernel.Denial("flight.bad_waiver",
		"a waiver of {rule} has the wrong arguments at {arg}: speed takes speed, people takes zone, night takes none, and the others take limit")
	unknownZone = kernel.Denial("flight.unknown_zone",
		"there is no zone {zone} that this could open; a waiver is for the map people, and flight.admit for airspace, restricted or a restriction")
	tooMany = kernel.Denial("flight.too_many",
		"{limit} of these are in force, which is the most; revoke or lift one")
	unknownName = kernel.Denial("flight.unknown_name",
		"nothing named {name} is in force; av state flight/base lists what is")
)

// grant records a waiver, an admission or a restriction (FB7).
func (m base) grant(b *kernel.Brief) {
	a := &b.Action
	args, until := a.Args, a.Args.Get("until")
	prefix, record := GrantPrefix, args.With("name", kernel.Value{}).With("until", kernel.Value{})
	switch a.Kind {
	case admitKind:
		record = record.With("rule", entry)
	case restrictKind:
		prefix, record = RestrictionPrefix, kernel.Map("zone", zoneOf("out", args).With("from", args.Get("from")).With("until", until))
	}
	key := prefix + kernel.Key(args.Get("name").Text())
	switch zone, wrong := args.Get("zone").Text(), misfit(args); {
	case until.Int() <= max(a.Time, args.Get("from").Int()):
		b.Refuse(badWindow.With())
	case wrong != "":
		b.Refuse(badWaiver.With(args.Get("rule"), wrong))
	case args.Get("area").Exists() && !soundVolume(args):
		b.Refuse(badArea.With())
	case zone != "" && !m.opens(b, zone):
		b.Refuse(unknownZone.With(zone))
	case !b.State.Get(key).Exists() && b.State.AtLeast(prefix, maxGrants):
		b.Refuse(tooMany.With(maxGrants))
	default:
		b.Put(key, record.With("expires", until).With("since", a.Seq))
	}
}

// misfit returns the first argument that a waiver should have and lacks, or has and should not.
func misfit(args kernel.Value) string {
	rule := args.Get("rule").Text()
	for _, arg := range [...]string{"area", "limit", "speed", "zone"} {
		if rule != "" && args.Get(arg).Exists() != (waiverArg[rule] == arg) && (arg != "area" || rule != "height") {
			return arg
		}
	}
	return ""
}

// opens reports whether a grant of the Action's kind could open the zone.
func (m base) opens(b *kernel.Brief, zone string) bool {
	if b.Action.Kind == waiveKind {
		return m.zones[kernel.Key(people, zone)]
	}
	return m.zones[kernel.Key(airspace, zone)] || m.zones[kernel.Key(restricted, zone)] || b.State.Get(RestrictionPrefix+kernel.Key(zone)).Exists()
}

func withdraw(b *kernel.Brief) {
	name := b.Action.Args.Get("name").Text()
	key := GrantPrefix + kernel.Key(name)
	if b.Action.Kind == liftKind {
		key = RestrictionPrefix + kernel.Key(name)
	}
	if !b.State.Get(key).Exists() {
		b.Refuse(unknownName.With(name))
	}
	b.Delete(key)
}

// grants are those that count for one path: they are for its aircraft, and outlast it.
type grants []kernel.Value

func grantsFor(state kernel.View, aircraft string) (all grants) {
	for _, g := range state.Scan(GrantPrefix) {
		if holder := g.Get("aircraft"); !holder.Exists() || holder.Text() == aircraft {
			all = append(all, g)
		}
	}
	return all
}

func (all grants) of(rule string) grants {
	return slices.DeleteFunc(slices.Clone(all), func(g kernel.Value) bool { return g.Get("rule").Text() != rule })
}

// upTo keeps those that reach a height.
func (all grants) upTo(top int64) grants {
	return slices.DeleteFunc(slices.Clone(all), func(g kernel.Value) bool { return g.Get("limit").Exists() && g.Get("limit").Int() < top })
}

// raise returns a maximum as waived.
func (all grants) raise(rule string, limit int64) int64 {
	for _, g := range all.of(rule) {
		limit = max(limit, g.Get(waiverArg[rule]).Int())
	}
	return limit
}

// lower returns a minimum as waived.
func (all grants) lower(rule string, limit int64) int64 {
	for _, g := range all.of(rule) {
		limit = min(limit, g.Get(waiverArg[rule]).Int())
	}
	return limit
}
