package ledger

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentvector/agentvector/kernel"
)

// maxQueued bounds the bytes of the Actions that wait for a disk that has stalled.
const maxQueued = 256 << 20

// entry is an Action on its way to being an Event.
type entry struct {
	id     string // its idKey
	policy string // as in Request

	before  kernel.State
	event   kernel.Event
	record  []byte // the Event, encoded
	refused error  // why there is no Event
}

// group is the Actions that share one sync.
type group struct {
	entries []*entry
	size    int
	done    chan struct{}
}

// position is a place in the log.
type position struct {
	state  kernel.State
	head   kernel.Head
	policy string // its digest
}

// enqueue hands an Action to the committer, and returns the group that it has joined.
func (l *Ledger) enqueue(e *entry) (*group, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queued == nil {
		l.queued = &group{done: make(chan struct{})}
		l.wake <- struct{}{} // has room: the committer took the last signal before the last group
	} else if l.queued.size > maxQueued {
		return nil, errors.New("the disk is not keeping up, so nothing was decided; try again")
	}
	a := &e.event.Action
	l.queued.entries = append(l.queued.entries, e)
	l.queued.size += a.Args.Size() + a.Found.Size() + a.Labels.Size() + 4*kernel.MaxName
	return l.queued, nil
}

// commit decides and stores each group in turn, until Close.
func (l *Ledger) commit() {
	defer close(l.stopped)
	defer l.store.disk.catch()
	var decided []*entry
	for range l.wake {
		l.mu.Lock()
		g := l.queued
		l.queued, l.taken = nil, g
		l.mu.Unlock()

		decided = decided[:0]
		now := l.now(l.tip.head)
		for _, e := range g.entries {
			if e.refused = l.decide(e, now); e.refused == nil {
				decided = append(decided, e)
			}
		}
		if err := l.store.append(decided, l.key); err != nil {
			// The tip has run ahead of the disk, so nothing more can be decided.
			l.store.disk.fail(err)
			return
		}
		l.durable.Store(new(l.tip))
		for _, e := range g.entries {
			l.ids.release(e.id)
		}
		close(g.done)
	}
}

// decide stamps an entry's Action, and makes it the next Event.
func (l *Ledger) decide(e *entry, now int64) error {
	a := e.event.Action
	if e.policy != "" && e.policy != l.tip.policy {
		return ErrStale
	}
	if a.Seq = l.tip.head.Seq + 1; a.Time == 0 {
		a.Time = now
	}
	if err := a.Check(); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	l.tip.advance(a, e)
	return nil
}

// advance decides a stamped Action at p into e, and moves p past it.
func (p *position) advance(a kernel.Action, e *entry) *entry {
	e.before = p.state
	p.state, e.event, e.record = kernel.Decide(p.state, p.head.Hash, a)
	p.head = e.event.Head()
	p.notePolicy(e.event.Changes)
	return e
}

func (p *position) notePolicy(changes []kernel.Change) {
	for _, c := range changes {
		if c.Key == kernel.PolicyKey {
			p.policy = c.Value.Digest()
		}
	}
}

// wait returns once a group is durable. A nil one already is.
func (l *Ledger) wait(ctx context.Context, g *group) error {
	if g == nil {
		return nil
	}
	select {
	case <-g.done:
		return nil
	case <-l.store.disk.failed:
		return l.store.disk.err()
	case <-ctx.Done():
		return ctx.Err()
	}
}
