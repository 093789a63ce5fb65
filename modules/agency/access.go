package agency

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const accessName = "access"

var accessActFields = []kernel.Field{
	kernel.Optional("text", kernel.Content),
	kernel.Optional("amount", actAmount),
	kernel.Optional("uncertain", kernel.Flag),
	kernel.Optional("subject", kernel.Name),
	kernel.Optional("region", laws.RegionShape),
	kernel.Optional("capability", kernel.Name),
}

var actAmount = kernel.Number.Sized(0, 0)

// Access says what an agent may do with its tools, and where data may go.
var Access = &kernel.Module{
	Part: kernel.Part{
		Name: accessName,
		Section: kernel.Record(
			kernel.Required("undeclared", laws.TierShape),
			kernel.Required("personal", laws.TierShape),
			kernel.Optional("resources", kernel.MapOf(kernel.Name)),
			kernel.Optional("tools", kernel.MapOf(accessToolShape)),
			kernel.Optional("teams", kernel.MapOf(kernel.ListOf(kernel.Name).That(kernel.Restricts)).That(kernel.Restricts)),
			kernel.Optional("rules", kernel.MapOf(accessRuleShape).Sized(0, maxAccessRules).That(kernel.Restricts)),
		),
		Defaults: accessDefaults,
		Meanings: accessMeanings,
		Kinds:    append([]kernel.Kind{limitKind}, capabilityKinds...),
	},
	Compile: compileAccess,
}

const accessDefaults = `
access:
  undeclared: high
  personal: high
`

var (
	needsArgument = kernel.Denial("access.needs",
		"{by} needs the argument {argument}; propose the act again with it")
	declaredUnsure = kernel.Phrase("access.uncertain", "is an act that the agent says it is unsure of")
)

type access struct {
	organisation
	undeclared, personal laws.Tier
	resources            map[string]kernel.Value
	tools                map[string]accessTool
	rules                ruleBook
}

func compileAccess(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	m := &access{
		organisation: readOrganisation(p.Whole),
		undeclared:   laws.TierOf(p.Section.Get("undeclared")), personal: laws.TierOf(p.Section.Get("personal")),
		resources: laws.ByKey(p.Section.Get("resources")),
	}
	if p.Domain.Composes(p.Whole, laws.Sovereignty.Name) {
		// Nobody can say whose data such a tool sends, or where to.
		m.undeclared = laws.Forbidden
	}
	for name, tier := range p.Section.Get("resources").Entries() {
		if fault := checkContextTier(p, tier); fault != nil {
			return nil, fault.In("resources", name)
		}
	}
	var toolFault, ruleFault *kernel.Fault
	m.tools, toolFault = readAccessTools(p, m.resources)
	m.rules, ruleFault = readRuleBook(p, m.resources)
	return m, cmp.Or(toolFault, ruleFault)
}

func checkContextTier(p kernel.Policy, tier kernel.Value) *kernel.Fault {
	if tier.Exists() && !slices.Contains(p.Whole.Get(laws.Context.Name).Get("tiers").List(), tier) {
		return kernel.Faultf("is %s, which is not one of context.tiers", tier)
	}
	return nil
}

// Translate implements kernel.Translator.
func (m *access) Translate(b *kernel.Brief) {
	who := m.callerOf(b)
	if !who.human {
		kernel.File(b, laws.Clearance{Tier: who.profile.Get("sensitivity").Text()})
	}
	switch b.Action.Kind {
	case ActKind:
		m.act(b, who)
	case limitKind.Name:
		m.setLimit(b)
	case registerCapabilityKind, publishCapabilityKind, deprecateCapabilityKind:
		if m.byHuman(b) {
			m.changeCapability(b)
		}
	}
}

// toolUse is one agency.act, with what the policy says of its tool.
type toolUse struct {
	*kernel.Brief
	who   caller
	users []string
	tool  accessTool
}

func (u *toolUse) arg(name string) kernel.Value { return u.Action.Args.Get(name) }

// given returns an argument that something cannot do without. Leaving it out must not be a way round a rule.
func (u *toolUse) given(name, by string) (kernel.Value, bool) {
	v := u.arg(name)
	if !v.Exists() {
		u.Refuse(needsArgument.With(by, name))
	}
	return v, v.Exists()
}

func (m *access) act(b *kernel.Brief, who caller) {
	u := &toolUse{Brief: b, who: who, tool: m.toolNamed(b.Action.Args.Get("tool").Text())}
	// The supervisor always counts, or an agent could shed a limit by naming another user.
	first := who.profile.Get("supervisor").Text()
	if who.human {
		first = who.name
	}
	u.users = slices.DeleteFunc(slices.Compact([]string{first, u.arg("user").Text()}), func(name string) bool { return name == "" })

	u.holdToLimits()
	for _, i := range m.rules.about(who.name) {
		if rule := &m.rules.all[i]; rule.selects(u) {
			rule.apply(u)
		}
	}
	m.checkText(u)
	m.claimFlows(u)
	if u.arg("uncertain").Bool() {
		kernel.File(b, laws.Risk{Tier: laws.High, Cause: declaredUnsure, What: u.tool.name})
	}
	u.checkCapability()
}

var accessMeanings = [][2]string{
	{"access", "What agents may do with their tools, to what, when, and where the data may go"},
	{"access.undeclared", "The risk of a tool that is not in `tools`. At `low` or `medium`, one such tool can send out what another has read."},
	{"access.personal", "The risk of sending personal data"},
	{"access.resources", "The tier of each resource, from `context.tiers`"},
	{"access.tools", "What each tool does"},
	{"access.tools.does", "Its operations"},
	{"access.tools.resource", "One of `resources`"},
	{"access.tools.reversible", "What it executes can be undone"},
	{"access.tools.to", "The destination that it sends to"},
	{"access.tools.carries", "The sorts of personal data that it may send without the risk `personal`"},
	{"access.tools.class", "The class of what it sends, from `sovereignty.classes`"},
	{"access.tools.purpose", "Why it sends that, from `sovereignty.purposes`"},
	{"access.teams", "The agents in each team"},
	{"access.rules", "Rules, each of which can only restrict"},
	{"access.rules.when", "The acts that the rule applies to. Left out, it applies to all."},
	{"access.rules.when.agents", "Those of these agents, or of `teams`"},
	{"access.rules.when.teams", "Those of these teams, or of `agents`"},
	{"access.rules.when.users", "Those for one of these users or supervisors"},
	{"access.rules.when.tools", "Those with one of these tools"},
	{"access.rules.when.resources", "Those on one of these resources"},
	{"access.rules.when.ops", "Those that do one of these operations"},
	{"access.rules.preset", "The only rights"},
	{"access.rules.ops", "The only operations"},
	{"access.rules.tools", "The only tools"},
	{"access.rules.risk", "The risk of each act"},
	{"access.rules.clearance", "The highest of `context.tiers` that may be read"},
	{"access.rules.destinations", "The only destinations"},
	{"access.rules.hours", "The only hours"},
	{"access.rules.hours.from", "The time of day at which they begin"},
	{"access.rules.hours.until", "The time of day at which they end, which is on the next day if it is the earlier"},
	{"access.rules.hours.days", "The days on which they begin. Left out, every day."},
	{"access.rules.hours.utc_offset", "The clock's minutes ahead of UTC. It does not follow daylight saving."},
	{"access.rules.max", "An act with a greater `amount` is denied"},
	{"access.rules.approve_above", "An act with a greater `amount` waits for approval"},
	{"access.rules.principals", "The only credentials, by name"},
	{"access.rules.roles", "The credential must have one of these roles"},
	{"access.rules.users", "The act must name one of these users"},
	{"access.rules.gates", "Those of `observation.gates` that must be open, about the agent"},
	{"access.rules.text_gates", "Those that must be open about the digest of the act's `text`"},
}
