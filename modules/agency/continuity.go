package agency

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const continuityName = "continuity"

// The kinds of Continuity (AC2).
const (
	siteReportKind    = "continuity.report"
	siteManualKind    = "continuity.manual"
	botletCreateKind  = "continuity.create"
	botletRenewKind   = "continuity.regenerate"
	botletRetireKind  = "continuity.retire"
	botletOutcomeKind = "continuity.outcome"
	takeoverKind      = "continuity.takeover"
)

// longestWindow bounds how late work may enter under any policy, and so how long its entry is remembered.
const longestWindow = 30 * kernel.Day

var (
	runNumber = kernel.Shape{Type: kernel.IntType, Min: 1}
	botletArg = kernel.Required("name", kernel.Name)

	continuityActFields  = []kernel.Field{kernel.Optional("fallback", runNumber)}
	continuityDeedFields = []kernel.Field{
		kernel.Optional("site", kernel.Name), kernel.Optional("botlet", kernel.Name),
		kernel.Optional("offline", kernel.Record(kernel.Required("entry", kernel.Name), kernel.Required("at", kernel.Time),
			kernel.Required("provenance", kernel.OneOf(fromQueue, fromPaper)))),
	}

	maturityLevel = kernel.Record(
		kernel.Required("runs", kernel.Count.Sized(1, 1000)),
		kernel.Required("ok", kernel.Shape{Type: kernel.IntType, Form: kernel.PercentForm, Min: 1, Max: 100, Sense: kernel.Restricts}))
	qualityContract = kernel.Record(
		kernel.Optional("freshness", kernel.Record(
			kernel.Required("reading", kernel.Name), kernel.Optional("subject", kernel.Name), kernel.Required("max_age", kernel.Duration),
			kernel.Optional("on_stale", kernel.OneOf("refuse", warnAndShow, showLastValid, agenticFallback)))),
		kernel.Optional("p50", kernel.Duration), kernel.Optional("p99", kernel.Duration),
		kernel.Optional("audience", kernel.ListOf(kernel.Name).Sized(1, 32)))
)

// Continuity governs Botlets, the modes of sites, and work that was done offline.
var Continuity = &kernel.Module{
	Part: kernel.Part{
		Name: continuityName,
		Section: kernel.Record(
			kernel.Optional("sites", kernel.MapOf(kernel.Name)),
			kernel.Optional("stationed", kernel.MapOf(kernel.Name).That(kernel.Restricts)),
			kernel.Optional("protos", kernel.MapOf(kernel.OneOf("tempered", "platform")).That(kernel.Grants)),
			kernel.Required(learningBotlet, maturityLevel),
			kernel.Required(seniorBotlet, maturityLevel),
			kernel.Required("report_age", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("window", kernel.Duration.Sized(1, longestWindow).That(kernel.Bounds)),
			kernel.Required("outcome_within", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("max_open", kernel.Count.Sized(1, 256).That(kernel.Bounds)),
			kernel.Required("max_botlets", kernel.Count.That(kernel.Bounds)),
		),
		Defaults: continuityDefaults,
		Meanings: continuityMeanings,
		Kinds: []kernel.Kind{
			{Name: siteReportKind, Safe: true, Args: kernel.Record(kernel.Required("site", kernel.Name),
				kernel.Required("mode", kernel.OneOf(normalMode, "cognition_down", offlineMode)), kernel.Optional("at", kernel.Time))},
			{Name: siteManualKind, Safe: true, Args: kernel.Record(kernel.Required("site", kernel.Name),
				kernel.Required("active", kernel.Flag), kernel.Optional("at", kernel.Time), kernel.Optional("note", kernel.Text))},
			{Name: botletCreateKind, Args: kernel.Record(botletArg, kernel.Required("origin", kernel.OneOf("seed", "emergent")),
				kernel.Required("proto", kernel.Name), kernel.Required("use_case", kernel.Name), kernel.Required("code", kernel.Digest),
				kernel.Optional("owner", kernel.Name), kernel.Optional("fallback", kernel.Name), kernel.Optional("site", kernel.Name),
				kernel.Optional("quality", qualityContract))},
			{Name: botletRenewKind, Args: kernel.Record(botletArg, kernel.Required("code", kernel.Digest), kernel.Required("reason", kernel.Text))},
			{Name: botletRetireKind, Safe: true, Args: kernel.Record(botletArg)},
			{Name: botletOutcomeKind, Safe: true, Args: kernel.Record(botletArg, kernel.Required("run", runNumber),
				kernel.Required("result", kernel.OneOf("ok", "failed")), kernel.Optional("took", kernel.Duration.Sized(0, kernel.MaxTime)))},
			{Name: takeoverKind, Args: deedArgs(botletArg, kernel.Required("run", runNumber), kernel.Required("note", kernel.Text))},
		},
	},
	Compile: compileContinuity,
}

const continuityDefaults = `
continuity:
  learning: {runs: 20, ok: 85%}
  senior: {runs: 100, ok: 99%}
  report_age: 5m
  window: 7d
  outcome_within: 1h
  max_open: 16
  max_botlets: 1000
`

type continuity struct {
	organisation
	readings         laws.Readings
	sites, protos    map[string]kernel.Value
	stationed        map[string]kernel.Value // an agent's site
	learning, senior botletLevel

	reportAge, window, outcomeWithin, maxOpen, maxBotlets int64
}

func compileContinuity(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	s := p.Section
	m := &continuity{
		organisation: readOrganisation(p.Whole), readings: laws.ReadingsOf(p.Whole),
		sites: laws.ByKey(s.Get("sites")), protos: laws.ByKey(s.Get("protos")), stationed: laws.ByKey(s.Get("stationed")),
		learning: readBotletLevel(s.Get(learningBotlet)), senior: readBotletLevel(s.Get(seniorBotlet)),
		reportAge: s.Get("report_age").Int(), window: s.Get("window").Int(), outcomeWithin: s.Get("outcome_within").Int(),
		maxOpen: s.Get("max_open").Int(), maxBotlets: s.Get("max_botlets").Int(),
	}
	if m.learning.runs >= m.senior.runs {
		return nil, kernel.Faultf("must be less than senior.runs").In(learningBotlet, "runs")
	}
	readings := laws.ByKey(p.Whole.Get("observation").Get("readings"))
	for site, name := range s.Get("sites").Entries() {
		// A plain report would change the reading and not the site's history.
		if r := readings[name.Text()]; !r.Get("indirect").Bool() || r.Get("shared").Bool() {
			return nil, kernel.Faultf("must name a reading of observation.readings that has indirect: true and is not shared").In("sites", site)
		}
	}
	for agent, site := range s.Get("stationed").Entries() {
		if !m.sites[site.Text()].Exists() {
			return nil, kernel.Faultf("is not in continuity.sites").In("stationed", agent)
		}
	}
	return m, nil
}

func continuityKey(parts ...string) string { return continuityPrefix + kernel.Key(parts...) }

const continuityPrefix = Name + "/" + continuityName + "/"

// Translate implements kernel.Translator.
func (m *continuity) Translate(b *kernel.Brief) {
	switch b.Action.Kind {
	case siteReportKind, siteManualKind:
		m.changeMode(b)
	case botletCreateKind:
		m.create(b)
	case botletRenewKind, botletRetireKind, botletOutcomeKind, takeoverKind:
		m.tend(b)
	}
	if m.isPlaced(b) {
		m.place(b)
	}
}

// Resolve implements kernel.Resolver. Its notices are the tags by which the log is searched (AC10).
func (m *continuity) Resolve(o *kernel.Outcome) {
	a := &o.Action
	switch a.Kind {
	case siteReportKind, siteManualKind:
		m.tellMode(o)
	case botletRenewKind, botletOutcomeKind:
		m.tellGrade(o)
	case takeoverKind:
		o.Tell(byPerson.With(a.Args.Get("name"), a.Args.Get("run")))
	}
	if !m.isPlaced((*kernel.Brief)(o)) {
		return
	}
	name := a.Args.Get("botlet").Text()
	if run := fallbackFor(a); run.Exists() {
		o.Tell(byAgent.With(name, run))
	}
	if offline := a.Args.Get("offline"); offline.Exists() {
		o.Tell(enteredLate.With(m.siteOf((*kernel.Brief)(o), botletOf(o.State, name)), offline.Get("at"), offline.Get("provenance")))
	}
}

var continuityMeanings = [][2]string{
	{"continuity", "Botlets, and work at a site that has lost its models or its network"},
	{"continuity.sites", "Each site, and the reading that gives its mode"},
	{"continuity.stationed", "The agents that work at one site only, each with that site"},
	{"continuity.protos", "The catalogue of proto-Botlets"},
	{"continuity.learning", "What makes a Botlet `learning`"},
	{"continuity.senior", "What makes a Botlet `senior`"},
	{".runs", "How many of its latest outcomes count"},
	{".ok", "The share of those that must be `ok`. The default is AgencyDomains'."},
	{"continuity.report_age", "How long a report of a mode lasts"},
	{"continuity.window", "How late work or a change of mode may be entered"},
	{"continuity.outcome_within", "When a run's outcome is overdue"},
	{"continuity.max_open", "The most runs of a Botlet that lack an outcome or a fallback"},
	{"continuity.max_botlets", "The most Botlets of one agent, retired ones included"},
}
