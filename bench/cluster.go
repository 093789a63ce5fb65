package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

const batchLength = 100

var requests = []struct {
	name     string
	proposal func(n int64) string
}{
	{"file.write", func(n int64) string {
		return fmt.Sprintf(`{"kind":"file.write","args":{"path":"src/file%d.go"}}`, n%1000)
	}},
	{"shared budget, own ids", func(int64) string {
		return fmt.Sprintf(`{"id":%q,"kind":"model.call","args":{"tokens":900}}`, rand.Text())
	}},
}

// latency runs a step from one caller in a closed loop, and returns its median time in microseconds.
func latency(step func(n int64)) float64 {
	var times []time.Duration
	rate(1, func(n int64) {
		start := time.Now()
		step(n)
		times = append(times, time.Since(start))
	})
	slices.Sort(times)
	return float64(times[len(times)/2].Microseconds())
}

func cluster(scratch string) {
	row("workload\tclients\tAgentVector\tetcd\tratio")
	for _, w := range requests {
		compare(scratch, w.name, w.proposal)
	}
}

func compare(scratch, name string, proposal func(int64) string) {
	f := startFleet(scratch)
	defer func() { stop(f.processes) }()
	peer, version, members := startEtcd(scratch)
	defer stop(members)
	defer peer.Close()

	leader, follower := f.roles()
	var answered, keys atomic.Int64
	through := func(to *node) func(int64) {
		return func(n int64) { must(f.decide(to, proposal(n))); answered.Add(1) }
	}
	var sample struct{ Seq int64 }
	check(json.Unmarshal(must(f.decide(leader, proposal(999))), &sample))
	size := f.eventSize(sample.Seq)
	noise := make([]byte, 1<<20+size)
	rand.Read(noise)
	put := func(int64) {
		n := keys.Add(1)
		at := int(n) * size % (1 << 20)
		must(peer.Put(ctx, fmt.Sprintf("%012d", n), string(noise[at:at+size])))
	}

	batch := func(n int64) {
		items := make([]string, batchLength)
		for i := range items {
			items[i] = proposal(n*batchLength + int64(i))
		}
		must(f.post(leader.URL+"/v1/batch", `{"proposals":[`+strings.Join(items, ",")+`]}`, batchLength))
		answered.Add(batchLength)
	}
	idle, process := startIdle()
	defer stop([]*exec.Cmd{process})

	r := medians(5,
		func() float64 { return rate(64, through(leader)) }, func() float64 { return rate(64, put) },
		func() float64 { return latency(through(leader)) }, func() float64 { return latency(put) },
		func() float64 { return rate(64, through(follower)) }, func() float64 { return batchLength * rate(8, batch) },
		func() float64 { return rate(64, func(n int64) { must(f.decide(idle, proposal(n))) }) })
	f.verify(answered.Load())
	name = fmt.Sprintf("%s, %d B, etcd %s", name, size, version)
	row("%s\t64\t%.0f/s\t%.0f/s\t%s", name, r[0], r[1], against(r[0]/r[1], "rate >= 2", r[0] >= 2*r[1]))
	row("\t1, median\t%.0f us\t%.0f us\t%s", r[2], r[3], against(r[2]/r[3], "time <= 1", r[2] <= r[3]))
	row("\t64, through a follower\t%.0f/s\t\t%.2fx", r[4], r[4]/r[1])
	row("\t8, in batches of %d\t%.0f/s\t\t%.2fx", batchLength, r[5], r[5]/r[1])
	row("\t64, to a server that does nothing\t%.0f/s\t\t%.2fx", r[6], r[6]/r[1])
}

// failover times from killing the leader until a follower answers a new proposal.
func failover(scratch string) {
	f := startFleet(scratch)
	defer func() { stop(f.processes) }()
	var times []time.Duration
	for i := range int64(20) {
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
		times = append(times, time.Since(start))
		f.restart(leader)
	}
	f.roles()
	f.verify(int64(2 * len(times)))
	slices.Sort(times)
	median, verdict := (times[9]+times[10])/2, "met"
	if median > 2*time.Second {
		verdict = "MISSED"
	}
	row("leaders killed\tleast\tmedian\tmost")
	row("%d\t%.2f s\t%.2f s (<= 2 s: %s)\t%.2f s", len(times), times[0].Seconds(), median.Seconds(), verdict, times[19].Seconds())
}
