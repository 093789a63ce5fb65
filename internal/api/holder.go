package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"

	"github.com/agentvector/agentvector/internal/ledger"
)

// Socket serves a store's unix socket, for the process that holds the store.
type Socket struct {
	dir    string
	server *http.Server
}

// Listen serves a Replica's calls, and whatever else the mux has.
func Listen(dir string, r Replica, mux *http.ServeMux) (*Socket, error) {
	listener, err := listen(dir)
	if err != nil {
		return nil, fmt.Errorf("serving the store's socket: %w", err)
	}
	ReplicaRoutes(mux, r)
	s := &Socket{dir, NewServer(mux)}
	go s.server.Serve(listener) //nolint:errcheck // it ends when Close closes the listener
	return s, nil
}

// Close ends the serving. Call it before giving up the store's lock, so that the
// next holder's socket is safe from it.
func (s *Socket) Close() error {
	Shutdown(s.server)
	return removeSocket(s.dir)
}

// NewServer returns a server that no slow or idle caller can tie up for long.
func NewServer(h http.Handler) *http.Server {
	s := &http.Server{
		Handler: h, ReadHeaderTimeout: Patience / 2, ReadTimeout: Patience, IdleTimeout: 9 * Patience, MaxHeaderBytes: 16 << 10,
		ErrorLog: log.New(io.Discard, "", 0),
	}
	// Shutdown would wait for a connection that has yet to send anything.
	var silent sync.Map
	s.ConnState = func(c net.Conn, state http.ConnState) {
		if state == http.StateNew {
			silent.Store(c, nil)
		} else if state != http.StateIdle {
			silent.Delete(c)
		}
	}
	s.RegisterOnShutdown(func() {
		for c := range silent.Range {
			_ = c.(net.Conn).Close()
		}
	})
	return s
}

// Shutdown lets the calls under way finish, so that no caller is left without
// the decision that was recorded for it. One that is cut off asks again.
func Shutdown(s *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if s.Shutdown(ctx) != nil {
		_ = s.Close()
	}
}

// holder is a ledger that this process holds and serves.
type holder struct {
	*ledger.Ledger
	release func() error
}

func hold(dir string, opts ledger.Options) (*holder, error) {
	l, err := ledger.Open(dir, opts)
	if err != nil {
		return nil, err
	}
	socket, err := Listen(dir, l, http.NewServeMux())
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	closed := make(chan struct{})
	h := &holder{l, sync.OnceValue(func() error {
		close(closed)
		return errors.Join(socket.Close(), l.Close())
	})}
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

func (h *holder) Close() error { return h.release() }
