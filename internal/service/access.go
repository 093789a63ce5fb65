package service

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// What a room holds at once. One caller may take half, so that it cannot keep out the rest.
const (
	maxRequests = 2048
	maxBytes    = 64 << 20
	// smallBody is as much as is not counted, since the number of requests bounds it.
	smallBody = 16 << 10
)

// guessEvery is how often the leader is asked about tokens that this replica lacks.
const guessEvery = 100 * time.Millisecond

var (
	errNoToken  = fmt.Errorf("%w: send one as Authorization: Bearer TOKEN; a Steward makes one with av token create", ledger.ErrUnauthenticated)
	errNoReader = fmt.Errorf("%w: to read this needs the role steward or auditor", ledger.ErrForbidden)
	errFull     = api.FailureOf(fmt.Errorf("%w: too many requests are under way; try again", ledger.ErrBusy))
)

// authenticate finds who holds the request's token. This replica's word is enough to
// let a proposal in. A token that it lacks may be new, so the leader is asked then.
func (c *call) authenticate(confirm bool) error {
	scheme, token, _ := strings.Cut(c.r.Header.Get("Authorization"), " ")
	if c.token = strings.TrimSpace(token); !strings.EqualFold(scheme, "Bearer") || c.token == "" {
		return errNoToken
	}
	if !ledger.IsToken(c.token) {
		return ledger.ErrNotAToken
	}
	key, known := ledger.CredentialKey(c.token), false
	if c.caller, known = c.ledger.State().At(c.clock().UnixMilli()).Principal(key); known && !confirm {
		return nil
	}
	if !known && c.node != nil {
		// All who guess wait for the same moment, and so share one Raft entry.
		time.Sleep(time.Until(time.Now().Truncate(guessEvery).Add(guessEvery)))
	}
	x, err := c.replica.Read(c.ctx, []string{key})
	if err != nil {
		return err
	}
	if c.caller, known = x.View().Principal(key); !known {
		return ledger.ErrBadToken
	}
	return nil
}

// reads reports whether a caller may see what others have done.
func reads(p kernel.Principal) bool { return p.Has(kernel.Steward) || p.Has(kernel.Auditor) }

// owns reports whether a caller may see an approval.
func owns(p kernel.Principal, approval kernel.Value) bool {
	return reads(p) || approval.Get("proposer").Text() == p.Name || approval.Get("actor").Text() == p.Name
}

type load struct{ requests, bytes int }

// room bounds the requests under way, and the bytes of their bodies.
type room struct {
	mu    sync.Mutex
	total load
	each  map[string]load
}

// seat is one request's part of a room.
type seat struct {
	io.ReadCloser // its body
	room          *room
	caller        string
	exempt        bool // a Steward must get through to halt a flood
	held          load
}

func (m *room) enter(caller kernel.Principal, r *http.Request) (*seat, error) {
	s := &seat{ReadCloser: r.Body, room: m, caller: caller.Name, exempt: caller.Has(kernel.Steward)}
	if r.ContentLength < 0 || r.ContentLength > smallBody {
		r.Body = s
	}
	return s, s.take(load{requests: 1})
}

// Read counts bytes as they come, so a caller that only promises many holds no room.
func (s *seat) Read(p []byte) (int, error) {
	n, err := s.ReadCloser.Read(p)
	if full := s.take(load{bytes: n}); full != nil {
		return 0, full
	}
	return n, err
}

func (s *seat) leave() { _ = s.take(load{-s.held.requests, -s.held.bytes}) }

func (s *seat) take(more load) error {
	m := s.room
	m.mu.Lock()
	defer m.mu.Unlock()
	total, own := m.total.plus(more), m.each[s.caller].plus(more)
	if !s.exempt && (more.requests > 0 && (total.requests > maxRequests || own.requests > maxRequests/2) ||
		more.bytes > 0 && (total.bytes > maxBytes || own.bytes > maxBytes/2)) {
		return errFull
	}
	if m.each == nil {
		m.each = map[string]load{}
	}
	if m.total, m.each[s.caller], s.held = total, own, s.held.plus(more); own == (load{}) {
		delete(m.each, s.caller)
	}
	return nil
}

func (a load) plus(b load) load { return load{a.requests + b.requests, a.bytes + b.bytes} }
