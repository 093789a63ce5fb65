package service

import (
	"context"
	_ "embed"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"strings"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

//go:embed openapi.yaml
var openAPI []byte

// service is what the handlers share.
type service struct {
	replica api.Replica
	// ledger is this machine's copy, which may lag.
	ledger *ledger.Ledger
	node   *cluster.Node // nil for a store that stands alone

	stopping context.Context
	clock    func() time.Time
	log      *slog.Logger
	metrics  *metrics
	ready    readiness
	// Requests that wait by design have room of their own, so that they never keep out a decision.
	prompt, waiting room
	// shells holds a place for each command that is being read, which can take much memory.
	shells chan struct{}
}

func (s *service) prepare(stopping context.Context, opts cluster.Options) {
	s.stopping, s.clock, s.log, s.shells = stopping, opts.Ledger.Clock, opts.Log, make(chan struct{}, 4*runtime.GOMAXPROCS(0))
	s.metrics = newMetrics(s)
	s.replica = counted{s.replica, s.metrics}
}

// access is who may make a call.
type access int

const (
	anyone access = iota
	// proposer is any token, which the ledger checks again as it decides.
	proposer
	// holder is any token, confirmed with the leader. So is a reader.
	holder
	// reader is a Steward or an auditor.
	reader
	// watcher is a reader on this replica's word, for what is most needed when there is no leader.
	watcher
)

type route struct {
	pattern string
	access  access
	waits   bool
	handle  func(*call) error
}

// public is the interface. A test holds openapi.yaml to it.
var public = []route{
	{"POST /v1/decide", proposer, false, (*call).decide},
	{"POST /v1/check", proposer, false, (*call).check},
	{"POST /v1/batch", proposer, false, (*call).batch},
	{"POST /v1/receipts", proposer, false, (*call).receipt},
	{"GET /v1/approvals", reader, false, (*call).approvals},
	{"GET /v1/approvals/{id}", holder, true, (*call).approval},
	{"POST /v1/approvals/{id}/approve", proposer, false, (*call).approve},
	{"POST /v1/approvals/{id}/reject", proposer, false, (*call).reject},
	{"GET /v1/status", reader, false, (*call).status},
	{"GET /v1/state", reader, false, (*call).state},
	{"GET /v1/events", reader, true, (*call).events},
	{"GET /v1/cluster", watcher, false, (*call).cluster},
	{"POST " + evaluationPath, proposer, false, (*call).evaluation},
	{"POST " + evaluationsPath, proposer, false, (*call).evaluations},
	{"GET /.well-known/authzen-configuration", anyone, false, (*call).configuration},
	{"GET /healthz", anyone, false, (*call).health},
	{"GET /readyz", anyone, false, (*call).readiness},
	{"GET /metrics", anyone, false, (*call).scrape},
	{"GET /openapi.yaml", anyone, false, (*call).describe},
}

// call is one request.
type call struct {
	*service
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context

	// These are set unless the route is open to anyone.
	token  string
	caller kernel.Principal
	kernel *agentvector.Kernel
}

// routes returns the interface, for callers whose intake is done in one way.
func (s *service) routes(prepare api.Prepare) *http.ServeMux {
	k := api.NewKernel(s.replica, s.bounded(prepare)).(*agentvector.Kernel)
	mux := http.NewServeMux()
	for _, rt := range append(dialled(s.replica), public...) {
		observe := s.metrics.route(rt.pattern)
		mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, r *http.Request) {
			start, c := time.Now(), &call{service: s, w: w, r: r, ctx: r.Context()}
			if id := r.Header.Get("X-Request-ID"); id != "" {
				w.Header().Set("X-Request-ID", id)
			}
			code := "ok"
			if err := c.serve(rt, k); err != nil {
				code = c.fail(err)
			}
			observe(code, time.Since(start))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Connection", "close")
		api.Fail(w, fmt.Errorf("%w: no route has that method and path; GET /openapi.yaml lists them", api.ErrNotFound))
	})
	return mux
}

func (c *call) serve(rt route, k *agentvector.Kernel) error {
	// A caller with no token keeps no connection, or idle ones could take them all.
	if rt.access == anyone {
		c.w.Header().Set("Connection", "close")
		return rt.handle(c)
	}
	if err := c.authenticate(rt.access == holder || rt.access == reader); err != nil {
		c.w.Header().Set("Connection", "close")
		return err
	}
	if rt.access >= reader && !reads(c.caller) {
		return errNoReader
	}
	room := &c.prompt
	if rt.waits {
		room = &c.waiting
	}
	seat, err := room.enter(c.caller, c.r)
	if err != nil {
		return err
	}
	defer seat.leave()
	c.kernel = k.WithToken(c.token)
	return rt.handle(c)
}

// fail answers with an error, and returns its code.
func (c *call) fail(err error) string {
	f := api.FailureOf(err)
	// The server would otherwise read on, to keep the connection, before it answered.
	if length := c.r.ContentLength; length < 0 || length > smallBody || f.Status() == http.StatusRequestTimeout {
		c.w.Header().Set("Connection", "close")
	}
	if c.ctx.Err() == nil {
		c.metrics.complain(c.log, f, c.r.Pattern, c.caller.Name, c.r.RemoteAddr)
	}
	if strings.HasPrefix(c.r.URL.Path, authzenPrefix) {
		api.Reply(c.w, f.Status(), f.Message) // as AuthZEN has it
	} else {
		api.Reply(c.w, f.Status(), f)
	}
	return f.Code
}

// reply answers with a result, unless there is an error.
func (c *call) reply(out any, err error) error {
	if err == nil {
		api.Reply(c.w, http.StatusOK, out)
	}
	return err
}

// patiently gives a caller a while to take what is written next.
func (c *call) patiently() {
	_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(api.Patience)) // the write will fail too
}

func (c *call) describe() error {
	c.patiently()
	c.w.Header().Set("Content-Type", "application/yaml")
	_, _ = c.w.Write(openAPI)
	return nil
}
