package replay_test

import (
	"encoding/binary"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

const longLength = 2502

// long returns a store with two marks. Event 2 is a call whose receipt is the last Event.
func long(t *testing.T) store {
	proposals := []av.Proposal{call(7)}
	for seq := int64(3); seq < longLength-1; seq += 2 {
		proposals = append(proposals, call(10), receipt(seq, 9))
	}
	return newStore(t, budget(1_000_000)).propose(append(proposals, call(1), receipt(2, 5))...)
}

func TestStateIsTheSameFromAMarkAsFromTheStart(t *testing.T) {
	s := long(t)
	state, digests, events := kernel.NewState(domainlaws.All()...), []kernel.Hash{kernel.DigestState(kernel.NewState().Scan(""))}, s.events()
	for _, e := range events {
		state, _, _ = kernel.Decide(state, e.Previous, e.Action)
		digests = append(digests, kernel.DigestState(state.Scan("")))
	}
	compare := func(name string, log *replay.Log) {
		read := int64(0)
		log.Progress = func(done, _ int64) { read = max(read, done) }
		for _, seq := range []int64{0, 1, 699, 700, 1023, 1024, 1025, 1723, 2048, 2300, longLength} {
			got, err := log.StateAt(t.Context(), seq)
			if outside := seq < log.Base.Seq || seq > log.Head.Seq; outside != (err != nil) || !outside && got.Digest() != digests[seq] {
				t.Errorf("%s, at %d: %v", name, seq, err)
			}
		}
		if read == 0 || read >= 1024 {
			t.Errorf("%s: it read %d Events for one State", name, read)
		}
	}
	compare("stopped", s.log())
	s.with(func(*av.Kernel) { compare("live", s.log()) })
	compare("a bundle", bundled(t, export(t, s.log(), 1, longLength)))
	compare("a range", bundled(t, export(t, s.log(), 700, 2300)))

	for _, e := range []kernel.Event{events[0], events[1200], events[longLength-1]} {
		seq := must(s.log().SeqAt(t.Context(), time.UnixMilli(e.Action.Time)))
		if events[seq-1].Action.Time != e.Action.Time || seq < longLength && events[seq].Action.Time == e.Action.Time {
			t.Errorf("the time of Event %d leads to Event %d", e.Action.Seq, seq)
		}
	}
}

func TestEveryMarkIsChecked(t *testing.T) {
	part := func(seq int64, n uint32) []byte {
		return binary.BigEndian.AppendUint32(append(keyOf('f', seq), 'm'), n)
	}
	s := long(t)
	if got := outcome(t, s.edit(flip(part(2048, 0), 1)).log()); got != "altered_state at 2048, good to 2502" {
		t.Errorf("an altered mark: %s", got)
	}
	// Export does not take it on trust.
	if got := outcome(t, bundled(t, export(t, s.log(), 2100, 2200))); got != "ok to 2200, 0 erased" {
		t.Errorf("a range after it: %s", got)
	}
	s.edit(flip(part(2048, 0), 1)).edit(func(db *pebble.DB) error {
		stored, closer, err := db.Get(part(1024, 0))
		planted := append(binary.BigEndian.AppendUint64(nil, 1500), must(stored, err)[8:]...)
		return errors.Join(closer.Close(), db.Set(part(1500, 0), planted, nil), db.Set(part(1500, math.MaxUint32), binary.AppendUvarint(nil, uint64(len(planted))), nil))
	})
	if got := outcome(t, s.log()); got != "altered_state at 1500, good to 2502" {
		t.Errorf("a planted mark: %s", got)
	}
}

func TestFollowSeesWhatComesWhoeverHoldsTheStore(t *testing.T) {
	s := fiveEvents(t)
	var k *av.Kernel
	steps := []func(){
		func() { s.propose(call(1)) },
		func() { k = must(av.Open(t.Context(), s.dir)); must(k.Propose(t.Context(), call(1))) },
		func() { check(t, k.Close()); s.propose(call(1)) },
	}
	want := int64(6)
	for e, err := range s.log().Follow(t.Context()) {
		if check(t, err); e == nil && int(want)-6 == 3-len(steps) {
			steps[0]()
			steps = steps[1:]
		} else if e != nil && e.Action.Seq != want {
			t.Fatalf("got Event %d, want %d", e.Action.Seq, want)
		} else if e != nil {
			if want++; want == 9 {
				break
			}
		}
	}
}
