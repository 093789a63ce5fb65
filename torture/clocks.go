package main

import (
	"slices"
	"time"

	"github.com/agentvector/agentvector/internal/cluster"
)

const day = 24 * time.Hour

// skews are all longer than the window, the tokens and the approvals last.
var skews = []time.Duration{2 * day, 40 * day, 20 * 365 * day}

// skew sets a running node's clock, and waits until the cluster shows it.
func (r *run) skew(n *node, by time.Duration) {
	n.Skew = by
	r.tell(n)
	r.await(n.String()+"'s clock to be set", func() bool {
		return slices.ContainsFunc(r.survey(n), func(m cluster.Member) bool {
			return m.Self && (time.Duration(m.ClockMS)*time.Millisecond-by).Abs() < time.Minute
		})
	})
}

func (r *run) rightClocks() {
	for _, n := range r.members {
		if n.Skew != 0 {
			r.skew(n, 0)
			r.sleep(time.Second) // or one census could meet both this wrong clock and the next
		}
	}
}

// wrongClock jumps under a leader, which then starts with it, leads again, and loses the node that broke the tie.
func (r *run) wrongClock(by time.Duration) {
	n := r.leader()
	r.skew(n, by)
	r.endure()
	r.stop(n)
	r.start(n)
	r.whole()
	r.crown(n)
	r.kill(pick(r.rand, r.others(n)))
	r.sleep(time.Second / 2) // for a census of two
	r.endure()
}
