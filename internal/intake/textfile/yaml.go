package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

const (
	// MaxFaults is as many as a person will read.
	MaxFaults = 20
	// maxDepth leaves room for a file's own keys around the deepest value.
	maxDepth = 64

	noFence = "take out the Markdown fence"
)

var errNotPlain = errors.New("anchors, aliases and tags are not allowed; put text that begins with &, * or ! in quotes")

// ParseYAML returns the top mapping of a file of one document, with no anchor, alias or tag.
// Its errors call the file by the noun, such as "policy", and may suggest the first line.
func ParseYAML(file string, text []byte, noun, first string) (*yaml.Node, error) {
	var docs []yaml.Node
	err := yaml.Load(text, &docs, yaml.WithAllDocuments(), yaml.WithUniqueKeys(false), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxDepth))))
	if bad, ok := errors.AsType[*yaml.LoadError](err); ok {
		return nil, fmt.Errorf("%s:%d: not valid YAML: %s", file, max(bad.Mark.Line, 1), yamlProblem(text, bad))
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var root *yaml.Node
	for i := range docs {
		node := &docs[i]
		if node.Kind == yaml.DocumentNode && len(node.Content) == 1 {
			node = node.Content[0]
		}
		switch {
		case node.Kind == 0, node.ShortTag() == "!!null":
		case root != nil:
			return nil, fmt.Errorf("%s:%d: a second document begins, and a %s is one", file, node.Line, noun)
		default:
			root = node
		}
	}
	if root == nil || root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:1: a %s is keys and values, beginning with a line such as %s", file, noun, first)
	}
	if line, err := Plain(root); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", file, line, err)
	}
	return root, nil
}

func yamlProblem(text []byte, bad *yaml.LoadError) string {
	problem := strings.TrimSpace(bad.Message + " " + bad.ContextMsg)
	if strings.Contains(problem, "alias") || strings.Contains(bad.Message, "anchor") {
		problem += "; put a pattern that begins with * in quotes"
	}
	for _, pasted := range [...][2]string{
		{"\n\t", "indent with spaces, not tabs"}, {"\u00a0", "it holds a no-break space"}, {"```", noFence}, {`{\rtf`, saveAsUTF8},
	} {
		if bytes.Contains(text, []byte(pasted[0])) {
			problem += "; " + pasted[1]
		}
	}
	return problem
}

// Plain refuses a tree that uses YAML's means of saying one thing and meaning another, with the first line that does.
func Plain(node *yaml.Node) (line int, err error) {
	if node.Kind == yaml.AliasNode || node.Style&yaml.TaggedStyle != 0 || node.Anchor != "" {
		return node.Line, errNotPlain
	}
	for _, child := range node.Content {
		if line, err := Plain(child); err != nil {
			return line, err
		}
	}
	return 0, nil
}

// Pasted refuses text that a word processor or a web page has changed, so that it looks
// right and would match nothing. Text in straight quotes is taken as it is, if it can be seen.
func Pasted(node *yaml.Node) error {
	const orQuote = ", or put the whole in straight quotes if it is meant"
	text := node.Value
	if i := strings.IndexFunc(text, isUnseen); i >= 0 {
		c, _ := utf8.DecodeRuneInString(text[i:])
		return fmt.Errorf("%.64q holds the invisible character %U; type it again", text, c)
	}
	if node.Style != 0 {
		return nil
	}
	if c, _ := utf8.DecodeRuneInString(text); isCurly(c) {
		return fmt.Errorf(`%.64q begins with a curly quote, which YAML keeps as text; type a straight "%s`, text, orQuote)
	}
	for word := range strings.FieldsSeq(text) {
		if c, size := utf8.DecodeRuneInString(word); size < len(word) && (c == '–' || c == '—') {
			return fmt.Errorf("%.64q begins with a long dash; type - or --%s", word, orQuote)
		}
	}
	return nil
}

func isCurly(c rune) bool { return c >= '‘' && c <= '‟' || c == '«' || c == '»' }

// isUnseen leaves out the joiners, which are part of some scripts' spelling.
func isUnseen(c rune) bool {
	switch c {
	case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff':
		return true
	}
	return c >= '\u202a' && c <= '\u202e' || c >= '\u2066' && c <= '\u2069'
}

// Hidden reports whether a reader could miss a character, or take it for a plain space. What makes an emoji of a symbol is let be.
func Hidden(c rune) bool {
	return !unicode.IsPrint(c) || c == '\u2800' || c != '\ufe0f' && unicode.In(c, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
