package ledger

import (
	"sync/atomic"

	"github.com/agentvector/agentvector/kernel"
)

// keeper does the work that no caller waits for: marks of State, and purges.
type keeper struct {
	due     chan struct{}
	closing chan struct{}
	done    chan struct{}
	// nextMark is the Event after which one is due, or 0 before that is known.
	nextMark atomic.Int64
}

func (k *keeper) wake() {
	select {
	case k.due <- struct{}{}:
	default:
	}
}

// keep goes round once more when the ledger closes, or a store that is only ever held for a moment would get no mark.
func (l *Ledger) keep() {
	defer close(l.keeper.done)
	defer l.store.disk.Catch()
	for last := false; !last; {
		select {
		case <-l.keeper.due:
		case <-l.keeper.closing:
			last = true
		case <-l.Failed():
			return
		}
		if err := l.purge(); err != nil {
			l.store.disk.Fail(err)
			return
		}
		for l.keeper.nextMark.Load() <= l.Head().Seq {
			next, err := l.store.mark(l.Head().Seq)
			if err != nil {
				// No decision needs a mark, and avreplay verify names the damage.
				next = kernel.MaxInt
			}
			l.keeper.nextMark.Store(next)
		}
	}
}
