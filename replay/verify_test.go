package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

type events = []kernel.Event

func forge(log events) events { log[3].Verdicts = []kernel.Verdict{kernel.Allowed}; return log }

func erased(e kernel.Event, by int64) kernel.Event { return must(kernel.DecodeEvent(e.Erase(by, ""))) }

func TestTamperingIsCaughtAndNamed(t *testing.T) {
	s := fiveEvents(t)
	original := s.events()
	for _, c := range []struct {
		name string
		edit func(events) events
		mend int
		want string
	}{
		{"nothing", func(log events) events { return log }, all, "ok to 5, 0 erased"},
		{"an Event dropped", func(log events) events { return slices.Delete(log, 2, 3) }, nothing, "broken_chain at 3, good to 2"},
		{"an Event inserted", func(log events) events { return slices.Insert(log, 2, log[1]) }, nothing, "broken_chain at 3, good to 2"},
		{"a new one inserted, and all renumbered", func(log events) events {
			log = slices.Insert(log, 2, log[1])
			for i := range log {
				log[i].Action.Seq = int64(i + 1)
			}
			return log
		}, all, "not_reproduced at 3, good to 2"},
		{"two swapped", func(log events) events { log[1], log[2] = log[2], log[1]; return log }, nothing, "broken_chain at 2, good to 1"},
		{"the tail cut", func(log events) events { return log[:4] }, nothing, "missing_tail at 5, good to 4"},
		{"the tail and head", func(log events) events { return log[:4] }, chain, "altered_state at 4, good to 4"},
		{"everything cut", func(events) events { return nil }, nothing, "missing_tail at 1, good to 0"},
		{"an id changed", func(log events) events { log[1].Action.ID = "x"; return log }, nothing, "broken_chain at 3, good to 1"},
		{"the last changed", func(log events) events { log[4].Action.ID = "x"; return log }, nothing, "broken_chain at 5, good to 4"},
		{"time turned back", func(log events) events { log[3].Action.Time = 1; return log }, all, "broken_chain at 4, good to 3"},
		{"a decision forged", forge, all, "not_reproduced at 4, good to 3"},
		{"changes forged", func(log events) events { log[2].Changes = nil; return log }, all, "not_reproduced at 3, good to 2"},
		{"a body erased with no order", func(log events) events { log[2] = erased(log[2], 5); return log }, nothing, "unlawful_erasure at 3, good to 2"},
		{"by an order that is not there", func(log events) events { log[2] = erased(log[2], 6); return log }, nothing, "unlawful_erasure at 3, good to 2"},
		{"a forgery hidden by erasing it", func(log events) events { log[3] = erased(forge(log)[3], 0); return log }, all, "unlawful_erasure at 4, good to 3"},
		{"other rules", func(log events) events {
			log[0].Action.Args = log[0].Action.Args.With("revision", kernel.Revision+1)
			_, log[0], _ = kernel.Decide(kernel.NewState(domainlaws.All()...), kernel.Hash{}, log[0].Action)
			return forge(log)
		}, all, "rules_amended at 4, good to 5"},
	} {
		log := s.rewrite(original, all).rewrite(c.edit(slices.Clone(original)), c.mend).log()
		if got := outcome(t, log); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		// What leaves the chain whole is carried into a bundle, and is found there too.
		if !strings.HasPrefix(c.want, "broken") && !strings.HasPrefix(c.want, "missing") {
			if got := outcome(t, bundled(t, export(t, log, 1, log.Head.Seq))); got != c.want {
				t.Errorf("%s, in a bundle: got %s, want %s", c.name, got, c.want)
			}
		}
	}
}

// Blocks are decided apart, so one after the first fault has faults of its own.
func TestTheFirstFaultIsNamedWhateverFollows(t *testing.T) {
	s := long(t)
	log := s.events()
	log[510].Changes, log[1500].Verdicts[0].Code = nil, "forged"
	if got := outcome(t, s.rewrite(log[:2000], chain).edit(flip(keyOf('e', 900), 1)).log()); got != "not_reproduced at 511, good to 510" {
		t.Error(got)
	}
}

func TestAnOrderCoversOnlyWhatItLists(t *testing.T) {
	other := call(1)
	other.Actor = "b"
	s := fiveEvents(t).propose(other).erase(av.Erasure{Actor: "a"})
	if got := outcome(t, s.log()); got != "ok to 7, 4 erased" {
		t.Fatal(got)
	}
	original := s.events()
	for want, edit := range map[string]func(events){
		"unlawful_erasure at 6, good to 5": func(log events) { log[5] = erased(log[5], 7) },
		// An Event that is listed still cannot smuggle a credential in.
		"unlawful_erasure at 2, good to 1": func(log events) {
			log[1].Changes = []kernel.Change{{Key: kernel.CredentialKey("x"), Value: kernel.Map("name", "x", "roles", []string{kernel.Steward})}}
		},
		"not_reproduced at 7, good to 6": func(log events) { log[6].Action.Principal.Roles = []string{kernel.Agent} },
	} {
		log := slices.Clone(original)
		if edit(log); outcome(t, s.rewrite(log, all).log()) != want {
			t.Errorf("got %s, want %s", outcome(t, s.log()), want)
		}
	}
}

func flip(key []byte, fromEnd int) func(*pebble.DB) error {
	return func(db *pebble.DB) error {
		value, closer, err := db.Get(key)
		value = slices.Clone(must(value, err))
		value[len(value)-fromEnd] ^= 1
		return errors.Join(closer.Close(), db.Set(key, value, nil))
	}
}

func TestEditsToTheStoreAreCaught(t *testing.T) {
	const account = "sresource/account/b/tokens/"
	for _, c := range []struct {
		edit func(*pebble.DB) error
		want string
	}{
		{func(db *pebble.DB) error { return db.Delete([]byte(account), nil) }, "altered_state at 5, good to 5"},
		{func(db *pebble.DB) error { return db.Set([]byte(account), []byte("no value"), nil) }, "altered_state at 5, good to 5"},
		{flip([]byte(account), 1), "altered_state at 5, good to 5"},
		{func(db *pebble.DB) error { return db.Delete(keyOf('e', 2), nil) }, "broken_chain at 2, good to 1"},
		{func(db *pebble.DB) error {
			record, closer, err := db.Get(keyOf('e', 3))
			return errors.Join(db.Set(append(keyOf('e', 2), 'x'), must(record, err), nil), closer.Close(), db.Delete(keyOf('e', 3), nil))
		}, "broken_chain at 3, good to 2"},
		{flip(keyOf('e', 3), 1), "altered_event at 3, good to 2"},
		{flip(keyOf('e', 4), 3), "altered_event at 4, good to 3"},
	} {
		if got := outcome(t, fiveEvents(t).edit(c.edit).log()); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestADamagedTableNamesTheLastGoodEvent(t *testing.T) {
	s := long(t).edit(func(db *pebble.DB) error { return db.Compact(t.Context(), []byte{0}, []byte{0xff}, false) })
	tables := must(filepath.Glob(filepath.Join(s.dir, "db", "*.sst")))
	largest := slices.MaxFunc(tables, func(a, b string) int { return int(must(os.Stat(a)).Size() - must(os.Stat(b)).Size()) })
	content := must(os.ReadFile(largest))
	content[len(content)/2] ^= 1
	check(t, os.WriteFile(largest, content, 0o600))
	found, err := s.log().Verify(t.Context())
	if fault, _ := errors.AsType[*replay.Fault](err); fault == nil || fault.Kind != replay.Damaged || fault.Seq != found.Head.Seq+1 || fault.Seq < 100 {
		t.Errorf("got Event %d and %v", found.Head.Seq, err)
	}
}

// Pebble would take it for a power cut, and go on from the Event before.
func TestDamageInTheNewestLogLosesNoEventSilently(t *testing.T) {
	s := newStore(t, budget(1000)).with(func(k *av.Kernel) {
		for range 150 {
			must(k.Propose(t.Context(), call(1)))
		}
	})
	name := slices.Max(must(filepath.Glob(filepath.Join(s.dir, "db", "*.log"))))
	good, events := must(os.ReadFile(name)), s.events()
	for _, seq := range []int64{2, 9, 140, 151} {
		content := slices.Clone(good)
		content[bytes.LastIndex(good, events[seq-1].Action.Salt[:])] ^= 1
		check(t, os.WriteFile(name, content, 0o600))
		if got, want := outcome(t, s.log()), fmt.Sprintf("damaged_file at %d, good to %d", seq, seq-1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if _, err := av.Open(t.Context(), s.dir); err == nil || !strings.Contains(err.Error(), "av restore") {
			t.Fatalf("opening it to decide: %v", err)
		}
	}
}

func TestAStoreThatHasLostAFileIsNotMadeAnew(t *testing.T) {
	for _, lost := range []string{"marker.manifest.*", "*.sst", "MANIFEST-*"} {
		s := fiveEvents(t)
		for _, name := range must(filepath.Glob(filepath.Join(s.dir, "db", lost))) {
			check(t, os.Remove(name))
		}
		before := must(filepath.Glob(filepath.Join(s.dir, "db", "*")))
		_, err := replay.Store(t.Context(), s.dir)
		if fault, _ := errors.AsType[*replay.Fault](err); fault == nil || fault.Kind != replay.Damaged {
			t.Errorf("without %s: %v", lost, err)
		}
		if err := av.Init(s.dir, av.Policy{Workspace: "/nonexistent/app"}); err == nil || !cmp.Equal(before, must(filepath.Glob(filepath.Join(s.dir, "db", "*")))) {
			t.Errorf("without %s, init: %v", lost, err)
		}
	}
}

func TestALackingDomainLawIsNoFault(t *testing.T) {
	log := fiveEvents(t).log()
	log.Domains = nil
	found, err := log.Verify(t.Context())
	if _, blamed := errors.AsType[*replay.Fault](err); blamed || !errors.Is(err, replay.ErrNoDomain) || found.Head != log.Head {
		t.Errorf("got Event %d and %v", found.Head.Seq, err)
	}
	if log.State[0]++; outcome(t, log) != "altered_state at 5, good to 5" {
		t.Errorf("another State got %s", outcome(t, log))
	}
}

func TestAnAmendedDomainLawIsNoTampering(t *testing.T) {
	log, changed := fiveEvents(t).log(), *domainlaws.Vigil
	changed.Modules = slices.Delete(slices.Clone(changed.Modules), 3, 4) // nothing knows model.call any more
	log.Domains = []*kernel.Domain{&changed}
	for amendments, want := range []string{"not_reproduced at 2, good to 1", "rules_amended at 2, good to 5"} {
		if changed.Amendments = amendments; outcome(t, log) != want {
			t.Errorf("with %d amendments: %s, want %s", amendments, outcome(t, log), want)
		}
	}
}

func TestReadingChangesNoFile(t *testing.T) {
	s := long(t)
	files := func() map[string]string {
		all := map[string]string{}
		check(t, filepath.WalkDir(s.dir, func(name string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(name) // a directory has none
			all[name] = string(content)
			return err
		}))
		return all
	}
	before, log := files(), s.log()
	must(log.Verify(t.Context()))
	must(log.Explain(t.Context(), 2000))
	must(log.WhatIf(t.Context(), saved(t, []byte(budget(5))), 1, func(replay.Shift) {}))
	export(t, log, 1, log.Head.Seq)
	if check(t, log.Close()); !cmp.Equal(before, files()) {
		t.Error("the files differ")
	}
}

// A reader of a stopped store holds no lock, so an agent can take the store and a Steward erase from it.
func TestAReaderOutlastsWritesAndErasure(t *testing.T) {
	s := long(t)
	log := s.log()
	s.propose(call(1)).erase(av.Erasure{Actor: "a"})
	if found, err := log.Verify(t.Context()); err != nil || found.Head.Seq < longLength {
		t.Errorf("got Event %d and %v", found.Head.Seq, err)
	}
	s = fiveEvents(t)
	s.with(func(k *av.Kernel) {
		live := s.log()
		must(k.Erase(t.Context(), av.Erasure{Actor: "a"}))
		if got := outcome(t, live); got != "ok to 6, 4 erased" {
			t.Error(got)
		}
	})
}
