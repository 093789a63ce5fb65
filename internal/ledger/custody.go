package ledger

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Custody says what a change of keeper ended.
type Custody struct {
	// Seq is the Event that records the change.
	Seq int64 `json:"custody"`
	// Revoked counts credentials, and Rejected the approvals that were waiting or unused.
	Revoked  int `json:"revoked"`
	Rejected int `json:"rejected"`
	// Halted is false only under a Domain Law that has no Authority.
	Halted bool `json:"halted"`
	// LostIDs counts the erased Events whose ids the new store cannot recognise.
	LostIDs int `json:"lost_ids"`
}

// Adopt is Copy for a whole log that comes without its keys. The store gets new ones, and records
// the change. Nothing is kept unless accept, which is told what that ends, returns nil.
func Adopt(ctx context.Context, dir string, opts Options, from Summary, batches iter.Seq2[Batch, error], accept func(Custody) error) error {
	opts = opts.WithDefaults()
	from.Key = make([]byte, 32)
	opts.Salt(from.Key)
	token, digest := NewToken(opts.Salt)
	var c Custody
	counted := func(yield func(Batch, error) bool) {
		for batch, err := range batches {
			for e, damage := range batch.Events() {
				if damage == nil && e.Erased != nil && strings.HasPrefix(e.Erased.Index, string(idSpace)) {
					c.LostIDs++
				}
			}
			if !yield(batch, err) {
				return
			}
		}
	}
	return build(ctx, dir, opts, Original{from, token}, counted, func(l *Ledger) error {
		if err := l.alone().takeCustody(ctx, digest, &c); err != nil {
			return fmt.Errorf("recording the change of custody: %w", err)
		}
		return accept(c)
	})
}

func (d *lead) takeCustody(ctx context.Context, steward string, c *Custody) (err error) {
	state, head := d.State(), d.Head()
	for range state.At(d.now(head)).Scan(kernel.CredentialPrefix) {
		c.Revoked++
	}
	c.Seq, c.Halted = head.Seq+1, state.Kind(laws.HaltKind) != nil
	revision := kernel.RevisionOf(state.Get(kernel.PolicyKey), d.opts.Domains)
	if err := d.record(ctx, d.own(kernel.CustodyKind, revision, "credentials", stewardAlone(steward))); err != nil || !c.Halted {
		return err
	}
	c.Rejected, err = d.suspend(ctx)
	return err
}

// Restore is Copy for a backup.
func Restore(ctx context.Context, dir string, opts Options, from Original, batches iter.Seq2[Batch, error]) (halted bool, err error) {
	err = build(ctx, dir, opts, from, batches, func(l *Ledger) (err error) {
		if halted = l.State().Kind(laws.HaltKind) != nil; halted {
			d := l.alone()
			if err = d.upgrade(ctx); err == nil {
				_, err = d.suspend(ctx)
			}
		}
		return err
	})
	return halted, err
}

// suspend halts everyone, and rejects the approvals that are open. Nothing in a copy shows that
// the original stopped where it ends: it may have spent more, and used any of these.
func (d *lead) suspend(ctx context.Context) (rejected int, _ error) {
	state := d.State()
	if err := d.record(ctx, d.asSteward(laws.HaltKind, kernel.Map())); err != nil {
		return 0, err
	}
	for key, approval := range state.Scan(laws.ApprovalPrefix) {
		if approval.Get("stage").Text() == "rejected" || !state.At(d.now(d.Head())).Get(key).Exists() {
			continue
		}
		if err := d.record(ctx, d.asSteward(laws.RejectKind, kernel.Map("approval", key[len(laws.ApprovalPrefix):]))); err != nil {
			return rejected, err
		}
		rejected++
	}
	return rejected, nil
}

func stewardAlone(digest string) kernel.Value {
	return kernel.Map(digest, kernel.Map("name", kernel.Steward, "roles", []string{kernel.Steward}))
}

// asSteward returns an order that the ledger gives in its own name.
func (l *Ledger) asSteward(kind string, args kernel.Value) kernel.Action {
	a := kernel.Action{
		Actor: kernel.Ledger, Kind: kind, Args: args.With("note", "the store was made from a copy"),
		Principal: kernel.Principal{Name: kernel.Ledger, Roles: []string{kernel.Steward}},
	}
	l.opts.Salt(a.Salt[:])
	return a
}

// movedAt returns the Event at which the log last changed hands, or 0.
func (l *Ledger) movedAt() int64 { return l.State().Get(kernel.CustodyKey).Get("seq").Int() }

// erasedReceipt returns the erased receipt that an earlier keeper had for the same permit as
// an id, if any. Its key in the index is under that keeper's secret, but begins with the permit.
func (l *Ledger) erasedReceipt(id string) (_ *entry, err error) {
	moved := l.movedAt()
	if moved == 0 || id[0] != followSpace {
		return nil, nil
	}
	permit := id[:seqKeySize]
	for key := range scan(l.store.db, []byte(permit+string(receiptID)), []byte(permit+string(receiptID+1)), &err) {
		if e, err := l.store.decided(string(key)); err != nil || e.event.Erased != nil && e.event.Action.Seq < moved {
			return e, err
		}
	}
	return nil, err
}
