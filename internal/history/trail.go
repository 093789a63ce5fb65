package history

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Trail follows a log on from a Mark, by its Events' changes alone.
type Trail struct {
	Head kernel.Head
	mark Mark
	// changed holds the entries that are not as the Mark has them. One that is gone has no Value.
	changed map[string]*Entry
}

// From returns the Trail that begins at a Mark.
func From(m Mark) *Trail { return &Trail{m.Head, m, map[string]*Entry{}} }

// Step is all that a Trail needs of an Event.
type Step struct {
	Head    kernel.Head
	Changes []kernel.Change
}

// Add takes in the next Event.
func (t *Trail) Add(e *kernel.Event) { t.Take(Step{e.Head(), e.Changes}) }

// Take is Add for an Event that is no longer at hand.
func (t *Trail) Take(s Step) {
	t.Head = s.Head
	for _, c := range s.Changes {
		entry := t.changed[c.Key]
		if entry == nil {
			entry = new(t.Get(c.Key))
			entry.Key = strings.Clone(c.Key) // or it would keep the whole Event in memory
			t.changed[entry.Key] = entry
		}
		if !c.Value.Exists() || Expired(entry.Value, t.Head.Time) {
			entry.Writes, entry.By = 0, entry.By[:0]
		}
		if entry.Value = c.Value; c.Value.Exists() {
			if entry.Writes++; len(entry.By) == Remembered {
				entry.By = slices.Delete(entry.By, 0, 1)
			}
			entry.By = append(entry.By, t.Head.Seq)
		} else if _, marked := t.mark.find(c.Key); !marked {
			delete(t.changed, c.Key)
		}
	}
}

// Expired reports whether an entry of State has expired by a time.
func Expired(v kernel.Value, now int64) bool {
	expires := v.Get("expires").Int()
	return expires > 0 && expires <= now
}

// Get returns an entry, which has no Value if State lacks it.
func (t *Trail) Get(key string) Entry {
	if e := t.changed[key]; e != nil {
		return Entry{key, e.Value, e.Writes, slices.Clone(e.By)}
	}
	if i, found := t.mark.find(key); found {
		return t.mark.at(i).entry()
	}
	return Entry{Key: key}
}

// Due reports whether it is time for a Mark.
func (t *Trail) Due() bool { return t.Head.Seq >= t.mark.Next() }

// Mark returns the Mark after the last Event, and goes on from there.
func (t *Trail) Mark() Mark {
	old, done := t.mark, 0
	m := Mark{Head: t.Head, entries: make([]byte, 0, len(old.entries)), starts: make([]int, 0, len(old.starts))}
	keep := func(before int) {
		shift := len(m.entries) - old.start(done)
		for _, start := range old.starts[done:before] {
			m.starts = append(m.starts, start+shift)
		}
		m.entries, done = append(m.entries, old.entries[old.start(done):old.start(before)]...), before
	}
	for _, key := range slices.Sorted(maps.Keys(t.changed)) {
		i, found := old.find(key)
		if keep(i); found {
			done++
		}
		if e := t.changed[key]; e.Value.Exists() {
			m.starts = append(m.starts, len(m.entries))
			m.entries = appendEntry(m.entries, e)
		}
	}
	keep(len(old.starts))
	t.mark = m
	clear(t.changed)
	return m
}

// Answers returns the earlier Event that this one follows up, or 0: the permit of a
// receipt, or the escalation whose approval it gives, rejects, waits for again or uses.
func Answers(e *kernel.Event) (seq int64) {
	switch a := &e.Action; a.Kind {
	case laws.ReceiptKind:
		seq = a.Args.Get("permit").Int()
	case laws.ApproveKind, laws.RejectKind, laws.ConfirmKind:
		seq, _ = strconv.ParseInt(a.Args.Get("approval").Text(), 10, 64)
	default:
		seq = Approval(e)
	}
	if seq < 1 || seq >= e.Action.Seq {
		return 0
	}
	return seq
}

// Approval returns the approval that a Verdict of the Authority Law names, or 0.
func Approval(e *kernel.Event) (id int64) {
	for _, v := range e.Verdicts {
		if v.Law == laws.Authority.Name && v.Code != kernel.Allowed.Code {
			if text := v.Params.Get("approval").Text(); text != "" {
				id, _ = strconv.ParseInt(text, 10, 64)
			}
		}
	}
	return id
}
