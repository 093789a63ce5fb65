package dispatch

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// stintLife outlasts the longest window, which is a calendar year.
const stintLife = 400 * kernel.Day

const (
	stageBooked   = "booked"
	stageFlown    = "flown"
	stageStood    = "stood"
	stageImported = "imported"
)

// interval includes its start and not its end.
type interval struct{ from, until int64 }

func (a interval) overlaps(b interval) bool { return a.from < b.until && b.from < a.until }

func (a interval) shared(b interval) int64 {
	return max(min(a.until, b.until)-max(a.from, b.from), 0)
}

func lookBack(until, length int64) interval { return interval{until - length, until} }

// stint is one entry of a pilot's duty (DC2): a flight, a row of history, or time on the ground.
type stint struct {
	key, stage           string
	report, out, in, off int64
	flight, segments     int64
	// terms has the keys that depend on its stage.
	terms kernel.Value
}

func readStint(key string, v kernel.Value) stint {
	return stint{
		key, v.Get("stage").Text(), v.Get("report").Int(), v.Get("out").Int(), v.Get("in").Int(), v.Get("off").Int(),
		v.Get("flight").Int(), v.Get("segments").Int(), v,
	}
}

func (s stint) value() kernel.Value {
	return s.terms.With("stage", s.stage).With("report", s.report).With("out", s.out).With("in", s.in).With("off", s.off).
		With("flight", s.flight).With("segments", s.segments).With("expires", s.off+stintLife)
}

func (s stint) part() string          { return s.terms.Get("part").Text() }
func (s stint) block() interval       { return interval{s.out, s.in} }
func (s stint) sinceReport() interval { return interval{s.report, s.in} }

// stoodDown is what is left of a booking that is given up after its report: the pilot was not resting, whether or not the flight goes.
func (s stint) stoodDown(key string, now int64) stint {
	return stint{key: key, stage: stageStood, report: s.report, out: s.report, in: s.report, off: min(now, s.off), terms: kernel.Map()}
}

// flightIn errs high for a row of history, which does not say when in its span the flying was.
func (s stint) flightIn(window interval) int64 { return min(s.flight, s.block().shared(window)) }

func (s stint) clashes(other stint) bool {
	return other.key != s.key && (s.block().overlaps(other.block()) || other.report != s.report && s.sinceReport().overlaps(other.sinceReport()))
}

func (s stint) contradicts(other stint) bool {
	return other.report == s.report && under121(s.part()) && under121(other.part()) &&
		(s.terms.Get("zone") != other.terms.Get("zone") || s.terms.Get("acclimated") != other.terms.Get("acclimated"))
}

func stintsOf(state kernel.View, pilot string) (stints []stint) {
	for key, v := range state.Scan(crewKey("duty", pilot, "")) {
		stints = append(stints, readStint(key, v))
	}
	return stints
}

// replacing returns a copy of the stints, with s in place of any that has its key.
func replacing(stints []stint, s stint) []stint {
	return append(slices.DeleteFunc(slices.Clone(stints), func(old stint) bool { return old.key == s.key }), s)
}

// dutyPeriod is the stints that share a report.
type dutyPeriod struct {
	stints []stint
	// lastIn is the report if nothing was flown, so that the FDP is empty.
	report, lastIn, off, segments int64
}

func (d dutyPeriod) fdp() interval { return interval{d.report, d.lastIn} }

// logbook is all that is known of one pilot's duty, past and booked, in order of time.
type logbook struct {
	pilot string
	// known is whether anyone has said since when it is complete.
	known  bool
	since  int64
	stints []stint
	duties []dutyPeriod
}

// newLogbook sorts the stints in place.
func newLogbook(state kernel.View, pilot string, stints []stint) *logbook {
	mark := state.Get(crewKey("pilot", pilot))
	l := &logbook{pilot: pilot, known: mark.Exists(), since: mark.Get("since").Int()}
	slices.SortFunc(stints, func(a, b stint) int {
		return cmp.Or(cmp.Compare(a.report, b.report), cmp.Compare(a.out, b.out), cmp.Compare(a.key, b.key))
	})
	for len(stints) > 0 {
		report, n := stints[0].report, 1
		for n < len(stints) && stints[n].report == report {
			n++
		}
		d := dutyPeriod{report: report, lastIn: report, off: report}
		for _, s := range stints[:n] {
			// A flight that was closed here comes round again in the next export of the crew's records.
			if s.stage == stageFlown && slices.ContainsFunc(stints[:n], func(row stint) bool {
				return row.stage == stageImported && row.flight > 0 && row.block().overlaps(s.block())
			}) {
				continue
			}
			d.stints, d.off, d.segments = append(d.stints, s), max(d.off, s.off), d.segments+s.segments
			if s.flight > 0 {
				d.lastIn = max(d.lastIn, s.in)
			}
		}
		l.stints, l.duties, stints = append(l.stints, d.stints...), append(l.duties, d), stints[n:]
	}
	return l
}

func (l *logbook) any(test func(stint) bool) bool { return slices.ContainsFunc(l.stints, test) }

// dutyOf returns the position of the duty that a stint of the logbook is in.
func (l *logbook) dutyOf(s stint) int {
	i, _ := slices.BinarySearchFunc(l.duties, s.report, func(d dutyPeriod, report int64) int { return cmp.Compare(d.report, report) })
	return i
}

func (l *logbook) flightIn(window interval) (sum int64) {
	for _, s := range l.stints {
		sum += s.flightIn(window)
	}
	return sum
}

func (l *logbook) fdpIn(window interval) (sum int64) {
	for _, d := range l.duties {
		sum += d.fdp().shared(window)
	}
	return sum
}

// rests returns the length of each rest in a window. Time of which nothing is known is no rest.
func (l *logbook) rests(window interval) (lengths []int64) {
	free := max(window.from, l.since)
	for _, d := range l.duties {
		if until := min(d.report, window.until); until > free {
			lengths = append(lengths, until-free)
		}
		free = max(free, d.off)
	}
	return append(lengths, max(window.until-free, 0))
}

func (l *logbook) longestRest(window interval) int64 { return slices.Max(l.rests(window)) }
