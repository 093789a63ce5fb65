package ledger

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"

	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/kernel"
)

// Batch is encoded Events in order, each after its length as a varint.
type Batch []byte

// With adds an Event.
func (b Batch) With(record []byte) Batch {
	return append(binary.AppendUvarint(b, uint64(len(record))), record...)
}

// Records ranges over the encodings. An error ends it.
func (b Batch) Records() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for rest := b; len(rest) > 0; {
			size, n := history.Uvarint(rest)
			if n == 0 || size > uint64(len(rest)-n) {
				yield(nil, errors.New("a batch of Events is damaged or cut short"))
				return
			}
			if !yield(rest[n:][:size], nil) {
				return
			}
			rest = rest[n:][size:]
		}
	}
}

// Len counts the Events, and a damaged end as one.
func (b Batch) Len() (n int64) {
	for range b.Records() {
		n++
	}
	return n
}

// Events decodes the Events. An error ends it.
func (b Batch) Events() iter.Seq2[*kernel.Event, error] {
	return func(yield func(*kernel.Event, error) bool) {
		for e, err := range eventsOf(b) {
			if !yield(&e.event, err) {
				return
			}
		}
	}
}

func eventsOf(batch Batch) iter.Seq2[*entry, error] {
	return func(yield func(*entry, error) bool) {
		for record, err := range batch.Records() {
			e := &entry{record: record}
			if err == nil {
				if e.event, err = kernel.DecodeEvent(record); err != nil {
					err = fmt.Errorf("an Event is damaged: %w", err)
				}
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// Batches reads a range of a log. An error ends it.
func Batches(ctx context.Context, events func(ctx context.Context, from, to int64) (Batch, error), from, to int64) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		for from <= to {
			batch, err := events(ctx, from, to)
			if err == nil && len(batch) == 0 {
				err = fmt.Errorf("the store is damaged: Event %d is missing; run avreplay verify", from)
			}
			if from += batch.Len(); !yield(batch, err) || err != nil {
				return
			}
		}
	}
}
