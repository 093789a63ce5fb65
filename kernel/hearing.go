package kernel

import (
	"iter"
	"slices"
	"strings"
)

// Claim is what an Action asks of one Law: to write this path, to spend that much.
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
	law, module string // who has the floor
	claims      []filedClaim
	verdicts    []Verdict
	changes     []Change
}

type filedClaim struct {
	claim  Claim
	module string
}

// Brief is a Case as a module has it: it can claim or refuse, and never allow.
type Brief Case

// Hearing is a Case as a Law has it.
type Hearing Case

// Claim files a Claim for the Laws to judge.
func (b *Brief) Claim(claim Claim) {
	name := claim.Law()
	for _, law := range b.rules.domain.Laws {
		if law.Name == name {
			b.claims = append(b.claims, filedClaim{claim, b.module})
			return
		}
	}
	b.Refuse(foreignClaim.With(name))
}

// Refuse denies the Action, whatever the Verdict's Code would decide.
func (b *Brief) Refuse(v Verdict) {
	v.Decision = Deny
	(*Hearing)(b).Rule(v.For(b.module))
}

// Claims ranges over the Claims of one type, with the module that filed each.
func Claims[T Claim](h *Hearing) iter.Seq2[T, string] {
	return func(yield func(T, string) bool) {
		for _, filed := range h.claims {
			if claim, ok := filed.claim.(T); ok && !yield(claim, filed.module) {
				return
			}
		}
	}
}

// Rule gives a Verdict.
func (h *Hearing) Rule(v Verdict) {
	v.Law, v.Params = h.law, orEmpty(v.Params)
	h.verdicts = append(h.verdicts, v)
}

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
	if r := (reader{rest: v.enc}); v.Exists() && !r.value().Exists() {
		panic(r.err)
	}
	h.changes = append(h.changes, Change{key, v})
}

// Delete removes a key from the Law's own slice of State, if the Action is allowed.
func (h *Hearing) Delete(key string) { h.Put(key, Value{}) }

// ask gives one Law or module the floor. If it panics, the Action is denied.
func (c *Case) ask(law, module string, speak func()) {
	c.law, c.module = law, module
	defer func() {
		switch recover().(type) {
		case nil:
		case overflow:
			(*Brief)(c).Refuse(overflowed.With())
		default:
			(*Brief)(c).Refuse(faulted.With())
		}
	}()
	speak()
}

// compose orders the Verdicts, drops repeats, and returns the Decision (SPEC 5.6).
func (c *Case) compose() Decision {
	if len(c.verdicts) == 0 {
		c.deny(noVerdict.With())
	}
	if len(c.verdicts) > 1 {
		seen := make(map[Verdict]bool, len(c.verdicts))
		c.verdicts = slices.DeleteFunc(c.verdicts, func(v Verdict) bool {
			repeat := seen[v]
			seen[v] = true
			return repeat
		})
		slices.SortStableFunc(c.verdicts, func(a, b Verdict) int { return a.rank() - b.rank() })
	}
	return c.verdicts[0].Decision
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
	slices.SortStableFunc(c.changes, func(a, b Change) int { return strings.Compare(a.Key, b.Key) })
	var net []Change
	for i, change := range c.changes {
		superseded := i+1 < len(c.changes) && c.changes[i+1].Key == change.Key
		if !superseded && change.Value != c.State.state.Get(change.Key) {
			net = append(net, change)
		}
	}
	return net
}
