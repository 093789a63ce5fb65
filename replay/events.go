package replay

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// readAhead is how many pages are read and decoded while the caller works on one.
	readAhead = 3
	// minEvent is the three hashes in each. Room is made for no more Events than the bytes could hold.
	minEvent = 3 * len(kernel.Hash{})
	// followEvery is how often a store is asked for more.
	followEvery = 200 * time.Millisecond
)

// page is some Events as a source gave them.
type page struct {
	batch  ledger.Batch
	events []kernel.Event
	bad    error // why the next record is no Event
	stop   error // why the source gave no more
	done   chan struct{}
}

func (p *page) decode() {
	p.events = make([]kernel.Event, 0, min(p.batch.Len(), int64(len(p.batch)/minEvent)))
	for record, err := range p.batch.Records() {
		if err != nil && p.stop != nil {
			break // the source has the cause
		}
		var e kernel.Event
		if err == nil {
			e, err = kernel.DecodeEvent(record)
		}
		if p.bad = err; err != nil {
			break
		}
		p.events = append(p.events, e)
	}
	if f, ok := errors.AsType[*Fault](p.stop); ok && f.Kind == Damaged {
		p.salvage()
	}
	p.batch = nil
}

// salvage keeps those Events of a damaged frame that other hashes vouch for, so that an accident is not called a forgery.
func (p *page) salvage() {
	sound := 0
	for i := range p.events {
		if next := i + 1; p.events[i].Erased != nil || next < len(p.events) && p.events[next].Previous != p.events[i].Hash || next == len(p.events) && p.bad == nil {
			break
		}
		sound++
	}
	p.events, p.bad = p.events[:sound], nil
}

// fault says why the page does not go on to an Event.
func (p *page) fault(seq int64) error {
	f, isFault := errors.AsType[*Fault](p.stop)
	switch {
	case p.bad != nil:
		return faultf(seq, Altered, "%v", p.bad)
	case isFault:
		return faultf(seq, f.Kind, "%s", f.Problem)
	case ledger.IsDamage(p.stop):
		return faultf(seq, Damaged, "a file of the store cannot be read: %s", ledger.Cause(p.stop))
	case errors.Is(p.stop, context.Canceled):
		return p.stop
	case p.stop != nil:
		return fmt.Errorf("reading Event %d: %w", seq, p.stop)
	}
	return faultf(seq, MissingTail, "the log ends before it, and short of its recorded head")
}

// pages reads ahead, and decodes on every core. The last page has no Events, or an error.
func (l *Log) pages(ctx context.Context, from, to int64) iter.Seq[*page] {
	return func(yield func(*page) bool) {
		ctx, cancel := context.WithCancel(ctx)
		ahead := make(chan *page, readAhead)
		defer func() {
			cancel()
			for range ahead { //nolint:revive // waits for the reader to let go of the source
			}
		}()
		go func() {
			defer close(ahead)
			for more := true; more && from <= to; {
				p := &page{done: make(chan struct{})}
				if p.stop = ctx.Err(); p.stop == nil {
					p.batch, p.stop = l.source.Events(ctx, from, to)
				}
				from, more = from+p.batch.Len(), p.stop == nil && len(p.batch) > 0
				go func() { p.decode(); close(p.done) }()
				ahead <- p
			}
		}()
		for p := range ahead {
			if <-p.done; !yield(p) {
				return
			}
		}
	}
}

// Events yields those of a range that the Log has, and checks that they form one chain. It
// does not decide them again. An error ends it, and is a *Fault if the log is to blame.
func (l *Log) Events(ctx context.Context, from, to int64) iter.Seq2[*kernel.Event, error] {
	if from <= l.Base.Seq+1 {
		return l.after(ctx, l.Base, to)
	}
	return l.chain(ctx, kernel.Head{Seq: from - 1}, false, to)
}

// after is Events for those that must follow from a head.
func (l *Log) after(ctx context.Context, head kernel.Head, to int64) iter.Seq2[*kernel.Event, error] {
	return l.chain(ctx, head, true, to)
}

func (l *Log) chain(ctx context.Context, start kernel.Head, anchored bool, to int64) iter.Seq2[*kernel.Event, error] {
	return func(yield func(*kernel.Event, error) bool) {
		head, last := start, min(to, l.Head.Seq)
		for p := range l.pages(ctx, head.Seq+1, last) {
			if l.Progress != nil {
				l.Progress(head.Seq-start.Seq+int64(len(p.events)), last-start.Seq)
			}
			for i := range p.events {
				e := &p.events[i]
				if !anchored && head == start {
					head.Hash = e.Previous
				}
				if err := follows(head, e); err != nil {
					yield(nil, err)
					return
				}
				if head = e.Head(); !yield(e, nil) {
					return
				}
			}
			if p.bad != nil || p.stop != nil || len(p.events) == 0 {
				yield(nil, p.fault(head.Seq+1))
				return
			}
		}
		switch {
		case to < l.Head.Seq:
		case l.Damage != nil:
			yield(nil, l.Damage)
		case head != start && head != l.Head:
			yield(nil, unjoined(head.Seq, "it is not the recorded head"))
		}
	}
}

// follows returns a *Fault unless an Event is the one after a head.
func follows(head kernel.Head, e *kernel.Event) error {
	switch seq := head.Seq + 1; {
	case e.Action.Seq != seq:
		return faultf(seq, BrokenChain, "Event %d stands in its place", e.Action.Seq)
	case e.Previous != head.Hash:
		return unjoined(seq, "it does not follow from Event %d: one of the two was changed", head.Seq)
	case e.Action.Time < head.Time:
		return faultf(seq, BrokenChain, "its time is before that of Event %d", head.Seq)
	}
	return nil
}

// Follow yields the Events that a store gains after the Log's Head, until the context
// ends. It yields nil whenever it is about to wait.
func (l *Log) Follow(ctx context.Context) iter.Seq2[*kernel.Event, error] {
	return func(yield func(*kernel.Event, error) bool) {
		store, ok := l.source.(*api.Evidence)
		if !ok {
			yield(nil, errors.New("a bundle does not grow, so it cannot be followed"))
			return
		}
		for head := l.Head; ; {
			p := new(page)
			// A node that has lost its leader will have another.
			if p.batch, p.stop = store.Events(ctx, head.Seq+1, kernel.MaxInt); api.Passing(p.stop) && ctx.Err() == nil {
				p.stop = nil
			}
			p.decode()
			for i := range p.events {
				if err := follows(head, &p.events[i]); err != nil {
					yield(nil, err)
					return
				}
				if head = p.events[i].Head(); !yield(&p.events[i], nil) {
					return
				}
			}
			if p.bad != nil || p.stop != nil {
				yield(nil, p.fault(head.Seq+1))
				return
			}
			if len(p.events) == 0 {
				if store.Forget(); !yield(nil, nil) {
					return
				}
				select {
				case <-ctx.Done():
				case <-time.After(followEvery):
				}
			}
		}
	}
}
