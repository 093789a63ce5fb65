package report

import (
	"context"
	"iter"
	"sort"

	"github.com/agentvector/agentvector/cmd/internal/explain"
	"github.com/agentvector/agentvector/replay"
)

const (
	// maxBreaks ends the search through a log that is broken everywhere.
	maxBreaks = 100
	// storiesAhead is how far replaying may run ahead of writing.
	storiesAhead = 512
)

// story is an Event's Story or, unless it was replayed, only what the Event records.
type story struct {
	*replay.Story
	replayed bool
}

// readable yields every Event that can be read, and notes the first problem. It goes on past a
// break in the chain, or else one altered Event would hide all that came after it.
func readable(ctx context.Context, log *replay.Log, problem *error) iter.Seq[story] {
	return func(yield func(story) bool) {
		next := log.Base.Seq + 1
		for s, err := range log.Stories(ctx) {
			if *problem = err; err != nil {
				break
			}
			if next++; !yield(story{s, true}) {
				return
			}
		}
		for breaks := 0; next <= log.Head.Seq && breaks < maxBreaks && ctx.Err() == nil; breaks++ {
			from := next
			for e, err := range log.Events(ctx, from, log.Head.Seq) {
				if err != nil {
					break
				}
				if next++; !yield(story{explain.Recorded(e), false}) {
					return
				}
			}
			if next == from {
				next = afterDamage(ctx, log, from)
			}
		}
	}
}

// ahead replays on a core of its own.
func ahead(stories iter.Seq[story]) iter.Seq[story] {
	return func(yield func(story) bool) {
		queue, stop := make(chan story, storiesAhead), make(chan struct{})
		go func() {
			defer close(queue)
			for s := range stories {
				select {
				case queue <- s:
				case <-stop:
					return
				}
			}
		}()
		for s := range queue {
			if !yield(s) {
				break
			}
		}
		close(stop)
		for range queue { //nolint:revive // waits for the replay to let go of the log
		}
	}
}

// afterDamage returns the Event that ends a run of unreadable ones, in few tries however long the run.
func afterDamage(ctx context.Context, log *replay.Log, bad int64) int64 {
	reads := func(seq int64) bool {
		_, err := log.Event(ctx, seq)
		return err == nil || seq > log.Head.Seq
	}
	stride := int64(1)
	for ; !reads(bad + stride); stride *= 2 {
		bad += stride
	}
	return bad + 1 + int64(sort.Search(int(stride-1), func(i int) bool { return reads(bad + 1 + int64(i)) }))
}
