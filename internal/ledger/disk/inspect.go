package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// ErrDamaged means that a database's files are not as Pebble left them.
var ErrDamaged = errors.New("its files are damaged")

// A write-ahead log is blocks of chunks: a checksum, a size, a type, the log's number, how far it was synced, and a payload.
const (
	blockSize            = 32 << 10
	chunkHead            = 19
	wholeChunk, endChunk = 9, 12 // the first and last of the types
	endOfLog             = 5     // the type of the trailer
)

// seal is the last record of a log that was closed in good order.
var seal = []byte("closed")

// Seal is for just before a database is closed. It lets damage to the last records be told from a power cut.
func Seal(db *pebble.DB) error {
	if err := db.LogData(nil, pebble.Sync); err != nil {
		return err
	}
	return db.LogData(seal, pebble.NoSync)
}

// inspect looks for the damage that Pebble would answer by dropping records: it makes a
// new database over one that has lost its marker, and takes most damage in its newest log for the end.
func (d *Disk) inspect(dir string) error {
	names, err := d.List(dir)
	if err != nil {
		return err
	}
	var newest uint64
	for _, name := range names {
		if number, ok := strings.CutSuffix(name, ".log"); ok {
			n, _ := strconv.ParseUint(number, 10, 64)
			newest = max(newest, n)
		}
	}
	if !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "marker.manifest.") }) {
		if newest > 0 || slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ".sst") }) {
			return fmt.Errorf("%w: the empty file marker.manifest.* is missing from %s; copy it again, with all its files", ErrDamaged, dir)
		}
	} else if newest > 0 {
		name := d.PathJoin(dir, fmt.Sprintf("%06d.log", newest))
		at, err := d.hole(name, uint32(newest))
		if err != nil || at < 0 {
			return err
		}
		// What comes before it can still be read, and copied.
		if d.Hole = fmt.Errorf("%w: %s cannot be read past byte %d, and had more that was synced", ErrDamaged, name, at); !d.readOnly {
			return d.Hole
		}
		d.holed, d.holeAt = name, at
	}
	return nil
}

// Open implements vfs.FS. A log with a hole ends there.
func (d *Disk) Open(name string, opts ...vfs.OpenOption) (vfs.File, error) {
	f, err := d.FS.Open(name, opts...)
	if err == nil && name == d.holed {
		f = shortened{f, io.LimitReader(f, d.holeAt)}
	}
	return f, err
}

type shortened struct {
	vfs.File
	r io.Reader
}

func (s shortened) Read(p []byte) (int, error) { return s.r.Read(p) }

// hole returns where a log stops being readable, if what is there is known to have been synced, and otherwise -1.
func (d *Disk) hole(name string, number uint32) (int64, error) {
	f, err := d.Open(name)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	block := make([]byte, blockSize)
	for start := int64(0); ; start += blockSize {
		n, err := io.ReadFull(f, block)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, err
		}
		at := 0
		for size := chunkSize(block[:n], number); size > 0; size = chunkSize(block[at:n], number) {
			at += size
		}
		rest := block[at:n]
		if n == blockSize && len(rest) < chunkHead {
			continue
		} else if len(rest) < chunkHead || rest[6] == endOfLog && binary.LittleEndian.Uint32(rest[7:]) == number+1 {
			return -1, nil
		}
		more, err := io.ReadAll(f)
		if at := start + int64(at); err == nil && vouches(slices.Concat(rest, more), number, at) {
			return at, nil
		}
		return -1, err
	}
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// chunkSize returns that of the sound chunk that some bytes begin with, or 0.
func chunkSize(data []byte, number uint32) int {
	if len(data) < chunkHead || data[6] < wholeChunk || data[6] > endChunk || binary.LittleEndian.Uint32(data[7:]) != number {
		return 0
	}
	size := chunkHead + int(binary.LittleEndian.Uint16(data[4:]))
	if size > len(data) {
		return 0
	}
	if sum := crc32.Checksum(data[6:size], castagnoli); binary.LittleEndian.Uint32(data) != (sum>>15|sum<<17)+0xa282ead8 {
		return 0
	}
	return size
}

// vouches reports whether the chunks after a place show that it was synced. Pebble understates how far
// it has synced, so two further syncs count too: the second began after the place was written.
func vouches(rest []byte, number uint32, place int64) bool {
	syncs := map[uint64]bool{}
	for len(rest) > 0 {
		size := chunkSize(rest, number)
		if size > 0 {
			synced := binary.LittleEndian.Uint64(rest[11:])
			syncs[synced] = true
			sealed := rest[6] == wholeChunk && size < 2*chunkHead+len(seal) && bytes.HasSuffix(rest[:size], seal)
			if sealed || synced > uint64(place) || len(syncs) > 2 {
				return true
			}
		}
		rest = rest[max(size, 1):]
	}
	return false
}
