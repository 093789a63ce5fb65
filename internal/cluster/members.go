package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
)

// atLeader changes the members: here if this node leads, and otherwise by a call to the one that does.
// The change must be safe to make twice.
func (n *Node) atLeader(ctx context.Context, path string, s raft.Server, change func(context.Context, *raft.Raft) error) (none, error) {
	return none{}, n.route(ctx, func(ctx context.Context, b api.Backend) error {
		if leader, remote := b.(*api.Client); remote {
			return leader.Call(ctx, path, s, new(none))
		}
		n.changing.Lock()
		defer n.changing.Unlock()
		return change(ctx, n.raft.Load())
	})
}

// changed waits for a change of members. If Raft fails it, it may still take effect.
func changed(ctx context.Context, f raft.Future) error {
	if err := await(ctx, f); err != nil {
		return fmt.Errorf("%w: see av cluster status, and try again: %s", ledger.ErrUnknown, err.Error())
	}
	return nil
}

// add takes a node in without a vote, so that the quorum never waits for one that has yet to start.
func (n *Node) add(ctx context.Context, s raft.Server) (none, error) {
	return n.atLeader(ctx, addPath, s, func(ctx context.Context, r *raft.Raft) error {
		for _, member := range servers(r) {
			if member.Address == s.Address && member.ID != s.ID {
				return fmt.Errorf("the node %s has the address %s; choose another, or to replace that node, first take it out with av cluster remove", member.ID, s.Address)
			}
		}
		return changed(ctx, r.AddNonvoter(s.ID, s.Address, 0, heartbeat))
	})
}

func (e epoch) promote(ctx context.Context, s raft.Server) {
	e.changing.Lock()
	defer e.changing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	// It may have been removed since the census, and to give it a vote would add it again.
	if slices.Contains(servers(e.r), s) && changed(ctx, e.r.AddVoter(s.ID, s.Address, 0, heartbeat)) == nil {
		e.opts.Log.Info("a new node has caught up, and votes", "node", s.ID, "address", s.Address)
	}
}

// Remove takes the node with an ID or an address out of the cluster, and stops it if it runs.
func (n *Node) Remove(ctx context.Context, name string) (Member, error) {
	n.catchUp(ctx)
	members := servers(n.raft.Load())
	i := slices.IndexFunc(members, func(s raft.Server) bool {
		return strings.EqualFold(string(s.ID), name) || strings.EqualFold(string(s.Address), name)
	})
	if i < 0 {
		return Member{}, fmt.Errorf("no node has the id or address %q; av cluster status lists them", name)
	}
	_, err := n.drop(ctx, members[i])
	return Member{ID: string(members[i].ID), Address: string(members[i].Address), Role: "removed"}, err
}

func (n *Node) drop(ctx context.Context, s raft.Server) (none, error) {
	return n.atLeader(ctx, dropPath, s, func(ctx context.Context, r *raft.Raft) error {
		rest := slices.DeleteFunc(slices.Clone(servers(r)), func(member raft.Server) bool { return member.ID == s.ID })
		if votersOf(rest) == 0 {
			return errors.New("that is the only node with a vote")
		}
		up, answers := 0, n.askAll(ctx, rest, mark{})
		for i := 0; i < len(rest) && up < quorumOf(rest); i++ {
			if a := <-answers; a.err == nil && a.server.Suffrage == raft.Voter {
				up++
			}
		}
		if up < quorumOf(rest) {
			return fmt.Errorf("only %d of the other %d voters are up, so the cluster would lose its majority; first bring them back, or remove them", up, votersOf(rest))
		}
		if err := changed(ctx, r.RemoveServer(s.ID, 0, heartbeat)); err != nil {
			return err
		}
		n.opts.Log.Info("removed a node", "node", s.ID, "address", s.Address)
		// The caller may be that node, which hangs up when it hears no more from its leader.
		n.dismiss(context.WithoutCancel(ctx), s, "")
		return nil
	})
}
