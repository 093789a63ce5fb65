// Package redact takes secrets out of text before anything is stored.
package redact

import (
	"slices"
	"strings"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// Text replaces every secret that its shape or its surroundings give away, and
// also returns those secrets.
func Text(text string) (clean string, secrets []string) {
	return apply(text, tokens, labelled)
}

// Tokens replaces only what is a secret by its shape alone. It is for paths and
// hosts, which decisions rest on: no neighbouring word can make it hide a name.
func Tokens(text string) string {
	clean, _ := apply(text, tokens)
	return clean
}

func apply(text string, sets ...[]*rule) (clean string, secrets []string) {
	lower := strings.ToLower(text)
	has := pairsOf(lower)
	var spans [][2]int
	for _, rules := range sets {
		for _, r := range rules {
			if r.hinted(lower, has) {
				spans = append(spans, r.find(text)...)
			}
		}
	}
	if spans == nil {
		return text, nil
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	var out strings.Builder
	done := 0
	for i, span := range spans {
		secrets = append(secrets, text[span[0]:span[1]])
		if i == 0 || span[0] > done {
			out.WriteString(text[done:span[0]] + Mark)
		}
		done = max(done, span[1])
	}
	return out.String() + text[done:], secrets
}

// find returns where the rule's secrets are: each is the last group that matched.
func (r *rule) find(text string) (spans [][2]int) {
	for _, m := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		for m[len(m)-1] < 0 {
			m = m[:len(m)-2]
		}
		start, end := m[len(m)-2], m[len(m)-1]
		if secret := text[start:end]; secret != "" && !harmless(secret) {
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}

// harmless spares a reference to a secret, which a Steward must be able to read
// because it may be code.
func harmless(value string) bool {
	if strings.Contains(value, "$(") && strings.Contains(value, ")") || strings.HasPrefix(value, "$(") || strings.HasPrefix(value, "`") {
		return true
	}
	name, reference := strings.CutPrefix(value, "$")
	return reference && strings.Trim(name, "{}_ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" || value == Mark
}
