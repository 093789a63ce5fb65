package textfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func says(t *testing.T, input string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%.40q: got %v, want %q", input, err, want)
	}
}

func TestEachEncodingGivesTheSameTextOrTheLineThatIsNone(t *testing.T) {
	const text = "one\r\ncafé 😀\n"
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
		return encoded
	}
	for data, want := range map[string]string{
		text: "", "\ufeff" + text: "", wide(unicode.LittleEndian, unicode.UseBOM): "", wide(unicode.BigEndian, unicode.UseBOM): "",
		wide(unicode.LittleEndian, unicode.IgnoreBOM): "line 1 is not text in UTF-8",
		"one\r\ncaf\xe9\n":                            "line 2 is not text in UTF-8",
		"PK\x03\x04\x14\x00":                          "export the file as plain text",
	} {
		got, err := Decode([]byte(data))
		if says(t, data, err, want); err == nil && string(got) != text {
			t.Errorf("%q gives %q", data, got)
		}
	}
}

func TestAFileOrAStreamMayFillItsLimit(t *testing.T) {
	const limit = 1 << 20
	for size, want := range map[int]string{limit: "", limit + 1: "it is larger than 1 MiB"} {
		name, data := filepath.Join(t.TempDir(), "f"), bytes.Repeat([]byte("a"), size)
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := ReadFile(name, limit)
		says(t, "a file", err, want)
		stream, err := Read(bytes.NewReader(data), limit)
		if says(t, "a stream", err, want); err == nil && (!bytes.Equal(file, data) || !bytes.Equal(stream, data)) {
			t.Errorf("of %d bytes, got %d and %d", size, len(file), len(stream))
		}
	}
	_, err := ReadBytes("/dev/zero", limit)
	says(t, "no end", err, "/dev/zero: it is larger than 1 MiB")
}

func TestJSONIsRefusedWithLineAndCause(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	list := func(n int) string { return "[" + strings.Repeat("0,", n-2) + "0]" }
	for text, want := range map[string]string{
		nested(maxDepth): "", nested(maxDepth + 1): "nests deeper than 64",
		list(100): "", list(101): "more than 100 keys and values",
		" \n":              "it is empty",
		`{"a": [1`:         "cut off",
		"{}\n{}":           "line 2: more follows",
		"{\n“a”: 1}":       `line 2 is not valid JSON: invalid character '“' at start of value; JSON's only quote is the straight "`,
		"[1,\n]":           "take out a comma",
		"// a\n{}":         "no comments",
		"```json\n{}":      "Markdown fence",
		`{"a": 1, "a": 2}`: `the key "a" is given twice`,
		"[\"caf\xe9\"]":    "in UTF-8",
	} {
		says(t, text, CheckJSON([]byte(text), 100), want)
	}
}

func TestYAMLIsOnePlainDocument(t *testing.T) {
	nested := func(n int) string { return "a: " + strings.Repeat("[", n) + strings.Repeat("]", n) }
	for text, want := range map[string]string{
		nested(maxDepth): "", nested(maxDepth + 1): "f:1: not valid YAML: exceeded max depth of 64",
		"---\na: 1\n---\n": "",
		"a: 1\n---\nb: 2":  "f:3: a second document",
		"a: 1\n&k b: 2":    "f:2: anchors",
		"a: [!!str b]":     "f:1: anchors",
		"a:\n\tb: 1":       "indent with spaces",
	} {
		_, err := ParseYAML("f", []byte(text), "file", "a: 1")
		says(t, text, err, want)
	}
}

func TestPastedText(t *testing.T) {
	for value, want := range map[string]string{
		"“notes”": "curly quote", "‘notes’": "curly quote", "git push –force": "long dash", "a\u200bb": "U+200B", "'a\u200bb'": "U+200B",
		`"“notes”"`: "", "it’s – as they say—fine": "", "a\u200db": "",
	} {
		root, err := ParseYAML("f", []byte("a: "+value), "file", "")
		if err != nil {
			t.Fatal(err)
		}
		says(t, value, Pasted(root.Content[1]), want)
	}
}
