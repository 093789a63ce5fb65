package main

import (
	"slices"
	"syscall"
	"time"
)

// fault begins with a whole cluster of three, and fails unless it takes effect. mend follows it.
type fault struct {
	name      string
	inject    func(*run)
	setsClock bool
}

var faults = []fault{
	{name: "kill-leader", inject: func(r *run) { r.depose(func(n *node) { r.kill(n) }) }},
	{name: "kill-follower", inject: func(r *run) { r.kill(r.follower()); r.endure() }},
	{name: "kill-all", inject: func(r *run) { r.kill(r.members...) }},
	{name: "pause-leader", inject: (*run).pauseLeader},
	{name: "pause-follower", inject: (*run).pauseFollower},
	{name: "isolate-leader", inject: (*run).isolateLeader},
	{name: "mute-leader", inject: func(r *run) { r.depose(func(n *node) { r.net.harm(silent, []*node{n}, r.members) }) }},
	{name: "deafen-leader", inject: func(r *run) { r.depose(func(n *node) { r.net.harm(silent, r.members, []*node{n}) }) }},
	{name: "deafen-follower", inject: (*run).deafenFollower},
	{name: "cut-one-way", inject: (*run).cutOneWay},
	{name: "lose-quorum", inject: (*run).loseQuorum},
	{name: "clock-ahead", inject: func(r *run) { r.wrongClock(pick(r.rand, skews)) }, setsClock: true},
	{name: "clock-behind", inject: func(r *run) { r.wrongClock(-pick(r.rand, skews)) }, setsClock: true},
	{name: "fill-leader", inject: func(r *run) { r.depose(r.fill) }},
	{name: "fill-follower", inject: func(r *run) { r.fill(r.follower()); r.endure() }},
	{name: "snapshot", inject: func(r *run) { n := r.follower(); r.kill(n); r.needSnapshot(n) }},
	{name: "membership", inject: (*run).replaceLeader},
	{name: "membership-kill", inject: (*run).replaceUnderFire},
	{name: "upgrade", inject: (*run).upgrade},
	{name: "fork-follower", inject: (*run).forkFollower},
	{name: "fork-leader", inject: (*run).forkLeader},
	{name: "fork-tie", inject: (*run).forkTie},
	{name: "old-ledger", inject: (*run).oldLedger},
	{name: "erase", inject: (*run).erase},
	{name: "mayhem", inject: (*run).mayhem},
}

// depose harms the leader, and waits until another decides in a later term.
func (r *run) depose(harm func(*node)) {
	old := r.leader()
	term := old.term()
	harm(old)
	r.await("a later term", func() bool { return r.leaderAmong(r.others(old)).term() > term })
	r.endure()
}

func (r *run) pauseLeader() {
	var old *node
	r.depose(func(n *node) { old = n; r.signal(n, syscall.SIGSTOP) })
	// It wakes to these while it still takes itself for the leader, and its State is old.
	for range 4 {
		r.load.Go(func() { r.load.read(r.load.web(old.url(), refusalLimit), input{kind: readPool}) })
	}
	r.sleep(100 * time.Millisecond)
	r.signal(old, syscall.SIGCONT)
}

func (r *run) pauseFollower() {
	n := r.follower()
	r.signal(n, syscall.SIGSTOP)
	if r.endure(); n.term() != 0 {
		r.fatalf("%s answers while it is paused", n)
	}
	r.signal(n, syscall.SIGCONT)
}

func (r *run) isolateLeader() {
	r.depose(func(n *node) {
		r.net.harm(silent, []*node{n}, r.members)
		r.net.harm(silent, r.members, []*node{n})
		r.refuses(n)
	})
}

// deafenFollower has a follower forward a call that is recorded, and never hear so. It must not say "not recorded".
func (r *run) deafenFollower() {
	r.await("an answer to be lost between nodes", func() bool {
		r.net.heal()
		r.whole()
		leader, c := r.leader(), r.load.newProbe()
		n := pick(r.rand, r.others(leader))
		to := r.load.web(n.url(), refusalLimit)
		r.load.try(to, r.load.newProbe()) // so that it has a connection to forward on
		r.net.harm(silent, r.members, []*node{n})
		return r.load.try(to, c)[0].fate != answered && r.load.try(r.load.web(leader.url(), refusalLimit), c)[0].decision.Duplicate
	})
	r.endure()
}

// cutOneWay first stops a follower from forwarding, and then the leader from reaching it.
func (r *run) cutOneWay() {
	leader := r.leader()
	ends := []*node{pick(r.rand, r.others(leader)), leader}
	for range 2 {
		r.net.harm(cut, ends[:1], ends[1:])
		r.await("the cut to be felt", func() bool { r.survey(ends[0]); return r.net.felt() })
		r.sleep(time.Second)
		r.endure()
		r.net.heal()
		slices.Reverse(ends)
	}
}

func (r *run) loseQuorum() {
	survivor := r.leader()
	if r.rand.IntN(2) == 0 {
		survivor = r.follower()
	}
	var client *dialled
	r.await("Dial", func() bool { client, _ = r.load.dial(*r.urls.Load()); return client != nil })
	defer client.close()
	r.kill(r.others(survivor)...)
	asked := make(chan outcome, 1)
	r.load.Go(func() { asked <- r.load.try(client, r.load.newProbe())[0] })
	r.refuses(survivor)
	if o := <-asked; o.fate == answered || o.took() > 2*refusalLimit {
		r.fatalf("without a quorum, the Go client's call was %s after %s", o.fate, o.took())
	}
}

// refuses asks a node that has no quorum, until it says at once that it records nothing.
func (r *run) refuses(n *node) {
	to := r.load.web(n.url(), 2*refusalLimit)
	r.await(n.String()+" to refuse at once", func() bool {
		read := make(chan bool, 1)
		r.load.Go(func() { read <- r.load.read(to, input{kind: readPool}) })
		o := r.load.try(to, r.load.newProbe())[0]
		if <-read {
			r.fatalf("%s answered a read without a quorum", n)
		} else if o.fate == answered || o.took() > refusalLimit {
			r.fatalf("without a quorum, a call to %s was %s after %s", n, o.fate, o.took())
		}
		r.history.slowestRefusal = max(r.history.slowestRefusal, o.took())
		return o.fate == refused && o.took() < time.Second
	})
}

// fill leaves a node down, after it has also failed to start with no room.
func (r *run) fill(n *node) {
	n.DiskFull = true
	r.tell(n)
	r.exits(n, 1, syscall.EFBIG.Error())
	r.start(n)
	r.exits(n, 1, syscall.EFBIG.Error())
}

// needSnapshot keeps a node down until the Raft log has left it behind.
func (r *run) needSnapshot(n *node) {
	const took = "took a snapshot from the leader"
	before := n.said(took)
	r.await(n.String()+" to need a snapshot", func() bool {
		if n.running() {
			r.kill(n)
		}
		r.outrun()
		r.start(n)
		r.whole()
		return n.said(took) > before
	})
}

// snapshotEvery is the longest that Raft goes without looking for a log to cut.
const snapshotEvery = 2 * time.Second

// outrun waits until the Raft entries of now should have been deleted.
func (r *run) outrun() {
	for range 3 {
		r.progress()
	}
	r.sleep(snapshotEvery)
}

func (r *run) replaceLeader() {
	r.join(r.freePort(), r.freePort())
	r.endure()
	old := r.leader()
	r.remove(old)
	// A leader that is replaced in the middle of a removal may never tell the node.
	if !r.within(electionLimit, func() bool { return !old.running() }) {
		r.note("%s was not told of its removal", old)
		r.signal(old, syscall.SIGTERM)
	}
	r.exits(old, 0, "")
}

// replaceUnderFire kills the leader about when a node is added, and again when one is removed.
func (r *run) replaceUnderFire() {
	amid := func(leader *node, within time.Duration, change func()) {
		leader.doomed = true
		time.AfterFunc(r.upTo(within), func() { r.signal(leader, syscall.SIGKILL) })
		change()
		r.exits(leader, -1, "")
		r.start(leader)
		r.whole()
	}
	amid(r.leader(), 300*time.Millisecond, func() { r.enrol(r.freePort(), r.freePort()) })
	leader := r.leader()
	old := pick(r.rand, r.others(leader))
	amid(leader, 10*time.Millisecond, func() { r.remove(old) })
	r.kill(old) // it may not have been told, and so has had the chance to disturb the rest
}

// upgrade replaces one node at a time. Half way, the lead goes to the new rules and back to the old.
func (r *run) upgrade() {
	r.upgrades++
	order := r.rand.Perm(len(r.members))
	for done, i := range order {
		n := r.members[i]
		r.stop(n)
		n.Upgrades = r.upgrades
		r.start(n)
		if r.whole(); done == 0 {
			r.decidesUnder(n)
			r.decidesUnder(r.members[order[1]])
		}
	}
	r.decidesUnder(r.leader())
}

func (r *run) decidesUnder(n *node) {
	r.await("the log to record the rules of "+n.String(), func() bool {
		r.crown(n)
		return n.gauge("av_rules_revision") == revision(n.Upgrades)
	})
	r.endure()
}

// mayhem overlaps faults, without waiting for the cluster between them.
func (r *run) mayhem() {
	blows := 40
	if r.short {
		blows = 10
	}
	for range blows {
		n, other := pick(r.rand, r.members), pick(r.rand, r.members)
		switch blow := r.rand.IntN(8); {
		case !n.running():
			r.start(n)
		case blow < 2:
			r.kill(n)
		case blow < 3:
			r.signal(n, syscall.SIGSTOP)
			r.sleep(r.upTo(1500 * time.Millisecond))
			r.signal(n, syscall.SIGCONT)
		case blow < 6:
			r.note("damage from %s to all but %s", n, other)
			r.net.harm(pick(r.rand, []damage{silent, cut}), []*node{n}, r.others(other))
		default:
			r.note("healed")
			r.net.heal()
		}
		r.sleep(r.upTo(800 * time.Millisecond))
	}
}
