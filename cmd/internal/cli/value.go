package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// shownValue is how many characters of a value are shown to people.
const shownValue = 300

var digest = regexp.MustCompile(`\b([0-9a-f]{12})[0-9a-f]{52}\b`)

// ShortDigests cuts each digest in a text to its first few digits.
func ShortDigests(text string) string {
	// Most text has none, and a report asks millions of times.
	run := 0
	for _, c := range []byte(text) {
		if run++; (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			run = 0
		} else if run == 64 {
			return digest.ReplaceAllString(text, "$1…")
		}
	}
	return text
}

// ShowValue writes an entry of State for people: times as times, and an account as what was spent.
func ShowValue(key string, v kernel.Value) string {
	if key == kernel.PolicyKey {
		return fmt.Sprintf("a policy of %s, with the digest %.12s…", v.Get("domain").Text(), v.Digest())
	}
	if v.Type() != kernel.MapType {
		return Cut(v.String(), shownValue)
	}
	var words []string
	parts := strings.Split(key, "/")
	for name, field := range v.Entries() {
		var text string
		switch {
		case name == "expires", name == "until" && parts[0] == "authority":
			text = kernel.FormatTime(field.Int())
		case parts[0] == "resource" && len(parts) == 5 && (name == "lots" || name == "peak"):
			amount, meter := field.Int(), parts[3]
			for _, lot := range field.Items() {
				if pair := lot.List(); len(pair) == 2 {
					name, amount = "spent", amount+pair[1].Int()
				}
			}
			if parts[1] == "grant" {
				meter = parts[4]
			}
			text = kernel.FormatAmount(amount, meter)
		case field.Type() == kernel.StringType && field.Text() != "" && !strings.ContainsAny(field.Text(), " =\""):
			text = field.Text()
		default:
			text = field.String()
		}
		words = append(words, name+"="+text)
	}
	return Cut(ShortDigests(strings.Join(words, " ")), shownValue)
}
