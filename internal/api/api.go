// Package api carries a ledger's calls between processes, as HTTP and JSON: over
// a store's unix socket, between the nodes of a cluster, and from Dial to a service.
package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
)

// Backend is a ledger, in this process or another.
type Backend interface {
	Submit(context.Context, []ledger.Request) ([]ledger.Answer, error)
	Read(ctx context.Context, prefixes []string) (ledger.Excerpt, error)
	Events(ctx context.Context, from, to int64) (ledger.Batch, error)
	// Unpurged names the replicas whose files may still hold what was erased up to an Event.
	Unpurged(ctx context.Context, seq int64) ([]string, error)
	Close() error
}

// Replica is a Backend that holds the log itself.
type Replica interface {
	Backend
	Summary(context.Context) (ledger.Summary, error)
	Mark(ctx context.Context, upTo int64) ([]byte, error)
	Followers(ctx context.Context, seq int64) ([]int64, error)
	// Failed is closed when it can serve no longer, and Err says why.
	Failed() <-chan struct{}
	Err() error
}

// Prepare is how a Kernel does intake.
type Prepare func(*intake.Intake, context.Context, intake.Proposal) (intake.Prepared, error)

// NewKernel returns an *agentvector.Kernel for a Backend. That package sets it,
// which keeps the constructor that the service needs out of the public API.
var NewKernel func(Backend, Prepare) any

// The calls, each a POST of JSON. They are no part of the public interface.
const (
	SubmitPath    = "/ledger/submit"
	ReadPath      = "/ledger/read"
	EventsPath    = "/ledger/events"
	UnpurgedPath  = "/ledger/unpurged"
	summaryPath   = "/ledger/summary"
	markPath      = "/ledger/mark"
	followersPath = "/ledger/followers"
	// DialPrefix goes before the first four where a token is needed.
	DialPrefix = "/dial"
)

// findings numbers what intake promises the rules. Raise it when they come to rely
// on a finding that an older intake does not make. A new revision of the rules alone
// leaves it, so that a cluster and its callers can be upgraded one at a time.
const findings = 1

type submission struct {
	Requests few[ledger.Request]
	Findings int
}

// few is a list that is refused as soon as it is too long, since an item of three bytes takes hundreds in memory.
type few[T any] []T

func (f *few[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if err != nil || token.Kind() != '[' {
		return cmp.Or(err, errors.New("not a list"))
	}
	for dec.PeekKind() != ']' {
		if len(*f) == MaxRequests {
			return FailureOf(fmt.Errorf("%w: a list holds at most %d", ErrTooLarge, MaxRequests))
		}
		var item T
		if err := json.UnmarshalDecode(dec, &item); err != nil {
			return err
		}
		*f = append(*f, item)
	}
	_, err = dec.ReadToken()
	return err
}

type answer struct {
	Record    []byte
	Duplicate bool
	Refused   *Failure `json:",omitzero"`
}

// raw is an answer that is sent as it is, and not as JSON.
type raw []byte

const rawType = "application/vnd.agentvector"

type span struct{ From, To int64 }

// wire leaves out of a request its absent Values, which have no JSON.
var wire = json.OmitZeroStructFields(true)
