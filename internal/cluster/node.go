// Package cluster replicates a ledger with hashicorp/raft. The leader decides, and
// puts a batch of Events in each Raft entry. The others only compare and append.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	// heartbeat is how long a leader may be silent. It allows for heartbeats that queue
	// behind a slow sync, and an election follows in two to three times as long.
	heartbeat = 500 * time.Millisecond
	// The ledger is synced after a lull, or within a while if there is none.
	lull       = 10 * time.Millisecond
	syncWithin = 200 * time.Millisecond
)

// ErrRemoved is the Err of a node that is no longer a member.
var ErrRemoved = errors.New("this node was removed from its cluster")

// Options are a node's surroundings.
type Options struct {
	Ledger ledger.Options
	// URL is where callers reach this node, for Status to show.
	URL string
	// Listen is where to listen for the other nodes, if not at the address that they use.
	Listen string
	Log    *slog.Logger

	// The rest are for tests. Dial reaches another node, and Keep is how many
	// Raft entries are kept for one that lags, before it needs a snapshot.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	Keep uint64
}

func (o Options) withDefaults() Options {
	o.Ledger, o.Keep = o.Ledger.WithDefaults(), cmp.Or(o.Keep, 256)
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	if o.Dial == nil {
		o.Dial = new(net.Dialer).DialContext
	}
	return o
}

// Node is a running member of a cluster. As an api.Replica it takes any call, and
// forwards what only the leader can answer.
type Node struct {
	api.Relay
	// Ledger is this node's replica.
	Ledger *ledger.Ledger

	dir     string
	opts    Options
	self    *identity
	store   *store
	machine *machine
	clock   *clock

	port      *port
	transport *transport
	server    *http.Server
	peers     *http.Transport

	raft     atomic.Pointer[raft.Raft]
	running  sync.Mutex // held while Raft is started or stopped
	leading  sync.Mutex // held for each spell as leader
	changing sync.Mutex // held for each change of members
	view     atomic.Pointer[view]
	observed chan raft.Observation

	ctx    context.Context // ends on Close
	cancel func()
	tasks  sync.WaitGroup

	failure context.Context // its cause is why the node stopped serving
	fail    func(error)
}

// Start runs the node whose store is in dir.
func Start(dir string, opts Options) (*Node, error) {
	n, err := open(dir, opts)
	if err != nil {
		return nil, err
	}
	if err = n.store.stopped(); err == nil {
		n.port, err = listen(n.ctx, cmp.Or(opts.Listen, n.self.Address), n.self, n.opts)
	}
	if err != nil {
		return nil, errors.Join(err, n.release())
	}
	n.Relay, n.transport, n.server = n.route, newTransport(n), api.NewServer(n.peerRoutes())
	n.view.Store(n.newView("", 0))
	if err := n.startRaft(); err != nil {
		return nil, errors.Join(err, n.transport.NetworkTransport.Close(), n.release())
	}
	go n.server.Serve(n.port.calls) //nolint:errcheck // it ends when Close closes the listener
	n.tasks.Go(n.watch)
	n.tasks.Go(n.tend)
	n.tasks.Go(n.guard)
	n.tasks.Go(n.purge)
	return n, nil
}

// open holds a node's store, and starts nothing.
func open(dir string, opts Options) (_ *Node, err error) {
	n := &Node{dir: dir, opts: opts.withDefaults(), observed: make(chan raft.Observation, 1)}
	if n.Ledger, err = ledger.OpenReplica(dir, n.opts.Ledger); err != nil {
		return nil, err
	}
	if n.self, err = readIdentity(dir); err == nil {
		n.store, err = openStore(n.opts.Ledger.FS, n.self.raftDir(dir), false)
	}
	if err != nil {
		return nil, errors.Join(err, n.Ledger.Close())
	}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	n.failure, n.fail = context.WithCancelCause(context.Background())
	n.clock, n.peers = newClock(), peerTransport(n.self, n.opts)
	n.clock.witness(n.Ledger.Head().Time)
	n.machine = &machine{Node: n}
	return n, nil
}

func (n *Node) startRaft() error {
	if err := n.machine.reset(); err != nil {
		return err
	}
	c := raft.DefaultConfig()
	c.LocalID, c.Logger, c.NoLegacyTelemetry = raft.ServerID(n.self.ID), raftLogger(n.ctx, n.opts.Log), true
	c.HeartbeatTimeout, c.ElectionTimeout, c.LeaderLeaseTimeout = heartbeat, heartbeat, heartbeat
	// How soon an idle follower hears that the last batch was committed.
	c.CommitTimeout = 25 * time.Millisecond
	c.MaxAppendEntries = maxEntries
	// A snapshot costs one small write, so it is taken often.
	c.SnapshotInterval, c.SnapshotThreshold, c.TrailingLogs = time.Second, n.opts.Keep, n.opts.Keep
	c.NoSnapshotRestoreOnStart, c.ShutdownOnRemove = true, false
	recent, err := raft.NewLogCache(128, leaderLog{n.store, n})
	if err != nil {
		return err
	}
	r, err := raft.NewRaft(c, n.machine, recent, n.store, n.store, n.transport)
	if err != nil {
		return fmt.Errorf("starting Raft: %w", err)
	}
	r.RegisterObserver(raft.NewObserver(n.observed, false, nil))
	n.raft.Store(r)
	return nil
}

// stopRaft does not wait for goroutines that a failing disk has parked.
func (n *Node) stopRaft() error {
	done := make(chan error, 1)
	go func() { done <- n.raft.Load().Shutdown().Error() }()
	select {
	case err := <-done:
		return err
	case <-n.Ledger.Failed():
		return n.Ledger.Err()
	case <-n.store.disk.Failed():
		return n.store.disk.Err()
	}
}

// tend syncs the ledger, so that a stopped node's shows what it had. Nothing waits for
// that, since it is the Raft log that is synced for each batch. Under load it is done seldom.
func (n *Node) tend() {
	for synced := n.Ledger.Head(); n.Ledger.Reach(n.ctx, synced.Seq+1) == nil; {
		for start := time.Now(); synced != n.Ledger.Head() && time.Since(start) < syncWithin; {
			if synced = n.Ledger.Head(); !pause(n.ctx, lull) {
				return
			}
		}
		if synced = n.Ledger.Head(); n.Ledger.Sync() != nil {
			return
		}
	}
}

// guard fails the node when either of its databases fails. It cuts a failed node off at
// once, because a leader that still sent heartbeats would keep the others from electing one.
func (n *Node) guard() {
	select {
	case <-n.ctx.Done():
	case <-n.Failed():
	case <-n.store.disk.Failed():
		n.fail(n.store.disk.Err())
	case <-n.Ledger.Failed():
		n.fail(n.Ledger.Err())
	}
	if !errors.Is(n.Err(), ErrRemoved) { // which may be waiting to hear so
		n.cancel()
	}
}

// stop ends the node's service for good: it will not start again.
func (n *Node) stop(reason error) {
	if n.Err() != nil {
		return
	}
	if !errors.Is(reason, ErrRemoved) {
		reason = fmt.Errorf("this node has stopped for good, because %w. Keep its store as evidence, take it out with av cluster remove, and join a new one", reason)
	}
	n.fail(errors.Join(reason, n.store.markStopped(reason)))
}

// Failed is closed when the node can serve no longer. Close it then.
func (n *Node) Failed() <-chan struct{} { return n.failure.Done() }

// Err says why the node has failed, if it has.
func (n *Node) Err() error { return context.Cause(n.failure) }

// Close leaves the cluster running: a leader first hands over its place.
func (n *Node) Close() error {
	if n.Err() == nil {
		ctx, cancel := context.WithTimeout(n.ctx, 2*heartbeat)
		n.catchUp(ctx)
		// A transfer that is cut short can wedge a leader, which is harmless in one that is stopping.
		if r := n.raft.Load(); r.State() == raft.Leader && votersOf(servers(r)) > 1 {
			_ = await(ctx, r.LeadershipTransfer()) // failing that, there is an election
		}
		cancel()
	}
	n.cancel()
	api.Shutdown(n.server)
	n.running.Lock()
	defer n.running.Unlock()
	err := errors.Join(n.transport.NetworkTransport.Close(), n.stopRaft())
	n.tasks.Wait()
	return cmp.Or(err, n.release())
}

func (n *Node) release() error {
	n.cancel()
	n.peers.CloseIdleConnections()
	if err := n.Ledger.Err(); err != nil {
		n.store.disk.Fail(err) // Raft was not waited for, so its database must not be closed under it
	}
	return cmp.Or(n.Ledger.Close(), n.store.close())
}

// await gives a future the deadline that it lacks.
func await(ctx context.Context, f raft.Future) error {
	done := make(chan error, 1)
	go func() { done <- f.Error() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// pause waits, and reports whether the context still stands.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
