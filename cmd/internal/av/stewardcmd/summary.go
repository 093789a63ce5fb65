package stewardcmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
)

// shownTallies keeps a night to a screen. JSON has them all.
const shownTallies = 8

func (a app) printSummary(s agentvector.Summary, workspace string) {
	a.Linef("\n%s", a.Paint(cli.Bold, "Since "+kernel.FormatTime(s.Since.UnixMilli())))
	if s.From > s.To {
		a.Linef("Nothing has happened.")
		return
	}
	a.Linef("Actions    %d allowed, %d denied and %d escalated, in Events %d to %d", s.Allowed, s.Denied, s.Escalated, s.From, s.To)
	for _, also := range []struct {
		count int64
		text  string
	}{{s.NotEnforced, "ran although not allowed, in a trial"}, {s.Failed, "ran and failed"}, {s.Erased, "erased, and not counted"}} {
		if also.count > 0 {
			a.Linef("           %d %s", also.count, also.text)
		}
	}
	var spent []string
	for _, meter := range slices.Sorted(maps.Keys(s.Spent)) {
		spent = append(spent, kernel.FormatAmount(s.Spent[meter], meter)+" of "+meter)
	}
	if spent != nil {
		a.Linef("Spent      %s", strings.Join(spent, ", "))
	}
	for _, list := range []struct {
		title   string
		tallies []agentvector.Tally
	}{{"Actors", s.Actors}, {"Refused", s.Refusals}, {"Changed", s.Changed}, {"Contacted", s.Hosts}} {
		for i, t := range list.tallies {
			title := map[bool]string{true: list.title}[i == 0]
			if i == shownTallies {
				a.Linef("%-9s  and %d more", "", len(list.tallies)-i)
				break
			}
			name := cmp.Or(t.Name, "others")
			if workspace != "" {
				name = strings.TrimPrefix(name, workspace+"/")
			}
			a.Linef("%-9s  %s  %s", title, name, a.Paint(cli.Dim, fmt.Sprintf("%s, the last in Event %d", cli.Count(t.Count, "time"), t.Last)))
		}
	}
}
