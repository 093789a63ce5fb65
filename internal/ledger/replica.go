package ledger

import (
	"bytes"
	"context"
	"fmt"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector/kernel"
)

// Append adds a batch that has been committed elsewhere, and does not sync. It passes
// over the Events that it has already, so a batch may come again. It fails with
// ErrDiverged unless the batch continues this very log. It returns the head at which
// the batch ends, or zero for an empty one.
func (l *Ledger) Append(batch []byte) (end kernel.Head, err error) {
	if len(batch) == 0 {
		return end, nil
	}
	err = l.write(func() (err error) {
		s := l.offered.Load()
		if s != nil && bytes.Equal(s.batch, batch) {
			end = s.after.head
		} else if s, end, err = l.follow(batch); err != nil {
			return err
		}
		return l.extend(s, pebble.NoSync)
	})
	return end, err
}

// follow works out what a batch adds, from its Events' changes alone.
func (l *Ledger) follow(batch []byte) (_ *step, end kernel.Head, err error) {
	s := &step{after: l.durable.Load().position}
	var known kernel.Head
	var changes []kernel.Change
	for e, err := range eventsOf(batch) {
		if err != nil {
			return nil, end, err
		}
		end = e.event.Head()
		if a := &e.event.Action; a.Seq <= s.after.head.Seq && s.events == nil {
			known = end
		} else {
			e.id, s.after.head = l.idKey(&e.event), end
			s.events, changes = append(s.events, e), append(changes, e.event.Changes...)
		}
	}
	if err := l.holds(known); err != nil {
		return nil, end, err
	}
	for _, c := range changes {
		if c.Key == kernel.PolicyKey {
			if err := CheckDomain(c.Value, l.opts.Domains); err != nil {
				return nil, end, err
			}
		}
	}
	if s.after.state, err = s.after.state.Apply(changes); err != nil {
		return nil, end, fmt.Errorf("this release cannot use a policy in the log, so upgrade it: %w", err)
	}
	s.after.notePolicy(changes)
	return s, end, nil
}

// extend is compare and append, the one way in which a log grows.
func (l *Ledger) extend(s *step, sync *pebble.WriteOptions) error {
	if len(s.events) == 0 {
		return nil
	}
	before := l.durable.Load()
	head := before.head
	for _, e := range s.events {
		if seq := e.event.Action.Seq; seq != head.Seq+1 || !sameHash(e.event.Previous, head.Hash) {
			return fmt.Errorf("%w: Event %d does not follow from Event %d", ErrDiverged, seq, head.Seq)
		}
		head = e.event.Head()
	}
	erased, err := l.erasures(s)
	if err == nil {
		err = l.store.append(s.events, erased, before.state, l.key, sync)
	}
	if err != nil {
		l.store.disk.Fail(err)
		return l.Err()
	}
	l.keeper.note(s.events)
	if l.publish(s.after); len(erased) > 0 || head.Seq >= l.keeper.nextMark.Load() {
		l.keeper.wake()
	}
	return nil
}

// sameHash is the head check, which the torture run removes to show that it would notice.
func sameHash(a, b kernel.Hash) bool { return a == b }

// Holds returns nil if the log leads up to another's head, and otherwise ErrBehind or ErrDiverged.
func (l *Ledger) Holds(ctx context.Context, head kernel.Head) error {
	return l.use(ctx, func() error { return l.holds(head) })
}

func (l *Ledger) holds(head kernel.Head) error {
	own := l.Head()
	switch {
	case head.Seq < 1:
		return nil
	case head.Seq > own.Seq:
		return fmt.Errorf("%w: it has %d Events of %d", ErrBehind, own.Seq, head.Seq)
	case head.Seq < own.Seq:
		e, err := l.store.event(head.Seq)
		if err != nil {
			return err
		}
		own = e.event.Head()
	}
	if !sameHash(own.Hash, head.Hash) {
		return fmt.Errorf("%w: its Event %d has the hash %.16s, not %.16s", ErrDiverged, head.Seq, own.Hash, head.Hash)
	}
	return nil
}

// Sync makes all that was appended outlast a power cut.
func (l *Ledger) Sync() error {
	return l.use(context.Background(), func() error {
		return l.store.disk.Run(func() error { return l.store.db.LogData(nil, pebble.Sync) })
	})
}
