package replay

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sort"
	"strings"
	"sync"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// Bundle returns the log in a file that Export wrote. One that is damaged or cut short
// after its beginning still opens, with its Damage set, for the sake of the Events before that.
func Bundle(name string) (*Log, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a directory; name a store with --store", name)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is no regular file; a bundle is not read in order, so save it first", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	b := &bundle{file: file, size: info.Size()}
	l := &Log{Domains: domainlaws.All(), source: b}
	if err := b.open(l); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), file.Close())
	}
	return l, nil
}

type bundle struct {
	file          *os.File
	size          int64
	events, marks []frame

	mu sync.Mutex
	// The frame that was read last, which the next call often wants too.
	latest  *frame
	payload []byte
}

type frame struct {
	frameHead
	at int64 // where its payload begins
}

// foreign says what a file is instead, by how it begins.
var foreign = []struct{ start, is string }{
	{"agentvector backup ", "a backup; make a store of it with av restore, and name that with --store"},
	{"agentvector checkpoint ", "a checkpoint; give it to verify with --checkpoint"},
	{"\x1f\x8b", "compressed with gzip; unpack it first"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
	{"PK\x03\x04", "a zip archive; unpack it first"},
	{"agentvector bundle 1\r\n", "one whose line ends were converted; copy the original again, as binary"},
	{"\xef\xbb\xbfagentvector bundle ", "one that was saved as text; copy the original again, as binary"},
	{"\xff\xfea\x00g\x00", "one that was saved as text, as PowerShell's > does; export it again with --out"},
	{"{", "JSON, which cannot be verified; make a bundle with avreplay export"},
}

func (b *bundle) firstLine() (string, error) {
	start := make([]byte, 64)
	n, err := b.file.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	text, format := string(start[:n]), 0
	if line := fmt.Sprintf(bundleLine, bundleFormat); strings.HasPrefix(text, line) {
		return line, nil
	} else if strings.HasPrefix(line, text) {
		return "", errors.New("it is empty, or cut short before its first Event")
	}
	if _, err := fmt.Sscanf(text, bundleLine, &format); err == nil && format > bundleFormat {
		return "", fmt.Errorf("the bundle has format %d, and this release reads up to %d; use a newer release", format, bundleFormat)
	}
	for _, other := range foreign {
		if strings.HasPrefix(text, other.start) {
			return "", errors.New("it is not a bundle, but " + other.is)
		}
	}
	return "", errors.New("it is not a bundle that avreplay export made, or its first line is damaged")
}

// open walks the frames' heads, and reads only the first and last payloads.
func (b *bundle) open(l *Log) error {
	line, err := b.firstLine()
	if err != nil {
		return err
	}
	at, check := int64(len(line)), kernel.Hash(sha256.Sum256([]byte(line)))
	for previous := byte(0); previous != endFrame; {
		f, err := b.frameAt(at, &check)
		if err == nil {
			err = b.take(l, f, previous)
		}
		if err == nil {
			at, previous = f.at+int64(f.Length), f.Kind
			if previous == endFrame && at < b.size {
				err = faultf(0, Damaged, "the file goes on past the bundle's end")
			}
		}
		switch fault, blamed := errors.AsType[*Fault](err); {
		case blamed && previous != 0:
			l.Damage = faultf(l.Head.Seq+1, fault.Kind, "%s", fault.Problem)
			return nil
		case blamed:
			return fmt.Errorf("%s, before its first Event", fault.Problem)
		case err != nil:
			return err
		}
	}
	return nil
}

func (b *bundle) frameAt(at int64, check *kernel.Hash) (f frame, err error) {
	if at+frameHeadSize > b.size {
		return f, b.cutShort()
	}
	head := make([]byte, frameHeadSize)
	if _, err := b.file.ReadAt(head, at); err != nil {
		return f, err
	}
	if _, err := binary.Decode(head, binary.BigEndian, &f.frameHead); err != nil || !bytes.Equal(f.sealed(*check), head) {
		return f, faultf(0, Damaged, "the bundle is damaged in the %d bytes from byte %d", frameHeadSize, at)
	}
	if int(f.Length) > f.limit() {
		return f, faultf(0, Damaged, "the frame at byte %d is larger than the limit of %d MiB", at, f.limit()>>20)
	}
	f.at, *check = at+frameHeadSize, kernel.Hash(head[fieldsSize:])
	return f, nil
}

func (b *bundle) cutShort() error {
	return faultf(0, MissingTail, "the bundle is cut short at byte %d", b.size)
}

// take holds a frame to its place among the others.
func (b *bundle) take(l *Log, f frame, previous byte) error {
	seq := l.Head.Seq
	misplaced := faultf(0, Damaged, "the frame at byte %d does not belong there", f.at-frameHeadSize)
	switch here := f.First == seq && f.Last == seq && f.Reach == 0; {
	case f.Kind == baseFrame && previous == 0 && f.First == f.Last && f.First >= 0 && f.First < kernel.MaxInt && f.Reach == 0:
		payload, err := b.read(&f)
		if err != nil {
			return err
		}
		// The whole log begins with nothing, or its first Event would not be what made all its State.
		if len(payload) < history.HeadSize || f.First == 0 && !bytes.Equal(payload, history.Mark{}.Encode()) || history.HeadOf(payload).Seq != f.First {
			return misplaced
		}
		l.Base = history.HeadOf(payload)
		l.Head.Seq, b.marks = f.First, append(b.marks, f)
	case f.Kind == placesFrame && previous == baseFrame && here:
		payload, err := b.read(&f)
		if err != nil {
			return err
		}
		if l.places, err = kernel.Decode(payload); err != nil {
			return misplaced
		}
	case f.Kind == eventsFrame && previous != 0 && f.First == seq+1 && f.Last >= f.First && f.Last-f.First < int64(f.Length):
		l.Head.Seq, b.events = f.Last, append(b.events, f)
	case f.Kind == markFrame && previous == eventsFrame && here && f.Length >= history.HeadSize:
		b.marks = append(b.marks, f)
	case f.Kind == endFrame && b.events != nil && here && f.Length == history.HeadSize+sha256.Size:
		payload, err := b.read(&f)
		if err != nil {
			return err
		}
		if history.HeadOf(payload).Seq != seq {
			return misplaced
		}
		l.Head, l.State = history.HeadOf(payload), kernel.Hash(payload[history.HeadSize:])
	default:
		return misplaced
	}
	return nil
}

// read returns a frame's payload. With a *Fault, that is as much of it as there is.
func (b *bundle) read(f *frame) ([]byte, error) {
	if b.latest == f {
		return b.payload, nil
	}
	payload := make([]byte, min(int64(f.Length), b.size-f.at))
	switch _, err := b.file.ReadAt(payload, f.at); {
	case err != nil:
		return nil, err
	case len(payload) < int(f.Length):
		return payload, b.cutShort()
	case sha256.Sum256(payload) != f.Digest:
		return payload, faultf(f.Last, Damaged, "the bundle is damaged in the %d bytes from byte %d", f.Length, f.at)
	}
	if f.Kind == eventsFrame {
		if ledger.Batch(payload).Len() != f.Last-f.First+1 {
			return payload, faultf(f.Last, Damaged, "the frame at byte %d does not hold the Events that it says", f.at-frameHeadSize)
		}
		b.latest, b.payload = f, payload
	}
	return payload, nil
}

func (b *bundle) Events(_ context.Context, from, to int64) (ledger.Batch, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := sort.Search(len(b.events), func(i int) bool { return b.events[i].Last >= from })
	if i == len(b.events) {
		return nil, nil
	}
	f := &b.events[i]
	payload, err := b.read(f)
	if from == f.First && to >= f.Last {
		return payload, err
	}
	var part ledger.Batch
	seq := f.First
	for record, broken := range ledger.Batch(payload).Records() {
		if broken != nil || seq > to {
			break
		}
		if seq >= from {
			part = part.With(record)
		}
		seq++
	}
	// Each Event has its own digests, so one before a cut is as good as any.
	if fault, _ := errors.AsType[*Fault](err); fault != nil && fault.Kind == MissingTail && seq > to {
		err = nil
	}
	return part, err
}

func (b *bundle) Mark(_ context.Context, upTo int64) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f := &b.marks[max(sort.Search(len(b.marks), func(i int) bool { return b.marks[i].First > upTo })-1, 0)]
	payload, err := b.read(f)
	if fault, ok := errors.AsType[*Fault](err); ok {
		fault.Seq = f.First
	} else if err == nil && history.HeadOf(payload).Seq != f.First {
		err = history.ErrDamaged
	}
	return payload, err
}

func (b *bundle) Followers(ctx context.Context, seq int64) (seqs []int64, _ error) {
	for _, f := range b.events {
		if f.Reach == 0 || f.Reach > seq || f.Last <= seq {
			continue
		}
		batch, err := b.Events(ctx, f.First, f.Last)
		for e, damage := range batch.Events() {
			if damage == nil && history.Answers(e) == seq {
				seqs = append(seqs, e.Action.Seq)
			}
		}
		if _, damaged := errors.AsType[*Fault](err); err != nil && !damaged || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
	}
	return seqs, nil
}

func (b *bundle) Close() error { return b.file.Close() }
