package agency

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

var (
	concurrencyShape = kernel.Count.Sized(1, 100_000)
	grantsShape      = kernel.ListOf(kernel.Name).Sized(0, 1024)
)

// Definition is the Shape of one agent in registry.import (AR1).
var Definition = kernel.Record(
	kernel.Required("id", kernel.Name),
	kernel.Required("supervisor", kernel.Name),
	kernel.Optional("name", kernel.Name),
	kernel.Optional("gaid", kernel.Name),
	kernel.Optional("oversight", kernel.Count.Sized(0, 3)),
	kernel.Optional("sensitivity", kernel.Name),
	kernel.Optional("stage", kernel.Name),
	kernel.Optional("escalates_to", kernel.Name),
	kernel.Optional("delegates_to", kernel.ListOf(kernel.Name)),
	kernel.Optional("tools", grantsShape),
	kernel.Optional("prompts", grantsShape),
	kernel.Optional("model", kernel.Record(
		kernel.Optional("id", kernel.Name),
		kernel.Optional("provider", kernel.Name),
		kernel.Optional("runtime", kernel.Name),
		kernel.Optional("temperature", kernel.Number),
		kernel.Optional("max_tokens", kernel.Count),
	)),
	kernel.Optional("daily_tokens", kernel.Count),
	kernel.Optional("task_tokens", kernel.Count),
	kernel.Optional("concurrency", concurrencyShape),
)

// CardPrefix begins the key of each agent's card.
const CardPrefix = RegistryPrefix + "card/"

// CardOf returns an agent's definition as it was last imported, with its defaults.
func CardOf(state kernel.View, agent string) kernel.Value {
	return state.Get(CardPrefix + kernel.Key(agent))
}

// AliasKey is where State says whose id, name or GAID that is.
func AliasKey(alias string) string { return registryKey("alias", kernel.Fold(alias)) }

// AgentNamed returns the id of the agent with that id, name or GAID in any letter case, or "".
func AgentNamed(state kernel.View, alias string) string {
	return state.Get(AliasKey(alias)).Get("agent").Text()
}

func isSlug(s string) bool {
	return s != "" && len(s) <= 100 && strings.Trim(kernel.Fold(s), "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

func distinctNames(list kernel.Value) []string {
	return slices.Compact(slices.Sorted(slices.Values(list.Texts())))
}

// aliasFields are those of a card that identify an agent.
var aliasFields = [...]string{"id", "name", "gaid"}

// card is AR3.
func (m *registry) card(state kernel.View, d kernel.Value) kernel.Value {
	id := d.Get("id")
	name := cmp.Or(d.Get("name"), id)
	local := cmp.Or(kernel.When(isSlug(name.Text()), name), id).Text()
	return kernel.Map(
		"id", id, "name", name, "supervisor", d.Get("supervisor"), "stage", d.Get("stage"), "escalates_to", d.Get("escalates_to"),
		"gaid", cmp.Or(d.Get("gaid"), CardOf(state, id.Text()).Get("gaid"), kernel.Of("gaid:priv:"+m.issuer+":"+local)),
		"oversight", cmp.Or(d.Get("oversight"), kernel.Of(1)),
		"sensitivity", cmp.Or(d.Get("sensitivity"), kernel.Of(m.tiers[max(slices.Index(m.tiers, "internal"), 0)])),
		"concurrency", cmp.Or(d.Get("concurrency"), kernel.Of(m.concurrency)),
		"model", cmp.Or(d.Get("model"), kernel.Map()), "daily_tokens", d.Get("daily_tokens"), "task_tokens", d.Get("task_tokens"),
		"delegates_to", distinctNames(d.Get("delegates_to")), "tools", distinctNames(d.Get("tools")), "prompts", distinctNames(d.Get("prompts")),
	)
}

func pickFields(v kernel.Value, keys ...string) (pairs []any) {
	for _, key := range keys {
		pairs = append(pairs, key, v.Get(key))
	}
	return pairs
}

// register is AR4.
func (m *registry) register(b *kernel.Brief) {
	cards, faults := m.review(b.State, b.Action.Args.Get("agents").List())
	for _, fault := range faults {
		b.Refuse(fault)
	}
	if faults != nil {
		return
	}
	start := b.Action.Args.Get("start") // once, since finding it passes over every definition
	for _, card := range cards {
		id := card.Get("id").Text()
		b.Put(registryKey("card", id), card)
		b.Put(registryKey("person", card.Get("supervisor").Text()), kernel.Map())
		for _, field := range aliasFields {
			b.Put(AliasKey(card.Get(field).Text()), kernel.Map("agent", id))
		}
		for _, to := range CardOf(b.State, id).Get("delegates_to").Texts() {
			b.Delete(registryKey("delegate", id, to))
		}
		for _, to := range card.Get("delegates_to").Texts() {
			b.Put(registryKey("delegate", id, to), kernel.Map())
		}
		b.Put(registryKey("agent", id), nextProfile(Phases.Read(b.State, registryKey("agent", id)), card, start))
		allotTokens(b, id, card.Get("daily_tokens"))
	}
}

// nextProfile keeps of a card only what a common decision reads.
func nextProfile(was, card, start kernel.Value) kernel.Value {
	fingerprint := "sha256:" + kernel.Map(pickFields(card, "model", "oversight", "prompts", "sensitivity", "tools")...).Digest()
	phase, revision := was.Get("phase"), was.Get("revision").Int()
	if phase.Text() == Provisioning {
		phase = cmp.Or(start, phase)
	} else if fingerprint != was.Get("fingerprint").Text() {
		revision++
	}
	return kernel.Map(append(pickFields(card, "concurrency", "escalates_to", "oversight", "sensitivity", "supervisor", "task_tokens", "tools"),
		"fingerprint", fingerprint, "phase", phase, "revision", revision)...)
}
