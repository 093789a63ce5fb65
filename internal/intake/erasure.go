package intake

import (
	"net/url"
	"regexp"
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
type Mentions struct {
	spellings []string
	partial   bool
}

// Partial returns the Mentions that also finds a name inside a longer word, unless it is so short that it would be everywhere.
func (m *Mentions) Partial() *Mentions {
	return &Mentions{slices.DeleteFunc(slices.Clone(m.spellings), func(name string) bool { return len(name) < 5 }), true}
}

// Mention returns the Mentions of those names that are not empty.
func Mention(names ...string) *Mentions {
	m := new(Mentions)
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		for _, form := range []string{norm.NFC.String(name), norm.NFD.String(name)} {
			for _, spelling := range []string{form, url.QueryEscape(form), url.QueryEscape(url.QueryEscape(form)), url.PathEscape(form), kernel.Key(form)} {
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
			if m.partial || standsAlone(text[:from], name, text[from+len(name):]) {
				return true
			}
		}
	})
}

// escape ends a text in a separator that is spelt with letters or digits.
var escape = regexp.MustCompile(`(%(25)?[0-9a-f]{2}|\\[nrt]|\\x[0-9a-f]{2}|\\u[0-9a-f]{4})$`)

func standsAlone(before, name, after string) bool {
	if escape.MatchString(before[max(len(before)-6, 0):]) {
		before = ""
	}
	// Punctuation is part of an e-mail address: mary.ada@example.com is not ada@example.com.
	if strings.Contains(name, "@") || strings.Contains(name, "%40") || strings.Contains(name, "%2540") {
		if n := len(before); n > 0 && strings.IndexByte("._-+", before[n-1]) >= 0 {
			before = before[:n-1]
		}
		if after != "" && strings.IndexByte(".-", after[0]) >= 0 {
			after = after[1:]
		}
	}
	return !joined(before, name) && !joined(name, after)
}

// joined reports whether two texts meet in the middle of a word. Scripts that put no spaces between words have no middle.
func joined(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	inWord := func(c rune) bool { return unicode.In(c, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) }
	return inWord(last) && inWord(first)
}

// inValue passes over the keys of as many outer levels as a Shape or a Law has named.
func (m *Mentions) inValue(v kernel.Value, named int) bool {
	for key, entry := range v.Entries() {
		if named <= 0 && m.InText(key) || m.inValue(entry, named-1) {
			return true
		}
	}
	for _, item := range v.Items() {
		if m.inValue(item, named) {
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
	return len(m.spellings) > 0 && (slices.ContainsFunc([]string{a.ID, a.Actor, a.Principal.Name}, m.InText) ||
		m.inValue(a.Args, 1) || m.inValue(a.Found, kernel.MaxDepth) || m.inValue(a.Labels, 0) ||
		slices.ContainsFunc(e.Verdicts, func(v kernel.Verdict) bool { return m.inValue(v.Params, 1) }))
}

// InChange reports whether a change of State names one.
func (m *Mentions) InChange(c kernel.Change) bool {
	return m.spellings != nil && (m.InText(c.Key) || m.inValue(c.Value, 1))
}
