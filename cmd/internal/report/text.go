package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agentvector/agentvector/cmd/internal/cli"
)

// How many characters are kept of an action, of any other text of an Event, and of a text in the summary.
const (
	longText  = 4000
	usualText = 1000
	briefText = 300
)

// shown makes text from the log fit to show: of bounded length, and with all that would hide or reorder it spelt out.
func shown(text string, most int) string {
	if len(text) > most {
		if cut := cli.Cut(text, most); cut != text {
			text = fmt.Sprintf("%s [%s more bytes]", cut, number(int64(len(text)-len(cut)+len("…"))))
		}
	}
	return cli.Clean(text)
}

// brief copies the start of a text that is already fit to show, so that keeping it does not keep its Event.
func brief(text string) string { return strings.Clone(cli.Cut(text, briefText)) }

func number(n int64) string { return cli.Thousands(strconv.FormatInt(n, 10)) }

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func stamp(ms int64) string { return time.UnixMilli(ms).UTC().Format(time.DateTime) }
