package main

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

var ctx = context.Background()

// newStore makes a store under Vigil's whole default policy, with a budget that is never reached.
func newStore(scratch string) string {
	workspace := filepath.Join(scratch, "app")
	check(os.MkdirAll(filepath.Join(workspace, "src"), 0o700))
	// Half of the writes are to files that exist.
	for n := 0; n < 1000; n += 2 {
		check(os.WriteFile(filepath.Join(workspace, fmt.Sprintf("src/file%d.go", n)), nil, 0o600))
	}
	dir := must(os.MkdirTemp(scratch, "store"))
	check(agentvector.Init(dir, agentvector.Policy{Workspace: workspace,
		YAML: "domain: vigil\nresource: {budgets: [{name: daily, meter: tokens, limit: 1000000M, per: actor, window: day}]}"}))
	return dir
}

// write goes the whole way: intake on the real disk, the reducer, the id index and the sync.
func write(k *agentvector.Kernel, id string, n int64) {
	d := must(k.Propose(ctx, agentvector.Proposal{ID: id, Actor: "agent", Kind: "file.write", Args: agentvector.Args{"path": fmt.Sprintf("src/file%d.go", n%1000)}}))
	if !d.Allowed() {
		log.Panic(d.Reason)
	}
}

// rate runs a step from some callers in a closed loop, and returns the steps a second.
func rate(callers int, step func(n int64)) float64 {
	var (
		steps atomic.Int64
		wg    sync.WaitGroup
		start = time.Now()
	)
	for range callers {
		wg.Go(func() {
			for time.Since(start) < 2*time.Second {
				step(steps.Add(1))
			}
		})
	}
	wg.Wait()
	return float64(steps.Load()) / time.Since(start).Seconds()
}

type quiet struct{ pebble.Logger }

func (quiet) Infof(string, ...any) {}

func durable(scratch string) {
	size := 0 // of an Event
	ours := func(callers int, ownIDs bool) func() float64 {
		return func() float64 {
			dir := newStore(scratch)
			defer os.RemoveAll(dir)
			k := must(agentvector.Open(ctx, dir))
			perSecond := rate(callers, func(n int64) {
				if ownIDs {
					write(k, rand.Text(), n)
				} else {
					write(k, "", n)
				}
			})
			check(k.Close())
			// A fast run that is wrong does not count.
			stored := must(replay.Store(ctx, dir))
			defer stored.Close()
			size = len(must(stored.Event(ctx, must(stored.Verify(ctx)).Head.Seq)).Seal())
			return perSecond
		}
	}
	bare := func(callers int) func() float64 {
		return func() float64 {
			dir := must(os.MkdirTemp(scratch, "pebble"))
			defer os.RemoveAll(dir)
			db := must(pebble.Open(dir, &pebble.Options{Logger: quiet{pebble.DefaultLogger}}))
			defer db.Close()
			noise := make([]byte, 1<<20+size)
			rand.Read(noise)
			return rate(callers, func(n int64) {
				at := int(n) * size % (1 << 20)
				check(db.Set(binary.BigEndian.AppendUint64(nil, uint64(n)), noise[at:at+size], pebble.Sync))
			})
		}
	}
	r := medians(5, ours(1, false), ours(1, true), bare(1), ours(64, false), ours(64, true), bare(64))
	row("callers\tids\tPropose\tbare Pebble, %d B\tratio", size)
	for i, ids := range []string{"made up", "random, the caller's"} {
		slower := r[2] / r[i]
		row("1\t%s\t%.0f us\t%.0f us\t%s", ids, 1e6/r[i], 1e6/r[2], against(slower, "time <= 1.5", slower <= 1.5))
	}
	for i, ids := range []string{"made up", "random, the caller's"} {
		share := r[3+i] / r[5]
		row("64\t%s\t%.0f/s\t%.0f/s\t%s", ids, r[3+i], r[5], against(share, "rate >= 0.4", share >= 0.4))
	}
}
