package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"

	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// The Roles of a Member.
const (
	Leader      = "leader"
	Follower    = "follower"
	Joining     = "joining" // it has no vote until it has caught up
	Unreachable = "unreachable"
	Stopped     = "stopped" // only a node's own store shows this
)

// Member is a node, as it answers for itself.
type Member struct {
	ID      string `json:"id"`
	Address string `json:"address"`
	Role    string `json:"role"`
	Voter   bool   `json:"voter"`
	// Self marks the node that was asked.
	Self bool   `json:"self,omitzero"`
	URL  string `json:"url,omitempty"`

	Events int64       `json:"events,omitzero"`
	Head   kernel.Hash `json:"head,omitzero"`
	// Term and Index are those of its last Raft entry. The greatest pair has the longest log.
	Term  uint64 `json:"term,omitzero"`
	Index uint64 `json:"index,omitzero"`

	Release  string `json:"release,omitempty"`
	Revision int64  `json:"revision,omitzero"`
	// ClockMS is how far its clock is ahead of the median of those that answered.
	ClockMS int64  `json:"clock_ms,omitzero"`
	Problem string `json:"problem,omitempty"`
}

// Members asks every node where it stands. It needs no quorum.
func (n *Node) Members(ctx context.Context) []Member {
	soon, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	n.catchUp(soon)
	members := servers(n.raft.Load())
	if len(members) == 0 { // it has yet to hear from the cluster
		members = []raft.Server{{Suffrage: raft.Nonvoter, ID: raft.ServerID(n.self.ID), Address: raft.ServerAddress(n.self.Address)}}
	}
	return n.survey(ctx, members)
}

func (n *Node) survey(ctx context.Context, members []raft.Server) []Member {
	var all []Member
	var clocks []int64
	for answers := n.askAll(ctx, members, mark{}); len(all) < len(members); {
		a := <-answers
		m := Member{
			ID: string(a.server.ID), Address: string(a.server.Address), Role: Follower, Voter: a.server.Suffrage == raft.Voter,
			Self: string(a.server.ID) == n.self.ID, URL: a.URL, Events: a.Head.Seq, Head: a.Head.Hash, Term: a.LastTerm, Index: a.Last,
			Release: a.Release, Revision: a.Revision, ClockMS: a.reading,
		}
		switch {
		case a.err != nil:
			m.Role, m.Problem = Unreachable, cause(a.err).Error()
		case a.Leading:
			m.Role = Leader
		case !m.Voter:
			m.Role = Joining
		}
		if all = append(all, m); a.err == nil {
			clocks = append(clocks, a.reading)
		}
	}
	slices.Sort(clocks)
	for i := range all {
		if all[i].Role == Unreachable {
			all[i].ClockMS = 0
		} else {
			all[i].ClockMS -= clocks[(len(clocks)-1)/2]
		}
	}
	slices.SortFunc(all, func(a, b Member) int { return cmp.Compare(a.Address, b.Address) })
	return all
}

// cause leaves out what is said of a proposal, where there was none.
func cause(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err
	}
	if errors.Is(err, ledger.ErrUnavailable) {
		return errors.New("it does not answer")
	}
	return err
}

// Gauges are a node's own figures, for metrics.
type Gauges struct {
	Leading, HasLeader bool
	Term               uint64
	Voters             int
}

// Gauges returns them without asking another node.
func (n *Node) Gauges() Gauges {
	r := n.raft.Load()
	return Gauges{n.Ledger.Leading(), n.view.Load().leader != "", r.CurrentTerm(), votersOf(servers(r))}
}

// The calls on a node's unix socket.
const (
	membersPath = "/cluster/members"
	removePath  = "/cluster/remove"
)

// Routes serves Members and Remove to the commands on this machine.
func (n *Node) Routes(mux *http.ServeMux) {
	api.Route(mux, membersPath, func(ctx context.Context, _ none) ([]Member, error) { return n.Members(ctx), nil })
	api.Route(mux, removePath, n.Remove)
}

// Members is Node.Members, through the running node in dir.
func Members(ctx context.Context, dir string) (members []Member, err error) {
	err = call(ctx, dir, membersPath, none{}, &members)
	return members, err
}

// Status is Members for a node that may be stopped.
func Status(ctx context.Context, dir string, opts Options) (members []Member, err error) {
	if members, err = Members(ctx, dir); !errors.Is(err, ledger.ErrNode) {
		return members, err
	}
	n, err := open(dir, opts)
	if err != nil {
		return nil, err
	}
	members, err = n.surveyStopped(ctx)
	return members, cmp.Or(err, n.release())
}

func (n *Node) surveyStopped(ctx context.Context) ([]Member, error) {
	snap, err := n.store.snapshot()
	if err != nil {
		return nil, err
	}
	n.machine.at.Store(&snap.Mark)
	members := snap.Configuration.Servers
	for e, err := range n.store.entries(snap.Index + 1) {
		if err != nil {
			return nil, err
		}
		if e.Type == raft.LogConfiguration {
			members = raft.DecodeConfiguration(e.Data).Servers
		}
	}
	if len(members) == 0 {
		return nil, errors.New("this node has joined a cluster and has yet to hear from it, so it knows no members; start it with av serve")
	}
	if !slices.ContainsFunc(members, func(s raft.Server) bool { return string(s.ID) == n.self.ID }) {
		members = append(members, raft.Server{Suffrage: raft.Nonvoter, ID: raft.ServerID(n.self.ID), Address: raft.ServerAddress(n.self.Address)})
	}
	all := n.survey(ctx, members)
	for i := range all {
		if m := &all[i]; m.Self {
			if m.Role = Stopped; n.store.stopped() != nil {
				m.Problem = n.store.stopped().Error()
			}
		}
	}
	return all, nil
}

// Remove is Node.Remove, through the running node in dir.
func Remove(ctx context.Context, dir, name string) (m Member, err error) {
	err = call(ctx, dir, removePath, name, &m)
	return m, err
}

func call(ctx context.Context, dir, path string, in, out any) error {
	if _, err := readIdentity(dir); err != nil {
		return err
	}
	node, running := api.Connect(ctx, dir)
	if !running {
		return fmt.Errorf("%w; use a node that is", ledger.ErrNode)
	}
	defer node.Close()
	return node.Call(ctx, path, in, out)
}
