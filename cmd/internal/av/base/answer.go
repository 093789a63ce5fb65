package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/kernel"
)

// Answer prints a decision.
func (a *App) Answer(d agentvector.Decision) {
	if a.JSON {
		a.Object(d)
	} else {
		a.Decision(d)
	}
}

// Settled prints the decision on a command's one proposal, and returns its exit status.
func (a *App) Settled(d agentvector.Decision, err error) error {
	if _, refused := errors.AsType[*agentvector.Refusal](err); err != nil && !refused {
		return err
	}
	a.Answer(d)
	return cli.ExitFor(d.Outcome)
}

// Report is Settled for a Steward's command, of which people are told done, or else only why not.
func (a *App) Report(d agentvector.Decision, err error, done string) error {
	switch _, refused := errors.AsType[*agentvector.Refusal](err); {
	case a.JSON, refused && d.Outcome == kernel.Escalate:
		return a.Settled(d, err)
	case refused:
		a.Problemf("%s [%s]", d.Reason, d.Code)
		return cli.Denied
	case err == nil:
		a.Linef("%s (Event %d)", done, d.Seq)
	}
	return err
}

// Proposer is Kernel.Propose, or something in its place.
type Proposer func(context.Context, agentvector.Proposal) (agentvector.Decision, error)

// Decider returns what decides a proposal, and records it unless this is a dry run.
func Decider(k *agentvector.Kernel, dryRun bool) Proposer {
	if dryRun {
		return k.Check
	}
	return k.Propose
}

// Stream answers each line before it decides the next, and returns the exit
// status. It hands each decision that it has printed to then, if there is one.
func (a *App) Stream(ctx context.Context, input io.Reader, propose Proposer, then func(agentvector.Decision) error) error {
	var status error
	for line, err := range intake.Lines(input) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		var d agentvector.Decision
		err, ownFault := line.Err, true
		if err == nil {
			d, err = propose(ctx, agentvector.Proposal(line.Proposal))
			ownFault = errors.Is(err, agentvector.ErrInvalid) || errors.Is(err, agentvector.ErrIDReused) || errors.Is(err, agentvector.ErrForbidden)
		}
		if err != nil {
			a.Done(struct {
				Error string `json:"error"`
				Line  int    `json:"line"`
			}{err.Error(), line.Number}, "      %s  line %d: %s", a.Paint(cli.Red, "error   "), line.Number, err.Error())
		} else if a.Answer(d); then != nil {
			err = then(d)
		}
		switch {
		case a.Flush() != nil:
			return a.Flush()
		case err != nil && !ownFault:
			return fmt.Errorf("stopped at line %d: %w", line.Number, err)
		case err != nil:
			status = cli.Failed
		case !d.Allowed():
			status = cli.Worse(status, cli.ExitFor(d.Outcome))
		}
	}
	return status
}
