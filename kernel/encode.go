package kernel

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/vmihailenco/msgpack/v5"
)

// writer emits the canonical subset of MessagePack (SPEC 2): every integer and
// length in its shortest form, and map keys in byte order. Its errors are
// dropped because a bytes.Buffer has none.
type writer struct {
	buf bytes.Buffer
	enc *msgpack.Encoder
}

var writers = sync.Pool{New: func() any {
	w := new(writer)
	w.enc = msgpack.NewEncoder(&w.buf)
	return w
}}

func newWriter() *writer {
	w := writers.Get().(*writer)
	w.buf.Reset()
	return w
}

// finish returns what was written, and gives up the writer.
func (w *writer) finish() string {
	defer writers.Put(w)
	return w.buf.String()
}

// finishBytes is finish for bytes that leave the kernel.
func (w *writer) finishBytes() []byte {
	defer writers.Put(w)
	return bytes.Clone(w.buf.Bytes())
}

func (w *writer) int(n int64)     { _ = w.enc.EncodeInt(checked(n)) }
func (w *writer) text(s string)   { _ = w.enc.EncodeString(validText(s)) }
func (w *writer) binary(b []byte) { _ = w.enc.EncodeBytes(b) }
func (w *writer) listOf(n int)    { _ = w.enc.EncodeArrayLen(n) }
func (w *writer) mapOf(n int)     { _ = w.enc.EncodeMapLen(n) }

// value writes v, and the absent Value as an empty map.
func (w *writer) value(v Value) {
	if !v.Exists() {
		w.mapOf(0)
	}
	w.buf.WriteString(v.enc)
}

func (w *writer) texts(list []string) {
	w.listOf(len(list))
	for _, s := range list {
		w.text(s)
	}
}

func (w *writer) any(x any) {
	switch x := x.(type) {
	case bool:
		_ = w.enc.EncodeBool(x)
	case int:
		w.int(int64(x))
	case int64:
		w.int(x)
	case string:
		w.text(x)
	case Value:
		w.value(x)
	case []string:
		w.texts(x)
	case []int64:
		w.listOf(len(x))
		for _, n := range x {
			w.int(n)
		}
	case []Value:
		w.listOf(len(x))
		for _, item := range x {
			w.value(item)
		}
	default:
		panic("kernel: this Go type is not a Value")
	}
}

func validText(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
