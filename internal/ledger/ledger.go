// Package ledger stamps Actions, runs the reducer, and answers only once the
// Event is durable: in Pebble, or on a majority of a cluster.
package ledger

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/agentvector/agentvector/kernel"
)

// Ledger is a store that this process holds. It is a replica, whose log only
// grows by compare and append. It decides while it has a lead, which one that
// stands alone always has.
type Ledger struct {
	dir   string
	store *Store
	opts  Options
	key   []byte // for Actions' digests
	macs  sync.Pool

	// life is held for reading by whatever reads the store, so that Close can wait.
	life sync.RWMutex
	// closed is read under the pen too, which Close does not wait for once the disk has failed.
	closed atomic.Bool
	// pen is held by whatever writes to it. A failing disk may keep it for good.
	pen chan struct{}

	durable atomic.Pointer[published]
	lead    atomic.Pointer[lead]
	// offered saves a leader from decoding the batch that it has just made.
	offered atomic.Pointer[step]
	keeper  keeper
}

// position is a place in the log.
type position struct {
	state  kernel.State
	head   kernel.Head
	policy string // its digest
}

// published is the position after every Event that cannot be lost.
type published struct {
	position
	passed chan struct{} // closed when there is a later one
}

func (l *Ledger) publish(p position) {
	if last := l.durable.Swap(&published{p, make(chan struct{})}); last != nil {
		close(last.passed)
	}
}

func (p *position) notePolicy(changes []kernel.Change) {
	for _, c := range changes {
		if c.Key == kernel.PolicyKey {
			p.policy = c.Value.Digest()
		}
	}
}

// use runs a call while the ledger is open and sound.
func (l *Ledger) use(ctx context.Context, call func() error) error {
	l.life.RLock()
	defer l.life.RUnlock()
	if l.closed.Load() {
		return cmp.Or(l.Err(), ErrClosed)
	}
	if err := cmp.Or(l.Err(), ctx.Err()); err != nil {
		return err
	}
	return call()
}

// write runs a call that changes the store, one at a time. It does not return
// if the disk fails under it.
func (l *Ledger) write(call func() error) (err error) {
	select {
	case l.pen <- struct{}{}:
	case <-l.Failed():
		return l.Err()
	}
	defer func() { err = cmp.Or(err, l.Err()); <-l.pen }()
	defer l.store.disk.Catch()
	if l.Err() != nil || l.closed.Load() {
		return cmp.Or(l.Err(), ErrClosed)
	}
	return call()
}

// Failed is closed when the store fails.
func (l *Ledger) Failed() <-chan struct{} { return l.store.disk.Failed() }

// Err returns that failure, if there has been one.
func (l *Ledger) Err() error { return l.store.disk.Err() }

// Close waits for the calls under way, and releases the store.
func (l *Ledger) Close() error {
	l.life.Lock()
	defer l.life.Unlock()
	if l.closed.Load() {
		return nil
	}
	if d := l.lead.Load(); d != nil {
		d.end(ErrClosed)
	}
	close(l.keeper.closing)
	select {
	case <-l.keeper.done:
	case <-l.Failed():
	}
	select {
	case l.pen <- struct{}{}:
		defer func() { <-l.pen }()
	case <-l.Failed():
	}
	l.closed.Store(true)
	return l.store.Close()
}
