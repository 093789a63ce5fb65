// Package jsonedit changes a settings file by splicing its text, so that all else in it
// stays as it was. It reads up to JSON5, which OpenClaw uses and no Go library can edit in place.
package jsonedit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Dialect is how much a file's reader accepts. Each includes those before it.
type Dialect int

// The Dialects.
const (
	Strict Dialect = iota
	Comments
	TrailingCommas
	JSON5
)

const (
	bom      = "\ufeff"
	maxDepth = 200
)

// Node is a value and its place in the text. A nil Node is a value that is absent.
type Node struct {
	// Key is its name in an object.
	Key string
	// Items are an object's members, or an array's elements.
	Items []*Node

	parent          *Node
	open            byte // '{' or '[', or 0 for a scalar
	scalar          any
	start, from, to int // of the key, and of the value
	comma           int // that follows it, or 0
	commentEnd      int // of the last // comment before it, or 0
}

// IsObject reports whether n is an object.
func (n *Node) IsObject() bool { return n != nil && n.open == '{' }

// IsArray reports whether n is an array.
func (n *Node) IsArray() bool { return n != nil && n.open == '[' }

// Get follows keys down from n. Of a repeated key the last counts, as in JavaScript.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if !n.IsObject() {
			return nil
		}
		var found *Node
		for _, item := range n.Items {
			if item.Key == key {
				found = item
			}
		}
		n = found
	}
	return n
}

// Elements returns an array's, or none.
func (n *Node) Elements() []*Node {
	if !n.IsArray() {
		return nil
	}
	return n.Items
}

// Text returns a string's value, or "".
func (n *Node) Text() string {
	text, _ := n.Value().(string)
	return text
}

// Value returns n as encoding/json would decode it.
func (n *Node) Value() any {
	switch {
	case n == nil:
		return nil
	case n.IsObject():
		members := map[string]any{}
		for _, item := range n.Items {
			members[item.Key] = item.Value()
		}
		return members
	case n.IsArray():
		elements := []any{}
		for _, item := range n.Items {
			elements = append(elements, item.Value())
		}
		return elements
	}
	return n.scalar
}

type parser struct {
	text    string
	at      int
	dialect Dialect
	err     error

	commentEnd int // of the last // comment
}

func parse(text string, dialect Dialect) (*Node, error) {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, errors.New("it is in UTF-16, and must be in UTF-8")
	}
	p := parser{text: text, at: len(text) - len(strings.TrimPrefix(text, bom)), dialect: dialect}
	root := p.value(0)
	if p.skip(); p.at < len(text) {
		p.fail("there is more after the last }")
	}
	if p.err == nil && !root.IsObject() {
		p.err = errors.New("it is not a JSON object")
	}
	return root, p.err
}

// fail keeps the first fault, and ends the parse.
func (p *parser) fail(why string) {
	if p.err == nil {
		if p.at >= len(p.text) {
			why = "the text ends too soon"
		}
		p.err = fmt.Errorf("line %d: %s", 1+strings.Count(p.text[:min(p.at, len(p.text))], "\n"), why)
	}
	p.at = len(p.text)
}

func (p *parser) need(dialect Dialect, what string) {
	if p.dialect < dialect {
		p.fail(what + ", which the host does not accept")
	}
}

// skip passes spaces and comments, and returns the next byte, or 0 at the end.
func (p *parser) skip() byte {
	for p.at < len(p.text) {
		rest := p.text[p.at:]
		switch c, size := utf8.DecodeRuneInString(rest); {
		case strings.ContainsRune(" \t\r\n", c), p.dialect == JSON5 && unicode.IsSpace(c):
			p.at += size
		case strings.HasPrefix(rest, "//"):
			p.need(Comments, "a comment")
			line, _, _ := strings.Cut(rest, "\n")
			p.at = min(p.at+len(line), len(p.text))
			p.commentEnd = p.at
		case strings.HasPrefix(rest, "/*"):
			p.need(Comments, "a comment")
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				p.fail("a comment is not closed")
			}
			p.at = min(p.at+end+4, len(p.text))
		default:
			return rest[0]
		}
	}
	return 0
}

func (p *parser) value(depth int) *Node {
	c := p.skip()
	n := &Node{start: p.at, from: p.at}
	switch {
	case depth > maxDepth:
		p.fail(fmt.Sprintf("it is nested more than %d deep", maxDepth))
	case c == '{' || c == '[':
		n.open = c
		p.items(n, depth)
	case c == '"' || c == '\'':
		n.scalar = p.quoted()
	default:
		word := p.word()
		if json.Unmarshal([]byte(word), &n.scalar) != nil {
			number, err := strconv.ParseFloat(word, 64)
			if _, notHex := strconv.ParseInt(word, 0, 64); p.dialect < JSON5 || err != nil && notHex != nil {
				p.at = n.from
				p.fail("a value is expected")
			}
			n.scalar = number
		}
	}
	n.to = p.at
	return n
}

func (p *parser) items(n *Node, depth int) {
	closer := n.open + 2 // as ASCII has them
	for p.at++; p.err == nil; {
		c := p.skip()
		if c == closer {
			if len(n.Items) > 0 && n.Items[len(n.Items)-1].comma != 0 {
				p.need(TrailingCommas, "a comma before "+string(closer))
			}
			p.at++
			return
		}
		start, commentEnd, key := p.at, p.commentEnd, ""
		if n.IsObject() {
			key = p.key(c)
		}
		item := p.value(depth + 1)
		item.Key, item.start, item.commentEnd, item.parent = key, start, commentEnd, n
		n.Items = append(n.Items, item)
		if c = p.skip(); c == ',' {
			item.comma = p.at
			p.at++
		} else if c != closer {
			p.fail("a comma or " + string(closer) + " is expected")
		}
	}
}

func (p *parser) key(first byte) (key string) {
	if first == '"' || first == '\'' {
		key = p.quoted()
	} else if key = p.word(); key == "" || p.dialect < JSON5 {
		p.fail("a key in double quotes is expected")
	}
	if p.skip() != ':' {
		p.fail("a colon is expected")
	} else {
		p.at++
	}
	return key
}

func (p *parser) word() string {
	rest := p.text[p.at:]
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("_$+-.", c)
	}))]
	p.at += len(word)
	return word
}

// quoted reads a string, by respelling what JSON5 adds as JSON.
func (p *parser) quoted() string {
	quote, plain := p.text[p.at], []byte{'"'}
	if quote == '\'' {
		p.need(JSON5, "a single quote")
	}
	for p.at++; p.at < len(p.text) && p.text[p.at] != quote && p.text[p.at] != '\n'; p.at++ {
		switch c := p.text[p.at]; {
		case c == '\\' && p.at+1 < len(p.text):
			p.at++
			plain = append(plain, p.escape()...)
		case c == '"', c == '\t' && p.dialect == JSON5:
			plain = fmt.Appendf(plain, `\u%04x`, c)
		default:
			plain = append(plain, c)
		}
	}
	var text string
	switch {
	case p.at >= len(p.text) || p.text[p.at] != quote:
		p.fail("a string is not closed")
	case json.Unmarshal(append(plain, '"'), &text, jsontext.AllowInvalidUTF8(true)) != nil:
		p.fail("a string has a bad escape or a control character")
	default:
		p.at++
	}
	return text
}

// escape respells the one whose backslash has just been read.
func (p *parser) escape() string {
	c := p.text[p.at : p.at+1]
	if p.dialect < JSON5 || strings.ContainsAny(c, `"\/bfnrtu`) {
		return `\` + c
	}
	switch c {
	case "x":
		return `\u00`
	case "v":
		return `\u000b`
	case "0":
		return `\u0000`
	case "\r", "\n":
		if strings.HasPrefix(p.text[p.at:], "\r\n") {
			p.at++
		}
		return ""
	}
	return c
}
