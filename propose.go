package agentvector

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// roundSize is about as many bytes as ProposeAll hands the ledger at once.
const roundSize = 1 << 20

// Propose decides an action, and returns once the decision is durable. A denial
// is a Decision, not an error. With ErrUnknown, the Decision has the ID to retry with.
func (k *Kernel) Propose(ctx context.Context, p Proposal) (Decision, error) {
	return k.settle(ctx, &pending{proposal: p})
}

// Check says what Propose would decide now, and records and charges nothing. Its
// answer is no permit.
func (k *Kernel) Check(ctx context.Context, p Proposal) (Decision, error) {
	return k.settle(ctx, &pending{proposal: p, dryRun: true})
}

// ProposeAll is Propose for each Proposal in order, with many to one sync. It yields
// one result for each. They are no transaction: one may be denied and the next allowed.
// If the loop ends early, some that it has not seen may have been decided.
func (k *Kernel) ProposeAll(ctx context.Context, proposals []Proposal) iter.Seq2[Decision, error] {
	return func(yield func(Decision, error) bool) {
		var (
			round   []*pending
			size    int
			failure error
		)
		finish := func() bool {
			if k.decide(ctx, round) != nil {
				// To go on would be to decide out of order.
				failure = fmt.Errorf("%w: it was not tried, since one before it has no decision", ErrUnavailable)
			}
			stopped := slices.ContainsFunc(round, func(p *pending) bool { return !yield(p.result()) })
			round, size = round[:0], 0
			return !stopped
		}
		for _, proposal := range proposals {
			p := &pending{proposal: proposal}
			if failure == nil {
				k.prepareOne(ctx, p)
			}
			// An id that comes again must find its first Event in the store.
			a := &p.request.Action
			again := a.ID != "" && slices.ContainsFunc(round, func(q *pending) bool { return q.request.Action.ID == a.ID })
			// So must a deed that is cited, and its receipt.
			again = again || len(round) > 0 && p.cites
			if (again || len(round) == api.MaxRequests || size >= roundSize) && !finish() {
				return
			}
			p.err = cmp.Or(p.err, failure)
			round, size = append(round, p), size+p.request.Size()
		}
		finish()
	}
}

// pending is a Proposal on its way to a Decision.
type pending struct {
	proposal Proposal
	suffix   string // added to the id, after intake has held that to its limit
	dryRun   bool

	request ledger.Request
	target  intake.Target
	cites   bool
	answer  ledger.Answer
	err     error
}

func (k *Kernel) settle(ctx context.Context, p *pending) (Decision, error) {
	k.prepareOne(ctx, p)
	_ = k.decide(ctx, []*pending{p}) // the error is p's too
	return p.result()
}

// prepareOne does intake under the policy that was last seen.
func (k *Kernel) prepareOne(ctx context.Context, p *pending) {
	in := k.intake.Load()
	if in == nil {
		if in, p.err = k.refresh(ctx); p.err != nil {
			return
		}
	}
	if p.proposal.Actor == "" && k.token != "" {
		if p.proposal.Actor, p.err = k.actor(ctx); p.err != nil {
			return
		}
	}
	prepared, err := k.prepare(in, ctx, intake.Proposal(p.proposal))
	if err != nil {
		// Another process may have applied a policy under which it is valid.
		if now, _ := k.refresh(ctx); now != nil && now != in {
			k.prepareOne(ctx, p)
			return
		}
		p.err = cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrInvalid, err))
		return
	}
	switch a := &prepared.Action; {
	case a.ID != "":
		a.ID += p.suffix
	case a.Kind == laws.ReceiptKind: // so that sending it twice charges once
		a.ID = intake.ReceiptID(a.Args.Get("permit").Int())
	default:
		a.ID = p.request.Action.ID // one that was made up for an earlier try
	}
	p.request, p.target, p.err = k.requestFor(prepared), prepared.Target, nil
	p.request.Policy, p.request.DryRun, p.cites = in.Digest, p.dryRun, in.Cites(&prepared.Action)
}

func (k *Kernel) requestFor(p intake.Prepared) ledger.Request {
	req := ledger.Request{Action: p.Action, Fingerprint: p.Fingerprint, Token: k.token}
	if !k.rehearsal {
		rand.Read(req.Call[:])
		if req.Action.ID == "" {
			req.Action.ID, req.Fresh = newID(), true
		}
	}
	return req
}

// decide submits all that are prepared, and has intake done again for any that the
// policy changed under. It returns the ledger's error, which is then each one's.
func (k *Kernel) decide(ctx context.Context, all []*pending) error {
	for {
		requests := make([]ledger.Request, 0, len(all))
		for _, p := range all {
			if p.waiting() {
				requests = append(requests, p.request)
			}
		}
		if len(requests) == 0 {
			return nil
		}
		answers, err := k.backend.Submit(ctx, requests)
		for _, p := range all {
			if p.waiting() && err != nil {
				p.err = err
			} else if p.waiting() {
				p.answer, p.err, answers = answers[0], answers[0].Refused, answers[1:]
			}
		}
		if !slices.ContainsFunc(all, (*pending).stale) {
			return err
		}
		k.intake.Store(nil)
		for _, p := range all {
			if p.stale() {
				k.prepareOne(ctx, p)
			}
		}
	}
}

func (p *pending) waiting() bool { return p.err == nil && p.answer.Event == nil }
func (p *pending) stale() bool   { return errors.Is(p.err, ledger.ErrStale) }

func (p *pending) result() (Decision, error) {
	id := p.request.Action.ID
	switch {
	case errors.Is(p.err, ErrUnknown) && p.dryRun:
		return Decision{}, fmt.Errorf("%w: the ledger did not answer", ErrUnavailable)
	case errors.Is(p.err, ErrUnknown):
		return Decision{ID: id}, fmt.Errorf("%w; retry with the id %q", p.err, id)
	case p.err != nil:
		return Decision{ID: id}, p.err
	}
	d := decisionOf(p.answer.Event)
	if p.dryRun {
		d.DryRun, d.Seq, d.Hash, d.ID, d.Approval = true, 0, kernel.Hash{}, p.proposal.ID, ""
		if wait, ok := laws.Wait(d.Verdicts); ok { // no approval was asked for
			d.Verdicts = slices.DeleteFunc(d.Verdicts, func(v kernel.Verdict) bool { return v == wait })
			d.Reason = d.Verdicts[0].Reason()
		}
		return d, nil
	}
	// A duplicate's path was judged as it was then, and may lead elsewhere now.
	if d.Duplicate = p.answer.Duplicate; d.Allowed() && !d.Duplicate {
		d.Path = SandboxedPath{p.target}
	}
	return d, nil
}

var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// newID begins with the time, so that the id index is written in order.
func newID() string {
	var id [15]byte
	binary.BigEndian.PutUint64(id[:], uint64(time.Now().UnixMilli())<<16)
	rand.Read(id[6:])
	return idEncoding.EncodeToString(id[:])
}
