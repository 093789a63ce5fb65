package cluster

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/raft"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// The first byte of a Raft entry's data.
const (
	// firstEntry goes on with the head, as JSON, of the store that became the cluster.
	firstEntry = 'f'
	// claimEntry begins a lead. Its index is the lead's epoch.
	claimEntry = 'c'
	// batchEntry goes on with an epoch, as 8 bytes, and a batch of Events.
	batchEntry = 'b'
)

// errOutdated is the result of a batch that was decided before another lead began.
// Every replica passes over it, by the Raft log alone. So any other batch must
// extend the head, and a replica whose head it does not extend is wrong.
var errOutdated = fmt.Errorf("%w: another node took the lead", ledger.ErrUnavailable)

// mark is where the log ends after a Raft entry. It follows from the entries alone, so
// an Event that a ledger has from anywhere else is never vouched for, or sent to another.
type mark struct {
	Index, Epoch uint64
	Head         kernel.Head
	// Erasure is the entry with the latest order to erase. No erased body is in that entry or a later one.
	Erasure uint64 `json:",omitzero"`
}

// machine is the raft.FSM. An entry may come again after a restart, and the
// ledger passes over the Events that it has.
type machine struct {
	*Node
	at atomic.Pointer[mark]
}

// reset goes back to the snapshot, from which Raft delivers the entries again.
func (m *machine) reset() error {
	snap, err := m.store.snapshot()
	if err != nil {
		return err
	}
	m.at.Store(&snap.Mark)
	if err := m.Ledger.Holds(context.Background(), snap.Mark.Head); errors.Is(err, ledger.ErrBehind) || errors.Is(err, ledger.ErrDiverged) {
		m.stop(fmt.Errorf("its ledger is not the one that its Raft log was kept with: %w", err))
		return m.Err()
	} else if err != nil {
		return err
	}
	return nil
}

// Apply returns an error or nil. It cannot refuse an entry, so on any fault the node stops.
func (m *machine) Apply(e *raft.Log) any {
	if err := m.Err(); err != nil {
		return err
	}
	err := m.check(m.apply(e))
	if err != nil && !errors.Is(err, errOutdated) {
		m.fail(err)
	}
	return err
}

func (m *machine) apply(e *raft.Log) (result error) {
	at := *m.at.Load()
	switch {
	case len(e.Data) > 1 && e.Data[0] == firstEntry && json.Unmarshal(e.Data[1:], &at.Head) == nil:
		if err := m.Ledger.Holds(context.Background(), at.Head); err != nil {
			return err
		}
	case len(e.Data) == 1 && e.Data[0] == claimEntry:
		at.Epoch = e.Index
	case len(e.Data) < 9 || e.Data[0] != batchEntry:
		return errors.New("the Raft log has an entry that this release cannot read; upgrade this node")
	case binary.BigEndian.Uint64(e.Data[1:]) != at.Epoch:
		result = errOutdated
	default:
		end, err := m.Ledger.Append(e.Data[9:])
		if err != nil {
			return err
		}
		if order := m.erasure(); at.Head.Seq < order && order <= end.Seq {
			at.Erasure = e.Index
		}
		at.Head = cmp.Or(end, at.Head)
	}
	at.Index = e.Index
	m.at.Store(&at)
	m.hear(at.Head.Time)
	return result
}

// hear keeps a follower's clock up. A leader that ran on from what it is told would stay ahead of the voters' for good.
func (n *Node) hear(time int64) {
	if !n.Ledger.Leading() {
		n.clock.witness(time)
	}
}

// check stops the node for good if an error shows that its log is not the cluster's.
func (m *machine) check(err error) error {
	if errors.Is(err, ledger.ErrDiverged) {
		m.stop(err)
	}
	return err
}

// StoreConfiguration counts a change of members as applied, so that a snapshot can follow it.
func (m *machine) StoreConfiguration(uint64, raft.Configuration) {}

func (m *machine) Snapshot() (raft.FSMSnapshot, error) {
	// After a failure, entries have been passed over.
	return marked{m.Ledger, *m.at.Load()}, m.Err()
}

func (*machine) Restore(io.ReadCloser) error {
	return errors.New("a snapshot is adopted, and never restored")
}

type marked struct {
	ledger *ledger.Ledger
	at     mark
}

// Persist syncs the ledger first, because Raft then deletes the entries that could rebuild it.
func (s marked) Persist(sink raft.SnapshotSink) error {
	if err := s.ledger.Sync(); err != nil {
		return err
	}
	return json.MarshalWrite(sink, s.at)
}

func (marked) Release() {}
