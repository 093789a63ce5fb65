package kernel

import (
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
	var room scratch
	return Value{string(appendAny(room[:0], x))}
}

// Map makes a map from alternating keys and values, which are as for [Of].
// Absent values are left out. It panics on a repeated key.
func Map(pairs ...any) Value {
	type entry struct {
		key string
		at  int // of the value, which would otherwise have to be on the heap
	}
	entries, sorted := make([]entry, 0, 8), true
	for i := 1; i < len(pairs); i += 2 {
		if v, ok := pairs[i].(Value); !ok || v.Exists() {
			key := validText(pairs[i-1].(string))
			sorted = sorted && (len(entries) == 0 || entries[len(entries)-1].key < key)
			entries = append(entries, entry{key, i})
		}
	}
	if len(pairs)%2 != 0 {
		panic("kernel: a key has no value")
	}
	if !sorted {
		slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	}
	var room scratch
	b := appendLength(room[:0], MapType, len(entries))
	for i, e := range entries {
		if i > 0 && e.key == entries[i-1].key {
			panic("kernel: the key " + e.key + " is given twice")
		}
		b = appendAny(appendText(b, e.key), pairs[e.at])
	}
	return Value{string(b)}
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
	if v.enc == "" {
		return Absent
	}
	return types[v.enc[0]]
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
	if v.Type() != StringType {
		return ""
	}
	return v.enc[headSizes[v.enc[0]]:]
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
	if t := v.Type(); t == ListType || t == MapType {
		n, _ := v.open(t)
		return n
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

// cutLength splits a valid encoding after the head of the string, list or map that it begins with.
func cutLength(enc string) (n int, rest string) {
	n = int(shortLengths[enc[0]])
	for _, c := range []byte(enc[1:headSizes[enc[0]]]) {
		n = n<<8 | int(c)
	}
	return n, enc[headSizes[enc[0]]:]
}

// cutText splits a valid encoding after the string that it begins with.
func cutText(enc string) (text, rest string) {
	n, rest := int(enc[0])-0xa0, enc[1:]
	if n >= 32 { // few keys are this long
		n, rest = cutLength(enc)
	}
	return rest[:n], rest[n:]
}

// With returns the map v with one entry set, or removed if x is absent.
func (v Value) With(key string, x any) Value {
	key = validText(key)
	n, before := v.open(MapType)
	after := ""
	for rest := before; rest != ""; {
		k, value := cutText(rest)
		if k >= key {
			if before, after = before[:len(before)-len(rest)], rest; k == key {
				n, after = n-1, value[span(value):]
			}
			break
		}
		rest = value[span(value):]
	}
	var room scratch
	if value, ok := x.(Value); ok && !value.Exists() {
		return Value{string(append(append(appendLength(room[:0], MapType, n), before...), after...))}
	}
	b := append(appendLength(room[:0], MapType, n+1), before...)
	return Value{string(append(appendAny(appendText(b, key), x), after...))}
}

// Equal reports whether v == other.
func (v Value) Equal(other Value) bool { return v == other }

// Encode returns the canonical encoding of v (SPEC 2).
func (v Value) Encode() []byte { return []byte(v.enc) }

// open returns the length and contents of a list or map.
func (v Value) open(want Type) (int, string) {
	if v.Type() != want {
		return 0, ""
	}
	return cutLength(v.enc)
}

// tooDeep reports whether v is nested past MaxDepth, which is all that can be wrong with a Value that was made here.
func (v Value) tooDeep() bool {
	opens := 0 // at least as many as its lists and maps
	for _, c := range []byte(v.enc) {
		if types[c] >= ListType {
			opens++
		}
	}
	if opens <= MaxDepth {
		return false
	}
	_, problem := check(v.enc, MaxDepth)
	return problem != ""
}

// Size returns the length of the canonical encoding.
func (v Value) Size() int { return len(v.enc) }
