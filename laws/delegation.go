package laws

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

const (
	delegationName = "delegation"
	grantKind      = "delegation.grant"
	narrowKind     = "delegation.narrow"
	revokeKind     = "delegation.revoke"
)

// Delegation is Law 2: a sub-agent may do no more than each of its ancestors now
// may (SPEC 13). It has no Claims of its own, and bounds those of the other Laws.
var Delegation = &kernel.Law{
	Part: kernel.Part{
		Name: delegationName,
		// A child has its root's clearance, so an actor that becomes one may gain: neither
		// the section nor the set of roots may differ from a layer above.
		Section: kernel.Record(
			kernel.Optional("roots", kernel.MapOf(rootShape).Sized(1, 0)),
			kernel.Optional("open", kernel.Flag),
			kernel.Required("max_ttl", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("max_grants", kernel.Count.That(kernel.Bounds)),
		),
		Defaults: "delegation: {max_ttl: 1d, max_grants: 1000}",
		Meanings: delegationMeanings,
		Kinds: []kernel.Kind{
			{Name: grantKind, Args: grantShape},
			{Name: narrowKind, Args: grantShape, Safe: true},
			{Name: revokeKind, Args: kernel.Record(childArg), Safe: true},
		},
	},
	Compile: compileDelegation,
}

var (
	noGrant = kernel.Denial("delegation.no_grant",
		"{actor} is no root, and has no grant or one that has ended; ask its parent for one, or a Steward to add it to delegation.roots")
	revoked = kernel.Denial("delegation.revoked",
		"the authority of {ancestor} has ended, and with it that of all below; stop")
	outsideGrant = kernel.Denial("delegation.outside_grant",
		"{holder} is bound by the term {term}, which does not admit \"{what}\"; do without it, or hand the work back")
	exceeds = kernel.Denial("delegation.exceeds",
		"the term {term} asks for \"{what}\", which is more than {holder} has; ask for less")
	badTerm = kernel.Denial("delegation.bad_term",
		"the term {term} cannot hold \"{what}\"; check its spelling against the policy")
	cycle = kernel.Denial("delegation.cycle",
		"{child} is the grantor or one of its ancestors; give the sub-agent a name of its own")
	misnamed = kernel.Denial("delegation.misnamed",
		"{child} is no name for a child of {actor}; begin it with that name and ::")
	taken = kernel.Denial("delegation.taken",
		"{child} already has a grant, or is a root, a source or an evaluator; choose another name, or narrow that grant")
	tooMany = kernel.Denial("delegation.too_many",
		"the family of {root} has reached its limit of {limit} grants; revoke one, or wait for one to expire")
	unknownChild = kernel.Denial("delegation.unknown_child",
		"{child} has no grant; a root is stopped with av halt")
	notAncestor = kernel.Denial("delegation.not_ancestor",
		"{actor} is no ancestor of {child}; ask one of them, or a Steward")
)

type delegation struct {
	lineage
	policy            kernel.Policy
	context           *context // with no tiers if it is not composed
	risks             map[string]kernel.Value
	maxTTL, maxGrants int64
	// independent are the sources and evaluators. Made a child and then revoked, one would pass for an outsider.
	independent map[string]bool
}

func compileDelegation(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
	d := &delegation{
		lineage: readLineage(p.Whole), policy: p, context: readContext(p.Whole), risks: ByKey(p.Whole.Get(authorityName).Get("kinds")),
		maxTTL: p.Section.Get("max_ttl").Int(), maxGrants: p.Section.Get("max_grants").Int(),
	}
	if d.roots == nil && !d.open {
		return nil, kernel.Faultf("is required").In("roots")
	}
	var witnesses []string
	for _, reading := range p.Whole.Get(observationName).Get("readings").Entries() {
		witnesses = append(witnesses, reading.Get("sources").Texts()...)
	}
	for _, suite := range p.Whole.Get(lifecycleName).Get("suites").Entries() {
		witnesses = append(witnesses, suite.Get("evaluators").Texts()...)
	}
	d.independent = setOf(witnesses)
	for root, given := range p.Section.Get("roots").Entries() {
		if term, what := d.badTerm(given); term != "" {
			return nil, kernel.Faultf("cannot hold %q", what).In("roots", root, term)
		}
	}
	return d, nil
}

// Judge implements kernel.Judge.
func (d *delegation) Judge(h *kernel.Hearing) {
	a := &h.Action
	if a.Kind == narrowKind || a.Kind == revokeKind {
		settle(h, d.tighten(h))
	}
	if terms, _ := d.root(a.Actor); h.Kind.Safe || terms == noTerms && a.Kind != grantKind {
		return
	}
	var room [2]link
	switch line, broken := d.trace(h.State, a.Actor, room[:0]); {
	case len(line) == 0 && d.independent[a.Actor] && (a.Kind == beginKind || a.Kind == resultKind):
		// An evaluator cannot be granted, and need not be a root.
	case len(line) == 0:
		h.Rule(noGrant.With(a.Actor))
	case broken != "":
		h.Rule(revoked.With(broken))
	default:
		d.bind(h, line)
		if a.Kind == grantKind {
			settle(h, d.grant(h, line))
		}
	}
}

// bind holds an Action to every link as it is now, so that narrowing one binds all below it (SPEC 13.4).
func (d *delegation) bind(h *kernel.Hearing, line []link) {
	for distance, l := range line {
		for _, t := range terms {
			if bound := l.terms.Get(t.name); bound.Exists() {
				if what, found := t.firstOutside(d, bound, t.uses(d, h)); found {
					h.Rule(outsideGrant.With(l.name, t.name, what))
				}
			}
		}
		if int64(distance) > l.depth() {
			h.Rule(outsideGrant.With(l.name, "depth", h.Action.Actor))
		}
	}
}

func (l link) depth() int64 {
	if depth := l.terms.Get("depth"); depth.Exists() {
		return depth.Int()
	}
	return maxDepth
}

// expires returns when a link's authority ends, or for a root the latest that it can grant to.
func (d *delegation) expires(l link, now int64) int64 {
	return cmp.Or(l.terms.Get("expires").Int(), now+d.maxTTL)
}

func familyKey(root, child string) string { return kernel.Key(delegationName, "family", root, child) }

// grant makes the Action's child a sub-agent of its actor (SPEC 13.5 and 13.8).
func (d *delegation) grant(h *kernel.Hearing, line []link) kernel.Verdict {
	a := &h.Action
	child, root := a.Args.Get("child").Text(), rootOf(line)
	_, free := d.trace(h.State, child, nil)
	switch term, what := d.badTerm(a.Args); {
	case slices.ContainsFunc(line, func(l link) bool { return l.name == child }):
		return cycle.With(child)
	case d.open && !strings.HasPrefix(child, a.Actor+ChildMark):
		return misnamed.With(child, a.Actor)
	case free == "", d.independent[child]:
		return taken.With(child)
	case !h.State.Get(familyKey(root, child)).Exists() && h.State.AtLeast(familyKey(root, ""), d.maxGrants):
		return tooMany.With(root, d.maxGrants)
	case term != "":
		return badTerm.With(term, what)
	}
	given := a.Args.With("depth", a.Args.Get("depth").Int())
	d.hold(h, given, line, 1)

	expires := int64(forever)
	for _, l := range line {
		expires = min(expires, d.expires(l, a.Time))
	}
	if orphan := h.State.Get(grantKey(child)); orphan.Exists() {
		h.Delete(familyKey(orphan.Get("root").Text(), child))
	}
	grant := kernel.Map("expires", expires, "parent", a.Actor, "parent_since", line[0].since, "root", root, "since", a.Seq)
	file(h, grant, given)
	return kernel.Allowed
}

// tighten narrows or revokes a grant (SPEC 13.9).
func (d *delegation) tighten(h *kernel.Hearing) kernel.Verdict {
	a := &h.Action
	child := a.Args.Get("child").Text()
	line, broken := d.trace(h.State, child, nil)
	if _, isRoot := d.root(child); isRoot || len(line) == 0 {
		return unknownChild.With(child)
	}
	if broken != "" {
		line = line[:1]
	}
	grant := line[0].terms
	// An orphan has lost its line, but still counts against its root's max_grants.
	answers := a.Actor == grant.Get("root").Text() || slices.ContainsFunc(line, func(l link) bool { return l.name == a.Actor })
	switch term, what := d.badTerm(a.Args); {
	case !answers && !a.Principal.Has(kernel.Steward):
		return notAncestor.With(a.Actor, child)
	case a.Kind == revokeKind:
		h.Delete(grantKey(child))
		h.Delete(familyKey(grant.Get("root").Text(), child))
		return kernel.Allowed
	case term != "":
		return badTerm.With(term, what)
	case budgetOf(grant, a.Args).Len() > maxMeters:
		return badTerm.With("budget", strconv.Itoa(budgetOf(grant, a.Args).Len()))
	}
	d.hold(h, a.Args, line, 0)
	for meter, limit := range a.Args.Get("budget").Entries() {
		if was := grant.Get("budget").Get(meter); was.Exists() && limit.Int() > was.Int() {
			return exceeds.With("budget", meter, child)
		}
	}
	file(h, grant, a.Args)
	return kernel.Allowed
}

// hold refuses terms that are wider than those of any link (SPEC 13.7). The
// first link is at that distance from the child. Resource holds the budget.
func (d *delegation) hold(h *kernel.Hearing, given kernel.Value, line []link, distance int) {
	within := func(bounds kernel.Value, holder string) {
		for _, t := range terms {
			if bound := bounds.Get(t.name); bound.Exists() {
				if what, found := t.firstOutside(d, bound, itemsOf(given.Get(t.name))); found {
					h.Rule(exceeds.With(t.name, what, holder))
				}
			}
		}
	}
	for i, l := range line {
		within(l.terms, l.name)
		if depth := given.Get("depth"); depth.Exists() && depth.Int()+int64(distance+i) > l.depth() {
			h.Rule(exceeds.With("depth", strconv.FormatInt(depth.Int(), 10), l.name))
		}
		if ttl := given.Get("ttl").Int(); h.Action.Time+ttl > d.expires(l, h.Action.Time) {
			h.Rule(exceeds.With("ttl", strconv.FormatInt(ttl, 10), l.name))
		}
		if d.context.tiers != nil {
			if cleared, has := d.context.clearanceOf(line, i); has {
				within(kernel.Map("clearance", cleared.tier, "sources", cleared.sources), l.name)
			}
		}
	}
}

// budgetOf returns a grant's budget with the given one laid over it.
func budgetOf(grant, given kernel.Value) kernel.Value {
	budget := cmp.Or(grant.Get("budget"), kernel.Map())
	for meter, limit := range given.Get("budget").Entries() {
		budget = budget.With(meter, limit)
	}
	return budget
}

// file stores the child's grant with the given terms laid over it.
func file(h *kernel.Hearing, grant, given kernel.Value) {
	for name, term := range given.Entries() {
		switch name {
		case "child":
		case "ttl":
			grant = grant.With("expires", expiry(&h.Action))
		case "budget":
			grant = grant.With(name, budgetOf(grant, given))
		default:
			grant = grant.With(name, term)
		}
	}
	child := given.Get("child").Text()
	h.Put(grantKey(child), grant)
	h.Put(familyKey(grant.Get("root").Text(), child), kernel.Map("expires", grant.Get("expires")))
}

var delegationMeanings = [][2]string{
	{"delegation", "Sub-agents, none of which may do more than its ancestors"},
	{"delegation.roots", "The actors that need no grant, each with its terms. A term that is left out is no bound."},
	{"delegation.roots.kinds", "The only kinds of action that it may take"},
	{"delegation.roots.paths", "The only directories that it may touch"},
	{"delegation.roots.writes", "The only directories that it may change"},
	{"delegation.roots.hosts", "The only hosts that it may contact"},
	{"delegation.roots.risk", "The highest risk that it may even propose"},
	{"delegation.roots.depth", "How many generations of sub-agents there may be below it"},
	{"delegation.open", "Any name without `::` is a root, and a child's name begins with its parent's and `::`"},
	{"delegation.max_ttl", "The longest that a grant lasts"},
	{"delegation.max_grants", "The most grants below each root"},
}
