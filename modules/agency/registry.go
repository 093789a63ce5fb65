package agency

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const registryName = "registry"

// RegistryPrefix begins every key of the registry.
const RegistryPrefix = Name + "/" + registryName + "/"

func registryKey(parts ...string) string { return RegistryPrefix + kernel.Key(parts...) }

// Registry's kinds, but for those that change a phase.
const (
	ImportKind  = "registry.import"
	AssureKind  = "registry.assure"
	userKind    = "registry.user"
	engageKind  = "registry.engage"
	dismissKind = "registry.dismiss"
)

var (
	registryActFields = []kernel.Field{kernel.Optional("user", kernel.Name), kernel.Optional("tokens", kernel.Count)}
	registeredArg     = kernel.Required("agent", kernel.Name)
)

// Registry knows who each agent is (docs/agency/registry.md).
var Registry = &kernel.Module{
	Part: kernel.Part{
		Name: registryName,
		Section: kernel.Record(
			kernel.Required("issuer", kernel.Name),
			kernel.Required("concurrency", concurrencyShape.That(kernel.Bounds)),
			kernel.Required("default_tokens", kernel.Count.Sized(1, 0).That(kernel.Restricts)),
			kernel.Required("task_ttl", kernel.Duration.That(kernel.Restricts)),
			kernel.Required("assurance_ttl", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("overseen", kernel.ListOf(kernel.Name).That(kernel.Restricts)),
			kernel.Optional("role_prefix", kernel.Name),
			kernel.Optional("assure_all", kernel.Flag.That(kernel.Restricts)),
		),
		Defaults: registryDefaults,
		Meanings: registryMeanings,
		Kinds: []kernel.Kind{
			actKind,
			{Name: ImportKind, Role: kernel.Steward, Safe: true, Fills: true, Args: kernel.Record(
				kernel.Required("agents", kernel.ListOf(Definition).Sized(1, 0)), kernel.Optional("start", kernel.OneOf(Reactive, Proactive)))},
			{Name: BootstrapKind, Args: phaseArgs},
			{Name: ReactKind, Args: phaseArgs},
			{Name: PursueKind, Args: phaseArgs},
			{Name: HibernateKind, Args: phaseArgs, Safe: true},
			{Name: RetireKind, Args: phaseArgs, Safe: true},
			{Name: userKind, Role: kernel.Steward, Safe: true, Fills: true, Args: kernel.Record(kernel.Required("user", kernel.Name), kernel.Required("tools", grantsShape))},
			{Name: engageKind, Args: kernel.Record(registeredArg, kernel.Required("ttl", kernel.Duration.Sized(1, 30*kernel.Day)))},
			{Name: dismissKind, Args: kernel.Record(registeredArg), Safe: true},
			{Name: AssureKind, Args: kernel.Record(registeredArg, kernel.Required("fingerprint", kernel.Digest))},
		},
	},
	Compile: compileRegistry,
}

const registryDefaults = `
registry:
  issuer: agency.internal
  role_prefix: HR-
  concurrency: 4
  default_tokens: 1000
  task_ttl: 30d
  assurance_ttl: 90d
  overseen: [agency.act]
`

var (
	unregistered = kernel.Denial("registry.unregistered",
		"{agent} is not in the registry; use the agent's id, or have a Steward import it with av agency import")
	notOperating = kernel.Denial("registry.not_operating",
		"{agent} is in the phase {phase}, and only a reactive or proactive agent may act; av agency start starts one that is not decommissioned")

	ordinary      = kernel.Phrase("agency.kind", "is an ordinary part of an organisation's work")
	oversightRisk = [...]laws.Risk{
		{Tier: laws.Forbidden, Cause: kernel.Phrase("registry.human_only", "is under oversight tier 0, where only a person acts")},
		{Tier: laws.High, Cause: kernel.Phrase("registry.approve", "is under oversight tier 1")},
		{Tier: laws.Medium, Cause: kernel.Phrase("registry.review", "is under oversight tier 2, and is for review afterwards")},
	}
)

type registry struct {
	organisation
	issuer, rolePrefix                                string
	tiers, overseen                                   []string
	concurrency, defaultTokens, taskTTL, assuranceTTL int64
	assureAll                                         bool
}

func readRegistry(policy kernel.Value) *registry {
	s := policy.Get(registryName)
	return &registry{
		organisation: readOrganisation(policy),
		issuer:       s.Get("issuer").Text(), rolePrefix: s.Get("role_prefix").Text(),
		tiers: policy.Get("context").Get("tiers").Texts(), overseen: s.Get("overseen").Texts(),
		concurrency: s.Get("concurrency").Int(), defaultTokens: s.Get("default_tokens").Int(),
		taskTTL: s.Get("task_ttl").Int(), assuranceTTL: s.Get("assurance_ttl").Int(), assureAll: s.Get("assure_all").Bool(),
	}
}

func compileRegistry(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	m := readRegistry(p.Whole)
	if !isSlug(m.issuer) {
		return nil, kernel.Faultf("must be 1 to 100 letters, digits, dots, hyphens or underscores").In("issuer")
	}
	for i, name := range m.overseen {
		if kind := p.Kind(name); kind == nil || kind.Safe {
			return nil, kernel.Faultf("is not a kind of action that can be overseen").In("overseen", i)
		}
	}
	return m, nil
}

// Translate implements kernel.Translator.
func (m *registry) Translate(b *kernel.Brief) {
	kernel.File(b, laws.Risk{Tier: laws.Low, Cause: ordinary, What: b.Action.Kind})
	who := m.callerOf(b)
	if !who.human && !m.admit(b, who) {
		return
	}
	switch b.Action.Kind {
	case ActKind:
		m.act(b, who)
	case ImportKind:
		m.register(b)
	case BootstrapKind, ReactKind, PursueKind, HibernateKind, RetireKind:
		changePhase(b, who)
	case userKind:
		declareUser(b)
	case engageKind, dismissKind:
		m.engage(b, who)
	case AssureKind:
		assureAgent(b)
	}
}

// Screen implements kernel.Screener. Sources and evaluators need not be registered.
func (m *registry) Screen(b *kernel.Brief) {
	if who := m.callerOf(b); who.profile.Exists() {
		m.admit(b, who)
	}
}

// vouching are the kinds that are safe, and yet open the way for others.
var vouching = []string{siteReportKind, laws.ReportKind, laws.ConsentKind}

// admit holds an agent to its phase and its oversight, and reports whether it may go on (AR2).
func (m *registry) admit(b *kernel.Brief, who caller) bool {
	// A sub-agent whose grant has ended may still report, and give up what it holds.
	root, _, _ := strings.Cut(who.name, laws.ChildMark)
	switch tier := who.profile.Get("oversight").Int(); {
	case slices.Contains(vouching, b.Action.Kind) && isRetired(b.State, who.name):
		b.Refuse(notOperating.With(who.name, Decommissioned))
		return false
	case b.Action.Kind == siteReportKind: // a monitor is no agent, and Observation knows its sources
	case !who.profile.Exists() && (!b.Kind.Safe || !profileOf(b.State, root).Exists()):
		b.Refuse(unregistered.With(who.name))
		return false
	case b.Kind.Safe:
	case !operates(who.profile):
		b.Refuse(notOperating.With(who.name, who.profile.Get("phase")))
		return false
	case tier == 0:
		oversee(b, who, oversightRisk[0])
	case slices.Contains(m.overseen, b.Action.Kind):
		if tier < int64(len(oversightRisk)) {
			oversee(b, who, oversightRisk[tier])
		}
		m.checkAssurance(b, who)
	}
	return true
}

// oversee files a Risk that says who asks for what, and to whom that goes.
func oversee(b *kernel.Brief, who caller, risk laws.Risk) {
	subject, whom := b.Action.Kind, who.profile.Get("escalates_to").Text()
	if subject == ActKind {
		subject = b.Action.Args.Get("tool").Text()
	}
	if whom == "" || isRetired(b.State, whom) {
		whom = who.profile.Get("supervisor").Text()
	}
	risk.What = subject + " by " + who.name + ", escalated to " + whom
	kernel.File(b, risk)
}

// delegates reports whether one agent may hand work to another.
func delegates(state kernel.View, from, to string) bool {
	return state.Get(registryKey("delegate", from, to)).Exists() && !isRetired(state, to)
}

var registryMeanings = [][2]string{
	{"registry", "Who each agent is, and what it may spend"},
	{"registry.issuer", "The issuer in new GAIDs"},
	{"registry.concurrency", "How many acts may await a receipt, for an agent that gives no limit"},
	{"registry.default_tokens", "What an act is charged if it gives no `tokens`"},
	{"registry.task_ttl", "A workload's spending is forgotten after this long without any"},
	{"registry.assurance_ttl", "How long an assurance of a profile lasts"},
	{"registry.overseen", "The kinds that oversight tiers 1 and 2, and assurance, apply to"},
	{"registry.role_prefix", "Begins the name of a person's role"},
	{"registry.assure_all", "An agent needs assurance from the start, and not only after its profile changes"},
}
