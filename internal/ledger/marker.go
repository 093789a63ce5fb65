package ledger

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector/internal/history"
)

// marker adds marks of State as the log grows. It is the keeper's own.
type marker struct {
	store *Store
	// trail is kept from round to round while marks are small. Reading each back
	// would fill Pebble's cache with blocks that nobody wants again.
	trail *history.Trail
	seq   int64 // of the last mark
	size  int
}

// markUpTo adds the marks that are due by an Event, and returns when the next is.
// It reads from the log only the Events that come before the recent steps.
func (m *marker) markUpTo(head int64, recent []history.Step) (next int64, err error) {
	if m.trail == nil {
		m.seq, m.size, err = m.store.findMark(head)
		if next = history.NextAfter(m.seq, m.size); err != nil || next > head {
			return next, err
		}
		data, err := m.store.Mark(m.seq)
		last, damage := history.Decode(data)
		if err = errors.Join(err, damage); err != nil {
			return 0, err
		}
		m.trail = history.From(last)
	}
	if len(recent) > 0 {
		head = recent[0].Head.Seq - 1
	}
	err = m.follow(head)
	for _, step := range recent {
		if err == nil && step.Head.Seq > m.trail.Head.Seq {
			err = m.take(step)
		}
	}
	if m.size > partSize {
		m.trail = nil
	}
	return history.NextAfter(m.seq, m.size), err
}

// follow takes the trail along the log to an Event.
func (m *marker) follow(to int64) error {
	for m.trail.Head.Seq < to {
		batch, err := m.store.Events(m.trail.Head.Seq+1, to)
		if len(batch) == 0 {
			return errors.Join(err, fmt.Errorf("the log lacks Event %d", m.trail.Head.Seq+1))
		}
		for e, err := range batch.Events() {
			if err != nil || e.Action.Seq != m.trail.Head.Seq+1 {
				return errors.Join(err, fmt.Errorf("the log is damaged at Event %d", m.trail.Head.Seq+1))
			}
			if err := m.take(history.Step{Head: e.Head(), Changes: e.Changes}); err != nil {
				return err
			}
		}
	}
	return nil
}

// take moves the trail on by one Event, and stores a mark if one is then due.
func (m *marker) take(step history.Step) error {
	if m.trail.Take(step); !m.trail.Due() {
		return nil
	}
	data := m.trail.Mark().Encode()
	m.seq, m.size = step.Head.Seq, len(data)
	var n uint32
	for part := range slices.Chunk(data, partSize) {
		if err := m.store.db.Set(partKey(m.seq, n), part, pebble.NoSync); err != nil {
			return err
		}
		n++
	}
	return m.store.db.Set(partKey(m.seq, lastPart), binary.AppendUvarint(nil, uint64(m.size)), pebble.NoSync)
}
