package service

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// complainEvery is how often one kind of failure is logged. The metrics count them all.
const complainEvery = time.Second

// metrics need no token, so no label holds an actor, a kind or anything else of a user's.
type metrics struct {
	handler   http.Handler
	decisions [kernel.Allow + 1]prometheus.Counter
	requests  *prometheus.CounterVec
	seconds   *prometheus.HistogramVec

	complained sync.Map // the last time for each code
}

func newMetrics(s *service) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	m := &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}),
		requests: add.NewCounterVec(prometheus.CounterOpts{Name: "av_requests_total", Help: "Requests, by route and by error code or ok."},
			[]string{"route", "code"}),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{Name: "av_request_duration_seconds", Help: "Time to answer, by route.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 2, 15)}, []string{"route"}),
	}
	decisions := add.NewCounterVec(prometheus.CounterOpts{Name: "av_decisions_total", Help: "Decisions recorded for callers of this node."}, []string{"decision"})
	for d := range m.decisions {
		m.decisions[d] = decisions.WithLabelValues(kernel.Decision(d).String())
	}
	gauge := func(name, help string, read func() int64) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("av_events", "Events in this node's log.", func() int64 { return s.ledger.Head().Seq })
	gauge("av_rules_revision", "The revision of the rules that the log last recorded.", func() int64 {
		return s.ledger.State().Get(kernel.RulesKey).Get("revision").Int()
	})
	if n := s.node; n != nil {
		flag := map[bool]int64{true: 1}
		gauge("av_cluster_leading", "1 if this node decides.", func() int64 { return flag[n.Gauges().Leading] })
		gauge("av_cluster_has_leader", "1 if this node knows a leader.", func() int64 { return flag[n.Gauges().HasLeader] })
		gauge("av_cluster_term", "The Raft term, which rises with each election.", func() int64 { return int64(n.Gauges().Term) })
		gauge("av_cluster_voters", "Members with a vote.", func() int64 { return int64(n.Gauges().Voters) })
	}
	return m
}

func (m *metrics) route(pattern string) (observe func(code string, took time.Duration)) {
	seconds := sync.OnceValue(func() prometheus.Observer { return m.seconds.WithLabelValues(pattern) })
	return func(code string, took time.Duration) {
		m.requests.WithLabelValues(pattern, code).Inc()
		seconds().Observe(took.Seconds())
	}
}

// complain logs a failure that is an operator's concern. It leaves out the message
// of one that is the caller's fault, which may quote the proposal.
func (m *metrics) complain(log *slog.Logger, f *api.Failure, route, caller, from string) {
	status := f.Status()
	if status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusConflict {
		return
	}
	if last, ok := m.complained.Load(f.Code); ok && time.Since(last.(time.Time)) < complainEvery {
		return
	}
	m.complained.Store(f.Code, time.Now())
	attrs := []any{"route", route, "status", status, "code", f.Code, "caller", caller, "from", from}
	if status >= http.StatusInternalServerError {
		attrs = append(attrs, "error", f.Message)
	}
	log.Warn("refused a request", attrs...)
}

func (c *call) scrape() error {
	c.patiently()
	c.metrics.handler.ServeHTTP(c.w, c.r)
	return nil
}

// counted counts decisions by whichever way they were asked for.
type counted struct {
	api.Replica
	metrics *metrics
}

func (b counted) Submit(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
	answers, err := b.Replica.Submit(ctx, reqs)
	for i := range answers {
		if a := &answers[i]; a.Refused == nil && !a.Duplicate && !reqs[i].DryRun {
			b.metrics.decisions[a.Event.Decision()].Inc()
		}
	}
	return answers, err
}
