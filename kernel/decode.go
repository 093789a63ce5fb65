package kernel

import (
	"errors"
	"fmt"
	"strconv"
)

// Decode reads one canonical Value. It accepts only bytes that encoding would
// give back, and allocates nothing that the input does not hold.
func Decode(data []byte) (Value, error) {
	r := reader{rest: string(data)}
	v := r.value()
	return v, r.end()
}

// head reads the first bytes of an encoding: its type, its number (an integer's
// value, or a length) and the size of what was read. The type is Absent for
// anything cut short, outside the subset, or longer than it need be.
func head(s string) (t Type, n int64, size int) {
	if s == "" {
		return Absent, 0, 0
	}
	switch c := s[0]; {
	case c&0xe0 == 0xa0:
		return StringType, int64(c & 0x1f), 1
	case c < 0x80, c >= 0xe0:
		return IntType, int64(int8(c)), 1
	case c < 0x90:
		return MapType, int64(c & 0x0f), 1
	case c < 0xa0:
		return ListType, int64(c & 0x0f), 1
	case c == 0xc2, c == 0xc3:
		return BoolType, int64(c & 1), 1
	}
	form := wideForms[s[0]]
	if form.width == 0 || len(s) <= form.width {
		return Absent, 0, 0
	}
	if form.max < 0 {
		n = -1 // extends the sign
		if s[1] < 0x80 {
			return Absent, 0, 0
		}
	}
	for i := range form.width {
		n = n<<8 | int64(s[1+i])
	}
	if n < form.min || n > form.max {
		return Absent, 0, 0
	}
	return form.of, n, 1 + form.width
}

// wideForms holds each form with a number after its first byte, and the range
// for which it is the shortest.
var wideForms = [256]struct {
	of       Type
	width    int
	min, max int64
}{
	0xcc: {IntType, 1, 1 << 7, 1<<8 - 1},
	0xcd: {IntType, 2, 1 << 8, 1<<16 - 1},
	0xce: {IntType, 4, 1 << 16, 1<<32 - 1},
	0xcf: {IntType, 8, 1 << 32, MaxInt},
	0xd0: {IntType, 1, -1 << 7, -33},
	0xd1: {IntType, 2, -1 << 15, -1<<7 - 1},
	0xd2: {IntType, 4, -1 << 31, -1<<15 - 1},
	0xd3: {IntType, 8, -MaxInt, -1<<31 - 1},
	0xd9: {StringType, 1, 32, 1<<8 - 1},
	0xda: {StringType, 2, 1 << 8, 1<<16 - 1},
	0xdb: {StringType, 4, 1 << 16, 1<<31 - 1},
	0xdc: {ListType, 2, 16, 1<<16 - 1},
	0xdd: {ListType, 4, 1 << 16, 1<<31 - 1},
	0xde: {MapType, 2, 16, 1<<16 - 1},
	0xdf: {MapType, 4, 1 << 16, 1<<31 - 1},
	0xc4: {binaryType, 1, 0, 1<<8 - 1},
}

// A Value has been checked, so its first byte is enough to tell its type, the
// size of its head, and a length that is short enough to be in that byte.
var types, headSizes, shortLengths = func() (types [256]Type, sizes, lengths [256]uint8) {
	for c := range 256 {
		t, n, _ := head(string([]byte{byte(c)}))
		if types[c], sizes[c] = max(t, wideForms[c].of), uint8(1+wideForms[c].width); t >= StringType {
			lengths[c] = uint8(n)
		}
	}
	return types, sizes, lengths
}()

// span returns the size of the Value that s begins with, which must be valid.
func span(s string) int {
	rest := s
	for left := 1; left > 0; left-- {
		t := types[rest[0]]
		if t < StringType {
			rest = rest[headSizes[rest[0]]:]
			continue
		}
		var n int
		switch n, rest = cutLength(rest); t {
		case StringType:
			rest = rest[n:]
		case ListType:
			left += n
		default:
			left += 2 * n
		}
	}
	return len(s) - len(rest)
}

// reader checks untrusted bytes as it consumes them. After its first error it
// returns zeros, so callers look at the error once, with end.
type reader struct {
	rest string
	err  error
}

var errEncoding = errors.New("not the canonical encoding")

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.rest, r.err = "", fmt.Errorf("%w: %s", errEncoding, fmt.Sprintf(format, args...))
	}
}

func (r *reader) end() error {
	if r.rest != "" {
		r.fail("%d bytes follow the end", len(r.rest))
	}
	return r.err
}

// next consumes a head of the wanted type and returns its number.
func (r *reader) next(want Type) int64 {
	t, n, size := head(r.rest)
	// Every byte, item or entry takes at least a byte, so a length is bounded here.
	if t != want || (t >= StringType && n > int64(len(r.rest)-size)) {
		r.fail("expected %s", want)
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) take(n int64) string {
	s := r.rest[:n]
	r.rest = r.rest[n:]
	return s
}

// since returns what has been consumed from an earlier r.rest.
func (r *reader) since(start string) string { return start[:len(start)-len(r.rest)] }

func (r *reader) tuple(n int64) {
	if r.next(ListType) != n {
		r.fail("expected a list of %d", n)
	}
}

func (r *reader) text() string {
	text, size := checkText(r.rest)
	if size == 0 {
		r.fail("expected text in UTF-8")
	}
	r.rest = r.rest[size:]
	return text
}

// checkText returns the string that an encoding begins with and its size, which is 0 if there is none.
func checkText(s string) (text string, size int) {
	t, n, start := StringType, int64(0), 1
	if s != "" && s[0]&0xe0 == 0xa0 { // as most are, and then head is not worth a call
		n = int64(s[0] & 0x1f)
	} else {
		t, n, start = head(s)
	}
	if t != StringType || n > int64(len(s)-start) || !isText(s[start:][:n]) {
		return "", 0
	}
	return s[start:][:n], start + int(n)
}

func (r *reader) binary(into []byte) {
	if s := r.take(r.next(binaryType)); copy(into, s) != len(s) || len(s) != len(into) {
		r.fail("expected %d bytes", len(into))
	}
}

// each calls read once for every item of one of an Event's lists. An item can
// take thirty times its bytes, so a list longer than State can be is refused first.
func (r *reader) each(read func()) {
	n := r.next(ListType)
	if n > MaxEntries {
		r.fail("a list is longer than %d", MaxEntries)
	}
	for ; n > 0 && r.err == nil; n-- {
		read()
	}
}

func (r *reader) value() Value {
	size, problem := check(r.rest, MaxDepth)
	if problem != "" {
		r.fail("%s", problem)
		return Value{}
	}
	return Value{r.take(int64(size))}
}

// check returns the size of the Value that s begins with, or what is wrong with it.
func check(s string, depth int) (size int, problem string) {
	if _, size := checkText(s); size > 0 {
		return size, ""
	}
	t, n, size := head(s)
	switch {
	case t == BoolType, t == IntType:
		return size, ""
	case t == StringType:
		return 0, "expected text in UTF-8"
	case t != ListType && t != MapType:
		return 0, "expected a value in its shortest form"
	case depth == 0:
		return 0, "nested deeper than " + strconv.Itoa(MaxDepth)
	}
	last := ""
	for i := range n {
		if t == MapType {
			key, keySize := checkText(s[size:])
			if keySize == 0 {
				return 0, "expected a key in UTF-8"
			} else if i > 0 && key <= last {
				return 0, "map keys are repeated or out of order"
			}
			last, size = key, size+keySize
		}
		itemSize, problem := check(s[size:], depth-1)
		if problem != "" {
			return 0, problem
		}
		size += itemSize
	}
	return size, ""
}
