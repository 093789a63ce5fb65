package avreplay

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

// entry is a replay.Entry as JSON.
type entry struct {
	Key    string       `json:"key"`
	Value  kernel.Value `json:"value,omitzero"`
	Writes int64        `json:"writes,omitzero"`
	By     []int64      `json:"by,omitempty"`
}

// writers names the Events that made an entry so.
func writers(e replay.Entry) string {
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(e.By), "[]"), " ", ", ")
	switch {
	case e.Writes == 1:
		return "put by Event " + list
	case e.Writes > int64(len(e.By)):
		return fmt.Sprintf("put by %d Events, the last of them %s; log --changed lists them all", e.Writes, list)
	}
	return "put by Events " + list
}

var digest = regexp.MustCompile(`\b([0-9a-f]{12})[0-9a-f]{52}\b`)

func shortDigests(text string) string { return digest.ReplaceAllString(text, "$1…") }

// showValue writes an entry of State for people: times as times, and an account as what was spent.
func showValue(key string, v kernel.Value) string {
	if key == kernel.PolicyKey {
		return fmt.Sprintf("a policy of %s, with the digest %.12s…", v.Get("domain").Text(), v.Digest())
	}
	if v.Type() != kernel.MapType {
		return cli.Cut(v.String(), shownValue)
	}
	var words []string
	for name, field := range v.Entries() {
		text := field.String()
		switch parts := strings.Split(key, "/"); {
		case name == "expires":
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
		}
		words = append(words, name+"="+text)
	}
	return cli.Cut(shortDigests(strings.Join(words, " ")), shownValue)
}
