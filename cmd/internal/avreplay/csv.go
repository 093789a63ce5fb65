package avreplay

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
)

// formula finds where a spreadsheet would begin one: at a cell's start, or after a
// semicolon, which ends a cell in much of the world whatever the quotes say.
var formula = regexp.MustCompile(`(^|;)([\s\pZ"]*[=+\-@＝＋－＠])`)

// csv prints the heading, and returns what prints a row.
func (a *app) csv() func(*kernel.Event) {
	w := csv.NewWriter(a.Out())
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = formula.ReplaceAllString(cli.Clean(cell), "$1'$2")
		}
		_ = w.Write(cells) // into a buffer, whose error Flush reports
		w.Flush()
	}
	row("seq", "time", "decision", "code", "law", "actor", "principal", "kind", "args", "reason", "approval", "id", "labels", "hash")
	return func(event *kernel.Event) {
		e := agentvector.EntryOf(*event)
		var labels []string
		for key, value := range e.Labels.Entries() {
			labels = append(labels, key+"="+value.Text())
		}
		row(fmt.Sprint(e.Seq), cli.Stamp(e.Action.Time), e.Outcome.String(), e.Code, event.Verdicts[0].Law, e.Actor, e.Principal.Name,
			e.Kind, a.Arguments(e.Kind, e.Args), e.Reason, e.Approval, e.ID, strings.Join(labels, " "), e.Hash.String())
	}
}
