package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/vigil"
)

// decide answers for a tool that is about to run, and notes what its receipts will need.
func (g *Guard) decide(ctx context.Context, e *event, policy kernel.Value) (answer, error) {
	actions, err := e.actions(policy)
	if err != nil {
		return unreadable(e, err), nil
	}
	if actions == nil {
		// Bookkeeping is not recorded, unless the agent should have stopped.
		actions = []action{{vigil.ToolKind, agentvector.Args{"tool": e.tool}}}
		if d, err := g.k.Check(ctx, e.proposal(actions[0])); err != nil || !halts(d) {
			return answer{verdict: pass}, err
		}
	}
	if err := g.monitor.report(ctx, g.k, policy); err != nil {
		return answer{}, err
	}
	a, err := g.overlaps.once(ctx, e, actions, func() (answer, error) { return g.judge(ctx, e, actions) })
	if errors.Is(err, agentvector.ErrInvalid) {
		return unreadable(e, err), nil
	}
	if err == nil && (a.verdict == pass || a.verdict == ask) {
		err = g.expect(e, a.permits)
	}
	return a, err
}

func (e *event) proposal(a action) agentvector.Proposal {
	return agentvector.Proposal{Actor: e.actor(), Kind: a.kind, Args: a.args, Labels: e.labels()}
}

// judge proposes a call's actions. Those that would be held back go first, so that a call that
// is not going to run uses up no approval and no budget for the others.
func (g *Guard) judge(ctx context.Context, e *event, actions []action) (answer, error) {
	var first, rest []int
	for i := range actions {
		if len(actions) == 1 {
			rest = append(rest, i)
			break
		}
		switch d, err := g.k.Check(ctx, e.proposal(actions[i])); {
		case err != nil:
			return answer{}, err
		case d.Allowed():
			rest = append(rest, i)
		case d.Outcome == agentvector.Deny:
			first = slices.Insert(first, 0, i)
		default:
			first = append(first, i)
		}
	}
	var permits []permit
	var waiting []agentvector.Decision
	for n, i := range append(first, rest...) {
		if n >= len(first) && waiting != nil && !e.canAsk(waiting) {
			break
		}
		switch d, err := g.propose(ctx, e, i, actions[i]); {
		case err != nil:
			return answer{}, err
		case d.Allowed():
			permits = append(permits, permit{Seq: d.Seq})
		case d.Outcome == agentvector.Escalate && d.Approval != "":
			permits, waiting = append(permits, permit{d.Seq, d.Approval}), append(waiting, d)
		default:
			return denial(d), nil
		}
	}
	a := answer{verdict: pass}
	if waiting != nil {
		a = g.escalation(e, waiting)
	}
	a.permits = permits
	return a, nil
}

// propose decides an action under the id of its call. An id that comes again is decided afresh:
// the first answer may have been acted on, or a Steward may have approved since.
func (g *Guard) propose(ctx context.Context, e *event, index int, a action) (agentvector.Decision, error) {
	p := e.proposal(a)
	if e.call != "" {
		p.ID = fmt.Sprintf("hook-%s-%d", e.callKey(), index)
	}
	d, err := g.k.Propose(ctx, p)
	if d.Duplicate || errors.Is(err, agentvector.ErrIDReused) {
		return g.k.Propose(ctx, e.proposal(a))
	}
	return d, err
}

// admit makes a sub-agent its host's child. The grant's id follows from the child's name, so
// one that was revoked is not granted again. A grant that was refused is tried again.
func (g *Guard) admit(ctx context.Context, e *event) error {
	child := e.actor()
	if _, settled := g.granted.Load(child); settled || child == e.host.Name {
		return nil
	}
	id := "grant-" + digest(child)
	p := agentvector.Proposal{ID: id, Actor: e.host.Name, Kind: "delegation.grant", Args: agentvector.Args{"child": child}, Labels: e.labels()}
	for {
		switch d, err := g.k.Propose(ctx, p); {
		case err != nil:
			return err
		case d.Outcome == agentvector.Allow || has(d, "delegation.taken"):
			g.granted.Store(child, true)
			return nil
		case !d.Duplicate:
			return nil // the child's own actions will be denied
		default:
			p.ID = fmt.Sprintf("%s+%d", id, d.Seq)
		}
	}
}
