package ledger

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"slices"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Request is an Action after intake, which the ledger has yet to stamp.
type Request struct {
	// Action may state its Time and Principal only in a rehearsal.
	Action kernel.Action
	// Fingerprint covers the actor, kind and unredacted arguments.
	Fingerprint [sha256.Size]byte
	// Policy, if set, is the digest of the policy that intake worked with.
	Policy string
	// Token is the caller's credential. Without one it is the agent that it names.
	Token string
	// Call, if set, is random, and the same in each try of one call. A try that
	// finds the Event of an earlier one is no duplicate, since nobody had that answer.
	Call [16]byte
	// DryRun decides, and records nothing.
	DryRun bool
	// Fresh promises that the id is new, which saves looking it up.
	Fresh bool `json:"-"`
}

// Size is about how many bytes the Request takes.
func (r *Request) Size() int { return sizeOf(&r.Action) }

func sizeOf(a *kernel.Action) int { return a.Args.Size() + a.Found.Size() + a.Labels.Size() }

// Answer is a durable decision, or why a Request has none.
type Answer struct {
	Event  *kernel.Event
	Record []byte // the Event, encoded
	// Duplicate is set if an earlier call with the same id made the Event.
	Duplicate bool
	Refused   error
}

// entry is an Action on its way to being an Event.
type entry struct {
	id         string // its idKey
	policy     string // as in Request
	credential string // its key in State, if there is a token
	dryRun     bool

	event     kernel.Event
	record    []byte // the Event, encoded
	duplicate bool
	refused   error // why there is no Event
}

// Submit decides Requests in order, and waits until the decisions are durable.
// They are recorded together or not at all.
func (l *Ledger) Submit(ctx context.Context, reqs []Request) (answers []Answer, err error) {
	err = l.use(ctx, func() error {
		d := l.lead.Load()
		if d == nil {
			return errNotLeading
		}
		answers, err = d.submit(ctx, reqs)
		return err
	})
	return answers, err
}

func (d *lead) submit(ctx context.Context, reqs []Request) ([]Answer, error) {
	entries, ids := make([]*entry, len(reqs)), make([]string, 0, len(reqs))
	for i := range reqs {
		e := new(entry)
		if e.refused = d.admit(&reqs[i], e); e.id != "" && slices.Contains(ids, e.id) {
			e.id, e.refused = "", fmt.Errorf("%w: its id is in the batch twice", ErrInvalid)
		} else if e.id != "" {
			ids = append(ids, e.id)
		}
		entries[i] = e
	}
	if err := d.ids.claim(ctx, ids, d.ended); err != nil {
		return nil, Unknown(err) // another try at an id is under way
	}
	for i, e := range entries {
		if e.id != "" && !reqs[i].Fresh {
			e.refused = d.earlier(&reqs[i], e)
		}
	}
	// Even what is settled already waits its turn, which shows that this node still leads.
	g, err := d.enqueue(entries)
	if err != nil {
		d.ids.release(entries)
		return nil, err
	}
	// From here the committer releases the ids, whether or not this caller stays.
	if err := d.wait(ctx, g); errors.Is(err, ErrUnavailable) {
		return nil, err
	} else if err != nil {
		return nil, Unknown(err)
	}
	answers := make([]Answer, len(entries))
	for i, e := range entries {
		if answers[i].Refused = e.refused; e.refused == nil {
			answers[i] = Answer{Event: &e.event, Record: e.record, Duplicate: e.duplicate}
		}
	}
	return answers, nil
}

// admit stamps an Action with all that does not depend on its place in the log.
func (d *lead) admit(req *Request, e *entry) error {
	e.event.Action, e.policy, e.dryRun = req.Action, req.Policy, req.DryRun
	a := &e.event.Action
	if err := d.identify(e, req.Token); err != nil {
		return err
	}
	var err error
	switch a.Kind {
	case laws.ReceiptKind:
		err = d.findPermit(a)
	case kernel.EraseKind:
		err = d.admitErasure(a)
	default:
		err = d.findDeed(a)
	}
	if err != nil {
		return err
	}
	// Keyed, so that a stored digest is no help in guessing a secret.
	a.Digest = d.mac(req.Fingerprint[:])
	if d.opts.Salt(a.Salt[:]); req.Call != [16]byte{} {
		a.Salt = d.marked(a.Salt, req.Call)
	}
	if !e.dryRun {
		e.id = d.idKey(&e.event)
	}
	return nil
}

// marked returns a salt whose second half shows, to the ledger alone, which call it
// was for. The first half stays random: dice are seeded from a salt, and a caller
// that gave the same call again must not get the same one.
func (l *Ledger) marked(salt, call [16]byte) [16]byte {
	mark := l.mac(salt[:8], call[:])
	copy(salt[8:], mark[:])
	return salt
}

// keyed is an HMAC with a buffer of its own, since whatever is passed to a Hash must be on the heap.
type keyed struct {
	hash.Hash
	buf []byte
}

// mac returns the keyed digest of some parts, one after another.
func (l *Ledger) mac(parts ...[]byte) [16]byte {
	k, ok := l.macs.Get().(*keyed)
	if !ok {
		k = &keyed{Hash: hmac.New(sha256.New, l.key)}
	}
	defer l.macs.Put(k)
	k.buf = k.buf[:0]
	for _, part := range parts {
		k.buf = append(k.buf, part...)
	}
	k.Reset()
	k.Write(k.buf)
	k.buf = k.Sum(k.buf[:0])
	return [16]byte(k.buf)
}

// findPermit gives a receipt what the log knows of its permit, which State may
// have forgotten. A caller is not believed on that: it says whose accounts are charged.
func (l *Ledger) findPermit(receipt *kernel.Action) error {
	receipt.Found = kernel.Value{}
	seq, own := receipt.Args.Get("permit").Int(), false
	if seq >= 1 && seq <= l.Head().Seq {
		permit, err := l.store.event(seq)
		if err != nil {
			return err
		}
		// Of an erased Event only a reservation is known. Without one, the receipt is taken at its word.
		found := laws.PermitOf(&permit.event)
		if actor := found.Get("actor").Text(); actor == "" {
			own = true
		} else {
			receipt.Found, own = kernel.Map("permit", found), actor == receipt.Actor
		}
	}
	// A mistaken receipt must not use up the id of the true one.
	if !own && receipt.ID == intake.ReceiptID(seq) {
		receipt.ID = ""
	}
	return nil
}

// earlier gives an entry the Event that its id already has, if any.
func (l *Ledger) earlier(req *Request, e *entry) error {
	first, err := l.store.decided(e.id)
	if first == nil && err == nil {
		first, err = l.erasedReceipt(e.id)
	}
	if first == nil {
		return err
	}
	was, now := &first.event.Action, &e.event.Action
	if first.event.Erased != nil {
		return fmt.Errorf("%w, or for this one, in Event %d, which has been erased; do not act on it again", ErrIDReused, was.Seq)
	}
	if was.Digest != now.Digest && was.Seq < l.movedAt() { // its digest is under a key that this store lacks
		return fmt.Errorf("%w, or for this one, in Event %d, before the store changed hands; do not act on it again", ErrIDReused, was.Seq)
	}
	if was.Digest != now.Digest {
		return fmt.Errorf("%w, in Event %d; give this one a new id", ErrIDReused, was.Seq)
	}
	e.duplicate = req.Call == [16]byte{} || was.Salt != l.marked(was.Salt, req.Call)
	e.event, e.record = first.event, first.record
	return nil
}
