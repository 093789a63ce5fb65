package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// drawnHolders is how many curves can be told apart in one chart.
const drawnHolders = 4

type budgetsView struct {
	Charts []chart
	Forgot bool
}

type chart struct {
	Name, Rule string
	// Limit is a path, and Marks label the heights.
	Limit   string
	Marks   []mark
	Holders []holder
	Note    string
	Denials cell
}

type mark struct{ Y, Label string }

type holder struct {
	Name               cell
	Path               string
	Peak, Share, Final string
	At                 cell
}

func (bs *budgets) view(a axis) budgetsView {
	v, ranked := budgetsView{Forgot: bs.forgot}, bs.ranked()
	for _, b := range bs.all {
		v.Charts = append(v.Charts, b.chart(a, slices.DeleteFunc(slices.Clone(ranked), func(acct *account) bool { return acct.budget != b })))
	}
	return v
}

func (b *budget) chart(a axis, accounts []*account) chart {
	c := chart{Name: shown(b.name, briefText), Rule: shown(b.describe(), briefText)}
	if b.denials > 0 {
		c.Denials = eventCell(b.firstDenial)
		c.Denials.Text = "It denied " + count(b.denials, "action") + ", first at Event"
	}
	if len(accounts) > drawnHolders {
		c.Note = fmt.Sprintf("These are the %d of %s that came nearest to the limit.", drawnHolders, count(int64(len(accounts)), "actor"))
		accounts = accounts[:drawnHolders]
	}
	limit := b.limit.peak(a)
	top := max(limit, 1)
	for _, acct := range accounts {
		acct.lapse(a)
		top = max(top, acct.spent.peak(a))
	}
	// Heights are in hundredths, with room for a label above the highest.
	y := func(n int64) float64 { return 99 - 86*float64(n)/float64(top) }
	c.Limit = b.limit.path(a, y)
	for _, n := range slices.Compact([]int64{0, top / 2, top}) {
		c.Marks = append(c.Marks, mark{fmt.Sprintf("%.1f%%", y(n)), b.amount(n)})
	}
	for _, acct := range accounts {
		h := holder{
			Name: cell{Text: "everyone together"}, Path: acct.spent.path(a, y), At: eventCell(acct.nearest.seq),
			Peak: b.amount(acct.nearest.spent), Share: fmt.Sprintf("%d%%", int64(100*acct.nearest.share+1e-9)), Final: b.amount(acct.spent.now),
		}
		if acct.holder != "" {
			h.Name = actorCell(acct.holder)
		}
		c.Holders = append(c.Holders, h)
	}
	return c
}

func (b *budget) amount(n int64) string {
	if b.meter == kernel.Money {
		return kernel.FormatAmount(n, b.meter)
	}
	return number(n)
}

// describe gives the budget as the last policy that had it did.
func (b *budget) describe() string {
	text := b.amount(b.rule.Get("limit").Int())
	if b.meter != kernel.Money {
		text += " " + b.meter
	}
	switch window := b.rule.Get("window"); {
	case window.Int() > 0:
		text += " in any " + kernel.FormatDuration(window.Int())
	case cmp.Or(window.Text(), "total") == "total":
		text += " in total"
	default:
		text += " each " + window.Text()
	}
	if b.rule.Get("per").Text() == "actor" {
		text += ", for each actor"
	} else {
		text += ", shared"
	}
	if b.limit.now != b.rule.Get("limit").Int() {
		text += ", until it left the policy"
	}
	return text
}

func (c *curve) peak(a axis) (most int64) {
	for _, b := range c.fit(a) {
		most = max(most, b.value.peak)
	}
	return most
}

// path draws steps, with each column's peak, so that no brief overspending is smoothed away.
func (c *curve) path(a axis, y func(int64) float64) string {
	var path strings.Builder
	for i, b := range c.fit(a) {
		if i == 0 {
			fmt.Fprintf(&path, "M%d %.1f", a.column(b.at), y(0))
		} else {
			fmt.Fprintf(&path, "H%d", a.column(b.at))
		}
		if fmt.Fprintf(&path, "V%.1f", y(b.value.peak)); b.value.last != b.value.peak {
			fmt.Fprintf(&path, "h.5V%.1f", y(b.value.last))
		}
	}
	fmt.Fprintf(&path, "H%d", a.columns())
	return path.String()
}
