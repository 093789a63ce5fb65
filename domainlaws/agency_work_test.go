package domainlaws_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
)

var workPolicy = sync.OnceValues(func() (kernel.Value, error) {
	return policy.Load(policy.Source{Text: []byte(`
domain: agency
access: {resources: {desk: internal}, tools: {edit: {does: [update], resource: desk}, ship: {does: [update], resource: desk}}}
work: {lease_ttl: 10s, stall: 25s, span: 1h, retries: 2, effects: 2, max_open: 3, max_kept: 6, tools: {edit: lease, ship: effect}}
`)})
})

// shop is a lead, two workers that can each hold one lease, a verifier, a consumer and an outsider.
type shop struct {
	t        rapid.TB
	state    kernel.State
	seq, now int64
}

func newShop(t rapid.TB) *shop {
	resolved, err := workPolicy()
	if err != nil {
		t.Fatal(err)
	}
	s := &shop{t: t, now: 1000}
	if s.state, err = stateUnder(resolved); err != nil {
		t.Fatal(err)
	}
	var agents []kernel.Value
	for _, name := range []string{"lead", "w1", "w2", "verifier", "consumer", "outsider"} {
		agents = append(agents, kernel.Map("id", name, "supervisor", "boss", "oversight", 3, "concurrency", 1, "tools", []string{"edit", "ship"},
			"delegates_to", kernel.When(name == "lead", []string{"w1", "w2"})))
	}
	s.gives("allowed", steward("boss", "registry.import", "agents", agents, "start", "proactive"))
	return s
}

// try decides an Action, and gives back at once the place that an act takes.
func (s *shop) try(a kernel.Action) (first kernel.Verdict, seq int64) {
	s.seq++
	a.Seq, a.Time = s.seq, s.now
	next, rejection := kernel.Reduce(s.state, a)
	if rejection != nil {
		return rejection.Verdicts[0], a.Seq
	}
	if s.state = next.State; a.Kind == "agency.act" {
		s.try(agent(a.Actor, "receipt", "permit", a.Seq))
	}
	return next.Verdicts[0], a.Seq
}

func (s *shop) gives(want string, a kernel.Action) int64 {
	s.t.Helper()
	got, seq := s.try(a)
	if got.Code != want {
		s.t.Fatalf("%s by %s with %s: got %s, want %s: %s", a.Kind, a.Actor, a.Args, got.Code, want, got.Reason())
	}
	return seq
}

func (s *shop) stage(name string) string {
	return s.state.Get("agency/work/load/" + name).Get("stage").Text()
}

func (s *shop) isAt(name, want string) {
	s.t.Helper()
	if got := s.stage(name); got != want {
		s.t.Fatalf("%s is %s, want %s", name, got, want)
	}
}

func opening(name string, changes ...any) kernel.Action {
	a := agent("lead", "work.open", "workload", name, "goal", "", "workers", []string{"w1", "w2"}, "verifier", "verifier", "consumer", "consumer", "evaluator", checksum("e"))
	for i := 0; i < len(changes); i += 2 {
		a.Args = a.Args.With(changes[i].(string), changes[i+1])
	}
	return a
}

func workStep(actor, verb, name string, args ...any) kernel.Action {
	return agent(actor, "work."+verb, append(args, "workload", name)...)
}

func finding(actor, name, result, word string) kernel.Action {
	return workStep(actor, "verify", name, "result", checksum(result), "evaluator", checksum("e"), "finding", word)
}

func acking(actor, name, result, word string) kernel.Action {
	return workStep(actor, "ack", name, "result", checksum(result), "answer", word)
}

func shipping(actor, name, result string) kernel.Action {
	return agent(actor, "agency.act", "tool", "ship", "workload", name, "result", checksum(result))
}

func (s *shop) emit(name string) {
	s.t.Helper()
	s.gives("allowed", workStep("w1", "result", name, "lease", s.gives("allowed", workStep("w1", "claim", name)), "result", checksum("1")))
}

func TestAContractIsHeldToTheRegistryAndThePolicy(t *testing.T) {
	s := newShop(t)
	s.gives("work.not_delegated", opening("a", "workers", []string{"outsider"}))
	s.gives("work.two_roles", opening("a", "verifier", "w2"))
	s.gives("work.two_roles", opening("a", "consumer", "verifier"))
	s.gives("work.bad_contract", opening("a", "retries", 3))
	s.gives("work.bad_contract", opening("a", "deadline", s.now))
	s.gives("work.bad_contract", opening("a", "deadline", s.now+kernel.Hour+1))
	for _, name := range []string{"a", "b", "c"} {
		s.gives("allowed", opening(name))
	}
	s.gives("work.too_many", opening("d"))
	s.gives("work.evaluator_changed", opening("d", "supersedes", "a", "evaluator", checksum("f")))
	s.gives("allowed", opening("d", "supersedes", "a"))
	s.isAt("a", "SUPERSEDED")
	s.gives("work.taken", opening("a"))
	s.gives("work.not_yours", workStep("outsider", "claim", "b"))
	s.gives("work.not_yours", workStep("w1", "kill", "b"))
	s.gives("allowed", agent("lead", "delegation.grant", "child", "lead::aide", "kinds", []string{"agency.act"}))
	s.gives("work.not_yours", workStep("lead::aide", "kill", "b"))
	for _, name := range []string{"b", "c", "d"} {
		s.gives("allowed", workStep("lead", "kill", name))
	}
	s.gives("allowed", opening("e"))
	s.gives("allowed", opening("f"))
	s.gives("work.too_many", opening("g"))

	s.gives("allowed", steward("boss", "registry.import", "agents", []kernel.Value{kernel.Map("id", "lead", "supervisor", "boss", "oversight", 3)}))
	s.gives("work.not_delegated", workStep("w1", "claim", "e"))
}

func TestALeaseLapsesWithoutProgress(t *testing.T) {
	s := newShop(t)
	s.gives("allowed", opening("a"))
	s.gives("allowed", opening("b", "deadline", s.now+40_000))
	old := s.gives("allowed", workStep("w1", "claim", "a"))
	s.gives("work.too_many", workStep("w1", "claim", "b"))
	for range 2 {
		s.now += 9000
		s.gives("allowed", workStep("w1", "heartbeat", "a", "lease", old))
	}
	s.now += 6999
	s.gives("work.no_progress", workStep("w1", "heartbeat", "a", "lease", old))
	s.gives("work.wrong_stage", workStep("w2", "claim", "a"))
	s.now++
	s.gives("work.stale_lease", workStep("w1", "checkpoint", "a", "lease", old, "state", checksum("1")))

	// The same agent's new lease does not revive its old one, and budgets run on across leases.
	edit := func(lease int64) kernel.Action {
		return agent("w1", "agency.act", "tool", "edit", "workload", "a", "lease", lease)
	}
	lease := s.gives("allowed", workStep("w1", "claim", "a"))
	s.gives("work.stale_lease", edit(old))
	s.gives("work.unbound", agent("w1", "agency.act", "tool", "edit"))
	s.gives("allowed", edit(lease))
	s.gives("allowed", workStep("w1", "checkpoint", "a", "lease", lease, "state", checksum("1")))
	s.gives("work.no_progress", workStep("w1", "checkpoint", "a", "lease", lease, "state", checksum("1")))
	s.gives("allowed", workStep("w1", "release", "a", "lease", lease))
	lease = s.gives("allowed", workStep("w1", "claim", "a"))
	s.gives("allowed", edit(lease))
	s.gives("work.exhausted", edit(lease))
	s.now += 10_000
	s.gives("work.exhausted", workStep("w2", "claim", "a"))

	lease = s.gives("allowed", workStep("w1", "claim", "b"))
	s.now += 5000
	s.gives("work.stale_lease", workStep("w1", "result", "b", "lease", lease, "result", checksum("1")))
	s.gives("work.overdue", workStep("w2", "claim", "b"))
}

func TestAProducerCannotJudgeItsResultThroughOthers(t *testing.T) {
	s := newShop(t)
	s.gives("allowed", opening("a"))
	s.gives("allowed", agent("w1", "delegation.grant", "child", "w1::aide"))
	s.emit("a")
	through := func(a kernel.Action) kernel.Action {
		a.Principal = kernel.Principal{Name: "w1::aide", Roles: []string{kernel.Agent, kernel.Gateway}}
		return a
	}
	s.gives("lifecycle.own_candidate", finding("w1::aide", "a", "1", "pass"))
	s.gives("lifecycle.own_candidate", through(finding("verifier", "a", "1", "pass")))
	s.gives("lifecycle.not_named", finding("w2", "a", "1", "pass"))
	s.gives("lifecycle.not_on_trial", finding("verifier", "a", "2", "pass"))
	s.gives("agency.needs_human", workStep("lead", "kill", "a"))

	s.gives("allowed", finding("verifier", "a", "1", "unknown"))
	s.gives("work.wrong_stage", acking("consumer", "a", "1", "accept"))
	s.gives("allowed", workStep("lead", "retry", "a", "note", "the test rig is back"))
	s.emit("a")
	s.gives("allowed", finding("verifier", "a", "1", "pass"))
	s.gives("lifecycle.own_candidate", through(acking("consumer", "a", "1", "accept")))
	s.gives("lifecycle.not_named", acking("verifier", "a", "1", "accept"))

	// A pass does not carry over to the next attempt.
	s.gives("allowed", acking("consumer", "a", "1", "hold"))
	s.gives("allowed", workStep("lead", "retry", "a", "note", ""))
	s.emit("a")
	s.gives("lifecycle.unverified", acking("consumer", "a", "1", "accept"))
	s.gives("allowed", finding("verifier", "a", "1", "fail"))
	s.isAt("a", "KILLED")
	s.gives("work.unaccepted", opening("b", "parent", "a"))
}

func TestAResultHasOneEffectUnderAnyWorkload(t *testing.T) {
	s := newShop(t)
	for _, name := range []string{"a", "b"} {
		s.gives("allowed", opening(name))
		s.emit(name)
		s.gives("allowed", finding("verifier", name, "1", "pass"))
		s.gives("allowed", acking("consumer", name, "1", "accept"))
	}
	s.gives("work.not_yours", shipping("w1", "a", "1"))
	s.gives("work.unaccepted", shipping("consumer", "a", "2"))
	s.gives("allowed", shipping("consumer", "a", "1"))
	s.gives("allowed", workStep("consumer", "close", "a"))
	s.now += 10_000 * 24 * kernel.Hour
	s.gives("allowed", opening("c", "parent", "a"))
	s.gives("work.duplicate_effect", shipping("consumer", "b", "1"))
}

// Whatever is proposed in whatever order, an effect follows a pass and an accept, and the counts match the workloads.
func TestNoOrderOfStepsShortCutsTheTrial(t *testing.T) {
	shipped := 0
	rapid.Check(t, func(t *rapid.T) {
		s, leases := newShop(t), map[string]int64{}
		trail, effects := map[string]string{}, map[string]bool{}
		for range 60 {
			name, worker, result := pick(t, "workload", "a", "b"), pick(t, "worker", "w1", "w1", "w1", "w2"), pick(t, "result", "1", "1", "1", "2")
			next := map[string]kernel.Action{
				"": opening(name), "READY": workStep(worker, "claim", name), "HOLD": workStep("lead", "retry", name, "note", ""),
				"CLAIMED":        workStep(worker, "result", name, "lease", max(leases[name], 1), "result", checksum(result)),
				"RESULT_EMITTED": finding("verifier", name, result, pick(t, "finding", "pass", "pass", "pass", "unknown", "fail")),
				"VERIFYING":      acking("consumer", name, result, pick(t, "answer", "accept", "accept", "accept", "hold", "reject")),
				"CONSUMED":       shipping("consumer", name, result),
				"close":          workStep("lead", "close", name), "kill": workStep("lead", "kill", name),
			}
			due := s.stage(name)
			a, ok := next[pick(t, "step", due, due, due, due, due, due, "READY", "READY", "CLAIMED", "RESULT_EMITTED", "VERIFYING", "CONSUMED", "close", "kill")]
			if s.now += pick[int64](t, "wait", 0, 0, 0, 0, 0, 0, 0, 10_000); !ok {
				continue
			}
			v, seq := s.try(a)
			if v.Decision != kernel.Allow {
				continue
			}
			trail[name] += fmt.Sprintf(" %s%s:%s", a.Args.Get("finding").Text(), a.Args.Get("answer").Text(), result)
			switch a.Kind {
			case "work.claim":
				leases[name] = seq
			case "agency.act":
				if shipped++; effects[result] || !strings.HasSuffix(trail[name], fmt.Sprintf(" :%[1]s pass:%[1]s accept:%[1]s :%[1]s", result)) {
					t.Fatalf("%s had an effect after%s", name, trail[name])
				}
				effects[result] = true
			}
			var open, leased, slots int64
			for _, w := range s.state.Scan("agency/work/load/") {
				if w.Get("workers").Exists() {
					open++
				}
				if w.Get("lease").Get("until").Int() > s.now {
					leased++
				}
			}
			for range s.state.At(s.now).Scan("agency/work/slot/") {
				slots++
			}
			if counted := s.state.Get("agency/work/owner/lead").Get("open").Int(); counted != open || slots != leased {
				t.Fatalf("%d are open and %d counted; %d are leased and %d slots taken", open, counted, leased, slots)
			}
		}
	})
	if shipped == 0 && !testing.Short() {
		t.Error("no history reached an effect")
	}
}
