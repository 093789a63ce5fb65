package main

import (
	"os"
	"path/filepath"
	"time"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

func (r *run) forkFollower() {
	n := r.follower()
	r.stop(n)
	r.expel(n, r.forge(n))
}

// forkLeader has the forked node elected while no Event could give it away.
func (r *run) forkLeader() {
	r.await("a forked node to be elected", func() bool {
		r.load.gate.Lock()
		defer r.load.gate.Unlock()
		r.whole()
		n := r.follower()
		r.groom(n)
		r.stop(n)
		elected := r.electForked(n)
		r.net.heal()
		r.exits(n, 1, forGood)
		r.replace(n)
		return elected
	})
}

// forkTie has a forked node lead one sound node, until the third comes back in need of a snapshot.
func (r *run) forkTie() {
	r.await("a forked node to be elected", func() bool {
		away := r.follower()
		r.kill(away)
		r.outrun()
		r.load.gate.Lock()
		defer r.load.gate.Unlock()
		leader := r.leader()
		n := r.others(leader, away)[0]
		for range 2 * keep { // so that it is due to take a snapshot of its own
			r.load.read(r.load.web(leader.url(), refusalLimit), input{kind: readPool})
		}
		r.stop(n)
		elected := r.electForked(n)
		r.sleep(snapshotEvery)
		r.net.heal()
		r.start(away)
		r.exits(n, 1, forGood)
		r.replace(n)
		return elected
	})
}

// electForked forks a stopped node, and starts it as the only one that can ask for votes.
func (r *run) electForked(n *node) bool {
	const changed = `"the leader changed" leader=%s`
	before := n.said(changed, n.Address)
	elected := func() bool { return n.said(changed, n.Address) > before }
	r.net.harm(cut, r.others(n), r.members)
	r.forge(n)
	r.start(n)
	n.doomed = true
	r.within(electionLimit, func() bool { return elected() || !n.running() })
	r.within(time.Second, func() bool { return !n.running() })
	return elected()
}

// oldLedger puts back a copy of a node's ledger from before its last snapshot.
func (r *run) oldLedger() {
	n := r.follower()
	db, old := filepath.Join(n.Store, "db"), n.Store+".old"
	r.stop(n)
	r.must(os.CopyFS(old, os.DirFS(db)))
	r.needSnapshot(n)
	r.stop(n)
	r.must(os.RemoveAll(db))
	r.must(os.Rename(old, db))
	r.expel(n, r.leader().gauge("av_events"))
}

// forge gives a stopped node an Event of its own, and returns its seq.
func (r *run) forge(n *node) int64 {
	l, err := ledger.OpenReplica(n.Store, nodeOptions(n.Upgrades).Ledger)
	r.must(err)
	defer l.Close()
	head := l.Head()
	_, _, record := kernel.Decide(l.State(), head.Hash, kernel.Action{
		ID: "forged", Actor: "forger", Kind: draw, Args: kernel.Map("amount", 2), Seq: head.Seq + 1, Time: head.Time,
		Principal: kernel.Principal{Name: "forger", Roles: []string{kernel.Agent}},
	})
	_, err = l.Append(ledger.Batch(nil).With(record))
	r.must(err)
	r.must(l.Sync())
	n.forked = true
	return head.Seq + 1
}

const forGood = "stopped for good"

// expel starts a node whose ledger is wrong at an Event, which must stop before it gets far past that.
func (r *run) expel(n *node, wrong int64) {
	r.start(n)
	n.doomed = true
	r.await(n.String()+" to stop", func() bool {
		if events := n.gauge("av_events"); events > wrong+100 {
			n.forked = false // it passes for a sound replica, so it is checked as one
			r.fatalf("%s went wrong at Event %d, and still serves at Event %d", n, wrong, events)
		}
		return !n.running()
	})
	r.exits(n, 1, forGood)
	r.endure()
	r.replace(n)
}

// replace shows that a node will not start again, and gives its addresses to a new one.
func (r *run) replace(n *node) {
	r.start(n)
	r.exits(n, 1, forGood)
	r.remove(n)
	r.join(n.Address, n.Listen)
}
