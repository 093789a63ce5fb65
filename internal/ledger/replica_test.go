package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/kernel"
)

// original is a store with some Events, whose permits come and go.
func original(t failer, events int) (*Ledger, Original) {
	var now int64
	opts := on(vfs.NewMem())
	opts.Clock = func() time.Time { now += 20; return time.UnixMilli(now) }
	l := must(Create(dir, policy(100), opts))(t)
	for i := 1; i < events; i++ {
		must(submit(l)(context.Background(), spend(fmt.Sprint(i), 1)))(t)
	}
	return l, Original{must(l.Summary(context.Background()))(t), must(StewardKey(opts.FS, dir))(t)}
}

func batchOf(t failer, l *Ledger, from, to int64) (all []byte) {
	for batch, err := range Batches(context.Background(), l.Events, from, to) {
		all = append(all, must(batch, err)(t)...)
	}
	return all
}

func backupOf(t failer, l *Ledger, from Original) []byte {
	var out bytes.Buffer
	must(0, WriteBackup(&out, from, Batches(context.Background(), l.Events, 1, from.Head.Seq)))(t)
	return out.Bytes()
}

func restore(files vfs.FS, backup []byte) error {
	from, batches, err := ReadBackup(bytes.NewReader(backup))
	if err != nil {
		return err
	}
	return Copy(context.Background(), dir, on(files), from, batches, func() error { return nil })
}

// However the batches are cut, and whichever come again, a replica ends up the same.
func TestAReplicaOnlyComparesAndAppends(t *testing.T) {
	const events = 30
	l, from := original(t, 1)
	defer l.Close()
	first := backupOf(t, l, from)
	for i := range events - 1 {
		must(submit(l)(t.Context(), spend(fmt.Sprint(i), 1)))(t)
	}
	other, _ := original(t, events)
	defer other.Close()

	rapid.Check(t, func(t *rapid.T) {
		files := vfs.NewMem()
		must(0, restore(files, first))(t)
		r := must(OpenReplica(dir, on(files)))(t)
		defer func() { r.Close() }()
		for head := r.Head(); head.Seq < events; head = r.Head() {
			to := rapid.Int64Range(1, events).Draw(t, "to")
			from, source := rapid.Int64Range(1, to).Draw(t, "from"), rapid.SampledFrom([]*Ledger{l, l, l, other}).Draw(t, "source")
			end, err := r.Append(batchOf(t, source, from, to))
			fits := source == l && from <= head.Seq+1
			if fits && (err != nil || end.Seq != to || r.Head().Seq != max(to, head.Seq)) || !fits && (!errors.Is(err, ErrDiverged) || r.Head() != head) {
				t.Fatalf("at Event %d, Events %d to %d give %v", head.Seq, from, to, err)
			}
			if rapid.IntRange(0, 9).Draw(t, "restart") == 0 {
				must(0, r.Close())(t)
				r = must(OpenReplica(dir, on(files)))(t)
			}
		}
		must(0, r.store.db.Compact(context.Background(), []byte{0}, []byte{0xff}, false))(t)
		if audit(t, r); r.Head() != l.Head() {
			t.Fatal("the heads differ")
		}
		if _, err := submit(r)(context.Background(), spend("x", 1)); !errors.Is(err, ErrUnavailable) {
			t.Fatalf("a replica decided: %v", err)
		}
	})
}

func TestALostLeadTellsNotRecordedFromUnknown(t *testing.T) {
	files := vfs.NewMem()
	must(0, must(Create(dir, policy(100), on(files)))(t).Close())(t)
	l := must(OpenReplica(dir, on(files)))(t)
	defer l.Close()
	ctx, depose := context.WithCancel(t.Context())
	sent, ended, results := make(chan []byte), make(chan error), make(chan error)
	go func() {
		ended <- l.Lead(ctx, time.Now, func(batch []byte) error { sent <- batch; <-t.Context().Done(); return ctx.Err() })
	}()
	for !l.Leading() {
		time.Sleep(time.Millisecond)
	}
	propose := func(id string) {
		_, err := submit(l)(t.Context(), spend(id, 1))
		results <- fmt.Errorf("%s: %w", id, err)
	}
	go propose("sent")
	batch := <-sent
	go propose("queued")
	for q, queued := &l.lead.Load().queue, 0; queued == 0; time.Sleep(time.Millisecond) {
		q.mu.Lock()
		queued = len(q.groups)
		q.mu.Unlock()
	}
	depose()
	<-ended
	for range 2 {
		err := <-results
		if doubt := strings.HasPrefix(err.Error(), "sent"); errors.Is(err, ErrUnknown) != doubt || errors.Is(err, ErrUnavailable) == doubt {
			t.Error(err)
		}
	}

	// The next leader commits it after all, and the retry finds it.
	must(l.Append(batch))(t)
	go func() {
		ended <- l.Lead(t.Context(), time.Now, func(batch []byte) error { _, err := l.Append(batch); return err })
	}()
	for !l.Leading() {
		time.Sleep(time.Millisecond)
	}
	if a, b := must(submit(l)(t.Context(), spend("sent", 1)))(t), must(submit(l)(t.Context(), spend("queued", 1)))(t); !a.Duplicate || b.Duplicate || len(audit(t, l)) != 3 {
		t.Errorf("the retries got %+v and %+v", a, b)
	}
	must(0, l.Close())(t)
	<-ended
}

func TestABackupRestoresWholeOrNotAtAll(t *testing.T) {
	l, from := original(t, 6)
	defer l.Close()
	backup := backupOf(t, l, from)

	files := vfs.NewMem()
	must(0, restore(files, backup))(t)
	if err := restore(files, backup); !errors.Is(err, ErrExists) {
		t.Errorf("restoring over a store: %v", err)
	}
	copied := must(Open(dir, on(files)))(t)
	defer copied.Close()
	if a := must(submit(copied)(t.Context(), spend("3", 1)))(t); !a.Duplicate || copied.Head() != l.Head() || must(StewardKey(files, dir))(t) != from.StewardKey {
		t.Errorf("in the copy, a retry got %+v", a)
	}

	damaged := [][]byte{nil, append(bytes.Clone(backup), 1), bytes.Replace(backup, []byte("backup 1"), []byte("backup 2"), 1)}
	for at := 0; at < len(backup); at += 7 {
		flipped := bytes.Clone(backup)
		flipped[at] ^= 1
		damaged = append(damaged, flipped, backup[:at])
	}
	for _, bad := range damaged {
		files := vfs.NewMem()
		if err := restore(files, bad); err == nil || !errors.Is(CheckFormat(files, dir), ErrNoStore) {
			t.Fatalf("a damaged backup gives %v:\n%q", err, bad)
		}
	}
}

func TestAPowerCutLeavesNoPartOfACopy(t *testing.T) {
	l, from := original(t, 6)
	defer l.Close()
	mem := vfs.NewCrashableMem()
	cuts := make(chan vfs.FS, 1000)
	must(0, restore(errorfs.Wrap(mem, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
			cuts <- mem.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 50, RNG: rand.New(rand.NewPCG(uint64(len(cuts)), 1))})
		}
		return nil
	})), backupOf(t, l, from)))(t)
	cuts <- mem.CrashClone(vfs.CrashCloneCfg{})
	close(cuts)
	var last error
	for files := range cuts {
		var copied *Ledger
		if copied, last = Open(dir, on(files)); errors.Is(last, ErrNoStore) {
			continue
		}
		if must(copied, last)(t).Head() != from.Head || copied.Close() != nil {
			t.Fatalf("a store of %d Events is left", copied.Head().Seq)
		}
	}
	must(0, last)(t)
}

func TestAnEventThatCannotBeReadIsNotRecorded(t *testing.T) {
	echo := kernel.Denial("deep.echo", "{what}")
	law := &kernel.Law{
		Part: kernel.Part{Name: "deep", Kinds: []kernel.Kind{{Name: "echo", Args: kernel.Record(kernel.Required("what", kernel.Shape{}))}}},
		Compile: func(kernel.Policy) (kernel.Judge, *kernel.Fault) {
			return judge(func(h *kernel.Hearing) { h.Rule(echo.With([]kernel.Value{h.Action.Args})) }), nil
		},
	}
	l := must(Create(dir, kernel.Map("domain", "d"), Options{FS: vfs.NewMem(), Release: "test", Domains: []*kernel.Domain{{Name: "d", Laws: []*kernel.Law{law}}}}))(t)
	defer l.Close()
	what := kernel.Of(1)
	for range kernel.MaxDepth - 1 {
		what = kernel.Of([]kernel.Value{what})
	}
	if _, err := submit(l)(t.Context(), Request{Action: kernel.Action{Actor: "a", Kind: "echo", Args: kernel.Map("what", what)}}); !errors.Is(err, ErrInvalid) || l.Head().Seq != 1 {
		t.Errorf("got %v", err)
	}
}

type judge func(*kernel.Hearing)

func (j judge) Judge(h *kernel.Hearing) { j(h) }
