package agentfile

import (
	"bytes"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector/internal/intake/textfile"
)

// These hold some 80,000 agents as registries are usually laid out.
const (
	maxSize   = 128 << 20
	maxValues = 6_000_000
	maxAgents = 100_000
)

// node is a JSON value that knows its line.
type node struct {
	kind     jsontext.Kind
	line     int
	key      string // in its object
	text     string // of a string, a number or a literal
	children []node
}

type parser struct {
	*jsontext.Decoder
	text         []byte
	offset, line int
}

func parse(file io.Reader) (node, error) {
	text, err := textfile.Read(file, maxSize)
	if err == nil {
		err = textfile.CheckJSON(text, maxValues)
	}
	if err != nil {
		return node{}, err
	}
	p := &parser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(text)), text: text, line: 1}
	return p.value()
}

// lineAt counts on from the last offset, so that all the lines cost one pass.
func (p *parser) lineAt(offset int64) int {
	if end := min(int(offset), len(p.text)); end > p.offset {
		p.line, p.offset = p.line+bytes.Count(p.text[p.offset:end], []byte("\n")), end
	}
	return p.line
}

func (p *parser) value() (node, error) {
	token, err := p.ReadToken()
	if err != nil {
		return node{}, err
	}
	n := node{kind: token.Kind(), line: p.lineAt(p.InputOffset())}
	if n.kind != '{' && n.kind != '[' {
		n.text = token.String()
		return n, nil
	}
	for p.PeekKind() != '}' && p.PeekKind() != ']' {
		// Here, and not once the agents are found, since a node takes many times its bytes.
		if len(n.children) == maxAgents {
			return node{}, fmt.Errorf("what begins at line %d has more than %d agents, or other items; split the file into several", n.line, maxAgents)
		}
		var key node
		if n.kind == '{' {
			if key, err = p.value(); err != nil {
				return node{}, err
			}
		}
		child, err := p.value()
		if err != nil {
			return node{}, err
		}
		child.key = key.text
		n.children = append(n.children, child)
	}
	_, err = p.ReadToken()
	return n, err
}
