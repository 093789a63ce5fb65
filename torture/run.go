package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// These bound liveness, and leave room for a machine that is busy with other work.
const (
	patience      = time.Minute
	electionLimit = 8 * time.Second
	refusalLimit  = 15 * time.Second
)

// findings are what broke, by the name of the check or fault that found it.
type findings map[string][]string

func (f findings) print() {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		for _, text := range f[name][:min(3, len(f[name]))] {
			fmt.Printf("BROKEN %s: %s\n", name, text)
		}
		if more := len(f[name]) - 3; more > 0 {
			fmt.Printf("BROKEN %s: and %d more\n", name, more)
		}
	}
}

// run is one cluster's life. Clients share only urls, history and failf with the goroutine of the faults.
type run struct {
	options
	ctx   context.Context
	dir   string
	trail *log.Logger
	stage string
	rand  *rand.Rand // the stage's own, so that one's timing does not shift the next one's choices

	net      *network
	nodes    []*node // all that there ever were
	members  []*node
	urls     atomic.Pointer[[]string]
	ports    []string
	key      []byte
	upgrades int

	load    *load
	history history

	mu     sync.Mutex
	broken findings
}

func torture(ctx context.Context, o options, dir string) findings {
	r := &run{options: o, ctx: ctx, dir: dir, broken: findings{}}
	r.history.start = time.Now()
	trail, err := os.Create(filepath.Join(dir, "driver.log"))
	if err == nil {
		defer trail.Close()
		r.net, err = newNetwork()
	}
	if err != nil {
		return findings{"setup": {err.Error()}}
	}
	defer r.net.Close()
	r.trail = log.New(trail, "", log.Lmicroseconds)

	sound := r.step("setup", func() {
		r.must(os.Setenv("HOME", dir))
		r.load = r.startLoad(r.found())
		r.progress()
	})
	for round := range r.rounds {
		sound = sound && r.round(uint64(round))
	}
	if r.load != nil {
		r.load.stop()
	}
	sound = sound && r.step("shutdown", r.shutdown)
	for _, n := range r.nodes {
		if n.running() {
			r.kill(n)
		}
	}
	if r.load != nil && ctx.Err() == nil {
		r.step("checks", func() { r.check(sound) })
	}
	return r.broken
}

// round runs every fault once, and reports whether the cluster came through.
func (r *run) round(number uint64) bool {
	schedule := rand.New(rand.NewPCG(r.seed, number))
	for _, i := range schedule.Perm(len(r.faults)) {
		f := r.faults[i]
		r.rand = rand.New(rand.NewPCG(schedule.Uint64(), 0))
		if !r.step(f.name, func() {
			if !r.short && r.rand.IntN(3) == 0 && !f.setsClock {
				r.skew(pick(r.rand, r.members), pick(r.rand, skews)*time.Duration(1-2*r.rand.IntN(2)))
			}
			f.inject(r)
			r.mend()
		}) {
			return false
		}
	}
	return true
}

// mend undoes every fault, and waits until the cluster decides again.
func (r *run) mend() {
	r.net.heal()
	for _, n := range r.members {
		if !n.running() && n.doomed {
			n.DiskFull = false
			r.start(n)
		}
	}
	r.whole()
	r.rightClocks()
	r.progress()
}

// shutdown stops the nodes once they have nothing left to tell each other.
func (r *run) shutdown() {
	r.await("the heads to meet", func() bool {
		heads := map[int64]bool{r.leader().gauge("av_events"): true}
		r.sleep(time.Second) // a call whose client hung up may still be on its way
		for _, n := range r.members {
			heads[n.gauge("av_events")] = true
		}
		return len(heads) == 1 && !heads[0]
	})
	for _, n := range r.members {
		r.stop(n)
	}
}

// step runs a stage, which fatalf can end as it would a test.
func (r *run) step(name string, do func()) (finished bool) {
	start, answers, done := time.Now(), r.history.answers.Load(), make(chan struct{})
	r.stage = name
	r.note("== %s", name)
	go func() {
		defer close(done)
		do()
		finished = true
	}()
	<-done
	fmt.Printf("%-16s %5.1fs %5d decisions\n", name, time.Since(start).Seconds(), r.history.answers.Load()-answers)
	return finished
}

func (r *run) note(format string, args ...any) { r.trail.Printf(format, args...) }

func (r *run) failf(check, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	r.note("BROKEN %s: %s", check, text)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.broken[check] = append(r.broken[check], text)
}

func (r *run) fatalf(format string, args ...any) {
	r.failf(r.stage, format, args...)
	runtime.Goexit()
}

func (r *run) must(err error) {
	if err != nil {
		r.fatalf("%v", err)
	}
}

// sleep also ends the stage if the run is interrupted, or a node has died unasked.
func (r *run) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-r.ctx.Done():
		runtime.Goexit()
	}
	for _, n := range r.members {
		if n.cmd != nil && !n.running() && !n.doomed {
			r.fatalf("%s ended by itself, with %s: %s", n, n.cmd.ProcessState, n.lastLine())
		}
	}
}

func (r *run) within(limit time.Duration, holds func() bool) bool {
	for start := time.Now(); !holds(); r.sleep(100 * time.Millisecond) {
		if time.Since(start) > limit {
			return false
		}
	}
	return true
}

func (r *run) await(what string, holds func() bool) {
	if !r.within(patience, holds) {
		r.fatalf("waited %s for %s", patience, what)
	}
}

// progress waits until clients have been given some more decisions.
func (r *run) progress() {
	enough := r.history.answers.Load() + 25
	r.await("decisions", func() bool { return r.history.answers.Load() >= enough })
}

// endure keeps a fault in place while the cluster decides.
func (r *run) endure() {
	if r.progress(); !r.short {
		r.sleep(r.upTo(3 * time.Second))
	}
}

func (r *run) upTo(d time.Duration) time.Duration { return time.Duration(r.rand.Int64N(int64(d))) }
