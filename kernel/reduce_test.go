package kernel

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type (
	judgeFunc     func(*Hearing)
	translateFunc func(*Brief)
	claimOn       string
)

func (f judgeFunc) Judge(h *Hearing)       { f(h) }
func (f translateFunc) Translate(b *Brief) { f(b) }
func (c claimOn) Law() string              { return string(c) }

var (
	testDeny     = Denial("test.deny", "no")
	testEscalate = Escalation("test.escalate", "ask")
	testNotice   = Notice("test.notice", "note")

	sixes = Seldom("a/6")
)

// stateOf returns a State under a Domain Law with one module, and Laws named a, b and so on.
func stateOf(t interface{ Fatal(...any) }, module translateFunc, judges ...judgeFunc) State {
	d := &Domain{Name: "test", Modules: []*Module{{
		Part:    Part{Name: "m", Kinds: []Kind{{Name: "act", Args: Shape{}}, {Name: "land", Safe: true}}},
		Compile: func(Policy) (Translator, *Fault) { return module, nil },
	}}}
	for i, judge := range judges {
		d.Laws = append(d.Laws, &Law{Part: Part{Name: string(rune('a' + i))}, Compile: func(Policy) (Judge, *Fault) { return judge, nil }})
	}
	s, err := NewState(d).Apply([]Change{{PolicyKey, Map("domain", "test")}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var act = Action{Seq: 2, Time: 100, Actor: "x", Kind: "act", Principal: Principal{Name: "x"}}

func quiet(*Brief) {}

func pass(h *Hearing) { h.Put(h.law+"/seen", Of(true)); h.Pass() }

// SPEC 5.3 and 5.5: whatever goes wrong inside, the Action is denied and State is untouched.
func TestFailsClosed(t *testing.T) {
	deep := Of(1)
	for range MaxDepth + 1 {
		deep = Of([]Value{deep})
	}
	for name, c := range map[string]struct {
		module translateFunc
		law    judgeFunc
		want   string
	}{
		"a Law panics":             {quiet, func(*Hearing) { panic("oops") }, "a//kernel.fault"},
		"a Law panics, allowing":   {quiet, func(h *Hearing) { pass(h); panic("oops") }, "a//kernel.fault"},
		"a module panics":          {func(*Brief) { panic(errors.New("oops")) }, pass, "test/m/kernel.fault"},
		"a sum overflows":          {quiet, func(*Hearing) { Add(MaxInt, 1) }, "a//kernel.overflow"},
		"a Value overflows":        {quiet, func(*Hearing) { Of(int64(-MaxInt - 1)) }, "a//kernel.overflow"},
		"a foreign write":          {quiet, func(h *Hearing) { h.Put("ab/x", Of(1)); h.Pass() }, "a//kernel.fault"},
		"a write of the policy":    {quiet, func(h *Hearing) { h.Delete(PolicyKey); h.Pass() }, "a//kernel.fault"},
		"a write that is too deep": {quiet, func(h *Hearing) { h.Put("a/x", deep); h.Pass() }, "a//kernel.fault"},
		"a foreign claim":          {func(b *Brief) { File(b, claimOn("z")) }, pass, "test/m/kernel.foreign_claim"},
		"a module tries to allow":  {func(b *Brief) { b.Refuse(Allowed) }, pass, "test/m/allowed"},
		"silence":                  {quiet, func(*Hearing) {}, "kernel//kernel.no_verdict"},
		"the zero Verdict":         {quiet, func(h *Hearing) { h.Rule(Verdict{}) }, "a//"},
	} {
		t.Run(name, func(t *testing.T) {
			s := stateOf(t, c.module, c.law)
			next, e, _ := Decide(s, Hash{}, act)
			v := e.Verdicts[0]
			if got := v.Law + "/" + v.Module + "/" + v.Code; v.Decision != Deny || got != c.want {
				t.Errorf("got %s %s, want a denial by %s", v.Decision, got, c.want)
			}
			if e.Changes != nil || DigestState(next.Scan("")) != DigestState(s.Scan("")) {
				t.Errorf("State changed: %v", e.Changes)
			}
		})
	}
}

// SPEC 5.6 and 5.8.
func TestComposition(t *testing.T) {
	order := []Verdict{testDeny.With(), testEscalate.With(), testNotice.With(), Allowed}
	rapid.Check(t, func(t *rapid.T) {
		picks := rapid.SliceOfN(rapid.IntRange(0, 3), 1, 6).Draw(t, "verdicts")
		var judges []judgeFunc
		for _, pick := range picks {
			judges = append(judges, func(h *Hearing) { h.Rule(order[pick]); h.Rule(order[pick]); pass(h) })
		}
		var want []Verdict
		for rank, v := range order {
			for i, pick := range picks {
				if v.Law = string(rune('a' + i)); pick == rank {
					want = append(want, v)
				}
			}
		}
		_, e, _ := Decide(stateOf(t, quiet, judges...), Hash{}, act)
		if diff := cmp.Diff(want, e.Verdicts); diff != "" {
			t.Fatal(diff)
		}
		if allowed := slices.Min(picks) >= 2; allowed && len(e.Changes) != len(picks) || !allowed && e.Changes != nil {
			t.Fatalf("%s with changes %v", e.Decision(), e.Changes)
		}
	})
}

// SPEC 4: State against a plain map, with every earlier State still as it was.
func TestStateAgainstAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := stateOf(t, quiet, func(h *Hearing) {
			for key, v := range h.Action.Args.Entries() {
				h.Put(key, When(v != Of(false), v))
			}
			h.Pass()
		})
		model, a := map[string]Value{}, act
		var states []State
		var models []map[string]Value
		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			a.Time += rapid.Int64Range(0, 5).Draw(t, "wait")
			expired := slices.DeleteFunc(slices.Sorted(maps.Keys(model)), func(key string) bool {
				return !model[key].Get("expires").Exists() || model[key].Get("expires").Int() > a.Time
			})
			if live := len(maps.Collect(s.At(a.Time).Scan("a/"))); live != len(model)-len(expired) {
				t.Fatalf("%d entries are live, of %d with %d expired", live, len(model), len(expired))
			}
			slices.SortStableFunc(expired, func(x, y string) int { return int(model[x].Get("expires").Int() - model[y].Get("expires").Int()) })
			for _, key := range expired[:min(len(expired), sweepLimit)] {
				delete(model, key)
			}
			a.Args = Map()
			for range rapid.IntRange(0, 20).Draw(t, "writes") {
				key := fmt.Sprint("a/", rapid.IntRange(0, 60).Draw(t, "key"))
				v := rapid.SampledFrom([]Value{Of(false), Of(1), Map("expires", a.Time+3), Map("expires", a.Time+9)}).Draw(t, "value")
				if a.Args, model[key] = a.Args.With(key, v), v; v == Of(false) {
					delete(model, key)
				}
			}
			before := s
			var e Event
			s, e, _ = Decide(s, Hash{}, a)
			if rebuilt, err := before.Apply(e.Changes); err != nil || DigestState(rebuilt.Scan("")) != DigestState(s.Scan("")) {
				t.Fatalf("the changes do not rebuild State: %v", err)
			}
			if none := !slices.ContainsFunc(slices.Collect(maps.Keys(model)), func(key string) bool { return strings.HasPrefix(key, "a/6") }); s.At(0).Lacks(sixes) != none {
				t.Fatalf("State lacks a/6: %t, want %t", !none, none)
			}
			states, models = append(states, s), append(models, maps.Clone(model))
		}
		for i, s := range states {
			if diff := cmp.Diff(models[i], maps.Collect(s.Scan("a/"))); diff != "" || s.count("a/") != len(models[i]) {
				t.Fatalf("State %d counts %d: %s", i, s.count("a/"), diff)
			}
		}
	})
}

func TestANarrowModuleIsShownOnlyItsOwnKinds(t *testing.T) {
	var shown []string
	module := func(name string, narrow bool) *Module {
		return &Module{Part: Part{Name: name, Kinds: []Kind{{Name: name}}}, Narrow: narrow, Compile: func(Policy) (Translator, *Fault) {
			return translateFunc(func(b *Brief) { shown = append(shown, name+" sees "+b.Action.Kind) }), nil
		}}
	}
	s, err := NewState(&Domain{Name: "test", Modules: []*Module{module("narrow", true), module("wide", false)}}).Apply([]Change{{PolicyKey, Map("domain", "test")}})
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"narrow", "wide"} {
		_, _ = Reduce(s, Action{Kind: kind})
	}
	if diff := cmp.Diff([]string{"narrow sees narrow", "wide sees narrow", "wide sees wide"}, shown); diff != "" {
		t.Error(diff)
	}
}

func TestOneStateServesManyGoroutines(t *testing.T) {
	s := stateOf(t, quiet, pass)
	_, want, _ := Decide(s, Hash{}, act)
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			for range 100 {
				if _, e, _ := Decide(s, Hash{}, act); e.Hash != want.Hash {
					t.Error("the same State and Action gave another Event")
				}
			}
		})
	}
	wg.Wait()
}

// SPEC 4.5.
func TestStateIsBounded(t *testing.T) {
	s := stateOf(t, quiet, func(h *Hearing) { h.Put(Key("a", h.Action.ID), Of(1)); h.Pass() })
	filler := make([]Change, MaxEntries-1-s.entries.size)
	for i := range filler {
		filler[i] = Change{string([]byte{'z', byte(i >> 16), byte(i >> 8), byte(i)}), Value{"\x01"}}
	}
	s = s.apply(filler, s.rules)
	var got []string
	for _, step := range [][2]string{{"act", "last"}, {"act", "one more"}, {"act", "last"}, {"land", "safe"}} {
		a := act
		a.Kind, a.ID = step[0], step[1]
		var e Event
		s, e, _ = Decide(s, Hash{}, a)
		got = append(got, e.Verdicts[0].Code)
	}
	if diff := cmp.Diff([]string{"allowed", "kernel.state_full", "allowed", "allowed"}, got); diff != "" {
		t.Error(diff)
	}
}

func sampleEvent(t testing.TB) (Event, []byte) {
	a := act
	a.ID, a.Args, a.Found, a.Labels = "id", Map("n", 1), Map("f", "g"), Map("run", "7")
	a.Principal.Roles, a.Salt, a.Digest = []string{Agent}, [16]byte{1}, [16]byte{2}
	_, e, record := Decide(stateOf(t, quiet, pass), Hash{3}, a)
	return e, record
}

// SPEC 6: no bit of an Event can change unnoticed.
func TestEveryBitOfAnEventCounts(t *testing.T) {
	e, record := sampleEvent(t)
	decoded, err := DecodeEvent(record)
	if diff := cmp.Diff(e, decoded); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	for bit := range 8 * len(record) {
		damaged := slices.Clone(record)
		damaged[bit/8] ^= 1 << (bit % 8)
		if got, err := DecodeEvent(damaged); err == nil && got.Hash == e.Hash {
			t.Errorf("bit %d changed, and the hash did not", bit)
		}
		if _, err := DecodeEvent(record[:bit/8]); err == nil {
			t.Errorf("the first %d bytes pass for an Event", bit/8)
		}
	}
}

func FuzzDecodeEvent(f *testing.F) {
	_, record := sampleEvent(f)
	f.Add(record)
	f.Fuzz(func(t *testing.T, data []byte) {
		if e, err := DecodeEvent(data); err == nil && !slices.Equal(e.Seal(), data) {
			t.Fatalf("accepted %x, which is not how it encodes", data)
		}
	})
}
