package cli

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector/internal/intake/textfile"
)

// Clean spells out whatever a terminal would obey or hide, so that an agent's
// text cannot redraw the screen or pose as another line.
func Clean(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' }) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if textfile.Hidden(c) {
			quoted := strconv.QuoteRuneToASCII(c)
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// CleanJSON escapes the controls and reordering marks that JSON lets through, and a terminal would obey.
func CleanJSON(text string) string {
	hidden := func(c rune) bool { return c >= 0x7f && c <= 0xffff && !unicode.IsGraphic(c) }
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if hidden(c) {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// Quote makes one word of a name, for a command that the reader may paste into a shell.
func Quote(word string) string {
	quoted, _ := syntax.Quote(word, syntax.LangBash) // fails only for a NUL, which no name has
	return quoted
}

// Cut shortens text to some characters.
func Cut(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// Count writes a number with its noun, in the plural if need be.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Thousands sets those of a whole number apart.
func Thousands(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
