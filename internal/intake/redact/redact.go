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
	spans := find(text, tokens, labelled)
	// In JSON, the n of a line's end would run into the word that begins the next.
	if (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && strings.Contains(text, `\`) {
		spans = append(spans, find(strings.NewReplacer(`\n`, " \n", `\r`, " \n", `\t`, "  ").Replace(text), tokens, labelled)...)
	}
	return blot(text, spans)
}

// Tokens replaces only what is a secret by its shape alone. It is for paths and
// hosts, which decisions rest on: no neighbouring word can make it hide a name.
func Tokens(text string) string {
	clean, _ := blot(text, find(text, tokens))
	return clean
}

// Labels reports whether the name of an argument says that it holds a secret.
func Labels(name string) bool {
	_, secrets := Text(strings.TrimSuffix(name, "s") + "=s3cr3tvalue " + name + "=s3cr3tvalue")
	return secrets != nil
}

// InName reports whether a name holds a secret. A name is refused and not
// redacted, or two would become one.
func InName(name string) bool {
	// In arn:aws:secretsmanager:…:secret:db, what follows "secret:" is only its name.
	if strings.HasPrefix(name, "arn:") {
		return Tokens(name) != name
	}
	_, secrets := Text(name)
	return secrets != nil
}

// span is where a secret begins and ends.
type span = [2]int

func find(text string, sets ...[]*rule) (spans []span) {
	lower := strings.ToLower(text)
	has := pairsOf(lower)
	for _, rules := range sets {
		for _, r := range rules {
			if r.hinted(lower, has) {
				spans = append(spans, r.find(text)...)
			}
		}
	}
	return spans
}

func blot(text string, spans []span) (clean string, secrets []string) {
	if spans == nil {
		return text, nil
	}
	slices.SortFunc(spans, func(a, b span) int { return a[0] - b[0] })
	var out strings.Builder
	done := 0
	for i, s := range spans {
		secrets = append(secrets, text[s[0]:s[1]])
		if i == 0 || s[0] > done {
			out.WriteString(text[done:s[0]] + Mark)
		}
		done = max(done, s[1])
	}
	return out.String() + text[done:], secrets
}

// find returns where the rule's secrets are: each is the last group that matched.
func (r *rule) find(text string) (spans []span) {
	for _, m := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		for m[len(m)-1] < 0 {
			m = m[:len(m)-2]
		}
		start, end := m[len(m)-2], m[len(m)-1]
		if secret := text[start:end]; secret != "" && !harmless(secret) {
			spans = append(spans, span{start, end})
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
	return reference && name != "" && strings.Trim(name, "{}_ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" || value == Mark
}
