package toolcall

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits a name such as readFile or read_file into lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Has reports whether a name has one of some words, which spaces separate.
func Has(name, words string) bool {
	list := strings.Fields(words)
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(list, word) })
}

// endsIn is Has for the last word alone, which may be a plural.
func endsIn(name, words string) bool {
	all := Words(name)
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	// A tool that ignores case takes cOmmand, and even ſcript, for its own.
	whole := strings.ToLower(strings.ToUpper(name))
	return Has(last+" "+strings.TrimSuffix(last, "s")+" "+whole[strings.LastIndexAny(whole, "_- .")+1:], words)
}

// IsPath reports whether an argument is named like a file or a directory.
func IsPath(key string) bool {
	return endsIn(key, "path file filename filepath pathname dir dirname directory directories folder") ||
		Has(key, "file dir directory folder") && endsIn(key, "name")
}

// IsOutput reports whether an argument is named like a place that a tool writes to.
func IsOutput(key string) bool { return Has(key, "out output outfile destination dest dst save") }

// IsURL reports whether an argument is named like an address on the web.
func IsURL(key string) bool { return endsIn(key, "url href endpoint") }

// IsCommand reports whether an argument is named like a shell command.
func IsCommand(key string) bool {
	return endsIn(key, "command cmd cmdline commandline script shell argv") || Has(key, "command") && endsIn(key, "line")
}

func isProse(key string) bool {
	return endsIn(key, "content text string body message description title prompt query pattern regex selector")
}

// Reads reports whether a tool is named like one that changes nothing.
func Reads(tool string) bool {
	return Has(tool, "read get list ls search find grep glob view show cat stat info tree describe query inspect status diff log") &&
		!Has(tool, "and or then write edit create update set put add append insert replace patch apply save move rename copy delete remove "+
			"run exec execute download upload export send fix clear reset")
}
