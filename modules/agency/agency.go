// Package agency holds AgencyLaw's modules, which govern an organisation of agents. docs/spec has their clauses.
package agency

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Name is the Domain Law's, and the first part of every key that its modules write.
const Name = "agency"

// humanRole is that of a person in the organisation. A Steward is one too.
const humanRole = "human"

// ActKind is an agent's use of a tool, which every module judges.
const ActKind = "agency.act"

// Each module adds the arguments that it reads (AG2).
var actKind = kernel.Kind{Name: ActKind, Finds: "outgoing", Leads: []string{"tool", "workload"}, Args: deedArgs(slices.Concat(
	[]kernel.Field{kernel.Required("tool", kernel.Name)}, registryActFields, accessActFields, workActFields, continuityActFields)...)}

// deedArgs are those of a kind that an agent takes in the course of its work, and so may have taken offline.
func deedArgs(args ...kernel.Field) kernel.Shape {
	return kernel.Record(slices.Concat(args, continuityDeedFields)...)
}

// organisation is what every module needs of the policy.
type organisation struct{ families laws.Families }

func readOrganisation(policy kernel.Value) organisation { return organisation{laws.FamiliesOf(policy)} }

// caller is who takes an Action (AG3).
type caller struct {
	// name is a human's, or else the registered agent's for which the actor works, as itself or as its sub-agent.
	name    string
	human   bool
	profile kernel.Value // absent for a human, or an agent that is not registered
}

func (o organisation) callerOf(b *kernel.Brief) caller { return kernel.Shared(b, o.identify) }

func (o organisation) identify(b *kernel.Brief) caller {
	if p := b.Action.Principal; p.Name == b.Action.Actor && (p.Has(humanRole) || p.Has(kernel.Steward)) {
		return caller{name: p.Name, human: true}
	}
	name := o.families.Root(b.State, b.Action.Actor)
	return caller{name: name, profile: profileOf(b.State, name)}
}

// hadPartIn reports whether anyone behind the Action is among an entry's parties (SPEC 13.10).
func (o organisation) hadPartIn(b *kernel.Brief, entry kernel.Value) bool {
	theirs := entry.Get("parties").Texts()
	return slices.ContainsFunc(o.families.Parties(b.State, &b.Action), func(name string) bool { return slices.Contains(theirs, name) })
}

// AgentPrefix begins the key of each agent's profile.
const AgentPrefix = RegistryPrefix + "agent/"

func profileOf(state kernel.View, agent string) kernel.Value {
	return state.Get(AgentPrefix + kernel.Key(agent))
}

var needsHuman = kernel.Denial("agency.needs_human",
	"only a person may do this ({what}), and that comes from a credential with the role human; ask one")

// byHuman refuses the Action unless a human takes it.
func (o organisation) byHuman(b *kernel.Brief) bool {
	human := o.callerOf(b).human
	if !human {
		b.Refuse(needsHuman.With(b.Action.Kind))
	}
	return human
}
