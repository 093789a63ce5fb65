package ledger

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector/internal/history"
)

const (
	partSize = 256 << 10
	// lastPart is written last, so a mark without it does not count. It holds the mark's size.
	lastPart = math.MaxUint32
	// maxFollowers is more than anyone reads of an agent that keeps asking.
	maxFollowers = 1000
)

func partKey(seq int64, part uint32) []byte {
	return binary.BigEndian.AppendUint32(append(seqKey(followSpace, seq), markPart), part)
}

// findMark returns the seq and size of the latest mark that is not after an Event, or zeros.
func (s *Store) findMark(upTo int64) (seq int64, size int, err error) {
	it, err := s.db.NewIter(&pebble.IterOptions{LowerBound: []byte{followSpace}, UpperBound: seqKey(followSpace, max(upTo, 0)+1)})
	if err != nil {
		return 0, 0, err
	}
	for it.Last(); it.Valid() && seq == 0; it.Prev() {
		if key := it.Key(); len(key) == seqKeySize+5 && key[seqKeySize] == markPart && binary.BigEndian.Uint32(key[seqKeySize+1:]) == lastPart {
			n, _ := binary.Uvarint(it.Value())
			seq, size = int64(binary.BigEndian.Uint64(key[1:])), int(n)
		}
	}
	return seq, size, it.Close()
}

// Mark returns the encoding of the latest history.Mark that is not after an Event, if there is one.
func (s *Store) Mark(upTo int64) (data []byte, err error) {
	seq, size, err := s.findMark(upTo)
	if seq == 0 {
		return nil, err
	}
	for _, part := range scan(s.db, partKey(seq, 0), partKey(seq, lastPart), &err) {
		data = append(data, part...)
	}
	if err == nil && (len(data) != size || size < history.HeadSize || history.HeadOf(data).Seq != seq) {
		err = fmt.Errorf("the store is damaged at Event %d: %w", seq, history.ErrDamaged)
	}
	return data, err
}

// Followers returns the Events that follow one up, as history.Answers has it, or the last many.
func (s *Store) Followers(seq int64) (seqs []int64, err error) {
	for key := range scan(s.db, followKey(seq, 0), followKey(seq, math.MaxInt64), &err) {
		seqs = append(seqs[max(len(seqs)+1-maxFollowers, 0):], int64(binary.BigEndian.Uint64(key[len(key)-8:])))
	}
	return seqs, err
}
