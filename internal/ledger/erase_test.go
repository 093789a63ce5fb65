package ledger

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger/ledgertest"
	"github.com/agentvector/agentvector/kernel"
)

// It compresses, so only a search that decodes a table finds it whole.
var secret = "secret-" + strings.Repeat("abcd", 20)

// confide adds Events that have the secret in their ids and labels, each before one that does not.
func confide(t failer, l *Ledger, name string, count, padding int) (ranges []kernel.Range) {
	for i := range count {
		private, public := spend(fmt.Sprint(secret, name, i), 0), spend(fmt.Sprint("public", name, i), 0)
		private.Action.Labels, public.Action.Labels = kernel.Map("note", secret), kernel.Map("pad", strings.Repeat("x", padding))
		seq := must(l.Submit(context.Background(), []Request{private, public}))(t)[0].Event.Action.Seq
		ranges = append(ranges, kernel.Range{First: seq, Last: seq})
	}
	return ranges
}

func order(t failer, l *Ledger, ranges []kernel.Range) int64 {
	p := intake.Erasure(kernel.Steward, ranges, "")
	a := must(submit(l)(context.Background(), Request{Action: p.Action, Token: must(StewardKey(l.opts.FS, l.dir))(t)}))(t)
	if a.Event.Decision() != kernel.Allow {
		t.Fatal(a.Event.Verdicts)
	}
	return a.Event.Action.Seq
}

func awaitPurge(t failer, l *Ledger, seq int64) {
	for must(l.Unpurged(context.Background(), seq))(t) != nil {
		time.Sleep(time.Millisecond)
	}
}

func TestErasedTextLeavesEveryFile(t *testing.T) {
	files := vfs.NewMem()
	l := must(Create(dir, policy(100), on(files)))(t)
	defer l.Close()
	// Some at the bottom, some in a table above, some in logs that are being written over, and some in memory.
	ranges := confide(t, l, "a", 40, 0)
	must(0, l.store.db.Compact(t.Context(), []byte{0}, []byte{0xff}, false))(t)
	ranges = append(ranges, confide(t, l, "b", 120, 200<<10)...)
	ranges = append(ranges, confide(t, l, "c", 3, 0)...)
	if found := strings.Join(must(ledgertest.Holding(files, dir, secret))(t), " "); !strings.Contains(found, ".sst") || strings.Count(found, ".log") < 2 {
		t.Fatalf("before erasure it is only in %s", found)
	}

	// A reader keeps the old tables, and so the purge waits for it.
	reader := must(l.store.db.NewIter(nil))(t)
	seq := order(t, l, ranges)
	time.Sleep(50 * time.Millisecond)
	if must(l.Unpurged(t.Context(), seq))(t) == nil {
		t.Error("it claims to be purged while a reader holds the old tables")
	}
	must(0, reader.Close())(t)
	awaitPurge(t, l, seq)
	if found := must(ledgertest.Holding(files, dir, secret))(t); found != nil {
		t.Errorf("it is still in %v", found)
	}
	if must(ledgertest.Holding(files, dir, "publicb7"))(t) == nil {
		t.Error("what was not listed is gone too")
	}
	confide(t, l, "d", 40, 200<<10) // Pebble goes on without the logs that it meant to reuse
}

func TestAnErasedIDStaysUsedInACopy(t *testing.T) {
	l := must(Create(dir, policy(100), on(vfs.NewMem())))(t)
	defer l.Close()
	first := order(t, l, confide(t, l, "a", 1, 0))
	// The kernel's own Events are passed over, and an Event keeps the order that erased it.
	order(t, l, []kernel.Range{{First: 1, Last: first}})
	files := vfs.NewMem()
	must(0, restore(files, backupOf(t, l, Original{Summary: must(l.Summary(t.Context()))(t)})))(t)
	copied := must(Open(dir, on(files)))(t)
	defer copied.Close()
	for _, l := range []*Ledger{l, copied} {
		var by []int64
		for e, err := range must(l.Events(t.Context(), 1, 9))(t).Events() {
			if must(0, err)(t); e.Erased != nil {
				by = append(by, e.Erased.By)
			}
		}
		if fmt.Sprint(by) != "[4 5]" {
			t.Errorf("the erased Events name %v", by)
		}
		if _, err := submit(l)(t.Context(), spend(secret+"a0", 0)); !errors.Is(err, ErrIDReused) {
			t.Errorf("a retry got %v", err)
		}
	}
}

func TestAPurgeThatIsCutShortGoesOn(t *testing.T) {
	var (
		mem     = vfs.NewCrashableMem()
		rng     = rand.New(rand.NewPCG(1, 2))
		cutting atomic.Bool
		mu      sync.Mutex
		cuts    []vfs.FS
	)
	l := must(Create(dir, policy(100), on(errorfs.Wrap(mem, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if cutting.Load() && op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
			mu.Lock()
			defer mu.Unlock()
			cuts = append(cuts, mem.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: rng.IntN(3) * 50, RNG: rng}))
		}
		return nil
	})))))(t)
	ranges := confide(t, l, "a", 5, 0)
	must(0, l.store.db.Flush())(t)
	ranges = append(ranges, confide(t, l, "b", 5, 0)...)
	cutting.Store(true)
	seq := order(t, l, ranges)
	must(0, l.Close())(t)

	resumed := 0
	for _, files := range cuts {
		l := must(Open(dir, on(files)))(t)
		ordered := l.Head().Seq == seq
		must(0, l.Close())(t)
		if found := must(ledgertest.Holding(files, dir, secret))(t); ordered == (found != nil) {
			t.Fatalf("the order stands: %t, and the text is in %v", ordered, found)
		} else if ordered {
			resumed++
		}
	}
	if resumed < 20 {
		t.Errorf("only %d of %d power cuts came after the order", resumed, len(cuts))
	}
}
