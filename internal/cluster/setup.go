package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json"
	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// Init makes the stopped store in dir the first node of a new cluster, with its log
// as it is. It leaves the cluster's key in the store.
func Init(dir, address string, opts Options) (Member, error) {
	address, err := checkAddress(address)
	if err != nil {
		return Member{}, err
	}
	l, err := ledger.OpenReplica(dir, opts.Ledger)
	if err != nil {
		return Member{}, err
	}
	if ledger.IsNode(vfs.Default, dir) {
		return Member{}, errors.Join(errors.New("the store is a node of a cluster already"), l.Close())
	}
	m, err := found(dir, address, l)
	return m, cmp.Or(err, l.Close())
}

// found gives a store a new cluster to itself. That takes effect with the last write.
func found(dir, address string, l *ledger.Ledger) (Member, error) {
	ca, err := newAuthority()
	if err != nil {
		return Member{}, err
	}
	self, err := ca.issue(newID(), address)
	if err == nil {
		err = ca.write(dir)
	}
	if err == nil {
		err = self.settle(dir, func(s *store) error {
			c := raft.DefaultConfig()
			c.LocalID = raft.ServerID(self.ID)
			head, err := json.Marshal(l.Head())
			return cmp.Or(err, raft.BootstrapCluster(c, s, s, s, nil, raft.Configuration{Servers: []raft.Server{self.server()}}),
				s.StoreLog(&raft.Log{Index: 2, Term: 1, Type: raft.LogCommand, Data: append([]byte{firstEntry}, head...)}))
		})
	}
	if err != nil {
		return Member{}, err
	}
	return Member{ID: self.ID, Address: address, Role: Stopped, Voter: true, Self: true, Events: l.Head().Seq, Head: l.Head().Hash}, nil
}

func (id *identity) server() raft.Server {
	return raft.Server{ID: raft.ServerID(id.ID), Address: raft.ServerAddress(id.Address)}
}

// settle makes the node's Raft log, and then the file that says who it is.
func (id *identity) settle(dir string, begin func(*store) error) error {
	s, err := openStore(vfs.Default, id.raftDir(dir), true)
	if err != nil {
		return err
	}
	if err := cmp.Or(s.disk.Run(func() error { return begin(s) }), s.close(), disk.SyncDir(vfs.Default, dir)); err != nil {
		return err
	}
	return id.write(dir)
}

// Join makes a new node in dir, with the history of the one at the address via. The key
// is the text of the cluster's KeyFile. The node gets its vote once it runs and has caught up.
func Join(ctx context.Context, dir, address, via string, key []byte, opts Options) (Member, error) {
	address, err1 := checkAddress(address)
	via, err2 := checkAddress(via)
	ca, err3 := readAuthority(key)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return Member{}, err
	}
	self, err1 := ca.issue(newID(), address)
	visitor, err2 := ca.issue(operator, "")
	if err := cmp.Or(err1, err2); err != nil {
		return Member{}, err
	}
	opts = opts.withDefaults()
	member := &api.Client{URL: "https://" + via, Transport: peerTransport(visitor, opts)}
	defer member.Close()

	var from ledger.Original
	if err := member.Call(ctx, stewardPath, none{}, &from.StewardKey); err != nil {
		return Member{}, fmt.Errorf("no node of this key's cluster answers at %s; check that av serve runs there, and that this is its --address and not its --listen: %w", via, cause(err))
	}
	var err error
	if from.Summary, err = member.Summary(ctx); err != nil {
		return Member{}, err
	}
	err = ledger.Copy(ctx, dir, opts.Ledger, from, ledger.Batches(ctx, member.Events, 1, from.Head.Seq), func() error {
		if err := self.settle(dir, func(*store) error { return nil }); err != nil {
			return err
		}
		return member.Call(ctx, addPath, self.server(), new(none))
	})
	return Member{ID: self.ID, Address: address, Role: Joining, Self: true, Events: from.Head.Seq, Head: from.Head.Hash}, err
}

// Recover makes the stopped node in dir the only member of a new cluster, for when a
// majority of its own is lost for good. It keeps every Event that the node ever received,
// committed or not, since any of them may have been answered. The new cluster has a new
// key, so the old members cannot reach it. An empty address keeps the node's own.
func Recover(ctx context.Context, dir, address string, opts Options) (Member, error) {
	n, err := open(dir, opts)
	if err != nil {
		return Member{}, err
	}
	m, err := n.recover(ctx, address)
	if err = cmp.Or(err, n.release()); err != nil {
		return Member{}, err
	}
	return m, os.RemoveAll(n.self.raftDir(dir))
}

func (n *Node) recover(ctx context.Context, address string) (Member, error) {
	address, err := checkAddress(cmp.Or(address, n.self.Address))
	if err != nil {
		return Member{}, err
	}
	if err := n.store.stopped(); err != nil && !errors.Is(err, errRecovering) {
		return Member{}, fmt.Errorf("recover from another node: %w", err)
	}
	members, err := n.surveyStopped(ctx)
	if err != nil {
		return Member{}, err
	}
	for _, m := range members {
		if !m.Self && m.Role != Unreachable {
			return Member{}, fmt.Errorf("the node %s still runs at %s, and two clusters would each spend the same budgets. "+
				"If a majority can be started, start it. If not, stop every node, and recover the one that has the most", m.ID, m.Address)
		}
	}
	// From here its ledger may have Events that the old cluster never committed.
	snap, err := n.store.snapshot()
	if err == nil {
		err = n.machine.reset()
	}
	if err == nil {
		err = n.store.markStopped(errRecovering)
	}
	if err != nil {
		return Member{}, err
	}
	problem := ""
	for e, err := range n.store.entries(snap.Index + 1) {
		if err == nil && e.Type == raft.LogCommand {
			err = n.machine.apply(e)
		}
		// As when it was sent a snapshot's Events, and still had a deposed leader's last batch.
		if errors.Is(err, ledger.ErrDiverged) {
			problem = fmt.Sprintf("its Raft entries from %d on were left out, since they conflict with its ledger", e.Index)
			break
		} else if err != nil && !errors.Is(err, errOutdated) {
			return Member{}, err
		}
	}
	if err := n.Ledger.Sync(); err != nil {
		return Member{}, err
	}
	m, err := found(n.dir, address, n.Ledger)
	m.Problem = problem
	return m, err
}

var errRecovering = errors.New("av cluster recover was cut short on this node; run it again")
