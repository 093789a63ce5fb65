package kernel

import "slices"

// Domain is a Domain Law: the Laws that it composes, in order of precedence, and
// the modules that speak for its actions.
type Domain struct {
	Name string
	Laws []*Law
	// Optional are those of its Laws that only a policy with their section composes.
	Optional []*Law
	// Usual are those of the optional Laws whose sections intake gives every policy.
	Usual   []*Law
	Modules []*Module
	// Defaults is what its parts' own leave of the default policy, and Floor the
	// lists that every policy keeps. Both are YAML, which only intake reads.
	Defaults, Floor string
	Presets         []Preset
	// Amendments counts the changes to a Domain Law of your own that altered a
	// decision, a Verdict or a State change. Replay tells those from tampering by it.
	Amendments int
	// Audit, if set, returns a new Audit for each report.
	Audit func() Audit
}

// RevisionOf returns the revision of the rules that these Domain Laws apply to a
// policy: [Revision], and 1,000 more for each of its Domain Law's Amendments.
func RevisionOf(policy Value, domains []*Domain) int64 {
	if d := domainOf(policy, domains); d != nil {
		return Revision + 1000*int64(d.Amendments)
	}
	return Revision
}

func domainOf(policy Value, domains []*Domain) *Domain {
	if i := slices.IndexFunc(domains, func(d *Domain) bool { return d.Name == policy.Get("domain").Text() }); i >= 0 {
		return domains[i]
	}
	return nil
}

// Preset is a part of a policy, in YAML, that a policy can take in by name.
type Preset struct{ Name, YAML string }

// Part is what Laws and modules have in common. Its Name is also that of its
// policy section and, for a Law, of its slice of State.
type Part struct {
	Name string
	// Section is the Shape of its policy section, if it has one.
	Section Shape
	// Defaults is its share of the default policy, in YAML. The Domain Law's own is laid over it.
	Defaults string
	// Meanings pairs the path of each key with a line on it, for the reference and for editors. A path leaves
	// out list positions and free names, and one that begins with a dot stands for all that end so.
	Meanings [][2]string
	Kinds    []Kind
	// Declare, if set, returns the further kinds that a policy's section declares.
	Declare func(section Value) []Kind
}

// Law judges Claims, and knows no domain.
type Law struct {
	Part
	// Compile builds the Law's indexes, once for each policy. A Law that judges
	// no Action has none.
	Compile func(Policy) (Judge, *Fault)
	// Review, if set, judges a whole policy once all its parts have compiled.
	Review func(Policy, []Need) *Fault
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
	// Narrow spares the module the Actions of other modules' kinds.
	Narrow bool
	// Compile builds the module's indexes, once for each policy.
	Compile func(Policy) (Translator, *Fault)
}

// Translator is a module under one policy. Unless it is narrow, it is shown
// every Action of a module's kind, whichever module declared it.
type Translator interface{ Translate(*Brief) }

// Resolver is a Translator that has more to do once an Action is allowed, such as
// rolling dice. It may change its State and Tell the outcome. It must not
// refuse, or a proposer could try again until the outcome pleased it (SPEC 5.9).
type Resolver interface{ Resolve(*Outcome) }

// Screener is a Translator that is also shown each Action of a Law's own kind, so
// that an actor whom it has shut out cannot go round it (SPEC 5.10).
type Screener interface{ Screen(*Brief) }

// Kind declares a kind of Action.
type Kind struct {
	Name string
	Args Shape
	// Role, if set, is the role that the principal needs.
	Role string
	// Safe kinds are the way to safety, and no halt stops them.
	Safe bool
	// Fills marks a safe kind that can add entries without end, so that a full State stops it.
	Fills bool

	// The rest is for those around the reducer, which reads none of it.

	// Finds names what intake is to find for the Action. docs/extending.md lists the names.
	Finds string
	// Cites is set if the Action may rest on an earlier Event.
	Cites *Citation
	// Headline, if set, names the Action in a few words, where a line cannot hold its arguments.
	Headline func(args Value) string
	// Leads are the arguments that a line shows first. It then ends with the start of each digest.
	Leads []string
}

// Citation has the ledger say what became of an Event that an Action names, on which no caller is believed.
type Citation struct {
	// Arg is the argument that has the Event's number, and Finding the key in Found that the ledger sets.
	Arg, Finding string
	// Of returns the finding, given the receipt that counts for the Event, or 0, and its outcome.
	Of func(e *Event, receipt int64, outcome string) Value
}

// Stewards declares a kind of Action that only a Steward may take, and that no halt stops.
func Stewards(name string, args ...Field) Kind {
	return Kind{Name: name, Args: Record(args...), Role: Steward, Safe: true}
}

// Composes reports whether a policy of the Domain composes the Law with that name.
func (d *Domain) Composes(policy Value, name string) bool {
	return slices.ContainsFunc(d.Laws, func(law *Law) bool {
		return law.Name == name && (policy.Get(name).Exists() || !slices.Contains(d.Optional, law))
	})
}

// Kinds returns the kinds of Action that there are under a policy.
func (d *Domain) Kinds(policy Value) []Kind {
	var kinds []Kind
	for _, law := range d.Laws {
		if d.Composes(policy, law.Name) {
			kinds = append(kinds, law.kinds(policy)...)
		}
	}
	for _, module := range d.Modules {
		kinds = append(kinds, module.kinds(policy)...)
	}
	return kinds
}

func (p *Part) kinds(policy Value) []Kind {
	if p.Declare == nil {
		return p.Kinds
	}
	return slices.Concat(p.Kinds, p.Declare(policy.Get(p.Name)))
}

// Parts returns those of its Laws, and then those of its modules.
func (d *Domain) Parts() (parts []*Part) {
	for _, law := range d.Laws {
		parts = append(parts, &law.Part)
	}
	for _, module := range d.Modules {
		parts = append(parts, &module.Part)
	}
	return parts
}

// DefaultTexts returns the YAML that makes up the default policy, each text to be laid over those before it.
func (d *Domain) DefaultTexts() (texts []string) {
	for _, part := range d.Parts() {
		texts = append(texts, part.Defaults)
	}
	return append(texts, d.Defaults)
}

// PolicyShape returns the Shape of a resolved policy for the Domain.
func (d *Domain) PolicyShape() Shape {
	fields := []Field{
		Required("domain", Name),
		Optional("workspace", Text),
		Optional("max_entries", Shape{Type: IntType, Min: 1, Max: MaxEntries, Sense: Bounds}),
	}
	add := func(part *Part, optional bool) {
		if part.Section.Type != Absent || optional {
			required := !optional && slices.ContainsFunc(part.Section.Fields, func(f Field) bool { return f.Required })
			fields = append(fields, Field{part.Name, part.Section, required})
		}
	}
	for _, law := range d.Laws {
		add(&law.Part, slices.Contains(d.Optional, law))
	}
	for _, module := range d.Modules {
		add(&module.Part, false)
	}
	return Record(fields...)
}

// CheckPolicy returns what is wrong with a resolved policy, or nil.
func (d *Domain) CheckPolicy(policy Value) *Fault {
	_, fault := compile([]*Domain{d}, policy)
	return fault
}
