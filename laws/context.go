package laws

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

const (
	contextName = "context"
	forgetKind  = "context.forget"
)

// Context is Law 1: what an actor may retrieve, and where it may then send things (SPEC 12).
var Context = &kernel.Law{
	Part: kernel.Part{
		Name: contextName,
		Section: kernel.Record(
			kernel.Required("tiers", names.Sized(1, 64)),
			kernel.Optional("clearance", clearanceShape),
			kernel.Optional("actors", kernel.MapOf(clearanceShape)),
			kernel.Optional("destinations", kernel.MapOf(kernel.Name)),
			kernel.Optional("hosts", kernel.Shape{Type: kernel.MapType, Item: &kernel.Name, KeyForm: kernel.HostForm}),
		).That(kernel.Restricts),
		Meanings: contextMeanings,
		Kinds:    []kernel.Kind{kernel.Stewards(forgetKind, kernel.Required("actor", kernel.Name))},
	},
	Compile: func(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
		c := readContext(p.Whole)
		return c, c.check(p.Section)
	},
}

var clearanceShape = kernel.Record(kernel.Optional("tier", kernel.Name), kernel.Optional("sources", names.That(kernel.Bounds)))

var (
	aboveClearance = kernel.Denial("context.above_clearance",
		"this would return {tier} material, and {actor} is cleared up to {clearance}; leave that out of the results")
	outsideSources = kernel.Denial("context.outside_sources",
		"this would return material from \"{source}\", which is not among the sources of {actor}; leave that out of the results")
	leak = kernel.Denial("context.leak",
		"{mark} material has been read, and {destination} accepts nothing above {accepts}; send it elsewhere, or ask a Steward to forget the mark once the agent starts afresh")
	noMark = kernel.Denial("context.no_mark",
		"{actor} has no mark; av state context/mark/ lists them")
)

// Retrieve claims one thing that a retrieval would return, by its labels. One
// without a Tier is most restricted.
type Retrieve struct{ Tier, Source string }

// Disclose claims that what the actor knows may reach a destination.
type Disclose struct {
	To string
	// Accepts, if set, is the destination's tier, in place of the one in the policy.
	Accepts string
}

// Clearance claims that the actor's family is cleared for nothing above a Tier. It can
// only lower what the policy gives, and an unknown Tier is the most open (SPEC 12.7).
type Clearance struct{ Tier string }

// Law implements kernel.Claim.
func (Clearance) Law() string { return contextName }

// Law implements kernel.Claim.
func (Retrieve) Law() string { return contextName }

// Law implements kernel.Claim.
func (Disclose) Law() string { return contextName }

type context struct {
	lineage
	tiers               []string
	others              clearance
	actors              map[string]clearance
	destinations, hosts map[string]kernel.Value
	hostRules           pattern.Hosts
}

type clearance struct {
	tier    string
	sources kernel.Value    // absent for all
	scopes  map[string]bool // the same, indexed
}

func readContext(policy kernel.Value) *context {
	section := policy.Get(contextName)
	c := &context{
		lineage: readLineage(policy), tiers: section.Get("tiers").Texts(), actors: map[string]clearance{},
		destinations: ByKey(section.Get("destinations")), hosts: ByKey(section.Get("hosts")), hostRules: pattern.Hosts{},
	}
	read := func(v kernel.Value) clearance {
		return clearance{cmp.Or(v.Get("tier").Text(), cmp.Or(c.tiers...)), v.Get("sources"), setOf(v.Get("sources").Texts())}
	}
	c.others = read(section.Get("clearance"))
	for actor, v := range section.Get("actors").Entries() {
		c.actors[actor] = read(v)
	}
	for rule := range section.Get("hosts").Entries() {
		c.hostRules[rule] = true
	}
	return c
}

func (c *context) check(section kernel.Value) *kernel.Fault {
	if len(setOf(c.tiers)) != len(c.tiers) {
		return kernel.Faultf("has a tier twice").In("tiers")
	}
	known := func(tier string) *kernel.Fault {
		if !slices.Contains(c.tiers, tier) {
			return kernel.Faultf("must be one of the tiers: %s", strings.Join(c.tiers, ", "))
		}
		return nil
	}
	fault := known(c.others.tier).In("clearance", "tier")
	for actor := range section.Get("actors").Entries() {
		fault = cmp.Or(fault, known(c.actors[actor].tier).In("actors", actor, "tier"))
	}
	for name, tier := range section.Get("destinations").Entries() {
		fault = cmp.Or(fault, known(tier.Text()).In("destinations", name))
	}
	for rule, tier := range section.Get("hosts").Entries() {
		if !pattern.ValidHost(rule) {
			return kernel.Faultf("must be a host in lower case, *.DOMAIN or *").In("hosts", rule)
		}
		fault = cmp.Or(fault, known(tier.Text()).In("hosts", rule))
	}
	return fault
}

// rank places a label. One that is unknown is most restricted.
func (c *context) rank(tier string) int {
	if i := slices.Index(c.tiers, tier); i >= 0 {
		return i
	}
	return len(c.tiers) - 1
}

// clearanceOf returns a link's clearance, if it has one (SPEC 12.2).
func (c *context) clearanceOf(line []link, i int) (_ clearance, has bool) {
	if own, has := c.actors[line[i].name]; has {
		return own, true
	}
	return c.others, i == len(line)-1
}

// inScope reports whether a source is one of some scopes, or lies below one (SPEC 12.2).
func inScope(source string, scopes map[string]bool) bool {
	if strings.Contains(source+"/", "/../") {
		return false
	}
	for i := range min(len(source), kernel.MaxName+1) {
		if source[i] == '/' && scopes[source[:i]] {
			return true
		}
	}
	return scopes[source]
}

func markKey(actor string) string { return kernel.Key(contextName, "mark", actor) }

func (c *context) mark(state kernel.View, actor string) int {
	if v := state.Get(markKey(actor)); v.Exists() {
		return c.rank(v.Get("tier").Text())
	}
	return 0
}

// Judge implements kernel.Judge.
func (c *context) Judge(h *kernel.Hearing) {
	if h.Action.Kind == forgetKind {
		actor := h.Action.Args.Get("actor").Text()
		settle(h, remove(h, markKey(actor), noMark.With(actor)))
	}
	if h.Kind.Safe {
		return
	}
	line := c.line(h.State, h.Action.Actor, nil)
	for claim, module := range kernel.Claims[Retrieve](h) {
		for i := range line {
			object(h, c.retrieve(h, claim, line, i), module)
		}
	}
	level := c.raise(h, line)
	// A destination that no rule names is open to all (SPEC 12.5).
	disclose := func(to string, tier kernel.Value, module string) {
		if accepts := cmp.Or(tier.Text(), c.tiers[0]); level > c.rank(accepts) {
			h.Rule(leak.With(c.tiers[level], to, accepts).For(module))
		}
	}
	for claim, module := range kernel.Claims[Disclose](h) {
		disclose(claim.To, cmp.Or(kernel.When(claim.Accepts != "", claim.Accepts), c.destinations[claim.To]), module)
	}
	for claim, module := range kernel.Claims[Transfer](h) {
		disclose(claim.Destination, c.destinations[claim.Destination], module)
	}
	// A request carries whatever is put in its URL, so reaching a host is telling it.
	for claim, module := range kernel.Claims[Reach](h) {
		rule, _ := c.hostRules.Match(claim.Host)
		disclose(claim.Host, c.hosts[rule], module)
	}
	if kernel.Claimed[Retrieve](h) || kernel.Claimed[Disclose](h) {
		h.Pass()
	}
}

// retrieve holds a Claim to one link's clearance (SPEC 12.3).
func (c *context) retrieve(h *kernel.Hearing, claim Retrieve, line []link, i int) kernel.Verdict {
	cleared, has := c.clearanceOf(line, i)
	if i == len(line)-1 {
		for lower := range kernel.Claims[Clearance](h) {
			cleared.tier = c.tiers[min(c.rank(cleared.tier), max(slices.Index(c.tiers, lower.Tier), 0))]
		}
	}
	switch rank := c.rank(claim.Tier); {
	case !has:
	case rank > c.rank(cleared.tier):
		return aboveClearance.With(c.tiers[rank], line[i].name, cleared.tier)
	case cleared.sources.Exists() && !inScope(claim.Source, cleared.scopes):
		return outsideSources.With(claim.Source, line[i].name)
	}
	return kernel.Allowed
}

// raise returns the highest rank that the actor may know of, and marks it and its root with that (SPEC 12.4).
func (c *context) raise(h *kernel.Hearing, line []link) (level int) {
	for _, l := range line {
		level = max(level, c.mark(h.State, l.name))
	}
	for claim := range kernel.Claims[Retrieve](h) {
		level = max(level, c.rank(claim.Tier))
	}
	for _, l := range [...]link{line[0], line[len(line)-1]} {
		if c.mark(h.State, l.name) < level {
			h.Put(markKey(l.name), kernel.Map("expires", l.terms.Get("expires"), "since", h.Action.Seq, "tier", c.tiers[level]))
		}
	}
	return level
}

var contextMeanings = [][2]string{
	{"context", "What an actor may read, and where it may then send things"},
	{"context.tiers", "The tiers of sensitivity, the most open first"},
	{"context.clearance", "What an actor that is not in `actors` may retrieve"},
	{"context.actors", "What each actor may retrieve"},
	{".tier", "The highest of `tiers` that it may read"},
	{"context.clearance.sources", "The only sources that it may read, each with what is below it by `/`"},
	{"context.actors.sources", "The only sources that it may read, each with what is below it by `/`"},
	{"context.destinations", "The highest tier that each destination may be sent. One that is not listed is in the first tier."},
	{"context.hosts", "The highest tier that each host may be sent"},
}
