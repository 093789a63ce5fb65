package intake

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/agentvector/agentvector/internal/intake/textfile"
)

// MaxLine leaves room for the content of a large file, which is kept only as a digest.
const MaxLine = 8 << 20

// Line is one line of a stream of proposals: a Proposal, or why it is none.
type Line struct {
	Number   int
	Proposal Proposal
	Err      error
}

var (
	errLongLine = fmt.Errorf("the line is longer than %d MiB", MaxLine>>20)
	errNotLines = errors.New("proposals are JSON Lines, each whole on a line of its own, and this is a list or is indented; " +
		"convert a list with jq -c '.[]', and indented proposals with jq -c '.'")
)

// Lines reads proposals as JSON Lines, and yields each as soon as it is whole. It passes over
// blank lines. The error, which ends the stream, is the reader's, or says that the whole is no JSON Lines.
func Lines(input io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		r := bufio.NewReaderSize(textfile.NewReader(input), 64<<10)
		for number, first := 1, true; ; number++ {
			text, err := readLine(r)
			line, unfinished := Line{Number: number}, errors.Is(err, bufio.ErrBufferFull)
			switch bare := bytes.TrimSpace(text); {
			case err != nil && !unfinished && !errors.Is(err, io.EOF):
				yield(line, err)
				return
			case len(text) > MaxLine:
				line.Err = errLongLine
			case len(bare) == 0 && err != nil:
				return
			case len(bare) == 0:
				continue
			case first && (bare[0] == '[' || string(bare) == "{"):
				// Read on, some line of it could pass for a proposal, and be the only one decided.
				yield(line, errNotLines)
				return
			default:
				line.Proposal, line.Err = ParseProposal(text)
			}
			if first = false; !yield(line, nil) {
				return
			}
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = r.ReadSlice('\n')
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Line{Number: number}, err)
				}
				return
			}
		}
	}
}

// readLine stops with [bufio.ErrBufferFull] once it has enough of a line to show that it is too long.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull) && len(line) <= MaxLine+2; {
		var piece []byte
		piece, err = r.ReadSlice('\n')
		line = append(line, piece...)
	}
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), err
}
