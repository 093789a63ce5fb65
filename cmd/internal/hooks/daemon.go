package hooks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/cmd/internal/webhook"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake/policy"
)

const (
	// stopPath is served by the daemon, and not by a Guard, which a confined agent can reach.
	stopPath = "/stop"
	// The daemon looks around once a tick, and gives back its spare memory after a lull.
	tick = time.Second
	lull = 5 * time.Second
	// The store's caches fill over many thousands of calls. Past maxIdle bytes a resting daemon
	// leaves, if a new one would be smaller by worthLeaving.
	maxIdle      = 49e6
	worthLeaving = 10e6
)

var errStoreGone = errors.New("its store is gone")

// Daemon says how to serve a store's hooks.
type Daemon struct {
	Store string
	// Lock is the daemon's lock, if the process that started it has taken that already.
	Lock *os.File
	// Idle is how long it stays after the last hook.
	Idle time.Duration
}

type daemon struct {
	guard   *Guard
	program string
	leave   context.CancelCauseFunc
	called  atomic.Int64 // when a hook last came, in Unix nanoseconds
	env     sync.RWMutex // held for reading while a call relies on HOME and TMPDIR
}

// Run serves until the context ends, or the daemon is stopped, idle or outdated, or its store is gone.
func (c Daemon) Run(ctx context.Context) error {
	store, err := api.Locate(c.Store)
	if err != nil {
		return err
	}
	if c.Lock == nil {
		if c.Lock, err = lock(store); err != nil {
			return err
		}
	}
	defer c.Lock.Close()
	k, err := agentvector.Open(ctx, store)
	if err != nil {
		return err
	}
	ctx, leave := context.WithCancelCause(ctx)
	defer leave(nil)
	d := &daemon{guard: NewGuard(k), program: relay.Program(), leave: leave}
	d.called.Store(time.Now().UnixNano())
	listener, err := d.settleIn(store)
	if err != nil {
		return errors.Join(err, k.Close())
	}
	server, log := api.NewServer(d), d.guard.log
	go func() { leave(server.Serve(listener)) }()
	log.Info("serving", "pid", os.Getpid(), "release", agentvector.Version())
	// It does not stay for what is unsent, since a hook may be waiting for the next daemon, which takes that up.
	notified := make(chan error, 1)
	go func() { notified <- webhook.Run(ctx, k, store) }()
	d.attend(ctx, store, c.Idle)
	if errors.Is(context.Cause(ctx), errStoreGone) {
		return nil // closing works by name, and the names may be a new store's by now
	}
	log.Info("leaving", "because", context.Cause(ctx))
	_ = os.Remove(Socket(store)) // the next daemon would
	api.Shutdown(server)
	if err := <-notified; err != nil {
		log.Warn("webhook", "error", explain(err))
	}
	return k.Close()
}

// settleIn gives the Guard its files, and opens the socket. With the lock held, any that is there is dead.
func (d *daemon) settleIn(store string) (listener *net.UnixListener, err error) {
	g := d.guard
	if stores, _ := policy.Stores(); filepath.Dir(store) != stores {
		g.store = store
	}
	g.log = slog.New(slog.NewTextHandler(logFile(store), nil))
	g.notes.dir = filepath.Join(store, relay.Dir, "notes")
	if err := errors.Join(os.MkdirAll(g.notes.dir, 0o700), os.RemoveAll(Socket(store))); err != nil {
		return nil, err
	}
	g.notes.sweep()
	err = relay.AtSocket(store, func(address string) error {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: address})
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	return listener, os.Chmod(Socket(store), 0o600)
}

// attend keeps the readings fresh until it is time to leave.
func (d *daemon) attend(ctx context.Context, store string, idle time.Duration) {
	socket, _ := os.Stat(Socket(store))
	var tidied int64
	limit := max(maxIdle, resident()+worthLeaving)
	for ticks := time.Tick(min(tick, idle)); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		called := d.called.Load()
		now, _ := os.Stat(Socket(store))
		switch quiet := time.Since(time.Unix(0, called)); {
		case !os.SameFile(now, socket):
			d.leave(errStoreGone)
		case quiet > idle:
			d.leave(errors.New("it is idle"))
		case quiet > lull && tidied != called:
			tidied = called
			if debug.FreeOSMemory(); resident() > limit {
				d.leave(errors.New("it is idle, and has grown"))
			}
		}
		if ctx.Err() != nil {
			return
		}
		policy, err := toolcall.Policy(ctx, d.guard.k)
		if err == nil {
			err = d.guard.monitor.report(ctx, d.guard.k, policy)
		}
		if err != nil { // the next daemon opens the store anew
			d.leave(fmt.Errorf("the store does not answer: %w", err))
		}
	}
}

// resident returns this process's memory in bytes, where Linux tells it.
func resident() float64 {
	kib, _ := numberIn("/proc/self/status", "VmRSS:")
	return kib * 1024
}

// ServeHTTP implements http.Handler.
func (d *daemon) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := func(name string) string {
		value, _ := strconv.Unquote(r.Header.Get(name))
		return value
	}
	switch program := header(relay.ProgramHeader); {
	case r.URL.Path == stopPath && r.Method == http.MethodPost:
		d.leave(errors.New("it was asked to"))
		w.WriteHeader(http.StatusServiceUnavailable)
	case program != "" && program != d.program:
		d.leave(errors.New("a hook came from another build of av"))
		w.WriteHeader(http.StatusServiceUnavailable)
	default:
		d.called.Store(time.Now().UnixNano())
		defer d.adopt(header(relay.HomeHeader), header(relay.TempHeader))()
		d.guard.ServeHTTP(w, r)
	}
}

// adopt gives the process a hook's HOME and TMPDIR, which are all that intake reads of the
// environment. Otherwise "~" would mean what it did to whichever hook started the daemon.
func (d *daemon) adopt(home, temp string) (release func()) {
	if d.env.RLock(); os.Getenv("HOME") == home && os.Getenv("TMPDIR") == temp {
		return d.env.RUnlock
	}
	d.env.RUnlock()
	d.env.Lock()
	_, _ = os.Setenv("HOME", home), os.Setenv("TMPDIR", temp) // they came from an environment
	return d.env.Unlock
}
