package toolcall

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentvector/agentvector/internal/intake/redact"
)

// secret is a text that only its place in the input gives away. Anywhere else, intake would not know it for one.
type secret string

// MarshalText implements encoding.TextMarshaler.
func (secret) MarshalText() ([]byte, error) { return []byte(redact.Mark), nil }

// marked returns a copy of decoded JSON with its secrets marked. With labelled, all of it is under a name such as credentials.
func marked(v any, labelled bool) any {
	switch v := v.(type) {
	case string:
		if labelled && !rooted(v) {
			return secret(v)
		}
	case []any:
		return markedList("", v, labelled, true)
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key, entry := range v {
			named := redact.Labels(key)
			hidden := (named || labelled) && !IsPath(key) && !IsCommand(key)
			text, isText := entry.(string)
			switch list, isList := entry.([]any); {
			case isText && named && hidden, isSecretOf(v, key):
				entries[key] = secret(text)
			case isList:
				entries[key] = markedList(strings.Join(programsOf(v, key), " "), list, hidden, IsCommand(key))
			default:
				entries[key] = marked(entry, hidden)
			}
		}
		return entries
	}
	return v
}

// markedList also knows ["--token", "…"] and [["X-Api-Key", "…"]]. A rooted item may be a file, and
// among commands one with a space may be another, so neither is hidden for following an option.
func markedList(program string, list []any, labelled, commands bool) []any {
	_, found := redact.Text(program + " " + quote(list))
	slices.Sort(found)
	isFound := func(text string) bool {
		_, is := slices.BinarySearch(found, text)
		return is
	}
	items := make([]any, len(list))
	for i, item := range list {
		switch item := item.(type) {
		case string:
			_, password, _ := strings.Cut(item, ":")
			follows := isFound(item) || isFound(password) || isFound(strings.TrimPrefix(item, "-p"))
			items[i] = marked(item, labelled || follows && (!commands || !strings.ContainsFunc(item, unicode.IsSpace)))
		case []any:
			if len(item) == 2 && redact.Labels(quote(item[:1])) {
				items[i] = []any{marked(item[0], labelled), marked(item[1], true)}
			} else {
				items[i] = marked(item, labelled)
			}
		default:
			items[i] = marked(item, labelled)
		}
	}
	return items
}

// isSecretOf reports whether an entry is a value that another names as a secret, as in {"name": "password", "value": "…"}.
func isSecretOf(entries map[string]any, key string) bool {
	if key = strings.ToLower(key); key != "value" && key != "text" {
		return false
	}
	for other, v := range entries {
		if label, isText := v.(string); isText && endsIn(other, "name key label field element selector") &&
			(redact.Labels(label) || Has(label, "password passphrase")) {
			return true
		}
	}
	return false
}
