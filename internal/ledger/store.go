package ledger

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/ledger/disk"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// pageSize is about how many bytes of Events are read at once.
	pageSize = 1 << 20
	// flushAbove is as much write-ahead log as Close leaves for the next opening to replay.
	flushAbove = 256 << 10
	// maxPutOnce is more keys than a memtable holds.
	maxPutOnce = 1 << 17
)

// Store is a log and its State in Pebble. It judges nothing.
type Store struct {
	db      *pebble.DB
	disk    *disk.Disk
	head    kernel.Head
	written int // bytes since it was opened
	// putOnce holds recent keys of State that have been put just once since they were absent.
	putOnce map[string]bool
	// soiled is the Events that have been erased since the last purge, if any.
	soiled atomic.Pointer[kernel.Range]
}

// OpenToRead opens a stopped store as it is now, without changing it. It fails with
// ErrLocked if a process holds the store. It keeps no lock, so a slow reader keeps no
// agent waiting, and a read may fail once another process has taken files away.
func OpenToRead(dir string) (*Store, error) {
	if err := CheckFormat(vfs.Default, dir); err != nil {
		return nil, err
	}
	s, err := openStore(disk.New(vfs.Default, true), dir, false)
	if err == nil {
		s.disk.Abandon()
	}
	return s, err
}

// Guard runs reads of a store from OpenToRead, and returns even if Pebble gives up.
func (s *Store) Guard(read func() error) error { return s.disk.Run(read) }

func openStore(d *disk.Disk, dir string, create bool) (*Store, error) {
	opts := tuned(d.Options())
	opts.ErrorIfNotExists = !create
	s := &Store{disk: d, putOnce: map[string]bool{}}
	err := d.Run(func() (err error) {
		if s.db, err = pebble.Open(d.PathJoin(dir, dbDir), opts); err != nil {
			return err
		}
		if s.head, err = readHead(s.db); err == nil && s.head.Seq == 0 && !create {
			err = pebble.ErrDBDoesNotExist
		}
		if err != nil {
			return errors.Join(err, s.db.Close())
		}
		return nil
	})
	switch {
	case err == nil:
		return s, nil
	case errors.Is(err, ErrLocked):
		return nil, ErrLocked
	case errors.Is(err, pebble.ErrDBDoesNotExist) && d.Hole != nil:
		d.Abandon()
		return nil, fmt.Errorf("opening %s: %w", dir, d.Hole)
	case errors.Is(err, pebble.ErrDBDoesNotExist):
		return nil, fmt.Errorf("%w at %s: it holds no Event; if av init was cut short, run it again", ErrNoStore, dir)
	}
	d.Abandon()
	switch _, refused := errors.AsType[syscall.Errno](err); {
	case d.Hole != nil:
		return nil, fmt.Errorf("opening %s: %w; avreplay verify names the last good Event, and av backup and av restore make a store of what is left", dir, d.Hole)
	case errors.Is(err, ErrFailed), errors.Is(err, disk.ErrDamaged), refused && !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("opening %s: %w", dir, err)
	}
	return nil, fmt.Errorf("opening %s: %w: %s", dir, disk.ErrDamaged, Cause(err))
}

// Close releases the store, even one that has failed.
func (s *Store) Close() error {
	err := s.disk.Err()
	if err == nil {
		err = s.disk.Run(func() (err error) {
			if s.written > flushAbove {
				err = s.db.Flush()
			} else if s.written > 0 {
				err = disk.Seal(s.db)
			}
			return errors.Join(err, s.db.Close())
		})
	}
	s.disk.Abandon()
	return err
}

func get(r pebble.Reader, key []byte) ([]byte, error) {
	value, closer, err := r.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	value = bytes.Clone(value)
	return value, closer.Close()
}

// readHead reads the head that was stored with the last Event, and holds the log to it.
func readHead(r source) (head kernel.Head, err error) {
	for _, value := range scan(r, []byte{headSpace}, []byte{headSpace, 0}, &err) {
		if n, _ := binary.Decode(value, binary.BigEndian, &head); n != len(value) || head.Seq < 1 {
			return head, errors.New("its head cannot be read")
		}
	}
	if err != nil {
		return head, err
	}
	for range scan(r, eventKey(head.Seq+1), []byte{eventSpace + 1}, &err) {
		return head, fmt.Errorf("it has Events past its head, Event %d", head.Seq)
	}
	return head, err
}

// scan ranges over keys and values that last until the next. It leaves its error in err.
func scan(r source, from, before []byte, err *error) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		it, failure := r.NewIter(&pebble.IterOptions{LowerBound: from, UpperBound: before})
		if failure == nil {
			for it.First(); it.Valid(); it.Next() {
				if value, failure := it.ValueAndErr(); failure != nil || !yield(it.Key(), value) {
					break
				}
			}
			failure = it.Close() // returns what stopped the iterator
		}
		if *err == nil {
			*err = failure
		}
	}
}

// entries ranges over the stored State. It leaves its error in err.
func entries(r source, err *error) iter.Seq2[string, kernel.Value] {
	return func(yield func(string, kernel.Value) bool) {
		for key, data := range scan(r, []byte{stateSpace}, []byte{stateSpace + 1}, err) {
			value, failure := kernel.Decode(data)
			if failure != nil {
				*err = fmt.Errorf("%w at %q: %w", errDamagedState, key[1:], failure)
			}
			if failure != nil || !yield(string(key[1:]), value) {
				return
			}
		}
	}
}

// append stores Events with their ids, the changes that they make to a State and what
// they erase, in one batch. They must extend the head, and only one goroutine may append.
func (s *Store) append(events []*entry, erased map[int64][]byte, before kernel.State, digestKey []byte, sync *pebble.WriteOptions) error {
	b := s.db.NewBatch()
	defer b.Close()
	// A Batch that is not indexed fails only when it is committed.
	var seq [binary.MaxVarintLen64]byte
	for _, e := range events {
		a := &e.event.Action
		_ = b.Set(eventKey(a.Seq), e.record, nil)
		if e.id != "" {
			_ = b.Set([]byte(e.id), binary.AppendUvarint(seq[:0], uint64(a.Seq)), nil)
		}
		if earlier := history.Answers(&e.event); earlier != 0 {
			_ = b.Set(followKey(earlier, a.Seq), nil, nil)
		}
	}
	soiled := s.erase(b, erased)
	// Many may change one key, such as a shared budget's, and only the last counts.
	written := map[string]bool{}
	for _, e := range slices.Backward(events) {
		for _, c := range e.event.Changes {
			if !written[c.Key] {
				written[c.Key] = true
				s.change(b, c, before.Get(c.Key).Exists())
			}
		}
	}
	if s.head.Seq == 0 {
		_ = b.Set([]byte{keySpace}, digestKey, nil)
	}
	head := events[len(events)-1].event.Head()
	_ = b.Set([]byte{headSpace}, history.AppendHead(nil, head), nil)
	if err := b.Commit(sync); err != nil {
		return err
	}
	s.soiled.Store(soiled)
	s.head, s.written = head, s.written+b.Len()
	return nil
}

// change writes one change of State. Most keys, such as permits, are put once and
// soon deleted. A single delete lets the two cancel out, where a plain one would
// leave a tombstone for every later opening to step over.
func (s *Store) change(b *pebble.Batch, c kernel.Change, existed bool) {
	key, once := append([]byte{stateSpace}, c.Key...), s.putOnce[c.Key]
	delete(s.putOnce, c.Key)
	switch {
	case c.Value.Exists():
		_ = b.Set(key, c.Value.Encode(), nil)
		if len(s.putOnce) == maxPutOnce {
			clear(s.putOnce)
		}
		if !existed {
			s.putOnce[c.Key] = true
		}
	case once:
		_ = b.SingleDelete(key, nil)
	case existed:
		_ = b.Delete(key, nil)
	}
}

// decided returns the Event that decided an id, or nil.
func (s *Store) decided(key string) (*entry, error) {
	value, err := get(s.db, []byte(key))
	if value == nil {
		return nil, err
	}
	seq, _ := binary.Uvarint(value)
	return s.event(int64(seq))
}

// event returns an Event that the log must have.
func (s *Store) event(seq int64) (e *entry, err error) {
	e = new(entry)
	if e.record, err = get(s.db, eventKey(seq)); err == nil {
		e.event, err = kernel.DecodeEvent(e.record)
	}
	if err != nil {
		return nil, fmt.Errorf("the store is damaged at Event %d: %w; run avreplay verify", seq, err)
	}
	return e, nil
}

// Events returns the Events from one seq to another as a batch, or the first
// page of them. On damage it returns those before it, and then the error.
func (s *Store) Events(from, to int64) (batch Batch, err error) {
	if from < 1 || to < from {
		return nil, nil
	}
	for key, record := range scan(s.db, eventKey(from), eventKey(to+1), &err) {
		if len(key) != seqKeySize {
			continue // it could stand in a long read for an Event that a short one would not find
		}
		if len(batch) > pageSize/16 && cap(batch) < pageSize {
			batch = slices.Grow(batch, pageSize)
		}
		if batch = batch.With(record); len(batch) >= pageSize {
			break
		}
	}
	if batch != nil {
		return batch, nil
	}
	return nil, err
}

// Summary is what a store claims about itself, for replay or a copy to check.
type Summary struct {
	Head  kernel.Head
	State kernel.Hash // the digest of the stored State
	Key   []byte      // of Actions' digests, which a copy needs to know a retry or an approval
	// Hole says what damage hides the Events after the Head, if any does. Only a stopped store has one.
	Hole string `json:"-"`
}

// Summary reads the head and the State as of one moment.
func (s *Store) Summary() (sum Summary, err error) {
	// Not a snapshot, for whose sake Pebble would write erased bodies into new tables.
	it, err := s.db.NewIter(nil)
	if err != nil {
		return sum, err
	}
	defer it.Close()
	if s.disk.Hole != nil {
		sum.Hole = s.disk.Hole.Error()
	}
	now := moment{it}
	if sum.Head, err = readHead(now); err == nil {
		sum.Key, err = get(s.db, []byte{keySpace})
	}
	if err == nil {
		// No log adds up to the zero digest, so replay will name the fault.
		if sum.State = kernel.DigestState(entries(now, &err)); errors.Is(err, errDamagedState) {
			sum.State, err = kernel.Hash{}, nil
		}
	}
	return sum, err
}

// source is a database, or a moment of one.
type source interface {
	NewIter(*pebble.IterOptions) (*pebble.Iterator, error)
}

// moment reads a database as it was when an iterator was made.
type moment struct{ *pebble.Iterator }

func (m moment) NewIter(opts *pebble.IterOptions) (*pebble.Iterator, error) {
	return m.Clone(pebble.CloneOptions{IterOptions: opts})
}
