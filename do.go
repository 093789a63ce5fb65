package agentvector

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/laws"
)

// ErrDuplicate comes from Do when the Proposal's id was allowed before, so its
// effect is not run again.
var ErrDuplicate = errors.New("this id was already allowed, and its effect is not run twice")

const (
	// A waiting Do looks for the Steward's answer ever less often, since in a cluster each look takes a quorum.
	firstPoll   = 20 * time.Millisecond
	slowestPoll = 500 * time.Millisecond
	// receiptTimeout bounds the recording of a receipt, which outlives the caller's context.
	receiptTimeout = time.Minute
)

// Permit is what an effect is given when its action is allowed.
type Permit struct {
	Decision
	mu   sync.Mutex
	used map[string]any
}

// Used reports what the effect really spent of a meter, in place of the
// Proposal's estimate: a number, or for the meter "money" dollars such as "$0.02".
func (p *Permit) Used(meter string, amount any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used[meter] = amount
}

// DoOption changes what Do does.
type DoOption func(*doing)

type doing struct {
	wait    bool
	waiting func(Decision)
}

// WaitForApproval makes Do wait until an escalation is answered or expires, or
// the context ends. It calls waiting, which may be nil, as the wait begins.
func WaitForApproval(waiting func(Decision)) DoOption {
	return func(d *doing) { d.wait, d.waiting = true, waiting }
}

// Do decides an action, runs its effect at most once and only if it is allowed,
// and records a receipt, even if the effect fails or panics. It returns the
// effect's error, or a *Refusal if the action is denied or still escalated.
func (k *Kernel) Do(ctx context.Context, p Proposal, effect func(context.Context, *Permit) error, opts ...DoOption) (d Decision, err error) {
	if d, err = k.permit(ctx, p, opts); err != nil {
		return d, err
	}
	permit, outcome := &Permit{Decision: d, used: map[string]any{}}, "failed"
	defer func() {
		if failure := k.receipt(ctx, p, permit, outcome); failure != nil {
			err = errors.Join(err, failure)
		}
	}()
	if err = ctx.Err(); err == nil {
		err = effect(ctx, permit)
	}
	if err == nil {
		outcome = "ok"
	}
	return d, err
}

// permit returns no error if the action may run now.
func (k *Kernel) permit(ctx context.Context, p Proposal, opts []DoOption) (d Decision, err error) {
	var how doing
	for _, opt := range opts {
		opt(&how)
	}
	d, err = k.Propose(ctx, p)
	// An escalation that is a duplicate may have been approved, and run, since.
	for err == nil && d.Outcome == Escalate && !d.NotEnforced && (how.wait || d.Duplicate) {
		if err = k.awaitAnswer(ctx, d, how); err != nil {
			return d, err
		}
		// The new id follows from the Event, so a retry of the whole call meets it again.
		d, err = k.settle(ctx, &pending{proposal: p, suffix: fmt.Sprintf("+%d", d.Seq)})
		if err != nil && p.ID != "" {
			d.ID = p.ID // the one to retry with
		}
	}
	if err = d.refusal(err); err != nil {
		return d, err
	}
	if d.Duplicate {
		return d, ErrDuplicate
	}
	return d, nil
}

// awaitAnswer returns nil once it is worth proposing again.
func (k *Kernel) awaitAnswer(ctx context.Context, d Decision, how doing) error {
	wait, _ := laws.Wait(d.Verdicts)
	for pause := firstPoll; ; pause = min(pause*5/4, slowestPoll) {
		view, _, err := k.view(ctx, laws.ApprovalPrefix+d.Approval)
		stage := ""
		if err == nil {
			stage = laws.Stage(view, d.Approval)
		}
		switch {
		case how.wait && (errors.Is(err, ErrUnavailable) || errors.Is(err, ErrBusy)): // a wait outlasts an outage
		case err != nil:
			return err
		case stage == "" && view.Now >= wait.Params.Get("expires").Int() && !d.Duplicate:
			d.Reason = "approval " + d.Approval + " expired with no answer"
			return &Refusal{d}
		case stage != laws.Waiting:
			return nil
		case !how.wait:
			return &Refusal{d}
		case how.waiting != nil:
			how.waiting(d)
			how.waiting = nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (k *Kernel) receipt(ctx context.Context, p Proposal, permit *Permit, outcome string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), receiptTimeout)
	defer cancel()
	permit.mu.Lock()
	used := maps.Clone(permit.used)
	permit.mu.Unlock()
	// One amount that cannot be read must not cost the record of the others.
	var unread error
	for meter, amount := range used {
		if err := intake.CheckAmount(meter, amount); err != nil {
			unread = errors.Join(unread, fmt.Errorf("%w: the receipt was recorded without what Used was given: %w", ErrInvalid, err))
			delete(used, meter)
		}
	}
	args := Args{"permit": permit.Seq, "outcome": outcome}
	if len(used) > 0 {
		args["used"] = used
	}
	d, err := k.Propose(ctx, Proposal{Actor: p.Actor, Kind: laws.ReceiptKind, Args: args, Labels: p.Labels, At: p.At, Principal: p.Principal})
	if errors.Is(err, ErrUnknown) {
		// Not wrapped: to retry the action would be the wrong answer to it.
		return fmt.Errorf("the action was allowed, and its receipt may not have been recorded; it is safe to send that again: %s", err.Error())
	} else if err = d.refusal(err); err != nil {
		return fmt.Errorf("the action was allowed, but its receipt was not recorded: %w", err)
	}
	return unread
}
