package ledger

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"

	"github.com/agentvector/agentvector/kernel"
)

// appendRecord adds to a batch, which is Events in order, each after its length as a varint.
func appendRecord(batch, record []byte) []byte {
	return append(binary.AppendUvarint(batch, uint64(len(record))), record...)
}

// Batches reads a range of a log as the batches that Append takes. An error ends it.
func Batches(ctx context.Context, events func(ctx context.Context, from, to int64) ([][]byte, error), from, to int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for from <= to {
			page, err := events(ctx, from, to)
			if err == nil && len(page) == 0 {
				err = fmt.Errorf("the store is damaged: Event %d is missing; run avreplay verify", from)
			}
			var batch []byte
			for _, record := range page {
				batch, from = appendRecord(batch, record), from+1
			}
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

// eventsOf decodes a batch. An error ends it.
func eventsOf(batch []byte) iter.Seq2[*entry, error] {
	return func(yield func(*entry, error) bool) {
		for len(batch) > 0 {
			size, n := binary.Uvarint(batch)
			if n <= 0 || size > uint64(len(batch)-n) {
				yield(nil, errors.New("a batch of Events is damaged or cut short"))
				return
			}
			e := &entry{record: batch[n:][:size]}
			var err error
			if e.event, err = kernel.DecodeEvent(e.record); err != nil {
				err = fmt.Errorf("an Event is damaged: %w", err)
			}
			if batch = batch[n:][size:]; !yield(e, err) || err != nil {
				return
			}
		}
	}
}
