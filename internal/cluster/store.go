package cluster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// The first byte of each key in a node's second Pebble database, which is Raft's.
const (
	entrySpace    = 'e' // + index: term, type and data
	snapshotSpace = 'n' // the latest snapshot, as JSON
	purgedSpace   = 'p' // the last order to erase that these files have been purged for
	stableSpace   = 's' // + a key of Raft's own
	stoppedSpace  = 'x' // why the node must not start
)

// store is Raft's log, its votes and its snapshot.
type store struct {
	db   *pebble.DB
	dir  string
	disk *disk.Disk
	// syncing waits for the sync that storeEarly began last.
	syncing atomic.Pointer[func() error]
}

func openStore(files vfs.FS, dir string, create bool) (*store, error) {
	s := &store{dir: dir, disk: disk.New(files, false)}
	opts := s.disk.Options()
	opts.ErrorIfNotExists, opts.ErrorIfExists = !create, create
	// Entries are written once and soon deleted, many of them before they leave memory.
	opts.MemTableSize, opts.CacheSize = 16<<20, 40<<20
	opts.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionNone })
	if err := s.disk.Run(func() (err error) { s.db, err = pebble.Open(dir, opts); return err }); err != nil {
		s.disk.Abandon()
		return nil, fmt.Errorf("opening the Raft log in %s: %w", dir, err)
	}
	return s, nil
}

func (s *store) close() error {
	defer s.disk.Abandon()
	if err := s.disk.Err(); err != nil {
		return err
	}
	return s.disk.Run(func() error { return errors.Join(s.synced(), s.db.Close()) })
}

// commit does not return if the disk fails, and the node then stops.
func (s *store) commit(fill func(*pebble.Batch)) error {
	b := s.db.NewBatch()
	defer b.Close()
	fill(b) // a Batch that is not indexed fails only when it is committed
	return b.Commit(pebble.Sync)
}

func (s *store) get(key []byte) ([]byte, error) {
	value, closer, err := s.db.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		s.disk.Fail(err)
		return nil, err
	}
	return bytes.Clone(value), closer.Close()
}

func entryKey(index uint64) []byte { return binary.BigEndian.AppendUint64([]byte{entrySpace}, index) }

func putEntry(b *pebble.Batch, e *raft.Log) {
	op := b.SetDeferred(9, 9+len(e.Data))
	copy(op.Key, entryKey(e.Index))
	binary.BigEndian.PutUint64(op.Value, e.Term)
	op.Value[8] = byte(e.Type)
	copy(op.Value[9:], e.Data)
	_ = op.Finish()
}

func (s *store) GetLog(index uint64, e *raft.Log) error {
	value, err := s.get(entryKey(index))
	if err != nil {
		return err
	}
	if len(value) < 9 {
		return raft.ErrLogNotFound // unwrapped, since Raft compares it with ==
	}
	*e = raft.Log{Index: index, Term: binary.BigEndian.Uint64(value), Type: raft.LogType(value[8]), Data: value[9:]}
	return nil
}

// entries ranges over the log from an index. An error ends it.
func (s *store) entries(from uint64) iter.Seq2[*raft.Log, error] {
	return func(yield func(*raft.Log, error) bool) {
		last, err := s.LastIndex()
		if err != nil {
			yield(nil, err)
		}
		for index := from; index <= last && err == nil; index++ {
			e := new(raft.Log)
			if err = s.GetLog(index, e); !yield(e, err) {
				return
			}
		}
	}
}

func (s *store) StoreLog(e *raft.Log) error { return s.StoreLogs([]*raft.Log{e}) }

func (s *store) StoreLogs(entries []*raft.Log) error {
	return s.commit(func(b *pebble.Batch) {
		for _, e := range entries {
			putEntry(b, e)
		}
	})
}

// storeEarly returns while the sync is under way. Any later write that is synced covers it too.
func (s *store) storeEarly(entries []*raft.Log) error {
	if err := s.synced(); err != nil {
		return err
	}
	b := s.db.NewBatch()
	for _, e := range entries {
		putEntry(b, e)
	}
	if err := s.db.ApplyNoSyncWait(b, pebble.Sync); err != nil {
		return errors.Join(err, b.Close())
	}
	s.syncing.Store(new(sync.OnceValue(func() error { return errors.Join(b.SyncWait(), b.Close()) })))
	return nil
}

// synced waits until every entry that has been stored is durable.
func (s *store) synced() error {
	if wait := s.syncing.Load(); wait != nil {
		return (*wait)()
	}
	return nil
}

// DeleteRange includes both ends. It spares the snapshot's own entry, by which a
// leader finds where the two logs agree.
func (s *store) DeleteRange(first, last uint64) error {
	snap, err := s.snapshot()
	if err != nil {
		return err
	}
	before := last + 1
	if first <= snap.Index && snap.Index <= last {
		before = snap.Index
	}
	return s.commit(func(b *pebble.Batch) { _ = b.DeleteRange(entryKey(first), entryKey(before), nil) })
}

func (s *store) FirstIndex() (uint64, error) { return s.edge((*pebble.Iterator).First) }
func (s *store) LastIndex() (uint64, error)  { return s.edge((*pebble.Iterator).Last) }

func (s *store) edge(seek func(*pebble.Iterator) bool) (index uint64, err error) {
	it, err := s.db.NewIter(&pebble.IterOptions{LowerBound: []byte{entrySpace}, UpperBound: []byte{entrySpace + 1}})
	if err != nil {
		return 0, err
	}
	if seek(it) {
		index = binary.BigEndian.Uint64(it.Key()[1:])
	}
	return index, it.Close()
}

func (s *store) Set(key, value []byte) error {
	return s.commit(func(b *pebble.Batch) { _ = b.Set(append([]byte{stableSpace}, key...), value, nil) })
}

// Get gives nil for a missing key, as Raft expects.
func (s *store) Get(key []byte) ([]byte, error) { return s.get(append([]byte{stableSpace}, key...)) }

func (s *store) SetUint64(key []byte, n uint64) error {
	return s.Set(key, binary.AppendUvarint(nil, n))
}

func (s *store) GetUint64(key []byte) (uint64, error) {
	value, err := s.Get(key)
	n, _ := binary.Uvarint(value)
	return n, err
}

func (s *store) markStopped(reason error) error {
	return s.disk.Run(func() error { return s.db.Set([]byte{stoppedSpace}, []byte(reason.Error()), pebble.Sync) })
}

// stopped returns why the node stopped for good, if it did.
func (s *store) stopped() error {
	switch reason, err := s.get([]byte{stoppedSpace}); {
	case reason == nil:
		return err
	case string(reason) == ErrRemoved.Error():
		return fmt.Errorf("%w; to bring its machine back, join with a new store", ErrRemoved)
	case string(reason) == errRecovering.Error():
		return errRecovering
	default:
		return errors.New(string(reason))
	}
}
