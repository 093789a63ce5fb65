package agentvector_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const budgeted = "domain: vigil\nresource: {gated_at: 100%, budgets: [{name: b, meter: tokens, limit: 1000}]}"

func inMemory(t *testing.T, yaml string, clock *av.Clock) *av.Kernel {
	k := must(av.InMemory(av.Policy{YAML: yaml, Workspace: "/nonexistent/app"}, clock))
	t.Cleanup(func() { k.Close() })
	return k
}

func call(id string, tokens int) av.Proposal {
	return av.Proposal{ID: id, Actor: "a", Kind: "model.call", Args: av.Args{"tokens": tokens}}
}

func risky(id string) av.Proposal {
	return av.Proposal{ID: id, Actor: "a", Kind: "net.fetch", Args: av.Args{"url": "https://unlisted.test/"}}
}

func spent(t *testing.T, k *av.Kernel) int64 { return must(k.Status(t.Context())).Budgets[0].Spent }

func TestDoRunsOnlyWhatIsAllowedAndOnlyOnce(t *testing.T) {
	k, runs := inMemory(t, budgeted, nil), 0
	effect := func(_ context.Context, p *av.Permit) error { runs++; p.Used("tokens", 30); return nil }
	must(k.Do(t.Context(), call("x", 100), effect))
	if _, err := k.Do(t.Context(), call("x", 100), effect); !errors.Is(err, av.ErrDuplicate) {
		t.Errorf("a retry got %v", err)
	}
	for want, p := range map[string]av.Proposal{"resource.over_budget": call("", 971), "boundary.unlisted_host": risky("")} {
		_, err := k.Do(t.Context(), p, effect)
		if refusal, ok := errors.AsType[*av.Refusal](err); !ok || refusal.Decision.Code != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := k.Do(t.Context(), call("", -1), effect); !errors.Is(err, av.ErrInvalid) {
		t.Errorf("a bad proposal got %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := k.Do(ended, call("", 1), effect); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context got %v", err)
	}
	if runs != 1 || spent(t, k) != 30 {
		t.Errorf("%d runs spent %d", runs, spent(t, k))
	}
}

func TestDoRecordsAReceiptHoweverTheEffectEnds(t *testing.T) {
	dir := newStore(t, budgeted)
	k := must(av.Open(t.Context(), dir))
	defer k.Close()
	broke := errors.New("broke")
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := k.Do(ctx, call("", 100), func(_ context.Context, p *av.Permit) error { cancel(); p.Used("tokens", 1); return broke }); err != broke { //nolint:errorlint // unwrapped
		t.Errorf("got %v", err)
	}
	func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic was swallowed")
			}
		}()
		_, _ = k.Do(t.Context(), call("", 100), func(context.Context, *av.Permit) error { panic(broke) })
	}()
	var got []string
	for e, err := range must(replay.Store(t.Context(), dir)).Events(t.Context(), 1, 1000) {
		if check(t, err); e.Action.Kind == "receipt" {
			got = append(got, e.Action.Args.String())
		}
	}
	if diff := cmp.Diff([]string{`{"outcome":"failed","permit":2,"used":{"tokens":1}}`, `{"outcome":"failed","permit":4}`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestADecisionSharesNoRolesWithTheNext(t *testing.T) {
	k := inMemory(t, "", nil)
	must(k.Propose(t.Context(), call("", 1))).Action.Principal.Roles[0] = "steward"
	if d := must(k.Propose(t.Context(), av.Proposal{Actor: "a", Kind: "authority.halt"})); d.Code != "kernel.needs_role" {
		t.Errorf("an agent got %s", d.Code)
	}
}

func TestAProposalIsReadFromJSONStrictly(t *testing.T) {
	var p av.Proposal
	check(t, json.Unmarshal([]byte(`{"actor":"a","kind":"model.call","args":{"tokens":7}}`), &p))
	k := inMemory(t, budgeted, nil)
	if d := must(k.Propose(t.Context(), p)); !d.Allowed() || spent(t, k) != 7 {
		t.Errorf("got %s, with %d spent", d.Code, spent(t, k))
	}
	for _, text := range []string{`{"actor":"a","actor":"b"}`, `{"Actor":"a"}`} {
		if json.Unmarshal([]byte(text), &p) == nil {
			t.Errorf("%s was read", text)
		}
	}
}

func TestWhatWasUsedIsChargedOnce(t *testing.T) {
	clock := new(av.Clock)
	k := inMemory(t, budgeted, clock)
	_, err := k.Do(t.Context(), call("", 100), func(_ context.Context, p *av.Permit) error {
		clock.Advance(2 * time.Hour) // past permit_ttl
		p.Used("tokens", 150)
		p.Used("money", 0.02)
		return nil
	})
	if !errors.Is(err, av.ErrInvalid) || spent(t, k) != 150 {
		t.Errorf("a late receipt with one bad amount left %d spent: %v", spent(t, k), err)
	}
	permit := must(k.Propose(t.Context(), call("", 0))).Seq
	for range 2 {
		must(k.Propose(t.Context(), av.Proposal{Actor: "a", Kind: "receipt", Args: av.Args{"permit": permit, "used": av.Args{"tokens": 60}}}))
	}
	if spent(t, k) != 210 {
		t.Errorf("a receipt sent twice left %d spent", spent(t, k))
	}
}

func TestDoWaitsForTheSteward(t *testing.T) {
	type steward func(k *av.Kernel, clock *av.Clock, approval string, giveUp func())
	for want, answer := range map[string]steward{
		"ran":                    func(k *av.Kernel, _ *av.Clock, id string, _ func()) { must(k.Approve(t.Context(), id, "")) },
		"was rejected":           func(k *av.Kernel, _ *av.Clock, id string, _ func()) { must(k.Reject(t.Context(), id, "")) },
		"expired with no answer": func(_ *av.Kernel, clock *av.Clock, _ string, _ func()) { clock.Advance(time.Hour) },
		"context canceled":       func(_ *av.Kernel, _ *av.Clock, _ string, giveUp func()) { giveUp() },
		"halted everyone": func(k *av.Kernel, _ *av.Clock, id string, _ func()) {
			must(k.Halt(t.Context(), "", ""))
			must(k.Approve(t.Context(), id, ""))
		},
	} {
		clock := new(av.Clock)
		k := inMemory(t, "", clock)
		ctx, giveUp := context.WithCancel(t.Context())
		var wg sync.WaitGroup
		_, err := k.Do(ctx, risky("x"), func(context.Context, *av.Permit) error { return errors.New("ran") },
			av.WaitForApproval(func(d av.Decision) { wg.Go(func() { answer(k, clock, d.Approval, giveUp) }) }))
		if wg.Wait(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if want == "ran" {
			for _, opts := range [][]av.DoOption{nil, {av.WaitForApproval(nil)}} {
				if _, err = k.Do(ctx, risky("x"), nil, opts...); !errors.Is(err, av.ErrDuplicate) {
					t.Errorf("a retry of the whole call got %v", err)
				}
			}
		}
		giveUp()
	}
}

func newStore(t *testing.T, yaml string) string {
	dir := filepath.Join(t.TempDir(), "store")
	check(t, av.Init(dir, av.Policy{YAML: yaml, Workspace: "/nonexistent/app"}))
	return dir
}

func TestAnApprovalSurvivesARestartAndBindsItsSecret(t *testing.T) {
	dir := newStore(t, "")
	once := func(use func(*av.Kernel) (av.Decision, error)) av.Decision {
		k := must(av.Open(t.Context(), dir))
		defer k.Close()
		return must(use(k))
	}
	fetch := func(actor, secret, label string) av.Decision {
		return once(func(k *av.Kernel) (av.Decision, error) {
			return k.Propose(t.Context(), av.Proposal{Actor: actor, Kind: "net.fetch",
				Args: av.Args{"url": "https://unlisted.test/?token=" + secret}, Labels: map[string]string{"run": label}})
		})
	}
	asked := fetch("a", "first", "1")
	once(func(k *av.Kernel) (av.Decision, error) { return k.Approve(t.Context(), asked.Approval, "") })
	got := fmt.Sprint(fetch("a", "other", "1").Outcome, fetch("b", "first", "1").Outcome, fetch("a", "first", "2").Outcome, fetch("a", "first", "2").Outcome)
	if want := "escalate escalate allow escalate"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Kernels come and go while 64 callers race, so the store changes hands under load.
func TestCallersShareOneBudgetWhoeverHoldsTheStore(t *testing.T) {
	for name, dir := range map[string]string{"short path": "s", "path too long for a socket": strings.Repeat("long", 30)} {
		t.Run(name, func(t *testing.T) {
			top := must(os.MkdirTemp("/tmp", ""))
			defer os.RemoveAll(top)
			dir := filepath.Join(top, dir)
			check(t, av.Init(dir, av.Policy{YAML: budgeted, Workspace: "/nonexistent/app"}))
			var ran atomic.Int64
			var wg sync.WaitGroup
			for caller := range 64 {
				wg.Go(func() {
					for range 2 {
						k := must(av.Open(t.Context(), dir))
						for range 1 + caller%3 {
							_, err := k.Do(t.Context(), call("", 7), func(context.Context, *av.Permit) error { ran.Add(7); return nil })
							if _, refused := errors.AsType[*av.Refusal](err); err != nil && !refused {
								t.Error(err)
							}
						}
						if err := k.Close(); err != nil {
							t.Error(err)
						}
					}
				})
			}
			wg.Wait()
			head := must(must(replay.Store(t.Context(), dir)).Verify(t.Context())).Head
			if proposals := int64(2 * (64 + 63)); ran.Load() != 994 || head.Seq != 1+proposals+994/7 {
				t.Errorf("%d tokens ran, in %d Events", ran.Load(), head.Seq)
			}
		})
	}
}

func TestAPolicyChangeReachesEveryProcess(t *testing.T) {
	dir := newStore(t, budgeted)
	holder, other := must(av.Open(t.Context(), dir)), must(av.Open(t.Context(), dir))
	defer holder.Close()
	must(holder.Propose(t.Context(), call("", 600)))
	if _, err := other.ApplyPolicy(t.Context(), av.Policy{YAML: "domain: vigil\nlimits: {}"}); err == nil {
		t.Error("a bad policy was applied")
	}
	must(other.ApplyPolicy(t.Context(), av.Policy{YAML: strings.Replace(budgeted, "1000", "700", 1), Workspace: "/nonexistent/new"}))
	d := must(holder.Propose(t.Context(), av.Proposal{Actor: "a", Kind: "file.write", Args: av.Args{"path": "x"}}))
	if !d.Allowed() || d.Path.String() != "/nonexistent/new/x" || must(other.Propose(t.Context(), call("", 101))).Allowed() {
		t.Errorf("got %+v", d)
	}
	if _, err := other.WithToken("wrong").Halt(t.Context(), "", ""); !errors.Is(err, av.ErrUnauthenticated) {
		t.Errorf("a wrong token got %v", err)
	}
	must(other.Propose(t.Context(), call("x", 1)))
	if _, err := other.Propose(t.Context(), call("x", 2)); !errors.Is(err, av.ErrIDReused) {
		t.Errorf("a reused id got %v", err)
	}
	check(t, other.Close())
	if _, err := other.Propose(t.Context(), call("", 1)); !errors.Is(err, av.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestAnArgumentThatAnotherProcessDeclaredIsValidAtOnce(t *testing.T) {
	dir := newStore(t, "domain: custom\ntools: {ping: {}}")
	agent, steward := must(av.Open(t.Context(), dir)), must(av.Open(t.Context(), dir))
	defer agent.Close()
	defer steward.Close()
	ping := av.Proposal{Actor: "a", Kind: "ping", Args: av.Args{"host": "x"}}
	if _, err := agent.Propose(t.Context(), ping); !errors.Is(err, av.ErrInvalid) {
		t.Fatalf("before it is declared: %v", err)
	}
	must(steward.ApplyPolicy(t.Context(), av.Policy{YAML: "domain: custom\ntools: {ping: {args: {host: name}}}"}))
	if d, err := agent.Propose(t.Context(), ping); !d.Allowed() {
		t.Errorf("got %s, %v", d.Code, err)
	}
}
