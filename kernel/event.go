package kernel

import (
	"errors"
	"slices"
)

// Event is the record of one decision. Its encoding (SPEC 6) is the list
//
//	[header, body, changes]
//
//	header  = [seq, time, decision, code, previous hash, body digest, changes digest]
//	body    = [action, [verdict...], salt]
//	action  = [id, actor, kind, args, found, labels, digest, principal, [role...]]
//	verdict = [law, module, decision, code, params]
//	changes = [[key, value] or [key]...]
//
// and its hash is that of the header alone, so a body can be erased without
// breaking the chain. The list [by, index] then stands in its place.
type Event struct {
	Action   Action
	Verdicts []Verdict // never empty; the first is the decision
	Changes  []Change
	Previous Hash
	Hash     Hash
	// Erased is set if the body is gone. The Action then has only its Seq and
	// Time, and the one Verdict only its Decision and Code.
	Erased *Erasure
}

// Head is the end of a log. The zero Head is that of an empty one.
type Head struct {
	Seq  int64 `json:"seq"`
	Time int64 `json:"time"`
	Hash Hash  `json:"hash"`
}

// Head returns the end of a log whose last Event is e.
func (e *Event) Head() Head { return Head{e.Action.Seq, e.Action.Time, e.Hash} }

// Decision returns what was decided.
func (e *Event) Decision() Decision { return e.Verdicts[0].Decision }

// Decide reduces an Action and records the result, Rejection or not, as the
// Event after the one with the hash previous. It also returns the Event's encoding.
func Decide(s State, previous Hash, a Action) (State, Event, []byte) {
	e := Event{Action: a, Previous: previous}
	if t, rejection := Reduce(s, a); rejection != nil {
		e.Verdicts = rejection.Verdicts
	} else {
		s, e.Verdicts, e.Changes = t.State, t.Verdicts, t.Changes
	}
	record := e.Seal()
	return s, e, record
}

// Seal sets the Event's Hash from the rest of it, and returns its encoding.
func (e *Event) Seal() []byte {
	var partsRoom [1024]byte
	parts := appendBody(partsRoom[:0], e)
	body := hashOf(bodyPrefix, parts)
	if e.Erased != nil {
		body = e.Erased.body
	}
	changes, split := noChanges, len(parts)
	if parts = appendChanges(parts, e.Changes); len(e.Changes) > 0 {
		changes = hashOf(changesPrefix, parts[split:])
	}

	var room scratch
	b := appendLength(appendLength(room[:0], ListType, 3), ListType, 7)
	b = appendInt(appendInt(b, e.Action.Seq), e.Action.Time)
	b = appendText(appendText(b, e.Decision().String()), e.Verdicts[0].Code)
	b = appendBinary(appendBinary(appendBinary(b, e.Previous[:]), body[:]), changes[:])
	e.Hash = hashOf(headerPrefix, b[1:])
	return append(append(make([]byte, 0, len(b)+len(parts)), b...), parts...)
}

// noChanges is the digest that most Events have.
var noChanges = hashOf(changesPrefix, appendChanges(nil, nil))

func appendBody(b []byte, e *Event) []byte {
	if e.Erased != nil {
		return appendBinary(appendInt(appendLength(b, ListType, 2), e.Erased.By), e.Erased.Index)
	}
	b = appendAction(appendLength(b, ListType, 3), &e.Action)
	b = appendLength(b, ListType, len(e.Verdicts))
	for _, v := range e.Verdicts {
		b = appendLength(b, ListType, 5)
		for _, text := range [...]string{v.Law, v.Module, v.Decision.String(), v.Code} {
			b = appendText(b, text)
		}
		b = appendValue(b, v.Params)
	}
	return appendBinary(b, e.Action.Salt[:])
}

func appendAction(b []byte, a *Action) []byte {
	b = appendLength(b, ListType, 9)
	b = appendText(appendText(appendText(b, a.ID), a.Actor), a.Kind)
	b = appendValue(appendValue(appendValue(b, a.Args), a.Found), a.Labels)
	b = appendBinary(b, a.Digest[:])
	return appendTexts(appendText(b, a.Principal.Name), a.Principal.Roles)
}

func appendChanges(b []byte, changes []Change) []byte {
	b = appendLength(b, ListType, len(changes))
	for _, c := range changes {
		if c.Value.Exists() {
			b = appendValue(appendText(appendLength(b, ListType, 2), c.Key), c.Value)
		} else {
			b = appendText(appendLength(b, ListType, 1), c.Key)
		}
	}
	return b
}

// ErrAltered means that an Event's body or changes are not what its header says.
var ErrAltered = errors.New("the body or changes do not match the header")

// DecodeEvent reads an Event, and checks its parts against its header.
func DecodeEvent(data []byte) (Event, error) {
	var (
		e             Event
		body, changes Hash
		r             = reader{rest: string(data)}
	)
	r.tuple(3)

	start := r.rest
	r.tuple(7)
	e.Action.Seq, e.Action.Time = r.next(IntType), r.next(IntType)
	decision, code := r.decision(), r.text()
	r.binary(e.Previous[:])
	r.binary(body[:])
	r.binary(changes[:])
	e.Hash = hashOf(headerPrefix, r.since(start))

	intact := true
	if _, n, _ := head(r.rest); n == 2 {
		r.tuple(2)
		e.Erased = &Erasure{r.next(IntType), r.take(r.next(binaryType)), body}
		e.Verdicts = []Verdict{{Decision: decision, Code: code, Params: emptyMap}}
	} else {
		start = r.rest
		r.body(&e)
		intact = body == hashOf(bodyPrefix, r.since(start))
	}

	start = r.rest
	r.each(func() { e.Changes = append(e.Changes, r.change()) })
	if e.Changes == nil {
		intact = intact && changes == noChanges
	} else {
		intact = intact && changes == hashOf(changesPrefix, r.since(start))
	}

	if err := r.end(); err != nil {
		return Event{}, err
	}
	if !intact || len(e.Verdicts) == 0 || e.Decision() != decision || e.Verdicts[0].Code != code {
		return Event{}, ErrAltered
	}
	return e, nil
}

func (r *reader) body(e *Event) {
	r.tuple(3)
	r.action(&e.Action)
	r.each(func() {
		r.tuple(5)
		e.Verdicts = append(e.Verdicts, Verdict{r.text(), r.text(), r.decision(), r.text(), r.value()})
	})
	r.binary(e.Action.Salt[:])
}

func (r *reader) decision() Decision {
	i := slices.Index(decisionNames, r.text())
	if i < 0 {
		r.fail("expected a decision")
	}
	return Decision(max(i, 0))
}

func (r *reader) action(a *Action) {
	r.tuple(9)
	a.ID, a.Actor, a.Kind = r.text(), r.text(), r.text()
	a.Args, a.Found, a.Labels = r.value(), r.value(), r.value()
	r.binary(a.Digest[:])
	a.Principal.Name = r.text()
	r.each(func() { a.Principal.Roles = append(a.Principal.Roles, r.text()) })
}

func (r *reader) change() (c Change) {
	n := r.next(ListType)
	if c.Key = r.text(); n == 2 {
		c.Value = r.value()
	} else if n != 1 {
		r.fail("expected a change")
	}
	return c
}
