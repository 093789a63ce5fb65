package service

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	// maxPolicy holds the largest policy as JSON.
	maxPolicy = 24 << 20
	// maxAction is more than intake makes of any proposal.
	maxAction = 4 << 20
)

type callKey struct{}

// dialled returns the routes of agentvector.Dial: a ledger's own calls, as far as a token reaches.
func dialled(b api.Backend) (routes []route) {
	mux := http.NewServeMux()
	api.Routes(mux, guarded{b})
	for path, who := range map[string]access{api.SubmitPath: proposer, api.ReadPath: holder, api.EventsPath: reader, api.UnpurgedPath: reader} {
		handler, _ := mux.Handler(&http.Request{Method: http.MethodPost, URL: &url.URL{Path: path}})
		routes = append(routes, route{"POST " + api.DialPrefix + path, who, false, func(c *call) error {
			limit := int64(intake.MaxLine)
			if c.caller.Has(kernel.Steward) {
				limit = maxPolicy
			}
			if err := c.limit(limit); err != nil {
				return err
			}
			return handler.(api.Handler)(c.w, c.r.WithContext(context.WithValue(c.ctx, callKey{}, c)))
		}})
	}
	return routes
}

// guarded is a Backend that believes a caller on nothing but its own findings.
type guarded struct{ api.Backend }

func (g guarded) Submit(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
	c := ctx.Value(callKey{}).(*call)
	for i := range reqs {
		a := &reqs[i].Action
		switch {
		case a.ID == "":
			return nil, fmt.Errorf("%w: it has no id", ledger.ErrInvalid)
		case reqs[i].Size() > maxAction && !c.caller.Has(kernel.Steward):
			return nil, fmt.Errorf("%w: %w: an action may have %d MiB", ledger.ErrInvalid, api.ErrTooLarge, maxAction>>20)
		}
		if reqs[i].Token = c.token; a.Found.Type() == kernel.MapType && a.Found.Len() > 0 {
			a.Found = a.Found.With("resolved", "caller")
		}
	}
	return g.Backend.Submit(ctx, reqs)
}

// Read shows an agent what the Go package needs for it: the policy, its own credential and its own approvals.
func (g guarded) Read(ctx context.Context, prefixes []string) (ledger.Excerpt, error) {
	c := ctx.Value(callKey{}).(*call)
	// Each is scanned, so one that is repeated would cost more than the request shows.
	prefixes = slices.Compact(slices.Sorted(slices.Values(prefixes)))
	if reads(c.caller) {
		return g.Backend.Read(ctx, prefixes)
	}
	for _, prefix := range prefixes {
		id, isApproval := strings.CutPrefix(prefix, laws.ApprovalPrefix)
		if prefix != kernel.PolicyKey && prefix != ledger.CredentialKey(c.token) && (!isApproval || id == "") {
			return ledger.Excerpt{}, errNoReader
		}
	}
	x, err := g.Backend.Read(ctx, prefixes)
	x.Entries = slices.DeleteFunc(x.Entries, func(entry kernel.Change) bool {
		return strings.HasPrefix(entry.Key, laws.ApprovalPrefix) && !owns(c.caller, entry.Value)
	})
	return x, err
}
