package cases

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/agentvector/agentvector/internal/intake/textfile"
	"github.com/agentvector/agentvector/kernel"
)

const noBlock = "invariants: # mine\n  i: {never: block}\n"

func contents(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	check(t, err)
	return string(text)
}

// save hunts for the one break, and saves it.
func save(t *testing.T, f *File) (added bool, err error) {
	_, added, err = f.Save(t.Context(), hunt(t, f, 1, 100).Findings[0].Break)
	return added, err
}

func TestSaveOnlyAddsLines(t *testing.T) {
	entry := func(indent, name string) string {
		return indent + name + ":\n" + indent + "  keeps: i\n" + indent + "  steps:\n" + indent + "    - {kind: block, args: {to: to-1}}\n"
	}
	const name, steps = "found by fuzz, i", ": [{kind: think, args: {tokens: 1}, expect: allow}]\n"
	encodings := map[string]func(string) string{
		"plain": func(text string) string { return text },
		"BOM":   func(text string) string { return "\ufeff" + text },
		"CRLF":  strings.NewReplacer("\n", "\r\n").Replace,
		"UTF-16": func(text string) string {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return text
		},
	}
	p := policyOf(t, lax)
	for before, after := range map[string]string{
		noBlock:                         noBlock + "\ncases:\n" + entry("  ", name),
		noBlock + "# é":                 noBlock + "# é\n\ncases:\n" + entry("  ", name),
		"cases: # none yet\n" + noBlock: "cases: # none yet\n" + entry("  ", name) + noBlock,
		noBlock + "cases:\n    # first\n    c" + steps: noBlock + "cases:\n" + entry("    ", name) + "\n    # first\n    c" + steps,
		noBlock + "cases:\n  " + name + steps:          noBlock + "cases:\n" + entry("  ", name+" (2)") + "\n  " + name + steps,
	} {
		for how, encode := range encodings {
			f := fileOf(t, p, encode(before))
			for _, want := range []bool{true, false} {
				added, err := save(t, f)
				// Whatever it was in, it is written in UTF-8.
				text, _ := textfile.Decode([]byte(encode(after)))
				if got := contents(t, f.Name); err != nil || added != want || got != string(text) {
					t.Errorf("%s: added is %v with the error %v, and the file is\n%q, want\n%q", how, added, err, got, text)
				}
			}
		}
	}
}

func TestSaveLeavesAFileThatItCannotAddTo(t *testing.T) {
	p := policyOf(t, lax)
	for _, text := range []string{noBlock + "cases: {}\n", `{"invariants": {"i": {"never": "block"}}}`, noBlock + "...\n"} {
		f := fileOf(t, p, text)
		if _, err := save(t, f); err == nil || contents(t, f.Name) != text {
			t.Errorf("%q: the error is %v, and the file is now %q", text, err, contents(t, f.Name))
		}
	}
}

func TestSaveKeepsALinkAndAMode(t *testing.T) {
	f := fileOf(t, policyOf(t, lax), noBlock)
	target := f.Name
	check(t, os.Chmod(target, 0o640))
	f.Name += ".link"
	check(t, os.Symlink(target, f.Name))
	_, err := save(t, f)
	check(t, err)
	if info, err := os.Stat(target); err != nil || info.Mode() != 0o640 || !strings.Contains(contents(t, target), "keeps: i") {
		t.Errorf("the target is %v, with the error %v, and holds %q", info, err, contents(t, target))
	}
}

func TestAnyTextIsWrittenSoThatItReadsBack(t *testing.T) {
	p := policyOf(t, lax)
	f := fileOf(t, p, "invariants: {'a: #b': {never: pay}}")
	for _, text := range []string{"", "null", "~", "a, b: {c}", "*x", " # y", "one\n\ntwo\n", "\x1b[2J", "\u2028", "010"} {
		s := p.step(who{"null", []string{"x, y"}}, "pay", kernel.Map("to", "a", "amount", 1, "note", text))
		entry, err := f.YAML(&Case{Name: "c", keeps: f.Invariants[0], steps: []step{s}})
		check(t, err)
		saved, err := insert("f", []byte(contents(t, f.Name)), entry)
		check(t, err)
		if back := fileOf(t, p, string(saved)).Cases[0].steps[0]; back.args != s.args || !back.is(s.who) {
			t.Errorf("%q reads back as %v %s, from\n%s", text, back.who, back.args, saved)
		}
	}
}
