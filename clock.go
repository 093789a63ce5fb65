package agentvector

import (
	"sync"
	"time"
)

// Clock is a clock that a test moves by hand. The zero Clock stands at the start
// of 1970. A Kernel's time never runs backwards, even if its Clock does.
type Clock struct {
	mu  sync.Mutex
	now time.Time
}

// Now returns the Clock's time.
func (c *Clock) Now() time.Time { return c.Advance(0) }

// Set moves the Clock to a time.
func (c *Clock) Set(t time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = t
}

// Advance moves the Clock on, and returns its new time.
func (c *Clock) Advance(d time.Duration) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.now.IsZero() {
		c.now = time.Unix(0, 0).UTC()
	}
	c.now = c.now.Add(d)
	return c.now
}
