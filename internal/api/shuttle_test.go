package api

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// counter is a ledger that shows the ids of each call, and answers when it is told to, by refusing each with its id.
type counter struct {
	Backend
	calls  chan string
	answer chan struct{}
}

func (c counter) Submit(ctx context.Context, reqs []ledger.Request) (answers []ledger.Answer, _ error) {
	var ids []string
	for _, r := range reqs {
		ids, answers = append(ids, r.Action.ID), append(answers, ledger.Answer{Refused: errors.New(r.Action.ID)})
	}
	c.calls <- strings.Join(ids, " ")
	select {
	case <-c.answer:
	case <-ctx.Done():
	}
	return answers, ctx.Err()
}

func TestWaitingCallersLearnThatNothingWasSent(t *testing.T) {
	s, r := new(shuttle), &rider{reqs: make([]ledger.Request, MaxRequests), done: make(chan struct{})}
	behind := &rider{reqs: r.reqs, done: make(chan struct{})}
	s.waiting, s.trips = []*rider{r, behind}, 1
	s.drive(func(context.Context, []ledger.Request) ([]ledger.Answer, error) {
		return nil, ledger.Unknown(errSilent)
	})
	if !errors.Is(r.err, ledger.ErrUnknown) || !errors.Is(behind.err, ledger.ErrUnavailable) || errors.Is(behind.err, ledger.ErrUnknown) {
		t.Errorf("the one that was sent got %v, and the one behind it %v", r.err, behind.err)
	}
}

func TestOneCallersBadRequestRefusesNoOther(t *testing.T) {
	for name, bad := range map[string][]ledger.Request{
		"cannot be written": {{Token: "\xff"}},
		"cannot be read":    {{Action: kernel.Action{Args: nested(kernel.MaxDepth + 1)}}},
	} {
		far, mux := counter{calls: make(chan string, 10), answer: make(chan struct{})}, http.NewServeMux()
		close(far.answer)
		Routes(mux, far)
		server := httptest.NewServer(mux)
		c := &Client{URL: server.URL, Transport: new(http.Transport), Wait: time.Minute}
		good := func(id string) []ledger.Request { return []ledger.Request{{Action: kernel.Action{ID: id}}} }
		var riders []*rider
		for _, reqs := range [][]ledger.Request{good("a"), bad, good("left"), good("b")} {
			riders = append(riders, &rider{reqs: reqs, done: make(chan struct{})})
		}
		s := &shuttle{waiting: slices.Clone(riders), trips: 1}
		s.drive(func(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
			if len(reqs) > 1 {
				_ = s.leave(ctx, riders[2])
			}
			return c.submit(ctx, reqs)
		})
		server.Close()
		close(far.calls)
		var calls []string
		for ids := range far.calls {
			calls = append(calls, ids)
		}
		if diff := cmp.Diff([]string{"a", "b"}, calls); diff != "" {
			t.Error(name, diff)
		}
		if others := errors.Join(riders[0].err, riders[3].err); others != nil || !errors.Is(riders[1].err, ledger.ErrInvalid) {
			t.Errorf("one that %s got %v, and the others %v", name, riders[1].err, others)
		}
	}
}

func nested(depth int) (v kernel.Value) {
	for range depth {
		v = kernel.Map("in", v)
	}
	return v
}

func TestWaitingCallersShareACall(t *testing.T) {
	far, mux := counter{calls: make(chan string, 10), answer: make(chan struct{})}, http.NewServeMux()
	Routes(mux, far)
	server := httptest.NewServer(mux)
	defer server.Close()
	c := &Client{URL: server.URL, Transport: new(http.Transport), Wait: time.Minute}
	defer c.Close()

	// propose returns once the caller is on a trip or waits for one.
	propose := func(ctx context.Context, id string, size, waiting int) chan error {
		result := make(chan error, 1)
		go func() {
			answers, err := c.Submit(ctx, []ledger.Request{{Action: kernel.Action{ID: id, Args: kernel.Map("pad", strings.Repeat("x", size))}}})
			if err == nil && answers[0].Refused.Error() != id {
				err = errors.New("another's answer")
			}
			result <- err
		}()
		if waiting == 0 {
			<-far.calls
		}
		for n := 0; n < waiting; time.Sleep(time.Millisecond) {
			c.shuttle.mu.Lock()
			n = len(c.shuttle.waiting)
			c.shuttle.mu.Unlock()
		}
		return result
	}
	sent, giveUpSent := context.WithCancel(t.Context())
	unsent, giveUpUnsent := context.WithCancel(t.Context())
	aboard, giveUpAboard := context.WithCancel(t.Context())
	first, second := propose(sent, "first", 0, 0), propose(t.Context(), "second", 0, 0)
	a, left, b := propose(t.Context(), "a", 0, 1), propose(unsent, "left", 0, 2), propose(aboard, "b", 0, 3)
	retry, large := propose(t.Context(), "a", 0, 4), propose(t.Context(), "large", maxShared, 5)

	giveUpUnsent()
	if err := <-left; !errors.Is(err, context.Canceled) || errors.Is(err, ledger.ErrUnknown) {
		t.Errorf("one who left before it was sent: %v", err)
	}
	giveUpSent() // which ends its call, and makes room for the next
	calls := []string{<-far.calls}
	giveUpAboard() // which must not end the call that it shares
	for _, result := range []chan error{first, b} {
		if err := <-result; !errors.Is(err, ledger.ErrUnknown) {
			t.Errorf("one who left after it was sent: %v", err)
		}
	}
	close(far.answer)
	if err := errors.Join(<-second, <-a, <-retry, <-large); err != nil {
		t.Error(err)
	}
	calls = append(calls, <-far.calls, <-far.calls)
	slices.Sort(calls)
	if diff := cmp.Diff([]string{"a", "a b", "large"}, calls); diff != "" {
		t.Error(diff)
	}
}
