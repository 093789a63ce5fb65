package laws

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// maxMeters bounds a grant's budget, each meter of which is an account to look at.
const maxMeters = 16

// termList bounds a term's list, which is not indexed and is read for every Action below it.
func termList(item kernel.Shape) kernel.Shape {
	return kernel.ListOf(item).Sized(0, 64).That(kernel.Bounds)
}

var (
	directories = termList(kernel.Shape{Type: kernel.StringType, Form: kernel.PathForm})
	rootShape   = kernel.Record(
		kernel.Optional("kinds", termList(kernel.Name)),
		kernel.Optional("paths", directories),
		kernel.Optional("writes", directories),
		kernel.Optional("hosts", termList(*Hosts.Item)),
		kernel.Optional("risk", TierShape.That(kernel.Bounds)),
		kernel.Optional("depth", kernel.Count.Sized(0, maxDepth).That(kernel.Bounds)),
	)
	meterLimits = kernel.Shape{Type: kernel.MapType, Item: &kernel.Amount, KeyForm: kernel.MeterForm, Max: maxMeters}
	childArg    = kernel.Required("child", kernel.Name)
	grantShape  = kernel.Record(slices.Concat([]kernel.Field{childArg}, rootShape.Fields, []kernel.Field{
		kernel.Optional("clearance", kernel.Name),
		kernel.Optional("sources", termList(kernel.Name)),
		kernel.Optional("ttl", kernel.Duration),
		kernel.Optional("budget", meterLimits),
	})...)
)

// term is one dimension of a grant. The same test decides whether an Action
// stays inside a grant and whether a child's grant stays inside its parent's,
// so the two cannot disagree.
type term struct {
	name string
	// valid, if set, reports whether the term can hold an item.
	valid func(d *delegation, item string) bool
	// uses returns what an Action takes of the dimension.
	uses func(d *delegation, h *kernel.Hearing) []string
	// admits returns the test of what a bound lets through.
	admits func(d *delegation, bound kernel.Value) func(what string) bool
}

// terms are those of SPEC 13.1 that bound a set, in order.
var terms = []term{
	{
		name:  "kinds",
		valid: func(d *delegation, kind string) bool { return d.policy.Kind(kind) != nil },
		uses:  func(_ *delegation, h *kernel.Hearing) []string { return []string{h.Action.Kind} },
		// Whether an actor may delegate is for its depth to say.
		admits: func(_ *delegation, bound kernel.Value) func(string) bool {
			return func(kind string) bool { return kind == grantKind || listed(bound, kind) }
		},
	},
	pathTerm("paths", func(Op) bool { return true }),
	pathTerm("writes", Op.Changes),
	{
		name:  "hosts",
		valid: func(_ *delegation, host string) bool { return pattern.ValidHost(host) },
		uses: func(_ *delegation, h *kernel.Hearing) []string {
			return collect(h, func(r Reach) string { return r.Host })
		},
		admits: func(_ *delegation, bound kernel.Value) func(string) bool { return coverer(bound, kernel.HostForm) },
	},
	{
		name:  "clearance",
		valid: func(d *delegation, tier string) bool { return slices.Contains(d.context.tiers, tier) },
		uses: func(d *delegation, h *kernel.Hearing) []string {
			return collect(h, func(r Retrieve) string { return d.context.tiers[d.context.rank(r.Tier)] })
		},
		admits: func(d *delegation, bound kernel.Value) func(string) bool {
			cleared := slices.Index(d.context.tiers, bound.Text())
			return func(tier string) bool { return d.context.rank(tier) <= cleared }
		},
	},
	{
		name: "sources",
		uses: func(_ *delegation, h *kernel.Hearing) []string {
			return collect(h, func(r Retrieve) string { return r.Source })
		},
		admits: func(_ *delegation, bound kernel.Value) func(string) bool {
			scopes := setOf(bound.Texts())
			return func(source string) bool { return inScope(source, scopes) }
		},
	},
	{
		name: "risk",
		uses: func(d *delegation, h *kernel.Hearing) []string {
			highest := Low
			if tier, set := d.risks[h.Action.Kind]; set {
				highest = TierOf(tier)
			}
			for risk := range kernel.Claims[Risk](h) {
				highest = max(highest, risk.Tier)
			}
			return []string{TierShape.Choices[highest]}
		},
		admits: func(_ *delegation, bound kernel.Value) func(string) bool {
			return func(tier string) bool { return TierOf(kernel.Of(tier)) <= TierOf(bound) }
		},
	},
}

func pathTerm(name string, bounds func(Op) bool) term {
	return term{
		name:  name,
		valid: func(_ *delegation, path string) bool { return pattern.Clean(path) },
		uses: func(_ *delegation, h *kernel.Hearing) (paths []string) {
			for access := range kernel.Claims[Access](h) {
				if bounds(access.Op) {
					paths = append(paths, access.Path)
				}
			}
			return paths
		},
		admits: func(_ *delegation, bound kernel.Value) func(string) bool { return coverer(bound, kernel.PathForm) },
	}
}

func collect[T kernel.Claim](h *kernel.Hearing, part func(T) string) (all []string) {
	for claim := range kernel.Claims[T](h) {
		all = append(all, part(claim))
	}
	return all
}

// itemsOf returns what a given term asks for, be it a list or one name.
func itemsOf(given kernel.Value) []string {
	if given.Type() == kernel.StringType {
		return []string{given.Text()}
	}
	return given.Texts()
}

func (t *term) firstOutside(d *delegation, bound kernel.Value, wanted []string) (what string, found bool) {
	if wanted == nil {
		return "", false
	}
	admits := t.admits(d, bound)
	for _, what := range wanted {
		if !admits(what) {
			return what, true
		}
	}
	return "", false
}

// badTerm finds the first item that its term cannot hold (SPEC 13.6).
func (d *delegation) badTerm(given kernel.Value) (name, what string) {
	for _, t := range terms {
		for _, item := range itemsOf(given.Get(t.name)) {
			if t.valid != nil && !t.valid(d, item) {
				return t.name, item
			}
		}
	}
	return "", ""
}
