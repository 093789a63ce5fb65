package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// keptCauses is more than there are codes, unless a log is forged.
const keptCauses = 1000

// causes counts each Event that was not plainly allowed under its weightiest Verdict.
type causes struct{ byCode map[causeKey]*cause }

type causeKey struct {
	decision kernel.Decision
	code     string
}

type cause struct {
	causeKey
	law, reason    string
	n, first, last int64
}

func (cs *causes) add(r *row) {
	if r.code == kernel.Allowed.Code {
		return
	}
	c := cs.byCode[causeKey{r.decision, r.code}]
	if c == nil {
		if cs.byCode == nil {
			cs.byCode = map[causeKey]*cause{}
		} else if len(cs.byCode) == keptCauses {
			return
		}
		c = &cause{causeKey: causeKey{r.decision, strings.Clone(r.code)}, law: erasedName, first: r.seq}
		cs.byCode[c.causeKey] = c
	}
	if c.n, c.last = c.n+1, r.seq; c.law == erasedName && r.law != erasedName {
		c.law, c.reason = brief(r.law), brief(r.reason)
	}
}

// table lists the causes of one Decision by Law, the commonest first.
func (cs *causes) table(d kernel.Decision, total int64) table {
	byLaw := map[string]int64{}
	all := slices.DeleteFunc(slices.Collect(maps.Values(cs.byCode)), func(c *cause) bool { return c.decision != d })
	var most, listed int64
	for _, c := range all {
		byLaw[c.law] += c.n
		most, listed = max(most, c.n), listed+c.n
	}
	slices.SortFunc(all, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(byLaw[b.law], byLaw[a.law]), strings.Compare(a.law, b.law), cmp.Compare(b.n, a.n), strings.Compare(a.code, b.code))
	})
	t := table{Columns: []column{{"Law", "name"}, {"Code, and its first reason", "wide"}, {"Events", "bar"}, {"First", "number"}, {"Last", "number"}}}
	for i, c := range all {
		var law cell
		if i == 0 || all[i-1].law != c.law {
			law = cell{Link: c.law, Href: filter("decision", d.String(), "code", c.law), Below: number(byLaw[c.law]) + " in all"}
		}
		t.Rows = append(t.Rows, []cell{
			law, {Link: c.code, Href: filter("decision", d.String(), "code", c.code), Below: c.reason},
			{Text: number(c.n), Decision: d.String(), Share: fmt.Sprintf("%.1f%%", max(100*float64(c.n)/float64(most), 1))},
			eventCell(c.first), eventCell(c.last),
		})
	}
	if listed < total {
		t.Note = count(total-listed, "more Event") + " had codes that are not listed."
	}
	return t
}

// codes returns the Laws and codes that the filter offers.
func (cs *causes) codes() []string {
	var codes []string
	for _, c := range cs.byCode {
		codes = append(codes, c.law, c.code)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
