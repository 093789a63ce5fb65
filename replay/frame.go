package replay

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/agentvector/agentvector/kernel"
)

// A bundle is this line and then frames (SPEC 24).
const (
	bundleLine   = "agentvector bundle %d\n"
	bundleFormat = 1
)

// The kinds of frame.
const (
	baseFrame   = 'b' // the mark before the first Event
	placesFrame = 'p' // what the policy in force then was resolved by
	eventsFrame = 'e'
	markFrame   = 'm'
	endFrame    = 'z' // the head, and the digest of State
)

const (
	// frameSize is about how many bytes of Events a frame holds, and so what it costs to read one of them.
	frameSize = 256 << 10
	// The limits hold the largest policy's Event, and the largest State.
	maxFrame     = 64 << 20
	maxMarkFrame = 1 << 30

	fieldsSize    = 1 + 3*8 + 4 + sha256.Size
	frameHeadSize = fieldsSize + sha256.Size
)

// frameHead lets a reader find its way without reading what the frames hold.
type frameHead struct {
	Kind        byte
	First, Last int64
	// Reach is the earliest Event that one of the frame's follows up, or 0.
	Reach  int64
	Length uint32
	Digest kernel.Hash
}

func (h *frameHead) limit() int {
	if h.Kind == baseFrame || h.Kind == markFrame {
		return maxMarkFrame
	}
	return maxFrame
}

// sealed returns the head's bytes. They end in a check that covers the check before, and so all the file so far.
func (h *frameHead) sealed(previous kernel.Hash) []byte {
	fields, _ := binary.Append(previous[:], binary.BigEndian, h) // it fails only for a type with no fixed size
	check := sha256.Sum256(fields)
	return append(fields[sha256.Size:], check[:]...)
}
