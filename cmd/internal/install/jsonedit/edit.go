package jsonedit

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Doc is a text that holds an object. Each edit reads it anew, so Nodes from before are stale.
// After a failure, edits do nothing.
type Doc struct {
	Root    *Node
	text    string
	dialect Dialect
	err     error
}

// Parse reads a text, or names the line that is wrong.
func Parse(text string, dialect Dialect) (*Doc, error) {
	root, err := parse(text, dialect)
	return &Doc{Root: root, text: text, dialect: dialect}, err
}

// Text returns the text as edited, or the first failure.
func (d *Doc) Text() (string, error) { return d.text, d.err }

// Blank returns the text of an object or array that has only spaces in it, and otherwise "".
func (d *Doc) Blank(n *Node) string {
	if n == nil || n.open == 0 || strings.TrimSpace(d.text[n.from+1:n.to-1]) != "" {
		return ""
	}
	return d.text[n.from:n.to]
}

func (d *Doc) become(text string) {
	root, err := parse(text, d.dialect)
	if d.err = cmp.Or(d.err, err); d.err == nil {
		d.Root, d.text = root, text
	}
}

// Rewrite puts a text in the place of a value.
func (d *Doc) Rewrite(n *Node, text string) { d.become(d.text[:n.from] + text + d.text[n.to:]) }

// Plain returns a Go value as Node.Value would, once it is written.
func Plain(value any) (plain any) {
	if text, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(text, &plain) // it was just made
	}
	return plain
}

// Set replaces a value, unless it means the same already.
func (d *Doc) Set(n *Node, value any) {
	if !reflect.DeepEqual(n.Value(), Plain(value)) {
		d.Rewrite(n, d.render(value, d.indentAt(n.start), d.beginsLine(n.start)))
	}
}

// Add appends to an object or an array, in the layout of its neighbours. Remove undoes it to the byte,
// except for the spaces in one that was Blank.
func (d *Doc) Add(to *Node, key string, value any) {
	indent, tall := d.indentAt(to.start)+d.step(), len(d.Root.Items) == 0 || strings.Contains(d.text[d.Root.from:d.Root.to], "\n")
	var last *Node
	if len(to.Items) > 0 {
		last = to.Items[len(to.Items)-1]
		indent, tall = d.indentAt(last.start), d.beginsLine(last.start)
	}
	// The item goes after any comment, at the end of that line.
	at := len(strings.TrimRightFunc(d.text[:to.to-1], unicode.IsSpace))
	if restOfLine, _, ends := strings.Cut(d.text[at:to.to], "\n"); ends {
		at, tall = at+len(strings.TrimSuffix(restOfLine, "\r")), true
	}
	item := d.render(value, indent, tall)
	if to.IsObject() {
		item = d.render(key, "", false) + ": " + item
	}
	before, after := d.text[:at], d.text[at:]
	switch {
	case d.Blank(to) != "" && tall:
		before, after = d.text[:to.from+1], d.newline()+d.indentAt(to.start)+d.text[to.to-1:]
	case last == nil:
	case last.comma == 0:
		before = d.text[:last.to] + "," + d.text[last.to:at]
	default:
		item += ","
	}
	if tall {
		item = d.newline() + indent + item
	} else if last != nil {
		item = " " + item
	}
	d.become(before + item + after)
}

// Remove takes an item out of its object or array. Comments around it stay.
func (d *Doc) Remove(n *Node) {
	siblings := n.parent.Items
	var previous *Node
	if i := slices.Index(siblings, n); i > 0 {
		previous = siblings[i-1]
	}
	after := d.text[n.to:]
	if n.comma != 0 {
		after = d.text[n.to:n.comma] + d.text[n.comma+1:]
	}
	before := d.text[:n.start]
	restOfLine, _, _ := strings.Cut(after, "\n")
	// What follows on the line must not be drawn up into a comment.
	closed := strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(before, " \t"), "\n"), "\r")
	if len(closed) > n.commentEnd || strings.TrimSpace(restOfLine) == "" {
		before = closed
	}
	if n.comma == 0 && previous != nil {
		before = before[:previous.comma] + before[previous.comma+1:]
	}
	d.become(before + after)
}

func (d *Doc) render(value any, indent string, tall bool) string {
	layout := json.JoinOptions(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
	if tall {
		layout = json.JoinOptions(jsontext.WithIndent(d.step()), jsontext.WithIndentPrefix(indent))
	}
	text, err := json.Marshal(value, layout, json.Deterministic(true))
	d.err = cmp.Or(d.err, err)
	return strings.ReplaceAll(string(text), "\n", d.newline())
}

func (d *Doc) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// step is one level of the text's indentation.
func (d *Doc) step() string {
	if len(d.Root.Items) == 0 {
		return "  "
	}
	return cmp.Or(d.indentAt(d.Root.Items[0].start), "  ")
}

func (d *Doc) lineBefore(at int) string {
	return d.text[strings.LastIndexByte(d.text[:at], '\n')+1 : at]
}

func (d *Doc) indentAt(at int) string {
	line := d.lineBefore(at)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *Doc) beginsLine(at int) bool { return d.lineBefore(at) == d.indentAt(at) }
