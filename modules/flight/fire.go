package flight

import (
	"cmp"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const fireName = "fire"

// commanderRole is that of a fire's incident command.
const commanderRole = "commander"

// Every path is judged against each fire, and each crewed aircraft at it.
const (
	maxFires  = 32
	maxCrewed = 16
)

const (
	firePrefix          = Name + "/" + fireName + "/fire/"
	authorisationPrefix = Name + "/" + fireName + "/authorisation/"
)

// The readings about a fire.
const (
	fireWind     = "fire_wind"
	fireWindFrom = "fire_wind_from"
	fireTraffic  = "fire_traffic"
)

// Fire keeps every aircraft clear of a known fire's heat, smoke and crewed aircraft, and under its command.
var Fire = &kernel.Module{
	Part: kernel.Part{
		Name: fireName,
		Section: kernel.Record(
			kernel.Required("heat_factor", kernel.Count.Sized(1, 100).That(kernel.Restricts)),
			kernel.Required("min_standoff", length.That(kernel.Restricts)),
			kernel.Required("vicinity", length.That(kernel.Restricts)),
			kernel.Required("calm_smoke", length.That(kernel.Restricts)),
			kernel.Required("below", length.That(kernel.Restricts)),
			kernel.Required("separation", length.Sized(1000, length.Max).That(kernel.Restricts)),
			kernel.Required("calm", speed.That(kernel.Restricts)),
			kernel.Required("smoke_spread", percent.That(kernel.Restricts)),
			kernel.Required("smoke_time", withinADay.That(kernel.Restricts)),
			kernel.Required("lookahead", withinADay.That(kernel.Restricts)),
			kernel.Required("traffic_age", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("wind_age", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("perimeter_age", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("max_authorisation", kernel.Duration.That(kernel.Bounds)),
		),
		Defaults: fireDefaults,
		Meanings: fireMeanings,
		Kinds: append([]kernel.Kind{
			{Name: "fire.locate", Role: commanderRole, Safe: true, Args: kernel.Record(nameArg, centerArg,
				kernel.Required("radius", length.Sized(1000, widestCircle)), kernel.Required("flame", length.Sized(0, 1_000_000)), kernel.Optional("ground", height))},
			{Name: "fire.out", Role: commanderRole, Args: kernel.Record(nameArg)},
			safe("fire.wind", nameArg, kernel.Required("from", kernel.Count.Sized(0, 360)), paceArg, atArg),
			safe("fire.traffic", nameArg,
				kernel.Required("crewed", kernel.ListOf(kernel.Record(centerArg, paceArg, kernel.Optional("lowest", height))).Sized(0, maxCrewed)), atArg),
			{Name: "fire.authorise", Role: commanderRole, Args: kernel.Record(nameArg, aircraftArg, untilArg, ceilingArg)},
			{Name: "fire.recall", Role: commanderRole, Safe: true, Args: kernel.Record(nameArg, anyAircraftArg)},
		}, missionKinds(fireName, nameArg)...),
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		m := fire{readEnvelope(p)}
		return m, cmp.Or(needReadings(p.Whole, fireTraffic, fireWind, fireWindFrom), m.checkAges(p.Whole, "traffic_age", "wind_age"), m.checkLookahead())
	},
}

const fireDefaults = `
fire:
  heat_factor: 4 # NWCG's safe separation distance, which is for a firefighter
  min_standoff: 50 m
  vicinity: 2 km
  smoke_time: 5m
  smoke_spread: 50%
  calm: 1.5 m/s
  calm_smoke: 200 m
  separation: 500 m
  below: 500 ft
  lookahead: 30s
  traffic_age: 30s
  wind_age: 10m
  perimeter_age: 1h
  max_authorisation: 12h
observation:
  readings:
    fire_traffic: {sources: [commander, lookout], indirect: true}
    fire_wind: {sources: [commander, lookout], indirect: true}
    fire_wind_from: {sources: [commander, lookout], indirect: true}
`

var (
	withinADay = kernel.Duration.Sized(1, kernel.Day)
	centerArg  = kernel.Required("center", laws.VertexShape)
)

var (
	unknownFire = kernel.Denial("fire.unknown_fire",
		"no fire named {name} is known; the incident commander must first send fire.locate")
	tooManyFires = kernel.Denial("fire.too_many",
		"{limit} fires are known, which is the most; widen one to cover this, or declare one out")
	selfAuthorised = kernel.Denial("fire.self_authorised",
		"{aircraft} cannot authorise itself; ask the incident commander")
	authorisedTooLong = kernel.Denial("fire.too_long",
		"an authorisation lasts at most {limit:duration}; give an earlier until, and renew it")
	notAuthorised = kernel.Denial("fire.not_authorised",
		"{aircraft} has no authorisation for the fire {name} that lasts long enough; ask the incident commander, or fly straight out of its vicinity")
)

type fire struct{ *envelope }

func (m fire) checkLookahead() *kernel.Fault {
	if m.setting("traffic_age") > m.setting("lookahead") {
		return kernel.Faultf("is longer than lookahead, so a crewed aircraft could be outside the room left for it").In("traffic_age")
	}
	return nil
}

// Translate implements kernel.Translator.
func (m fire) Translate(b *kernel.Brief) {
	switch b.Action.Kind {
	case "fire.locate":
		m.locate(b)
	case "fire.out", "fire.wind", "fire.traffic", "fire.authorise", "fire.recall", "fire.begin":
		m.manage(b)
	default:
		if p := m.pathOf(b); p != nil {
			m.keepClear(b, p)
		} else if track := m.trackOf(b); track != nil {
			m.warn(b, track)
		}
	}
}

func fireKey(name string) string { return firePrefix + kernel.Key(name) }

func authorisationKey(name, aircraft string) string {
	return authorisationPrefix + kernel.Key(name, aircraft)
}

// locate records where a fire is now. It never expires, since a fire that nobody reports is not out (FF3).
func (m fire) locate(b *kernel.Brief) {
	key := fireKey(b.Action.Args.Get("name").Text())
	old := b.State.Get(key)
	blaze := b.Action.Args.With("name", kernel.Value{}).With("at", b.Action.Time).With("crewed", old.Get("crewed"))
	switch area := m.vicinity(blaze).With("keep", kernel.Value{}); {
	case laws.AreaShape.Check(area) != nil || !laws.SoundArea(area):
		b.Refuse(badArea.With())
	case !old.Exists() && b.State.AtLeast(firePrefix, maxFires):
		b.Refuse(tooManyFires.With(maxFires))
	default:
		b.Put(key, blaze)
	}
}

// manage takes the kinds that are about a known fire (FF2 to FF5).
func (m fire) manage(b *kernel.Brief) {
	args := b.Action.Args
	name, aircraft := args.Get("name").Text(), aircraftOf(b)
	blaze := b.State.Get(fireKey(name))
	if !blaze.Exists() {
		b.Refuse(unknownFire.With(name))
		return
	}
	report := func(reading string, value any) {
		kernel.File(b, laws.Report{Reading: reading, Subject: name, Value: kernel.Of(value), At: args.Get("at")})
	}
	switch kind := b.Action.Kind; kind {
	case "fire.wind":
		report(fireWind, args.Get("speed"))
		report(fireWindFrom, args.Get("from"))
	case "fire.traffic":
		report(fireTraffic, args.Get("crewed").Len())
		if !m.late(b, fireTraffic, name) {
			b.Put(fireKey(name), blaze.With("crewed", args.Get("crewed")))
		}
	case "fire.authorise":
		m.authorise(b, name, aircraft)
	case "fire.begin":
		if !b.State.Get(authorisationKey(name, aircraft)).Exists() {
			b.Refuse(notAuthorised.With(aircraft, name))
		}
	case "fire.out", "fire.recall":
		for key := range b.State.Scan(authorisationKey(name, "")) {
			if aircraft == "" || key == authorisationKey(name, aircraft) {
				b.Delete(key)
			}
		}
		if kind == "fire.out" {
			b.Delete(fireKey(name))
		}
	}
}

func (m fire) authorise(b *kernel.Brief, name, aircraft string) {
	a := &b.Action
	switch until, limit := a.Args.Get("until").Int(), m.setting("max_authorisation"); {
	case a.Principal.Name == aircraft:
		b.Refuse(selfAuthorised.With(aircraft))
	case until <= a.Time:
		b.Refuse(badWindow.With())
	default:
		kernel.File(b, laws.Margin{Needs: until - a.Time, Has: limit, Else: authorisedTooLong.With(limit)})
		b.Put(authorisationKey(name, aircraft), kernel.Map("by", a.Principal.Name, "ceiling", a.Args.Get("ceiling"), "expires", until))
	}
}

var fireMeanings = [][2]string{
	{"fire", "Keeps every aircraft clear of a fire, its smoke and its crewed aircraft"},
	{"fire.heat_factor", "The stand-off, in flame heights"},
	{"fire.min_standoff", "The least stand-off"},
	{"fire.vicinity", "How far past the stand-off the commander's airspace goes"},
	{"fire.calm", "In no more wind than this, smoke also lies all round the fire"},
	{"fire.calm_smoke", "How far round it lies then"},
	{"fire.below", "The gap under a crewed aircraft"},
	{"fire.separation", "The gap beside a crewed aircraft. 14 CFR 107.37 gives the duty, and no figure."},
	{"fire.smoke_spread", "How much the smoke widens on each side, for its length"},
	{"fire.smoke_time", "The smoke reaches as far as the wind blows in this time, up to `vicinity`"},
	{"fire.lookahead", "Flight allowed to a crewed aircraft on top of the leg's time"},
	{"fire.traffic_age", "When a report of crewed aircraft is stale"},
	{"fire.wind_age", "When a report of the wind is stale"},
	{"fire.perimeter_age", "When a fire's perimeter is stale"},
	{"fire.max_authorisation", "The longest authorisation"},
}
