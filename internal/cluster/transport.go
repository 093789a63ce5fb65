package cluster

import (
	"slices"
	"time"

	"github.com/hashicorp/raft"
)

const (
	// maxEntries is as many as one message holds. Each may be a megabyte.
	maxEntries = 16
	// restFor is as long as a commit can be held up, if the resting follower is needed after all.
	restFor = 10 * time.Millisecond
)

// transport mends what Raft's own does badly. It embeds the type and not the
// interface, or Raft would not see that it can ask for pre-votes.
type transport struct {
	*raft.NetworkTransport
	node *Node
}

func newTransport(n *Node) *transport {
	return &transport{raft.NewNetworkTransportWithConfig(&raft.NetworkTransportConfig{
		Stream: stream{n.port.raft, n.port}, Logger: raftLogger(n.ctx, n.opts.Log), Timeout: 10 * heartbeat, MaxPool: 4,
		MaxRPCsInFlight:         1, // there is one batch in flight, so a pipeline would only add hand-overs
		MsgpackUseNewTimeFormat: true,
	}), n}
}

// SetHeartbeatHandler declines the fast path. It changes the term off Raft's main
// loop, which lets a deposed leader write under its successor's (hashicorp/raft#695).
func (*transport) SetHeartbeatHandler(func(raft.RPC)) {}

// Close leaves the transport open for the next Raft of this node.
func (*transport) Close() error { return nil }

// AppendEntries keeps trying a follower that is down. Raft would back off for up to
// ten seconds, and the cluster would stall that long if it came to need that follower.
func (t *transport) AppendEntries(id raft.ServerID, target raft.ServerAddress, req *raft.AppendEntriesRequest, resp *raft.AppendEntriesResponse) error {
	isHeartbeat := req.PrevLogEntry == 0 && len(req.Entries) == 0
	for {
		err := t.NetworkTransport.AppendEntries(id, target, req, resp)
		if err == nil && len(req.Entries) > 0 {
			t.rest(req.Entries)
			return t.node.store.synced() // see leaderLog
		}
		if err == nil || isHeartbeat || !pause(t.node.ctx, 100*time.Millisecond) || !t.node.replicatesTo(id, req.Term) {
			return err
		}
	}
}

// rest holds back a follower whose answer came after a majority's. It then takes several
// entries in one message and one sync, and leaves the processor and the disk to the others.
func (t *transport) rest(sent []*raft.Log) {
	if r := t.node.raft.Load(); r != nil && len(sent) < maxEntries && r.CommitIndex() >= sent[len(sent)-1].Index {
		time.Sleep(restFor)
	}
}

// RequestVote asks again in the voter's own name, if it is refused. Raft refuses a candidate
// that the voter does not know as a voter, so one that had missed a change of members could
// block every election. The vote itself goes by the candidate's address and its log.
func (t *transport) RequestVote(id raft.ServerID, target raft.ServerAddress, req *raft.RequestVoteRequest, resp *raft.RequestVoteResponse) error {
	if err := t.NetworkTransport.RequestVote(id, target, req, resp); err != nil || resp.Granted {
		return err
	}
	again := *req
	again.ID = []byte(id)
	return t.NetworkTransport.RequestVote(id, target, &again, resp)
}

// RequestPreVote is as RequestVote.
func (t *transport) RequestPreVote(id raft.ServerID, target raft.ServerAddress, req *raft.RequestPreVoteRequest, resp *raft.RequestPreVoteResponse) error {
	if err := t.NetworkTransport.RequestPreVote(id, target, req, resp); err != nil || resp.Granted {
		return err
	}
	again := *req
	again.ID = []byte(id)
	return t.NetworkTransport.RequestPreVote(id, target, &again, resp)
}

// leaderLog lets a leader sync an entry while its followers do, where Raft would have it
// finish first. Raft counts the leader's copy at once, but with several voters it also needs
// a follower's answer to commit, and AppendEntries holds that back until the sync is done.
type leaderLog struct {
	*store
	node *Node
}

func (l leaderLog) StoreLogs(entries []*raft.Log) error {
	r := l.node.raft.Load()
	if r == nil || r.State() != raft.Leader || votersOf(servers(r)) < 2 ||
		slices.ContainsFunc(entries, func(e *raft.Log) bool { return e.Type != raft.LogCommand }) {
		return l.store.StoreLogs(entries)
	}
	return l.storeEarly(entries)
}

// replicatesTo reports whether this node still leads in a term, and has that follower.
func (n *Node) replicatesTo(id raft.ServerID, term uint64) bool {
	r := n.raft.Load()
	return r != nil && r.State() == raft.Leader && r.CurrentTerm() == term &&
		slices.ContainsFunc(servers(r), func(s raft.Server) bool { return s.ID == id })
}
