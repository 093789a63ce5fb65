package kernel

import (
	"strings"
	"unicode/utf8"
)

// These append the canonical subset of MessagePack (SPEC 2): every integer and length
// in its shortest form. A test holds them to the bytes that a MessagePack library writes.

// scratch is room on the stack for most Values, so that making one allocates once.
type scratch [256]byte

func appendInt(b []byte, n int64) []byte {
	if -32 <= n && n < 0x80 {
		return append(b, byte(n))
	}
	return appendWide(b, IntType, checked(n))
}

func appendText(b []byte, s string) []byte {
	if s = validText(s); len(s) < 32 {
		return append(append(b, 0xa0|byte(len(s))), s...)
	}
	return append(appendWide(b, StringType, int64(len(s))), s...)
}

func appendBinary[T string | []byte](b []byte, data T) []byte {
	return append(appendWide(b, binaryType, int64(len(data))), data...)
}

var shortHeads = [...]byte{ListType: 0x90, MapType: 0x80}

// appendLength begins a list or a map.
func appendLength(b []byte, t Type, n int) []byte {
	if n < 16 {
		return append(b, shortHeads[t]|byte(n))
	}
	return appendWide(b, t, int64(n))
}

// firstWide is where each type's forms begin in wideForms.
var firstWide = [...]int{IntType: 0xcc, StringType: 0xd9, ListType: 0xdc, MapType: 0xde, binaryType: 0xc4}

func appendWide(b []byte, t Type, n int64) []byte {
	for c := firstWide[t]; wideForms[c].of == t; c++ {
		if form := &wideForms[c]; form.min <= n && n <= form.max {
			b = append(b, byte(c))
			for i := form.width - 1; i >= 0; i-- {
				b = append(b, byte(n>>(8*i)))
			}
			return b
		}
	}
	panic("kernel: this is too long to encode")
}

// appendValue writes the absent Value as an empty map.
func appendValue(b []byte, v Value) []byte {
	if !v.Exists() {
		return appendLength(b, MapType, 0)
	}
	return append(b, v.enc...)
}

func appendTexts(b []byte, list []string) []byte {
	b = appendLength(b, ListType, len(list))
	for _, s := range list {
		b = appendText(b, s)
	}
	return b
}

func appendAny(b []byte, x any) []byte {
	switch x := x.(type) {
	case bool:
		if x {
			return append(b, 0xc3)
		}
		return append(b, 0xc2)
	case int:
		return appendInt(b, int64(x))
	case int64:
		return appendInt(b, x)
	case string:
		return appendText(b, x)
	case Value:
		return appendValue(b, x)
	case []string:
		return appendTexts(b, x)
	case []int64:
		b = appendLength(b, ListType, len(x))
		for _, n := range x {
			b = appendInt(b, n)
		}
		return b
	case []Value:
		b = appendLength(b, ListType, len(x))
		for _, item := range x {
			b = appendValue(b, item)
		}
		return b
	}
	panic("kernel: this Go type is not a Value")
}

// isText is utf8.ValidString, sooner for the short keys and names that most strings are.
func isText(s string) bool {
	var bits byte
	for i := 0; i < len(s) && len(s) < 16; i++ {
		bits |= s[i]
	}
	return len(s) < 16 && bits < utf8.RuneSelf || utf8.ValidString(s)
}

func validText(s string) string {
	if isText(s) {
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
