package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// Export writes a range of the Log as a bundle, with the State that it starts from, and returns
// its head. It goes past the range's end if that is where the order to erase one of its Events is.
// It checks the chain and decides nothing, so a forged decision is kept for Verify to find.
func (l *Log) Export(ctx context.Context, w io.Writer, from, to int64) (head kernel.Head, err error) {
	if err := cmp.Or(l.holds(from, l.Base.Seq+1), l.holds(to, l.Base.Seq+1)); err != nil {
		return head, err
	} else if to < from {
		return head, fmt.Errorf("the range ends at Event %d, before it begins", to)
	}
	// From the start, since a stored mark that had been altered would be sealed into the evidence.
	trail, err := l.trailTo(ctx, l.Base.Seq)
	if err != nil {
		return head, err
	}
	out, places := newFrameWriter(w), l.places
	for e, err := range l.after(ctx, l.Base, l.Head.Seq) {
		if err != nil {
			return head, err
		}
		seq := e.Action.Seq
		if seq == from {
			out.begin(trail.Mark(), places)
		}
		if trail.Add(e); seq < from {
			if policyIn(e.Changes).Exists() {
				places = e.Action.Found.Get("places")
			}
			continue
		}
		if gone := e.Erased; gone != nil && gone.By <= l.Head.Seq {
			to = max(to, gone.By)
		} else if gone != nil {
			now := *l
			if moved, err := now.refresh(ctx); err != nil || moved && gone.By <= now.Head.Seq {
				return head, cmp.Or(err, errOvertaken)
			}
		}
		if out.add(e); trail.Due() {
			out.flush()
			out.frame(frameHead{Kind: markFrame, First: seq, Last: seq}, trail.Mark().Encode())
		}
		if out.err != nil || seq == to && (to < l.Head.Seq || l.Damage != nil) {
			break
		}
	}
	head, state := trail.Head, l.State
	if head != l.Head {
		state = trail.Mark().Digest()
	}
	out.flush()
	out.frame(frameHead{Kind: endFrame, First: head.Seq, Last: head.Seq}, append(history.AppendHead(nil, head), state[:]...))
	return head, out.err
}

// frameWriter keeps its first error.
type frameWriter struct {
	w     io.Writer
	err   error
	check kernel.Hash

	pending frameHead
	events  ledger.Batch
}

func newFrameWriter(w io.Writer) *frameWriter {
	line := fmt.Appendf(nil, bundleLine, bundleFormat)
	_, err := w.Write(line)
	return &frameWriter{w: w, err: err, check: sha256.Sum256(line)}
}

func (f *frameWriter) begin(base history.Mark, places kernel.Value) {
	seq := base.Head.Seq
	if f.frame(frameHead{Kind: baseFrame, First: seq, Last: seq}, base.Encode()); places.Exists() {
		f.frame(frameHead{Kind: placesFrame, First: seq, Last: seq}, places.Encode())
	}
}

func (f *frameWriter) add(e *kernel.Event) {
	h := &f.pending
	h.Kind, h.First, h.Last = eventsFrame, cmp.Or(h.First, e.Action.Seq), e.Action.Seq
	if earlier := history.Answers(e); earlier != 0 {
		h.Reach = min(cmp.Or(h.Reach, earlier), earlier)
	}
	if f.events = f.events.With(e.Seal()); len(f.events) >= frameSize {
		f.flush()
	}
}

func (f *frameWriter) flush() {
	if len(f.events) > 0 {
		f.frame(f.pending, f.events)
		f.pending, f.events = frameHead{}, f.events[:0]
	}
}

func (f *frameWriter) frame(h frameHead, payload []byte) {
	if f.err == nil && len(payload) > h.limit() {
		f.err = fmt.Errorf("what belongs to Event %d is larger than the %d MiB that a bundle's frame holds", h.Last, h.limit()>>20)
	}
	h.Length, h.Digest = uint32(len(payload)), sha256.Sum256(payload)
	head := h.sealed(f.check)
	f.check = kernel.Hash(head[fieldsSize:])
	for _, part := range [][]byte{head, payload} {
		if f.err == nil {
			_, f.err = f.w.Write(part)
		}
	}
}
