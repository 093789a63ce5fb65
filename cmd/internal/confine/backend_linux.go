package confine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/vigil"
)

const reportKind = "observation.report"

func kernelOf(b api.Backend) *agentvector.Kernel { return api.NewKernel(b, nil).(*agentvector.Kernel) }

// vouching is a Backend that marks each Action as coming from the sandbox, for as long as that enforces the policy.
type vouching struct {
	api.Backend
	digest string
	rules  kernel.Value
	// lapsed is set once the sandbox no longer holds all that it was built to.
	lapsed atomic.Bool
}

func (v *vouching) Submit(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
	holds := !v.lapsed.Load()
	if holds && slices.ContainsFunc(reqs, func(r ledger.Request) bool { return r.Policy != v.digest }) {
		policy, err := toolcall.Policy(ctx, kernelOf(v.Backend))
		if err != nil {
			return nil, err
		}
		holds = pathRules(policy) == v.rules
	}
	for i := range reqs {
		if a := &reqs[i].Action; holds {
			a.Found = a.Found.With("confined", v.digest)
		} else if a.Found.Get("confined").Exists() {
			a.Found = a.Found.With("confined", kernel.Value{})
		}
	}
	return v.Backend.Submit(ctx, reqs)
}

// maxAction is more than intake makes of any proposal.
const maxAction = 4 << 20

// restricted is the Backend that a sandbox calls: an agent's, whatever the caller claims.
type restricted struct {
	api.Backend
	// approvals holds the keys of those that were asked for through it.
	approvals sync.Map
}

func forbidden(what string) error {
	return fmt.Errorf("%w: a command under av confine cannot %s; do that outside", ledger.ErrForbidden, what)
}

func (r *restricted) Submit(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
	for i := range reqs {
		a := &reqs[i].Action
		switch root, _, _ := strings.Cut(a.Actor, "::"); {
		case reqs[i].Token != "":
			return nil, forbidden("use a token")
		case root == vigil.Monitor, a.Kind == reportKind, a.Kind == laws.GaugeKind:
			return nil, forbidden("report on the machine")
		case a.Kind == laws.ConfirmKind:
			return nil, forbidden("say that a person approved")
		case a.ID == "":
			return nil, fmt.Errorf("%w: it has no id", ledger.ErrInvalid)
		case a.Args.Size()+a.Found.Size()+a.Labels.Size() > maxAction:
			return nil, fmt.Errorf("%w: %w: an action may have %d MiB", ledger.ErrInvalid, api.ErrTooLarge, maxAction>>20)
		case a.Found.Type() == kernel.MapType && a.Found.Len() > 0:
			a.Found = a.Found.With("resolved", "caller")
		}
	}
	answers, err := r.Backend.Submit(ctx, reqs)
	for _, answer := range answers {
		if answer.Event == nil {
			continue
		}
		if wait, ok := laws.Wait(answer.Event.Verdicts); ok {
			r.approvals.Store(laws.ApprovalPrefix+wait.Params.Get("approval").Text(), nil)
		}
	}
	return answers, err
}

// Read shows the policy, and the sandbox's own approvals.
func (r *restricted) Read(ctx context.Context, prefixes []string) (ledger.Excerpt, error) {
	foreign := func(key string) bool {
		_, own := r.approvals.Load(key)
		return key != kernel.PolicyKey && !own
	}
	if slices.ContainsFunc(prefixes, foreign) {
		return ledger.Excerpt{}, forbidden("read the store")
	}
	x, err := r.Backend.Read(ctx, slices.Compact(slices.Sorted(slices.Values(prefixes))))
	x.Entries = slices.DeleteFunc(x.Entries, func(entry kernel.Change) bool { return foreign(entry.Key) })
	return x, err
}

func (r *restricted) Events(context.Context, int64, int64) (ledger.Batch, error) {
	return nil, forbidden("read the log")
}

func (r *restricted) Unpurged(context.Context, int64) ([]string, error) {
	return nil, forbidden("read the log")
}
