package api

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	// maxTrips lets one call be decided while the one before is committed.
	maxTrips = 2
	// maxShared is as many bytes as several callers send together. It is far below
	// any limit on a call, so that nobody is refused for another's size.
	maxShared = 512 << 10
)

// shuttle takes the Requests of all who are waiting in one call, since a call costs
// more than a decision does. Nobody waits for company.
type shuttle struct {
	mu      sync.Mutex
	waiting []*rider
	trips   int
}

// rider is one caller's Requests.
type rider struct {
	reqs  []ledger.Request
	trip  *trip // once it has boarded
	alone bool  // a call that it shared was refused
	left  bool

	done    chan struct{}
	answers []ledger.Answer
	err     error
}

// trip is one call. It is cancelled when all its riders have given up.
type trip struct {
	riders []*rider
	reqs   []ledger.Request
	gone   int
	cancel func()
}

// Submit implements Backend.
func (c *Client) Submit(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	s, r := &c.shuttle, &rider{reqs: reqs, done: make(chan struct{})}
	s.mu.Lock()
	if s.waiting = append(s.waiting, r); s.trips < maxTrips {
		s.trips++
		go s.drive(c.submit)
	}
	s.mu.Unlock()
	select {
	case <-r.done:
		return r.answers, r.err
	case <-ctx.Done():
		return nil, s.leave(ctx, r)
	}
}

// leave gives up a rider's place, and says what it can know.
func (s *shuttle) leave(ctx context.Context, r *rider) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.left = true; r.trip == nil {
		s.waiting = slices.DeleteFunc(s.waiting, func(other *rider) bool { return other == r })
		return ctx.Err()
	}
	if r.trip.gone++; r.trip.gone == len(r.trip.riders) {
		r.trip.cancel()
	}
	return ledger.Unknown(context.Cause(ctx))
}

// drive makes trips until nobody is waiting.
func (s *shuttle) drive(submit func(context.Context, []ledger.Request) ([]ledger.Answer, error)) {
	for {
		ctx, cancel := context.WithCancel(context.Background())
		t := &trip{cancel: cancel}
		if !s.board(t) {
			cancel()
			return
		}
		answers, err := submit(ctx, t.reqs)
		if cancel(); errors.Is(err, errSilent) {
			s.turnAway(fmt.Errorf("%w: %w", ledger.ErrUnavailable, errSilent))
		} else if unconnected(err) {
			s.turnAway(err)
		} else if len(t.riders) > 1 && malformed(err) {
			s.separate(t)
			continue
		}
		for _, r := range t.riders {
			if r.err = err; err == nil {
				r.answers, answers = answers[:len(r.reqs):len(r.reqs)], answers[len(r.reqs):]
			}
			close(r.done)
		}
	}
}

// board fills a trip, or reports that there is no need for one.
func (s *shuttle) board(t *trip) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		s.trips--
		return false
	}
	t.reqs = make([]ledger.Request, 0, min(len(s.waiting), MaxRequests))
	size, ids := 0, make(map[string]bool, cap(t.reqs))
	for _, r := range s.waiting {
		// A retry must find its first try in the store, so it cannot be in the same call.
		again := slices.ContainsFunc(r.reqs, func(req ledger.Request) bool { return ids[req.Action.ID] })
		for i := range r.reqs {
			ids[r.reqs[i].Action.ID], size = true, size+r.reqs[i].Size()
		}
		if t.riders != nil && (again || r.alone || t.riders[0].alone || size > maxShared || len(t.reqs)+len(r.reqs) > MaxRequests) {
			break
		}
		r.trip, t.riders, t.reqs = t, append(t.riders, r), append(t.reqs, r.reqs...)
	}
	s.waiting = slices.Delete(s.waiting, 0, len(t.riders))
	return true
}

// malformed reports whether a call was refused whole for something in it, so that nothing was recorded.
func malformed(err error) bool {
	return (errors.Is(err, ledger.ErrInvalid) || errors.Is(err, ErrTooLarge)) && !errors.Is(err, ledger.ErrUnknown)
}

// separate gives each of a trip's riders a call of its own, so that only the one at fault is refused.
func (s *shuttle) separate(t *trip) {
	s.mu.Lock()
	defer s.mu.Unlock()
	staying := slices.DeleteFunc(t.riders, func(r *rider) bool { return r.left })
	for _, r := range staying {
		r.trip, r.alone = nil, true
	}
	s.waiting = append(staying, s.waiting...)
}

// turnAway spares those who are waiting their own wait for a ledger that cannot be reached.
func (s *shuttle) turnAway(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.waiting {
		r.err = err
		close(r.done)
	}
	s.waiting = nil
}
