package cli

import (
	"context"
	"errors"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

// Verification is the result of verifying a log, as --json prints it.
type Verification struct {
	OK bool `json:"ok"`
	// Events counts those up to Head, which is the last that is good.
	Events int64       `json:"events"`
	Head   kernel.Hash `json:"head,omitzero"`
	// From is set for a bundle of a range.
	From       int64         `json:"from,omitzero"`
	LastGood   int64         `json:"last_good,omitzero"`
	Erased     int64         `json:"erased,omitzero"`
	Checkpoint int64         `json:"checkpoint,omitzero"`
	Fault      *replay.Fault `json:"fault,omitzero"`
	Error      string        `json:"error,omitzero"`

	held int // checkpoints
}

// Verified replays a log. Its error is the Verification's too.
func Verified(ctx context.Context, log *replay.Log, checkpoints ...replay.Checkpoint) (Verification, error) {
	found, err := log.Verify(ctx, checkpoints...)
	v := Verification{OK: err == nil, Events: max(found.Head.Seq-log.Base.Seq, 0), Head: found.Head.Hash, Erased: found.Erased, Checkpoint: found.Anchored, held: found.Checkpoints}
	if log.Base.Seq > 0 {
		v.From = log.Base.Seq + 1
	}
	if err != nil {
		v.Fault, _ = errors.AsType[*replay.Fault](err)
		v.LastGood, v.Error = found.Head.Seq, err.Error()
	}
	return v, err
}

// Verify replays a log, and prints the result.
func (p *Printer) Verify(ctx context.Context, log *replay.Log, checkpoints ...replay.Checkpoint) error {
	v, err := Verified(ctx, log, checkpoints...)
	switch {
	case p.JSON:
		p.Object(v)
	case err == nil:
		p.Linef("%s  %s decided again, and every byte agrees\n    head %s", p.Paint(Green, "ok"), Count(v.Events-v.Erased, "Event"), v.Head)
		if v.Erased > 0 {
			p.Linef("    %s erased by a Steward's order, and so checked for the chain and not decided again", Count(v.Erased, "more Event"))
		}
		if v.From > 0 {
			p.Linef("    these are Events %d to %d, from the State that the bundle gives for Event %d", v.From, log.Head.Seq, v.From-1)
		}
		if v.Checkpoint > 0 {
			p.Linef("    up to Event %d it is the log that the checkpoint was made of", v.Checkpoint)
		}
		if len(checkpoints) > 1 {
			p.Linef("    it was held to %d of the %d checkpoints", v.held, len(checkpoints))
		}
	case v.Fault != nil:
		p.Linef("%s  %s", p.Paint(Red, "FAILED"), v.Fault.Error())
		if v.LastGood > log.Base.Seq {
			p.Linef("        the chain holds up to Event %d", v.LastGood)
		} else {
			p.Linef("        no Event is known to be good")
		}
		if v.Fault.Kind == replay.NotReproduced {
			p.Linef("        if a Law of your own has changed since without raising Amendments, verify with the build that decided this Event")
		}
		return Failed
	}
	return err
}
