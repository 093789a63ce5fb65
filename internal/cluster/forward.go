package cluster

import (
	"context"
	"slices"
	"sync"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	// maxTrips lets one call be decided while the one before is committed.
	maxTrips = 2
	// maxLoad is about as many bytes as one call takes.
	maxLoad = 1 << 20
)

// shuttle is the leader as a follower calls it. It takes the proposals of all who are
// waiting in one call, since a call between nodes costs more than a decision does.
type shuttle struct {
	*api.Client
	ctx context.Context // ends when that node is no longer the leader

	mu      sync.Mutex
	waiting []*rider
	trips   int
}

// rider is one caller's proposals.
type rider struct {
	reqs    []ledger.Request
	done    chan struct{}
	answers []ledger.Answer
	err     error
}

func (s *shuttle) Submit(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
	r := &rider{reqs: reqs, done: make(chan struct{})}
	s.mu.Lock()
	if s.waiting = append(s.waiting, r); s.trips < maxTrips {
		s.trips++
		go s.drive()
	}
	s.mu.Unlock()
	select {
	case <-r.done:
		return r.answers, r.err
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.waiting, r); i >= 0 {
		s.waiting = slices.Delete(s.waiting, i, i+1)
		return nil, ctx.Err()
	}
	return nil, ledger.Unknown(context.Cause(ctx))
}

func (s *shuttle) drive() {
	for riders, reqs := s.board(); riders != nil; riders, reqs = s.board() {
		answers, err := s.Client.Submit(s.ctx, reqs)
		for _, r := range riders {
			if r.err = err; err == nil {
				r.answers, answers = answers[:len(r.reqs):len(r.reqs)], answers[len(r.reqs):]
			}
			close(r.done)
		}
	}
}

// board takes the next riders, or ends the trips if there are none.
func (s *shuttle) board() (riders []*rider, reqs []ledger.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	size, ids := 0, map[string]bool{}
	for _, r := range s.waiting {
		// A retry must find its first try in the store, so it cannot be in the same call.
		again := slices.ContainsFunc(r.reqs, func(req ledger.Request) bool { return ids[req.Action.ID] })
		if riders != nil && (again || size > maxLoad || len(reqs)+len(r.reqs) > api.MaxRequests) {
			break
		}
		for i := range r.reqs {
			a := &r.reqs[i].Action
			ids[a.ID], size = true, size+a.Args.Size()+a.Found.Size()
		}
		riders, reqs = append(riders, r), append(reqs, r.reqs...)
	}
	if s.waiting = slices.Delete(s.waiting, 0, len(riders)); riders == nil {
		s.trips--
	}
	return riders, reqs
}
