package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// maxBody holds the largest policy, or the largest findings, as JSON.
	maxBody = 64 << 20
	// patience is how long either side waits for the other, which may be suspended.
	patience = 10 * time.Second
)

// holder is a ledger that this process holds and serves.
type holder struct {
	*ledger.Ledger
	dir    string
	server *http.Server

	// answering is held for reading until an answer is sent, so that closing
	// never leaves a caller without the decision that was recorded for it.
	answering sync.RWMutex
	closing   bool
	release   func() error
}

func hold(dir string, opts ledger.Options) (*holder, error) {
	l, err := ledger.Open(dir, opts)
	if err != nil {
		return nil, err
	}
	listener, err := listen(dir)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("serving the store's socket: %w", err), l.Close())
	}
	h := &holder{Ledger: l, dir: dir}
	closed := make(chan struct{})
	h.release = sync.OnceValue(func() error { close(closed); return h.stop() })
	mux := http.NewServeMux()
	route(h, mux, submitPath, func(ctx context.Context, s submission) (ledger.Answer, error) {
		if s.Revision != kernel.Revision {
			return ledger.Answer{}, fmt.Errorf("the process that holds the store has revision %d of the rules, and this one %d; restart the older", kernel.Revision, s.Revision)
		}
		return l.Submit(ctx, s.Request)
	})
	route(h, mux, readPath, l.Read)
	route(h, mux, eventsPath, func(ctx context.Context, s span) ([][]byte, error) { return l.Events(ctx, s.From, s.To) })
	route(h, mux, summaryPath, func(ctx context.Context, _ struct{}) (ledger.Summary, error) { return l.Summary(ctx) })
	h.server = &http.Server{Handler: mux, ReadHeaderTimeout: patience, ErrorLog: log.New(io.Discard, "", 0)}
	go h.server.Serve(listener) //nolint:errcheck // it ends when Close closes the listener
	go func() {
		// A store that has failed must not keep others out once the disk is mended.
		select {
		case <-l.Failed():
			_ = h.release() // Close returns the same error
		case <-closed:
		}
	}()
	return h, nil
}

func route[In, Out any](h *holder, mux *http.ServeMux, path string, call func(context.Context, In) (Out, error)) {
	mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		var in In
		err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxBody), &in)

		h.answering.RLock()
		defer h.answering.RUnlock()
		var out any
		if h.closing {
			err = ledger.ErrClosed
		} else if err == nil {
			out, err = call(r.Context(), in)
		}
		status := http.StatusOK
		if err != nil {
			out, status = failureOf(err), http.StatusUnprocessableEntity
		}
		reply(w, status, out)
	})
}

// reply drops its errors: a caller that gets no answer asks again with the same id.
func reply(w http.ResponseWriter, status int, out any) {
	body, _ := json.Marshal(out, wire, jsontext.AllowInvalidUTF8(true))
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(patience))
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body)
	_ = control.Flush()
}

func (h *holder) Close() error { return h.release() }

// stop ends the serving before it gives up the lock, so the next holder's socket is safe from it.
func (h *holder) stop() error {
	h.answering.Lock()
	h.closing = true
	h.answering.Unlock()
	return errors.Join(h.server.Close(), removeSocket(h.dir), h.Ledger.Close())
}
