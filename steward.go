package agentvector

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/laws"
)

// Approve lets the action that an approval is for run once, when it is proposed
// again. Like the other methods of the Steward, it uses the Kernel's token, or else
// the key that Init left in the store, and returns a *Refusal if the kernel denies it. The note may be empty.
func (k *Kernel) Approve(ctx context.Context, approval, note string) (Decision, error) {
	return k.Command(ctx, laws.ApproveKind, Args{"approval": approval, "note": optional(note)})
}

// Reject denies the action that an approval is for, until the approval expires.
// It also takes back an approval that has not been used.
func (k *Kernel) Reject(ctx context.Context, approval, note string) (Decision, error) {
	return k.Command(ctx, laws.RejectKind, Args{"approval": approval, "note": optional(note)})
}

// Halt denies all that an actor proposes but receipts and readings, or all that
// everyone does if the actor is empty.
func (k *Kernel) Halt(ctx context.Context, actor, note string) (Decision, error) {
	return k.Command(ctx, laws.HaltKind, Args{"actor": optional(actor), "note": optional(note)})
}

// Resume lifts the Halt that was given the same actor.
func (k *Kernel) Resume(ctx context.Context, actor, note string) (Decision, error) {
	return k.Command(ctx, laws.ResumeKind, Args{"actor": optional(actor), "note": optional(note)})
}

// Reset forgets a gauge's readings, or a budget's spending: one actor's, or all if the actor is empty.
func (k *Kernel) Reset(ctx context.Context, name, actor string) (Decision, error) {
	return k.Command(ctx, laws.ResetKind, Args{"name": name, "actor": optional(actor)})
}

func optional(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Command takes any Action as the Steward, such as persistence.set or lifecycle.promote.
// docs/laws lists the kinds. One that a trial does not enforce is a Refusal all the same.
func (k *Kernel) Command(ctx context.Context, kind string, args Args) (Decision, error) {
	steward, err := k.steward(ctx)
	if err != nil {
		return Decision{}, err
	}
	d, err := steward.Propose(ctx, Proposal{Kind: kind, Args: args})
	return d, d.unapplied(err)
}

// amend takes an Action of the kernel's own as the Steward.
func (k *Kernel) amend(ctx context.Context, prepare func(actor string) (intake.Prepared, error)) (Decision, error) {
	steward, err := k.steward(ctx)
	if err != nil {
		return Decision{}, err
	}
	actor, err := steward.actor(ctx)
	if err != nil {
		return Decision{}, err
	}
	prepared, err := prepare(actor)
	if err != nil {
		return Decision{}, err
	}
	p := &pending{request: steward.requestFor(prepared)}
	_ = steward.decide(ctx, []*pending{p}) // the error is p's too
	d, err := p.result()
	return d, d.unapplied(err)
}

// steward returns the Kernel with a credential: its own, or else the Steward's key.
func (k *Kernel) steward(ctx context.Context) (*Kernel, error) {
	if k.token != "" {
		return k, nil
	}
	if k.files == nil {
		return nil, ledger.ErrBadToken
	}
	key, err := ledger.StewardKey(k.files, k.dir)
	if err != nil {
		return nil, err
	}
	steward := k.WithToken(key)
	if _, err = steward.actor(ctx); errors.Is(err, ErrUnauthenticated) {
		err = fmt.Errorf("%w: the store's %s is not in force; write another Steward's token into it, or give one with --token-file", ErrUnauthenticated, ledger.KeyFile)
	}
	return steward, err
}
