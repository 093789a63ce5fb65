package cluster

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector/kernel"
)

// erasure returns the seq of this replica's latest order to erase, or 0.
func (n *Node) erasure() int64 { return n.Ledger.State().Get(kernel.ErasureKey).Get("seq").Int() }

// purge takes erased bodies out of the Raft log. The ledger sees to its own files.
func (n *Node) purge() {
	for pause(n.ctx, heartbeat/5) {
		if order := n.erasure(); order > n.store.purged() {
			if err := n.purgeFor(order); err != nil && pause(n.ctx, heartbeat) {
				n.opts.Log.Warn("could not purge the Raft log of erased Events, and will try again", "error", err)
			}
		}
	}
}

func (n *Node) purgeFor(order int64) error {
	snap, err := n.store.snapshot()
	if err == nil && snap.Mark.Head.Seq < order {
		if n.machine.at.Load().Head.Seq < order {
			return nil // history came from the leader, and its snapshot will follow
		}
		// Raft answers even while it is being replaced, but not if a disk fails under it.
		if err = await(n.ctx, n.raft.Load().Snapshot()); err == nil {
			snap, err = n.store.snapshot()
		}
	}
	if err != nil || snap.Mark.Head.Seq < order {
		return err
	}
	// Every node drops the same entries, so a leader's snapshot is never behind a follower's first entry.
	// A node that needs them is sent a snapshot.
	return n.store.disk.Run(func() error {
		s, first, before := n.store, entryKey(0), entryKey(snap.Mark.Erasure)
		if snap.Mark.Erasure == 0 { // the order is older than the cluster
			before = entryKey(1)
		}
		err := s.commit(func(b *pebble.Batch) { _ = b.DeleteRange(first, before, nil) })
		if err == nil {
			err = s.disk.Scrub(n.ctx, s.db, s.dir, first, []byte{entrySpace + 1}) // also of later entries that were never committed
		}
		if err != nil {
			return err
		}
		return s.db.Set([]byte{purgedSpace}, binary.AppendUvarint(nil, uint64(order)), pebble.Sync)
	})
}

func (s *store) purged() int64 {
	value, _ := s.get([]byte{purgedSpace}) // an error fails the disk
	order, _ := binary.Uvarint(value)
	return int64(order)
}

func (n *Node) purged(ctx context.Context) bool {
	order := n.erasure()
	left, err := n.Ledger.Unpurged(ctx, order)
	return order == 0 || err == nil && left == nil && n.store.purged() >= order
}

// Unpurged asks every member, and names by its address each that has yet to purge or does not answer.
func (n *Node) Unpurged(ctx context.Context, seq int64) (names []string, _ error) {
	members := servers(n.raft.Load())
	if len(members) == 0 {
		return nil, errNoLeader
	}
	answers := n.askAll(ctx, members, mark{})
	for range members {
		if a := <-answers; a.err != nil || a.Head.Seq < seq || !a.Purged {
			names = append(names, string(a.server.Address))
		}
	}
	slices.Sort(names)
	return names, ctx.Err()
}
