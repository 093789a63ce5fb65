// Package replay reads a log of Events and reproduces its decisions.
package replay

import (
	"context"
	"iter"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/kernel"
)

// Log is a stream of Events from the first, with what its keeper says it adds up to.
type Log struct {
	// Records yields each Event's encoding. An error ends it.
	Records iter.Seq2[[]byte, error]
	Head    kernel.Head
	// State is the digest of the State that the keeper holds at the Head.
	State kernel.Hash
}

// Store returns the log of the store in dir as it is now. The store may be
// stopped or live, and is not changed.
func Store(ctx context.Context, dir string) (Log, error) {
	dir, err := api.Locate(dir)
	if err != nil {
		return Log{}, err
	}
	evidence := api.Evidence(dir)
	sum, err := evidence.Summary(ctx)
	if err != nil {
		return Log{}, err
	}
	records := func(yield func([]byte, error) bool) {
		for next := int64(1); next <= sum.Head.Seq; {
			page, err := evidence.Events(ctx, next, sum.Head.Seq)
			if err != nil {
				yield(nil, err)
			}
			if len(page) == 0 {
				return
			}
			for _, record := range page {
				if next++; !yield(record, nil) {
					return
				}
			}
		}
	}
	return Log{records, sum.Head, sum.State}, nil
}

// Events yields the log's Events, checking that they form one whole chain. It
// does not decide them again. An error ends it, and is a *Fault if the log is to blame.
func (l Log) Events() iter.Seq2[kernel.Event, error] {
	return func(yield func(kernel.Event, error) bool) {
		var head kernel.Head
		for record, err := range l.Records {
			var e kernel.Event
			if err == nil {
				e, err = follow(head, record)
			}
			if !yield(e, err) || err != nil {
				return
			}
			head = e.Head()
		}
		if head.Seq < l.Head.Seq {
			yield(kernel.Event{}, faultf(head.Seq+1, MissingTail, "the log ends before its recorded head, Event %d", l.Head.Seq))
		} else if head != l.Head {
			yield(kernel.Event{}, faultf(head.Seq, BrokenChain, "it is not the recorded head"))
		}
	}
}

// follow decodes the Event that comes after a head.
func follow(head kernel.Head, record []byte) (kernel.Event, error) {
	seq := head.Seq + 1
	e, err := kernel.DecodeEvent(record)
	switch {
	case err != nil:
		return e, faultf(seq, Altered, "%v", err)
	case e.Action.Seq != seq:
		return e, faultf(seq, BrokenChain, "Event %d stands in its place", e.Action.Seq)
	case e.Previous != head.Hash:
		return e, faultf(seq, BrokenChain, "it does not follow from Event %d: one of the two was changed", head.Seq)
	case e.Action.Time < head.Time:
		return e, faultf(seq, BrokenChain, "its time is before that of Event %d", head.Seq)
	}
	return e, nil
}
