package kernel

import "slices"

// Domain is a Domain Law: the Laws that it composes, in order of precedence, and
// the modules that speak for its actions.
type Domain struct {
	Name    string
	Laws    []*Law
	Modules []*Module
	// Defaults is the default policy, and Floor the lists that every policy
	// keeps. Both are YAML, which only intake reads.
	Defaults, Floor string
}

// Part is what Laws and modules have in common. Its Name is also that of its
// policy section and, for a Law, of its slice of State.
type Part struct {
	Name    string
	Section []Field
	Kinds   []Kind
}

// Law judges Claims, and knows no domain.
type Law struct {
	Part
	// Compile builds the Law's indexes, once for each policy.
	Compile func(Policy) (Judge, *Fault)
}

// Judge is a Law under one policy. It must not change once compiled.
type Judge interface{ Judge(*Hearing) }

// Arbiter is the Judge that settles an Action when Laws escalate it and none
// denies. It allows the Action, denies it, or escalates it to wait (SPEC 5.7).
type Arbiter interface {
	Arbitrate(h *Hearing, escalations []Verdict) Verdict
}

// Module is a Governance module: it knows a domain, and translates Actions into Claims.
type Module struct {
	Part
	// Compile builds the module's indexes, once for each policy.
	Compile func(Policy) (Translator, *Fault)
}

// Translator is a module under one policy. It is shown every Action of a
// module's kind, whichever module declared it.
type Translator interface{ Translate(*Brief) }

// Kind declares a kind of Action.
type Kind struct {
	Name string
	Args Shape
	// Role, if set, is the role that the principal needs.
	Role string
	// Safe kinds are the way to safety, and no halt stops them.
	Safe bool
}

// Policy is the resolved policy as one Law or module sees it.
type Policy struct {
	// Section is the part's own section, which may be absent.
	Section Value
	// Workspace is the directory that the policy is about, if any.
	Workspace string
	Domain    *Domain
}

func (d *Domain) parts() []*Part {
	var parts []*Part
	for _, law := range d.Laws {
		parts = append(parts, &law.Part)
	}
	for _, module := range d.Modules {
		parts = append(parts, &module.Part)
	}
	return parts
}

// Kinds returns the kinds of Action that the Domain's Laws and modules declare.
func (d *Domain) Kinds() []Kind {
	var kinds []Kind
	for _, part := range d.parts() {
		kinds = append(kinds, part.Kinds...)
	}
	return kinds
}

// PolicyShape returns the Shape of a resolved policy for the Domain.
func (d *Domain) PolicyShape() Shape {
	fields := []Field{Required("domain", Name), Optional("workspace", Text)}
	for _, part := range d.parts() {
		if part.Section != nil {
			required := slices.ContainsFunc(part.Section, func(f Field) bool { return f.Required })
			fields = append(fields, Field{part.Name, Record(part.Section...), required})
		}
	}
	return Record(fields...)
}

// CheckPolicy returns what is wrong with a resolved policy, or nil.
func (d *Domain) CheckPolicy(policy Value) *Fault {
	_, fault := compile([]*Domain{d}, policy)
	return fault
}

// rules is a policy, compiled.
type rules struct {
	domain      *Domain
	kinds       map[string]declaredKind
	judges      []Judge
	translators []Translator
}

type declaredKind struct {
	*Kind
	byModule bool
}

func compile(domains []*Domain, policy Value) (*rules, *Fault) {
	i := slices.IndexFunc(domains, func(d *Domain) bool { return d.Name == policy.Get("domain").Text() })
	if i < 0 {
		return nil, Faultf("is not a Domain Law that this kernel has").In("domain")
	}
	d := domains[i]
	shape := d.PolicyShape()
	if fault := shape.Check(policy); fault != nil {
		return nil, fault
	}
	r := &rules{domain: d, kinds: map[string]declaredKind{}}
	enter := func(part *Part, byModule bool) Policy {
		for i := range part.Kinds {
			r.kinds[part.Kinds[i].Name] = declaredKind{&part.Kinds[i], byModule}
		}
		return Policy{policy.Get(part.Name), policy.Get("workspace").Text(), d}
	}
	for _, law := range d.Laws {
		judge, fault := law.Compile(enter(&law.Part, false))
		if fault != nil {
			return nil, fault.In(law.Name)
		}
		r.judges = append(r.judges, judge)
	}
	for _, module := range d.Modules {
		translator, fault := module.Compile(enter(&module.Part, true))
		if fault != nil {
			return nil, fault.In(module.Name)
		}
		r.translators = append(r.translators, translator)
	}
	return r, nil
}
