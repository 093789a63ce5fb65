package intake

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/kernel"
)

// shortestSecret keeps a "secret" such as 1 from blotting out every word that holds it.
const shortestSecret = 4

// secrets are those found in one proposal's arguments. Findings repeat pieces
// of the arguments without the surroundings that gave a secret away.
type secrets struct {
	found    []string
	replacer *strings.Replacer
}

// redactArgs returns the arguments without their secrets, which it remembers.
func (s *secrets) redactArgs(v kernel.Value) kernel.Value {
	clean := v
	for key, arg := range v.Entries() {
		if text, found := redact.Text(arg.Text()); found != nil {
			clean = clean.With(key, text)
			s.found = append(s.found, slices.DeleteFunc(found, func(secret string) bool { return len(secret) < shortestSecret })...)
		}
	}
	if s.found == nil {
		return clean
	}
	// Longest first, so that a secret that holds another is replaced whole.
	slices.SortFunc(s.found, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range s.found {
		pairs = append(pairs, secret, redact.Mark)
	}
	s.replacer = strings.NewReplacer(pairs...)
	return clean
}

// hide replaces the proposal's secrets wherever they are in the text.
func (s *secrets) hide(text string) string {
	if s.replacer == nil {
		return text
	}
	return s.replacer.Replace(text)
}

// clean hides the proposal's secrets, and any others that the text gives away.
func (s *secrets) clean(text string) string {
	text, _ = redact.Text(text)
	return s.hide(text)
}
