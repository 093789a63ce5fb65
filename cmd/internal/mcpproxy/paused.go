package mcpproxy

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
)

// Since 2026-07-28 a server that needs input ends the request, and the client
// repeats it with the answers. That is still one call. Were it decided again, an
// approval would be used up before the call could ever finish.

// inputTime is how long the user has to answer.
const inputTime = 10 * time.Minute

// paused holds the permits of the calls that wait for the client's input.
type paused struct {
	mu    sync.Mutex
	calls []pausedCall
}

type pausedCall struct {
	*permit
	state string // a digest of the server's requestState
	until time.Time
}

// take removes the calls that a test picks, up to a number.
func (p *paused) take(most int, picks func(pausedCall) bool) (taken []*permit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = slices.DeleteFunc(p.calls, func(c pausedCall) bool {
		if len(taken) == most || !picks(c) {
			return false
		}
		taken = append(taken, c.permit)
		return true
	})
	return taken
}

func (p *paused) all() []*permit { return p.take(-1, func(pausedCall) bool { return true }) }

func (r *relay) pause(allowed *permit, state string) {
	r.paused.mu.Lock()
	defer r.paused.mu.Unlock()
	r.paused.calls = append(r.paused.calls, pausedCall{allowed, digest([]byte(state)), time.Now().Add(inputTime)})
}

// resume returns the permit of the call that a request goes on with, if any. It can be had once.
func (r *relay) resume(ctx context.Context, x *exchange, p agentvector.Proposal, call string) (*permit, error) {
	for _, expired := range r.paused.take(-1, func(c pausedCall) bool { return time.Now().After(c.until) }) {
		r.settle(expired, "")
	}
	if x.params["requestState"] == nil && x.params["inputResponses"] == nil {
		return nil, nil
	}
	state := digest([]byte(get[string](x.params, "requestState")))
	taken := r.paused.take(1, func(c pausedCall) bool { return c.call == call && c.state == state })
	if taken == nil {
		return nil, nil
	}
	// There may have been a halt since, or a link may lead elsewhere. The budget has been paid already.
	now, err := r.Kernel.Check(ctx, p)
	denied := !now.Allowed() && slices.ContainsFunc(now.Verdicts, func(v kernel.Verdict) bool {
		return v.Decision == agentvector.Deny && !strings.HasPrefix(v.Code, "resource.")
	})
	if err != nil || denied || now.Action.Found.Digest() != taken[0].Action.Found.Digest() {
		r.settle(taken[0], "")
		return nil, err
	}
	return taken[0], nil
}
