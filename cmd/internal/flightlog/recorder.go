package flightlog

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/flight"
)

// round is how many Actions share a sync.
const round = 500

// recorder writes Actions to the store. After its first error it does nothing.
type recorder struct {
	ctx            context.Context
	ledger         *ledger.Ledger
	policy, labels kernel.Value
	waiting        []ledger.Request
	breaches       audits.Breaches
	err            error
}

func (r *recorder) action(at int64, actor, kind string, args kernel.Value) kernel.Action {
	return kernel.Action{Time: at, Actor: actor, Principal: kernel.Principal{Name: actor, Roles: []string{kernel.Agent}}, Kind: kind, Args: args, Labels: r.labels}
}

// source is who the log speaks as, so that the policy of a live flight serves for its log too.
func (r *recorder) source() string {
	return r.policy.Get("observation").Get("readings").Get("telemetry").Get("sources").Texts()[0]
}

func (r *recorder) record(a kernel.Action) {
	fingerprint := sha256.Sum256(kernel.Map("actor", a.Actor, "args", a.Args, "kind", a.Kind).Encode())
	if r.waiting = append(r.waiting, ledger.Request{Action: a, Fingerprint: fingerprint}); len(r.waiting) == round {
		r.flush()
	}
}

func (r *recorder) flush() {
	requests := r.waiting
	if r.waiting = nil; r.err != nil || requests == nil {
		return
	}
	var answers []ledger.Answer
	if answers, r.err = r.ledger.Submit(r.ctx, requests); r.ctx.Err() != nil {
		r.err = r.ctx.Err()
		return
	}
	for _, answer := range answers {
		if r.err = answer.Refused; r.err != nil {
			return
		}
		if e := answer.Event; e.Action.Kind == flight.TelemetryKind && e.Decision() != kernel.Allow {
			r.err = fmt.Errorf("the policy does not take the log's telemetry, whose readings must all have one source: %s [%s]", e.Verdicts[0].Reason(), e.Verdicts[0].Code)
			return
		}
		r.breaches.See(answer.Event)
	}
}

// try returns the Verdicts that an Action would get next, and records nothing.
func (r *recorder) try(a kernel.Action) []kernel.Verdict {
	r.flush()
	a.Seq = r.ledger.Head().Seq + 1
	t, rejection := kernel.Reduce(r.ledger.State(), a)
	if rejection != nil {
		return rejection.Verdicts
	}
	return t.Verdicts
}
