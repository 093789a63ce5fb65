package console

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// terms are what the page sends with an answer or an order.
type terms struct {
	Note string `json:"note"`
	// TTL asks for a standing approval as well.
	TTL string `json:"ttl"`
	// Actor is whom to halt or resume, and is empty for everyone.
	Actor    string `json:"actor"`
	Standing int64  `json:"standing"`
}

// leases are the lives that the page offers a standing approval.
var leases = []string{"1h", "8h", "24h"}

func stale(format string, args ...any) error {
	return &api.Failure{Code: "stale", Message: fmt.Sprintf(format, args...)}
}

func (c *call) waiting() ([]laws.Approval, error) {
	entries, err := c.k.State(c.ctx, laws.ApprovalPrefix)
	return laws.Approvals(kernel.ViewOf(entries, 0)), err // State has left out those that expired
}

// approval returns the request that the path names, unless somebody has answered it.
func (c *call) approval() (any, error) { return c.request() }

func (c *call) request() (request, error) {
	open, err := c.waiting()
	if err != nil {
		return request{}, err
	}
	i := slices.IndexFunc(open, func(a laws.Approval) bool { return strconv.FormatInt(a.Seq, 10) == c.r.PathValue("seq") })
	if i < 0 {
		return request{}, stale("that request no longer waits: it was answered, or has expired")
	}
	e, err := c.entry(open[i].Seq)
	if err != nil {
		return request{}, err
	}
	words, err := c.words()
	return requestOf(words, e, open[i].Expires), err
}

func (c *call) answer() (any, error) {
	var t terms
	if err := decode(c.r, &t); err != nil {
		return nil, err
	}
	r, err := c.request()
	switch verb, id := c.r.PathValue("verb"), c.r.PathValue("seq"); {
	case err != nil:
		return nil, err
	case verb == "reject":
		return recorded(c.k.Reject(c.ctx, id, t.Note))
	case verb != "approve":
		return nil, api.ErrNotFound
	case r.Erased:
		return nil, stale("what it asks for was erased, so it can only be rejected")
	case t.TTL == "":
		return recorded(c.k.Approve(c.ctx, id, t.Note))
	case !slices.Contains(leases, t.TTL) || r.Like == nil:
		return nil, fmt.Errorf("%w: it cannot be approved for that long; approve it once", agentvector.ErrInvalid)
	default:
		// This takes it off the queue, which a standing approval does only when the agent tries again.
		if _, err := recorded(c.k.Approve(c.ctx, id, t.Note)); err != nil {
			return nil, err
		}
	}
	var patterns []any
	for _, l := range r.Like {
		patterns = append(patterns, filled(agentvector.Args{"code": l.Code, "cause": l.Cause, "what": l.What}))
	}
	out, err := recorded(c.k.Command(c.ctx, laws.AllowKind, filled(agentvector.Args{"like": patterns, "ttl": t.TTL, "actor": r.Actor, "note": t.Note})))
	if err != nil {
		err = fmt.Errorf("it is approved once, but not for longer: %w", err)
	}
	return out, err
}

func (c *call) order() (any, error) {
	var t terms
	if err := decode(c.r, &t); err != nil {
		return nil, err
	}
	switch c.r.PathValue("verb") {
	case "halt":
		return recorded(c.k.Halt(c.ctx, t.Actor, t.Note))
	case "resume":
		return recorded(c.k.Resume(c.ctx, t.Actor, t.Note))
	case "disallow":
		return recorded(c.k.Command(c.ctx, laws.DisallowKind, filled(agentvector.Args{"standing": t.Standing, "note": t.Note})))
	case "enforce":
		return recorded(c.k.Command(c.ctx, laws.ObserveKind, filled(agentvector.Args{"note": t.Note})))
	}
	return nil, api.ErrNotFound
}

// filled leaves out the arguments that are empty.
func filled(args agentvector.Args) agentvector.Args {
	for key, v := range args {
		if text, ok := v.(string); ok && text == "" {
			delete(args, key)
		}
	}
	return args
}

// recorded is the answer to a Steward's command.
func recorded(d agentvector.Decision, err error) (any, error) {
	if _, refused := errors.AsType[*agentvector.Refusal](err); refused {
		return nil, stale("%s", d.Reason)
	}
	return map[string]int64{"seq": d.Seq}, err
}
