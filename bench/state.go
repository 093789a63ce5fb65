package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
)

const statePolicy = `
domain: custom
tools:
  look:
    args: {order: name}
    claims: [{require: {class: order, key: args.order, not: [closed]}}]
  update:
    args: {order: name}
    claims: [{write: {class: order, key: args.order, value: open}}]
  think:
    args: {tokens: count}
    claims: [{spend: {meter: tokens, amount: args.tokens}}]
persistence:
  classes:
    order: {authors: [agent], states: {open: [open, closed], closed: []}}
resource:
  permit_ttl: 1s
  budgets: [{name: each, meter: tokens, limit: 1000000M, per: actor}]
`

const storyPolicy = "domain: chronicle\nworld: {max_versions: 1000000}"

// workload fills State with n of something, and then acts on one of them at a time.
type workload struct {
	name         string
	large        int
	policy       string
	fill, action func(i int) []kernel.Action
}

func act(actor, kind string, args ...any) []kernel.Action {
	return []kernel.Action{{Actor: actor, Kind: kind, Args: kernel.Map(args...), Principal: kernel.Principal{Name: actor, Roles: []string{kernel.Agent}}}}
}

func order(kind string) func(int) []kernel.Action {
	return func(i int) []kernel.Action { return act("agent", kind, "order", fmt.Sprintf("A-%07d", i)) }
}

func think(i int) []kernel.Action { return act(fmt.Sprintf("agent-%06d", i), "think", "tokens", 10) }

func person(i int) string { return fmt.Sprintf("person-%06d", i/4) }

func authored(kind string, args ...any) []kernel.Action {
	a := act("author", kind, args...)
	a[0].Principal.Roles = []string{"author"}
	return a
}

// populate adds four facts for each fourth i: a character's sort, status, location and motive.
func populate(i int) []kernel.Action {
	if i%4 != 0 {
		return nil
	}
	return append(authored("world.add", "name", person(i), "sort", "character", "at", "inn"),
		authored("world.set", "subject", person(i), "attribute", "motive", "value", "to be left alone")...)
}

func deed(i int) []kernel.Action {
	return act("narrator", "character.act", "name", person(i), "does", "waits", "at", "inn")
}

func mood(i int) []kernel.Action {
	return act("narrator", "world.set", "subject", person(i), "attribute", "condition", "object", "mood", "value", "grim")
}

var customWorkloads = []workload{
	{"facts: require one", 1_000_000, statePolicy, order("update"), order("look")},
	{"facts: write one", 1_000_000, statePolicy, order("update"), order("update")},
	{"actors: spend from an own budget", 100_000, statePolicy, think, think},
	{"actors: the same as a sub-agent", 100_000, statePolicy + "delegation: {roots: {lead: }, max_grants: 100k, max_ttl: 30d}", func(i int) []kernel.Action {
		return append(act("lead", "delegation.grant", "child", think(i)[0].Actor, "budget", kernel.Map("tokens", 1_000_000_000)), think(i)...)
	}, think},
}

var storyWorkloads = []workload{
	{"story: check a deed", 100_000, storyPolicy, populate, deed},
	{"story: write a fact", 100_000, storyPolicy, populate, mood},
}

var agencyWorkloads = []workload{
	{"workloads, with a tenth as many agents: act under a lease", 100_000, agencyPolicy, staff.assign, staff.act},
	{"workloads, with a tenth as many agents: checkpoint", 100_000, agencyPolicy, staff.assign, staff.checkpoint},
	{"workloads, with a tenth as many agents: emit a result", 100_000, agencyPolicy, staff.assign, staff.result},
}

// chain decides Actions in turn, each of which must be allowed.
type chain struct {
	state kernel.State
	seq   int64
}

func (c *chain) decide(a kernel.Action) {
	c.seq++
	a.Seq, a.Time = c.seq, 10*c.seq
	t, rejection := kernel.Reduce(c.state, a)
	if c.state = t.State; t.Decision != kernel.Allow {
		log.Panicf("%s is not allowed: %v", a.Kind, rejection)
	}
}

// decisions returns the median time of one, among n, in nanoseconds. The rounds
// are long enough to hold their share of garbage collection.
func (w workload) decisions(n int) float64 {
	k := must(agentvector.InMemory(agentvector.Policy{YAML: w.policy}, nil))
	c := &chain{state: must(kernel.NewState(domainlaws.All()...).Apply(must(k.State(ctx, kernel.PolicyKey))))}
	check(k.Close())
	if c.state.Kind("world.add") != nil {
		c.decide(authored("world.add", "name", "inn", "sort", "place")[0])
	}
	if w.policy == agencyPolicy {
		staff.hire(c, n)
		defer func() { *staff = organisation{} }() // or the next size would pay for this State
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, i := range random.Perm(n) {
		for _, a := range w.fill(i) {
			c.decide(a)
		}
	}
	// As many for either size, and picked evenly, so that no cache holds a favourite.
	actions := make([]kernel.Action, unlessShort(1<<16, 1<<9))
	for i := range actions {
		actions[i] = w.action(random.IntN(n))[0]
	}
	filled := c.state
	return medians(5, func() float64 {
		start := time.Now()
		for _, a := range actions {
			// A story keeps each version of a fact, and an act its permit, so the small State would not stay small.
			if c.decide(a); w.policy == storyPolicy || w.policy == agencyPolicy {
				c.state = filled
			}
		}
		return float64(time.Since(start).Nanoseconds()) / float64(len(actions))
	})[0]
}

// state measures one size at a time, or the small one would pay for collecting the large.
func state(workloads []workload) func(string) {
	return func(string) {
		row("Reduce\tamong 100\tamong many\t\tratio")
		for _, w := range workloads {
			// The quicker of two, so that a slow spell of the machine cannot flatter the ratio.
			w.large = unlessShort(w.large, 1000)
			before, large, after := w.decisions(100), w.decisions(w.large), w.decisions(100)
			small := min(before, after)
			row("%s\t%.0f ns\t%.0f ns\t(%d)\t%s", w.name, small, large, w.large, atMost(large/small, 2))
		}
	}
}
