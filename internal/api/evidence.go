package api

import (
	"context"
	"errors"
	"sync"

	"github.com/agentvector/agentvector/internal/ledger"
)

// Evidence reads a store, live or stopped, and never writes to it. It carries on
// when a process takes the store or leaves it.
type Evidence struct {
	dir string

	mu      sync.Mutex
	live    *Client
	stopped *ledger.Store
}

// Examine returns the Evidence in a directory that Locate returned.
func Examine(dir string) *Evidence { return &Evidence{dir: dir} }

// Events is ledger.Store.Events.
func (e *Evidence) Events(ctx context.Context, from, to int64) (ledger.Batch, error) {
	return consult(ctx, e,
		func(c *Client) (ledger.Batch, error) { return c.Events(ctx, from, to) },
		func(s *ledger.Store) (ledger.Batch, error) { return s.Events(from, to) })
}

// Summary is ledger.Store.Summary.
func (e *Evidence) Summary(ctx context.Context) (ledger.Summary, error) {
	return consult(ctx, e, func(c *Client) (ledger.Summary, error) { return c.Summary(ctx) }, (*ledger.Store).Summary)
}

// Mark is ledger.Store.Mark.
func (e *Evidence) Mark(ctx context.Context, upTo int64) ([]byte, error) {
	return consult(ctx, e,
		func(c *Client) (data []byte, err error) {
			err = c.call(ctx, 30*Patience, markPath, upTo, (*raw)(&data))
			return data, err
		},
		func(s *ledger.Store) ([]byte, error) { return s.Mark(upTo) })
}

// Followers is ledger.Store.Followers.
func (e *Evidence) Followers(ctx context.Context, seq int64) ([]int64, error) {
	return consult(ctx, e,
		func(c *Client) (seqs []int64, err error) {
			err = c.Call(ctx, followersPath, seq, &seqs)
			return seqs, err
		},
		func(s *ledger.Store) ([]int64, error) { return s.Followers(seq) })
}

// Forget has the next read look anew. A stopped store is otherwise seen as it was when it was first read.
func (e *Evidence) Forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stopped != nil {
		e.drop()
	}
}

// Close lets go of the store.
func (e *Evidence) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.drop()
	return nil
}

// drop has no error to give: nothing was written.
func (e *Evidence) drop() {
	if e.live != nil {
		_ = e.live.Close()
	} else if e.stopped != nil {
		_ = e.stopped.Close()
	}
	e.live, e.stopped = nil, nil
}

func consult[T any](ctx context.Context, e *Evidence, live func(*Client) (T, error), stopped func(*ledger.Store) (T, error)) (out T, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	try := func() (err error) {
		if e.live == nil && e.stopped == nil {
			if e.live, _ = Connect(ctx, e.dir); e.live == nil {
				if e.stopped, err = ledger.OpenToRead(e.dir); err != nil {
					return err
				}
			}
		}
		if s, read := e.stopped, new(T); s == nil {
			out, err = live(e.live)
		} else if err = s.Guard(func() (err error) { *read, err = stopped(s); return err }); err == nil {
			out = *read
		}
		if err != nil {
			e.drop()
		}
		return err
	}
	err = retry(ctx, func() error {
		if err := ctx.Err(); err != nil {
			return err
		}
		// Only damage is still there when the store is opened again.
		stale := e.stopped != nil
		err := try()
		if stale && err != nil && !errors.Is(err, ledger.ErrLocked) {
			return try()
		}
		return err
	})
	return out, err
}
