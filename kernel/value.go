package kernel

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Value is a boolean, an integer, a string, a list, or a map with string keys.
// It is held as its canonical encoding, so it is immutable and == compares
// content. The zero Value is absent. Reading a Value as a type that it is not
// gives that type's zero.
type Value struct{ enc string }

// Type tells the kinds of Value apart.
type Type uint8

// The types of Value.
const (
	Absent Type = iota
	BoolType
	IntType
	StringType
	ListType
	MapType
	binaryType // hashes and salts, found only in an Event's frame
)

func (t Type) String() string {
	return [...]string{"nothing", "true or false", "an integer", "text", "a list", "a map", "bytes"}[t]
}

// Of makes a Value from a bool or an int, or from an int64, a string, a Value or
// a slice of those three. It panics on anything else. Bytes that are not UTF-8
// become U+FFFD.
func Of(x any) Value {
	if v, ok := x.(Value); ok {
		return v
	}
	w := newWriter()
	w.any(x)
	return Value{w.finish()}
}

// Map makes a map from alternating keys and values, which are as for [Of].
// Absent values are left out. It panics on a repeated key.
func Map(pairs ...any) Value {
	type entry struct {
		key   string
		value any
	}
	entries := make([]entry, 0, 8)
	for i := 0; i < len(pairs); i += 2 {
		if v, ok := pairs[i+1].(Value); !ok || v.Exists() {
			entries = append(entries, entry{validText(pairs[i].(string)), pairs[i+1]})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	w := newWriter()
	w.mapOf(len(entries))
	for i, e := range entries {
		if i > 0 && e.key == entries[i-1].key {
			panic(fmt.Sprintf("kernel: key %q is given twice", e.key))
		}
		w.text(e.key)
		w.any(e.value)
	}
	return Value{w.finish()}
}

// When returns Of(x) if the condition holds, and otherwise the absent Value,
// which [Map] leaves out.
func When(condition bool, x any) Value {
	if !condition {
		return Value{}
	}
	return Of(x)
}

// Exists reports whether v is anything but the zero Value.
func (v Value) Exists() bool { return v.enc != "" }

// Type returns the type of v.
func (v Value) Type() Type {
	t, _, _ := head(v.enc)
	return t
}

// Bool reports whether v is true.
func (v Value) Bool() bool {
	t, n, _ := head(v.enc)
	return t == BoolType && n == 1
}

// Int returns the integer that v is.
func (v Value) Int() int64 {
	if t, n, _ := head(v.enc); t == IntType {
		return n
	}
	return 0
}

// Text returns the string that v is.
func (v Value) Text() string {
	if v.enc == "" || textHeads[v.enc[0]] == 0 {
		return ""
	}
	return v.enc[textHeads[v.enc[0]]:]
}

// Texts returns the strings of a list.
func (v Value) Texts() []string {
	var texts []string
	for _, item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// List returns the items of a list.
func (v Value) List() (items []Value) {
	for _, item := range v.Items() {
		items = append(items, item)
	}
	return items
}

// Len returns the number of items in a list or entries in a map.
func (v Value) Len() int {
	if t, n, _ := head(v.enc); t == ListType || t == MapType {
		return int(n)
	}
	return 0
}

// Items ranges over a list.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		n, rest := v.open(ListType)
		for i := range n {
			item := first(rest, i == n-1)
			if !yield(i, item) {
				return
			}
			rest = rest[len(item.enc):]
		}
	}
}

// Entries ranges over a map in key order.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		n, rest := v.open(MapType)
		for i := range n {
			key, after := cutText(rest)
			value := first(after, i == n-1)
			if !yield(key, value) {
				return
			}
			rest = after[len(value.enc):]
		}
	}
}

// first returns the Value that an encoding begins with. The last needs no measuring.
func first(enc string, last bool) Value {
	if last {
		return Value{enc}
	}
	return Value{enc[:span(enc)]}
}

// Get returns a map's entry, or the absent Value.
func (v Value) Get(key string) Value {
	if v.enc == "" {
		return Value{} // apart from the search, so that this much is inlined
	}
	return v.search(key)
}

func (v Value) search(key string) Value {
	n, rest := v.open(MapType)
	for ; n > 0; n-- {
		k, after := cutText(rest)
		if k == key {
			return first(after, n == 1)
		}
		if n > 1 {
			rest = after[span(after):]
		}
	}
	return Value{}
}

// cutText splits a valid encoding after the string that it begins with.
func cutText(enc string) (text, rest string) {
	length, start := int(enc[0]&0x1f), int(textHeads[enc[0]])
	if start > 1 { // few keys are this long
		length = 0
		for _, c := range []byte(enc[1:start]) {
			length = length<<8 | int(c)
		}
	}
	return enc[start:][:length], enc[start:][length:]
}

// With returns the map v with one entry set, or removed if x is absent.
func (v Value) With(key string, x any) Value {
	pairs := []any{key, x}
	for k, value := range v.Entries() {
		if k != key {
			pairs = append(pairs, k, value)
		}
	}
	return Map(pairs...)
}

// Equal reports whether v == other.
func (v Value) Equal(other Value) bool { return v == other }

// Encode returns the canonical encoding of v (SPEC 2).
func (v Value) Encode() []byte { return []byte(v.enc) }

// open returns the length and contents of a list or map.
func (v Value) open(want Type) (int, string) {
	if v.enc != "" && v.enc[0]&0xf0 == shortHeads[want] {
		return int(v.enc[0] & 0x0f), v.enc[1:]
	}
	if t, n, size := head(v.enc); t == want {
		return int(n), v.enc[size:]
	}
	return 0, ""
}

// Size returns the length of the canonical encoding.
func (v Value) Size() int { return len(v.enc) }
