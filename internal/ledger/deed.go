package ledger

import (
	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/kernel"
)

// findDeed gives an Action what the log knows of the deed that it cites. A caller
// is not believed on that: it is the very claim that is being checked (AM12).
func (l *Ledger) findDeed(a *kernel.Action) error {
	kind := l.State().Kind(a.Kind)
	if kind == nil || kind.Cites == nil {
		return nil
	}
	deed, err := l.deed(kind.Cites, a.Args.Get(kind.Cites.Arg).Int())
	if deed != a.Found.Get(kind.Cites.Finding) {
		a.Found = a.Found.With(kind.Cites.Finding, deed)
	}
	return err
}

func (l *Ledger) deed(citation *kernel.Citation, seq int64) (kernel.Value, error) {
	head := l.Head().Seq
	if seq < 1 || seq > head {
		return kernel.Value{}, nil
	}
	permit, err := l.store.event(seq)
	if err != nil || permit.event.Erased != nil {
		return kernel.Value{}, err
	}
	followers, err := l.store.Followers(seq)
	if err != nil {
		return kernel.Value{}, err
	}
	var outcome history.Outcome
	for _, later := range followers {
		if later > head {
			break // it is not yet durable
		}
		next, err := l.store.event(later)
		if err != nil {
			return kernel.Value{}, err
		}
		// Resource cannot tell whose a permit is while it is in the same batch as its receipt.
		if e := &next.event; e.Action.Actor == permit.event.Action.Actor && history.Answers(e) == seq {
			outcome.Add(e)
		}
	}
	return citation.Of(&permit.event, outcome.Receipt, outcome.String()), nil
}
