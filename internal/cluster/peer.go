package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
)

// The calls between nodes, beside a ledger's own.
const (
	reportPath   = "/peer/report"
	historyPath  = "/peer/history"
	snapshotPath = "/peer/snapshot"
	dismissPath  = "/peer/dismiss"
	stewardPath  = "/peer/steward"
	addPath      = "/peer/add"
	dropPath     = "/peer/drop"
)

type none struct{}

func (n *Node) peer(address raft.ServerAddress) *api.Client {
	return &api.Client{URL: "https://" + string(address), Transport: n.peers}
}

// peerRoutes serves callers whose certificate the port has checked.
func (n *Node) peerRoutes() http.Handler {
	// A node that lags may not know its leader as a member, so a leader's calls are open to any node.
	mux := http.NewServeMux()
	api.Route(mux, reportPath, n.answer)
	api.Route(mux, historyPath, n.receive)
	api.Route(mux, snapshotPath, n.adopt)
	api.Route(mux, dismissPath, n.dismissed)

	// A call that is forwarded goes to the replica, and so never further.
	members := http.NewServeMux()
	api.ReplicaRoutes(members, forwarded{n.Ledger})
	api.Route(members, addPath, n.add)
	api.Route(members, dropPath, n.drop)
	api.Route(members, stewardPath, func(context.Context, none) (string, error) {
		key, _ := ledger.StewardKey(vfs.Default, n.dir) // one that was taken off this node stays off the next
		return key, nil
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		id := raft.ServerID(r.TLS.PeerCertificates[0].Subject.CommonName)
		switch {
		case n.Err() != nil:
			api.Fail(w, api.Unheard(n.Err()))
		case id != operator && !slices.ContainsFunc(servers(n.raft.Load()), func(s raft.Server) bool { return s.ID == id }):
			api.Fail(w, fmt.Errorf("%w: the node %s is not a member of the cluster", ledger.ErrUnavailable, id))
		default:
			members.ServeHTTP(w, r)
		}
	})
	return mux
}

// forwarded is the replica as other nodes call it.
type forwarded struct{ *ledger.Ledger }

// Events leaves it to the leader to say that there are no more.
func (f forwarded) Events(ctx context.Context, from, to int64) (ledger.Batch, error) {
	if !f.Leading() && from > f.Head().Seq {
		return nil, errNoLeader
	}
	return f.Ledger.Events(ctx, from, to)
}

// dismissal tells a node to stop for good: because its log differs, or else because it was removed.
type dismissal struct {
	ID         raft.ServerID
	Difference string
}

// dismiss drops its error. A node that is not told cannot take part either way.
func (n *Node) dismiss(ctx context.Context, s raft.Server, difference string) {
	if string(s.ID) == n.self.ID {
		_, _ = n.dismissed(ctx, dismissal{s.ID, difference})
		return
	}
	peer := n.peer(s.Address)
	peer.Wait = heartbeat
	_ = peer.Call(ctx, dismissPath, dismissal{s.ID, difference}, new(none))
}

func (n *Node) dismissed(_ context.Context, d dismissal) (none, error) {
	switch {
	case string(d.ID) != n.self.ID:
		return none{}, errors.New("another node is at this address now")
	case d.Difference == "":
		n.stop(ErrRemoved)
	default:
		n.stop(fmt.Errorf("the leader found that %s", d.Difference))
	}
	return none{}, nil
}
