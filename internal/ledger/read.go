package ledger

import (
	"context"

	"github.com/agentvector/agentvector/kernel"
)

// Excerpt is part of the durable State.
type Excerpt struct {
	Head kernel.Head
	// Now is the ledger's time, by which entries expire.
	Now     int64
	Entries []kernel.Change
}

// Read returns the entries whose keys have any of the prefixes.
func (l *Ledger) Read(ctx context.Context, prefixes []string) (x Excerpt, err error) {
	err = l.use(ctx, func() error {
		at := l.durable.Load()
		x = Excerpt{Head: at.head, Now: l.now(at.head)}
		for _, prefix := range prefixes {
			for key, value := range at.state.Scan(prefix) {
				x.Entries = append(x.Entries, kernel.Change{Key: key, Value: value})
			}
		}
		return nil
	})
	return x, err
}

// Events is Store.Events for the Events that are durable.
func (l *Ledger) Events(ctx context.Context, from, to int64) (page [][]byte, err error) {
	err = l.use(ctx, func() error {
		page, err = l.store.Events(from, min(to, l.durable.Load().head.Seq))
		return err
	})
	return page, err
}

// Summary is Store.Summary, returned once all that it covers is durable.
func (l *Ledger) Summary(ctx context.Context) (sum Summary, err error) {
	err = l.use(ctx, func() error {
		if sum, err = l.store.Summary(); err != nil {
			return err
		}
		// Pebble shows a batch to readers before its sync returns.
		l.mu.Lock()
		taken := l.taken
		l.mu.Unlock()
		return l.wait(ctx, taken)
	})
	return sum, err
}
