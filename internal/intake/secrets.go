package intake

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// shortestSecret keeps a "secret" such as 1 from blotting out every word that holds it.
	shortestSecret = 4
	// maxCleaned bounds the work when many hazards each quote one long statement.
	maxCleaned = 4 * MaxText
)

// secrets are those found in one proposal's arguments. Findings repeat pieces
// of the arguments without the surroundings that gave a secret away.
type secrets struct {
	whole map[string]bool // unquoted
	// all replaces every secret, and words only those that are a single word.
	all, words *strings.Replacer
	cleaned    int // bytes of code
}

// unquote brings a secret as it was typed and as the shell passes it on to one spelling.
var unquote = strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace

// redactArgs returns the arguments without their secrets, which it remembers.
func (s *secrets) redactArgs(v kernel.Value) kernel.Value {
	clean := v
	var found []string
	for key, arg := range v.Entries() {
		blot := redact.Text
		if key == "command" {
			blot = redact.Command
		}
		if text, secrets := blot(arg.Text()); secrets != nil {
			clean, found = clean.With(key, text), append(found, secrets...)
		}
	}
	if found == nil {
		return clean
	}
	// Longest first, so that a secret that holds another is replaced whole.
	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
	s.whole = map[string]bool{}
	var all, words []string
	for _, secret := range found {
		s.whole[unquote(secret)] = true
		if len(unquote(secret)) < shortestSecret {
			continue
		}
		pairs := []string{secret, redact.Mark, unquote(secret), redact.Mark}
		if all = append(all, pairs...); !strings.ContainsAny(secret, " \t") {
			words = append(words, pairs...)
		}
	}
	s.all, s.words = strings.NewReplacer(all...), strings.NewReplacer(words...)
	return clean
}

// hide replaces the proposal's secrets wherever they are in the text.
func (s *secrets) hide(text string) string {
	if s.all == nil {
		return text
	}
	return s.all.Replace(text)
}

// holds reports whether a word, as the shell passes it on, has one of the secrets in it.
func (s *secrets) holds(word string) bool {
	if s.all == nil {
		return false
	}
	word = unquote(word)
	return s.whole[word] || s.hide(word) != word
}

// cleanCode redacts a piece of the command. Calling a whole statement a secret
// elsewhere does not hide it here.
func (s *secrets) cleanCode(code string) string {
	if s.cleaned += len(code); s.cleaned > maxCleaned {
		return "…"
	}
	if code, _ = redact.Command(code); s.words != nil {
		code = s.words.Replace(code)
	}
	return code
}
