package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/seeded"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// store is a test's own, and is held only while something is proposed.
type store struct {
	t   *testing.T
	dir string
}

func newStore(t *testing.T, policy string) store {
	s := store{t, filepath.Join(t.TempDir(), "store")}
	check(t, av.Init(s.dir, av.Policy{Workspace: "/nonexistent/app", YAML: policy}))
	return s
}

func budget(limit int) string {
	return fmt.Sprintf("domain: vigil\nresource: {gated_at: 100%%, budgets: [{name: b, meter: tokens, limit: %d}]}\n", limit)
}

func call(tokens int) av.Proposal {
	return av.Proposal{Actor: "a", Kind: "model.call", Args: av.Args{"tokens": tokens}}
}

func receipt(permit int64, tokens int) av.Proposal {
	return av.Proposal{Actor: "a", Kind: "receipt", Args: av.Args{"permit": permit, "used": av.Args{"tokens": tokens}}}
}

func fetch(host string) av.Proposal {
	return av.Proposal{Actor: "a", Kind: "net.fetch", Args: av.Args{"url": "https://" + host + "/"}}
}

// fiveEvents returns a store of which the fourth Event is a denial.
func fiveEvents(t *testing.T) store {
	return newStore(t, budget(100)).propose(call(10), call(20), call(500), call(30))
}

func (s store) with(use func(*av.Kernel)) store {
	k := must(av.Open(s.t.Context(), s.dir))
	use(k)
	check(s.t, k.Close())
	return s
}

func (s store) propose(proposals ...av.Proposal) store {
	return s.with(func(k *av.Kernel) {
		for _, err := range k.ProposeAll(s.t.Context(), proposals) {
			check(s.t, err)
		}
	})
}

func (s store) approve(id string) store {
	return s.with(func(k *av.Kernel) { must(k.Approve(s.t.Context(), id, "")) })
}

func (s store) erase(e av.Erasure) store {
	return s.with(func(k *av.Kernel) { must(k.Erase(s.t.Context(), e)) })
}

func (s store) log() *replay.Log {
	log := must(replay.Store(s.t.Context(), s.dir))
	s.t.Cleanup(func() { log.Close() })
	return log
}

func (s store) events() (all []kernel.Event) {
	for e, err := range s.log().Events(s.t.Context(), 1, kernel.MaxInt) {
		all = append(all, *must(e, err))
	}
	return all
}

// edit changes the store behind its ledger's back.
func (s store) edit(edit func(*pebble.DB) error) store {
	db := must(pebble.Open(filepath.Join(s.dir, "db"), &pebble.Options{Logger: quiet{pebble.DefaultLogger}}))
	check(s.t, errors.Join(edit(db), db.Close()))
	return s
}

type quiet struct{ pebble.Logger }

func (quiet) Infof(string, ...any) {}

func keyOf(space byte, seq int64) []byte {
	return binary.BigEndian.AppendUint64([]byte{space}, uint64(seq))
}

// How much of a store a forger brings into line with the Events.
const (
	nothing = iota
	chain   // every later hash, and the head
	all     // State too
)

// rewrite puts other Events in the place of the log.
func (s store) rewrite(events []kernel.Event, mend int) store {
	return s.edit(func(db *pebble.DB) error {
		var head kernel.Head
		b, state := db.NewBatch(), kernel.NewState(domainlaws.All()...)
		_ = b.DeleteRange([]byte("e"), []byte("f"), nil)
		for i, e := range events {
			if mend >= chain {
				e.Previous = head.Hash
			}
			_ = b.Set(keyOf('e', int64(i+1)), e.Seal(), nil)
			head, state = e.Head(), must(state.Apply(e.Changes))
		}
		if mend >= chain {
			_ = b.Set([]byte("z"), history.AppendHead(nil, head), nil)
		} else if len(events) > 5 {
			_ = b.Delete(keyOf('e', 6), nil)
		}
		if mend == all {
			_ = b.DeleteRange([]byte("s"), []byte("t"), nil)
			for key, value := range state.Scan("") {
				_ = b.Set([]byte("s"+key), value.Encode(), nil)
			}
		}
		return b.Commit(nil)
	})
}

func export(t *testing.T, log *replay.Log, from, to int64) []byte {
	var out bytes.Buffer
	must(log.Export(t.Context(), &out, from, to))
	return out.Bytes()
}

func saved(t *testing.T, content []byte) string {
	name := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(name, content, 0o600))
	return name
}

func bundled(t *testing.T, content []byte) *replay.Log {
	log := must(replay.Bundle(saved(t, content)))
	t.Cleanup(func() { log.Close() })
	return log
}

func outcome(t *testing.T, log *replay.Log, checkpoints ...replay.Checkpoint) string {
	found, err := log.Verify(t.Context(), checkpoints...)
	switch fault, blamed := errors.AsType[*replay.Fault](err); {
	case blamed:
		return fmt.Sprintf("%s at %d, good to %d", fault.Kind, fault.Seq, found.Head.Seq)
	case err != nil:
		return err.Error()
	}
	return fmt.Sprintf("ok to %d, %d erased", found.Head.Seq, found.Erased)
}
