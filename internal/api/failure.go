package api

import (
	"errors"
	"net/http"

	"github.com/agentvector/agentvector/internal/ledger"
)

// Errors of a request that never reached a ledger.
var (
	ErrTooLarge = errors.New("the request is too large")
	errTimeout  = errors.New("the request took too long to arrive")
	ErrNotFound = errors.New("not found")
)

// Failure is an error on the wire, which keeps what callers tell errors apart by.
type Failure struct {
	Message string `json:"error"`
	Code    string `json:"code"`
	// Cause is the code of a further error that it wraps.
	Cause string `json:"cause,omitempty"`
	// ID is the one to retry with, if the outcome is unknown.
	ID string `json:"id,omitempty"`
}

// failures are in order of weight. The codes are permanent.
var failures = []struct {
	code   string
	err    error
	status int
}{
	{"unknown", ledger.ErrUnknown, http.StatusGatewayTimeout},
	{"too_large", ErrTooLarge, http.StatusRequestEntityTooLarge},
	{"timeout", errTimeout, http.StatusRequestTimeout},
	{"not_found", ErrNotFound, http.StatusNotFound},
	{"invalid", ledger.ErrInvalid, http.StatusBadRequest},
	{"id_reused", ledger.ErrIDReused, http.StatusConflict},
	{"stale", ledger.ErrStale, http.StatusConflict},
	{"unauthenticated", ledger.ErrUnauthenticated, http.StatusUnauthorized},
	{"forbidden", ledger.ErrForbidden, http.StatusForbidden},
	{"overloaded", ledger.ErrBusy, http.StatusTooManyRequests},
	{"unavailable", ledger.ErrUnavailable, http.StatusServiceUnavailable},
	{"failed", ledger.ErrFailed, http.StatusServiceUnavailable},
	{"closed", ledger.ErrClosed, http.StatusServiceUnavailable},
}

const internal = "internal"

// FailureOf returns an error as it is sent.
func FailureOf(err error) *Failure {
	if f, ok := err.(*Failure); ok { //nolint:errorlint // one that is wrapped has more to say
		return f
	}
	f := &Failure{Message: err.Error(), Code: internal}
	for _, kind := range failures {
		if !errors.Is(err, kind.err) {
			continue
		}
		if f.Code != internal {
			f.Cause = kind.code
			break
		}
		f.Code = kind.code
	}
	return f
}

// Status returns the HTTP status that goes with the code.
func (f *Failure) Status() int {
	for _, kind := range failures {
		if kind.code == f.Code {
			return kind.status
		}
	}
	return http.StatusInternalServerError
}

func (f *Failure) Error() string { return f.Message }

func (f *Failure) Unwrap() (kinds []error) {
	for _, kind := range failures {
		if kind.code == f.Code || kind.code == f.Cause {
			kinds = append(kinds, kind.err)
		}
	}
	return kinds
}
