package intake

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
)

// Erasure prepares the Action that orders some Events erased.
func Erasure(actor string, ranges []kernel.Range, note string) Prepared {
	pairs := make([]kernel.Value, len(ranges))
	for i, r := range ranges {
		pairs[i] = kernel.Of([]int64{r.First, r.Last})
	}
	note, _ = redact.Text(note)
	return own(actor, kernel.EraseKind, kernel.Map("events", pairs, "note", note))
}

// Mentions finds names in Events: as whole words, in any letter case, and also as a URL or a key of State escapes them.
type Mentions struct{ spellings []string }

// Mention returns the Mentions of those names that are not empty.
func Mention(names ...string) *Mentions {
	m := new(Mentions)
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		for _, form := range []string{norm.NFC.String(name), norm.NFD.String(name)} {
			for _, spelling := range []string{form, url.QueryEscape(form), url.PathEscape(form), kernel.Key(form)} {
				if spelling = strings.ToLower(spelling); !slices.Contains(m.spellings, spelling) {
					m.spellings = append(m.spellings, spelling)
				}
			}
		}
	}
	return m
}

// InText reports whether a text names one.
func (m *Mentions) InText(text string) bool {
	if m.spellings == nil {
		return false
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc(m.spellings, func(name string) bool {
		for from := 0; ; from++ {
			i := strings.Index(text[from:], name)
			if from += i; i < 0 {
				return false
			}
			// After an escape such as %20, a word begins.
			before, after := text[:from], text[from+len(name):]
			if (!joined(before, name) || from >= 3 && before[from-3] == '%') && !joined(name, after) {
				return true
			}
		}
	})
}

// joined reports whether two texts meet in the middle of a word. Scripts that put no spaces between words have no middle.
func joined(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	inWord := func(c rune) bool { return unicode.In(c, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) }
	return inWord(last) && inWord(first)
}

func (m *Mentions) inValue(v kernel.Value) bool {
	for key, entry := range v.Entries() {
		if m.InText(key) || m.inValue(entry) {
			return true
		}
	}
	for _, item := range v.Items() {
		if m.inValue(item) {
			return true
		}
	}
	return v.Type() == kernel.StringType && m.InText(v.Text()) || v.Type() == kernel.IntType && m.isNumber(v)
}

// isNumber finds a customer's number that a tool takes as an integer.
func (m *Mentions) isNumber(v kernel.Value) bool {
	return slices.ContainsFunc(m.spellings, func(name string) bool { return name[0] >= '0' && name[0] <= '9' && name == v.String() })
}

// InBody reports whether an Event's Action or Verdicts name one.
func (m *Mentions) InBody(e *kernel.Event) bool {
	a := &e.Action
	return m.spellings != nil && (slices.ContainsFunc([]string{a.ID, a.Actor, a.Principal.Name, a.Kind}, m.InText) ||
		slices.ContainsFunc([]kernel.Value{a.Args, a.Found, a.Labels}, m.inValue) ||
		slices.ContainsFunc(e.Verdicts, func(v kernel.Verdict) bool { return m.inValue(v.Params) }))
}

// InChange reports whether a change of State names one.
func (m *Mentions) InChange(c kernel.Change) bool {
	return m.spellings != nil && (m.InText(c.Key) || m.inValue(c.Value))
}
