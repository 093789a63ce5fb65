package dispatch

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// medicalClasses are in order of precedence: each serves for those after it.
var medicalClasses = []string{"first", "second", "third"}

var pilotShape = kernel.Record(
	kernel.Required("medical", kernel.Record(
		kernel.Required("class", kernel.OneOf(medicalClasses...)),
		kernel.Required("examined", kernel.Date),
		kernel.Required("age", kernel.Count.Sized(16, 120)),
	)),
	kernel.Optional("instrument", kernel.Date),
	kernel.Required("types", kernel.MapOf(kernel.Record(
		kernel.Required("seat", kernel.OneOf("captain", "first_officer")),
		kernel.Required("checked", kernel.Date),
		kernel.Required("landings", kernel.Date),
		kernel.Optional("night_landings", kernel.Date),
		kernel.Optional("single_pilot", kernel.Flag),
	))),
)

var (
	notQualified = kernel.Denial("dispatch.not_qualified",
		"the policy does not give {pilot} what this flight needs under {what} ({rule}); assign another pilot, or bring crewduty.pilots up to date")

	medicalAge       = checkCode("dispatch.medical", "age of the medical", renewAdvice)
	proficiencyAge   = checkCode("dispatch.proficiency", "age of the last check", renewAdvice)
	landingsAge      = checkCode("dispatch.landings", "age of three landings", renewAdvice)
	nightLandingsAge = checkCode("dispatch.night_landings", "age of three night landings", renewAdvice)
	instrumentAge    = checkCode("dispatch.instrument", "age of instrument currency", renewAdvice)
)

const renewAdvice = "assign another pilot, or bring crewduty.pilots up to date"

// airman is one member of a release's crew.
type airman struct {
	*release
	name    string
	captain bool
}

func (a airman) lacks(what, section string) {
	a.Refuse(notQualified.With(a.name, what, "14 CFR "+section))
}

// current claims that something done on a date is still good on the day of arrival, which it is through lastDay.
func (a airman) current(code *kernel.Code, what string, date kernel.Value, lastDay func(int64) int64, section string) {
	if !date.Exists() || date.Int() > a.departure.time {
		a.lacks(what, section)
		return
	}
	arrives := a.destination.time - a.destination.time%kernel.Day
	a.claim(check{code: code, what: a.name, unit: "days", required: arrives - date.Int(), available: lastDay(date.Int()) - date.Int(), rule: "14 CFR " + section})
}

func calendarMonths(n int64) func(int64) int64 {
	return func(date int64) int64 { return kernel.MonthsOn(date, n+1) - kernel.Day }
}

func ninetyDays(date int64) int64 { return date + 90*kernel.Day }

// qualify is DC5.
func qualify(r *release, name string, pilot kernel.Value, captain bool) {
	a := airman{r, name, captain}
	rating := pilot.Get("types").Get(r.aircraft.Get("type").Text())
	rated := rating.Exists() && (!captain || rating.Get("seat").Text() == "captain")
	switch {
	case !rated:
		a.lacks("type", "61.31")
	case !a.alone():
	case under121(r.part):
		a.lacks("single_pilot", "121.385(c)")
	case rating.Get("single_pilot").Bool():
	case r.part == "135":
		a.lacks("single_pilot", "135.99")
	default:
		a.lacks("single_pilot", "61.55")
	}
	a.medical(pilot.Get("medical"))
	if rated {
		months, section := a.checkInterval()
		a.current(proficiencyAge, "checked", rating.Get("checked"), calendarMonths(months), section)
		a.recency(rating, pilot.Get("instrument"))
	}
}

func (a airman) alone() bool       { return a.args.Get("crew").Len() == 1 }
func (a airman) passengers() int64 { return a.args.Get("passengers").Int() }
func (a airman) inJet() bool       { return a.engine == "turbojet" }

// medical is the table in 61.23(d).
func (a airman) medical(certificate kernel.Value) {
	age := certificate.Get("age").Int()
	class, under40, older := "second", int64(12), int64(12)
	switch {
	case a.part == "91":
		class, under40, older = "third", 60, 24
	// Someone examined at 59 may since have turned 60. Under Part 135, these captains need an ATP certificate (135.243(a)).
	case under121(a.part) && (a.captain || age >= 59),
		a.part == "135" && a.captain && (a.inJet() && a.passengers() > 0 || a.passengers() >= 10):
		class, older = "first", 6
	}
	months := older
	if age < 40 {
		months = under40
	}
	enough := slices.Index(medicalClasses, certificate.Get("class").Text()) <= slices.Index(medicalClasses, class)
	a.current(medicalAge, "medical", kernel.When(enough, certificate.Get("examined")), calendarMonths(months), "61.23")
}

func (a airman) checkInterval() (months int64, section string) {
	switch {
	case under121(a.part) && a.captain:
		return 6, "121.441"
	case under121(a.part):
		return 12, "121.441"
	case a.part == "135":
		return 12, "135.293"
	case !a.captain:
		return 12, "61.55"
	case a.inJet() || !a.alone():
		return 12, "61.58"
	}
	return 24, "61.56"
}

func (a airman) recency(rating, instrument kernel.Value) {
	if under121(a.part) {
		a.current(landingsAge, "landings", rating.Get("landings"), ninetyDays, "121.439")
		return
	}
	byDay, byNight, onInstruments, carries := "61.57(a)", "61.57(b)", "61.57(c)", a.passengers() > 0 || !a.alone()
	if a.part == "135" {
		byDay, byNight, onInstruments, carries = "135.247", "135.247", "135.297", a.passengers() > 0
	}
	if a.captain && carries {
		a.current(landingsAge, "landings", rating.Get("landings"), ninetyDays, byDay)
		if a.night {
			a.current(nightLandingsAge, "night_landings", rating.Get("night_landings"), ninetyDays, byNight)
		}
	}
	switch {
	case a.ifr && a.captain:
		a.current(instrumentAge, "instrument", instrument, calendarMonths(6), onInstruments)
	case a.ifr && a.part == "135":
		a.current(instrumentAge, "instrument", instrument, calendarMonths(6), "135.245")
	}
}
