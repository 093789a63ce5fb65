package cluster

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/ledger"
)

// lead decides for as long as Raft has this node as leader.
func (n *Node) lead(ctx context.Context, r *raft.Raft) {
	n.leading.Lock()
	defer n.leading.Unlock()
	for ctx.Err() == nil && n.Err() == nil {
		if err := n.leadOnce(ctx, r); pause(ctx, heartbeat/5) {
			n.opts.Log.Warn("could not go on deciding, and will try again", "error", err)
		}
	}
}

// epoch is one lead, which lasts until the next claim in the log.
type epoch struct {
	*Node
	r     *raft.Raft
	index uint64
}

func (n *Node) leadOnce(ctx context.Context, r *raft.Raft) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Once its claim is applied, this replica has every Event that was ever committed.
	claim := r.Apply([]byte{claimEntry}, 0)
	if err := await(ctx, claim); err != nil {
		return err
	}
	e := epoch{n, r, claim.Index()}
	if err := e.confirm(ctx); err != nil {
		return err
	}
	n.opts.Log.Info("leading", "events", n.Ledger.Head().Seq)
	n.tasks.Go(func() { e.oversee(ctx) })
	return n.Ledger.Lead(ctx, n.clock.now, func(batch []byte) error {
		// Raft may never answer: once it is shut down, or while this node's disk hangs.
		defer time.AfterFunc(answerWithin, cancel).Stop()
		f := r.Apply(e.entry(batch), 0)
		return outcome(f, f.Error())
	})
}

func (e epoch) entry(batch []byte) []byte {
	return append(binary.BigEndian.AppendUint64(append(make([]byte, 0, 9+len(batch)), batchEntry), e.index), batch...)
}

// outcome tells an entry that will never be applied from one that may be.
func outcome(f raft.ApplyFuture, err error) error {
	switch {
	case errors.Is(err, raft.ErrNotLeader), errors.Is(err, raft.ErrLeadershipTransferInProgress):
		return fmt.Errorf("%w: %w", ledger.ErrUnavailable, err)
	case errors.Is(err, raft.ErrLeadershipLost):
		return errors.New("the leader lost its majority before the decision was committed")
	case err != nil:
		return err
	}
	err, _ = f.Response().(error)
	return err
}

// stands returns nil if no other lead has begun.
func (e epoch) stands(ctx context.Context) error {
	f := e.r.Apply(e.entry(nil), 0)
	return outcome(f, await(ctx, f))
}

// confirm waits until a majority has this replica's head and has told the time. Without
// it, a leader with a wrong log would commit a batch that stopped all the others.
func (e epoch) confirm(ctx context.Context) error {
	at := *e.machine.at.Load()
	for wait := time.Millisecond; ; wait = min(2*wait, heartbeat) {
		// It also tells the followers that the claim is committed.
		if err := e.stands(ctx); err != nil {
			return err
		}
		count := e.count(ctx, e.r, at, true)
		if count.agreeing >= count.quorum && len(count.clocks) >= count.quorum {
			e.clock.agree(count.clocks, count.quorum)
			return nil
		}
		if count.differing >= count.quorum && e.stands(ctx) == nil {
			e.stop(fmt.Errorf("%w: a majority does not have its Event %d", ledger.ErrDiverged, at.Head.Seq))
			return e.Err()
		}
		if wait == heartbeat {
			e.opts.Log.Warn("not deciding until a majority confirms this node's head", "agree", count.agreeing, "differ", count.differing, "need", count.quorum)
		}
		if !pause(ctx, wait) {
			return ctx.Err()
		}
	}
}

// oversee keeps the time, stops any replica whose head differs, and gives a new one its vote.
func (e epoch) oversee(ctx context.Context) {
	// Each round asks about the place of the round before, which a sound follower has reached.
	for at := *e.machine.at.Load(); pause(ctx, heartbeat/2); at = *e.machine.at.Load() {
		count := e.count(ctx, e.r, at, false)
		e.clock.agree(count.clocks, count.quorum)
		for _, a := range count.answers {
			switch {
			case a.err != nil:
			case a.Differs != "" && e.stands(ctx) == nil:
				e.opts.Log.Error("stopping a replica whose log differs", "node", a.ID, "difference", a.Differs)
				e.dismiss(ctx, a.server, a.Differs)
			case a.server.Suffrage == raft.Nonvoter && a.Holds && a.Applied >= at.Index:
				e.promote(ctx, a.server)
			}
		}
	}
}
