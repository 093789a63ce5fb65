package laws

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

const (
	persistenceName = "persistence"
	setKind         = "persistence.set"
	lockKind        = "persistence.lock"
	supersedeKind   = "persistence.supersede"
)

// Persistence is Law 6: versioned facts, who may write them, and how they may change (SPEC 16).
var Persistence = &kernel.Law{
	Part: kernel.Part{
		Name: persistenceName,
		Section: kernel.Record(kernel.Optional("classes", kernel.MapOf(kernel.Record(
			kernel.Optional("authors", roles.That(kernel.Grants)),
			kernel.Optional("proposers", roles.That(kernel.Grants)),
			kernel.Optional("states", kernel.MapOf(names).Sized(1, 0)),
			kernel.Optional("start", someNames.That(kernel.Bounds)),
			kernel.Optional("cas", kernel.Flag.That(kernel.Restricts)),
		)).That(kernel.Restricts))).That(kernel.Restricts),
		Meanings: persistenceMeanings,
		// Anyone else writes through a module, whose other Claims cannot then be left out.
		Kinds: []kernel.Kind{
			filling(kernel.Stewards(setKind, classArg, keyArg, valueArg, kernel.Optional("version", kernel.Count), kernel.Optional("lock", kernel.Flag))),
			kernel.Stewards(lockKind, classArg, keyArg, kernel.Optional("version", kernel.Count)),
			filling(kernel.Stewards(supersedeKind, classArg, keyArg, valueArg, kernel.Required("version", kernel.Count), kernel.Optional("unlock", kernel.Flag), note)),
		},
	},
	Compile: compilePersistence,
}

var (
	classArg = kernel.Required("class", kernel.Name)
	keyArg   = kernel.Required("key", kernel.Name)
	valueArg = kernel.Required("value", kernel.Text)
)

var (
	unknownClass = kernel.Denial("persistence.unknown_class",
		"{class} is not one of persistence.classes; check its spelling")
	missingFact = kernel.Denial("persistence.missing",
		"nothing is recorded of {class} {key}; check its spelling, or have it recorded first")
	wrongValue = kernel.Denial("persistence.wrong_value",
		"{class} {key} is {value}, which rules this out")
	writtenTwice = kernel.Denial("persistence.written_twice",
		"this writes {class} {key} twice; name it once")
	notAuthor = kernel.Denial("persistence.not_author",
		"this principal may not write facts of the class {class}; ask one of its authors")
	needsRatification = kernel.Escalation("persistence.needs_ratification",
		"this only proposes {class} {key}, as version {version}, so a Steward must ratify it")
)

// Require claims that a fact has one of the values Is, if any are given, and none of Not.
type Require struct {
	Class, Key string
	Is, Not    []string
	// OrAbsent also accepts a fact that was never written.
	OrAbsent bool
}

// Assert claims the writing of a fact's next version.
type Assert struct {
	Class, Key string
	Value      kernel.Value
	// Version, unless it is absent, is the one that the writer last saw, or 0 for none.
	Version kernel.Value
	Lock    bool
}

// Law implements kernel.Claim.
func (Require) Law() string { return persistenceName }

// Law implements kernel.Claim.
func (Assert) Law() string { return persistenceName }

// persistence holds the classes by name.
type persistence map[string]*class

type class struct {
	authors, proposers []string
	next               map[string]kernel.Value // by state, or nil if any value will do
	start              kernel.Value
	cas                bool
}

func compilePersistence(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
	classes := persistence{}
	for name, v := range p.Section.Get("classes").Entries() {
		c := &class{v.Get("authors").Texts(), v.Get("proposers").Texts(), ByKey(v.Get("states")), v.Get("start"), v.Get("cas").Bool()}
		isState := func(state string) bool { return c.next[state].Exists() }
		fault := checkAmong(c.start, isState, "one of its states").In("start")
		for state, next := range v.Get("states").Entries() {
			fault = cmp.Or(fault, checkAmong(next, isState, "one of its states").In("states", state))
		}
		if authors := setOf(c.authors); slices.ContainsFunc(c.proposers, func(role string) bool { return authors[role] }) {
			fault = kernel.Faultf("has a role that is also among the authors, who need no ratification").In("proposers")
		}
		if classes[name] = c; fault != nil {
			return nil, fault.In("classes", name)
		}
	}
	return classes, nil
}

// Judge implements kernel.Judge.
func (p persistence) Judge(h *kernel.Hearing) {
	judge := func(class, key, module string, rule func(fact) kernel.Verdict) {
		if c := p[class]; c != nil {
			object(h, rule(c.open(h, class, key)), module)
		} else {
			h.Rule(unknownClass.With(class).For(module))
		}
	}
	args := h.Action.Args
	own := func(rule func(fact) kernel.Verdict) {
		judge(args.Get("class").Text(), args.Get("key").Text(), "", rule)
		h.Pass()
	}
	switch h.Action.Kind {
	case setKind:
		own(func(f fact) kernel.Verdict {
			return f.assert(Assert{Value: args.Get("value"), Version: args.Get("version"), Lock: args.Get("lock").Bool()})
		})
	case lockKind:
		own(fact.lock)
	case supersedeKind:
		own(fact.supersede)
	}
	for claim, module := range kernel.Claims[Require](h) {
		judge(claim.Class, claim.Key, module, claim.judge)
	}
	written := map[string]bool{}
	for claim, module := range kernel.Claims[Assert](h) {
		judge(claim.Class, claim.Key, module, func(f fact) kernel.Verdict {
			// Both would be judged against the same version, and one would be lost.
			if written[f.at] {
				return writtenTwice.With(f.name, f.key)
			}
			written[f.at] = true
			return f.assert(claim)
		})
	}
	if p.judgeCanon(h) || kernel.Claimed[Require](h) || kernel.Claimed[Assert](h) {
		h.Pass()
	}
}

// judge takes what was never recorded to be unknown, and not to be fine (SPEC 16.4).
func (r Require) judge(f fact) kernel.Verdict {
	value := f.Get("value")
	among := func(list []string) bool {
		return value.Type() == kernel.StringType && slices.Contains(list, value.Text())
	}
	switch {
	case !f.Exists() && !r.OrAbsent:
		return missingFact.With(f.name, f.key)
	case f.Exists() && (among(r.Not) || r.Is != nil && !among(r.Is)):
		return wrongValue.With(f.name, f.key, value)
	}
	return kernel.Allowed
}

var persistenceMeanings = [][2]string{
	{"persistence", "Versioned facts that a model cannot talk its way past"},
	{"persistence.classes", "The classes of fact, each with its rules"},
	{"persistence.classes.authors", "The roles that may write. The Steward always may."},
	{"persistence.classes.proposers", "The roles whose writes wait for the Steward's approval"},
	{"persistence.classes.states", "The only values, each with those that may follow it. `[]` is final, and staying in a state must be listed too."},
	{"persistence.classes.start", "The states in which a fact may begin. Left out, it may begin in any."},
	{"persistence.classes.cas", "Every write must name the version that it replaces, or 0 for a new fact"},
}
