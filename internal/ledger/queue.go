package ledger

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/agentvector/agentvector/kernel"
)

const (
	// maxQueued bounds the bytes of the Actions that wait for a disk or a quorum that has stalled.
	maxQueued = 128 << 20
	// maxGroup keeps a Raft entry small enough not to hold up heartbeats. One call's Actions may pass it.
	maxGroup = 1 << 20
)

// group is the Actions that share one sync.
type group struct {
	entries []*entry
	size    int
	done    chan struct{}
	err     error // set before done is closed
}

// queue holds the groups that the committer has yet to take.
type queue struct {
	wake  chan struct{}
	ended chan struct{}
	cause error // set before ended is closed

	mu     sync.Mutex
	groups []*group
	size   int
}

// enqueue hands entries to the committer, and returns the group that they have joined.
func (q *queue) enqueue(entries []*entry) (*group, error) {
	size, steward := 0, false
	for _, e := range entries {
		a := &e.event.Action
		size += sizeOf(a) + 4*kernel.MaxName
		steward = steward || a.Principal.Has(kernel.Steward)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	switch n := len(q.groups); {
	case q.cause != nil:
		return nil, q.refusal()
	case q.size > maxQueued && !steward: // who may be trying to halt the flood
		return nil, fmt.Errorf("%w: too much is waiting to be written; try again", ErrBusy)
	case n == 0 || q.groups[n-1].size > maxGroup:
		q.groups = append(q.groups, &group{done: make(chan struct{})})
		select {
		case q.wake <- struct{}{}:
		default:
		}
	}
	g := q.groups[len(q.groups)-1]
	g.entries, g.size, q.size = append(g.entries, entries...), g.size+size, q.size+size
	return g, nil
}

// take waits for the next group, and returns nil once the queue has ended.
func (q *queue) take() *group {
	for {
		q.mu.Lock()
		if len(q.groups) > 0 {
			g := q.groups[0]
			q.groups[0], q.groups, q.size = nil, q.groups[1:], q.size-g.size
			q.mu.Unlock()
			return g
		}
		q.mu.Unlock()
		select {
		case <-q.wake:
		case <-q.ended:
			return nil
		}
	}
}

// end refuses the groups that were never taken.
func (q *queue) end(cause error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.cause != nil {
		return
	}
	q.cause = cause
	for _, g := range q.groups {
		g.err = q.refusal()
		close(g.done)
	}
	q.groups = nil
	close(q.ended)
}

func (q *queue) refusal() error {
	if errors.Is(q.cause, ErrFailed) {
		return fmt.Errorf("%w: %w", ErrUnavailable, q.cause)
	}
	return errNotLeading
}

// wait returns nil once a group is durable, and ErrUnavailable if it never will be.
func (q *queue) wait(ctx context.Context, g *group) error {
	select {
	case <-g.done:
		return g.err
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-q.ended:
	}
	select {
	case <-g.done:
		return g.err
	default:
		// The committer has it, so whatever ended the queue is this group's fate.
		return q.cause
	}
}
