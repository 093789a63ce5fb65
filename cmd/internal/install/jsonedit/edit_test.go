package jsonedit

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAddKeepsTheLayoutAndRemoveRestoresIt(t *testing.T) {
	for _, c := range [][2]string{
		{`{"a":1}`, `{"a":1, "k": [7]}`},
		{`{ "a": 1, }`, `{ "a": 1, "k": [7], }`},
		{"{\n\t\"a\": 1\n}\n", "{\n\t\"a\": 1,\n\t\"k\": [\n\t\t7\n\t]\n}\n"},
		{"\ufeff{\r\n \"a\": 1\r\n\r\n}", "\ufeff{\r\n \"a\": 1,\r\n \"k\": [\r\n  7\r\n ]\r\n\r\n}"},
		{"{\n  a: 'x' // why, } \n}", "{\n  a: 'x', // why, } \n  \"k\": [\n    7\n  ]\n}"},
		{"{\r\n  a: 1, // b\r\n  // c: 2,\r\n}", "{\r\n  a: 1, // b\r\n  // c: 2,\r\n  \"k\": [\r\n    7\r\n  ],\r\n}"},
		{"{ // none\n}", "{ // none\n  \"k\": [\n    7\n  ]\n}"},
		{"{\n  \"a\": 1 /* b */}", "{\n  \"a\": 1, /* b */\n  \"k\": [\n    7\n  ]}"},
	} {
		d, err := Parse(c[0], JSON5)
		if err != nil {
			t.Fatalf("%q: %v", c[0], err)
		}
		d.Add(d.Root, "k", []int{7})
		if got, err := d.Text(); got != c[1] || err != nil {
			t.Fatalf("added to %q: %q, %v; want %q", c[0], got, err, c[1])
		}
		d.Remove(d.Root.Get("k"))
		if got, err := d.Text(); got != c[0] || err != nil {
			t.Errorf("removed from %q: %q, %v", c[1], got, err)
		}
	}
}

func TestRemoveDrawsNothingIntoAComment(t *testing.T) {
	d, _ := Parse("{a: 1, // note\n b: 2, c: 3}", JSON5)
	d.Remove(d.Root.Get("b"))
	if diff := cmp.Diff(map[string]any{"a": 1.0, "c": 3.0}, d.Root.Value()); diff != "" {
		t.Error(diff)
	}
}

func TestJSON5(t *testing.T) {
	d, err := Parse("{$a: 'it\\'s \"\\x41\"\\\n!', b: +.5, b: [-1., null,], é: \"\\u00e9//\"}", JSON5)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]any{"$a": `it's "A"!`, "b": []any{-1.0, nil}, "é": "é//"}, d.Root.Value()); diff != "" {
		t.Error(diff)
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// a\n}":                       "line 2: a comment, which the host does not accept",
		"{\"a\": 1,\n}":                    "line 2: a comma before }, which the host does not accept",
		"{a: 1}":                           "line 1: a key in double quotes is expected",
		"{\"a\": 1\n\"b\": 2}":             "line 2: a comma or } is expected",
		`{"a": tru}`:                       "line 1: a value is expected",
		`{"a": [`:                          "line 1: the text ends too soon",
		`{} {}`:                            "line 1: there is more after the last }",
		`[]`:                               "it is not a JSON object",
		"\xff\xfe{\x00}\x00":               "it is in UTF-16, and must be in UTF-8",
		`{"a":` + strings.Repeat("[", 999): "line 1: it is nested more than 200 deep",
	} {
		if _, err := Parse(text, Strict); err == nil || err.Error() != want {
			t.Errorf("%.20q: %v, want %s", text, err, want)
		}
	}
}

func FuzzEdit(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,{"b":"\n"}]}`, "{a:'b', /* c */\r\n}", "{\n\t\"a\": 1 // b\n}",
		"{a: 1 // b\n\f\u00a0}", "{a: 1 /* https://b */}", "{a: 1 // b\r\n/* c */\r}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(text, Strict); err == nil && !json.Valid([]byte(strings.TrimPrefix(text, bom))) {
			t.Fatal("this is not JSON, and was taken for it")
		}
		d, err := Parse(text, JSON5)
		if err != nil || d.Blank(d.Root) != "" {
			return
		}
		d.Add(d.Root, "k", []int{7})
		if diff := cmp.Diff([]any{7.0}, d.Root.Get("k").Value()); diff != "" {
			t.Fatal(diff)
		}
		d.Remove(d.Root.Get("k"))
		if got, err := d.Text(); got != text || err != nil {
			t.Fatalf("got back %q, %v", got, err)
		}
	})
}
