package ledger

import (
	"context"
	"sync"
)

// claims lets one caller at a time work on an id, from looking it up until its
// Event is durable. So a retry always finds the first try in the store, and the
// look-ups of different ids need not wait for each other.
type claims struct {
	mu   sync.Mutex
	held map[string]chan struct{} // closed on release, and nil until someone waits
}

// claim waits until all the ids are free, and takes them at once, so that two
// batches never wait for each other.
func (c *claims) claim(ctx context.Context, ids []string, ended <-chan struct{}) error {
	for released := c.try(ids); released != nil; released = c.try(ids) {
		select {
		case <-released:
		case <-ended:
			return errDeposed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// try takes the ids, or returns what to wait for.
func (c *claims) try(ids []string) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		if released, held := c.held[id]; held {
			if released == nil {
				c.held[id] = make(chan struct{})
			}
			return c.held[id]
		}
	}
	for _, id := range ids {
		c.held[id] = nil
	}
	return nil
}

func (c *claims) release(entries []*entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range entries {
		if released := c.held[e.id]; released != nil {
			close(released)
		}
		delete(c.held, e.id)
	}
}
