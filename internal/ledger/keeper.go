package ledger

import (
	"sync"
	"sync/atomic"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/kernel"
)

// maxRecent bounds the bytes of the Events whose changes are held for the next mark.
const maxRecent = 8 << 20

// keeper does the work that no caller waits for: marks of State, and purges.
type keeper struct {
	due     chan struct{}
	closing chan struct{}
	done    chan struct{}
	// nextMark is the Event after which one is due, or 0 before that is known.
	nextMark atomic.Int64

	mu sync.Mutex
	// recent is the log's last Events, without a gap. It saves reading them back for a mark.
	recent []history.Step
	size   int
}

// note comes before the Events are published, so that recent always reaches the head.
func (k *keeper) note(events []*entry) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, e := range events {
		if k.size += len(e.record); k.size > maxRecent {
			k.recent, k.size = nil, len(e.record)
		}
		k.recent = append(k.recent, history.Step{Head: e.event.Head(), Changes: e.event.Changes})
	}
}

func (k *keeper) take() (recent []history.Step) {
	k.mu.Lock()
	defer k.mu.Unlock()
	recent, k.recent, k.size = k.recent, make([]history.Step, 0, len(k.recent)), 0
	return recent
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
	marks := marker{store: l.store}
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
		for head := l.Head().Seq; l.keeper.nextMark.Load() <= head; head = l.Head().Seq {
			next, err := marks.markUpTo(head, l.keeper.take())
			if err != nil {
				// No decision needs a mark, and avreplay verify names the damage.
				next = kernel.MaxInt
			}
			l.keeper.nextMark.Store(next)
		}
	}
}
