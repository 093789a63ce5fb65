package intake

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/kernel"
)

// maxTokens keeps a long line of tiny values from costing many times its size.
const maxTokens = 100_000

var proposalKeys = []string{"id", "actor", "kind", "args", "labels", "at", "principal"}

// ParseProposal reads one proposal. It refuses whatever its sender could have
// meant otherwise: repeated keys, other letter case, text that is not Unicode.
func ParseProposal(text []byte) (Proposal, error) {
	fields, err := ParseObject(text)
	if err != nil {
		return Proposal{}, err
	}
	return ProposalOf(fields)
}

// ProposalOf makes a proposal of what ParseObject returned.
func ProposalOf(fields map[string]any) (p Proposal, err error) {
	// The first in order, so that the same bad proposal always gets the same error.
	var first string
	for key, value := range fields {
		if fault := p.set(key, value); fault != nil && (err == nil || key < first) {
			first, err = key, fault
		}
	}
	if err != nil {
		return Proposal{}, err
	}
	return p, nil
}

func (p *Proposal) set(key string, value any) error {
	ok, want := false, "text"
	switch key {
	case "id":
		p.ID, ok = value.(string)
	case "actor":
		p.Actor, ok = value.(string)
	case "kind":
		p.Kind, ok = value.(string)
	case "args":
		p.Args, ok = value.(map[string]any)
		want = "an object"
	case "labels":
		ok, want = convert(value, &p.Labels), "an object whose values are text"
	case "at":
		ok, want = convert(value, &p.At), "a time with its zone, such as "+time.DateOnly+"T15:04:05Z"
	case "principal":
		ok, want = convert(value, &p.Principal), `{"name": …, "roles": […]}`
	default:
		return redacted(spell.Unknown("key", key, proposalKeys))
	}
	if !ok && value != nil {
		return fmt.Errorf("%s must be %s", key, want)
	}
	return nil
}

// convert is for the keys that few proposals have.
func convert(value, into any) bool {
	text, err := stdjson.Marshal(value) // which writes a Number as one
	return err == nil && json.Unmarshal(text, into, json.RejectUnknownMembers(true)) == nil
}

// parser builds values from JSON in one pass, under the limits.
type parser struct {
	jsontext.Decoder
	input  bytes.Buffer
	text   []byte
	tokens int
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// ParseObject reads strict JSON. A number keeps its digits, which a float would round.
func ParseObject(text []byte) (map[string]any, error) {
	p := parsers.Get().(*parser)
	p.input, p.text, p.tokens = *bytes.NewBuffer(text), text, 0
	p.Reset(&p.input)
	object, err := p.object()
	if len(text) < 64<<10 { // or the pool would keep it alive
		parsers.Put(p)
	}
	return object, redacted(err)
}

func (p *parser) object() (map[string]any, error) {
	if p.PeekKind() != '{' {
		if _, err := p.next(); err != nil {
			return nil, err
		}
		return nil, errors.New(`a proposal is one JSON object on a line, such as {"actor":"agent-1","kind":"file.read","args":{"path":"README.md"}}`)
	}
	value, err := p.value()
	if err != nil {
		return nil, err
	}
	if len(bytes.Trim(p.text[p.InputOffset():], " \t\r\n")) > 0 {
		return nil, errors.New("text follows the proposal; write each on a line of its own, with no comma")
	}
	return value.(map[string]any), nil
}

func (p *parser) value() (any, error) {
	token, err := p.next()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return stdjson.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	case '{':
		entries := map[string]any{}
		for token, err = p.next(); err == nil && token.Kind() != '}'; token, err = p.next() {
			key := token.String()
			if entries[key], err = p.value(); err != nil {
				break
			}
		}
		return entries, err
	case '[':
		items := []any{}
		for p.PeekKind() != ']' {
			item, err := p.value()
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		_, err = p.next()
		return items, err
	}
	return nil, nil
}

func (p *parser) next() (jsontext.Token, error) {
	token, err := p.ReadToken()
	if p.tokens++; err == nil && p.StackDepth() <= kernel.MaxDepth && p.tokens <= maxTokens {
		return token, nil
	}
	switch bad, _ := errors.AsType[*jsontext.SyntacticError](err); {
	case errors.Is(err, jsontext.ErrDuplicateName):
		err = errors.New(textfile.JSONProblem(p.text, bad))
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("not JSON: the line ends too soon; write each proposal whole on one line")
	case bad != nil:
		err = fmt.Errorf("not JSON at byte %d: %s", bad.ByteOffset+1, textfile.JSONProblem(p.text, bad))
	case errors.Is(err, io.EOF):
		err = errors.New("the proposal is empty")
	case err != nil:
		err = fmt.Errorf("not JSON: %w", err)
	case p.tokens > maxTokens:
		err = fmt.Errorf("the line holds more than %d keys and values", maxTokens)
	default:
		err = fmt.Errorf("the line nests deeper than %d", kernel.MaxDepth)
	}
	return token, err
}
