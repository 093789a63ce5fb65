package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/cockroachdb/pebble/v2"
	"github.com/go-json-experiment/json"
	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/ledger"
)

// snapshot stands for the whole history up to a Raft entry. The ledger is that
// history already, and State follows from it, so a snapshot only marks a place.
// To send one is to stream the Events that the other node lacks, and then the mark.
type snapshot struct {
	Index, Term        uint64
	Configuration      raft.Configuration
	ConfigurationIndex uint64
	Mark               mark
}

// snapshot returns the latest, or one with the Index 0.
func (s *store) snapshot() (snap snapshot, err error) {
	text, err := s.get([]byte{snapshotSpace})
	if text != nil {
		err = json.Unmarshal(text, &snap)
	}
	return snap, err
}

// save keeps a snapshot. If the log is to go, only the snapshot's own entry is left,
// without its data: nobody can be sent it, since that needs the entry before.
func (s *store) save(snap snapshot, dropLog bool) error {
	text, err := json.Marshal(snap)
	if err != nil {
		return err
	}
	return s.commit(func(b *pebble.Batch) {
		if _ = b.Set([]byte{snapshotSpace}, text, nil); dropLog {
			_ = b.DeleteRange([]byte{entrySpace}, []byte{entrySpace + 1}, nil)
			putEntry(b, &raft.Log{Index: snap.Index, Term: snap.Term, Type: raft.LogNoop})
		}
	})
}

func (snap snapshot) meta() *raft.SnapshotMeta {
	return &raft.SnapshotMeta{
		Version: raft.SnapshotVersionMax, ID: "latest", Index: snap.Index, Term: snap.Term,
		Configuration: snap.Configuration, ConfigurationIndex: snap.ConfigurationIndex,
	}
}

func (s *store) List() ([]*raft.SnapshotMeta, error) {
	snap, err := s.snapshot()
	if err != nil || snap.Index == 0 {
		return nil, err
	}
	return []*raft.SnapshotMeta{snap.meta()}, nil
}

func (s *store) Open(string) (*raft.SnapshotMeta, io.ReadCloser, error) {
	snap, err := s.snapshot()
	if err != nil {
		return nil, nil, err
	}
	text, err := json.Marshal(snap)
	return snap.meta(), io.NopCloser(bytes.NewReader(text)), err
}

func (s *store) Create(_ raft.SnapshotVersion, index, term uint64, c raft.Configuration, configured uint64, _ raft.Transport) (raft.SnapshotSink, error) {
	return &sink{store: s, snap: snapshot{Index: index, Term: term, Configuration: c, ConfigurationIndex: configured}}, nil
}

// sink takes a mark as JSON.
type sink struct {
	bytes.Buffer
	store *store
	snap  snapshot
}

func (*sink) ID() string    { return "latest" }
func (*sink) Cancel() error { return nil }

func (k *sink) Close() error {
	if err := json.Unmarshal(k.Bytes(), &k.snap.Mark); err != nil {
		return err
	}
	return k.store.save(k.snap, false)
}

// InstallSnapshot takes the place of Raft's own, which would send all of history each
// time, and can loop for ever on a follower with a stale tail (hashicorp/raft#697).
func (t *transport) InstallSnapshot(id raft.ServerID, target raft.ServerAddress, req *raft.InstallSnapshotRequest, resp *raft.InstallSnapshotResponse, data io.Reader) error {
	var snap snapshot
	if err := json.UnmarshalRead(data, &snap); err != nil {
		return err
	}
	n := t.node
	for {
		err := n.send(id, target, req.Term, snap)
		if err == nil {
			n.opts.Log.Info("sent a snapshot", "node", id, "events", snap.Mark.Head.Seq)
			resp.Term, resp.Success = req.Term, true
		}
		// As in AppendEntries.
		if err == nil || !errors.Is(err, ledger.ErrUnavailable) || !pause(n.ctx, heartbeat/2) || !n.replicatesTo(id, req.Term) {
			return err
		}
	}
}

func (n *Node) send(id raft.ServerID, target raft.ServerAddress, term uint64, snap snapshot) error {
	theirs, err := n.ask(n.ctx, raft.Server{ID: id, Address: target}, mark{})
	if err != nil {
		return err
	}
	peer := n.peer(target)
	for batch, err := range ledger.Batches(n.ctx, n.Ledger.Events, theirs.Head.Seq+1, snap.Mark.Head.Seq) {
		if err == nil && !n.replicatesTo(id, term) {
			err = raft.ErrLeadershipLost
		}
		if err == nil {
			err = peer.Call(n.ctx, historyPath, batch, new(none))
		}
		if err != nil {
			return err
		}
	}
	return peer.Call(n.ctx, snapshotPath, offer{term, snap}, new(none))
}

// receive appends Events that were committed long ago, whoever leads now.
func (n *Node) receive(_ context.Context, batch []byte) (none, error) {
	_, err := n.Ledger.Append(batch)
	return none{}, n.machine.check(err)
}

var errOtherLeader = fmt.Errorf("%w: the node is stopping, or does not follow this leader", ledger.ErrUnavailable)

// offer is a snapshot from the leader of a term.
type offer struct {
	Term     uint64
	Snapshot snapshot
}

// adopt moves Raft on to a snapshot whose history the ledger has. It does so with
// Raft stopped, so that nothing that Raft remembers of the old log is left.
func (n *Node) adopt(ctx context.Context, o offer) (none, error) {
	snap := o.Snapshot
	if err := n.machine.check(n.Ledger.Holds(ctx, snap.Mark.Head)); err != nil {
		return none{}, err
	}
	n.running.Lock()
	defer n.running.Unlock()
	// A later leader may be sending entries from before the snapshot, and would never skip ahead.
	follows := func() bool { return n.raft.Load().CurrentTerm() == o.Term }
	if n.ctx.Err() != nil || !follows() {
		return none{}, errOtherLeader
	}
	err := cmp.Or(n.stopRaft(), n.Ledger.Sync())
	current := follows()
	if err == nil && current {
		err = n.store.disk.Run(func() error {
			own, err := n.store.snapshot()
			if err != nil || own.Index >= snap.Index {
				return err
			}
			// What follows an entry that agrees may have been acknowledged, and must stay.
			var e raft.Log
			agrees := n.store.GetLog(snap.Index, &e) == nil && e.Term == snap.Term
			return n.store.save(snap, !agrees)
		})
	}
	if err == nil {
		err = n.store.disk.Run(n.startRaft)
	}
	if err != nil {
		n.fail(err)
		return none{}, err
	}
	if !current {
		return none{}, errOtherLeader
	}
	n.opts.Log.Info("took a snapshot from the leader", "events", snap.Mark.Head.Seq)
	return none{}, nil
}
