package replay

import (
	"context"
	"errors"
	"iter"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// Entry is an entry of State. By holds the latest few of the Events that have
// put it since it was last absent, oldest first, and Writes counts them all.
type Entry = history.Entry

// State is all of State after an Event.
type State struct{ mark history.Mark }

// Head returns that Event's place in the log.
func (s State) Head() kernel.Head { return s.mark.Head }

// Digest returns the State's digest, which covers expired entries too.
func (s State) Digest() kernel.Hash { return s.mark.Digest() }

// View returns the State as a Law would see it at a time.
func (s State) View(now int64) kernel.View { return kernel.ViewOf(s.mark.State(), now) }

// Entries ranges in key order over those that have not expired by a time.
func (s State) Entries(now int64) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for e := range s.mark.Entries() {
			if !history.Expired(e.Value, now) && !yield(e) {
				return
			}
		}
	}
}

// StateAt returns State after an Event, from the recorded changes. It starts at the nearest
// of the marks that a store or bundle keeps, so its cost does not grow with the log. It takes
// that mark on trust, and Verify checks them all.
func (l *Log) StateAt(ctx context.Context, seq int64) (State, error) {
	trail, err := l.trailTo(ctx, seq)
	if err != nil {
		return State{}, err
	}
	return State{trail.Mark()}, nil
}

func (l *Log) trailTo(ctx context.Context, seq int64) (*history.Trail, error) {
	if err := l.holds(seq, l.Base.Seq); err != nil {
		return nil, err
	}
	mark, err := l.mark(ctx, seq)
	if err != nil {
		return nil, err
	}
	trail := history.From(mark)
	if mark.Head.Seq == seq {
		return trail, nil
	}
	for e, err := range l.after(ctx, mark.Head, seq) {
		if err != nil {
			return nil, err
		}
		if trail.Add(e); e.Action.Seq == seq {
			break
		}
	}
	return trail, nil
}

func (l *Log) mark(ctx context.Context, upTo int64) (m history.Mark, err error) {
	data, err := l.source.Mark(ctx, upTo)
	if err == nil {
		m, err = history.Decode(data)
	}
	if err == nil && (m.Head.Seq > upTo || m.Head.Seq < l.Base.Seq) {
		err = history.ErrDamaged
	}
	return m, markFault(upTo, err)
}

func markFault(seq int64, err error) error {
	if errors.Is(err, history.ErrDamaged) || ledger.IsDamage(err) {
		return faultf(seq, AlteredState, "the mark of State that is kept at or before it cannot be read")
	}
	return err
}
