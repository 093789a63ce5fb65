package ledger

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/agentvector/agentvector/kernel"
)

// answers are the decisions that callers have been given.
type answers struct {
	mu      sync.Mutex
	created bool
	events  []kernel.Event
}

func (a *answers) snapshot() (bool, []kernel.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.created, slices.Clone(a.events)
}

// life makes a store and uses it over several openings, from several callers,
// with enough data for Pebble to rotate its log, flush and compact. It stops at the first error.
func life(files vfs.FS, given *answers) error {
	padding := kernel.Map("pad", strings.Repeat("x", 40<<10))
	l, err := Create(dir, policy(40), on(files))
	for round := 0; err == nil; round++ {
		given.mu.Lock()
		given.created = true
		given.mu.Unlock()
		errs := make([]error, 3)
		var wg sync.WaitGroup
		for caller := range errs {
			wg.Go(func() {
				for i := 0; i < 4 && errs[caller] == nil; i++ {
					req := spend(fmt.Sprint(round, caller, i), 1)
					req.Action.Labels = kernel.When(round == 1, padding)
					var a Answer
					if a, errs[caller] = submit(l)(context.Background(), req); errs[caller] == nil {
						given.mu.Lock()
						given.events = append(given.events, *a.Event)
						given.mu.Unlock()
					}
				}
			})
		}
		var compacted error
		if round == 2 { // sooner than Pebble would by itself
			compacted = l.store.disk.Run(func() error { return l.store.db.Compact(context.Background(), []byte{0}, []byte{0xff}, false) })
		}
		wg.Wait()
		if errs = append(errs, compacted); errors.Join(errs...) != nil {
			if _, err := submit(l)(context.Background(), spend("after", 0)); !errors.Is(err, ErrFailed) {
				return fmt.Errorf("after a failure, a proposal got: %v", err) //nolint:errorlint // must not pass for ErrFailed
			}
		}
		if err = errors.Join(append(errs, l.Close())...); err != nil || round == 5 {
			break
		}
		l, err = Open(dir, on(files))
	}
	return err
}

// recovers checks that a store is whole, holds every answer, and can go on.
func recovers(t *testing.T, files vfs.FS, created bool, given []kernel.Event) {
	t.Helper()
	l, err := Open(dir, on(files))
	if errors.Is(err, ErrNoStore) && !created {
		l, err = Create(dir, policy(40), on(files))
	}
	must(l, err)(t)
	defer l.Close()
	recorded := audit(t, l)
	for _, e := range given {
		if !recorded[e.Hash] {
			t.Fatalf("Event %d was answered, and is lost", e.Action.Seq)
		}
	}
	if len(given) > 0 {
		last := given[len(given)-1]
		if a := must(submit(l)(t.Context(), spend(last.Action.ID, 1)))(t); !a.Duplicate || a.Event.Hash != last.Hash {
			t.Fatalf("the id of Event %d is lost", last.Action.Seq)
		}
	}
	req := spend("next", 0)
	req.Action.Actor, req.Token = kernel.Steward, must(StewardKey(files, dir))(t)
	must(submit(l)(t.Context(), req))(t)
}

func TestAPowerCutAtEveryWriteLosesNoAnswer(t *testing.T) {
	type cut struct {
		files   vfs.FS
		created bool
		given   []kernel.Event
	}
	var (
		mem   = vfs.NewCrashableMem()
		rng   = rand.New(rand.NewPCG(1, 2))
		given answers
		mu    sync.Mutex
		cuts  []cut
	)
	cutPower := func() {
		mu.Lock()
		defer mu.Unlock()
		// What was not synced is lost wholly, in part, or not at all.
		for _, kept := range []int{0, 50, 100} {
			created, events := given.snapshot()
			cuts = append(cuts, cut{mem.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: kept, RNG: rng}), created, events})
		}
	}
	must(0, life(errorfs.Wrap(mem, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
			cutPower()
		}
		return nil
	})), &given))(t)
	cutPower()
	if len(cuts) < 300 || len(given.events) != 72 {
		t.Fatalf("only %d cuts over %d answers", len(cuts), len(given.events))
	}
	for _, c := range cuts {
		recovers(t, c.files, c.created, c.given)
	}
	t.Logf("%d power cuts", len(cuts))
}

func TestAFailureAtEveryWriteIsAnError(t *testing.T) {
	for failAt := int64(1); ; failAt++ {
		var (
			mem    = vfs.NewCrashableMem()
			writes atomic.Int64
			given  answers
		)
		// The disk stays full for odd numbers, and fails just once for even ones.
		err := life(errorfs.Wrap(mem, errorfs.InjectorFunc(func(op errorfs.Op) error {
			if op.Kind.ReadOrWrite() != errorfs.OpIsWrite || op.Kind == errorfs.OpLock || op.Kind == errorfs.OpFilePreallocate {
				return nil
			}
			if n := writes.Add(1); n == failAt || n > failAt && failAt%2 == 1 {
				return syscall.ENOSPC
			}
			return nil
		})), &given)
		if writes.Load() < failAt {
			if t.Logf("%d failures", failAt-1); err != nil || failAt < 100 {
				t.Fatalf("with no failure in %d writes: %v", failAt, err)
			}
			return
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("write %d failed, and the error was: %v", failAt, err)
		}
		created, events := given.snapshot()
		recovers(t, mem.CrashClone(vfs.CrashCloneCfg{}), created, events)
		// The same process can open it again once there is room.
		recovers(t, mem, created, events)
	}
}

// Close does not wait for a write that a failing disk holds, so the two share nothing
// unguarded. It takes the race detector to see that.
func TestClosingDoesNotWaitForAWriteOnAFailedDisk(t *testing.T) {
	l := must(Create(dir, policy(1), on(vfs.NewMem())))(t)
	held, written := make(chan struct{}), make(chan error)
	go func() { written <- l.write(func() error { <-held; return nil }) }()
	// Not by a signal, which would order the two.
	for len(l.pen) == 0 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(10 * time.Millisecond)
	l.store.disk.Fail(syscall.EIO)
	closed := l.Close()
	close(held)
	for _, err := range []error{closed, <-written} {
		if !errors.Is(err, syscall.EIO) {
			t.Errorf("got %v, want the disk's failure", err)
		}
	}
}
