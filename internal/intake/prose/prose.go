// Package prose measures a passage of a story, scans it for terms, and finds it
// again in a manuscript. Clauses HN6 to HN8 of docs/spec/chronicle-narrative.md specify it.
package prose

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// openingSize is too much to guess, and little enough to hash at every word of a manuscript.
const openingSize = 48

// Print is what is kept of a passage, and is enough to find it by.
type Print struct {
	Digest, Opening string
	Size            int64
}

// Measure returns a passage's Print, and its length in words.
func Measure(text string) (Print, int64) {
	text = clean(text)
	p := plain(text, func(int, int) {})
	sum := sha256.Sum256(p)
	return Print{digestOf(sum[:]), openingOf(p), int64(len(p))}, countWords(text)
}

func digestOf(sum []byte) string { return "sha256:" + hex.EncodeToString(sum) }

func openingOf(p []byte) string {
	sum := sha256.Sum256(p[:min(len(p), openingSize)])
	return hex.EncodeToString(sum[:8])
}

// clean is the first two steps of HN6. It keeps every line.
func clean(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '#', r == '>':
			return ' '
		case r == '*', r == '_', r == '\\', r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, text))
}

// plain is the rest of HN6. It tells of each piece that it writes: its size, and where it is in the text.
func plain(text string, wrote func(size, from int)) []byte {
	out := make([]byte, 0, len(text))
	var last rune
	gap := false
	for i, r := range text {
		before := len(out)
		switch {
		case unicode.IsSpace(r):
			gap = true
			continue
		case r == '‘', r == '’', r == '‚', r == '‛':
			out = append(out, '\'')
		case r == '“', r == '”', r == '„', r == '‟':
			out = append(out, '"')
		case r == '…':
			out = append(out, "..."...)
		case isDash(r):
			if gap || !isDash(last) {
				out = append(out, '-')
			}
		case gap && classOf(last) == spaced && classOf(r) == spaced:
			out = utf8.AppendRune(append(out, ' '), r)
		default:
			out = utf8.AppendRune(out, r)
		}
		wrote(len(out)-before, i)
		last, gap = r, false
	}
	return out
}

func isDash(r rune) bool { return r == '-' || '\u2010' <= r && r <= '\u2015' }
