package redact

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is Text for a shell command. It also looks at the words as a program
// would get them, so no way of quoting hides a secret. And a secret never
// reaches into the next word, which would hide code from the Steward.
func Command(command string) (clean string, secrets []string) {
	spans := find(command, tokens, labelled)
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return blot(command, spans)
	}
	u := unquoted{source: command}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			u.call(node.Assigns, node.Args)
		case *syntax.DeclClause:
			u.call(node.Args, nil)
		}
	}
	spans = append(spans, u.secrets()...)
	confine(spans, file)
	return blot(command, spans)
}

// confine ends each span within the innermost word in which it begins.
func confine(spans []span, file *syntax.File) {
	slices.SortFunc(spans, func(a, b span) int { return a[0] - b[0] })
	for node := range syntax.Preorder(file) {
		if word, ok := node.(*syntax.Word); ok {
			i, _ := slices.BinarySearchFunc(spans, offset(word.Pos()), func(s span, at int) int { return s[0] - at })
			for ; i < len(spans) && spans[i][0] < offset(word.End()); i++ {
				spans[i][1] = min(spans[i][1], offset(word.End()))
			}
		}
	}
}

func offset(p syntax.Pos) int { return int(p.Offset()) }

// unquoted is a command's calls, one to a line, with their quotes taken out.
type unquoted struct {
	source string
	text   []byte
	from   []int // each byte's offset in the source, or -1 for one that only separates
}

func (u *unquoted) call(assigns []*syntax.Assign, words []*syntax.Word) {
	for _, assign := range assigns {
		if assign.Name != nil && assign.Value != nil {
			u.copy(offset(assign.Pos()), offset(assign.Value.Pos()), false)
			u.parts(assign.Value.Parts)
			u.separate(' ')
		}
	}
	for _, word := range words {
		u.parts(word.Parts)
		u.separate(' ')
	}
	u.separate('\n')
}

func (u *unquoted) parts(parts []syntax.WordPart) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			u.copy(offset(part.Pos()), offset(part.End()), true)
		case *syntax.SglQuoted:
			u.copy(offset(part.Right)-len(part.Value), offset(part.Right), false)
		case *syntax.DblQuoted:
			u.parts(part.Parts)
		default:
			u.separate('\n') // an expansion is code, and ends a secret
		}
	}
}

func (u *unquoted) copy(start, end int, escapes bool) {
	for at, end := max(start, 0), min(end, len(u.source)); at < end; at++ {
		if escapes && u.source[at] == '\\' && at+1 < end {
			if at++; u.source[at] == '\n' {
				continue
			}
		}
		u.text, u.from = append(u.text, u.source[at]), append(u.from, at)
	}
}

func (u *unquoted) separate(with byte) { u.text, u.from = append(u.text, with), append(u.from, -1) }

// secrets returns where in the source the secrets of the unquoted text are.
func (u *unquoted) secrets() (spans []span) {
	hits := find(string(u.text), tokens, labelled)
	slices.SortFunc(hits, func(a, b span) int { return a[0] - b[0] })
	done := 0
	for _, hit := range hits {
		start, end := hit[0], hit[0]
		if hit[1] <= done || u.from[start] < 0 {
			continue
		}
		whole := hit[1] < len(u.text) && blank(u.text[hit[1]]) && u.isValue(start, done)
		for end < len(u.text) && u.from[end] >= 0 && (whole || end < hit[1]) {
			end++
		}
		spans, done = append(spans, span{u.from[start], u.from[end-1] + 1}), end
	}
	return spans
}

// isValue reports whether a place begins a word, or follows --option= or an
// assignment's NAME=. Then the secret is all the rest of the word, spaces
// included. It looks back no further than floor.
func (u *unquoted) isValue(at, floor int) bool {
	word := at
	for word > floor && u.from[word-1] >= 0 && !blank(u.text[word-1]) {
		word--
	}
	if word > 0 && u.from[word-1] >= 0 {
		return false
	}
	// A NAME= inside quotes may begin a script for sh -c.
	quoted := u.from[word] > 0 && strings.ContainsRune(`'"`, rune(u.source[u.from[word]-1]))
	return word == at || u.text[word] == '-' || !quoted
}

func blank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }
