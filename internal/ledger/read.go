package ledger

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentvector/agentvector/kernel"
)

// Excerpt is part of the durable State.
type Excerpt struct {
	Head kernel.Head
	// Now is the ledger's time, by which entries expire.
	Now     int64
	Entries []kernel.Change
	// Store is the ledger's directory, which a policy that is loaded elsewhere must protect too.
	Store string
}

// View returns the entries as State at the ledger's time.
func (x Excerpt) View() kernel.View { return kernel.ViewOf(x.Entries, x.Now) }

// Read returns the entries whose keys have any of the prefixes. It sees every
// decision that was answered before it began, so in a cluster only the leader can.
func (l *Ledger) Read(ctx context.Context, prefixes []string) (x Excerpt, err error) {
	err = l.use(ctx, func() error {
		d := l.lead.Load()
		if d == nil {
			return errNotLeading
		}
		if err := d.barrier(ctx); err != nil {
			return err
		}
		at := l.durable.Load()
		x = Excerpt{Head: at.head, Now: d.now(at.head), Store: l.dir}
		for _, prefix := range prefixes {
			for key, value := range at.state.Scan(prefix) {
				x.Entries = append(x.Entries, kernel.Change{Key: key, Value: value})
			}
		}
		return nil
	})
	return x, err
}

// barrier shows that no other replica has taken the lead. Under load it rides on a batch of Events.
func (d *lead) barrier(ctx context.Context) error {
	if d.replicate == nil {
		return nil
	}
	g, err := d.enqueue(nil)
	if err != nil {
		return err
	}
	if err = d.wait(ctx, g); err != nil && ctx.Err() == nil && !errors.Is(err, ErrUnavailable) {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}

// Head returns the end of this replica's log, which may lag behind the cluster's.
func (l *Ledger) Head() kernel.Head { return l.durable.Load().head }

// State returns this replica's State, which may lag behind the cluster's.
func (l *Ledger) State() kernel.State { return l.durable.Load().state }

// Reach waits until this replica has an Event.
func (l *Ledger) Reach(ctx context.Context, seq int64) error {
	for at := l.durable.Load(); at.head.Seq < seq; at = l.durable.Load() {
		select {
		case <-at.passed:
		case <-l.Failed():
			return l.Err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Events is Store.Events for the Events that are durable.
func (l *Ledger) Events(ctx context.Context, from, to int64) (page Batch, err error) {
	err = l.use(ctx, func() error {
		page, err = l.store.Events(from, min(to, l.Head().Seq))
		return err
	})
	return page, err
}

// Mark is Store.Mark.
func (l *Ledger) Mark(ctx context.Context, upTo int64) (data []byte, err error) {
	err = l.use(ctx, func() error { data, err = l.store.Mark(upTo); return err })
	return data, err
}

// Followers is Store.Followers.
func (l *Ledger) Followers(ctx context.Context, seq int64) (seqs []int64, err error) {
	err = l.use(ctx, func() error { seqs, err = l.store.Followers(seq); return err })
	return seqs, err
}

// Summary is Store.Summary, returned once all that it covers is durable.
func (l *Ledger) Summary(ctx context.Context) (sum Summary, err error) {
	err = l.use(ctx, func() error {
		if sum, err = l.store.Summary(); err != nil {
			return err
		}
		// Pebble shows a batch to readers before its sync returns.
		return l.Reach(ctx, sum.Head.Seq)
	})
	return sum, err
}
