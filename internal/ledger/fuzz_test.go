package ledger

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/internal/ledger/disk"
	"github.com/agentvector/agentvector/kernel"
)

// SPEC 6.4: a stored head is read only if it is the very bytes that are written for it, and has no Event after it.
func FuzzHead(f *testing.F) {
	db, err := pebble.Open("", &pebble.Options{FS: vfs.NewMem(), Logger: disk.New(nil, false)})
	if err != nil {
		f.Fatal(err)
	}
	defer db.Close()
	encode := func(head kernel.Head) []byte {
		return append(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(head.Seq)), uint64(head.Time)), head.Hash[:]...)
	}
	f.Add(encode(kernel.Head{Seq: 7, Time: 1e12, Hash: kernel.Hash{1}}), uint32(7))
	f.Add(encode(kernel.Head{Seq: 255}), uint32(256))
	f.Add(encode(kernel.Head{Seq: -2}), uint32(1))
	f.Add(append(encode(kernel.Head{Seq: 1}), 0), uint32(1))
	f.Fuzz(func(t *testing.T, stored []byte, last uint32) {
		b := db.NewIndexedBatch()
		defer b.Close()
		if err := cmp.Or(b.Set([]byte{headSpace}, stored, nil), b.Set(eventKey(int64(last)), nil, nil)); err != nil {
			t.Fatal(err)
		}
		if head, err := readHead(b); err == nil && (!bytes.Equal(encode(head), stored) || head.Seq < int64(last)) {
			t.Fatalf("%x is read as %v, before Event %d", stored, head, last)
		}
	})
}
