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

// confirm holds this replica's head to its Raft log's and a majority's, and learns the time.
// Without it, a leader with a wrong log would commit a batch that stopped all the others.
func (e epoch) confirm(ctx context.Context) error {
	at := *e.machine.at.Load()
	for wait := time.Millisecond; ; wait = min(2*wait, heartbeat) {
		// It also tells the followers that the claim is committed.
		if err := e.stands(ctx); err != nil {
			return err
		}
		if head := e.Ledger.Head(); head != at.Head && e.stands(ctx) == nil {
			e.stop(fmt.Errorf("%w: it ends at Event %d, and its Raft log at Event %d", ledger.ErrDiverged, head.Seq, at.Head.Seq))
			return e.Err()
		}
		// At first it does not wait for a node that may be dead. Later it must, for one that is only far.
		count := e.count(ctx, e.r, at, wait < heartbeat/10)
		if count.agreeing >= count.quorum && e.Ledger.Head() == at.Head {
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
			// Once the lead is seen to stand, this replica has all that any other rightly can.
			if a.Head.Seq > e.Ledger.Head().Seq && e.stands(ctx) == nil && a.Head.Seq > e.Ledger.Head().Seq {
				a.Differs = fmt.Sprintf("%v: it has an Event %d, which was never committed", ledger.ErrDiverged, a.Head.Seq)
			}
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
