package api

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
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
		if !errors.Is(err, ledger.ErrLocked) && !errors.Is(err, ErrGone) {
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
	Relay
	dir  string
	opts ledger.Options

	current atomic.Pointer[Backend]
	turn    chan struct{} // a lock, for changing current, that a context can give up on
	ended   error         // why there will be no further backend
}

// Attach connects to the store in a directory that Locate returned.
func Attach(ctx context.Context, dir string, opts ledger.Options) (*Conn, error) {
	c := &Conn{dir: dir, opts: opts, turn: make(chan struct{}, 1)}
	c.Relay = c.do
	if err := c.do(ctx, func(context.Context, Backend) error { return nil }); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Conn) do(ctx context.Context, call Call) error {
	return retry(ctx, func() error {
		b, err := c.backend(ctx)
		if err != nil {
			return err
		}
		if err = call(ctx, *b); errors.Is(err, ErrGone) && c.current.CompareAndSwap(b, nil) {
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
	if client, ok := Connect(ctx, c.dir); ok {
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
