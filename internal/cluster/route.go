package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
)

const (
	// answerWithin is the longest that a call waits for the cluster.
	answerWithin = 6 * heartbeat
	// electionWait is how long after losing its leader a node holds calls for the next.
	// After that it refuses them at once.
	electionWait = 3 * heartbeat
)

var (
	errNoLeader = fmt.Errorf("%w: this node has no leader, so a majority of the cluster is down or out of reach; see av cluster status", ledger.ErrUnavailable)
	errSlow     = errors.New("a majority of the cluster did not answer in time")
	errReplaced = errors.New("the leader changed before it answered")
)

// view is who leads, as far as this node knows.
type view struct {
	leader raft.ServerAddress // empty for nobody
	term   uint64             // set only if it is this node
	since  time.Time
	ctx    context.Context // ends with the view
	end    func(error)
	client *api.Client // to the leader
}

func (n *Node) newView(leader raft.ServerAddress, term uint64) *view {
	v := &view{leader: leader, term: term, since: time.Now(), client: n.peer(leader)}
	v.ctx, v.end = context.WithCancelCause(n.ctx)
	v.client.Wait = answerWithin
	return v
}

// watch keeps the view, and leads when it is this node's turn.
func (n *Node) watch() {
	// Raft drops an observation that finds the channel full, and a new Raft makes none.
	tick := time.NewTicker(heartbeat / 5)
	defer tick.Stop()
	for {
		r, last, term := n.raft.Load(), n.view.Load(), uint64(0)
		leader, id := r.LeaderWithID()
		if string(id) == n.self.ID {
			term = r.CurrentTerm()
		}
		if leader != last.leader || term != last.term {
			v := n.newView(leader, term)
			n.view.Store(v)
			last.end(errReplaced)
			if n.opts.Log.Info("the leader changed", "leader", string(leader), "term", r.CurrentTerm()); term != 0 {
				n.tasks.Go(func() { n.lead(v.ctx, r) })
			}
		}
		select {
		case <-n.observed:
		case <-tick.C:
		case <-n.ctx.Done():
			return
		}
	}
}

// route takes a call to the leader, and to the next if that one falls.
func (n *Node) route(caller context.Context, call api.Call) error {
	ctx, cancel := context.WithTimeoutCause(caller, answerWithin, errSlow)
	defer cancel()
	for {
		if err := n.Err(); err != nil {
			return fmt.Errorf("%w: %w", ledger.ErrUnavailable, err)
		}
		v, err := n.view.Load(), errNoLeader
		if n.Ledger.Leading() {
			err = call(ctx, n.Ledger)
		} else if v.leader != "" && v.term == 0 {
			err = v.forward(ctx, call)
		}
		switch {
		case err == nil, caller.Err() != nil:
			return err
		case errors.Is(err, context.DeadlineExceeded), errors.Is(err, errSlow) && !errors.Is(err, ledger.ErrUnknown):
			return api.Unheard(errSlow)
		case !api.Passing(err) && !errors.Is(err, context.Canceled):
			return err
		case v.leader == "" && time.Since(v.since) > electionWait, !pause(ctx, 10*time.Millisecond):
			return cmp.Or(caller.Err(), api.Unheard(err))
		}
	}
}

// Submit spares a leader's callers a timer each: its lead ends if a batch takes too long.
func (n *Node) Submit(ctx context.Context, reqs []ledger.Request) ([]ledger.Answer, error) {
	return api.Relay(func(ctx context.Context, call api.Call) error {
		if n.Ledger.Leading() && n.Err() == nil {
			if err := call(ctx, n.Ledger); err == nil || !api.Passing(err) {
				return err
			}
		}
		return n.route(ctx, call)
	}).Submit(ctx, reqs)
}

// forward gives up on a leader that has been replaced, which may never answer.
func (v *view) forward(ctx context.Context, call api.Call) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(v.ctx, func() { cancel(errReplaced) })()
	return call(ctx, v.client)
}

// Events reads what this node has. Only the leader can say that there is no more.
func (n *Node) Events(ctx context.Context, from, to int64) (ledger.Batch, error) {
	if from <= n.Ledger.Head().Seq && n.Err() == nil {
		return n.Ledger.Events(ctx, from, to)
	}
	return n.Relay.Events(ctx, from, to)
}

// Summary is this replica's own, so that each can be verified. It has all that was
// answered before, if the cluster can say what that is.
func (n *Node) Summary(ctx context.Context) (ledger.Summary, error) {
	soon, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	n.catchUp(soon)
	return n.Ledger.Summary(ctx)
}

// Mark is this replica's own.
func (n *Node) Mark(ctx context.Context, upTo int64) ([]byte, error) { return n.Ledger.Mark(ctx, upTo) }

// Followers is this replica's own.
func (n *Node) Followers(ctx context.Context, seq int64) ([]int64, error) {
	return n.Ledger.Followers(ctx, seq)
}

func (n *Node) catchUp(ctx context.Context) {
	if n.view.Load().leader == "" {
		return
	}
	if x, err := n.Read(ctx, nil); err == nil {
		_ = n.Ledger.Reach(ctx, x.Head.Seq) // what it has is still sound
	}
}
