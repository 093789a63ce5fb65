package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// replayer decides Events again, and goes on from what was recorded whatever it finds.
type replayer struct {
	domains []*kernel.Domain
	trail   *history.Trail
	state   kernel.State
	// unable is why nothing more can be decided. The trail still goes on.
	unable error
}

// replayAfter returns the replayer that is ready for the Event after one.
func (l *Log) replayAfter(ctx context.Context, seq int64) (*replayer, error) {
	trail, err := l.trailTo(ctx, seq)
	if err != nil {
		return nil, err
	}
	r := &replayer{domains: l.Domains, trail: trail, state: kernel.NewState(l.Domains...)}
	r.apply(trail.Mark().State())
	return r, nil
}

func (r *replayer) apply(changes []kernel.Change) {
	if r.unable != nil {
		return
	}
	next, err := r.state.Apply(changes)
	if err == nil {
		r.state = next
	} else if r.unable = ledger.CheckDomain(policyIn(changes), r.domains); r.unable == nil {
		r.unable = fmt.Errorf("this release cannot use the recorded policy: %w", err)
	}
}

func policyIn(changes []kernel.Change) kernel.Value {
	if i := slices.IndexFunc(changes, func(c kernel.Change) bool { return c.Key == kernel.PolicyKey }); i >= 0 {
		return changes[i].Value
	}
	return kernel.Value{}
}

// reducer is kernel.Reduce, or one that also looks on.
type reducer func(kernel.State, kernel.Action) (kernel.Transition, *kernel.Rejection)

// decide moves State on past an Event, and says how the reducer's decision differs from it, if it does.
func (r *replayer) decide(e *kernel.Event, reduce reducer) (difference string) {
	if e.Action.Seq == 1 {
		r.unable = ledger.CheckDomain(policyIn(e.Changes), r.domains)
	}
	if e.Erased == nil && r.unable == nil {
		t := outcome(r.state, e.Action, reduce)
		if difference = differs(e, t); difference == "" {
			r.state = t.State
			return ""
		}
	}
	r.apply(e.Changes)
	return difference
}

// outcome gives a Rejection as the Transition that changes nothing.
func outcome(s kernel.State, a kernel.Action, reduce reducer) kernel.Transition {
	t, rejection := reduce(s, a)
	if rejection != nil {
		return kernel.Transition{State: s, Decision: kernel.Deny, Verdicts: rejection.Verdicts}
	}
	return t
}

func differs(e *kernel.Event, t kernel.Transition) string {
	// A value has one encoding, so equal parts are equal bytes, and nothing needs hashing.
	if slices.Equal(e.Verdicts, t.Verdicts) && slices.Equal(e.Changes, t.Changes) {
		return ""
	}
	again := kernel.Event{Action: e.Action, Verdicts: t.Verdicts, Changes: t.Changes, Previous: e.Previous}
	was, now := e.Verdicts[0], t.Verdicts[0]
	switch again.Seal(); {
	case again.Hash == e.Hash: // a Law's text that is not UTF-8 was mended as it was recorded
		return ""
	case was.Decision == now.Decision && was.Code == now.Code:
		return "the reducer gives the recorded decision, but other Verdicts or State changes"
	}
	return fmt.Sprintf("it records %s (%s), but the reducer gives %s (%s)", was.Decision, was.Code, now.Decision, now.Code)
}

// blame returns the Fault for an Event that came out differently, and that the trail has yet to take in.
func (r *replayer) blame(e *kernel.Event, difference string) *Fault {
	policy, rules := r.trail.Get(kernel.PolicyKey).Value, r.trail.Get(kernel.RulesKey).Value
	if e.Action.Seq == 1 {
		policy, rules = e.Action.Args.Get("policy"), e.Action.Args
	}
	if revision := rules.Get("revision"); revision.Exists() && revision.Int() != kernel.RevisionOf(policy, r.domains) {
		return faultf(e.Action.Seq, RulesAmended, "%s; the log says that revision %s of the rules decided it, and it is unproven until release %s has verified it",
			difference, revision, rules.Get("release").Text())
	}
	return faultf(e.Action.Seq, NotReproduced, "%s", difference)
}
