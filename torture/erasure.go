package main

import (
	"fmt"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/ledger/ledgertest"
)

// erase has one node away when the order comes, and kills another about when it purges.
func (r *run) erase() {
	var client *dialled
	r.await("Dial", func() bool { client, _ = r.load.dial(*r.urls.Load()); return client != nil })
	defer client.close()
	secret := fmt.Sprintf("confidence-%x", r.rand.Uint64())
	holding := func(n *node) []string {
		found, err := ledgertest.Holding(vfs.Default, n.Store, secret)
		r.must(err)
		return found
	}
	away := r.follower()
	// No module knows the kind, so it is denied, and the model need not hear of it.
	confided := agentvector.Proposal{ID: secret, Kind: "confide", Labels: map[string]string{"about": secret}}
	r.await("the secret to reach "+away.String(), func() bool {
		_, err := client.agent.Propose(r.ctx, confided)
		return err == nil && holding(away) != nil
	})
	r.kill(away)

	erasure := agentvector.Erasure{Subject: secret, Wait: time.Millisecond}
	r.await("the order to erase", func() bool {
		done, err := client.steward.Erase(r.ctx, erasure)
		if err == nil && done.Unpurged == nil {
			r.fatalf("it claims that every replica has purged, while %s is down", away)
		}
		return err == nil
	})
	victim := pick(r.rand, r.others(away))
	victim.doomed = true
	r.sleep(r.upTo(150 * time.Millisecond))
	r.signal(victim, syscall.SIGKILL)
	r.exits(victim, -1, "")
	r.start(victim)
	r.start(away)

	erasure.Wait = time.Second
	r.await("every replica to purge", func() bool {
		done, err := client.steward.Erase(r.ctx, erasure)
		return err == nil && done.Unpurged == nil
	})
	for _, n := range r.members {
		if found := holding(n); found != nil {
			r.fatalf("erased text is still in %v", found)
		}
	}
}
