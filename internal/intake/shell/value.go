package shell

import (
	"slices"
	"strings"
)

// A value, be it a word, a variable or a program's output, is a string in which
// holes stand for the parts that are not known. A hole is four bytes: NUL, which
// no shell value can hold, a kind, and a number. The last three are never ASCII,
// so joining values, and cutting them at "/" or "=", needs no special care.
const (
	holeSize = 4
	maxHoles = 1 << 14

	anything   = "\x00\x80\x80\x80" // any text
	several    = "\x00\x81\x80\x80" // any text, as any number of words
	inherited  = "\x00\x82\x80\x80" // a variable from before the command
	secret     = "\x00\x83\x80\x80" // the same, with a secret's name
	searchPath = "\x00\x84\x80\x80" // the same, for PATH and its kin
	inflated   = "\x00\x80"         // what a compressed file holds; numbered from 1, and to all but tar any text
	content    = "\x00\x85"         // what a file holds; numbered

	digits   = "\x00\x86\x80\x80" // a number
	governor = "\x00\x87\x80\x80" // the process id of av
	label    = "\x00\x88\x80\x80" // a plain name, such as a commit's, or nothing
	job      = "\x00\x8a\x80\x80" // the process id of something that the command started
	member   = "\x00\x89"         // one path of a pathSet; numbered
)

// Lines whose first field is known, as in those of grep -n, wc and git log --oneline.
const (
	numberAndColon = digits + ":" + anything + "\n"
	nameAndSpace   = label + " " + anything + "\n"
	numberAndSpace = digits + " " + anything + "\n"
)

func known(value string) bool { return !strings.Contains(value, "\x00") }

// wild reports whether part of a value may be any text at all.
func wild(value string) bool {
	for {
		_, rest, found := strings.Cut(value, "\x00")
		if !found {
			return false
		}
		if rest == "" || rest[0] < digits[1] {
			return true
		}
		value = rest
	}
}

// plural reports whether a word may stand for no word, or for many.
func plural(word string) bool {
	return strings.Contains(word, several) || strings.Contains(word, member)
}

// mayBeOption reports whether a word that does not begin with a dash still could.
func mayBeOption(word string) bool {
	return strings.Contains(word, several) || len(word) >= holeSize && word[0] == 0 && wild(word[:holeSize])
}

// prefix is the known text before the first hole.
func prefix(value string) string {
	before, _, _ := strings.Cut(value, "\x00")
	return before
}

// fill replaces each hole.
func fill(value string, with func(hole string) string) string {
	if known(value) {
		return value
	}
	var filled strings.Builder
	for {
		at := strings.IndexByte(value, 0)
		if at < 0 || at+holeSize > len(value) {
			return filled.String() + prefix(value)
		}
		filled.WriteString(value[:at])
		filled.WriteString(with(value[at : at+holeSize]))
		value = value[at+holeSize:]
	}
}

// sample gives numbers and plain names a value, for text in which they change nothing.
func sample(value string) string {
	return fill(value, func(hole string) string {
		if oneOf(hole, digits, label, governor, job) {
			return "0"
		}
		return hole
	})
}

// blur is what is left of values after an operation that is not followed.
func blur(values ...string) string {
	if slices.ContainsFunc(values, func(v string) bool { return strings.Contains(v, secret) }) {
		return secret
	}
	return anything
}

// bounded forgets a value that has grown too long.
func bounded(value string) string {
	if len(value) > maxCommand {
		return blur(value)
	}
	return value
}

func numbered(kind string, n int) string {
	if n >= maxHoles {
		return anything
	}
	return kind + string([]byte{0x80 | byte(n>>7), 0x80 | byte(n&0x7f)})
}

// numberOf returns the number of a value that is exactly one hole of this kind.
func numberOf(value, kind string) (int, bool) {
	if len(value) != holeSize || !strings.HasPrefix(value, kind) {
		return 0, false
	}
	return int(value[2]&0x7f)<<7 | int(value[3]&0x7f), true
}

// numeric reports whether a value is a whole number, known or not.
func numeric(value string) bool {
	value = strings.TrimPrefix(strings.ReplaceAll(strings.ReplaceAll(value, job, "0"), digits, "0"), "-")
	return value != "" && strings.Trim(value, "0123456789") == ""
}

func oneOf(word string, choices ...string) bool { return slices.Contains(choices, word) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func among(char byte, chars string) bool { return strings.IndexByte(chars, char) >= 0 }

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
