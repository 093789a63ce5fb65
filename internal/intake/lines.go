package intake

import (
	"bufio"
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// MaxLine leaves room for the content of a large file, which is kept only as a digest.
	MaxLine = 8 << 20
	// maxTokens keeps a long line of tiny values from costing many times its size.
	maxTokens = 100_000
)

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

var proposalKeys = []string{"id", "actor", "kind", "args", "labels", "at", "principal"}

// ParseProposal reads one proposal. It refuses whatever its sender could have
// meant otherwise: repeated keys, other letter case, text that is not Unicode.
func ParseProposal(text []byte) (Proposal, error) {
	if err := CheckSyntax(text); err != nil {
		return Proposal{}, redacted(err)
	}
	var fields map[string]jsontext.Value
	if err := json.Unmarshal(text, &fields); err != nil {
		return Proposal{}, err
	}
	var p Proposal
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		into, want := p.field(key)
		if into == nil {
			return Proposal{}, redacted(spell.Unknown("key", key, proposalKeys))
		}
		if json.Unmarshal(fields[key], into, exactNumbers, json.RejectUnknownMembers(true)) != nil {
			return Proposal{}, fmt.Errorf("%s must be %s", key, want)
		}
	}
	return p, nil
}

func (p *Proposal) field(key string) (into any, want string) {
	switch key {
	case "id":
		return &p.ID, "text"
	case "actor":
		return &p.Actor, "text"
	case "kind":
		return &p.Kind, "text"
	case "args":
		return &p.Args, "an object"
	case "labels":
		return &p.Labels, "an object whose values are text"
	case "at":
		return &p.At, "a time with its zone, such as " + time.DateOnly + "T15:04:05Z"
	case "principal":
		return &p.Principal, `{"name": …, "roles": […]}`
	}
	return nil, ""
}

// exactNumbers keeps a number's digits, which a float would round.
var exactNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, into *any) error {
	if dec.PeekKind() != '0' {
		return errors.ErrUnsupported
	}
	digits, err := dec.ReadValue()
	*into = stdjson.Number(digits)
	return err
}))

// CheckSyntax holds a line to strict JSON and to the limits, before anything is built from it.
func CheckSyntax(text []byte) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	for n := 0; n == 0 || dec.StackDepth() > 0; n++ {
		token, err := dec.ReadToken()
		switch bad, _ := errors.AsType[*jsontext.SyntacticError](err); {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return fmt.Errorf("the key %.64q is given twice", bad.JSONPointer.LastToken())
		case errors.Is(err, io.ErrUnexpectedEOF):
			return errors.New("not JSON: the line ends too soon; write each proposal whole on one line")
		case bad != nil:
			return fmt.Errorf("not JSON at byte %d: %w", bad.ByteOffset+1, bad.Err)
		case err != nil:
			return fmt.Errorf("not JSON: %w", err)
		case n == 0 && token.Kind() != '{':
			return errors.New(`a proposal is one JSON object on a line, such as {"actor":"agent-1","kind":"file.read","args":{"path":"README.md"}}`)
		case dec.StackDepth() > kernel.MaxDepth:
			return fmt.Errorf("the line nests deeper than %d", kernel.MaxDepth)
		case n == maxTokens:
			return fmt.Errorf("the line holds more than %d keys and values", maxTokens)
		}
	}
	if len(bytes.Trim(text[dec.InputOffset():], " \t\r\n")) > 0 {
		return errors.New("text follows the proposal; write each on a line of its own, with no comma")
	}
	return nil
}
