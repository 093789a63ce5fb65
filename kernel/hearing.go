package kernel

import (
	"iter"
	"slices"
	"strings"
)

// Claim is what an Action asks of one Law: to write this path, to spend that
// much. A module gives one to [File], and a Law reads them with [Claims].
type Claim interface {
	// Law returns the name of the Law that judges the Claim.
	Law() string
}

// Case is the Action being decided and the State before it. It is reused, so
// it must not be kept.
type Case struct {
	Action Action
	Kind   *Kind
	State  View

	rules       *rules
	law, module string      // who has the floor
	dockets     []anyDocket // one for each type of Claim
	inUse       int         // how many of them, from the first, hold any
	shared      []any       // at most one of each type
	verdicts    []Verdict
	changes     []Change
	trace       *Trace
}

type anyDocket interface {
	clear()
	filed([]Filed) []Filed
}

// docket holds the Claims of one type. Kept by type, they need no allocation.
type docket[T Claim] struct{ entries []docketEntry[T] }

type docketEntry[T Claim] struct {
	claim  T
	module string
}

func (d *docket[T]) clear() { d.entries = d.entries[:0] }

// docketOf returns the docket for a type of Claim, and moves it among those in use.
func docketOf[T Claim](c *Case) *docket[T] {
	for i, other := range c.dockets {
		if d, is := other.(*docket[T]); is {
			if i > c.inUse {
				c.dockets[i], c.dockets[c.inUse] = c.dockets[c.inUse], other
			}
			if i >= c.inUse {
				c.inUse++
			}
			return d
		}
	}
	c.dockets = append(c.dockets, new(docket[T]))
	return docketOf[T](c)
}

// filedAs returns the docket for a type of Claim, or nil if none was filed. Most
// Laws ask for many types and find none, so it looks only at those in use.
func filedAs[T Claim](c *Case) *docket[T] {
	for _, d := range c.dockets[:c.inUse] {
		if d, ok := d.(*docket[T]); ok {
			return d
		}
	}
	return nil
}

// Brief is a Case as a module has it: it can claim or refuse, and never allow.
type Brief Case

// Hearing is a Case as a Law has it.
type Hearing Case

// Outcome is a Case that has been allowed, as a Resolver has it.
type Outcome Case

// Put is [Brief.Put].
func (o *Outcome) Put(key string, v Value) { (*Brief)(o).Put(key, v) }

// Tell gives a notice.
func (o *Outcome) Tell(v Verdict) {
	v.Decision = Allow
	(*Hearing)(o).Rule(v.For(o.module))
}

// File files a module's Claim for the Laws to judge.
func File[T Claim](b *Brief, claim T) {
	if law := claim.Law(); !b.rules.composes(law) {
		b.Refuse(foreignClaim.With(law))
		return
	}
	d := docketOf[T]((*Case)(b))
	d.entries = append(d.entries, docketEntry[T]{claim, b.module})
}

// Shared returns what work makes of the Action, so that several modules need not each work it
// out. It is done once for each type T, which should be the package's own, and must not be changed.
func Shared[T any](b *Brief, work func(*Brief) T) T {
	for _, known := range b.shared {
		if result, ok := known.(T); ok {
			return result
		}
	}
	result := work(b)
	b.shared = append(b.shared, result)
	return result
}

// Refuse denies the Action, whatever the Verdict's Code would decide.
func (b *Brief) Refuse(v Verdict) {
	v.Decision = Deny
	(*Hearing)(b).Rule(v.For(b.module))
}

// Put sets a key in the module's own slice of State, DOMAIN/MODULE/, if the Action is allowed.
func (b *Brief) Put(key string, v Value) {
	if !strings.HasPrefix(key, Key(b.law, b.module, "")) {
		panic("kernel: " + b.module + " writes outside its slice of State")
	}
	(*Hearing)(b).Put(key, v)
}

// Delete removes a key from the module's own slice of State, if the Action is allowed.
func (b *Brief) Delete(key string) { b.Put(key, Value{}) }

// Claims ranges over the Claims of one type, with the module that filed each.
func Claims[T Claim](h *Hearing) iter.Seq2[T, string] {
	return func(yield func(T, string) bool) {
		d := filedAs[T]((*Case)(h))
		if d == nil {
			return
		}
		for i := range d.entries {
			if !yield(d.entries[i].claim, d.entries[i].module) {
				return
			}
		}
	}
}

// Claimed reports whether there is any Claim of a type.
func Claimed[T Claim](h *Hearing) bool { return filedAs[T]((*Case)(h)) != nil }

// Rule gives a Verdict.
func (h *Hearing) Rule(v Verdict) {
	v.Law, v.Params = h.law, orEmpty(v.Params)
	h.verdicts = append(h.verdicts, v)
}

// Said ranges over the Verdicts that have been given so far.
func (h *Hearing) Said() iter.Seq[Verdict] { return slices.Values(h.verdicts) }

// Pass allows the Action, unless the Law has already given a Verdict.
func (h *Hearing) Pass() {
	if n := len(h.verdicts); n == 0 || h.verdicts[n-1].Law != h.law {
		h.Rule(Allowed)
	}
}

// Put sets a key in the Law's own slice of State, if the Action is allowed. A
// map with a time under "expires" is gone from then on.
func (h *Hearing) Put(key string, v Value) {
	if rest, ok := strings.CutPrefix(key, h.law); !ok || !strings.HasPrefix(rest, "/") || validText(key) != key {
		panic("kernel: " + h.law + " writes outside its slice of State")
	}
	// What could not be read back must not be written.
	if v.tooDeep() {
		panic("kernel: " + h.law + " writes a Value that is nested too deeply")
	}
	h.changes = append(h.changes, Change{key, v})
}

// Delete removes a key from the Law's own slice of State, if the Action is allowed.
func (h *Hearing) Delete(key string) { h.Put(key, Value{}) }

// guard denies the Action if the Law or module that has the floor panics.
func (c *Case) guard(speak func()) {
	defer c.rescue()
	speak()
}

func (c *Case) rescue() {
	switch recover().(type) {
	case nil:
	case overflow:
		(*Brief)(c).Refuse(overflowed.With())
	default:
		(*Brief)(c).Refuse(faulted.With())
	}
}

// compose orders the Verdicts, drops repeats, and returns the Decision (SPEC 5.6).
func (c *Case) compose() Decision {
	if len(c.verdicts) == 0 {
		c.deny(noVerdict.With())
	}
	if len(c.verdicts) > 1 {
		c.verdicts = distinct(c.verdicts)
		slices.SortStableFunc(c.verdicts, func(a, b Verdict) int { return a.rank() - b.rank() })
	}
	return c.verdicts[0].Decision
}

// distinct keeps the first of each Verdict, in place.
func distinct(verdicts []Verdict) []Verdict {
	if len(verdicts) <= 8 { // too few to be worth hashing
		kept := verdicts[:1]
		for _, v := range verdicts[1:] {
			if !slices.Contains(kept, v) {
				kept = append(kept, v)
			}
		}
		return kept
	}
	seen := make(map[Verdict]bool, len(verdicts))
	return slices.DeleteFunc(verdicts, func(v Verdict) bool {
		repeat := seen[v]
		seen[v] = true
		return repeat
	})
}

// deny gives a Verdict of the kernel's own.
func (c *Case) deny(v Verdict) {
	c.law = self
	(*Hearing)(c).Rule(v)
}

// netChanges sorts the changes, keeps the last for each key, and drops those
// that change nothing (SPEC 4.2).
func (c *Case) netChanges() []Change {
	if c.changes == nil {
		return nil
	}
	var net []Change
	for _, change := range lastOfEach(c.changes) {
		if change.Value != c.State.state.Get(change.Key) {
			net = append(net, change)
		}
	}
	return net
}
