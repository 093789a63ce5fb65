package ledger

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector/kernel"
)

// lead is one spell of deciding. Callers queue their Actions. One goroutine takes
// a group of them, decides them in order, and makes their Events durable with
// one sync or one Raft entry, while the next group queues.
//
// An id that was looked up stays unused only while nobody else appends, so no
// Request outlives the lead that admitted it.
type lead struct {
	*Ledger
	clock     func() time.Time
	replicate func(batch []byte) error // nil for a ledger that stands alone
	ids       claims
	tip       position // the committer's own: after every Event decided

	queue
}

// step is Events on their way to the log, and the position after them.
type step struct {
	events []*entry
	after  position
	batch  Batch
}

func (l *Ledger) newLead(clock func() time.Time, replicate func([]byte) error) *lead {
	d := &lead{
		Ledger: l, clock: clock, replicate: replicate, tip: l.durable.Load().position,
		ids:   claims{held: map[string]chan struct{}{}},
		queue: queue{wake: make(chan struct{}, 1), ended: make(chan struct{})},
	}
	go d.run()
	go func() {
		select {
		case <-l.Failed(): // the committer may be parked
			d.end(l.Err())
		case <-d.ended:
		}
	}()
	return d
}

// Lead has a replica decide, until the context ends or a batch is lost. The replica
// must hold the whole log.
//
// replicate returns nil once it has given the batch to Append, and nobody else's
// came first. Its error is ErrUnavailable if the batch will never be appended.
// A batch may be empty, to show that this replica still leads.
func (l *Ledger) Lead(ctx context.Context, clock func() time.Time, replicate func(batch []byte) error) error {
	d := l.newLead(clock, replicate)
	defer d.end(errDeposed)
	if err := d.upgrade(ctx); err != nil {
		return err
	}
	l.lead.Store(d)
	defer l.lead.CompareAndSwap(d, nil)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-d.ended:
		return d.cause
	}
}

// Leading reports whether the ledger decides.
func (l *Ledger) Leading() bool { return l.lead.Load() != nil }

// now never runs backwards, or setting the clock back would reopen what has expired.
func (d *lead) now(head kernel.Head) int64 { return max(d.clock().UnixMilli(), head.Time) }

// run commits each group in turn. After a failure the tip has run ahead of the
// log, so nothing more can be decided.
func (d *lead) run() {
	for g := d.take(); g != nil; g = d.take() {
		if g.err = d.commit(g.entries); g.err != nil {
			d.end(g.err)
		}
		d.ids.release(g.entries)
		close(g.done)
	}
}

func (d *lead) commit(entries []*entry) error {
	s, now := &step{events: make([]*entry, 0, len(entries))}, d.now(d.tip.head)
	for _, e := range entries {
		if e.refused != nil || e.record != nil {
			continue
		}
		if e.refused = d.decide(e, now); e.refused == nil && !e.dryRun {
			s.events = append(s.events, e)
		}
	}
	if s.after = d.tip; d.replicate == nil {
		return d.write(func() error { return d.extend(s, pebble.Sync) })
	}
	size := 0
	for _, e := range s.events {
		size += binary.MaxVarintLen32 + len(e.record)
	}
	s.batch = make([]byte, 0, size)
	for _, e := range s.events {
		s.batch = s.batch.With(e.record)
	}
	d.offered.Store(s)
	defer d.offered.CompareAndSwap(s, nil)
	return d.replicate(s.batch)
}

// decide stamps an entry's Action, and makes it the next Event.
func (d *lead) decide(e *entry, now int64) error {
	a := e.event.Action
	if e.credential != "" && !d.tip.state.At(now).Get(e.credential).Exists() {
		return ErrBadToken // it was revoked while the Action was queued
	}
	if e.policy != "" && e.policy != d.tip.policy {
		return ErrStale
	}
	if a.Seq = d.tip.head.Seq + 1; a.Time == 0 {
		a.Time = now
	}
	if err := a.Check(); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	var state kernel.State
	state, e.event, e.record = kernel.Decide(d.tip.state, d.tip.head.Hash, a)
	// A Law can nest a param too deeply, and an Event that cannot be read would stop every follower.
	for _, v := range e.event.Verdicts {
		if v.Params.Size() > kernel.MaxDepth {
			if _, err := kernel.Decode(v.Params.Encode()); err != nil {
				return fmt.Errorf("%w: its Verdict %s cannot be recorded: %w", ErrInvalid, v.Code, err)
			}
		}
	}
	if !e.dryRun {
		d.tip.state, d.tip.head = state, e.event.Head()
		d.tip.notePolicy(e.event.Changes)
	}
	return nil
}

// upgrade records this release's revision of the rules, unless State names it.
func (d *lead) upgrade(ctx context.Context) error {
	state := d.durable.Load().state
	revision := kernel.RevisionOf(state.Get(kernel.PolicyKey), d.opts.Domains)
	if state.Get(kernel.RulesKey).Get("revision").Int() == revision {
		return nil
	}
	return d.record(ctx, d.own(kernel.UpgradeKind, revision))
}

// own returns an Action of the ledger's own.
func (l *Ledger) own(kind string, revision int64, args ...any) kernel.Action {
	a := kernel.Action{
		Actor: kernel.Ledger, Kind: kind,
		Args:      kernel.Map(append(args, "release", l.opts.Release, "revision", revision)...),
		Principal: kernel.Principal{Name: kernel.Ledger, Roles: []string{kernel.Ledger}},
	}
	l.opts.Salt(a.Salt[:])
	return a
}

// record appends the Event of an Action that must be allowed, before there is any caller.
func (d *lead) record(ctx context.Context, a kernel.Action) error {
	a.Seq = d.Head().Seq + 1
	if _, rejection := kernel.Reduce(d.durable.Load().state, a); rejection != nil {
		return rejection
	}
	e := &entry{event: kernel.Event{Action: a}}
	g, err := d.enqueue([]*entry{e})
	if err == nil {
		err = d.wait(ctx, g)
	}
	if err != nil {
		return err
	}
	return e.refused
}
