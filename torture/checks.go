package main

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

const (
	// drift is how far an Event's time may be from the true one. Every skew is days.
	drift       = 30 * time.Second
	searchLimit = 2 * time.Minute

	dropped = "answers dropped on their way to the Go client"
	retried = "unknown, and found recorded by a retry"
)

// counts are how often each thing happened.
type counts map[string]int

// check holds the history to the stopped nodes' logs. If the run ended early, a member may lag.
func (r *run) check(finished bool) {
	events, seen := r.checkReplicas(finished), counts{}
	logged := r.checkIDs(events)
	for _, c := range r.history.calls {
		r.checkCall(c, logged[c.id], seen)
	}
	r.checkSpending(events, seen)
	r.checkLinearizable(r.history.operations(logged))

	seen["reads"], seen["Events"] = len(r.history.reads), len(events)
	seen[dropped] = int(r.load.passed.Load() / loseEvery)
	// A check of something that never happened could not have failed.
	for _, what := range []string{"answered", "duplicates", "reads", "refunds", "resets", "over the pool", "over the window", "approvals used", dropped, retried} {
		if seen[what] == 0 && finished && len(r.faults) == len(faults) {
			r.failf("coverage", "the run counted 0 %s", what)
		}
	}
	for _, what := range slices.Sorted(maps.Keys(seen)) {
		fmt.Printf("%7d %s\n", seen[what], what)
	}
	fmt.Printf("%s in all; without a quorum, the slowest answer took %s\n", r.history.now().Round(time.Second), r.history.slowestRefusal.Round(time.Millisecond))
}

// checkReplicas replays every store that was not forked on purpose, and returns the longest log.
func (r *run) checkReplicas(finished bool) (events []kernel.Event) {
	logs := map[*node]*replay.Log{}
	longest := new(replay.Log)
	for _, n := range r.nodes {
		if n.said("DATA RACE")+n.said("panic") > 0 { // which a later kill would hide
			r.failf("errors", "%s has logged a panic or a data race", n)
		}
		if n.forked || n.cmd == nil {
			continue
		}
		log, err := replay.Store(r.ctx, n.Store)
		if err == nil {
			defer log.Close()
			_, err = r.verify(log, r.upgrades)
		}
		if err != nil {
			r.failf("replay", "%s: %v", n, err)
		} else if logs[n] = log; log.Head.Seq > longest.Head.Seq {
			longest = log
		}
	}
	if longest.Head.Seq == 0 {
		r.fatalf("no replica has a log")
	}
	for e, err := range longest.Events(r.ctx, 1, longest.Head.Seq) {
		r.must(err)
		events = append(events, *e)
	}
	for n, log := range logs {
		if log.Head != events[log.Head.Seq-1].Head() || finished && slices.Contains(r.members, n) && log.Head != longest.Head {
			r.failf("replay", "%s ends at %v, and another at %v", n, log.Head, longest.Head)
		}
	}
	// Each pass holds the Events of one revision to the byte, so together they hold them all.
	var replayed []int64
	for upgrades := range r.upgrades + 1 {
		replayed = append(replayed, revision(upgrades))
		if amended, err := r.verify(longest, upgrades); err != nil {
			r.failf("replay", "under revision %d: %v", revision(upgrades), err)
		} else if finished && r.upgrades > 0 && !amended {
			r.failf("coverage", "revision %d reproduces the whole log, so no upgrade changed a Verdict", revision(upgrades))
		}
	}
	for _, e := range events {
		if recorded := e.Action.Args.Get("revision"); recorded.Exists() && !slices.Contains(replayed, recorded.Int()) {
			r.failf("replay", "Event %d records the revision %s, which no node had", e.Action.Seq, recorded)
		}
	}
	return events
}

func (r *run) verify(log *replay.Log, upgrades int) (amended bool, err error) {
	log.Domains = rules(upgrades)
	_, err = log.Verify(r.ctx)
	if f, ok := errors.AsType[*replay.Fault](err); ok && f.Kind == replay.RulesAmended {
		return true, nil
	}
	return false, err
}

// checkIDs wants each Event to be a caller's, once, and in order of time. It returns them by id.
func (r *run) checkIDs(events []kernel.Event) map[string]*kernel.Event {
	asked, logged := map[string]bool{}, map[string]*kernel.Event{}
	for _, c := range r.history.calls {
		asked[c.id] = true
	}
	for i := range events {
		a := &events[i].Action
		if i > 0 && a.Time < events[i-1].Action.Time {
			r.failf("time", "Event %d is %d ms before the one that it follows", a.Seq, events[i-1].Action.Time-a.Time)
		}
		if at := r.history.since(a.Time); at < -drift || at > r.history.now()+drift {
			r.failf("time", "Event %d has the time %s", a.Seq, kernel.FormatTime(a.Time))
		}
		switch first := logged[a.ID]; {
		case strings.HasPrefix(a.Kind, "kernel."), events[i].Erased != nil:
		case first != nil:
			r.failf("once", "%s is both Event %d and Event %d", a.ID, first.Action.Seq, a.Seq)
		case !asked[a.ID]:
			r.failf("once", "no caller knows the id %q of Event %d", a.ID, a.Seq)
		default:
			logged[a.ID] = &events[i]
		}
	}
	return logged
}

// checkCall holds all that was said of one id to its Event, if it has one.
func (r *run) checkCall(c *call, e *kernel.Event, seen counts) {
	answers, doubts, fresh := c.with(answered), c.with(unknown), 0
	for _, o := range answers {
		if d := o.decision; e == nil || d.Seq != e.Action.Seq || d.Hash != e.Hash || d.Outcome != e.Decision() {
			r.failf("lost", "%s was answered with Event %d, %.12s, which is not the log's first for that id", c, d.Seq, d.Hash)
		}
		if o.decision.Duplicate {
			seen["duplicates"]++
		} else {
			fresh++
		}
	}
	if fresh > 1 {
		r.failf("once", "%s had %d answers that were not marked duplicate", c, fresh)
	}
	if e != nil && fresh == 0 && len(doubts) == 0 {
		r.failf("refused", "%s is Event %d, but each try was either not recorded or a duplicate", c, e.Action.Seq)
	}
	first, wasAnswered := c.firstAnswer()
	if e != nil && wasAnswered {
		if at := r.history.since(e.Action.Time); at < c.began()-drift || at > first.back+drift {
			r.failf("time", "%s was decided from %s to %s into the run, but Event %d says %s", c, c.began(), first.back, e.Action.Seq, at)
		}
	}
	switch {
	case wasAnswered && len(doubts) > 0 && fresh == 0:
		seen[retried]++
		fallthrough
	case wasAnswered:
		seen["answered"]++
	case len(doubts) == 0:
		seen["not recorded, and given up"]++
	case e == nil:
		seen["unknown, given up, and absent"]++
	default:
		seen["unknown, given up, and in the log"]++
	}
}

// checkSpending adds up the log's own Actions, without the model or State.
func (r *run) checkSpending(events []kernel.Event, seen counts) {
	var pool, window int64
	held, granted := map[int64]int64{}, map[string]bool{}
	for _, e := range events {
		a, amount := e.Action, e.Action.Args.Get("amount").Int()
		if e.Decision() != kernel.Allow {
			if e.Verdicts[0].Code == overBudget {
				seen["over the "+input{kind: a.Kind}.object()]++
			}
			continue
		}
		switch a.Kind {
		case draw:
			pool, held[a.Seq] = pool+amount, amount
		case tick:
			window += amount
		case receipt:
			if permit := a.Args.Get("permit").Int(); held[permit] > 0 {
				pool -= held[permit] - a.Args.Get("used").Get("credits").Int()
				delete(held, permit)
				seen["refunds"]++
			}
		case reset:
			pool, held = 0, map[int64]int64{}
			seen["resets"]++
		case approve:
			granted[a.Args.Get("approval").Text()] = true
		case deploy:
			approval := e.Verdicts[0].Params.Get("approval").Text()
			if !granted[approval] {
				r.failf("approvals", "Event %d uses the approval %q, which was used before or never given", a.Seq, approval)
			}
			delete(granted, approval)
			seen["approvals used"]++
		case kernel.UpgradeKind:
			seen["changes of revision"]++
		}
		if a.Kind == draw && pool > poolLimit || a.Kind == tick && window > windowLimit {
			r.failf("budgets", "Event %d takes the pool to %d of %d, and the window to %d of %d", a.Seq, pool, poolLimit, window, windowLimit)
		}
	}
}

func (r *run) checkLinearizable(ops []porcupine.Operation) {
	for object, part := range byObject(ops) {
		switch porcupine.CheckOperationsTimeout(model, part, searchLimit) {
		case porcupine.Unknown:
			r.failf("undecided", "Porcupine had no answer for %s in %s", object, searchLimit)
		case porcupine.Illegal:
			_, info := porcupine.CheckOperationsVerbose(model, part, searchLimit)
			page := filepath.Join(r.dir, object+".html")
			r.must(porcupine.VisualizePath(model, info, page))
			r.failf("linearizable", "no order explains the %d calls about %s; see %s", len(part), object, page)
		}
	}
}
