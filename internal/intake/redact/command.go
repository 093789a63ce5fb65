package redact

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is Text for a shell command, where a secret is part of one word. It
// never reaches into the next, which would hide code from the Steward, and it
// runs on where quoted pieces are joined, as in 'pass'"word".
func Command(command string) (clean string, secrets []string) {
	spans := find(command, tokens, labelled)
	if spans == nil {
		return command, nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return blot(command, spans)
	}
	slices.SortFunc(spans, func(a, b span) int { return a[0] - b[0] })
	// The walk meets a word before those inside it, so the innermost is noted last.
	words := make([]*syntax.Word, len(spans))
	for node := range syntax.Preorder(file) {
		if word, ok := node.(*syntax.Word); ok {
			i, _ := slices.BinarySearchFunc(spans, offset(word.Pos()), func(s span, at int) int { return s[0] - at })
			for ; i < len(spans) && spans[i][0] < offset(word.End()); i++ {
				words[i] = word
			}
		}
	}
	for i, word := range words {
		if word != nil {
			spans[i][1] = min(joined(word, min(spans[i][1], offset(word.End()))), len(command))
		}
	}
	return blot(command, spans)
}

func offset(p syntax.Pos) int { return int(p.Offset()) }

// joined moves the end of a secret over the plain pieces of its word that follow without a break.
func joined(word *syntax.Word, end int) int {
	for i, part := range word.Parts[1:] {
		// A closing quote may lie between.
		_, bare := word.Parts[i].(*syntax.Lit)
		if gap := offset(part.Pos()) - end; plain(part) && (gap == 0 || gap == 1 && !bare) {
			end = offset(part.End())
		}
	}
	return end
}

func plain(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit, *syntax.SglQuoted:
		return true
	case *syntax.DblQuoted:
		return !slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool { return !plain(inner) })
	}
	return false
}
