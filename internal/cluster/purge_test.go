package cluster

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/internal/ledger/ledgertest"
	"github.com/agentvector/agentvector/kernel"
)

func TestErasureReachesEveryReplicaAndItsRaftLog(t *testing.T) {
	t.Parallel()
	const secret = "the-name-of-a-customer"
	opts := options()
	opts.Keep = 1000 // so that nothing else drops the entries
	g := newGroup(t, 3, opts, spend(secret))
	leader := g.leader()
	follower, away := (leader+1)%3, (leader+2)%3
	for i := range 10 {
		g.submit(follower, spend(fmt.Sprint(secret, i)))
	}
	g.agree()
	g.stop(away)
	g.submit(leader, spend(secret+"-late"))
	holding := func(i int) string {
		return strings.Join(must(ledgertest.Holding(vfs.Default, g.dirs[i], secret))(t), " ")
	}
	if found := holding(away); !strings.Contains(found, "/raft-") || !strings.Contains(found, "/db/") {
		t.Fatalf("before erasure it is only in %s", found)
	}

	order := ledger.Request{Action: intake.Erasure(kernel.Steward, []kernel.Range{{First: 2, Last: 13}}, "").Action}
	order.Action.ID, order.Token = "order", must(ledger.StewardKey(vfs.Default, g.dirs[0]))(t)
	seq := g.submit(follower, order)[0].Event.Action.Seq
	waitingFor := func(want ...string) func() bool {
		return func() bool { return slices.Equal(must(g.nodes[follower].Unpurged(t.Context(), seq))(t), want) }
	}
	eventually(t, "only the stopped node is waited for", waitingFor(must(readIdentity(g.dirs[away]))(t).Address))
	if found := holding(leader) + holding(follower); found != "" {
		t.Errorf("it is still in %s", found)
	}

	g.start(away)
	g.join()
	eventually(t, "all have purged", waitingFor())
	g.awaitVoters(4)
	// The cluster still decides, under a leader whose log has lost its beginning too.
	g.stop(g.leader())
	head := g.submit(g.leader(), spend("after"))[0].Event.Head()
	for i, n := range g.nodes {
		if n != nil {
			eventually(t, "the replicas agree", func() bool { return n.Ledger.Head() == head })
		}
		if g.stop(i); holding(i) != "" {
			t.Errorf("it is still in %s", holding(i))
		}
	}
}
