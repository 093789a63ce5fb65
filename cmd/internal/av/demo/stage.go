package demo

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/examples"
	"github.com/agentvector/agentvector/kernel"
)

// Stage is a new store on which an example's stated times and principals come true.
// After an error its methods do nothing, so that a script need not check each step.
type Stage struct {
	*base.App
	Ctx context.Context
	// Example names the folder in examples, whose policy this is.
	Example string
	Policy  agentvector.Policy
	// Dir is where the store is to be made.
	Dir   string
	Clock agentvector.Clock
	// Kernel is the store's, while Run plays.
	Kernel *agentvector.Kernel
	Err    error

	tokens map[string]string // by actor
}

// Run makes the store, and plays on it what a file of the example tells.
// Unless that states the time at which it begins, the store has this machine's clock.
func (s *Stage) Run(source string, begins time.Time, play func()) {
	if s.Err != nil {
		return
	}
	var clock *agentvector.Clock
	if !begins.IsZero() {
		clock = &s.Clock
		clock.Set(begins)
	}
	k, err := agentvector.InitAt(s.Dir, s.Policy, clock)
	s.Err = s.Use(s.Ctx, k, err, func(k *agentvector.Kernel) error {
		s.Kernel = k
		s.Narrate("Deciding examples/" + s.Example + "/" + source + " into a new store. Nothing is run.")
		play()
		return s.Err
	})
}

// File returns one of the example's.
func (s *Stage) File(name string) string {
	text, err := examples.Files.ReadFile(s.Example + "/" + name)
	s.Err = cmp.Or(s.Err, err)
	return string(text)
}

// Propose decides a Proposal at its stated time, as the Steward or with a token for its stated roles.
func (s *Stage) Propose(ctx context.Context, p agentvector.Proposal) (d agentvector.Decision, err error) {
	s.Clock.Set(cmp.Or(p.At, s.Clock.Now()))
	who := p.Principal
	if p.At, p.Principal = (time.Time{}), nil; who == nil {
		return s.Kernel.Propose(ctx, p)
	}
	if who.Has(kernel.Steward) {
		return s.Kernel.Command(ctx, p.Kind, p.Args)
	}
	if s.tokens[p.Actor] == "" {
		if s.tokens[p.Actor], err = s.Kernel.CreateToken(ctx, p.Actor, 0, who.Roles...); err != nil {
			return d, err
		}
	}
	return s.Kernel.WithToken(s.tokens[p.Actor]).Propose(ctx, p)
}

// Narrate prints a line of the demo's own, for people alone.
func (s *Stage) Narrate(text string) {
	if s.Err == nil && !s.JSON {
		s.Linef("%s", cli.Styled(text))
	}
}

// Caption begins a scene.
func (s *Stage) Caption(text string) { s.Narrate("\n" + text) }

// Show prints a Decision.
func (s *Stage) Show(d agentvector.Decision, err error) {
	if s.Err = cmp.Or(s.Err, err); s.Err == nil {
		s.Answer(d)
	}
}

// Expect decides and shows a Proposal, and fails if the Decision is not the one that the caption tells of.
func (s *Stage) Expect(want kernel.Decision, propose base.Proposer, p agentvector.Proposal) (d agentvector.Decision) {
	if s.Err != nil {
		return d
	}
	d, err := propose(s.Ctx, p)
	if s.Show(d, err); err == nil && d.Outcome != want {
		s.Err = fmt.Errorf("the demo expects %s for %s, and got %s", want, p.Kind, d.Outcome)
	}
	return d
}

// Approve answers an escalation as the Steward.
func (s *Stage) Approve(d agentvector.Decision) {
	if s.Err == nil {
		s.Show(s.Kernel.Approve(s.Ctx, d.Approval, ""))
	}
}
