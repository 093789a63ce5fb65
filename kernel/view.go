package kernel

import (
	"iter"
	"slices"
)

// View is State at a moment: entries that have expired by then are absent,
// swept or not.
type View struct {
	state  State
	Now    int64
	traced *Case
}

// At returns the View of s at a time.
func (s State) At(now int64) View { return View{state: s, Now: now} }

// ViewOf returns the View of some entries of a State at a time. It is for reading
// them, and so does not compile a policy that is among them.
func ViewOf(entries []Change, now int64) View {
	return NewState().apply(lastOfEach(slices.Clone(entries)), nil).At(now)
}

func (v View) live(value Value) bool {
	at := expiresAt(value)
	return at == 0 || v.Now < at
}

// Get returns the entry at a key.
func (v View) Get(key string) Value {
	v.note(key)
	if value := v.state.Get(key); value.Exists() && v.live(value) {
		return value
	}
	return Value{}
}

// Scan ranges in order over the entries whose keys have the prefix.
func (v View) Scan(prefix string) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, value := range v.state.Scan(prefix) {
			if v.note(key); v.live(value) && !yield(key, value) {
				return
			}
		}
	}
}

// Count returns how many entries have the prefix, in logarithmic time. It is for entries that never expire.
func (v View) Count(prefix string) int64 { return int64(v.state.count(prefix)) }

// AtLeast reports whether n or more entries have the prefix. Well short of n, that takes logarithmic time.
func (v View) AtLeast(prefix string, n int64) bool {
	if n > 1 && int64(v.state.count(prefix)) < n {
		return false
	}
	for range v.Scan(prefix) {
		if n--; n <= 0 {
			break
		}
	}
	return n <= 0
}
