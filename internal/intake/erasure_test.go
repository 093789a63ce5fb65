package intake

import "testing"

func TestAMentionIsAWholeName(t *testing.T) {
	for name, texts := range map[string]map[string]bool{
		"ada@example.com": {
			"to ADA@example.com.": true, `To:\nada@example.com\n`: true, "?q=x%20ada%40example.com": true, "ada%2540example.com": true, "<ada@example.com>": true,
			"nevada@example.com": false, "mary.ada@example.com": false, "ada@example.com.au": false, "ada@example.community": false,
		},
		"c-17":     {"/orders/c-17.json": true, "c-170": false},
		"Zoë Ruiz": {"zoe\u0308 ruiz": true, "Zo%C3%AB+Ruiz": true},
		"山田":       {"顧客の山田さん": true},
	} {
		for text, want := range texts {
			if m := Mention(name); m.InText(text) != want || name == "ada@example.com" && !m.Partial().InText(text) {
				t.Errorf("%q in %q: want %t, and at least in part", name, text, want)
			}
		}
	}
}
