package agency

import (
	"slices"
	"strconv"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const assuranceReading = "assurance"

// AssurancePrefix begins the key of each agent's assurance.
const AssurancePrefix = "observation/reading/" + assuranceReading + "/"

var (
	profileChanged = kernel.Denial("registry.changed",
		"the fingerprint of {agent} is now {fingerprint}; assess that profile, and assure it")
	unassured = kernel.Phrase("registry.unassured", "comes from an operating profile with no assurance in force (av agency assure)")
)

// sealOf is what an assurance vouches for. With the revision in it, changing a profile back revives nothing.
func sealOf(profile kernel.Value) string {
	return profile.Get("fingerprint").Text() + "#" + strconv.FormatInt(profile.Get("revision").Int(), 10)
}

// assureAgent leaves it to the Observation Law to say who may vouch (AR9).
func assureAgent(b *kernel.Brief) {
	agent := b.Action.Args.Get("agent").Text()
	switch profile := profileOf(b.State, agent); {
	case !profile.Exists():
		b.Refuse(unregistered.With(agent))
	case profile.Get("fingerprint") != b.Action.Args.Get("fingerprint"):
		b.Refuse(profileChanged.With(agent, profile.Get("fingerprint")))
	default:
		kernel.File(b, laws.Report{Reading: assuranceReading, Subject: agent, State: kernel.Of(sealOf(profile))})
	}
}

func (m *registry) checkAssurance(b *kernel.Brief, who caller) {
	switch {
	case who.profile.Get("revision").Int() == 0 && !m.assureAll:
	case laws.Observed(b.State, assuranceReading, who.name, m.assuranceTTL) == sealOf(who.profile):
		// The Law refuses one from the agent itself, or from a source that is no longer trusted.
		kernel.File(b, laws.Expect{Gate: assuranceReading, Reading: assuranceReading, Subject: who.name, MaxAge: m.assuranceTTL})
	default:
		oversee(b, who, laws.Risk{Tier: laws.High, Cause: unassured})
	}
}

// The states of an agent's assurance, as an AIDoc gives them.
const (
	Validated           = "validated"
	PendingRevalidation = "pending-revalidation"
	StaleAssurance      = "stale"
)

// Validation returns the state of an agent's assurance, and whether its Actions wait for want of one.
func Validation(state kernel.View, agent string) (validation string, held bool) {
	policy, profile, seen := state.Get(kernel.PolicyKey), profileOf(state, agent), state.Get(AssurancePrefix+kernel.Key(agent))
	section := policy.Get(registryName)
	needed := profile.Get("revision").Int() > 0 || section.Get("assure_all").Bool()
	sources := policy.Get("observation").Get("readings").Get(assuranceReading).Get("sources").Texts()
	switch {
	case seen.Get("state").Text() != sealOf(profile), slices.Contains(seen.Get("parties").Texts(), agent), !slices.Contains(sources, seen.Get("by").Text()):
		return PendingRevalidation, needed
	case state.Now-seen.Get("at").Int() > section.Get("assurance_ttl").Int():
		return StaleAssurance, needed
	}
	return Validated, false
}
