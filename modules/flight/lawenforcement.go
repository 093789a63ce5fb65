package flight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const policeName = "lawenforcement"

// The roles of law enforcement.
const (
	officerRole    = "officer"    // declares an emergency
	supervisorRole = "supervisor" // reviews it
	recordsRole    = "records"    // answers for warrants and evidence
)

// maxBases bounds warrants and emergencies, since no emergency expires.
const maxBases = 256

const (
	basisPrefix     = Name + "/" + policeName + "/basis/"
	recordingPrefix = Name + "/" + policeName + "/recording/"
)

// LawEnforcement lets an aircraft record only under a warrant or an emergency, and follows what it records.
var LawEnforcement = &kernel.Module{
	Part: kernel.Part{
		Name: policeName,
		Section: kernel.Record(
			kernel.Required("max_warrant", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("max_emergency", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("review_within", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("retention", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("max_hold", kernel.Duration.That(kernel.Bounds)),
			kernel.Optional("emergency_sensors", kernel.ListOf(kernel.Name).Sized(0, 16).That(kernel.Grants)),
		),
		Defaults: policeDefaults,
		Meanings: policeMeanings,
		Kinds: append([]kernel.Kind{
			{Name: "lawenforcement.warrant", Role: recordsRole, Args: kernel.Record(nameArg, areaArg, sensorsArg, untilArg, documentArg, kernel.Optional("from", kernel.Time))},
			{Name: "lawenforcement.emergency", Role: officerRole, Args: kernel.Record(nameArg, areaArg, sensorsArg, untilArg,
				kernel.Required("grounds", kernel.OneOf("life", "pursuit", "evidence", "disaster")), kernel.Required("statement", kernel.Content))},
			{Name: "lawenforcement.end", Role: supervisorRole, Safe: true, Args: kernel.Record(nameArg)},
			{Name: "lawenforcement.review", Role: supervisorRole, Safe: true, Args: kernel.Record(nameArg,
				kernel.Required("finding", kernel.OneOf("justified", "unjustified")), kernel.Optional("statement", kernel.Content))},
			{Name: "lawenforcement.capture", Args: kernel.Record(nameArg, sensorsArg, kernel.Required("takes", withinADay))},
			safe("lawenforcement.stop"),
			safe("lawenforcement.seal", nameArg, digestArg),
			safe("lawenforcement.accept", nameArg, digestArg),
			{Name: "lawenforcement.transfer", Args: kernel.Record(nameArg, digestArg, kernel.Required("to", kernel.Name))},
			{Name: "lawenforcement.hold", Role: recordsRole, Safe: true, Args: kernel.Record(nameArg, untilArg, documentArg)},
			{Name: "lawenforcement.destroy", Role: recordsRole, Args: kernel.Record(nameArg)},
		}, missionKinds(policeName, nameArg)...),
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) { return police{readEnvelope(p)}, nil },
}

const policeDefaults = `
lawenforcement:
  max_warrant: 14d
  max_emergency: 2h
  emergency_sensors: [camera, thermal]
  review_within: 48h
  retention: 30d
  max_hold: 365d
`

var (
	sensorsArg  = kernel.Required("sensors", kernel.ListOf(kernel.Name).Sized(1, 16))
	documentArg = kernel.Required("document", kernel.Digest)
	digestArg   = kernel.Required("digest", kernel.Digest)
)

var (
	nameTaken = kernel.Denial("lawenforcement.name_taken",
		"{name} is already on record, and cannot be replaced; use another name")
	recordsFull = kernel.Denial("lawenforcement.too_many",
		"{limit} of these are on record, which is the most; end a warrant, review an emergency, or destroy evidence")
	wrongSensor = kernel.Denial("lawenforcement.wrong_sensor",
		"{name} cannot cover the sensor {sensor}; leave that off, or get a warrant that names it")
	lastsTooLong = kernel.Denial("lawenforcement.too_long",
		"this may end at most {limit:duration} from now; give an earlier until")
	noBasis = kernel.Denial("lawenforcement.no_basis",
		"there is no warrant or emergency {name}, or it is over; record one, or finish the mission")
	outOfHours = kernel.Denial("lawenforcement.out_of_hours",
		"{name} runs from {from:time} until {until:time}, and this is not wholly within that")
	outsideWarrant = kernel.Denial("lawenforcement.outside_area",
		"this would record outside the area of {name}; stay inside it, or do not record")
	strayed = kernel.Notice("lawenforcement.strayed",
		"the aircraft is recording, and this is outside the area of {name}; stop recording")
	noEmergency = kernel.Denial("lawenforcement.no_emergency",
		"{name} is a warrant, and only an emergency is reviewed")
	ownEmergency = kernel.Denial("lawenforcement.own_emergency",
		"whoever declared {name} cannot review it; another supervisor must")
	reviewOverdue = kernel.Denial("lawenforcement.review_overdue",
		"the review of the emergency {name} was due at {due:time}; a supervisor must review it first")

	repeated = kernel.Phrase("lawenforcement.repeated", "is declared by someone whose last emergency is not yet reviewed")
)

type police struct{ *envelope }

// Translate implements kernel.Translator.
func (m police) Translate(b *kernel.Brief) {
	verb, own := strings.CutPrefix(b.Action.Kind, policeName+".")
	if !own {
		m.confine(b)
		return
	}
	switch name := b.Action.Args.Get("name").Text(); verb {
	case "warrant", "emergency":
		m.found(b, name, verb)
	case "begin", "end", "review":
		useBasis(b, name, verb)
	case "capture":
		m.capture(b, name)
	case "stop":
		b.Delete(recordingKey(b.Action.Actor))
	case "seal", "transfer", "accept", "hold", "destroy":
		m.keepCustody(b, name, verb)
	}
}

func basisKey(name string) string { return basisPrefix + kernel.Key(name) }

func recordingKey(aircraft string) string { return recordingPrefix + kernel.Key(aircraft) }

func isEmergency(basis kernel.Value) bool { return basis.Get("grounds").Exists() }

// declaredBy reports whether a basis is the work of the Action's actor or principal.
func declaredBy(a *kernel.Action, basis kernel.Value) bool {
	parties := basis.Get("parties").Texts()
	return slices.Contains(parties, a.Actor) || slices.Contains(parties, a.Principal.Name)
}

// uncovered returns the first of an Action's sensors that a list lacks, or "".
func uncovered(args, covered kernel.Value) string {
	for _, sensor := range args.Get("sensors").Texts() {
		if !slices.Contains(covered.Texts(), sensor) {
			return sensor
		}
	}
	return ""
}

// found records a warrant or an emergency (FL3). The statement stays out of State.
func (m police) found(b *kernel.Brief, name, sort string) {
	a := &b.Action
	until := a.Args.Get("until").Int()
	basis := a.Args.With("name", kernel.Value{}).With("statement", kernel.Value{}).With("since", a.Seq).
		With("from", cmp.Or(a.Args.Get("from"), kernel.Of(a.Time))).
		With("parties", laws.Families{}.Parties(b.State, a)) // FlightLaw has no Delegation
	switch sensor := uncovered(basis, m.own.Get("emergency_sensors")); {
	case until <= max(a.Time, basis.Get("from").Int()):
		b.Refuse(badWindow.With())
	case !soundVolume(basis):
		b.Refuse(badArea.With())
	case b.State.Get(basisKey(name)).Exists():
		b.Refuse(nameTaken.With(name))
	case b.State.AtLeast(basisPrefix, maxBases):
		b.Refuse(recordsFull.With(maxBases))
	case sort == "warrant":
		m.endsWithin(b, "max_warrant")
		b.Put(basisKey(name), basis.With("expires", until))
	case sensor != "":
		b.Refuse(wrongSensor.With(name, sensor))
	default:
		m.endsWithin(b, "max_emergency")
		b.Put(basisKey(name), basis.With("due", a.Time+m.setting("review_within")))
		claimDuties(b)
		// One emergency after another would be a warrant that nobody signed.
		for _, earlier := range b.State.Scan(basisPrefix) {
			if isEmergency(earlier) && declaredBy(a, earlier) {
				kernel.File(b, laws.Risk{Tier: laws.High, Cause: repeated, What: name})
				break
			}
		}
	}
}

// endsWithin claims that the Action's until is no further off than a setting.
func (m police) endsWithin(b *kernel.Brief, setting string) {
	limit := m.setting(setting)
	kernel.File(b, laws.Margin{Needs: b.Action.Args.Get("until").Int() - b.Action.Time, Has: limit, Else: lastsTooLong.With(limit)})
}

// claimDuties claims that no review and no destruction is overdue (FL4).
func claimDuties(b *kernel.Brief) {
	soonest := func(prefix string, otherwise *kernel.Code) {
		var first string
		var least int64
		for name, entry := range named(b.State, prefix) {
			if due := entry.Get("due"); due.Exists() && (first == "" || due.Int() < least) {
				first, least = name, due.Int()
			}
		}
		if first != "" {
			before(b, least, otherwise.With(first, least))
		}
	}
	soonest(basisPrefix, reviewOverdue)
	soonest(evidencePrefix, retentionOver)
}

// before claims that a deadline has not come.
func before(b *kernel.Brief, deadline int64, otherwise kernel.Verdict) {
	kernel.File(b, laws.Margin{Needs: b.Action.Time + 1, Has: deadline, Else: otherwise})
}

// useBasis is FL5.
func useBasis(b *kernel.Brief, name, verb string) {
	a, basis := &b.Action, b.State.Get(basisKey(name))
	switch until := basis.Get("until").Int(); {
	case !basis.Exists():
		b.Refuse(noBasis.With(name))
	case verb == "begin":
		before(b, until, outOfHours.With(name, basis.Get("from"), until))
		claimDuties(b)
	case verb == "end":
		// An emergency stays until it is reviewed.
		closeBasis(b, name, kernel.When(isEmergency(basis), basis.With("until", min(until, a.Time))))
	case !isEmergency(basis):
		b.Refuse(noEmergency.With(name))
	case declaredBy(a, basis):
		b.Refuse(ownEmergency.With(name))
	default:
		closeBasis(b, name, kernel.Value{})
		if a.Args.Get("finding").Text() == "unjustified" {
			disown(b, name, basis)
		}
	}
}

// closeBasis puts what remains of a basis, if anything, and ends the leave to record under it.
func closeBasis(b *kernel.Brief, name string, remains kernel.Value) {
	b.Put(basisKey(name), remains)
	for key, recording := range b.State.Scan(recordingPrefix) {
		if recording.Get("basis").Text() == name {
			b.Delete(key)
		}
	}
}

// confine keeps a recording aircraft in its area, and one on a mission to the hours of its basis (FL6).
func (m police) confine(b *kernel.Brief) {
	aircraft := cmp.Or(aircraftOf(b), b.Action.Actor)
	recording, mission := b.State.Get(recordingKey(aircraft)), missionOf(b.State, aircraft, policeName)
	if !recording.Exists() && !mission.Exists() {
		return
	}
	p, code := m.pathOf(b), outsideWarrant
	if p == nil {
		p, code, mission = m.trackOf(b), strayed, kernel.Value{}
	}
	if p != nil && recording.Exists() {
		kernel.File(b, p.bound(code.With(recording.Get("basis")), zoneOf("in", recording)))
	}
	if !mission.Exists() {
		return
	}
	if name, basis := basisOf(b.State, mission); basis.Exists() {
		keepToHours(b, p, name, basis)
	} else {
		b.Refuse(noBasis.With(name))
	}
}

func basisOf(state kernel.View, mission kernel.Value) (name string, basis kernel.Value) {
	name = mission.Get("terms").Get("name").Text()
	return name, state.Get(basisKey(name))
}

func keepToHours(b *kernel.Brief, p *path, name string, basis kernel.Value) {
	from, until := basis.Get("from"), basis.Get("until")
	hours := p.bound(outOfHours.With(name, from, until), kernel.Map("keep", "in", "from", from, "until", until))
	hours.Adrift = false
	kernel.File(b, hours)
}

var policeMeanings = [][2]string{
	{"lawenforcement", "Lets an aircraft record only under a warrant or a declared emergency"},
	{"lawenforcement.max_warrant", "The latest that a warrant may end, from when it is recorded"},
	{"lawenforcement.max_emergency", "The longest emergency"},
	{"lawenforcement.review_within", "From an emergency's declaration to its review"},
	{"lawenforcement.retention", "From a recording's start to its destruction"},
	{"lawenforcement.max_hold", "The longest that one order holds evidence"},
	{"lawenforcement.emergency_sensors", "The sensors that an emergency may name"},
}
