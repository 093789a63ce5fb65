package intake

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
)

// Each line that is not blank is answered under its number, and one that is accepted means what encoding/json says.
func FuzzLines(f *testing.F) {
	f.Add(`{"id":"1","actor":"a","kind":"k","args":{"n":1e400,"l":[null,{"é":true}]},"labels":{"run":"7"}}` + "\r\n\n[]\n" +
		`{"at":"2027-01-31T09:00:00+01:00","principal":{"name":"s","roles":["steward"]}}`)
	f.Add(`{"actor":"a","Actor":"b"}` + "\n" + `{"kind":"a","kind":"b"} x`)
	f.Fuzz(func(t *testing.T, input string) {
		if !utf8.ValidString(input) || strings.HasPrefix(input, "\ufeff") {
			return // it may be in another encoding
		}
		var want, got []int
		texts := strings.Split(input, "\n")
		for i, text := range texts {
			if strings.TrimSpace(text) != "" {
				want = append(want, i+1)
			}
		}
		for line, err := range Lines(strings.NewReader(input)) {
			if errors.Is(err, errNotLines) && got == nil {
				return
			}
			if got = append(got, line.Number); err != nil || line.Err != nil {
				continue
			}
			var standard Proposal
			dec := json.NewDecoder(strings.NewReader(texts[line.Number-1]))
			dec.UseNumber()
			err := dec.Decode(&standard)
			if diff := cmp.Diff(standard, line.Proposal, cmpopts.EquateEmpty()); diff != "" || err != nil {
				t.Fatalf("line %d (%v): %s", line.Number, err, diff)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

// Words keeps each key, and plain text as it was typed. A list or map, written again as JSON, reads the same.
func FuzzWords(f *testing.F) {
	f.Add("order=A=1\nkinds=[read, 'a b', {x: 1.0}]\nnote=")
	f.Add("budget={tokens: 5k, money: $2}\nalias=[&a b]")
	f.Fuzz(func(t *testing.T, typed string) {
		words := strings.Split(typed, "\n")
		args, err := Words(words)
		if err != nil {
			return
		}
		for _, word := range words {
			key, text, _ := strings.Cut(word, "=")
			if args[key] == Typed(text) {
				continue
			}
			written, err := json.Marshal(args[key])
			if strings.IndexAny(text, "[{") != 0 || err != nil || len(args) != len(words) {
				t.Fatalf("%q gives %v (%v)", word, args, err)
			}
			// YAML refuses some characters that JSON leaves bare.
			if again, err := Words([]string{"x=" + string(written)}); err == nil && !strings.Contains(string(written), "\u0085") && !cmp.Equal(args[key], again["x"]) {
				t.Fatalf("%q: %s", word, cmp.Diff(args[key], again["x"]))
			}
		}
	})
}

// everyType has an optional argument of each type of C3 that does not look at files.
const everyType = `
domain: custom
boundary: {}
tools:
  try:
    args:
      url: {type: url, optional: true}
      name: {type: name, optional: true, list: true}
      text: {type: text, optional: true}
      content: {type: content, optional: true}
      region: {type: region, optional: true}
      digest: {type: digest, optional: true}
      bool: {type: bool, optional: true}
      count: {type: count, optional: true}
      money: {type: money, optional: true, max: $5}
      number: {type: number, optional: true}
      duration: {type: duration, optional: true}
      label: {type: label, optional: true, list: true}
      position: {type: position, optional: true}
      point: {type: point, optional: true}
`

// C3 and C10: arguments that intake accepts are all kept, fit the kernel's table, and give an Event that reads back.
func FuzzToolArguments(f *testing.F) {
	f.Setenv("HOME", f.TempDir())
	resolved, err := policy.Load(policy.Source{Text: []byte(everyType), Workspace: f.TempDir()})
	if err != nil {
		f.Fatal(err)
	}
	state, err := kernel.NewState(domainlaws.Custom).Apply([]kernel.Change{{Key: kernel.PolicyKey, Value: resolved}})
	in, failure := New(resolved)
	if err != nil || failure != nil {
		f.Fatal(err, failure)
	}
	f.Add(`{"name":["a","é"],"text":"password=hunter2","content":"x","region":"us-ca","url":"https://u:pw@a.test/","bool":true}`)
	f.Add(`{"count":1e3,"money":"$2.50","number":-0.5,"duration":"1h","digest":"` + strings.Repeat("A", 64) + `"}`)
	f.Add(`{"label":[{"id":"1","tier":"open"}],"position":{"lat":47.4,"lon":-8.5,"height":"40 m"},"point":{"x":1,"y":2}}`)
	f.Fuzz(func(t *testing.T, args string) {
		p, err := ParseProposal([]byte(proposal("try", args)))
		if err != nil {
			return
		}
		prepared, err := in.Prepare(t.Context(), p)
		if err != nil {
			return
		}
		a := prepared.Action
		maps.DeleteFunc(p.Args, func(_ string, x any) bool { return x == nil })
		if diff := cmp.Diff(slices.Sorted(maps.Keys(p.Args)), slices.Sorted(maps.Keys(maps.Collect(a.Args.Entries())))); diff != "" {
			t.Fatal(diff)
		}
		a.Seq, a.Principal = 1, kernel.Principal{Name: a.Actor}
		_, e, record := kernel.Decide(state, kernel.Hash{}, a)
		if _, err := kernel.DecodeEvent(record); err != nil || strings.HasPrefix(e.Verdicts[0].Code, "kernel.") || e.Verdicts[0].Code == "tools.unexamined" {
			t.Fatalf("%s became %s, which gets %s (%v)", args, a.Args, e.Verdicts[0].Reason(), err)
		}
	})
}
