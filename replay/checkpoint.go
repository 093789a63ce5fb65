package replay

import (
	"bytes"
	"context"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/mod/sumdb/note"

	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/kernel"
)

const (
	checkpointFormat = 1
	checkpointText   = "agentvector checkpoint %d\nevents %d\ntime %s\nhead %s\nstate %s\n"
	checkpointTime   = "2006-01-02T15:04:05.000Z"
	keyName          = "agentvector"
)

// Checkpoint says where a log stood. Kept out of reach of whoever can write to the
// store, it shows that the log up to there has been neither cut short nor rewritten.
type Checkpoint struct {
	Head  kernel.Head
	State kernel.Hash
}

// Checkpoint returns the Log's own.
func (l *Log) Checkpoint() Checkpoint { return Checkpoint{l.Head, l.State} }

// Key is a pair of Ed25519 keys for Checkpoints, in the form of package note.
type Key struct{ Private, Public string }

// NewKey makes one from 32 random bytes.
func NewKey(random io.Reader) (k Key, err error) {
	k.Private, k.Public, err = note.GenerateKey(random, keyName)
	return k, err
}

// Key returns a store's own. It follows from the store's secret, so every node and every restored backup has the same.
func (l *Log) Key(ctx context.Context) (Key, error) {
	store, ok := l.source.(*api.Evidence)
	if !ok {
		return Key{}, errors.New("a bundle holds no key")
	}
	sum, err := store.Summary(ctx)
	if err != nil {
		return Key{}, err
	}
	if len(sum.Key) == 0 {
		return Key{}, errors.New("the store is damaged: its key is missing")
	}
	seed, err := hkdf.Key(sha256.New, sum.Key, nil, "agentvector checkpoint key", 32)
	if err != nil {
		return Key{}, err
	}
	return NewKey(bytes.NewReader(seed))
}

// Sign returns the Checkpoint as a signed note (SPEC 24).
func (c Checkpoint) Sign(key Key) (string, error) {
	s, err := note.NewSigner(key.Private)
	if v, unread := note.NewVerifier(key.Public); err != nil || unread != nil || v.KeyHash() != s.KeyHash() {
		return "", errors.New("the key is damaged, or its two halves are not of one pair")
	}
	text := fmt.Sprintf(checkpointText, checkpointFormat, c.Head.Seq, time.UnixMilli(c.Head.Time).UTC().Format(checkpointTime), c.Head.Hash, c.State)
	signed, err := note.Sign(&note.Note{Text: text}, s)
	return string(signed), err
}

var (
	checkpointStart = regexp.MustCompile(`agentvector checkpoint (\d+)$`)
	signatureLine   = regexp.MustCompile(`^— \S+ [A-Za-z0-9+/=]{40,}$`)
	checkpointShape = regexp.MustCompile(`^agentvector checkpoint 1\nevents (\d+)\ntime (\S+)\nhead (\w+)\nstate (\w+)\n$`)
)

// ReadCheckpoints returns the Checkpoints in a text, which may have been through a mail or a ticket,
// and may be the lines of av checkpoint --json. It fails unless there is one, and the key has signed each.
func ReadCheckpoints(text, verifier string) (all []Checkpoint, err error) {
	key, err := note.NewVerifier(strings.TrimSpace(verifier))
	if err != nil {
		return nil, fmt.Errorf("that is no key to verify with: one looks like %s+1a2b3c4d+AQ…, as av checkpoint --public-key prints it", keyName)
	}
	for i, signed := range notesIn(text) {
		c, err := openCheckpoint(string(signed), key)
		if err != nil {
			return nil, fmt.Errorf("checkpoint %d %w", i+1, err)
		}
		all = append(all, c)
	}
	if all == nil {
		return nil, errors.New("it holds no checkpoint: one begins with the line \"agentvector checkpoint 1\", as av checkpoint prints it")
	}
	return all, nil
}

// notesIn gives each note back the white space that it was signed with, and drops the text around it.
func notesIn(text string) (notes [][]byte) {
	var signed, signing bool
	for _, line := range strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		var wrapped struct {
			Checkpoint string `json:"checkpoint"`
		}
		line = strings.Join(strings.Fields(strings.TrimLeft(line, "\ufeff> \t")), " ")
		switch last := len(notes) - 1; {
		case strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &wrapped) == nil:
			notes, signed = append(notes, notesIn(wrapped.Checkpoint)...), true
		case checkpointStart.MatchString(line):
			notes, signed = append(notes, []byte(checkpointStart.FindString(line)+"\n")), false
		case line == "":
			continue
		case !signatureLine.MatchString(line):
			if last >= 0 && !signed {
				notes[last] = append(notes[last], line+"\n"...)
			}
		case last < 0 || signed && !signing:
			notes, signed = append(notes, []byte(line+"\n")), true // which fails, where passing over it would lose a checkpoint
		case !signed:
			notes[last], signed = append(notes[last], "\n"+line+"\n"...), true
		default:
			notes[last] = append(notes[last], line+"\n"...)
		}
		signing = signatureLine.MatchString(line)
	}
	return notes
}

func openCheckpoint(signed string, key note.Verifier) (c Checkpoint, err error) {
	first, _, _ := strings.Cut(signed, "\n")
	if format := checkpointStart.FindStringSubmatch(first); format == nil {
		return c, errors.New("has a signature, and has lost its first line")
	} else if format[1] != strconv.Itoa(checkpointFormat) {
		return c, fmt.Errorf("has format %s, and this release reads %d; use a newer release", format[1], checkpointFormat)
	}
	n, err := note.Open([]byte(signed), note.VerifierList(key))
	if _, other := errors.AsType[*note.UnverifiedNoteError](err); other {
		return c, errors.New("is not signed by that key; it is another store's, or the key is")
	} else if _, wrong := errors.AsType[*note.InvalidSignatureError](err); wrong {
		return c, errors.New("does not match its signature: it was changed after it was signed")
	} else if err != nil {
		return c, errors.New("has no whole signature; its last line begins with an em dash, and must be kept as UTF-8")
	}
	if fields := checkpointShape.FindStringSubmatch(n.Text); fields != nil {
		at, timeErr := time.Parse(checkpointTime, fields[2])
		c.Head.Seq, err = strconv.ParseInt(fields[1], 10, 64)
		c.Head.Time = at.UnixMilli()
		if errors.Join(err, timeErr, c.Head.Hash.UnmarshalText([]byte(fields[3])), c.State.UnmarshalText([]byte(fields[4]))) == nil && c.Head.Seq > 0 {
			return c, nil
		}
	}
	return c, errors.New("is signed, but is not in the form of one")
}
