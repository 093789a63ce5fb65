package dispatch

import (
	"fmt"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

var (
	dutyTooLong    = checkCode("dispatch.duty_period", "flight duty period", "shorten the duty, or assign another pilot")
	flightTooLong  = checkCode("dispatch.flight_time", "flight time", "assign another pilot, or fly later")
	dutyHours      = checkCode("dispatch.duty_hours", "cumulative duty", "assign another pilot, or fly later")
	restTooShort   = checkCode("dispatch.rest", "rest", "report later, keep the report of a duty that has already begun, or assign another pilot")
	tooManyNights  = checkCode("dispatch.nights", "consecutive night duties", "assign another pilot")
	tooFewDaysOff  = checkCode("dispatch.days_off", "days off in the quarter", "assign another pilot")
	historyShort   = checkCode("dispatch.history_short", "known history", "import earlier duty with av dispatch import, and say from when it is complete")
	dutyBuffer     = companyCode("dispatch.duty_buffer", "duty buffer", "shorten the duty")
	extensionAsked = companyCode("dispatch.extension", "duty extension", "it needs the concurrence of the carrier and the captain (14 CFR 117.19(a)(1)), so shorten the duty")
)

// tableB is Table B to Part 117: the longest flight duty period in minutes, by the hour of report and the segments.
var tableB = [...]struct {
	before  int64
	minutes [7]int64
}{
	{4, [...]int64{540, 540, 540, 540, 540, 540, 540}},
	{5, [...]int64{600, 600, 600, 600, 540, 540, 540}},
	{6, [...]int64{720, 720, 720, 720, 690, 660, 630}},
	{7, [...]int64{780, 780, 720, 720, 690, 660, 630}},
	{12, [...]int64{840, 840, 780, 780, 750, 720, 690}},
	{13, [...]int64{780, 780, 780, 780, 750, 720, 690}},
	{17, [...]int64{720, 720, 720, 720, 690, 660, 630}},
	{22, [...]int64{720, 720, 660, 660, 600, 540, 540}},
	{23, [...]int64{660, 660, 600, 600, 540, 540, 540}},
	{24, [...]int64{600, 600, 600, 540, 540, 540, 540}},
}

const (
	// shortExtension is the most that may be taken again and again (117.19(a)(2)).
	shortExtension = 30 * kernel.Minute
	weekHours      = 168 * kernel.Hour
	fourWeeks      = 672 * kernel.Hour
	// fullYear holds any 365 calendar days that end with it, in whichever zone the operator counts them.
	fullYear = 365 * kernel.Day
)

// localReport is the acclimated time of day at which the duty began.
func (s stint) localReport() int64 {
	return (s.report + s.terms.Get("zone").Int() + kernel.Day) % kernel.Day
}

func (s stint) tableA() int64 {
	if hour := s.localReport() / kernel.Hour; hour >= 5 && hour < 20 {
		return 9 * kernel.Hour
	}
	return 8 * kernel.Hour
}

func (s stint) tableB(segments int64) int64 {
	row := 0
	for s.localReport() >= tableB[row].before*kernel.Hour {
		row++
	}
	minutes := tableB[row].minutes[min(max(segments, 1), 7)-1]
	if !s.terms.Get("acclimated").Bool() {
		minutes -= 30 // 117.13(b)(1)
	}
	return minutes * kernel.Minute
}

func (s stint) overrun(segments int64) int64 { return s.in - s.report - s.tableB(segments) }

func (d dutyPeriod) extended() bool {
	return slices.ContainsFunc(d.stints, func(s stint) bool {
		return s.terms.Get("extended").Bool() || under121(s.part()) && s.overrun(d.segments) > shortExtension
	})
}

// limits are DC6's, for a booking that is in the logbook. Every window ends at its arrival or its report:
// one that ends later is a later booking's.
func (l *logbook) limits(s stint) []check {
	switch {
	case under121(s.part()):
		return l.part117(s)
	case s.part() == "135":
		return l.part135(s)
	}
	return nil
}

func (l *logbook) limit(code *kernel.Code, what string, required, available int64, section string, parts ...kernel.Value) check {
	return check{code: code, what: l.pilot + what, unit: "h", required: required, available: available, parts: parts, rule: "14 CFR " + section}
}

func (l *logbook) limitIn(unit string, code *kernel.Code, required, available int64, section string) check {
	c := l.limit(code, "", required, available, section)
	c.unit = unit
	return c
}

func (l *logbook) flightLimit(s stint, what string, window interval, most int64, section string) check {
	all, own := l.flightIn(window), s.flightIn(window)
	return l.limit(flightTooLong, what, all, most, section, part("other flying", all-own), part("this flight", own))
}

func (l *logbook) fdpLimit(s stint, what string, window interval, most int64, section string) check {
	all, own := l.fdpIn(window), s.sinceReport().shared(window)
	return l.limit(dutyHours, what, all, most, section, part("other duty", all-own), part("this duty", own))
}

func (l *logbook) part117(s stint) []check {
	at := l.dutyOf(s)
	segments, earlier, extension, section := l.duties[at].segments, l.duties[:at], s.terms.Get("extension"), "117.13"
	if extension.Exists() {
		section = "117.19(a)(1)"
	}
	cell := fmt.Sprintf(" from %02d%02d, segments %d", s.localReport()/kernel.Hour, s.localReport()%kernel.Hour/kernel.Minute, segments)
	checks := []check{
		l.limit(dutyTooLong, cell, s.in-s.report, s.tableB(segments)+min(extension.Int(), 2*kernel.Hour), section,
			part("before departure", s.out-s.report), part("this flight", s.flight)),
		l.flightLimit(s, " in this duty", s.sinceReport(), s.tableA(), "117.11"),
	}
	if !l.known {
		return checks
	}
	released := max(l.since, s.report-weekHours)
	for _, d := range earlier {
		released = max(released, d.off)
	}
	checks = append(checks,
		l.limitIn("days", historyShort, fullYear, s.report-l.since, "117.23"),
		l.flightLimit(s, " in 672 h", lookBack(s.in, fourWeeks), 100*kernel.Hour, "117.23(b)(1)"),
		l.flightLimit(s, " in 365 days", lookBack(s.in, fullYear), 1000*kernel.Hour, "117.23(b)(2)"),
		l.fdpLimit(s, " in 168 h", lookBack(s.in, weekHours), 60*kernel.Hour, "117.23(c)(1)"),
		l.fdpLimit(s, " in 672 h", lookBack(s.in, fourWeeks), 190*kernel.Hour, "117.23(c)(2)"),
		l.limit(restTooShort, " before report", 10*kernel.Hour, s.report-released, "117.25(e)"),
		l.limit(restTooShort, " in 168 h", 30*kernel.Hour, l.longestRest(lookBack(s.report, weekHours)), "117.25(b)"),
	)
	if s.overrun(segments) > shortExtension {
		for _, d := range slices.Backward(earlier) {
			if d.extended() {
				checks = append(checks, l.limit(restTooShort, " between extensions", 30*kernel.Hour, l.longestRest(interval{d.report, s.report}), "117.19(a)(2)"))
				break
			}
		}
	}
	if nights := l.nightsRunning(s); nights > 0 {
		checks = append(checks, l.limitIn("nights", tooManyNights, nights, 3, "117.27"))
	}
	return checks
}

// nightsRunning counts the windows of circadian low in a row that FDPs infringe, back from the booking's own.
func (l *logbook) nightsRunning(s stint) (n int64) {
	// The last night to begin before the arrival.
	from := s.in - 1 - (s.in-1+s.terms.Get("zone").Int()-2*kernel.Hour+kernel.Day)%kernel.Day
	night := interval{from, from + 4*kernel.Hour}
	if !night.overlaps(s.sinceReport()) {
		return 0
	}
	for ; l.fdpIn(night) > 0; n++ {
		night = interval{night.from - kernel.Day, night.until - kernel.Day}
	}
	return n
}

// companyMargin needs the ladder for any extension, which is how the carrier and the captain concur in it.
func (l *logbook) companyMargin(s stint, buffer int64) check {
	segments := l.duties[l.dutyOf(s)].segments
	c := check{code: extensionAsked, what: l.pilot, unit: "h", required: s.overrun(segments), rule: companyRule}
	if c.required <= 0 || !s.terms.Get("extension").Exists() {
		c.code, c.required, c.available = dutyBuffer, s.in-s.report+buffer, s.tableB(segments)
		c.parts = []kernel.Value{part("duty", s.in-s.report), part("buffer", buffer)}
	}
	return c
}

// calendarPeriod returns the quarter or the year that holds a time.
func calendarPeriod(t, months int64) interval {
	var from int64
	// No month is longer than 31 days, so this starts at or before the answer.
	for n := t / (31 * kernel.Day) / months * months; kernel.MonthsOn(0, n) <= t; n += months {
		from = kernel.MonthsOn(0, n)
	}
	return interval{from, kernel.MonthsOn(from, months)}
}

func quarterOf(t int64) interval { return calendarPeriod(t, 3) }
func yearOf(t int64) interval    { return calendarPeriod(t, 12) }

func twoQuartersTo(t int64) interval {
	quarter := quarterOf(t)
	return interval{kernel.MonthsOn(quarter.from, -3), quarter.until}
}

// dailyFlight is 135.267(b).
func dailyFlight(pilots int64) int64 {
	if pilots == 1 {
		return 8 * kernel.Hour
	}
	return 10 * kernel.Hour
}

func (l *logbook) part135(s stint) []check {
	lastDay := lookBack(s.in, kernel.Day)
	checks := []check{l.flightLimit(s, " in 24 h", lastDay, dailyFlight(s.terms.Get("pilots").Int()), "135.267(b)")}
	if !l.known {
		return checks
	}
	// A flight across the end of a period must fit both.
	fuller := func(period func(int64) interval) interval {
		if l.flightIn(period(s.in)) > l.flightIn(period(s.out)) {
			return period(s.in)
		}
		return period(s.out)
	}
	checks = append(checks,
		l.limitIn("days", historyShort, s.report-min(yearOf(s.out).from, twoQuartersTo(s.out).from), s.report-l.since, "135.267(a)"),
		l.flightLimit(s, " in the quarter", fuller(quarterOf), 500*kernel.Hour, "135.267(a)(1)"),
		l.flightLimit(s, " in two quarters", fuller(twoQuartersTo), 800*kernel.Hour, "135.267(a)(2)"),
		l.flightLimit(s, " in the year", fuller(yearOf), 1400*kernel.Hour, "135.267(a)(3)"),
		l.limit(restTooShort, " in 24 h", 10*kernel.Hour, l.longestRest(lastDay), "135.267(d)"),
	)
	if excess, landed := l.excessBefore(s); excess > 0 {
		rest := 11 * kernel.Hour
		if excess > kernel.Hour {
			rest = 16 * kernel.Hour
		} else if excess > 30*kernel.Minute {
			rest = 12 * kernel.Hour
		}
		checks = append(checks, l.limit(restTooShort, " after excess flying", rest, l.longestRest(interval{landed, s.out}), "135.267(e)"))
	}
	return append(checks, l.limitIn("days off", tooFewDaysOff, 13, min(l.daysOff(quarterOf(s.out)), l.daysOff(quarterOf(s.in))), "135.267(f)"))
}

// excessBefore returns by how much the last flying before a booking passed the daily limit, and when that flying ended.
func (l *logbook) excessBefore(s stint) (excess, landed int64) {
	for _, d := range slices.Backward(l.duties) {
		for _, prior := range d.stints {
			if prior.flight > 0 && prior.in <= s.out {
				most := dailyFlight(intOr(prior.terms.Get("pilots"), s.terms.Get("pilots").Int()))
				excess, landed = max(excess, l.flightIn(lookBack(prior.in, kernel.Day))-most), max(landed, prior.in)
			}
		}
		if landed > 0 {
			break
		}
	}
	return excess, landed
}

// daysOff counts time that is not yet booked too, so the booking that would leave too few is the one denied.
func (l *logbook) daysOff(quarter interval) (days int64) {
	for _, rest := range l.rests(quarter) {
		days += rest / kernel.Day
	}
	return days
}
