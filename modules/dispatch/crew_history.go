package dispatch

import (
	"slices"
	"strconv"

	"github.com/agentvector/agentvector/kernel"
)

const (
	// HistoryKind records duty that no release booked, and from when a pilot's history is complete.
	HistoryKind = "dispatch.history"
	// CrewScheduler is the role that it needs.
	CrewScheduler = "crew_scheduler"
	// MaxHistoryRows is the most duties that one Action holds.
	MaxHistoryRows = 200
)

var historyShape = kernel.Record(
	kernel.Required("pilot", kernel.Name),
	kernel.Optional("since", kernel.Time),
	kernel.Optional("duties", kernel.ListOf(kernel.Record(
		kernel.Required("report", kernel.Time),
		kernel.Required("off_duty", kernel.Time),
		kernel.Required("flight", hours),
		kernel.Optional("out", kernel.Time),
		kernel.Optional("in", kernel.Time),
		kernel.Optional("segments", kernel.Count.Sized(0, 10_000)),
		kernel.Optional("extended", kernel.Flag),
	)).Sized(0, MaxHistoryRows)),
)

func historyHeadline(args kernel.Value) string {
	return args.Get("pilot").Text() + ", duty periods: " + strconv.Itoa(args.Get("duties").Len())
}

var badHistory = kernel.Denial("dispatch.bad_history",
	"the duty of {pilot} from {report:time} must be over, with its times in order, flight time that fits them, segments only if it has flight time, and no overlap with another row (14 CFR 121.683, 135.63); correct it")

func importedStint(pilot string, row kernel.Value) stint {
	s := stint{stage: stageImported, report: row.Get("report").Int(), off: row.Get("off_duty").Int(), flight: row.Get("flight").Int()}
	s.out, s.in = intOr(row.Get("out"), s.report), intOr(row.Get("in"), s.off)
	// Segments that nobody counted are taken as Table B's last column.
	s.segments = intOr(row.Get("segments"), 7*min(s.flight, 1))
	s.key = crewKey("duty", pilot, "history", strconv.FormatInt(s.out, 10))
	s.terms = kernel.Map("extended", kernel.When(row.Get("extended").Bool(), true))
	return s
}

// record is DC9. History is fact, so it is held to no limit of duty.
func (m crewDuty) record(b *kernel.Brief) {
	args, now := b.Action.Args, b.Action.Time
	pilot := args.Get("pilot").Text()
	if !m.pilots[pilot].Exists() {
		b.Refuse(unknownPilot.With(pilot))
		return
	}
	var rows []stint
	for _, row := range args.Get("duties").Items() {
		s := importedStint(pilot, row)
		if s.out < s.report || s.in <= s.out || s.off < s.in || s.off > now || s.flight > s.in-s.out || (s.flight == 0) != (s.segments == 0) ||
			slices.ContainsFunc(rows, func(earlier stint) bool { return earlier != s && earlier.block().overlaps(s.block()) }) {
			b.Refuse(badHistory.With(pilot, s.report))
		}
		rows = append(rows, s)
	}
	kept := map[string]bool{}
	for _, old := range stintsOf(b.State, pilot) {
		if old.stage == stageImported && slices.ContainsFunc(rows, func(s stint) bool { return s.block().overlaps(old.block()) }) {
			b.Delete(old.key)
		} else {
			kept[old.key] = true
		}
	}
	for _, s := range rows {
		if s.off+stintLife > now {
			b.Put(s.key, s.value())
			kept[s.key] = true
		}
	}
	if len(kept) > m.maxStints {
		b.Refuse(crewFull.With(pilot))
	}
	if since := args.Get("since"); since.Exists() {
		b.Put(crewKey("pilot", pilot), kernel.Map("by", b.Action.Principal.Name, "expires", now+stintLife, "since", since))
	}
}
