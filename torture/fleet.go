package main

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/kernel"
)

// found makes a cluster of three, and returns tokens that a wrong clock would expire.
func (r *run) found() (t tokens) {
	first := r.newNode(r.freePort(), r.freePort())
	r.must(agentvector.Init(first.Store, agentvector.Policy{YAML: policy}))
	k, err := agentvector.Open(r.ctx, first.Store)
	r.must(err)
	t.agent, err = k.CreateToken(r.ctx, "worker", 24*time.Hour, kernel.Agent)
	r.must(err)
	t.steward, err = k.CreateToken(r.ctx, "overseer", 24*time.Hour, kernel.Steward)
	r.must(err)
	r.must(k.Close())
	_, err = cluster.Init(first.Store, first.Address, nodeOptions(0))
	r.must(err)
	r.key, err = os.ReadFile(filepath.Join(first.Store, cluster.KeyFile))
	r.must(err)
	r.setMembers([]*node{first})
	r.start(first)
	for range 2 {
		r.join(r.freePort(), r.freePort())
	}
	return t
}

// freePort is below those of outgoing connections, one of which could take it while its node is down.
func (r *run) freePort() string {
	for {
		address := fmt.Sprint("127.0.0.1:", 10000+rand.N(10000))
		if l, err := net.Listen("tcp", address); err == nil && l.Close() == nil && !slices.Contains(r.ports, address) {
			r.ports = append(r.ports, address)
			return address
		}
		r.sleep(time.Millisecond)
	}
}

func (r *run) newNode(address, listen string) *node {
	store := filepath.Join(r.dir, fmt.Sprint("node", len(r.nodes)+1))
	n := &node{settings: settings{Store: store, Address: address, Listen: listen, Proxy: r.net.Addr().String(), Upgrades: r.upgrades}}
	r.nodes = append(r.nodes, n)
	return n
}

func (r *run) setMembers(members []*node) {
	var urls []string
	for _, n := range members {
		urls = append(urls, n.url())
	}
	r.members = members
	r.urls.Store(&urls)
}

// join adds a node, and waits until it votes.
func (r *run) join(address, listen string) {
	r.enrol(address, listen)
	r.whole()
}

func (r *run) enrol(address, listen string) {
	n := r.newNode(address, listen)
	r.await(n.String()+" to join", func() bool {
		r.must(os.RemoveAll(n.Store))
		_, err := cluster.Join(r.ctx, n.Store, address, r.leader().Address, r.key, nodeOptions(r.upgrades))
		if err != nil {
			r.note("joining: %v", err)
			// An election may have left it added.
			_, _ = cluster.Remove(r.ctx, r.leader().Store, address)
		}
		return err == nil
	})
	r.start(n)
	r.setMembers(append(slices.Clone(r.members), n))
}

func (r *run) remove(n *node) {
	r.setMembers(r.others(n))
	n.doomed = true
	r.await(n.String()+" to be removed", func() bool {
		_, err := cluster.Remove(r.ctx, pick(r.rand, r.members).Store, n.Address)
		r.note("removing %s: %v", n, err)
		return err == nil || !slices.ContainsFunc(r.members, func(m *node) bool { return m.running() && len(r.survey(m)) != len(r.members) })
	})
}

func (r *run) survey(through *node) []cluster.Member {
	members, _ := cluster.Members(r.ctx, through.Store) // none while it starts
	return members
}

// whole waits until every member votes, and has caught up with one leader.
func (r *run) whole() {
	var reach int64
	r.await("the cluster to be whole", func() bool {
		seen := r.survey(r.leader())
		for _, m := range seen {
			if reach == 0 && m.Role == cluster.Leader {
				reach = m.Events
			}
		}
		return reach > 0 && len(seen) == len(r.members) && !slices.ContainsFunc(seen, func(m cluster.Member) bool {
			return !m.Voter || m.Role == cluster.Unreachable || m.Events < reach
		})
	})
}

func (r *run) others(but ...*node) []*node {
	return slices.DeleteFunc(slices.Clone(r.members), func(n *node) bool { return slices.Contains(but, n) })
}

func (r *run) leader() *node { return r.leaderAmong(r.members) }

func (r *run) leaderAmong(nodes []*node) *node {
	i := -1
	r.await(fmt.Sprint("a leader among ", nodes), func() bool { i = slices.IndexFunc(nodes, (*node).leads); return i >= 0 })
	return nodes[i]
}

func (r *run) follower() *node { return pick(r.rand, r.others(r.leader())) }

// groom keeps the third node behind a follower, so that it will vote for that one.
func (r *run) groom(heir *node) {
	third := r.others(r.leader(), heir)
	r.net.harm(cut, r.others(heir), third)
	reach := third[0].gauge("av_events")
	r.await(heir.String()+" to catch up", func() bool { return heir.gauge("av_events") >= reach })
	r.survey(heir) // which commits a read
}

// crown has a node elected, by letting no other ask for votes.
func (r *run) crown(heir *node) {
	r.await(heir.String()+" to be elected", func() bool {
		if r.leader() == heir {
			return true
		}
		defer r.net.heal()
		r.groom(heir)
		r.net.harm(cut, r.others(heir), r.members)
		return r.within(electionLimit, heir.leads)
	})
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }
