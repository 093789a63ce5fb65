package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/kernel"
)

// maxOrders is how many orders to erase are remembered. One that is forgotten is read again.
const maxOrders = 256

// Verified is how far Verify got.
type Verified struct {
	// Head is the last Event whose place in the chain is good.
	Head kernel.Head
	// Erased counts the Events that could not be decided again, because a Steward had them erased.
	Erased int64
	// Anchored is the latest Event that a Checkpoint vouches for, or 0.
	Anchored int64
	// Checkpoints counts those that the log was held to. A range is not held to those outside it.
	Checkpoints int
}

// Verify decides every Event again, and checks that each comes out the same to the
// byte, that every stored State is what the Events add up to, and that the log is
// the one of which the Checkpoints were made. The error is a *Fault if the log is to blame.
func (l *Log) Verify(ctx context.Context, checkpoints ...Checkpoint) (Verified, error) {
	checkpoints = slices.SortedFunc(slices.Values(checkpoints), func(a, b Checkpoint) int { return cmp.Compare(a.Head.Seq, b.Head.Seq) })
	for {
		v := &verifier{Log: l, checkpoints: checkpoints, orders: map[int64][]kernel.Range{}}
		if err := v.run(ctx); !errors.Is(err, errOvertaken) {
			return v.found, err
		}
	}
}

var errOvertaken = errors.New("Events were erased while the log was being read; try again")

type verifier struct {
	*Log
	*replayer
	found        Verified
	checkpoints  []Checkpoint // those still ahead
	marks        []storedMark // likewise, the nearest last
	orders       map[int64][]kernel.Range
	anchoredHead kernel.Head
	previous     kernel.Head // the one before found.Head

	// These wait until the Events are known to have no worse fault.
	stateFault, amended error
	unread              *Fault // of an order that could not be read ahead
}

type storedMark struct {
	seq    int64
	digest [sha256.Size]byte
}

func (v *verifier) run(ctx context.Context) (err error) {
	if v.replayer, err = v.replayAfter(ctx, v.Base.Seq); err != nil {
		return err
	}
	v.found.Head = v.Base
	// A range does not claim to be all of the log, so it answers only to the checkpoints within it.
	if given := v.checkpoints; v.Base.Seq > 0 && len(given) > 0 && v.Damage == nil {
		v.checkpoints = slices.DeleteFunc(slices.Clone(given), func(c Checkpoint) bool { return c.Head.Seq < v.Base.Seq || c.Head.Seq > v.Head.Seq })
		if len(v.checkpoints) == 0 {
			return fmt.Errorf("no checkpoint is of Events %d to %d, which are all that this bundle can answer for; export a range that reaches one", v.Base.Seq, v.Head.Seq)
		}
	}
	v.stateFault, v.previous = v.listMarks(ctx), v.Base
	if err := v.anchor(); err != nil {
		return err
	}
	var unable error
	for b := range v.blocks(ctx, v.replayer) {
		for _, e := range b.events {
			if err := v.check(ctx, e, b.differences[e]); err != nil {
				return err
			}
		}
		if f, ok := errors.AsType[*Fault](b.stop); ok && f.doubts {
			v.found.Head = v.previous
		}
		if unable = cmp.Or(unable, b.unable); b.stop != nil {
			return b.stop
		}
	}
	switch last := v.found.Head.Seq; {
	case last == 0:
		return faultf(1, MissingTail, "the log is empty")
	case v.unread != nil:
		return v.unread
	case len(v.checkpoints) > 0:
		return faultf(last+1, MissingTail, "the log ends before it, and a checkpoint shows that it reached Event %d; a bundle that was exported with --to needs an earlier checkpoint", v.checkpoints[0].Head.Seq)
	case v.stateFault != nil:
		return v.stateFault
	case v.trail.Mark().Digest() != v.State:
		return faultf(last, AlteredState, "the stored State is not what the Events add up to")
	case errors.Is(unable, ErrNoDomain) && v.amended == nil:
		return fmt.Errorf("the chain is whole, but no Event was decided again: %w", unable)
	}
	return cmp.Or(v.amended, unable)
}

// check takes in the next Event, with how the reducer's decision differs from it.
func (v *verifier) check(ctx context.Context, e *kernel.Event, difference string) error {
	if e.Erased != nil {
		if err := v.checkErasure(ctx, e); err != nil {
			return err
		}
		v.found.Erased++
	}
	if difference != "" {
		f := v.blame(e, difference)
		if f.Kind != RulesAmended {
			return f
		}
		v.amended = cmp.Or(v.amended, error(f))
	}
	v.trail.Add(e)
	v.previous, v.found.Head = v.found.Head, e.Head()
	if err := v.checkMark(); v.stateFault == nil {
		v.stateFault = err
	}
	return v.anchor()
}

// listMarks notes the marks that explain and state would start from.
func (v *verifier) listMarks(ctx context.Context) error {
	for upTo := v.Head.Seq; upTo > v.Base.Seq; {
		data, err := v.source.Mark(ctx, upTo)
		if err != nil || len(data) == 0 {
			return markFault(upTo, err)
		}
		if len(data) < history.HeadSize || history.HeadOf(data).Seq > upTo {
			return markFault(upTo, history.ErrDamaged)
		}
		seq := history.HeadOf(data).Seq
		if upTo = seq - 1; seq > v.Base.Seq {
			v.marks = append(v.marks, storedMark{seq, sha256.Sum256(data)})
		}
	}
	return nil
}

func (v *verifier) checkMark() error {
	n := len(v.marks) - 1
	if n < 0 || v.marks[n].seq != v.trail.Head.Seq {
		return nil
	}
	stored := v.marks[n]
	if v.marks = v.marks[:n]; sha256.Sum256(v.trail.Mark().Encode()) != stored.digest {
		return faultf(stored.seq, AlteredState, "the mark of State that is kept after it is not what the Events add up to")
	}
	return nil
}

// anchor holds the log so far to the checkpoints that were made at this point.
func (v *verifier) anchor() error {
	for head := v.trail.Head; len(v.checkpoints) > 0 && v.checkpoints[0].Head.Seq == head.Seq; v.checkpoints = v.checkpoints[1:] {
		switch c := v.checkpoints[0]; {
		case c.Head != head:
			v.found.Head = kernel.Head{}
			if v.found.Anchored > 0 {
				v.found.Head = v.anchoredHead
			}
			return faultf(head.Seq, Rewritten, "it is not the Event that the checkpoint names: this is another log, or it was rewritten somewhere from Event %d to here", v.found.Anchored+1)
		case c.State != v.trail.Mark().Digest():
			return faultf(head.Seq, AlteredState, "State after it is not the State that the checkpoint names")
		}
		v.found.Anchored, v.anchoredHead = head.Seq, head
		v.found.Checkpoints++
	}
	return nil
}

// checkErasure is SPEC 6.6. The order is read ahead of its turn, and is checked like any Event when that comes.
func (v *verifier) checkErasure(ctx context.Context, e *kernel.Event) error {
	seq, by := e.Action.Seq, e.Erased.By
	if by > v.Head.Seq {
		if moved, err := v.refresh(ctx); err != nil || moved && by <= v.Head.Seq {
			return cmp.Or(err, errOvertaken)
		}
		if v.Damage != nil {
			return nil //nolint:nilerr // the damage is the fault to name
		}
	}
	ranges, known := v.orders[by]
	if !known && seq < by && by <= v.Head.Seq {
		order, err := v.Event(ctx, by)
		if fault, blamed := errors.AsType[*Fault](err); blamed {
			v.unread = cmp.Or(v.unread, fault)
			return nil //nolint:nilerr // there may be an earlier fault, on the way to it
		} else if err != nil {
			return err
		}
		if len(v.orders) == maxOrders {
			clear(v.orders)
		}
		ranges = order.Erases()
		v.orders[by] = ranges
	}
	switch {
	case by > v.Head.Seq:
		return faultf(seq, UnlawfulErasure, "its body is gone, and the log ends before Event %d, which it names as the order; if this is a node that was catching up, let it finish", by)
	case by <= seq || !kernel.Lists(ranges, seq):
		return faultf(seq, UnlawfulErasure, "its body is gone, and Event %d, which it names, is no Steward's order to erase it", by)
	case !e.MayStandErased(func(key string) bool { return history.Expired(v.trail.Get(key).Value, e.Action.Time) }):
		return faultf(seq, UnlawfulErasure, "its body is gone, and it changes the policy or a credential, which no erased Event may")
	}
	return nil
}
