package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

const (
	// drawnHolders is how many curves can be told apart in one chart.
	drawnHolders = 4
	// A limit that is distantLimit times the spending would flatten its curve.
	distantLimit = 10
)

type budgetsView struct {
	Charts          []chart
	Forgot, Granted bool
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
	v, ranked := budgetsView{Forgot: bs.forgot, Granted: bs.granted}, bs.ranked()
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
	var top int64
	for _, acct := range accounts {
		acct.lapse(a)
		top = max(top, acct.spent.peak(a))
	}
	if limit := b.limit.peak(a); limit/distantLimit <= top {
		top = max(top, limit, 1)
	} else if accounts != nil {
		c.Note = strings.TrimSpace("The limit is far above the top of the chart. " + c.Note)
	}
	// Heights are in hundredths.
	y := func(n int64) float64 { return max(99-93*float64(n)/float64(max(top, 1)), -10) }
	c.Limit = b.limit.path(a, y, b.limit.fit(a)[0].value.peak)
	for _, n := range slices.Compact([]int64{0, top / 2, top}) {
		c.Marks = append(c.Marks, mark{fmt.Sprintf("%.1f%%", y(n)), b.roughly(n)})
	}
	for _, acct := range accounts {
		h := holder{
			Name: cell{Text: "everyone together"}, Path: acct.spent.path(a, y, 0), At: eventCell(acct.nearest.seq),
			Peak: b.amount(acct.nearest.spent), Share: percent(acct.nearest.share), Final: b.amount(acct.spent.now),
		}
		if acct.holder != "" {
			h.Name = actorCell(acct.holder)
		}
		c.Holders = append(c.Holders, h)
	}
	return c
}

// percent rounds down, so that only a budget that is spent shows as 100%.
func percent(share float64) string {
	if 0 < share && share < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", math.Floor(100*share+1e-9))
}

func (b *budget) amount(n int64) string {
	if b.meter == kernel.Money {
		return kernel.FormatAmount(n, b.meter)
	}
	return number(n)
}

// roughly writes an amount in three digits, to fit beside a chart.
func (b *budget) roughly(n int64) string {
	x, sign, units := float64(n), "", []string{"", "k", "M", "G", "T", "P"}
	if b.meter == kernel.Money {
		x, sign = x/1e6, "$"
	}
	for ; x >= 999.5; x /= 1000 {
		units = units[1:]
	}
	return fmt.Sprintf("%s%.3g%s", sign, x, units[0])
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
func (c *curve) path(a axis, y func(int64) float64, from int64) string {
	var path strings.Builder
	for i, b := range c.fit(a) {
		if i == 0 {
			fmt.Fprintf(&path, "M%d %.1f", a.column(b.at), y(from))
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
