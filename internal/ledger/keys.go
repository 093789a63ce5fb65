package ledger

import (
	"encoding/binary"
	"strings"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The first byte of each key in Pebble.
const (
	eventSpace  = 'e' // + seq: the Event
	followSpace = 'f' // + seq, and then one of the three below
	idSpace     = 'i' // + an id's digest: the seq that decided it
	keySpace    = 'k' // the key of Actions' digests
	purgeSpace  = 'p' // the range of Events whose erased bodies may still be in a file
	stateSpace  = 's' // + State's key: its Value
	// Last, because it changes in every batch: a table that held it and the
	// newest ids would otherwise span, and so rewrite, all the older ones.
	headSpace = 'z' // the log's last seq, time and hash

	followedBy = 'e' // + the seq of an Event that follows it up
	receiptID  = 'i' // + the digest of its receipt's id: as in idSpace
	markPart   = 'm' // + a part's number: that part of the history.Mark after it
)

const (
	seqKeySize = 9
	// An id that a caller makes up has this length, and begins with this much of the time.
	madeUpID = 24
	idTime   = 9
)

func seqKey(space byte, seq int64) []byte {
	return binary.BigEndian.AppendUint64(append(make([]byte, 0, 32), space), uint64(seq))
}

func eventKey(seq int64) []byte { return seqKey(eventSpace, seq) }

func followKey(earlier, seq int64) []byte {
	return binary.BigEndian.AppendUint64(append(seqKey(followSpace, earlier), followedBy), uint64(seq))
}

// idKey is empty for no id. It outlasts erasure, so it holds no text of the caller's.
// The ids that the Go package makes keep their order, which keeps the index cheap to write.
func (l *Ledger) idKey(e *kernel.Event) string {
	a, key := &e.Action, append(make([]byte, 0, 32), idSpace)
	switch permit := a.Args.Get("permit").Int(); {
	case e.Erased != nil:
		// No hash covers it, so it must not be able to name any other key.
		if index := e.Erased.Index; strings.HasPrefix(index, string(idSpace)) || len(index) > 9 && index[0] == followSpace && index[9] == receiptID {
			return index
		}
		return ""
	case a.ID == "":
		return ""
	case a.Kind == laws.ReceiptKind && a.ID == intake.ReceiptID(permit):
		key = append(seqKey(followSpace, permit), receiptID)
	case len(a.ID) == madeUpID && a.ID[0] == '0':
		key = append(key, a.ID[:idTime]...)
	}
	digest := l.mac([]byte(a.ID), []byte{0}, []byte(a.Principal.Name)) // no name holds a NUL
	return string(append(key, digest[:]...))
}
