package cluster

import (
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

func (g *group) snapshotOf(i int) snapshot { return must(g.nodes[i].store.snapshot())(g.t) }

func TestAStoreBecomesAClusterWithItsLogAndIDs(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options(), spend("early"))
	g.stop(0)
	if a := g.submit(1, spend("early"))[0]; !a.Duplicate || a.Event.Action.Seq != 2 || g.agree().Seq != 2 {
		t.Errorf("a retry from before the cluster got %+v", a)
	}
	if _, err := ledger.Open(g.dirs[0], g.opts.Ledger); !errors.Is(err, ledger.ErrNode) {
		t.Errorf("a stopped node opens alone: %v", err)
	}
	if _, err := Init(g.dirs[0], address(t), g.opts); err == nil {
		t.Error("a node became the first of another cluster")
	}
	if _, err := os.Stat(filepath.Join(g.dirs[1], KeyFile)); err == nil {
		t.Error("a node that joined kept the cluster's key")
	}
}

// A deposed leader holds entries that were never committed, and then misses so much that it needs a snapshot.
func TestASnapshotReplacesAStaleTail(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	old := g.leader()
	rest := []int{(old + 1) % 3, (old + 2) % 3}
	g.submit(old, spend("first"))
	g.crash(rest[0])
	g.crash(rest[1])
	if _, err := g.nodes[old].Submit(t.Context(), []ledger.Request{spend("doomed")}); err == nil {
		t.Fatal("one node of three decided")
	}
	stale := g.nodes[old].self.raftDir(g.dirs[old])
	g.crash(old)
	// Longer than the log that will replace it, which is what wedges Raft's own way.
	s := must(openStore(vfs.Default, stale, false))(t)
	var last raft.Log
	check(t, s.GetLog(must(s.LastIndex())(t), &last))
	for i := range uint64(500) {
		check(t, s.StoreLog(&raft.Log{Index: last.Index + 1 + i, Term: last.Term, Type: raft.LogNoop}))
	}
	check(t, s.close())

	g.start(rest[0])
	g.start(rest[1])
	for i := range 40 {
		g.submit(rest[0], spend(fmt.Sprint(i)))
	}
	for _, i := range rest {
		eventually(t, "the log is compacted", func() bool { return must(g.nodes[i].store.FirstIndex())(t) > last.Index+10 })
	}
	g.start(old)
	if head := g.agree(); head.Seq != 42 {
		t.Errorf("the log has %d Events", head.Seq)
	}
	// It is a full member again: the others cannot commit without it.
	g.crash(rest[0])
	if a := g.submit(old, spend("doomed"))[0]; a.Duplicate || g.agree().Seq != 43 || g.snapshotOf(old).Index <= last.Index {
		t.Errorf("the proposal that was never committed got %+v", a)
	}
}

// fork gives a stopped node's ledger an Event of its own.
func (g *group) fork(i int) {
	identity, aside := filepath.Join(g.dirs[i], ledger.NodeFile), filepath.Join(g.t.TempDir(), "aside")
	check(g.t, os.Rename(identity, aside))
	l := must(ledger.Open(g.dirs[i], g.opts.Ledger))(g.t)
	must(l.Submit(g.t.Context(), []ledger.Request{spend("rogue")}))(g.t)
	check(g.t, errors.Join(l.Close(), os.Rename(aside, identity)))
}

func (g *group) awaitStop(i int) {
	g.t.Helper()
	n := g.nodes[i]
	eventually(g.t, "the replica stops", func() bool { return n.Err() != nil })
	if _, err := n.Read(g.t.Context(), nil); !errors.Is(err, ledger.ErrUnavailable) || !strings.Contains(err.Error(), "not the cluster's") {
		g.t.Errorf("it answers with %v", err)
	}
	g.stop(i)
	if _, err := Start(g.dirs[i], g.opts); err == nil || !strings.Contains(err.Error(), "stopped for good") {
		g.t.Errorf("starting it again: %v", err)
	}
}

func TestAFollowerThatDiffersStops(t *testing.T) {
	t.Parallel()
	// Whether the next batch shows it, or there is none.
	for _, next := range [][]ledger.Request{{spend("true")}, nil} {
		g := newGroup(t, 3, options())
		leader := g.leader()
		wrong := (leader + 1) % 3
		g.stop(wrong)
		g.fork(wrong)
		g.submit(leader, next...)
		g.start(wrong)
		g.awaitStop(wrong)
		g.submit(leader, spend("next"))
		g.agree()
	}
}

// With the third node down, there is no majority to outvote it.
func TestALeaderThatDiffersStopsAndNotTheOthers(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	g.submit(0, spend("true"))
	g.agree()
	for _, i := range []int{0, 1, 2} {
		g.crash(i)
	}
	g.fork(2)
	// The longest Raft log wins the election.
	s := must(openStore(vfs.Default, must(readIdentity(g.dirs[2]))(t).raftDir(g.dirs[2]), false))(t)
	var last raft.Log
	check(t, s.GetLog(must(s.LastIndex())(t), &last))
	check(t, errors.Join(s.SetUint64([]byte("CurrentTerm"), last.Term+9), s.StoreLog(&raft.Log{Index: last.Index + 1, Term: last.Term + 9, Type: raft.LogNoop}), s.close()))
	g.start(0)
	g.start(2)
	n := g.nodes[2]
	if g.awaitStop(2); !strings.Contains(n.Err().Error(), "its Raft log at Event 2") {
		t.Errorf("it stopped because %v", n.Err())
	}
	g.start(1)
	if a := g.submit(0, spend("next"))[0]; a.Event.Action.Seq != 3 || g.agree().Seq != 3 {
		t.Errorf("the next Event is %d", a.Event.Action.Seq)
	}
}

// With two nodes, both copies are needed, and the leader's is synced beside the follower's.
func TestNothingIsAnsweredBeforeTheLeadersSync(t *testing.T) {
	t.Parallel()
	var held atomic.Pointer[string]
	var gate sync.Mutex
	opts := options()
	opts.Ledger.FS = errorfs.Wrap(vfs.Default, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if dir := held.Load(); dir != nil && op.Kind == errorfs.OpFileSyncData && strings.HasPrefix(op.Path, *dir) {
			gate.Lock()
			defer gate.Unlock()
		}
		return nil
	}))
	g := newGroup(t, 2, opts)
	leader := g.leader()
	g.submit(leader, spend("first"))
	follower, before := g.nodes[1-leader], g.agree()
	last := must(g.nodes[leader].store.LastIndex())(t)

	gate.Lock()
	held.Store(new(g.nodes[leader].self.raftDir(g.dirs[leader])))
	answered := make(chan error, 1)
	go func() {
		_, err := g.nodes[leader].Submit(t.Context(), []ledger.Request{spend("x")})
		answered <- err
	}()
	eventually(t, "the follower has the entry", func() bool { return must(follower.store.LastIndex())(t) > last })
	if time.Sleep(heartbeat / 2); g.nodes[leader].Ledger.Head() != before || follower.Ledger.Head() != before {
		t.Error("it was committed with one durable copy of two")
	}
	gate.Unlock()
	check(t, <-answered)
}

func TestCallersOfAFollowerEachGetTheirOwnAnswer(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	follower := g.nodes[(g.leader()+1)%3]
	g.submit((g.leader()+1)%3, spend("first"))
	var wg sync.WaitGroup
	var fresh atomic.Int64
	for caller := range 64 {
		wg.Go(func() {
			// Each id is raced for by two callers, in calls of several sizes.
			var reqs []ledger.Request
			for i := range 1 + caller/2*3 {
				reqs = append(reqs, spend(fmt.Sprint(caller/2, "-", i)))
				rand.Read(reqs[i].Call[:])
			}
			answers, err := follower.Submit(t.Context(), reqs)
			for api.Passing(err) {
				answers, err = follower.Submit(t.Context(), reqs)
			}
			for i, a := range answers {
				if a.Refused != nil || a.Event.Action.ID != reqs[i].Action.ID {
					t.Errorf("%s got %+v", reqs[i].Action.ID, a)
				} else if !a.Duplicate {
					fresh.Add(1)
				}
			}
		})
	}
	wg.Wait()
	if want := int64(32 + 3*31*32/2); fresh.Load() != want || g.agree().Seq != 2+want {
		t.Errorf("%d answers were fresh, want %d", fresh.Load(), want)
	}
}

func TestAFailedLeaderGivesWayBeforeItIsClosed(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	leader := g.leader()
	g.nodes[leader].fail(errors.New("broken"))
	g.submit((leader+1)%3, spend("x"))
}

func TestAVoterThatMissedAChangeOfMembersStillVotes(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	a := g.leader()
	b, c := (a+1)%3, (a+2)%3
	g.stop(b)
	g.join()
	g.awaitVoters(4)
	must(g.nodes[a].Remove(t.Context(), g.nodes[c].self.ID))(t)
	g.stop(c)
	g.submit(a, spend("x"))
	g.crash(a)
	g.start(b)
	if g.submit(b, spend("y")); g.agree().Seq != 3 {
		t.Error("an Event is lost")
	}
}

func TestASnapshotFromAnEarlierLeaderIsRefused(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 1, options())
	n := g.nodes[g.leader()]
	late := offer{n.raft.Load().CurrentTerm() - 1, snapshot{Index: 1000, Term: 1, Mark: *n.machine.at.Load()}}
	if _, err := n.adopt(t.Context(), late); !errors.Is(err, errOtherLeader) || g.snapshotOf(0).Index == 1000 {
		t.Errorf("got %v", err)
	}
}

func TestAFollowerLearnsTheTimeWithoutAnEvent(t *testing.T) {
	t.Parallel()
	opts := options()
	opts.Ledger.Clock = func() time.Time { return time.Now().Add(-24 * time.Hour) }
	g := newGroup(t, 3, opts)
	g.opts = options()
	for i := range g.nodes {
		g.stop(i)
		g.start(i)
	}
	for _, n := range g.nodes {
		eventually(t, "its time moves on from the last Event's", func() bool { return time.Since(n.clock.now()) < time.Minute })
	}
}

func TestABatchFromAnEarlierLeadIsPassedOver(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 1, options())
	n := g.nodes[g.leader()]
	before, r := n.machine.at.Load(), n.raft.Load()
	check(t, r.Apply([]byte{claimEntry}, 0).Error())
	if _, err := n.Ledger.Submit(t.Context(), []ledger.Request{spend("x")}); !errors.Is(err, ledger.ErrUnavailable) || n.Ledger.Head() != before.Head {
		t.Errorf("under the old epoch: %v", err)
	}
	if a := g.submit(0, spend("x"))[0]; a.Duplicate || a.Event.Action.Seq != 2 {
		t.Errorf("the retry got %+v", a)
	}
}

func TestMembersComeAndGo(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	leader := g.leader()
	a, b := (leader+1)%3, (leader+2)%3
	name := func(i int) string { return must(readIdentity(g.dirs[i]))(t).Address }
	refused := func(what string, _ Member, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), what) {
			t.Errorf("got %v, want %q", err, what)
		}
	}
	g.stop(a)
	dir := filepath.Join(t.TempDir(), "again")
	m, err := Join(t.Context(), dir, name(a), name(b), g.key, g.opts)
	if refused("first take it out", m, err); len(must(os.ReadDir(dir))(t)) > 0 {
		t.Error("a join that failed left files")
	}
	// One that has never run knows no members, and so cannot tell that they are alive.
	idle := must(Join(t.Context(), dir, address(t), name(b), g.key, g.opts))(t)
	m, err = Recover(t.Context(), dir, "", g.opts)
	refused("knows no members", m, err)
	must(g.nodes[b].Remove(t.Context(), idle.ID))(t)
	m, err = g.nodes[b].Remove(t.Context(), name(b))
	refused("lose its majority", m, err)
	m, err = g.nodes[b].Remove(t.Context(), "nobody")
	refused("no node has", m, err)

	// One that is down, and then the leader, through another.
	must(g.nodes[b].Remove(t.Context(), name(a)))(t)
	g.start(a)
	if _, err := g.nodes[a].peer(raft.ServerAddress(name(leader))).Read(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "not a member") {
		t.Errorf("a removed node's call: %v", err)
	}
	g.stop(a)
	must(g.nodes[b].Remove(t.Context(), g.nodes[leader].self.ID))(t)
	if err := g.nodes[leader].Err(); !errors.Is(err, ErrRemoved) {
		t.Errorf("the removed leader: %v", err)
	}
	g.stop(leader)
	if _, err := Start(g.dirs[leader], g.opts); !errors.Is(err, ErrRemoved) {
		t.Errorf("starting it again: %v", err)
	}
	g.submit(b, spend("x"))
	m, err = g.nodes[b].Remove(t.Context(), name(b))
	refused("only node", m, err)
	g.join()
	g.awaitVoters(2)
	g.agree()
}

func TestRecoveryKeepsAllThatANodeReceived(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	leader := g.leader()
	survivor, other := (leader+1)%3, (leader+2)%3
	g.stop(other)
	// It has stored the last batch, and its ledger does not yet know that to be committed.
	g.nodes[survivor].fail(ErrRemoved) // the one failure after which it still stores entries
	want := g.submit(leader, spend("answered"))[0].Event.Head()
	if g.nodes[survivor].Ledger.Head() == want {
		t.Fatal("there is nothing to recover")
	}
	g.stop(survivor)
	if _, err := Recover(t.Context(), g.dirs[survivor], "", g.opts); err == nil || !strings.Contains(err.Error(), "still runs") {
		t.Errorf("beside a running node: %v", err)
	}
	g.crash(leader)
	if m := must(Recover(t.Context(), g.dirs[survivor], "", g.opts))(t); m.Head != want.Hash {
		t.Errorf("it recovered %d Events of %d", m.Events, want.Seq)
	}

	// An old member that comes back can neither join in nor disturb it.
	g.start(survivor)
	g.start(other)
	if _, err := g.nodes[other].ask(t.Context(), g.nodes[survivor].self.server(), mark{}); err == nil {
		t.Error("an old member reaches the new cluster")
	}
	g.stop(other)
	g.join()
	g.awaitVoters(2)
	if a := g.submit(survivor, spend("answered"))[0]; !a.Duplicate || g.agree() != want {
		t.Errorf("a retry got %+v", a)
	}
}

func TestRecoveryPrefersTheLedgerToADeposedLeadersBatch(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	old := g.leader()
	a, b := (old+1)%3, (old+2)%3
	g.crash(a)
	g.crash(b)
	if _, err := g.nodes[old].Submit(t.Context(), []ledger.Request{spend("doomed")}); !errors.Is(err, ledger.ErrUnknown) {
		t.Skipf("it was deposed before it had a batch: %v", err)
	}
	g.crash(old)
	g.start(a)
	g.start(b)
	want := g.submit(a, spend("true"))[0].Event.Head()
	g.agree()
	// The first half of a snapshot.
	l := must(ledger.OpenReplica(g.dirs[old], g.opts.Ledger))(t)
	for batch, err := range ledger.Batches(t.Context(), g.nodes[a].Ledger.Events, 1, want.Seq) {
		must(l.Append(must(batch, err)(t)))(t)
	}
	check(t, l.Close())
	g.crash(a)
	g.crash(b)
	if m := must(Recover(t.Context(), g.dirs[old], "", g.opts))(t); m.Head != want.Hash || m.Problem == "" {
		t.Errorf("it recovered %+v", m)
	}
}

func TestThePortNeedsTheClustersCertificate(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 1, options())
	self := g.nodes[0].self
	stranger := must(must(newAuthority())(t).issue(self.ID, ""))(t)
	stranger.roots = self.roots
	for _, protocol := range []string{raftProtocol, callProtocol} {
		anonymous := stranger.tls(protocol)
		anonymous.Certificates = nil
		forged := anonymous.Clone()
		forged.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			return &stranger.tls().Certificates[0], nil
		}
		for _, config := range []*tls.Config{anonymous, forged} {
			conn := must(tls.Dial("tcp", self.Address, config))(t)
			check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
			if _, err := conn.Read(make([]byte, 1)); err == nil || !strings.Contains(err.Error(), "remote error: tls") {
				t.Errorf("%s without the certificate: %v", protocol, err)
			}
			conn.Close()
		}
	}
	other := t.TempDir()
	check(t, must(newAuthority())(t).write(other))
	key := must(os.ReadFile(filepath.Join(other, KeyFile)))(t)
	if _, err := Join(t.Context(), filepath.Join(other, "store"), address(t), self.Address, key, g.opts); err == nil || !strings.Contains(err.Error(), "this key's cluster") {
		t.Errorf("joining with another cluster's key: %v", err)
	}
}

func TestALeadersWrongClockIsOutvoted(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	for _, skew := range []time.Duration{1000 * time.Hour, -1000 * time.Hour} {
		g.stop(0)
		wrong := g.opts
		wrong.Ledger.Clock = func() time.Time { return time.Now().Add(skew) }
		g.nodes[0] = must(Start(g.dirs[0], wrong))(t)
		eventually(t, "it leads", func() bool {
			if i := g.leader(); i != 0 {
				s := g.nodes[0].self.server()
				_ = g.nodes[i].raft.Load().LeadershipTransferToServer(s.ID, s.Address).Error()
				time.Sleep(heartbeat)
			}
			return g.nodes[0].Ledger.Leading()
		})
		// With all three, and with only one other.
		for _, down := range []bool{false, true} {
			if down {
				g.crash(1)
			}
			time.Sleep(2 * heartbeat)
			at := time.UnixMilli(g.submit(0, spend(fmt.Sprint(skew, down)))[0].Event.Action.Time)
			if off := time.Since(at); off.Abs() > time.Minute {
				t.Errorf("with a clock off by %s, an Event is off by %s", skew, off)
			}
		}
		g.start(1)
	}
}

func TestANewLeaderRecordsItsRevision(t *testing.T) {
	t.Parallel()
	g := newGroup(t, 3, options())
	amended := *bare
	amended.Amendments++
	g.opts.Ledger.Domains = []*kernel.Domain{&amended}
	leader := g.leader()
	for _, i := range []int{(leader + 1) % 3, (leader + 2) % 3, leader} {
		g.stop(i)
		g.start(i)
		g.submit(i, spend(fmt.Sprint(i)))
	}
	g.agree()
	if rules := g.nodes[0].Ledger.State().Get(kernel.RulesKey); rules.Get("revision").Int() != kernel.Revision+1000 {
		t.Errorf("the rules are %s", rules)
	}
}
