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

// claim waits until the id is free, and takes it. The empty id is always free.
func (c *claims) claim(ctx context.Context, id string, d *disk) error {
	for id != "" {
		c.mu.Lock()
		released, held := c.held[id]
		if held && released == nil {
			released = make(chan struct{})
		}
		c.held[id] = released
		c.mu.Unlock()
		if !held {
			break
		}
		select {
		case <-released:
		case <-d.failed:
			return d.err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (c *claims) release(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if released := c.held[id]; released != nil {
		close(released)
	}
	delete(c.held, id)
}
