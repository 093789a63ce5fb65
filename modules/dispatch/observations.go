package dispatch

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const observationsName = "observations"

var (
	observationsAirportFields = []kernel.Field{kernel.Optional("forecast_from", code), kernel.Optional("uncontrolled", kernel.Flag)}
	// Each is optional, so that a release without it is denied with every other failure.
	observationsReleaseFields = []kernel.Field{
		kernel.Optional("weather", kernel.ListOf(kernel.Text).Sized(0, 32)),
		kernel.Optional("notams", kernel.Record(kernel.Required("checked", kernel.Time), kernel.Required("airports", codeMap(kernel.Text).Sized(0, 16)))),
		kernel.Optional("status", statusShape),
	}
)

// Observations holds a release to weather, NOTAMs and an aircraft's status that are fresh and can be read.
var Observations = &kernel.Module{
	Part: kernel.Part{
		Name: observationsName,
		Section: kernel.Record(
			kernel.Required("report_age", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("forecast_age", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("notam_age", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("status_age", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("report_reach", kernel.Duration.That(kernel.Restricts)),
			kernel.Required("closure_margin", hours.Sized(0, closureHorizon).That(kernel.Restricts)),
		),
		Defaults: observationsDefaults,
		Meanings: observationsMeanings,
		Kinds:    groundingKinds,
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		return observations{readOperator(p), p.Section}, nil
	},
}

const observationsDefaults = `
observations:
  report_age: 90m
  forecast_age: 7h
  notam_age: 2h
  status_age: 1d
  report_reach: 2h
  closure_margin: 30m
`

var (
	unreadWeather = kernel.Denial("dispatch.unread_weather",
		"the weather has text that is part of no METAR or TAF: \"{text}\" (14 CFR 91.103(a)); correct its station and time, or take it out")
	noWeather = kernel.Denial("dispatch.no_weather",
		"the release has no {what} (14 CFR 91.103(a)); paste its METAR or TAF under weather")
	staleBriefing = kernel.Denial("dispatch.stale",
		"the {what} is dated {at:time}, which is more than {max_age:duration} ago or is still to come (14 CFR 91.103); get the latest")
	unusableWeather = kernel.Denial("dispatch.unusable_weather",
		"the {what} cannot be used, since its {element} is missing or cannot be read: \"{group}\" (14 CFR 91.103(a)); correct it, or get a later one")
	notForecast = kernel.Denial("dispatch.not_forecast",
		"the {what} does not cover {from:time} to {until:time} (14 CFR 91.103(a)); paste a TAF that does")

	vfrCeiling    = checkCode("dispatch.vfr_ceiling", "VFR ceiling", "wait, or release the flight under IFR")
	vfrVisibility = checkCode("dispatch.vfr_visibility", "VFR visibility", "wait, or release the flight under IFR")
)

type observations struct {
	*operator
	section kernel.Value
}

// Translate implements kernel.Translator.
func (m observations) Translate(b *kernel.Brief) {
	switch b.Action.Kind {
	case groundKind, restoreKind:
		m.ground(b)
	case DepartKind:
		if record := b.State.Get(releaseKey(b.Action.Args.Get("release").Text())); record.Exists() {
			refuseGrounded(b, record.Get("aircraft").Text())
		}
	}
	r := m.releaseOf(b)
	if r == nil {
		return
	}
	if unread := b.Action.Found.Get("unread").Texts(); len(unread) > 0 {
		b.Refuse(unreadWeather.With(unread[0]))
	}
	for _, s := range r.stops() {
		m.checkWeather(r, s)
		if !r.ifr {
			m.claimVisual(r, s)
		}
	}
	m.checkNotams(r)
	m.checkStatus(r)
}

// date has the Observation Law judge the age of something that the release carries.
func (m observations) date(r *release, what string, at int64, age string) {
	limit := m.section.Get(age).Int()
	kernel.File(r.Brief, laws.Fresh{At: at, MaxAge: limit, Else: staleBriefing.With(what, at, limit)})
}

// checkWeather is DO7. Weather that is not needed is held to the same standard, since other modules use it.
func (m observations) checkWeather(r *release, s stop) {
	check := func(what string, latest []kernel.Value, o outlook, age string, needed bool) {
		if o.missing {
			if needed {
				r.Refuse(noWeather.With(what))
			}
			return
		}
		if at := latest[0].Get("at").Int(); at != 0 {
			m.date(r, what, at, age)
		}
		if o.element != "" {
			r.Refuse(unusableWeather.With(what, o.element, o.group))
		}
	}
	from, until := s.window()
	reports, what := newest(r.issuedFor("reports", s.code)), "forecast for "+s.code
	check("report for "+s.code, reports, r.reportOutlook(s.code), "report_age", s.departs())
	o := r.forecastOutlook(s.code, from, until)
	check(what, newest(r.forecastsFor(s.code)), o, "forecast_age", !s.departs())
	if o.uncovered && o.element == "" && !s.departs() {
		r.Refuse(notForecast.With(what, from, until))
	}
	for _, report := range reports {
		if group := report.Get("closed"); group.Exists() {
			r.Refuse(fieldClosed.With(s.runwayLabel(), group.Text()))
		}
	}
}

// claimVisual is DO8.
func (m observations) claimVisual(r *release, s stop) {
	w, known := r.forecast(s.code, s.time, s.time)
	if now, ok := r.observed(s.code); ok && (s.departs() || s.time-now.at <= m.reportReach) {
		if !known {
			w, known = now, true
		}
		w.ceiling, w.visibility = min(w.ceiling, now.ceiling), min(w.visibility, now.visibility)
	}
	if !known {
		return
	}
	const basicCeiling, mile = 1000 * kernel.Foot, kernel.StatuteMile
	claim := func(code *kernel.Code, unit string, required, available int64, section string) {
		r.claim(check{code: code, what: s.label(), unit: unit, required: required, available: available, rule: "14 CFR " + section})
	}
	controlled := !s.airport.Get("uncontrolled").Bool()
	switch {
	case controlled:
		claim(vfrCeiling, "ft", basicCeiling, w.ceiling, "91.155(c)")
	case under121(r.part):
		claim(vfrCeiling, "ft", basicCeiling, w.ceiling, "121.649(a)")
	}
	least, section := mile, "91.155(a)"
	switch {
	case controlled:
		least, section = 3*mile, "91.155(d)"
	case r.helicopter && !r.night:
		least = mile / 2
	case r.helicopter:
	case r.night:
		least = 3 * mile
	case r.part == "135" && w.ceiling < basicCeiling:
		least, section = 2*mile, "135.205(a)"
	}
	claim(vfrVisibility, "SM", least, w.visibility, section)
}

var observationsMeanings = [][2]string{
	{"observations", "How fresh the weather, the NOTAMs and the aircraft's status must be"},
	{"observations.report_age", "The oldest METAR"},
	{"observations.forecast_age", "The oldest TAF"},
	{"observations.notam_age", "The oldest NOTAM briefing"},
	{"observations.status_age", "The oldest status of the aircraft"},
	{"observations.report_reach", "How long a report counts beside the forecast, after the departure"},
	{"observations.closure_margin", "Time clear of a closure. It is a company margin, and can be waived."},
}
