package report

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// orders are what changed the rules of the game: policies, halts, tokens, erasures and the like.
type orders struct{ latest[[]cell] }

func (o *orders) add(r *row, s story) {
	a := &s.Event.Action
	if r.decision != kernel.Allow || a.Kind == laws.ApproveKind || a.Kind == laws.RejectKind {
		return
	}
	// A Steward may also do what any agent can, which is no order.
	if kind := s.Before.Kind(a.Kind); kind != nil && kind.Role == "" || !a.Principal.Has(kernel.Steward) && !a.Principal.Has(kernel.Ledger) {
		return
	}
	o.latest.add([]cell{timedCell(r.seq, r.time), {Text: brief(shown(a.Principal.Name, briefText))}, {Text: brief(r.action())}})
}

func (o *orders) table() table {
	t := table{Note: o.note(), Empty: "There were none.", Columns: []column{{"Event", "when"}, {"By", "name"}, {"Order", "wide code"}}, Rows: slices.Clone(o.items)}
	slices.Reverse(t.Rows)
	return t
}
