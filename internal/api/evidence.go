package api

import (
	"context"
	"errors"

	"github.com/agentvector/agentvector/internal/ledger"
)

// Evidence reads the store in a directory that Locate returned, live or
// stopped, and never writes to it. It takes a stopped store's lock for one call
// at a time, so a slow reader keeps no agent waiting.
type Evidence string

// Events is ledger.Store.Events.
func (e Evidence) Events(ctx context.Context, from, to int64) ([][]byte, error) {
	return consult(ctx, string(e),
		func(c *Client) ([][]byte, error) { return c.Events(ctx, from, to) },
		func(s *ledger.Store) ([][]byte, error) { return s.Events(from, to) })
}

// Summary is ledger.Store.Summary.
func (e Evidence) Summary(ctx context.Context) (ledger.Summary, error) {
	return consult(ctx, string(e),
		func(c *Client) (ledger.Summary, error) { return c.Summary(ctx) },
		(*ledger.Store).Summary)
}

func consult[T any](ctx context.Context, dir string, live func(*Client) (T, error), stopped func(*ledger.Store) (T, error)) (out T, err error) {
	err = retry(ctx, func() (err error) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if c, ok := Connect(ctx, dir); ok {
			out, err = live(c)
			return errors.Join(err, c.Close())
		}
		s, err := ledger.OpenToRead(dir)
		if err != nil {
			return err
		}
		out, err = stopped(s)
		return errors.Join(err, s.Close())
	})
	return out, err
}
