// Package history keeps what lets a reader start in the middle of a log: marks of
// State along it, with the Events that made each entry so.
package history

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"sort"

	"github.com/agentvector/agentvector/kernel"
)

const (
	// Remembered is how many of an entry's latest writers are kept.
	Remembered = 8
	// A mark is due after minSpan Events, or later if it would cost each more than bytesPerEvent.
	minSpan       = 1024
	bytesPerEvent = 64

	// HeadSize is the length of an encoded Head.
	HeadSize = 48
)

// Entry is an entry of State, and how it came to be.
type Entry struct {
	Key   string
	Value kernel.Value
	// Writes counts the Events that have put it since it was last absent, and By is the latest of them, oldest first.
	Writes int64
	By     []int64
}

// Mark is all of State after an Event (SPEC 24). The zero Mark is the one before the first.
type Mark struct {
	Head    kernel.Head
	entries []byte
	starts  []int // of each entry
}

// Next returns the Event after which the next Mark is due.
func (m Mark) Next() int64 { return NextAfter(m.Head.Seq, HeadSize+len(m.entries)) }

// NextAfter is Next for a Mark whose encoding has that size.
func NextAfter(seq int64, size int) int64 { return seq + int64(max(minSpan, size/bytesPerEvent)) }

// AppendHead encodes a Head.
func AppendHead(to []byte, h kernel.Head) []byte {
	return append(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(to, uint64(h.Seq)), uint64(h.Time)), h.Hash[:]...)
}

// HeadOf reads a Head from the start of at least HeadSize bytes.
func HeadOf(data []byte) kernel.Head {
	return kernel.Head{Seq: int64(binary.BigEndian.Uint64(data)), Time: int64(binary.BigEndian.Uint64(data[8:])), Hash: kernel.Hash(data[16:HeadSize])}
}

// Encode returns the Mark's bytes.
func (m Mark) Encode() []byte { return append(AppendHead(nil, m.Head), m.entries...) }

func appendEntry(to []byte, e *Entry) []byte {
	to = append(binary.AppendUvarint(to, uint64(len(e.Key))), e.Key...)
	to = append(binary.AppendUvarint(to, uint64(e.Value.Size())), e.Value.Encode()...)
	to = binary.AppendUvarint(to, uint64(e.Writes))
	for _, seq := range e.By {
		to = binary.AppendUvarint(to, uint64(seq))
	}
	return to
}

// ErrDamaged comes from Decode.
var ErrDamaged = errors.New("a mark of State cannot be read")

// Decode is the inverse of Encode, and keeps the bytes. No bytes are the zero Mark.
func Decode(data []byte) (m Mark, err error) {
	if len(data) == 0 {
		return m, nil
	}
	if len(data) < HeadSize {
		return m, ErrDamaged
	}
	m.Head, m.entries = HeadOf(data), data[HeadSize:]
	var last string
	for r := (reader{rest: m.entries}); len(r.rest) > 0; {
		m.starts = append(m.starts, len(m.entries)-len(r.rest))
		e := r.entry()
		if r.failed || e.Key <= last || e.Writes < 1 || e.By[0] < 1 || e.By[len(e.By)-1] > m.Head.Seq {
			return Mark{}, ErrDamaged
		}
		last = e.Key
	}
	return m, nil
}

// Entries ranges over the entries in key order.
func (m Mark) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := range m.starts {
			if !yield(m.at(i).entry()) {
				return
			}
		}
	}
}

// Digest returns that of the State.
func (m Mark) Digest() kernel.Hash {
	return kernel.DigestState(func(yield func(string, kernel.Value) bool) {
		for e := range m.Entries() {
			if !yield(e.Key, e.Value) {
				return
			}
		}
	})
}

// State returns the entries as changes to the empty State.
func (m Mark) State() []kernel.Change {
	changes := make([]kernel.Change, 0, len(m.starts))
	for e := range m.Entries() {
		changes = append(changes, kernel.Change{Key: e.Key, Value: e.Value})
	}
	return changes
}

func (m Mark) at(i int) *reader { return &reader{rest: m.entries[m.start(i):]} }

func (m Mark) start(i int) int {
	if i == len(m.starts) {
		return len(m.entries)
	}
	return m.starts[i]
}

// find returns the position of a key, or where it would go.
func (m Mark) find(key string) (int, bool) {
	wanted := []byte(key)
	return sort.Find(len(m.starts), func(i int) int { return bytes.Compare(wanted, m.at(i).bytes()) })
}

// Uvarint is [binary.Uvarint] for the shortest form alone (SPEC 24). For anything else the size is 0.
func Uvarint(data []byte) (n uint64, size int) {
	if n, size = binary.Uvarint(data); size < 0 || size > 1 && data[size-1] == 0 {
		return 0, 0
	}
	return n, size
}

// reader gives zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number() int64 {
	n, size := Uvarint(r.rest)
	if size == 0 || n > kernel.MaxInt {
		r.rest, r.failed = nil, true
		return 0
	}
	r.rest = r.rest[size:]
	return int64(n)
}

func (r *reader) bytes() []byte {
	n := r.number()
	if n > int64(len(r.rest)) {
		r.rest, r.failed, n = nil, true, 0
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) entry() (e Entry) {
	var err error
	e.Key = string(r.bytes())
	if e.Value, err = kernel.Decode(r.bytes()); err != nil {
		r.failed = true
	}
	e.Writes = r.number()
	for range min(e.Writes, Remembered) {
		e.By = append(e.By, r.number())
	}
	return e
}
