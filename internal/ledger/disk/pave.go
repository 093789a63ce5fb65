package disk

import "github.com/cockroachdb/pebble/v2/vfs"

// paving is written ahead of a log, a piece at a time.
var paving [256 << 10]byte

// pavedLog is a new write-ahead log that writes zeros ahead of itself. A sync that
// only overwrites is quicker than one that must also record a longer file. Pebble
// gets the same by reusing old logs, but has none until it has written megabytes.
type pavedLog struct {
	vfs.File
	written, paved int64
}

func (l *pavedLog) Write(p []byte) (int, error) {
	// A store that is held for a moment never fills its first block, and would not gain.
	if l.written += int64(len(p)); l.written > max(l.paved, blockSize) {
		if _, err := l.WriteAt(paving[:], l.written); err != nil {
			return 0, err
		}
		l.paved = l.written + int64(len(paving))
	}
	return l.File.Write(p)
}
