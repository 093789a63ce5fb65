package laws_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/internal/seeded"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The fixtures pin each clause. These tests hold the Laws to their promises over long histories.
func TestMain(m *testing.M) { seeded.Main(m) }

// world runs the Laws with no module at all.
type world struct {
	t     *rapid.T
	state kernel.State
	head  kernel.Head
}

const ttl = 1000

func newWorld(t *rapid.T, budget, kinds kernel.Value) *world {
	domain := &kernel.Domain{Name: "bare", Laws: []*kernel.Law{laws.Resource, laws.Authority}}
	state, err := kernel.NewState(domain).Apply([]kernel.Change{{Key: kernel.PolicyKey, Value: kernel.Map(
		"domain", "bare",
		"resource", kernel.Map("budgets", []kernel.Value{budget.With("name", "b").With("meter", "m")}, "degraded_at", 100, "gated_at", 100, "permit_ttl", ttl),
		"authority", kernel.Map("approval_ttl", ttl, "max_waiting", 100, "kinds", kinds),
	)}})
	if err != nil {
		t.Fatal(err)
	}
	return &world{t: t, state: state}
}

func (w *world) do(actor, kind string, args ...any) kernel.Event {
	a := kernel.Action{
		Seq: w.head.Seq + 1, Time: w.head.Time, Actor: actor, Kind: kind, Args: kernel.Map(args...),
		Principal: kernel.Principal{Name: actor, Roles: []string{kernel.Steward}},
	}
	var e kernel.Event
	w.state, e, _ = kernel.Decide(w.state, w.head.Hash, a)
	w.head = e.Head()
	return e
}

// SPEC 10.2 and 10.4: no span of a window ever holds more than the limit, and
// nothing is refused that fits a span one slice longer.
func TestARollingBudgetIsNeverOverspent(t *testing.T) {
	const limit = 100
	rapid.Check(t, func(t *rapid.T) {
		window := rapid.Int64Range(1, 600).Draw(t, "window")
		w := newWorld(t, kernel.Map("limit", limit, "window", window), kernel.Map())
		var spent [][2]int64
		within := func(span int64) (sum int64) {
			for _, s := range spent {
				if s[0]+span > w.head.Time {
					sum += s[1]
				}
			}
			return sum
		}
		for range 200 {
			w.head.Time += rapid.Int64Range(0, 25).Draw(t, "wait")
			amount := rapid.Int64Range(1, 30).Draw(t, "amount")
			e := w.do("a", laws.SpendKind, "meter", "m", "amount", amount)
			if e.Decision() == kernel.Allow {
				spent = append(spent, [2]int64{w.head.Time, amount})
			} else if within(window+(window+29)/30)+amount <= limit {
				t.Fatalf("%d fits, and got %s", amount, e.Verdicts[0].Code)
			}
			if within(window) > limit {
				t.Fatalf("%d was spent in one window", within(window))
			}
			if lots := w.state.Get("resource/account/b/m/").Get("lots").Len(); lots > 31 {
				t.Fatalf("the account has %d lots", lots)
			}
		}
	})
}

// SPEC 10.6 and 10.8: receipts, repeated or after a reset, never give back more than was reserved.
func TestReceiptsNeverUndercharge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, kernel.Map("limit", 1<<40), kernel.Map())
		var owed int64
		reserved, sinceReset, seqs := map[int64]int64{}, int64(0), []int64{}
		t.Repeat(map[string]func(*rapid.T){
			"spend": func(t *rapid.T) {
				amount := rapid.Int64Range(1, 50).Draw(t, "amount")
				seq := w.do("a", laws.SpendKind, "meter", "m", "amount", amount).Action.Seq
				owed, reserved[seq], seqs = owed+amount, amount, append(seqs, seq)
			},
			"receipt": func(t *rapid.T) {
				if len(seqs) == 0 {
					t.Skip()
				}
				seq, used := rapid.SampledFrom(seqs).Draw(t, "permit"), rapid.Int64Range(0, 80).Draw(t, "used")
				w.do("a", laws.ReceiptKind, "permit", seq, "used", kernel.Map("m", used))
				if extra := used - reserved[seq]; extra > 0 || seq > sinceReset {
					owed += extra
				}
				delete(reserved, seq)
			},
			"expire": func(*rapid.T) { w.head.Time += ttl; clear(reserved) },
			"reset":  func(*rapid.T) { owed, sinceReset = 0, w.do("s", laws.ResetKind, "name", "b").Action.Seq },
			"": func(t *rapid.T) {
				if got := laws.Budgets(w.state.At(w.head.Time))[0].Spent; got != owed {
					t.Fatalf("%d is charged, want %d", got, owed)
				}
			},
		})
	})
}

// SPEC 11.5: a risky action runs exactly when its own approval stands unused.
func TestAnApprovalWorksOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, kernel.Map("limit", 1<<40), kernel.Map(laws.SpendKind, "high"))
		type request struct {
			id, actor, stage string
			expires          int64
		}
		open := map[string]*request{}
		var asked []*request
		actors := rapid.SampledFrom([]string{"a", "b"})
		t.Repeat(map[string]func(*rapid.T){
			"propose": func(t *rapid.T) {
				actor, amount := actors.Draw(t, "actor"), rapid.IntRange(1, 2).Draw(t, "amount")
				key := fmt.Sprint(actor, amount)
				e := w.do(actor, laws.SpendKind, "meter", "m", "amount", amount)
				want := kernel.Escalate
				switch r := open[key]; {
				case r == nil || r.expires <= w.head.Time:
					open[key] = &request{fmt.Sprint(e.Action.Seq), actor, laws.Waiting, w.head.Time + ttl}
					asked = append(asked, open[key])
				case r.stage == laws.Approved:
					want, r.expires = kernel.Allow, 0
				case r.stage == laws.Rejected:
					want = kernel.Deny
				}
				if e.Decision() != want {
					t.Fatalf("got %s, want %s", e.Verdicts[0].Code, want)
				}
			},
			"answer": func(t *rapid.T) {
				if len(asked) == 0 {
					t.Skip()
				}
				r, by := rapid.SampledFrom(asked).Draw(t, "request"), actors.Draw(t, "by")
				kind, stage := laws.ApproveKind, laws.Approved
				if rapid.IntRange(0, 3).Draw(t, "reject") == 0 {
					kind, stage = laws.RejectKind, laws.Rejected
				}
				want := r.expires > w.head.Time && r.stage != stage && (by != r.actor || stage == laws.Rejected)
				if e := w.do(by, kind, "approval", r.id); (e.Decision() == kernel.Allow) != want {
					t.Fatalf("got %s", e.Verdicts[0].Code)
				}
				if want {
					r.stage, r.expires = stage, w.head.Time+ttl
				}
			},
			"wait": func(t *rapid.T) { w.head.Time += rapid.SampledFrom([]int64{1, ttl / 2, ttl - 1}).Draw(t, "ms") },
		})
	})
}
