package laws

import (
	"strconv"

	"github.com/agentvector/agentvector/kernel"
)

var receiptShape = kernel.Record(
	kernel.Required("permit", kernel.Shape{Type: kernel.IntType, Min: 1}),
	kernel.Optional("outcome", kernel.OneOf("ok", "failed")),
	kernel.Optional("used", kernel.MapOf(kernel.Amount)),
)

var (
	unknownPermit = kernel.Denial("resource.unknown_permit",
		"there is no Event {permit} yet; a receipt names the seq of the decision that allowed the effect")
	foreignPermit = kernel.Denial("resource.foreign_permit",
		"permit {permit} is another actor's; report it as that actor")
	unreserved = kernel.Notice("resource.unreserved",
		"permit {permit} holds no reservation, so what it used is charged in full")
)

func permitKey(seq int64) string {
	return kernel.Key(resourceName, "permit", strconv.FormatInt(seq, 10))
}

// reserve keeps the Action's estimates until a receipt settles them. If none
// comes the permit expires, and they stay charged (SPEC 10.5).
func (r *resource) reserve(h *kernel.Hearing, holds []kernel.Value) {
	a := &h.Action
	h.Put(permitKey(a.Seq), kernel.Map("actor", a.Actor, "expires", a.Time+r.permitTTL, "holds", holds, "kind", a.Kind))
}

// settle corrects each budget to what was really used. It never refuses an
// amount: an overspend is a fact, and halts the budget (SPEC 10.6).
func (r *resource) settle(h *kernel.Hearing) {
	a := &h.Action
	seq, used := a.Args.Get("permit").Int(), a.Args.Get("used")
	permit := h.State.Get(permitKey(seq))
	open := permit.Exists()
	if !open {
		// What a lapsed permit reserved stays charged. One that is gone before its
		// time was settled, and what it held may have been given back.
		if permit = a.Found.Get("permit"); permit.Get("expires").Int() > a.Time {
			permit = permit.With("holds", kernel.Value{})
		}
	}
	switch {
	case seq >= a.Seq:
		h.Rule(unknownPermit.With(seq))
		return
	case permit.Exists() && permit.Get("actor").Text() != a.Actor:
		h.Rule(foreignPermit.With(seq))
		return
	}
	h.Delete(permitKey(seq))
	for i := range r.budgets {
		b := &r.budgets[i]
		amount := used.Get(b.meter)
		// Without a permit its kind is unknown, so every budget on the meter pays.
		if !amount.Exists() || permit.Exists() && !b.covers(permit.Get("kind").Text()) {
			continue
		}
		acct := b.open(h.State, a.Actor)
		held, until := heldIn(permit, acct.key)
		switch extra := amount.Int() - held; {
		case extra > 0:
			acct.charge(a.Time, extra)
			r.save(h, b, acct, "")
			if !open && held == 0 {
				h.Rule(unreserved.With(seq))
			}
		// After a new window or a reset, a refund would come out of others' spending.
		case extra < 0 && open && until > a.Time && acct.since <= seq && acct.refund(until, -extra):
			r.save(h, b, acct, "")
		}
	}
	h.Pass()
}

// PermitOf returns what a receipt's findings say, under "permit", of the Event that it names.
func PermitOf(e *kernel.Event) kernel.Value {
	for _, c := range e.Changes {
		if c.Key == permitKey(e.Action.Seq) {
			return c.Value
		}
	}
	return kernel.Map("actor", e.Action.Actor, "kind", e.Action.Kind)
}

func heldIn(permit kernel.Value, account string) (amount, until int64) {
	for _, hold := range permit.Get("holds").Items() {
		if hold.Get("account").Text() == account {
			return max(hold.Get("amount").Int(), 0), hold.Get("until").Int()
		}
	}
	return 0, 0
}
