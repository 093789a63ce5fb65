package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// report is what a node says of itself, when it is asked about a place in the log.
type report struct {
	ID, URL, Release string
	Revision         int64
	Clock            int64 // its own wall clock
	Leading          bool
	Applied          uint64
	LastTerm, Last   uint64 // of its Raft log
	Head             kernel.Head
	// Purged is set if nothing that it has been told to erase is in its files.
	Purged bool

	// Holds is set if its log leads up to the place, and Differs if it never can.
	Holds   bool
	Differs string
}

// question asks about a place in the log, and tells the time as the asker reckons it.
type question struct {
	About mark
	Now   int64
}

func (n *Node) answer(ctx context.Context, q question) (report, error) {
	n.hear(q.Now)
	return n.report(ctx, q.About)
}

func (n *Node) report(ctx context.Context, about mark) (report, error) {
	if err := n.Err(); err != nil {
		return report{}, err
	}
	opts := n.opts.Ledger
	r := report{
		ID: n.self.ID, URL: n.opts.URL, Release: opts.Release, Revision: kernel.RevisionOf(n.Ledger.State().Get(kernel.PolicyKey), opts.Domains),
		Clock: opts.Clock().UnixMilli(), Leading: n.Ledger.Leading(), Applied: n.machine.at.Load().Index, Head: n.Ledger.Head(),
	}
	r.Purged = n.purged(ctx)
	switch err := n.Ledger.Holds(ctx, about.Head); {
	case err == nil:
		r.Holds = true
	case errors.Is(err, ledger.ErrDiverged), errors.Is(err, ledger.ErrBehind) && r.Applied >= about.Index:
		r.Differs = err.Error()
	case !errors.Is(err, ledger.ErrBehind):
		return r, err
	}
	var last raft.Log
	if index, err := n.store.LastIndex(); err == nil && n.store.GetLog(index, &last) == nil {
		r.LastTerm, r.Last = last.Term, last.Index
	}
	return r, nil
}

// ask gets one node's report. The wait is short, since it bounds the error in reading its clock.
func (n *Node) ask(ctx context.Context, s raft.Server, about mark) (r report, err error) {
	if string(s.ID) == n.self.ID {
		return n.report(ctx, about)
	}
	peer := n.peer(s.Address)
	peer.Wait = 2 * heartbeat
	if err := peer.Call(ctx, reportPath, question{about, n.clock.now().UnixMilli()}, &r); err != nil {
		return r, api.Unheard(err)
	}
	if r.ID != string(s.ID) {
		return report{}, fmt.Errorf("another node, %s, is at its address", r.ID)
	}
	return r, nil
}

// answer is a member's report, or why there is none.
type answer struct {
	report
	server  raft.Server
	reading int64 // of its clock
	err     error
}

// askAll asks every member at once.
func (n *Node) askAll(ctx context.Context, members []raft.Server, about mark) <-chan answer {
	answers := make(chan answer, len(members))
	for _, s := range members {
		go func() {
			a, asked := answer{server: s}, time.Now()
			a.report, a.err = n.ask(ctx, s, about)
			// This node may have been paused since the answer was sent.
			if a.reading = n.clock.reading(a.Clock); a.err == nil && time.Since(asked) > 2*heartbeat {
				a.err = errors.New("it answered too late")
			}
			answers <- a
		}()
	}
	return answers
}

// tally is the voters' word on a place in the log, and on the time.
type tally struct {
	answers                     []answer
	quorum, agreeing, differing int
	clocks                      []int64
}

// count takes a census. In a hurry it waits only briefly for the rest, once a quorum has answered.
func (n *Node) count(ctx context.Context, r *raft.Raft, about mark, hurry bool) tally {
	members := servers(r)
	t := tally{quorum: quorumOf(members)}
	var enough <-chan time.Time
	for answers := n.askAll(ctx, members, about); len(t.answers) < len(members); {
		select {
		case <-enough:
			return t
		case a := <-answers:
			if t.answers = append(t.answers, a); a.err != nil || a.server.Suffrage != raft.Voter {
				continue
			}
			if t.clocks = append(t.clocks, a.reading); hurry && len(t.clocks) == t.quorum {
				enough = time.After(heartbeat / 10)
			}
			if a.Holds {
				t.agreeing++
			} else if a.Differs != "" {
				t.differing++
			}
		}
	}
	return t
}

func servers(r *raft.Raft) []raft.Server { return r.GetConfiguration().Configuration().Servers }

func votersOf(members []raft.Server) (count int) {
	for _, s := range members {
		if s.Suffrage == raft.Voter {
			count++
		}
	}
	return count
}

func quorumOf(members []raft.Server) int { return votersOf(members)/2 + 1 }
