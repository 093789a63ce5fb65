package api

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/agentvector/agentvector/internal/ledger"
)

// maxWait is how long to wait for a store that is locked and not served. A
// holder is in that state only while it opens or closes.
const maxWait = time.Minute

// retry repeats a step for as long as the store is between holders.
func retry(ctx context.Context, step func() error) error {
	var deadline time.Time
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := step()
		if !errors.Is(err, ledger.ErrLocked) && !errors.Is(err, errGone) {
			return err
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(maxWait)
		} else if time.Now().After(deadline) {
			return fmt.Errorf("no answer from the store for %s: %w", maxWait, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause + rand.N(pause)):
		}
	}
}

// Conn is a Backend for a store, whoever holds it. It calls the holder if there
// is one, and otherwise becomes it, at first or when the holder leaves.
type Conn struct {
	dir  string
	opts ledger.Options

	current atomic.Pointer[Backend]
	turn    chan struct{} // a lock, for changing current, that a context can give up on
	ended   error         // why there will be no further backend
}

// Attach connects to the store in a directory that Locate returned.
func Attach(ctx context.Context, dir string, opts ledger.Options) (*Conn, error) {
	c := &Conn{dir: dir, opts: opts, turn: make(chan struct{}, 1)}
	if err := c.do(ctx, func(Backend) error { return nil }); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Conn) do(ctx context.Context, call func(Backend) error) error {
	return retry(ctx, func() error {
		b, err := c.backend(ctx)
		if err != nil {
			return err
		}
		if err = call(*b); errors.Is(err, errGone) && c.current.CompareAndSwap(b, nil) {
			_ = (*b).Close() // a client has nothing to fail at
		}
		return err
	})
}

func (c *Conn) backend(ctx context.Context) (*Backend, error) {
	if b := c.current.Load(); b != nil {
		return b, nil
	}
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c.ended != nil {
		return nil, c.ended
	}
	if b := c.current.Load(); b != nil {
		return b, nil
	}
	var b Backend
	if client, ok := connect(ctx, c.dir); ok {
		b = client
	} else if holder, err := hold(c.dir, c.opts); err == nil {
		b = holder
	} else {
		// Each try on a failing disk costs memory for good, so there is only one.
		if errors.Is(err, ledger.ErrFailed) {
			c.ended = err
		}
		return nil, err
	}
	c.current.Store(&b)
	return &b, nil
}

// settled are the errors that say for themselves what was recorded.
var settled = []error{ledger.ErrUnknown, ledger.ErrInvalid, ledger.ErrIDReused, ledger.ErrStale}

// Submit needs an id in the Request, by which it can safely ask a second holder.
func (c *Conn) Submit(ctx context.Context, req ledger.Request) (a ledger.Answer, err error) {
	fresh, sent := req.Fresh, false
	err = c.do(ctx, func(b Backend) (err error) {
		a, err = b.Submit(ctx, req)
		if _, remote := b.(*client); remote && (errors.Is(err, errGone) || errors.Is(err, errSilent) || ctx.Err() != nil) {
			req.Fresh, sent = false, true
		}
		return err
	})
	if err != nil && sent && !slices.ContainsFunc(settled, func(kind error) bool { return errors.Is(err, kind) }) {
		err = ledger.Unknown(req.Action.ID, err)
	}
	// Only our own first try can have used a fresh id, and its answer reached nobody.
	a.Duplicate = a.Duplicate && !fresh
	return a, err
}

// Read implements Backend.
func (c *Conn) Read(ctx context.Context, prefixes []string) (x ledger.Excerpt, err error) {
	err = c.do(ctx, func(b Backend) (err error) { x, err = b.Read(ctx, prefixes); return err })
	return x, err
}

// Events implements Backend.
func (c *Conn) Events(ctx context.Context, from, to int64) (page [][]byte, err error) {
	err = c.do(ctx, func(b Backend) (err error) { page, err = b.Events(ctx, from, to); return err })
	return page, err
}

// Summary implements Backend.
func (c *Conn) Summary(ctx context.Context) (sum ledger.Summary, err error) {
	err = c.do(ctx, func(b Backend) (err error) { sum, err = b.Summary(ctx); return err })
	return sum, err
}

// Close releases the store, if this process holds it, for another to take over.
func (c *Conn) Close() error {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	c.ended = ledger.ErrClosed
	if b := c.current.Swap(nil); b != nil {
		return (*b).Close()
	}
	return nil
}
