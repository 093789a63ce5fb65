package cluster

import (
	"slices"
	"sync/atomic"
	"time"
)

// clock is the cluster's time as one node reckons it. It runs on the monotonic clock,
// and the leader sets it by the voters' wall clocks, so that no one of them decides it.
type clock struct {
	start time.Time
	// zero is the time at start, in milliseconds since 1970.
	zero atomic.Int64
}

func newClock() *clock { return &clock{start: time.Now()} }

func (c *clock) elapsed() int64 { return time.Since(c.start).Milliseconds() }

func (c *clock) now() time.Time { return time.UnixMilli(c.zero.Load() + c.elapsed()) }

// reading turns what a wall clock shows now into what it showed at start.
func (c *clock) reading(shows int64) int64 { return shows - c.elapsed() }

// witness takes a time that the cluster has reached as a lower bound.
func (c *clock) witness(at int64) {
	if zero := c.reading(at); zero > c.zero.Load() {
		c.zero.Store(zero)
	}
}

// agree moves the clock into the range that a quorum of readings vouch for from each side.
// With every voter's, that is their median. With two of three that disagree, it is anywhere
// between them, and the clock runs on as it was.
func (c *clock) agree(readings []int64, quorum int) {
	if len(readings) < quorum {
		return
	}
	slices.Sort(readings)
	earliest, latest := readings[len(readings)-quorum], readings[quorum-1]
	c.zero.Store(min(max(c.zero.Load(), earliest), latest))
}
