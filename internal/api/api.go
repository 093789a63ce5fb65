// Package api lets every process use a store that only one can hold. The holder
// serves HTTP on the store's unix socket, and the others call it.
package api

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector/internal/ledger"
)

// Backend is a ledger, in this process or another.
type Backend interface {
	Submit(context.Context, ledger.Request) (ledger.Answer, error)
	Read(ctx context.Context, prefixes []string) (ledger.Excerpt, error)
	Events(ctx context.Context, from, to int64) ([][]byte, error)
	Summary(context.Context) (ledger.Summary, error)
	Close() error
}

// The calls, each a POST of JSON. They are private to this package.
const (
	submitPath  = "/ledger/submit"
	readPath    = "/ledger/read"
	eventsPath  = "/ledger/events"
	summaryPath = "/ledger/summary"
)

type submission struct {
	Request ledger.Request
	// Revision is that of the caller's intake, whose findings the holder will judge.
	Revision int
}

type span struct{ From, To int64 }

// wire leaves out absent Values, which have no JSON.
var wire = json.OmitZeroStructFields(true)

// failure is an error on the wire, which keeps what callers tell errors apart by.
type failure struct {
	Message string
	Kinds   []string
}

var errorKinds = map[string]error{
	"closed":    ledger.ErrClosed,
	"failed":    ledger.ErrFailed,
	"invalid":   ledger.ErrInvalid,
	"id_reused": ledger.ErrIDReused,
	"stale":     ledger.ErrStale,
	"unknown":   ledger.ErrUnknown,
}

func failureOf(err error) *failure {
	f := &failure{Message: err.Error()}
	for name, kind := range errorKinds {
		if errors.Is(err, kind) {
			f.Kinds = append(f.Kinds, name)
		}
	}
	return f
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Unwrap() (kinds []error) {
	for _, name := range f.Kinds {
		if kind := errorKinds[name]; kind != nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
