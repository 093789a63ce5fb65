package api

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentvector/agentvector/internal/ledger"
)

// Call is one try at a Backend.
type Call func(context.Context, Backend) error

// Relay finds a call its way to a ledger, on as many tries as it sees fit. With
// a Close it is a Backend.
type Relay func(context.Context, Call) error

// Submit needs an id in each Request, by which it can safely try again.
func (r Relay) Submit(ctx context.Context, reqs []ledger.Request) (answers []ledger.Answer, err error) {
	var doubt error
	err = r(ctx, func(ctx context.Context, b Backend) (err error) {
		if answers, err = b.Submit(ctx, reqs); errors.Is(err, ledger.ErrUnknown) {
			doubt = err
			for i := range reqs {
				reqs[i].Fresh = false
			}
		}
		return err
	})
	// That a later try recorded nothing says nothing of the earlier.
	if err != nil && doubt != nil {
		if ctx.Err() != nil {
			return nil, ledger.Unknown(context.Cause(ctx))
		}
		return nil, doubt
	}
	for i, a := range answers {
		if doubt != nil && errors.Is(a.Refused, ledger.ErrUnauthenticated) {
			answers[i].Refused = ledger.Unknown(errors.New("the token was revoked between two tries"))
		}
	}
	return answers, err
}

// Read implements Backend.
func (r Relay) Read(ctx context.Context, prefixes []string) (x ledger.Excerpt, err error) {
	err = r(ctx, func(ctx context.Context, b Backend) (err error) { x, err = b.Read(ctx, prefixes); return err })
	return x, err
}

// Events implements Backend.
func (r Relay) Events(ctx context.Context, from, to int64) (page ledger.Batch, err error) {
	err = r(ctx, func(ctx context.Context, b Backend) (err error) { page, err = b.Events(ctx, from, to); return err })
	return page, err
}

// Unpurged implements Backend.
func (r Relay) Unpurged(ctx context.Context, seq int64) (names []string, err error) {
	err = r(ctx, func(ctx context.Context, b Backend) (err error) { names, err = b.Unpurged(ctx, seq); return err })
	return names, err
}

// Passing reports whether another try, later or elsewhere, may fare better.
func Passing(err error) bool {
	_, unheard := errors.AsType[unanswered](err)
	return unheard || errors.Is(err, ledger.ErrUnknown) || errors.Is(err, ledger.ErrUnavailable) || errors.Is(err, ledger.ErrFailed)
}

// Unheard returns the error to give up with. A read that had no answer changed nothing.
func Unheard(err error) error {
	if errors.Is(err, ledger.ErrUnknown) || errors.Is(err, ledger.ErrUnavailable) || errors.Is(err, ledger.ErrBusy) {
		return err
	}
	return fmt.Errorf("%w: %w", ledger.ErrUnavailable, err)
}
