package cluster

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// reduced makes a stream of actions, and takes it through the bare reducer from a first Event.
func reduced(t *testing.T, rng *rand.Rand, first kernel.Event) (stream []ledger.Request, head kernel.Head) {
	state := must(kernel.NewState(bare).Apply(first.Changes))(t)
	events, codes := []kernel.Event{first}, map[string]bool{}
	asked, approval := 1, "0"
	for head = first.Head(); len(stream) < 600; {
		id, roles := fmt.Sprint("id-", len(stream)), []string{kernel.Agent}
		var req ledger.Request
		switch n := rng.IntN(40); {
		case n < 8:
			req = request(id, "a", laws.ReceiptKind, kernel.Map("permit", max(head.Seq-rng.Int64N(4), 1), "used", kernel.Map("m", rng.IntN(4))))
		case n < 14:
			req, roles = request(id, "dana", laws.ApproveKind, kernel.Map("approval", approval)), []string{kernel.Steward}
		case n < 15:
			req, roles = request(id, "dana", kernel.ApplyKind, kernel.Map("policy", policy(80+rng.IntN(40)))), []string{kernel.Steward}
		case n < 22:
			req = request(id, "a", laws.SpendKind, kernel.Map("meter", "m", "amount", asked))
		default:
			req = request(id, "a", laws.SpendKind, kernel.Map("meter", "m", "amount", rng.IntN(25)))
		}
		req.Action.Time, req.Action.Principal = head.Time+rng.Int64N(200), kernel.Principal{Name: req.Action.Actor, Roles: roles}
		stream = append(stream, req)

		// What a ledger adds, as docs/store.md has it, when its salts and its key are zero.
		a, mac := req.Action, hmac.New(sha256.New, make([]byte, 32))
		mac.Write(req.Fingerprint[:])
		if a.Seq, a.Digest = head.Seq+1, [16]byte(mac.Sum(nil)); a.Kind == laws.ReceiptKind {
			a.Found = kernel.Map("permit", laws.PermitOf(&events[a.Args.Get("permit").Int()-1]))
		}
		var e kernel.Event
		state, e, _ = kernel.Decide(state, head.Hash, a)
		if events, head, codes[e.Verdicts[0].Code] = append(events, e), e.Head(), true; e.Decision() == kernel.Escalate {
			wait, _ := laws.Wait(e.Verdicts)
			asked, approval = int(a.Args.Get("amount").Int()), wait.Params.Get("approval").Text()
		}
	}
	for _, code := range []string{"allowed", "resource.over_budget", "resource.gated", "authority.approved", "resource.foreign_permit"} {
		if !codes[code] {
			t.Fatalf("the stream never reaches %s", code)
		}
	}
	return stream, head
}

func TestOneStreamEndsAtOneHeadWhateverRunsIt(t *testing.T) {
	t.Parallel()
	rng, opts := rand.New(rand.NewPCG(4, 4)), options()
	opts.Ledger.Rehearsal, opts.Ledger.Salt, opts.Ledger.Clock = true, func([]byte) {}, func() time.Time { return time.UnixMilli(1e12) }
	dir := filepath.Join(t.TempDir(), "alone")
	l := must(ledger.Create(dir, policy(100), opts.Ledger))(t)
	stream, want := reduced(t, rng, *eventAt(t, l, 1))

	// Batches of any size, except that a receipt is sent only once its permit has been answered.
	batches := func(yield func([]ledger.Request) bool) {
		for rest := stream; len(rest) > 0; {
			n := 1
			for most := min(1+rng.IntN(8), len(rest)); n < most && rest[n].Action.Kind != laws.ReceiptKind; {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
	for batch := range batches {
		if must(l.Submit(t.Context(), batch))(t); rng.IntN(20) == 0 {
			check(t, l.Close())
			l = must(ledger.Open(dir, opts.Ledger))(t)
		}
	}
	if check(t, l.Close()); l.Head() != want {
		t.Errorf("the embedded ledger ends at %v, and the reducer at %v", l.Head(), want)
	}

	g, sent := newGroup(t, 3, opts), 0
	for batch := range batches {
		if g.submit(rng.IntN(3), batch...); rng.IntN(10) == 0 {
			g.submit(rng.IntN(3), batch...) // a retry changes nothing
		}
		if sent++; sent%60 == 0 {
			i := g.leader()
			g.crash(i)
			g.start(i)
		}
	}
	if got := g.agree(); got != want {
		t.Errorf("three nodes end at %v, and the reducer at %v", got, want)
	}
}
