package vigil

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The Agent module's kinds of Action.
const (
	// ToolKind is a call of a tool that neither Vigil nor the policy knows.
	ToolKind      = "tool.call"
	WebSearchKind = "web.search"
)

const (
	// Monitor is the source of the readings that av takes of its machine.
	Monitor = "av-monitor"
	// ConfinedReading has the state "yes" for each sandbox that stands. Its subject is what found.confined names.
	ConfinedReading = "confined"
	// ConfinedFor is how long such a reading counts.
	ConfinedFor = 10 * kernel.Minute
)

var someTexts = kernel.ListOf(kernel.Text).Sized(0, 1000)

// Agent claims the risk of the tools that have no kind of their own, and the gates that the machine must pass.
var Agent = &kernel.Module{
	Part: kernel.Part{
		Name: "agent",
		Section: kernel.Record(
			kernel.Optional("tools", kernel.MapOf(laws.TierShape)),
			kernel.Optional("gates", kernel.MapOf(kernel.ListOf(kernel.Name).That(kernel.Restricts)).That(kernel.Restricts)),
			kernel.Optional("risks", tiers("unknown_tool", "search")),
		),
		Meanings: agentMeanings,
		Kinds: []kernel.Kind{
			{Name: ToolKind, Finds: "tool", Args: kernel.Record(
				kernel.Required("tool", kernel.Name), kernel.Optional("input", kernel.Text), kernel.Optional("content", kernel.Content),
				kernel.Optional("reads", someTexts), kernel.Optional("writes", someTexts), kernel.Optional("command", kernel.Text), cwdArg)},
			{Name: WebSearchKind, Args: kernel.Record(kernel.Required("query", kernel.Text))},
		},
	},
	Compile: compileAgent,
}

var (
	unknownTool = kernel.Phrase("agent.unknown_tool", "is a tool whose effects are not known")
	listedTool  = kernel.Phrase("agent.tool", "is a tool that agent.tools names")
	searches    = kernel.Phrase("agent.search", "would be sent to a search engine")
)

type agent struct {
	tools map[string]laws.Tier
	gates map[string][]string
	risks kernel.Value
}

func compileAgent(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	a := &agent{map[string]laws.Tier{}, map[string][]string{}, p.Section.Get("risks")}
	for name, tier := range p.Section.Get("tools").Entries() {
		if a.tools[name] = laws.TierOf(tier); strings.Contains(strings.TrimSuffix(name, ".*"), "*") {
			return nil, kernel.Faultf("may have * only as its last part, as in mcp.github.*").In("tools", name)
		}
	}
	for name, gates := range p.Section.Get("gates").Entries() {
		ofLaw := func(law *kernel.Law) bool {
			return slices.ContainsFunc(law.Kinds, func(kind kernel.Kind) bool { return kind.Name == name })
		}
		if p.Kind(name) == nil || slices.ContainsFunc(p.Domain.Laws, ofLaw) {
			return nil, kernel.Faultf("is not a kind of action that a gate can hold back").In("gates", name)
		}
		for i, gate := range gates.Texts() {
			if !p.Whole.Get(laws.Observation.Name).Get("gates").Get(gate).Exists() {
				return nil, kernel.Faultf("is not in observation.gates").In("gates", name, i)
			}
		}
		a.gates[name] = gates.Texts()
	}
	return a, nil
}

// Translate implements kernel.Translator.
func (a *agent) Translate(b *kernel.Brief) {
	switch args := b.Action.Args; b.Action.Kind {
	case ToolKind:
		for _, what := range b.Action.Found.Get("governs").Texts() {
			b.Refuse(commandsGovernor.With(what))
		}
		kernel.File(b, a.risk(args.Get("tool").Text()))
	case WebSearchKind:
		kernel.File(b, laws.Risk{Tier: laws.TierOf(a.risks.Get("search")), Cause: searches, What: args.Get("query").Text()})
	}
	for _, gate := range a.gates[b.Action.Kind] {
		kernel.File(b, laws.Ready{Gate: gate, Subject: b.Action.Found.Get("confined").Text()})
	}
}

// risk takes the tool's own entry, or else that of the longest pattern.
func (a *agent) risk(tool string) laws.Risk {
	for name, rest := tool, tool; ; name = rest + ".*" {
		if tier, listed := a.tools[name]; listed {
			return laws.Risk{Tier: tier, Cause: listedTool, What: tool}
		}
		dot := strings.LastIndexByte(rest, '.')
		if dot < 0 {
			return laws.Risk{Tier: laws.TierOf(a.risks.Get("unknown_tool")), Cause: unknownTool, What: tool}
		}
		rest = rest[:dot]
	}
}

// confined reports whether the Action comes from a sandbox that the Observation Law knows to stand.
func confined(b *kernel.Brief) bool {
	sandbox := b.Action.Found.Get("confined").Text()
	return sandbox != "" && laws.Observed(b.State, ConfinedReading, sandbox, ConfinedFor) == "yes"
}

// declared returns the kinds that the policy's section tools declares, whose Claims that module files.
func declared(p kernel.Policy) (kinds map[string]bool) {
	for name := range p.Whole.Get("tools").Entries() {
		if kinds == nil {
			kinds = map[string]bool{}
		}
		kinds[name] = true
	}
	return kinds
}

var agentMeanings = [][2]string{
	{"agent", "Judges tools that have no kind of their own, and holds actions to gates"},
	{"agent.tools", "The risk of a tool that is not declared, by its name or a beginning such as `mcp.github.*`. Its paths are held to what is protected, and not to the scopes."},
	{"agent.gates", "For a kind of action, those of `observation.gates` that must be open"},
	{"agent.risks", "The risk of what is not listed"},
	{"agent.risks.unknown_tool", "A tool that is neither declared nor in `tools`"},
	{"agent.risks.search", "A web search"},
}
