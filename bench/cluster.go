package main

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/agentvector/agentvector"
)

const batchLength = 100

var requests = []struct {
	name     string
	proposal func(n int64) string
}{
	{"file.write", func(n int64) string {
		return `{"kind":"file.write","args":{"path":"` + source(n) + `"}}`
	}},
	{"shared budget, own ids", func(int64) string {
		return fmt.Sprintf(`{"id":%q,"kind":"model.call","args":{"tokens":900}}`, rand.Text())
	}},
}

// contest is our three nodes and etcd's, running side by side.
type contest struct {
	*fleet
	leader, follower *node
	proposal         func(n int64) string
	answered         atomic.Int64
	put              func(int64) // gives etcd a value of an Event's size
	peer             string
}

// withContest starts both, and checks our replicas after the measuring.
func withContest(scratch string, proposal func(int64) string, measure func(*contest)) {
	c := &contest{fleet: startFleet(scratch), proposal: proposal}
	defer stop(c.processes...)
	peer, version, members := startEtcd(scratch)
	defer stop(members...)
	defer peer.Close()

	c.leader, c.follower = c.roles()
	c.through(c.follower)(0) // its first call fetches the policy
	c.through(c.leader)(999)
	size := lastEventSize(c.leader.Store)
	var keys atomic.Int64
	value := noise(size)
	c.put = func(int64) {
		n := keys.Add(1)
		must(peer.Put(ctx, fmt.Sprintf("%012d", n), string(value(n))))
	}
	c.peer = fmt.Sprintf("etcd %s, %d bytes", version, size)
	measure(c)
	c.verify(c.answered.Load())
}

func (c *contest) through(to *node) func(int64) {
	return func(n int64) { must(c.decide(to, c.proposal(n))); c.answered.Add(1) }
}

func (c *contest) batch(n int64) {
	items := make([]string, batchLength)
	for i := range items {
		items[i] = c.proposal(n*batchLength + int64(i))
	}
	must(c.post(c.leader.URL+"/v1/batch", `{"proposals":[`+strings.Join(items, ",")+`]}`, batchLength))
	c.answered.Add(batchLength)
}

// dialled returns a step through the Go package, whose callers share one client as etcd's do.
func (c *contest) dialled() (step func(int64), done func() error) {
	k := must(agentvector.Dial(ctx, agentvector.Service{URLs: []string{c.leader.URL}, Token: c.token}))
	return func(n int64) { write(k, "", n); c.answered.Add(1) }, k.Close
}

// crowd returns a measure of the rate of 64 clients.
func crowd(step func(int64)) func() float64 { return func() float64 { return rate(64, step) } }

// nodes is the table's part of cluster: file writes from 64 clients.
func nodes(scratch string) {
	withContest(scratch, requests[0].proposal, func(c *contest) {
		dialled, done := c.dialled()
		r := medians(unlessShort(7, 3), crowd(c.through(c.leader)), crowd(c.put), crowd(dialled))
		check(done())
		row("clients\tAgentVector\t%s\tratio", c.peer)
		row("64, a request each\t%s/s\t%s/s\t%.2f×", grouped(r[0]), grouped(r[1]), r[0]/r[1])
		row("64, sharing one Dial\t%s/s\t\t%.2f×", grouped(r[2]), r[2]/r[1])
		nodesRow.set(r[0] >= 3*r[1], "%s/s beside %s/s: %.2f×; sharing one Dial, %.2f×", grouped(r[0]), grouped(r[1]), r[0]/r[1], r[2]/r[1])
	})
}

// traffic is the suite cluster: each sort of request, by each way in.
func traffic(scratch string) {
	idle, process := startIdle()
	defer stop(process)
	for _, w := range requests {
		withContest(scratch, w.proposal, func(c *contest) {
			r := medians(unlessShort(5, 1), crowd(c.through(c.leader)), crowd(c.put),
				func() float64 { return latency(c.through(c.leader)) }, func() float64 { return latency(c.put) },
				crowd(c.through(c.follower)), func() float64 { return batchLength * rate(8, c.batch) },
				crowd(func(n int64) { must(c.decide(idle, c.proposal(n))) }))
			row("%s\tAgentVector\t%s\tratio", w.name, c.peer)
			row("64 clients\t%s/s\t%s/s\t%.2f×", grouped(r[0]), grouped(r[1]), r[0]/r[1])
			row("1 client, median\t%.0f µs\t%.0f µs\t%s", r[2], r[3], atMost(r[2]/r[3], 1))
			for i, name := range []string{"64, through a follower", fmt.Sprint("8, in batches of ", batchLength), "64, to a server that does nothing"} {
				row("%s\t%s/s\t\t%.2f×", name, grouped(r[4+i]), r[4+i]/r[1])
			}
		})
	}
}

// failover times from killing the leader until a follower answers a new proposal.
func failover(scratch string) {
	f := startFleet(scratch)
	defer func() { stop(f.processes...) }()
	var times []float64
	for i := range unlessShort[int64](20, 3) {
		leader, follower := f.roles()
		must(f.decide(follower, requests[0].proposal(i)))
		proposal, start := requests[1].proposal(i), time.Now()
		check(syscall.Kill(leader.PID, syscall.SIGKILL))
		// A signal is not at once: a leader that still answered would make the time look short.
		for resp, err := client.Get(leader.URL + "/healthz"); err == nil; resp, err = client.Get(leader.URL + "/healthz") {
			check(resp.Body.Close())
		}
		for _, err := f.decide(follower, proposal); err != nil; _, err = f.decide(follower, proposal) {
			if time.Sleep(10 * time.Millisecond); time.Since(start) > time.Minute {
				check(err)
			}
		}
		times = append(times, time.Since(start).Seconds())
		f.restart(leader)
	}
	f.roles()
	f.verify(int64(2 * len(times)))
	row("leaders killed\tleast\tmedian\tmost")
	row("%d\t%.2f s\t%.2f s (at most 2 s: %s)\t%.2f s", len(times), slices.Min(times), median(times), verdict(median(times) <= 2), slices.Max(times))
}
