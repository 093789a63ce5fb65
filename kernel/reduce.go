package kernel

import (
	"slices"
	"sync"
)

// self is the name under which the kernel gives Verdicts and keeps State.
const self = "kernel"

var (
	noPolicy    = Denial("kernel.no_policy", "this ledger has no policy yet; make a store with av init")
	unknownKind = Denial("kernel.unknown_kind", "no module governs actions of kind {kind}, so they are denied; check its spelling")
	needsRole   = Denial("kernel.needs_role", "{kind} needs the role {role}, which comes from a credential; ask someone who has it")
	badArgs     = Denial("kernel.bad_args", "the arguments do not fit {kind} at \"{at}\"; correct them and propose again")
	noVerdict   = Denial("kernel.no_verdict", "no Law had anything to say, and silence does not allow; the module must make a Claim")
	stateFull   = Denial("kernel.state_full", "State has reached its limit of entries; a Steward can raise max_entries, or reset budgets to make room")

	foreignClaim = Denial("kernel.foreign_claim", "a module claimed on the Law {law}, which this Domain Law does not compose; report it to its author")
	overflowed   = Denial("kernel.overflow", "a number grew past 2^53−1; propose smaller amounts")
	faulted      = Denial("kernel.fault", "a Law or module failed while judging, so the action is denied; report it with this Event")
)

// Transition is an Action that the reducer accepted. Only if the Decision is
// Allow may its effect run; an escalation has merely queued an approval.
type Transition struct {
	State    State
	Decision Decision
	Verdicts []Verdict // the weightiest first
	Changes  []Change  // in key order
}

// cases saves Reduce its largest allocation.
var cases = sync.Pool{New: func() any { return new(Case) }}

// Reduce decides an Action (SPEC 5). It returns either a Transition or a
// Rejection, and never changes s.
func Reduce(s State, a Action) (Transition, *Rejection) {
	c := cases.Get().(*Case)
	t, rejection := c.reduce(s, &a)
	cases.Put(c)
	return t, rejection
}

func (c *Case) reduce(s State, a *Action) (Transition, *Rejection) {
	c.Action, c.Kind, c.State, c.rules = *a, nil, s.At(a.Time), s.rules
	c.Action.Args, c.Action.Found = orEmpty(a.Args), orEmpty(a.Found)
	if c.module, c.changes = "", nil; c.trace != nil {
		c.State.traced = c
	}
	for _, d := range c.dockets[:c.inUse] {
		d.clear()
	}
	c.inUse, c.shared = 0, c.shared[:0]
	if cap(c.verdicts) < 2 {
		c.verdicts = make([]Verdict, 0, 16)
	}

	byModule := c.hear()
	decision := c.compose()
	if decision == Escalate {
		decision = c.arbitrate()
	}
	var unresolved []Verdict
	if decision == Allow && byModule && c.rules.resolvers != nil {
		unresolved = slices.Clone(c.verdicts)
		decision = c.resolve()
	}
	if decision == Deny {
		return Transition{}, &Rejection{c.takeVerdicts()}
	}
	// Sweeps go first, so that a Law's own write to the key wins.
	for _, key := range s.expired(a.Time) {
		c.changes = slices.Insert(c.changes, 0, Change{Key: key})
	}
	changes := c.netChanges()
	next := s.apply(changes, c.rules)
	if n := next.entries.size; n > s.entries.size && (!c.Kind.Safe || c.Kind.Fills) && n > c.rules.maxEntries {
		if unresolved != nil {
			c.verdicts = unresolved // what was told did not happen
		}
		c.deny(stateFull.With())
		c.compose()
		return Transition{}, &Rejection{c.takeVerdicts()}
	}
	return Transition{next, decision, c.takeVerdicts(), changes}, nil
}

// takeVerdicts gives the Verdicts away, and keeps the room after them for the next Case.
func (c *Case) takeVerdicts() []Verdict {
	taken := slices.Clip(c.verdicts)
	c.verdicts = c.verdicts[len(taken):]
	return taken
}

// hear collects every Verdict on the Action, and reports whether its kind is a module's.
func (c *Case) hear() (byModule bool) {
	var kind *declaredKind
	if c.rules != nil {
		kind = c.rules.kinds[c.Action.Kind]
	}
	switch {
	case kind == nil:
		c.hearOwn()
		return false
	case !c.admit(&kind.Kind):
		return false
	case !kind.byModule:
		c.screen()
	}
	for turn := 0; turn < len(kind.modules)+len(c.rules.judges); {
		c.ask(kind.modules, &turn)
	}
	return kind.byModule
}

// ask gives the floor to the modules and then the Laws. One guard serves them all, and after a panic the turn has passed on.
func (c *Case) ask(modules []voice[Translator], turn *int) {
	defer c.rescue()
	c.law = c.rules.domain.Name
	for _, m := range modules[min(*turn, len(modules)):] {
		c.module, *turn = m.name, *turn+1
		m.as.Translate((*Brief)(c))
	}
	c.module = ""
	for _, l := range c.rules.judges[*turn-len(modules):] {
		c.law, *turn = l.name, *turn+1
		l.as.Judge((*Hearing)(c))
	}
}

// hearOwn judges an Action whose kind the policy does not have, which may be the kernel's.
func (c *Case) hearOwn() {
	switch kind := ownKind(c.Action.Kind); {
	case kind == nil && c.rules == nil:
		c.deny(noPolicy.With())
	case kind == nil:
		c.deny(unknownKind.With(c.Action.Kind))
	case c.admit(&kind.Kind):
		c.law = self
		c.guard(func() { kind.judge((*Hearing)(c)) })
	}
}

// screen shows an Action of a Law's own kind to the Screeners (SPEC 5.10).
func (c *Case) screen() {
	for _, m := range c.rules.screeners {
		c.law, c.module = c.rules.domain.Name, m.name
		c.guard(func() { m.as.Screen((*Brief)(c)) })
	}
}

// resolve lets the Resolvers act on an Action that is allowed (SPEC 5.9).
func (c *Case) resolve() Decision {
	for _, m := range c.rules.resolvers {
		c.law, c.module = c.rules.domain.Name, m.name
		c.guard(func() { m.as.Resolve((*Outcome)(c)) })
	}
	c.module = ""
	return c.compose()
}

// admit holds the Action to its Kind's role and arguments.
func (c *Case) admit(kind *Kind) bool {
	c.Kind = kind
	if kind.Role != "" && !c.Action.Principal.Has(kind.Role) {
		c.deny(needsRole.With(kind.Name, kind.Role))
	} else if fault := kind.Args.Check(c.Action.Args); fault != nil {
		c.deny(badArgs.With(kind.Name, fault.Place()))
	}
	return len(c.verdicts) == 0
}

// arbitrate puts the escalations before the Arbiter (SPEC 5.7). Unless it lifts
// them, what the Laws would have changed is dropped.
func (c *Case) arbitrate() Decision {
	escalations := slices.DeleteFunc(slices.Clone(c.verdicts), func(v Verdict) bool { return v.Decision != Escalate })
	lawsChanges := c.changes
	c.changes = nil
	for _, l := range c.rules.judges {
		arbiter, ok := l.as.(Arbiter)
		if !ok {
			continue
		}
		c.law = l.name
		c.guard(func() {
			v := arbiter.Arbitrate((*Hearing)(c), escalations)
			if v.Decision != Allow {
				(*Hearing)(c).Rule(v)
				return
			}
			v.Law = c.law
			c.verdicts = slices.Replace(c.verdicts, 0, len(escalations), v)
			c.changes = append(lawsChanges, c.changes...)
		})
		break
	}
	return c.compose()
}
