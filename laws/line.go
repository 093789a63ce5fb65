package laws

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// maxDepth bounds the generations below a root, since each is looked at for every Action.
const maxDepth = 8

// link is one actor of a line, with the terms that bind it and all below it.
type link struct {
	name  string
	since int64 // the Event that made its grant, or 0 without one
	terms kernel.Value
}

// ChildMark is in the name of every child, and of no root, where Delegation is open.
const ChildMark = "::"

// lineage holds the roots' terms, by which any Law can trace who answers for an
// actor. It is zero if Delegation is not composed.
type lineage struct {
	roots map[string]kernel.Value
	open  bool // any name without the ChildMark is a root
}

var noTerms = kernel.Map()

func readLineage(policy kernel.Value) lineage {
	section := policy.Get(delegationName)
	return lineage{ByKey(section.Get("roots")), section.Get("open").Bool()}
}

// root returns the terms of a name that is one.
func (l lineage) root(name string) (kernel.Value, bool) {
	if terms, listed := l.roots[name]; listed || !l.open || strings.Contains(name, ChildMark) {
		return terms, listed
	}
	return noTerms, true
}

func grantKey(child string) string { return kernel.Key(delegationName, "grant", child) }

// trace appends an actor's links, from the actor up, and returns the name at
// which the line is broken, if it is (SPEC 13.2).
func (l lineage) trace(state kernel.View, name string, line []link) (_ []link, broken string) {
	for len(line) <= maxDepth {
		var since int64
		terms, isRoot := l.root(name)
		if !isRoot {
			terms = state.Get(grantKey(name))
			since = terms.Get("since").Int()
		}
		// A name that was granted anew does not adopt the children of its last grant.
		if !terms.Exists() || len(line) > 0 && since != line[len(line)-1].terms.Get("parent_since").Int() {
			break
		}
		if line = append(line, link{name, since, terms}); isRoot {
			return line, ""
		}
		name = terms.Get("parent").Text()
	}
	return line, name
}

// line returns an actor's line, or the actor alone if it has none. It writes to room, which may be nil.
func (l lineage) line(state kernel.View, actor string, room []link) []link {
	if l.roots != nil || l.open {
		if line, broken := l.trace(state, actor, room); broken == "" {
			return line
		}
	}
	return append(room, link{name: actor})
}

func rootOf(line []link) string { return line[len(line)-1].name }

// parties returns everyone who is behind an Action (SPEC 13.10).
func (l lineage) parties(h *kernel.Hearing) []string { return Families{l}.Parties(h.State, &h.Action) }

// Families lets a module see who stands behind a name, as the Laws do.
type Families struct{ lineage lineage }

// FamiliesOf returns those of a policy.
func FamiliesOf(policy kernel.Value) Families { return Families{readLineage(policy)} }

// Root returns the last link of a name's line, which is the name itself unless it has a grant in force.
func (f Families) Root(state kernel.View, name string) string {
	return rootOf(f.lineage.line(state, name, nil))
}

// Parties returns everyone who is behind an Action.
func (f Families) Parties(state kernel.View, a *kernel.Action) []string {
	names := []string{a.Actor, a.Principal.Name, f.Root(state, a.Actor), f.Root(state, a.Principal.Name)}
	slices.Sort(names)
	return slices.Compact(names)
}

// shares reports whether the Action that made an entry had one of these parties.
func shares(entry kernel.Value, parties []string) bool {
	return anyText(entry.Get("parties"), func(name string) bool { return slices.Contains(parties, name) })
}
