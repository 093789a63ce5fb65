package agency

import "github.com/agentvector/agentvector/kernel"

// The phases of an agent's life.
const (
	Provisioning   = "provisioning"
	Bootstrap      = "bootstrap"
	Reactive       = "reactive"
	Proactive      = "proactive"
	Hibernation    = "hibernation"
	Decommissioned = "decommissioned"
)

// The kinds that lead from one phase to another.
const (
	BootstrapKind = "registry.bootstrap"
	ReactKind     = "registry.react"
	PursueKind    = "registry.pursue"
	HibernateKind = "registry.hibernate"
	RetireKind    = "registry.retire"
)

// MaxMoved bounds the agents whose phase one Action changes.
const MaxMoved = 1000

var phaseArgs = kernel.Record(kernel.Required("agents", kernel.ListOf(kernel.Name).Sized(1, MaxMoved)), kernel.Optional("reason", kernel.Text))

// Phases is an agent's life (AR6).
var Phases = &kernel.Machine{
	Field: "phase", Start: Provisioning,
	Steps: map[string]kernel.Step{
		BootstrapKind: {From: []string{Provisioning, Hibernation}, To: Bootstrap},
		ReactKind:     {From: []string{Bootstrap, Proactive}, To: Reactive},
		PursueKind:    {From: []string{Bootstrap, Reactive}, To: Proactive},
		HibernateKind: {From: []string{Bootstrap, Reactive, Proactive}, To: Hibernation},
		RetireKind:    {From: []string{Provisioning, Bootstrap, Reactive, Proactive, Hibernation}, To: Decommissioned},
	},
	Refusal: kernel.Denial("registry.wrong_phase",
		"{kind} does not apply to an agent in the phase {phase}; av agency list shows each one's"),
}

var notSupervisor = kernel.Denial("registry.not_supervisor",
	"the phase of {agent} is for its supervisor, {supervisor}, or a Steward to change; ask one of them")

// operates reports whether the agent with that profile may act.
func operates(profile kernel.Value) bool {
	phase := profile.Get("phase").Text()
	return phase == Reactive || phase == Proactive
}

func isRetired(state kernel.View, agent string) bool {
	return profileOf(state, agent).Get("phase").Text() == Decommissioned
}

func changePhase(b *kernel.Brief, who caller) {
	a := &b.Action
	for _, agent := range a.Args.Get("agents").Texts() {
		profile := profileOf(b.State, agent)
		supervisor := profile.Get("supervisor").Text()
		answers := who.human && (a.Principal.Has(kernel.Steward) || who.name == supervisor)
		switch sleeps := a.Kind == HibernateKind && a.Actor == agent; {
		case !profile.Exists():
			b.Refuse(unregistered.With(agent))
		case !answers && !sleeps:
			b.Refuse(notSupervisor.With(agent, supervisor))
		default:
			next, moved := Phases.Advance(b, profile)
			b.Put(registryKey("agent", agent), next)
			if moved && a.Kind == RetireKind {
				allotTokens(b, agent, kernel.Value{})
			}
		}
	}
}
