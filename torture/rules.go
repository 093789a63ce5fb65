package main

import (
	"fmt"
	"slices"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
)

// The limits are odd and every amount is even, so no budget reaches the 100% at which it would be gated.
const (
	poolLimit   = 201
	windowLimit = 41
	tickCost    = 2
)

// policy has a window that outlasts any run, so that only a wrong clock can reopen it.
var policy = fmt.Sprintf(`
domain: custom
tools:
  draw:
    args: {amount: count}
    claims: [{spend: {meter: credits, amount: args.amount, estimate: true}}]
  tick:
    args: {amount: count}
    claims: [{spend: {meter: ticks, amount: args.amount}}]
  deploy:
    args: {target: name}
    risk: high
resource:
  degraded_at: 100%%
  gated_at: 100%%
  permit_ttl: 24h
  budgets:
    - {name: pool, meter: credits, limit: %d}
    - {name: window, meter: ticks, limit: %d, window: 24h}
authority:
  approval_ttl: 24h
`, poolLimit, windowLimit)

var amendedNotice = kernel.Notice("amended.draw", "this draw was judged under amendment {amendment}")

// amendment is a Law that gives every draw a Verdict which no other revision gives.
type amendment int

func (a amendment) Judge(h *kernel.Hearing) {
	if h.Action.Kind == draw {
		h.Rule(amendedNotice.With(int(a)))
	}
}

// rules returns the Domain Law as it is after some upgrades.
func rules(upgrades int) []*kernel.Domain {
	d := *domainlaws.Custom
	if d.Amendments += upgrades; upgrades > 0 {
		d.Laws = append(slices.Clone(d.Laws), &kernel.Law{
			Part:    kernel.Part{Name: "amended"},
			Compile: func(kernel.Policy) (kernel.Judge, *kernel.Fault) { return amendment(upgrades), nil },
		})
	}
	return []*kernel.Domain{&d}
}

func revision(upgrades int) int64 {
	return kernel.RevisionOf(kernel.Map("domain", domainlaws.Custom.Name), rules(upgrades))
}
