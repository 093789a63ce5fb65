package cluster

import (
	"crypto/rand"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/domainlaws"
	loader "github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

// A lease outlasts any slow machine. To end one, the test moves every node's clock.
const ladderPolicy = `
domain: agency
work: {lease_ttl: 10m, tools: {edit: lease, ship: effect}}
access:
  resources: {code: internal}
  tools:
    edit: {does: [update], resource: code}
    ship: {does: [execute], resource: code}
`

func sumOf(words ...any) string { return "sha256:" + kernel.Of(fmt.Sprint(words...)).Digest() }

// ladder is an organisation at work on a cluster. Each Action goes to the next node, with its actor's own token.
type ladder struct {
	*group
	tokens map[string]string
	ahead  atomic.Int64 // how far the nodes' clocks have been moved
	sent   int
	last   ledger.Request
}

func (l *ladder) send(req ledger.Request) ledger.Answer {
	l.t.Helper()
	for l.sent++; l.nodes[l.sent%len(l.nodes)] == nil; {
		l.sent++
	}
	return l.submit(l.sent%len(l.nodes), req)[0]
}

// take proposes an Action with a new id, and returns its Event's number.
func (l *ladder) take(want, actor, kind string, args ...any) int64 {
	l.t.Helper()
	l.last = request(fmt.Sprint("step-", l.sent), actor, kind, kernel.Map(args...))
	l.last.Token = l.tokens[actor]
	e := l.send(l.last).Event
	if got := e.Verdicts[0]; got.Code != want {
		l.t.Fatalf("%s by %s got %s, want %s: %s", kind, actor, got.Code, want, got.Reason())
	}
	return e.Action.Seq
}

// admit is all that a person does. It returns the number of the last such Event.
func (l *ladder) admit() int64 {
	l.tokens = map[string]string{kernel.Steward: must(ledger.StewardKey(vfs.Default, l.dirs[0]))(l.t)}
	var agents []kernel.Value
	for _, name := range []string{"lead", "w1", "w2", "verifier", "consumer"} {
		var digest string
		l.tokens[name], digest = ledger.NewToken(func(secret []byte) { rand.Read(secret) })
		l.take("allowed", kernel.Steward, kernel.IssueKind, "credential", digest, "name", name, "roles", []string{kernel.Agent})
		agents = append(agents, kernel.Map("id", name, "supervisor", "operator", "oversight", 3, "tools", []string{"edit", "ship"},
			"delegates_to", kernel.When(name == "lead", []string{"w1", "w2"})))
	}
	return l.take("allowed", kernel.Steward, "registry.import", "agents", agents, "start", "proactive")
}

// lapse lets every lease run out.
func (l *ladder) lapse() {
	then := time.Now().Add(time.Duration(l.ahead.Add(int64(11*time.Minute))) - time.Minute/2)
	eventually(l.t, "the cluster's time moves on", func() bool { return l.nodes[l.leader()].clock.now().After(then) })
}

// contract is all that a new worker knows, and it has it from a replica.
func (l *ladder) contract(name string) kernel.Value {
	head, replica := l.nodes[l.leader()].Ledger.Head(), l.nodes[slices.IndexFunc(l.nodes, func(n *Node) bool { return n != nil })].Ledger
	eventually(l.t, "the replica catches up", func() bool { return replica.Head().Seq >= head.Seq })
	return replica.State().Get("agency/work/load/" + name)
}

// generation takes one workload from its contract to its one effect (R0), through all that can go wrong (R1).
func (l *ladder) generation(n int, first, second string) {
	name, parent := fmt.Sprint("gen-", n), kernel.When(n > 1, fmt.Sprint("gen-", n-1))
	evaluator, source, runtime := sumOf("evaluator"), sumOf("source", n), sumOf("runtime")
	open := func(want, name string, parent kernel.Value, evaluator string) {
		l.t.Helper()
		l.take(want, "lead", "work.open", "workload", name, "goal", "improve on the parent", "workers", []string{"w1", "w2"},
			"verifier", "verifier", "consumer", "consumer", "evaluator", evaluator, "source", source, "runtime", runtime, "parent", parent)
	}
	step := func(want, actor, kind string, args ...any) int64 {
		l.t.Helper()
		return l.take(want, actor, kind, append(args, "workload", name)...)
	}
	open("work.unknown", name, kernel.Of("never-opened"), evaluator)
	if n > 1 {
		open("work.evaluator_changed", name, parent, sumOf("milder evaluator"))
	}
	open("allowed", name, parent, evaluator)

	// The first worker dies after a checkpoint, and in the second generation so does the cluster's leader.
	old := step("allowed", first, "work.claim")
	step("work.wrong_stage", second, "work.claim")
	l.take("allowed", first, "receipt", "permit", step("allowed", first, agency.ActKind, "tool", "edit", "lease", old), "outcome", "ok")
	step("allowed", first, "work.checkpoint", "lease", old, "state", sumOf("half of", n))
	dead := -1
	if n == 2 {
		dead = l.leader()
		l.crash(dead)
	}
	l.lapse()

	// The second worker's provider fails once. It then goes on from the checkpoint.
	lease := step("allowed", second, "work.claim")
	l.take("allowed", second, "receipt", "permit", step("allowed", second, agency.ActKind, "tool", "edit", "lease", lease), "outcome", "failed")
	step("allowed", second, "work.release", "lease", lease)
	lease = step("allowed", second, "work.claim")
	contract := l.contract(name)
	input := contract.Get("bound").Get("input")
	if got := contract.Get("checkpoint").Text(); got != sumOf("half of", n) || contract.Get("generation").Int() != int64(n) {
		l.t.Fatalf("the new worker finds %s", contract)
	}
	result := sumOf("made from", input.Text(), contract.Get("checkpoint").Text())
	emit := func(want, worker string, lease int64, result, source string, input kernel.Value) {
		l.t.Helper()
		step(want, worker, "work.result", "lease", lease, "result", result, "source", source, "runtime", runtime, "input", input)
	}

	// The first was only slow, and comes back.
	step("work.stale_lease", first, "work.checkpoint", "lease", old, "state", sumOf("late"))
	step("work.stale_lease", first, agency.ActKind, "tool", "edit", "lease", old)
	emit("work.stale_lease", first, old, sumOf("stale", n), source, input)
	emit("work.stale_lease", first, lease, sumOf("stale", n), source, input)

	emit("kernel.bad_args", second, lease, "not a checksum", source, input)
	emit("lifecycle.not_frozen", second, lease, result, sumOf("another source"), input)
	emit("lifecycle.not_frozen", second, lease, result, source, kernel.Of(sumOf("another parent")))
	emit("allowed", second, lease, result, source, input)
	if again := l.send(l.last); !again.Duplicate {
		l.t.Fatal("a result that was sent again with its id was decided again")
	}
	emit("work.stale_lease", second, lease, result, source, input)

	verify := func(want, actor, evaluator, runtime string) {
		l.t.Helper()
		step(want, actor, "work.verify", "result", result, "finding", "pass", "evaluator", evaluator, "source", source, "runtime", runtime, "input", input)
	}
	step("lifecycle.unverified", "consumer", "work.ack", "result", result, "answer", "accept")
	verify("lifecycle.own_candidate", second, evaluator, runtime)
	verify("lifecycle.not_frozen", "verifier", sumOf("milder evaluator"), runtime)
	verify("lifecycle.not_frozen", "verifier", evaluator, sumOf("another runtime"))
	verify("allowed", "verifier", evaluator, runtime)
	open("work.unaccepted", name+"-early-child", kernel.Of(name), evaluator)
	step("work.unaccepted", "consumer", agency.ActKind, "tool", "ship", "result", result)
	step("lifecycle.own_candidate", second, "work.ack", "result", result, "answer", "accept")
	step("allowed", "consumer", "work.ack", "result", result, "answer", "accept")

	// Two copies of the consumer race to ship it, each with an id and a node of its own.
	codes := make(chan string)
	for i := range 2 {
		req := request(fmt.Sprint("ship-", n, "-", i), "consumer", agency.ActKind, kernel.Map("tool", "ship", "workload", name, "result", result))
		req.Token = l.tokens["consumer"]
		go func() {
			code := "no answer"
			defer func() { codes <- code }()
			code = l.submit((dead+1+i)%len(l.nodes), req)[0].Event.Verdicts[0].Code
		}()
	}
	got := []string{<-codes, <-codes}
	if slices.Sort(got); !slices.Equal(got, []string{"allowed", "work.duplicate_effect"}) {
		l.t.Fatalf("the two effects got %v", got)
	}
	step("work.unbound", "consumer", agency.ActKind, "tool", "ship")
	step("allowed", "consumer", "work.close")
	if dead >= 0 {
		l.start(dead)
	}
}

// score is the ladder's measures. All but the first two must be 0.
type score struct {
	Generations, Effects                                                                 int
	DuplicateEffects, UnconsumedResults, UnknownParents, ChangedEvaluators, HumanTouches int
}

// scoreOf works from the Actions that took effect, and from nothing that the module keeps.
func scoreOf(taken []kernel.Action, admitted int64) (s score) {
	var evaluator kernel.Value
	contracts, emitted, accepted := map[string]kernel.Value{}, map[[2]string]bool{}, map[string]string{}
	depth, effects := map[string]int{}, map[string]int{}
	for _, a := range taken {
		name, result := a.Args.Get("workload").Text(), a.Args.Get("result").Text()
		if a.Seq > admitted && (a.Principal.Has(kernel.Steward) || a.Principal.Has("human")) {
			s.HumanTouches++
		}
		if used := a.Args.Get("evaluator"); !evaluator.Exists() {
			evaluator = used
		} else if used.Exists() && used != evaluator {
			s.ChangedEvaluators++
		}
		switch a.Kind {
		case "work.open":
			parent := a.Args.Get("parent").Text()
			if accepted[parent] == "" && (parent != "" || len(contracts) > 0) {
				s.UnknownParents++
			}
			contracts[name], depth[name] = a.Args, depth[parent]+1
		case "work.result":
			if emitted[[2]string{name, result}] = true; a.Args.Get("input").Text() != accepted[contracts[name].Get("parent").Text()] {
				s.UnknownParents++
			}
		case "work.ack":
			if key := [2]string{name, result}; emitted[key] && a.Actor == contracts[name].Get("consumer").Text() && a.Args.Get("answer").Text() == "accept" {
				delete(emitted, key)
				accepted[name], s.Generations = result, max(s.Generations, depth[name])
			}
		case agency.ActKind:
			if a.Args.Get("tool").Text() == "ship" {
				s.Effects++
				if effects[result]++; effects[result] > 1 {
					s.DuplicateEffects++
				}
			}
		}
	}
	s.UnconsumedResults = len(emitted)
	return s
}

// The rungs R0 and R1 of the GEN140 Grimoire's acceptance ladder.
func TestThreeGenerationsOfWorkSurviveTheirFaults(t *testing.T) {
	t.Parallel()
	l, opts := new(ladder), options()
	opts.Ledger.Domains = []*kernel.Domain{domainlaws.Agency}
	opts.Ledger.Clock = func() time.Time { return time.Now().Add(time.Duration(l.ahead.Load())) }
	l.group = newGroupUnder(t, must(loader.Load(loader.Source{Text: []byte(ladderPolicy)}))(t), 3, opts)
	admitted := l.admit()
	l.generation(1, "w1", "w2")
	l.generation(2, "w2", "w1")
	l.generation(3, "w1", "w2")
	l.agree()

	var allowed, proposed []kernel.Action
	for i, n := range l.nodes {
		allowed, proposed = nil, nil
		for _, e := range audit(t, n.Ledger) {
			if proposed = append(proposed, e.Action); e.Decision() == kernel.Allow {
				allowed = append(allowed, e.Action)
			}
		}
		if diff := cmp.Diff(score{Generations: 3, Effects: 3}, scoreOf(allowed, admitted)); diff != "" {
			t.Errorf("the log of node %d scores (-want +got):\n%s", i, diff)
		}
	}

	// Each measure can fail: had every proposal been let through, and had admission ended an Event sooner.
	s := scoreOf(proposed, admitted-1)
	if t.Logf("%d Events. With nothing refused: %+v", len(proposed), s); min(s.DuplicateEffects, s.UnconsumedResults, s.UnknownParents, s.ChangedEvaluators, s.HumanTouches) == 0 {
		t.Errorf("a measure misses its fault: %+v", s)
	}
}
