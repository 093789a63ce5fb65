package ledger

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector/kernel"
)

// erasures gives the Events that a step orders erased, each as it is to be stored.
// A step has its own Events as its leader had them, so those are erased already.
func (l *Ledger) erasures(s *step) (records map[int64][]byte, err error) {
	head := l.Head().Seq
	for _, order := range s.events {
		for _, r := range order.event.Erases() {
			for seq := r.First; seq <= min(r.Last, head); seq++ {
				e, err := l.store.event(seq)
				if err != nil {
					return nil, err
				}
				if records == nil {
					records = map[int64][]byte{}
				}
				if e.event.Erased == nil && e.event.Erasable() && records[seq] == nil {
					records[seq] = e.event.Erase(order.event.Action.Seq, l.idKey(&e.event))
				}
			}
		}
	}
	return records, nil
}

// erase replaces Events, and notes that the files must be purged of what they were.
func (s *Store) erase(b *pebble.Batch, records map[int64][]byte) *kernel.Range {
	soiled := s.soiled.Load()
	if len(records) == 0 {
		return soiled
	}
	wider := &kernel.Range{First: kernel.MaxInt}
	if soiled != nil {
		*wider = *soiled
	}
	for seq, record := range records {
		_ = b.Set(eventKey(seq), record, nil)
		wider.First, wider.Last = min(wider.First, seq), max(wider.Last, seq)
	}
	value, _ := binary.Append(nil, binary.BigEndian, wider) // it fails only for a type with no fixed size
	_ = b.Set([]byte{purgeSpace}, value, nil)
	return wider
}

// loadSoiled takes up a purge that was cut short.
func (s *Store) loadSoiled() error {
	value, err := get(s.db, []byte{purgeSpace})
	if value != nil {
		soiled := new(kernel.Range)
		_, err = binary.Decode(value, binary.BigEndian, soiled)
		s.soiled.Store(soiled)
	}
	return err
}

// purge takes erased bodies out of Pebble's files, where they would stay until it chose to rewrite them.
func (l *Ledger) purge() error {
	s := l.store
	soiled := s.soiled.Load()
	if soiled == nil {
		return nil
	}
	if err := s.disk.Scrub(context.Background(), s.db, s.disk.PathJoin(l.dir, dbDir), eventKey(soiled.First), eventKey(soiled.Last+1)); err != nil {
		return fmt.Errorf("purging erased Events: %w", err)
	}
	return l.write(func() error {
		if !s.soiled.CompareAndSwap(soiled, nil) {
			return nil // more was erased meanwhile, and the keeper has been told
		}
		return s.db.Delete([]byte{purgeSpace}, pebble.Sync)
	})
}

// Unpurged names the replicas whose files may still hold what was erased up to an Event: this one, or none.
func (l *Ledger) Unpurged(ctx context.Context, seq int64) (names []string, err error) {
	err = l.use(ctx, func() error {
		if l.Head().Seq < seq || l.store.soiled.Load() != nil {
			names = []string{l.dir}
		}
		return nil
	})
	return names, err
}

// admitErasure keeps an order out of the Raft entry that has the bodies, which must go while the order stays.
func (l *Ledger) admitErasure(a *kernel.Action) error {
	for _, r := range kernel.RangesOf(a) {
		if r.Last > l.Head().Seq {
			return fmt.Errorf("%w: there is no Event %d to erase", ErrInvalid, r.Last)
		}
	}
	return nil
}
