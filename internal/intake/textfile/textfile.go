// Package textfile reads files as people save them, within a limit, and says what to mend in one that it cannot read.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// saveAsUTF8 fits a code page, UTF-16 with no mark, a workbook and a word processor's file alike.
const saveAsUTF8 = "save or export the file as plain text in UTF-8"

// NewReader gives UTF-8 for UTF-8 or UTF-16, as a byte-order mark says, without that mark.
// No other encoding is guessed at: a name that is guessed wrong would match nothing.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode is NewReader for a whole file. It refuses one that is not text.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(decoder(), data)
	if err != nil || isText(text) {
		return text, err
	}
	number := 1
	for line := range bytes.Lines(text) {
		if !isText(line) {
			break
		}
		number++
	}
	return nil, fmt.Errorf("line %d is not text in UTF-8; %s", number, saveAsUTF8)
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// Read returns the text of a stream of at most limit bytes, which is a whole number of MiB.
func Read(r io.Reader, limit int64) ([]byte, error) {
	data, err := ReadAll(r, limit)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// ReadFile is Read for a named file.
func ReadFile(name string, limit int64) ([]byte, error) { return open(name, limit, Read) }

// ReadBytes is ReadAll for a named file.
func ReadBytes(name string, limit int64) ([]byte, error) { return open(name, limit, ReadAll) }

func open(name string, limit int64, read func(io.Reader, int64) ([]byte, error)) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := read(f, limit)
	return data, Named(name, err)
}

// Named adds a file's name to any error of reading it that has none.
func Named(name string, err error) error {
	if _, named := errors.AsType[*fs.PathError](err); err == nil || named {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// ReadAll is Read without Decode.
func ReadAll(r io.Reader, limit int64) (data []byte, err error) {
	size := sizeOf(r)
	switch r = io.LimitReader(r, limit+1); {
	case size == 0:
		data, err = io.ReadAll(r)
	case size <= limit:
		whole := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = whole.ReadFrom(r)
		data = whole.Bytes()
	}
	if max(size, int64(len(data))) > limit {
		return nil, fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	return data, err
}

// sizeOf returns 0 for anything but a regular file.
func sizeOf(r io.Reader) int64 {
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}
