package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	// maxBody holds the largest policy, or the largest findings, as JSON.
	maxBody = 64 << 20
	// MaxRequests is as many as one call may submit.
	MaxRequests = 100
	// Patience is how long either side waits for the other, which may be suspended.
	Patience = 10 * time.Second
)

// Routes serves a Backend's calls.
func Routes(mux *http.ServeMux, b Backend) {
	Route(mux, SubmitPath, func(ctx context.Context, s submission) ([]answer, error) {
		if s.Findings != findings {
			return nil, fmt.Errorf("%w: the ledger's release reads version %d of intake's findings, and the caller's makes %d; upgrade or restart the older", ledger.ErrUnavailable, findings, s.Findings)
		}
		answers, err := b.Submit(ctx, s.Requests)
		out := make([]answer, len(answers))
		for i, a := range answers {
			if out[i] = (answer{Record: a.Record, Duplicate: a.Duplicate}); a.Refused != nil {
				out[i].Refused = FailureOf(a.Refused)
			}
		}
		return out, err
	})
	Route(mux, ReadPath, func(ctx context.Context, prefixes few[string]) (ledger.Excerpt, error) { return b.Read(ctx, prefixes) })
	Route(mux, EventsPath, func(ctx context.Context, s span) (raw, error) {
		batch, err := b.Events(ctx, s.From, s.To)
		return raw(batch), err
	})
	Route(mux, UnpurgedPath, b.Unpurged)
}

// ReplicaRoutes is Routes for callers that may copy the store.
func ReplicaRoutes(mux *http.ServeMux, r Replica) {
	Routes(mux, r)
	Route(mux, summaryPath, func(ctx context.Context, _ struct{}) (ledger.Summary, error) { return r.Summary(ctx) })
	Route(mux, markPath, func(ctx context.Context, upTo int64) (raw, error) { return r.Mark(ctx, upTo) })
	Route(mux, followersPath, r.Followers)
}

// Handler leaves its error for another to answer with.
type Handler func(http.ResponseWriter, *http.Request) error

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		Fail(w, err)
	}
}

// Route serves a function as a Handler, for Client.Call.
func Route[In, Out any](mux *http.ServeMux, path string, call func(context.Context, In) (Out, error)) {
	mux.Handle("POST "+path, Handler(func(w http.ResponseWriter, r *http.Request) error {
		var in In
		if err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxBody), &in); err != nil {
			return BodyError(err)
		}
		out, err := call(r.Context(), in)
		if data, ok := any(out).(raw); ok && err == nil {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(Patience))
			w.Header()["Content-Type"], w.Header()["Content-Length"] = []string{rawType}, []string{strconv.Itoa(len(data))}
			_, _ = w.Write(data) // as in Reply
		} else if err == nil {
			Reply(w, http.StatusOK, out)
		}
		return err
	}))
}

// BodyError says why a request's body could not be read.
func BodyError(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, large.Limit>>20)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return errTimeout
	}
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	return fmt.Errorf("%w: its body cannot be read", ledger.ErrInvalid) // the cause might quote a secret
}

// Fail answers with an error.
func Fail(w http.ResponseWriter, err error) {
	f := FailureOf(err)
	Reply(w, f.Status(), f)
}

// Reply answers with JSON. It drops its errors: a caller that gets no answer asks again with the same id.
func Reply(w http.ResponseWriter, status int, out any) {
	body := buffers.Get().(*bytes.Buffer)
	_ = json.MarshalWrite(body, out, jsontext.AllowInvalidUTF8(true))
	_ = body.WriteByte('\n')
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(Patience))
	h := w.Header()
	h["Content-Type"], h["Content-Length"] = []string{"application/json"}, []string{strconv.Itoa(body.Len())}
	switch status {
	case http.StatusUnauthorized:
		h.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		h.Set("Retry-After", "1")
	}
	w.WriteHeader(status)
	_, _ = body.WriteTo(w)
	if body.Reset(); body.Cap() < 64<<10 {
		buffers.Put(body)
	}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
