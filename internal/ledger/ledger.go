// Package ledger stamps Actions, runs the reducer, and answers only once the
// Event is durable in Pebble.
package ledger

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"sync"
	"sync/atomic"

	"github.com/agentvector/agentvector/kernel"
)

// Errors that callers tell apart.
var (
	ErrNoStore = errors.New("there is no store")
	ErrExists  = errors.New("there is already a store")
	ErrLocked  = errors.New("another process holds the store")
	ErrClosed  = errors.New("the store is closed")
	ErrFailed  = errors.New("the store has failed")
	// ErrNoDomain is no fault of the store's.
	ErrNoDomain = errors.New("this program lacks the store's Domain Law")
	// ErrInvalid and ErrIDReused are the request's fault, and nothing was recorded.
	ErrInvalid  = errors.New("invalid proposal")
	ErrIDReused = errors.New("the id was already used for a different proposal")
	// ErrStale means that intake must be done again, under the policy now in force.
	ErrStale = errors.New("the policy has changed")
	// ErrUnknown means that the decision may or may not have been recorded.
	ErrUnknown = errors.New("the outcome is unknown")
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
	// Fresh promises that the id is new, which saves looking it up.
	Fresh bool `json:"-"`
}

// Answer is a durable decision.
type Answer struct {
	Event  kernel.Event `json:"-"`
	Record []byte       // the Event, encoded
	// Duplicate is set if an earlier Request with the same id made the Event.
	Duplicate bool
}

// Ledger is a store that this process holds. Callers queue their Actions. One
// goroutine takes all that are queued, decides them in order, and makes their
// Events durable with one sync, while the next group queues.
type Ledger struct {
	store *Store
	opts  Options
	key   []byte // for Actions' digests
	macs  sync.Pool
	ids   claims

	// life is held for reading by whatever uses the store, so that Close can wait.
	life    sync.RWMutex
	closed  bool
	wake    chan struct{}
	stopped chan struct{}

	tip     position                 // the committer's own: after every Event decided
	durable atomic.Pointer[position] // after every Event synced

	mu     sync.Mutex
	queued *group // what the committer has yet to take
	taken  *group // what it took last
}

// use runs a call while the ledger is open and sound.
func (l *Ledger) use(ctx context.Context, call func() error) error {
	l.life.RLock()
	defer l.life.RUnlock()
	if l.closed {
		return cmp.Or(l.store.disk.err(), ErrClosed)
	}
	if err := cmp.Or(l.store.disk.err(), ctx.Err()); err != nil {
		return err
	}
	return call()
}

// Submit decides a Request and waits until the decision is durable.
func (l *Ledger) Submit(ctx context.Context, req Request) (answer Answer, err error) {
	err = l.use(ctx, func() error {
		answer, err = l.submit(ctx, &req)
		return err
	})
	return answer, err
}

func (l *Ledger) submit(ctx context.Context, req *Request) (Answer, error) {
	a := &req.Action
	if err := l.identify(a, req.Token); err != nil {
		return Answer{}, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	l.digest(a, req.Fingerprint)
	l.opts.Salt(a.Salt[:])
	e := &entry{id: idKey(a.Principal.Name, a.ID), policy: req.Policy, event: kernel.Event{Action: *a}}

	if err := l.ids.claim(ctx, e.id, l.store.disk); err != nil {
		return Answer{}, Unknown(a.ID, err)
	}
	if answer, err := l.earlier(req, e.id); answer.Duplicate || err != nil {
		l.ids.release(e.id)
		return answer, err
	}
	g, err := l.enqueue(e)
	if err != nil {
		l.ids.release(e.id)
		return Answer{}, err
	}
	// From here the committer releases the id, whether or not this caller stays.
	if err := l.wait(ctx, g); err != nil {
		return Answer{}, Unknown(a.ID, err)
	}
	if e.refused != nil {
		return Answer{}, e.refused
	}
	return Answer{Event: e.event, Record: e.record}, nil
}

// digest keys the fingerprint, so that a stored digest is no help in guessing a secret.
func (l *Ledger) digest(a *kernel.Action, fingerprint [sha256.Size]byte) {
	mac, ok := l.macs.Get().(hash.Hash)
	if !ok {
		mac = hmac.New(sha256.New, l.key)
	}
	defer l.macs.Put(mac)
	mac.Reset()
	mac.Write(fingerprint[:])
	copy(a.Digest[:], mac.Sum(fingerprint[:0]))
}

// earlier returns the Answer that the Request's id already has, if any.
func (l *Ledger) earlier(req *Request, id string) (Answer, error) {
	if id == "" || req.Fresh {
		return Answer{}, nil
	}
	e, err := l.store.decided(id)
	if e == nil {
		return Answer{}, err
	}
	if e.event.Action.Digest != req.Action.Digest {
		return Answer{}, fmt.Errorf("%w, in Event %d; give this one a new id", ErrIDReused, e.event.Action.Seq)
	}
	return Answer{Event: e.event, Record: e.record, Duplicate: true}, nil
}

// Failed is closed when the store fails.
func (l *Ledger) Failed() <-chan struct{} { return l.store.disk.failed }

// Unknown returns the error for a caller that cannot know what was decided.
func Unknown(id string, cause error) error {
	return fmt.Errorf("%w, so do not act; retry with the id %q: %w", ErrUnknown, id, cause)
}

// identify gives an Action its principal.
func (l *Ledger) identify(a *kernel.Action, token string) error {
	if !l.opts.Rehearsal && (a.Time != 0 || a.Principal.Name != "") {
		return errors.New("a store takes the time from its clock and the principal from a credential; only av check honours \"at\" and \"principal\"")
	}
	switch {
	case token != "":
		var known bool
		if a.Principal, known = l.durable.Load().state.At(0).Principal(kernel.CredentialKey(credentialDigest(token))); !known {
			return errors.New("the token is not one of this store's")
		}
	case a.Principal.Name == "":
		a.Principal = kernel.Principal{Name: a.Actor, Roles: []string{kernel.Agent}}
	}
	return nil
}

// now never runs backwards, or setting the clock back would reopen what has expired.
func (l *Ledger) now(head kernel.Head) int64 { return max(l.opts.Clock().UnixMilli(), head.Time) }

func credentialDigest(token string) string { return kernel.Of(token).Digest() }

// Close waits for the calls under way, and releases the store.
func (l *Ledger) Close() error {
	l.life.Lock()
	defer l.life.Unlock()
	if l.closed {
		return nil
	}
	l.closed = true
	close(l.wake)
	select {
	case <-l.stopped:
	case <-l.store.disk.failed:
	}
	return l.store.Close()
}
