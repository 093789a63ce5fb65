package kernel

import (
	"cmp"
	"slices"
)

// Policy is the resolved policy as one Law or module sees it.
type Policy struct {
	// Section is the part's own section of Whole, and may be absent.
	Section, Whole Value
	// Workspace is the directory that the policy is about, if any.
	Workspace string
	Domain    *Domain

	part  string
	rules *rules
}

// Kind returns the kind of Action with that name, or nil.
func (p Policy) Kind(name string) *Kind { return p.rules.kind(name) }

// Need says that a module claims on a Law, because of the place in its section that Path leads to.
type Need struct {
	Module, Law string
	Path        []string
}

// ClaimsOn is how a module's Compile says that it will claim on a Law, so that a
// policy without that Law is refused at load, and not Action by Action. The
// steps, if any, lead to the cause in its section.
func (p Policy) ClaimsOn(law *Law, steps ...any) {
	p.rules.needs = append(p.rules.needs, Need{p.part, law.Name, new(Fault).In(steps...).Path})
}

// rules is a policy, compiled.
type rules struct {
	domain     *Domain
	kinds      map[string]*declaredKind
	inOrder    []*declaredKind
	judges     []voice[Judge] // of the composed Laws that judge Actions
	resolvers  []voice[Resolver]
	screeners  []voice[Screener]
	needs      []Need
	maxEntries int
}

// voice is a Law or a module under one policy.
type voice[T any] struct {
	name string
	as   T
}

type declaredKind struct {
	Kind
	by       *Part
	byModule bool
	modules  []voice[Translator] // those that are shown it
}

func (r *rules) kind(name string) *Kind {
	if r == nil || r.kinds[name] == nil {
		return nil
	}
	return &r.kinds[name].Kind
}

func compile(domains []*Domain, policy Value) (*rules, *Fault) {
	d := domainOf(policy, domains)
	if d == nil {
		return nil, Faultf("is not a Domain Law that this kernel has").In("domain")
	}
	shape := d.PolicyShape()
	if fault := shape.Check(policy); fault != nil {
		return nil, fault
	}
	r := &rules{domain: d, kinds: map[string]*declaredKind{}, maxEntries: int(cmp.Or(policy.Get("max_entries").Int(), MaxEntries))}
	laws := slices.DeleteFunc(slices.Clone(d.Laws), func(law *Law) bool { return !d.Composes(policy, law.Name) })
	if fault := r.declare(laws, policy); fault != nil {
		return nil, fault
	}
	seenBy := func(part string) Policy {
		return Policy{policy.Get(part), policy, policy.Get("workspace").Text(), d, part, r}
	}
	for _, law := range laws {
		if law.Compile != nil {
			judge, fault := law.Compile(seenBy(law.Name))
			if fault != nil {
				return nil, fault.In(law.Name)
			}
			r.judges = append(r.judges, voice[Judge]{law.Name, judge})
		}
	}
	for _, module := range d.Modules {
		translator, fault := module.Compile(seenBy(module.Name))
		if fault != nil {
			return nil, fault.In(module.Name)
		}
		r.seat(module, translator)
	}
	for _, law := range laws {
		if law.Review != nil {
			if fault := law.Review(seenBy(law.Name), r.needs); fault != nil {
				fault.Verdict.Law = law.Name
				return nil, fault
			}
		}
	}
	return r, nil
}

// seat gives a module its turns.
func (r *rules) seat(module *Module, t Translator) {
	for _, kind := range r.inOrder {
		if kind.byModule && (!module.Narrow || kind.by == &module.Part) {
			kind.modules = append(kind.modules, voice[Translator]{module.Name, t})
		}
	}
	if resolver, ok := t.(Resolver); ok {
		r.resolvers = append(r.resolvers, voice[Resolver]{module.Name, resolver})
	}
	if screener, ok := t.(Screener); ok {
		r.screeners = append(r.screeners, voice[Screener]{module.Name, screener})
	}
}

// composes reports whether a Law is among those that judge Actions.
func (r *rules) composes(law string) bool {
	for i := range r.judges {
		if r.judges[i].name == law {
			return true
		}
	}
	return false
}

// declare collects the kinds, none of which may hide another.
func (r *rules) declare(laws []*Law, policy Value) *Fault {
	parts := make([]*Part, 0, len(laws)+len(r.domain.Modules))
	for _, law := range laws {
		parts = append(parts, &law.Part)
	}
	for _, module := range r.domain.Modules {
		parts = append(parts, &module.Part)
	}
	for i, part := range parts {
		for _, kind := range part.kinds(policy) {
			if _, taken := r.kinds[kind.Name]; taken || reserved(kind.Name) {
				return Faultf("is already a kind of action").In(part.Name, kind.Name)
			}
			r.inOrder = append(r.inOrder, &declaredKind{Kind: kind, by: part, byModule: i >= len(laws)})
			r.kinds[kind.Name] = r.inOrder[len(r.inOrder)-1]
		}
	}
	return nil
}
