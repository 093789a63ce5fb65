package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// same fails the run unless the same proposals end at the same hashes, whatever decides them.
func same(scratch string) {
	r := race(scratch, unlessShort(40, 4))
	endings := []ending{r.reduced(), r.ending, r.restarted()}
	endings = append(endings, r.replicated(scratch)...)
	row("path\tEvents\thead\tState")
	for _, e := range endings {
		row("%s\t%d\t%.16s\t%.16s", e.path, e.head.Seq, e.head.Hash.String(), e.state.String())
	}
	check(agree(endings...))
}

// ending is where one path through the code left the log and State.
type ending struct {
	path  string
	head  kernel.Head
	state kernel.Hash
}

func agree(endings ...ending) error {
	var faults []error
	for _, e := range endings[1:] {
		if want := endings[0]; e.head != want.head || e.state != want.state {
			faults = append(faults, fmt.Errorf("the hashes differ: %v, but %v", want, e))
		}
	}
	return errors.Join(faults...)
}

func (e ending) String() string {
	return fmt.Sprintf("%s ends at Event %d with head %s and State %s", e.path, e.head.Seq, e.head.Hash, e.state)
}

// endingOf also holds the State that a ledger decides by to the one that it has stored.
func endingOf(path string, l *ledger.Ledger) ending {
	stored := must(l.Summary(ctx))
	e := ending{path, stored.Head, stored.State}
	check(agree(e, ending{"its memory", l.Head(), kernel.DigestState(l.State().Scan(""))}))
	return e
}

// fixed gives every ledger the same salts and key, and lets a Request state its time.
var fixed = ledger.Options{Domains: domainlaws.All(), Release: "bench", Rehearsal: true, Salt: func(salt []byte) { copy(salt, "a salt for bench") }}

// raced is a log that 64 callers wrote at once. Their race fixes the order, and
// the times, in which the other paths are given the same proposals.
type raced struct {
	ending
	dir   string
	seed  string        // a copy of the store at its first Event
	first kernel.Action // the policy
	turns []turn        // in the order of the log
}

// turn is a proposal after intake, and its Action as the ledger stamped it.
type turn struct {
	request ledger.Request
	stamped kernel.Action
}

// race has each caller go through its proposals some times, and as many again after a restart.
func race(scratch string, laps int) *raced {
	r := &raced{dir: filepath.Join(scratch, "raced"), seed: filepath.Join(scratch, "seed")}
	// The callers share the budget, which runs out, so the order matters.
	text := fmt.Sprintf("domain: vigil\nresource: {budgets: [{name: all, meter: tokens, limit: %d}], degraded_at: 99, gated_at: 100}", 100*laps*900)
	resolved := must(policy.Load(policy.Source{Text: []byte(text), Workspace: newWorkspace(scratch)}))
	in := must(intake.New(resolved))
	l := must(ledger.Create(r.dir, resolved, fixed))
	for e, err := range must(l.Events(ctx, 1, 1)).Events() {
		r.first = must(e, err).Action
	}
	check(l.Close())
	check(os.CopyFS(r.seed, os.DirFS(r.dir)))

	var (
		mu        sync.Mutex
		decisions = map[kernel.Decision]int{}
	)
	for half := range 2 {
		l := must(ledger.Open(r.dir, fixed))
		propose := func(p intake.Proposal) *kernel.Event {
			prepared := must(in.Prepare(ctx, p))
			request := ledger.Request{Action: prepared.Action, Fingerprint: prepared.Fingerprint}
			answer := must(l.Submit(ctx, []ledger.Request{request}))[0]
			check(answer.Refused)
			request.Action.Time = answer.Event.Action.Time
			mu.Lock()
			defer mu.Unlock()
			r.turns = append(r.turns, turn{request, answer.Event.Action})
			decisions[answer.Event.Decision()]++
			return answer.Event
		}
		var wg sync.WaitGroup
		for caller := range 64 {
			wg.Go(func() {
				for n := range laps {
					lap(fmt.Sprint("agent-", caller), half*laps+n, propose)
				}
			})
		}
		wg.Wait()
		r.ending = endingOf("the ledger, 64 callers", l)
		check(l.Close())
	}
	if len(decisions) != 3 {
		log.Panicf("the proposals should be allowed, denied and escalated, and the decisions were %v", decisions)
	}
	slices.SortFunc(r.turns, func(a, b turn) int { return cmp.Compare(a.stamped.Seq, b.stamped.Seq) })
	return r
}

// lap proposes a write, a denied one, a command that escalates, and a model call with its receipt.
func lap(actor string, n int, propose func(intake.Proposal) *kernel.Event) {
	do := func(step, kind string, args map[string]any) *kernel.Event {
		return propose(intake.Proposal{ID: fmt.Sprint(actor, step, n), Actor: actor, Kind: kind, Args: args})
	}
	do("/write/", "file.write", map[string]any{"path": source(int64(n))})
	do("/stray/", "file.write", map[string]any{"path": "/etc/hosts"})
	do("/remove/", "shell.exec", map[string]any{"command": "rm -rf src"})
	if call := do("/call/", "model.call", map[string]any{"tokens": 1000}); call.Decision() == kernel.Allow {
		do("/receipt/", laws.ReceiptKind, map[string]any{"permit": call.Action.Seq, "used": map[string]any{"tokens": 900}})
	}
}

// reduced is the slow path: one Action at a time, with no ledger.
func (r *raced) reduced() ending {
	state, e, _ := kernel.Decide(kernel.NewState(domainlaws.All()...), kernel.Hash{}, r.first)
	for _, t := range r.turns {
		state, e, _ = kernel.Decide(state, e.Hash, t.stamped)
	}
	return ending{"the bare reducer", e.Head(), kernel.DigestState(state.Scan(""))}
}

func (r *raced) restarted() ending {
	l := must(ledger.Open(r.dir, fixed))
	defer l.Close()
	return endingOf("the ledger, restarted", l)
}

// replicated has three nodes decide the proposals anew, in batches that go to each node in turn.
func (r *raced) replicated(scratch string) (endings []ending) {
	dir, opts := must(os.MkdirTemp(scratch, "nodes")), cluster.Options{Ledger: fixed}
	first, address := filepath.Join(dir, "1"), freeAddress()
	check(os.CopyFS(first, os.DirFS(r.seed)))
	check(os.Chmod(first, 0o700))
	must(cluster.Init(first, address, opts))
	members := []*cluster.Node{must(cluster.Start(first, opts))}
	defer func() {
		for _, n := range slices.Backward(members) {
			check(n.Close())
		}
	}()
	await("the first node leads", members[0].Ledger.Leading)
	for _, name := range []string{"2", "3"} {
		must(cluster.Join(ctx, filepath.Join(dir, name), freeAddress(), address, must(os.ReadFile(filepath.Join(first, cluster.KeyFile))), opts))
		members = append(members, must(cluster.Start(filepath.Join(dir, name), opts)))
	}
	await("all three vote", func() bool { return members[0].Gauges().Voters == len(members) })

	head := int64(1)
	for sent, rest := 0, r.turns; len(rest) > 0; sent++ {
		var batch []ledger.Request
		// A receipt waits until its permit has been answered.
		for len(rest) > 0 && len(batch) < 64 && (batch == nil || rest[0].request.Action.Args.Get("permit").Int() <= head) {
			batch, rest = append(batch, rest[0].request), rest[1:]
		}
		await("the cluster decides", func() bool {
			answers, err := members[sent%len(members)].Submit(ctx, batch)
			if api.Passing(err) {
				return false // each has an id, so it can be sent again
			}
			for _, answer := range must(answers, err) {
				head = must(answer.Event, answer.Refused).Action.Seq
			}
			return true
		})
	}
	for i, n := range members {
		await("every node has the whole log", func() bool { return n.Ledger.Head().Seq >= head })
		endings = append(endings, endingOf(fmt.Sprintf("node %d of 3", i+1), n.Ledger))
	}
	return endings
}

func await(what string, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			log.Panic("in a minute, it did not happen that ", what)
		}
	}
}
