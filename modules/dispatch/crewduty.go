package dispatch

import (
	"slices"
	"strconv"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const crewName = "crewduty"

var (
	utcOffset = kernel.Shape{Type: kernel.IntType, Form: kernel.ZoneForm, At: "report", Min: -14 * kernel.Hour, Max: 14 * kernel.Hour}

	crewReleaseFields = []kernel.Field{
		kernel.Required("crew", kernel.ListOf(kernel.Record(
			kernel.Required("pilot", kernel.Name),
			kernel.Required("report", kernel.Time),
			kernel.Optional("zone", utcOffset),
			kernel.Optional("acclimated", kernel.Flag),
			kernel.Optional("assignment", kernel.OneOf("line",
				"split_duty", "reserve", "standby", "theater_return", "scheduled_135", "regular_duty", "air_ambulance", "fractional")),
		)).Sized(1, 8)),
		kernel.Optional("extension", hours),
	}
	crewCloseFields = []kernel.Field{
		kernel.Required("out", kernel.Time), kernel.Required("in", kernel.Time), kernel.Optional("off_duty", kernel.Time),
	}
)

// CrewDuty books each pilot's hours, and holds them to their qualifications and their limits of duty and rest.
var CrewDuty = &kernel.Module{
	Part: kernel.Part{
		Name: crewName,
		Section: kernel.Record(
			kernel.Required("buffer", hours.Sized(0, kernel.Day).That(kernel.Restricts)),
			kernel.Required("post_flight", hours.Sized(0, kernel.Day).That(kernel.Restricts)),
			kernel.Required("max_entries", kernel.Count.Sized(1, 5000).That(kernel.Bounds)),
			kernel.Optional("pilots", kernel.MapOf(pilotShape).That(kernel.Grants)),
		),
		Defaults: crewDefaults,
		Meanings: crewMeanings,
		Kinds:    []kernel.Kind{{Name: HistoryKind, Args: historyShape, Role: CrewScheduler, Headline: historyHeadline}},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		m := crewDuty{
			readOperator(p), laws.ByKey(p.Section.Get("pilots")),
			p.Section.Get("buffer").Int(), p.Section.Get("post_flight").Int(), int(p.Section.Get("max_entries").Int()),
		}
		for name, pilot := range p.Section.Get("pilots").Entries() {
			for model := range pilot.Get("types").Entries() {
				if !m.types[model].Exists() {
					return nil, kernel.Faultf("is not in base.types").In("pilots", name, "types", model)
				}
			}
		}
		return m, nil
	},
}

const crewDefaults = `
crewduty:
  buffer: 30m
  post_flight: 15m
  max_entries: 5000 # over 12 flights a day
`

var (
	crewNotCovered = kernel.Denial("dispatch.crew_not_covered",
		"{what} is not covered: only a crew of one or two on ordinary duty is judged, and extensions only under Part 121 (14 CFR 117.13, 135.267); judge this release by other means")
	badCrew = kernel.Denial("dispatch.bad_crew",
		"the crew must list the captain, {captain}, and no pilot twice (14 CFR 91.3); correct crew")
	unknownPilot = kernel.Denial("dispatch.unknown_pilot",
		"the policy has no pilot {pilot} (14 CFR 61.3); check the spelling, or add them under crewduty.pilots")
	badReport = kernel.Denial("dispatch.bad_report",
		"{pilot} must report in the 24 hours before departure (14 CFR 117.3); check the date and zone of report")
	noZone = kernel.Denial("dispatch.no_zone",
		"the limits for {pilot} go by their acclimated local time (14 CFR 117.13); give zone, such as America/Chicago, and acclimated")
	crewFull = kernel.Denial("dispatch.crew_full",
		"{pilot} would have more records of duty in 400 days than crewduty.max_entries allows (14 CFR 117.23); import older flying as totals")
	crewBusy = kernel.Denial("dispatch.crew_busy",
		"{pilot} has another flight or duty period at that time (14 CFR 117.25(a)); amend or cancel the other release, or give flights of one duty period the same report")
	dutyDiffers = kernel.Denial("dispatch.duty_differs",
		"another release in this duty period gives {pilot} a different zone or acclimated (14 CFR 117.13); make them agree")
	extensionPlanned = kernel.Denial("dispatch.extension_planned",
		"{pilot} has not yet reported, and an extension is only for the unforeseen (14 CFR 117.19(a)); plan the duty within its limit")
	noHistory = kernel.Denial("dispatch.no_history",
		"nobody has said from when the history of {pilot} is complete, so their rest and hours are not known (14 CFR 117.25, 135.267); import it with av dispatch import")
	badActuals = kernel.Denial("dispatch.bad_actuals",
		"for {pilot}, report, out, in and off_duty must be in that order, with in not in the future and off_duty within a day of it (14 CFR 121.683); check their dates and zones")
)

type crewDuty struct {
	*operator
	pilots             map[string]kernel.Value
	buffer, postFlight int64
	maxStints          int
}

func crewKey(parts ...string) string { return Name + "/" + crewName + "/" + kernel.Key(parts...) }

func bookingKey(pilot string, seq int64) string {
	return crewKey("duty", pilot, strconv.FormatInt(seq, 10))
}

// Translate implements kernel.Translator.
func (m crewDuty) Translate(b *kernel.Brief) {
	switch b.Action.Kind {
	case ReleaseKind:
		if r := m.releaseOf(b); r != nil && crewCovered(r) {
			m.book(r)
		}
	case DepartKind, CancelKind, CloseKind:
		m.follow(b)
	case HistoryKind:
		m.record(b)
	}
}

// crewCovered is DC3's refusals.
func crewCovered(r *release) bool {
	var faults []kernel.Verdict
	crew := r.args.Get("crew").List()
	if len(crew) > 2 {
		faults = append(faults, crewNotCovered.With("augmented_crew"))
	}
	for _, member := range crew {
		if assignment := member.Get("assignment"); assignment.Exists() && assignment.Text() != "line" {
			faults = append(faults, crewNotCovered.With(assignment))
		}
	}
	names := slices.Compact(slices.Sorted(slices.Values(crewNames(r))))
	if captain := r.args.Get("captain").Text(); len(names) < len(crew) || !slices.Contains(names, captain) {
		faults = append(faults, badCrew.With(captain))
	}
	if r.args.Get("extension").Exists() && !under121(r.part) {
		faults = append(faults, crewNotCovered.With("extension"))
	}
	for _, fault := range faults {
		r.Refuse(fault)
	}
	return faults == nil
}

func crewNames(r *release) (names []string) {
	for _, member := range r.args.Get("crew").Items() {
		names = append(names, member.Get("pilot").Text())
	}
	return names
}

// book replaces whatever the release had booked, so that a second signature or an amendment counts once.
func (m crewDuty) book(r *release) {
	key, seq, stood := crewKey("release", r.id), r.Action.Seq, map[string][]stint{}
	if index := r.State.Get(key); index.Exists() {
		seq = index.Get("seq").Int()
		for _, pilot := range index.Get("pilots").Texts() {
			old := readStint(bookingKey(pilot, seq), r.State.Get(bookingKey(pilot, seq)))
			r.Delete(old.key)
			// Or a later report, or a spell off the crew, would start the pilot's clock again.
			if old.stage == stageBooked && old.report < r.Action.Time && !reportsBy(r, pilot, old.report) {
				s := old.stoodDown(bookingKey(pilot, r.Action.Seq), r.Action.Time)
				r.Put(s.key, s.value())
				stood[pilot] = []stint{s}
			}
		}
	}
	r.Put(key, kernel.Map("expires", max(r.departure.time, r.Action.Time)+keptFor, "pilots", crewNames(r), "seq", seq))
	for _, member := range r.args.Get("crew").Items() {
		m.bookPilot(r, member, seq, stood[member.Get("pilot").Text()])
	}
}

// reportsBy reports whether a release has a pilot on duty by some time.
func reportsBy(r *release, pilot string, time int64) bool {
	return slices.ContainsFunc(r.args.Get("crew").List(), func(member kernel.Value) bool {
		return member.Get("pilot").Text() == pilot && member.Get("report").Int() <= time
	})
}

// bookPilot is DC4 to DC7. stood is the ground duty that this amendment leaves, if any.
func (m crewDuty) bookPilot(r *release, member kernel.Value, seq int64, stood []stint) {
	pilot, out, in := member.Get("pilot").Text(), r.departure.time, r.destination.time
	own := stint{
		key: bookingKey(pilot, seq), stage: stageBooked, report: member.Get("report").Int(), out: out, in: in, off: in + m.postFlight, flight: in - out, segments: 1,
		terms: kernel.Map("part", r.part, "pilots", r.args.Get("crew").Len(), "release", r.id,
			"zone", member.Get("zone"), "acclimated", member.Get("acclimated"), "extension", r.args.Get("extension")),
	}
	if !m.pilots[pilot].Exists() {
		r.Refuse(unknownPilot.With(pilot))
		return
	}
	stored := stintsOf(r.State, pilot)
	stints := append(replacing(stored, own), stood...)
	switch {
	case own.report > out || own.report < out-kernel.Day:
		r.Refuse(badReport.With(pilot))
		return
	case under121(r.part) && (!member.Get("zone").Exists() || !member.Get("acclimated").Exists()):
		r.Refuse(noZone.With(pilot))
		return
	case len(stints) > m.maxStints:
		r.Refuse(crewFull.With(pilot))
		return
	}
	qualify(r, pilot, m.pilots[pilot], pilot == r.args.Get("captain").Text())
	r.Put(own.key, own.value())

	book := newLogbook(r.State, pilot, stints)
	if book.any(own.clashes) {
		r.Refuse(crewBusy.With(pilot))
	}
	if book.any(own.contradicts) {
		r.Refuse(dutyDiffers.With(pilot))
	}
	if r.args.Get("extension").Exists() && r.Action.Time < own.report {
		r.Refuse(extensionPlanned.With(pilot))
	}
	book.judge(r, own)
	if under121(r.part) {
		r.claim(book.companyMargin(own, m.buffer))
	}
	book.protectLater(r, own, newLogbook(r.State, pilot, stored))
}

// judge claims every limit of one booking.
func (l *logbook) judge(r *release, s stint) {
	if !l.known && s.part() != "91" {
		r.Refuse(noHistory.With(l.pilot))
	}
	for _, c := range l.limits(s) {
		r.claim(c)
	}
}

// protectLater is DC7. It holds a release to account only for what it makes worse, and not for a later one that a delay has already broken.
func (l *logbook) protectLater(r *release, own stint, before *logbook) {
	for _, later := range l.stints {
		if later.stage != stageBooked || later.key == own.key || later.report < own.report {
			continue
		}
		for _, c := range l.limits(later) {
			short := c.required - c.available
			if short > 0 && !slices.ContainsFunc(before.limits(later), func(was check) bool {
				return was.rule == c.rule && was.required-was.available >= short
			}) {
				c.what += ", for " + later.terms.Get("release").Text()
				r.claim(c)
			}
		}
	}
}

// follow is DC8. Authority refuses these kinds at the wrong stage, or from the wrong person.
func (m crewDuty) follow(b *kernel.Brief) {
	args, now := b.Action.Args, b.Action.Time
	key := crewKey("release", args.Get("release").Text())
	index := b.State.Get(key)
	if index.Exists() && b.Action.Kind != DepartKind {
		b.Delete(key)
	}
	for _, pilot := range index.Get("pilots").Texts() {
		at := bookingKey(pilot, index.Get("seq").Int())
		s := readStint(at, b.State.Get(at))
		switch {
		case s.stage != stageBooked:
			continue
		case b.Action.Kind == DepartKind:
			// The flight before may have run late since the signatures, and so may this one.
			delay := max(now-s.out, 0)
			s.out, s.in, s.off = s.out+delay, s.in+delay, s.off+delay
			newLogbook(b.State, pilot, replacing(stintsOf(b.State, pilot), s)).judge(&release{Brief: b}, s)
		case b.Action.Kind == CloseKind:
			s.stage, s.out, s.in = stageFlown, args.Get("out").Int(), args.Get("in").Int()
			s.flight, s.off = s.in-s.out, intOr(args.Get("off_duty"), s.in+m.postFlight)
			if s.out < s.report || s.in <= s.out || s.in > now || s.off < s.in || s.off > s.in+kernel.Day {
				b.Refuse(badActuals.With(pilot))
			}
		case now <= s.report:
			b.Delete(at)
			continue
		default:
			s = s.stoodDown(at, now)
		}
		b.Put(at, s.value())
	}
}

var crewMeanings = [][2]string{
	{"crewduty", "The pilots, their qualifications and their duty"},
	{"crewduty.buffer", "A company margin before Table B's limit, which can be waived"},
	{"crewduty.post_flight", "Duty after arrival, before rest begins"},
	{"crewduty.max_entries", "The most records of duty for each pilot. Each is kept for 400 days."},
	{"crewduty.pilots", "The pilots, by the names of their tokens"},
	{"crewduty.pilots.medical", "Their medical certificate"},
	{"crewduty.pilots.medical.class", "Its class"},
	{"crewduty.pilots.medical.examined", "The day of the examination"},
	{"crewduty.pilots.medical.age", "Their age on that day"},
	{"crewduty.pilots.instrument", "The last instrument check, or the earliest of the tasks that 61.57(c) counts"},
	{"crewduty.pilots.types", "Those of `base.types` that they may fly"},
	{"crewduty.pilots.types.seat", "The seat that they are qualified for"},
	{"crewduty.pilots.types.checked", "The last proficiency check, or the training or flight review that stands for one"},
	{"crewduty.pilots.types.landings", "The day of the third most recent take-off and landing. Flights do not update it."},
	{"crewduty.pilots.types.night_landings", "The same as `landings`, at night"},
	{"crewduty.pilots.types.single_pilot", "They may fly the type alone, outside Part 121"},
}
