package intake

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine leaves room for the content of a large file, which is kept only as a digest.
const MaxLine = 8 << 20

// Line is one line of a stream of proposals: a Proposal, or why it is none.
type Line struct {
	Number   int
	Proposal Proposal
	Err      error
}

// Lines reads proposals as JSON Lines, and yields each as soon as it is whole.
// It passes over blank lines. The error, which ends the stream, is the reader's.
func Lines(input io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		r := bufio.NewReaderSize(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), 64<<10)
		for number := 1; ; number++ {
			text, err := readLine(r)
			line := Line{Number: number}
			switch {
			case err != nil && !errors.Is(err, io.EOF):
				yield(line, err)
				return
			case len(text) > MaxLine:
				line.Err = fmt.Errorf("the line is longer than %d MiB", MaxLine>>20)
			case len(bytes.TrimSpace(text)) == 0:
				if err != nil {
					return
				}
				continue
			default:
				line.Proposal, line.Err = ParseProposal(text)
			}
			if !yield(line, nil) || err != nil {
				return
			}
		}
	}
}

// readLine keeps no more of a line than shows that it is too long.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		if piece, err = r.ReadSlice('\n'); len(line) <= MaxLine+2 {
			line = append(line, piece...)
		}
	}
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), err
}
