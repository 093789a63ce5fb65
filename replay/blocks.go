package replay

import (
	"context"
	"iter"
	"runtime"

	"github.com/agentvector/agentvector/kernel"
)

const (
	// A block ends at blockEvents, or sooner at about blockSize bytes.
	blockEvents = 512
	blockSize   = 1 << 20
)

// block is a run of Events that is decided again apart from the others. It starts from
// the State that the recorded changes lead to, which is right if all before it are.
type block struct {
	events []*kernel.Event
	stop   error // why no Event follows
	done   chan struct{}

	// These are set before done is closed.
	differences map[*kernel.Event]string
	unable      error
}

func (b *block) decide(r replayer) {
	defer close(b.done)
	for _, e := range b.events {
		if difference := r.decide(e, kernel.Reduce); difference != "" {
			b.differences[e] = difference
		}
	}
	b.unable = r.unable
}

// blocks yields the Log's Events in order, decided again on every core. It moves the replayer's State on, and not its trail.
func (l *Log) blocks(ctx context.Context, r *replayer) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		var ahead []*block
		next, size, changes := new(block), 0, map[string]kernel.Value{}
		// launch starts on the next block, and hands over the earlier ones until no more than some are left.
		launch := func(left int) bool {
			next.done, next.differences = make(chan struct{}), map[*kernel.Event]string{}
			go next.decide(*r)
			net := make([]kernel.Change, 0, len(changes))
			for key, value := range changes {
				net = append(net, kernel.Change{Key: key, Value: value})
			}
			r.apply(net)
			clear(changes)
			for ahead, next, size = append(ahead, next), new(block), 0; len(ahead) > left; ahead = ahead[1:] {
				if <-ahead[0].done; !yield(ahead[0]) {
					return false
				}
				ahead[0] = nil
			}
			return true
		}
		for e, err := range l.after(ctx, l.Base, l.Head.Seq) {
			if next.stop = err; err != nil {
				break
			}
			next.events, size = append(next.events, e), size+e.Action.Args.Size()+e.Action.Found.Size()
			for _, c := range e.Changes {
				changes[c.Key] = c.Value
			}
			if (len(next.events) == blockEvents || size >= blockSize) && !launch(min(runtime.GOMAXPROCS(0), 8)+1) {
				return
			}
		}
		launch(0)
	}
}
