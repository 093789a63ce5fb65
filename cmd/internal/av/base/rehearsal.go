package base

import (
	"cmp"
	"context"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/kernel"
)

// Rehearsal is a copy of State in memory, on which a command judges a file and keeps nothing.
type Rehearsal struct {
	State kernel.State
	// Seq is the last Event's.
	Seq int64
	// Source says where the policy came from.
	Source string

	intake *intake.Intake
}

// RehearsePolicy begins one from the policy in a file, or with no file from the Domain Law's default.
func (a *App) RehearsePolicy(domain *kernel.Domain, file string) (*Rehearsal, error) {
	resolved, _, err := a.Resolve(domain, file)
	if err != nil {
		return nil, err
	}
	return newRehearsal(domain, []kernel.Change{{Key: kernel.PolicyKey, Value: resolved}}, 1, cmp.Or(file, "the default policy"))
}

// RehearseStore is Rehearse for the store or the service.
func (a *App) RehearseStore(ctx context.Context, domain *kernel.Domain, prefixes ...string) (r *Rehearsal, err error) {
	err = a.Open(ctx, func(k *agentvector.Kernel) (err error) {
		r, err = Rehearse(ctx, k, domain, prefixes...)
		return err
	})
	return r, err
}

// Rehearse begins one from a Kernel's policy, and its entries of State with some prefixes.
func Rehearse(ctx context.Context, k *agentvector.Kernel, domain *kernel.Domain, prefixes ...string) (_ *Rehearsal, err error) {
	// The head is read first, so that the entries have all that came up to it.
	head := kernel.Head{Seq: 1}
	if prefixes != nil {
		head, err = k.Head(ctx)
	}
	entries, failure := Entries(ctx, k, domain, prefixes...)
	if err = cmp.Or(failure, forAuditors(err)); err != nil {
		return nil, err
	}
	return newRehearsal(domain, entries, head.Seq, TheStore)
}

func newRehearsal(domain *kernel.Domain, entries []kernel.Change, seq int64, source string) (*Rehearsal, error) {
	state, err := kernel.NewState(domain).Apply(entries)
	if err != nil {
		return nil, err
	}
	in, err := intake.New(state.Get(kernel.PolicyKey))
	return &Rehearsal{State: state, Seq: seq, Source: source, intake: in}, err
}

// Action returns a Proposal as the next Action, by someone who stands in for its author.
func (r *Rehearsal) Action(ctx context.Context, p intake.Proposal, by kernel.Principal) (kernel.Action, error) {
	p.Actor, p.Principal = by.Name, &by
	prepared, err := r.intake.Prepare(ctx, p)
	r.Seq++
	prepared.Action.Seq = r.Seq
	return prepared.Action, err
}

// Take decides that Action. The error is a *kernel.Rejection if it is not allowed.
func (r *Rehearsal) Take(ctx context.Context, p intake.Proposal, by kernel.Principal) error {
	action, err := r.Action(ctx, p, by)
	if err != nil {
		return err
	}
	t, rejection := kernel.Reduce(r.State, action)
	if rejection != nil {
		return rejection
	}
	r.State = t.State
	return nil
}
