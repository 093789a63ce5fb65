package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// words gives the first line of each cell of each row.
func words(t table) (rows []string) {
	for _, row := range t.Rows {
		var cells []string
		for _, c := range row {
			cells = append(cells, strings.TrimSpace(c.Text+" "+c.Link))
		}
		rows = append(rows, strings.Join(cells, " | "))
	}
	return rows
}

func TestColumnsWidenWithoutMovingAnEvent(t *testing.T) {
	var (
		a     axis
		s     series[counts]
		times []int64
	)
	for now, gap := midnight+7, int64(0); now < kernel.MaxTime; now, gap = now+gap, gap+gap/16+1 {
		a.reach(now)
		s.add(a, now, counts{1})
		times = append(times, now)

		got, want := map[int64]int64{}, map[int64]int64{}
		for _, b := range s.buckets {
			got[a.column(b.at)] = b.value[0]
		}
		for _, at := range times {
			want[(at-a.start())/a.width]++
		}
		if equal(t, fmt.Sprint("columns of ", a.width), got, want); a.columns() > maxColumns || len(a.ticks()) > maxTicks+1 || t.Failed() {
			t.Fatalf("%d columns and %d ticks", a.columns(), len(a.ticks()))
		}
	}
}

func TestTheTimelineIsBoundedAndAddsUp(t *testing.T) {
	var (
		a    axis
		line timeline
	)
	const invented = 3 * keptActors
	for i := range int64(invented) {
		a.reach(midnight + i*kernel.Minute)
		line.add(&row{actor: fmt.Sprint("passing-", i), decision: kernel.Allow}, a)
		line.add(&row{actor: "steady", decision: kernel.Allow}, a)
	}
	line.add(&row{actor: "quiet", decision: kernel.Deny}, a)
	if len(line.actors) > keptActors {
		t.Errorf("it remembers %d actors", len(line.actors))
	}
	actors, others := line.lanes(a)
	equal(t, "the busiest and the most refused", []string{actors[0].name, actors[busiestLanes].name}, []string{"steady", "quiet"})
	equal(t, "the busiest", actors[0].decided, counts{kernel.Allow: invented})
	equal(t, "the others", others.decided, counts{kernel.Allow: invented - (maxLanes - 2)})
	if note := line.view(a).Note; !strings.Contains(note, "too many actors") {
		t.Errorf("the note does not say what is left out: %s", note)
	}
}

// steps gives a curve as minutes after midnight, with the peak and the last level there.
func steps(c curve, a axis) (all [][3]int64) {
	for _, b := range c.fit(a) {
		all = append(all, [3]int64{(b.at - midnight) / kernel.Minute, b.value.peak, b.value.last})
	}
	return all
}

func TestABudgetsCurveFollowsReceiptsWindowsAndPolicies(t *testing.T) {
	a := newAuthor(t, "resource: {budgets: [{name: a/b, meter: tokens, limit: 100, per: actor, window: hour}]}")
	a.spend("early", 30)
	a.wait(10 * time.Minute)
	a.receipt(a.spend("coder", 70), av.Args{"tokens": 50}) // 3 and 4
	a.wait(10 * time.Minute)
	a.spend("coder", 60)
	a.wait(70 * time.Minute)
	policy := a.state.Get(kernel.PolicyKey)
	raised := policy.Get("resource").Get("budgets").List()[0].With("limit", 200)
	a.order("steward", kernel.ApplyKind, "policy", policy.With("resource", policy.Get("resource").With("budgets", []kernel.Value{raised})))
	a.spend("coder", 120)
	a.wait(10 * time.Minute)
	a.order("steward", laws.ResetKind, "name", "a/b")

	sum := summarise(t, a.bundle(3, nil))
	chart := sum.budgets.view(sum.axis).Charts[0]
	accounts := sum.budgets.ranked()
	equal(t, "coder", steps(accounts[0].spent, sum.axis), [][3]int64{{10, 70, 50}, {60, 0, 0}, {90, 120, 120}, {100, 0, 0}})
	equal(t, "what was spent before the range", steps(accounts[1].spent, sum.axis)[:2], [][3]int64{{10, 30, 30}, {60, 0, 0}})
	equal(t, "the limit", steps(accounts[0].budget.limit, sum.axis), [][3]int64{{10, 100, 100}, {90, 200, 200}})
	h := chart.Holders[0]
	equal(t, "the chart", []string{chart.Rule, h.Name.Link, h.Peak, h.Share, h.At.Href, h.Final, chart.Denials.Href},
		[]string{"200 tokens each hour, for each actor", "coder", "70", "70%", "#e3", "0", "#e5"})
}

func TestBudgetsKeepTheAccountsNearestTheirLimit(t *testing.T) {
	a := newAuthor(t, "resource: {budgets: [{name: b, meter: tokens, limit: 100, per: actor}]}")
	a.spend("spender", 60)
	action := a.spend("passing", 1).Action
	for i := range keptAccounts {
		action.Actor = fmt.Sprint("passing-", i)
		a.decide(action)
	}
	sum := summarise(t, a.store())
	v := sum.budgets.view(sum.axis)
	if holders := v.Charts[0].Holders; len(sum.budgets.accounts) > keptAccounts || !v.Forgot || len(holders) != drawnHolders || holders[0].Name.Link != "spender" {
		t.Errorf("of %d accounts, with Forgot %v, it draws %v", len(sum.budgets.accounts), v.Forgot, holders)
	}
}

func TestDenialsAreCountedByLaw(t *testing.T) {
	a := newAuthor(t, "resource: {budgets: [{name: b, meter: tokens, limit: 100}]}")
	a.spend("a", 101)
	a.spend("a", 102)
	for _, command := range []string{"touch /etc/a", "cat /etc/shadow", "ls", "touch /etc/b", "git reset --hard"} {
		a.exec("a", command)
	}
	sum := summarise(t, a.store())
	equal(t, "denials", words(sum.causes.table(kernel.Deny, 5)), []string{
		"boundary | boundary.outside_scope | 2 | 4 | 7",
		" | boundary.protected_path | 1 | 5 | 5",
		"resource | resource.over_budget | 2 | 2 | 3",
	})
	equal(t, "escalations", words(sum.causes.table(kernel.Escalate, 1)), []string{"authority | authority.high_risk | 1 | 8 | 8"})
}

func TestApprovalsSayWhoAnsweredAndWhatCameOfIt(t *testing.T) {
	a := newAuthor(t, "")
	a.answer("day", laws.ApproveKind, a.exec("a", "rm -rf used"), "")
	a.exec("a", "rm -rf used") // 4
	doubted := a.exec("a", "rm -rf doubted")
	a.answer("day", laws.ApproveKind, doubted, "")
	a.answer("night", laws.RejectKind, doubted, "")
	a.answer("day", laws.ApproveKind, a.exec("a", "rm -rf unused"), "") // 8 and 9
	a.exec("b", "rm -rf ignored")
	a.wait(2 * time.Hour)
	a.answer("b", laws.ApproveKind, a.exec("b", "rm -rf own"), "") // 11 and 12, which is denied
	a.answer("night", laws.ApproveKind, a.exec("a", "rm -rf soon"), "")
	a.order("night", laws.HaltKind, "actor", "b")

	sum := summarise(t, a.store())
	tables := sum.approvals.tables(sum.axis.last)
	equal(t, "stewards", words(tables[0]), []string{"day | 3 | 0 | 9", "night | 1 | 1 | 14"})
	equal(t, "answers", words(tables[1]), []string{
		"13 | a | shell.exec rm -rf soon | approved by night | 14 | not yet",
		"8 | a | shell.exec rm -rf unused | approved by day | 9 | no",
		"5 | a | shell.exec rm -rf doubted | rejected by night | 7 | ",
		"5 | a | shell.exec rm -rf doubted | approved by day | 6 | no",
		"2 | a | shell.exec rm -rf used | approved by day | 3 | 4",
	})
	equal(t, "not answered", words(tables[2]), []string{"11 | b | shell.exec rm -rf own | waiting", "10 | b | shell.exec rm -rf ignored | lapsed"})
	equal(t, "the last order", words(sum.orders.table())[0], "15 | night | authority.halt actor=b")
	equal(t, "orders", sum.orders.seen, 2)
}

func TestATableSaysWhatItLeavesOut(t *testing.T) {
	var l latest[int]
	for i := range keptRows {
		l.add(i)
	}
	equal(t, "when full", l.note(), "The latest is first.")
	l.add(keptRows)
	equal(t, "one more", l.note(), "These are the latest 200 of 201; the list of Events has them all.")
	equal(t, "the ends", []int{l.items[0], l.items[keptRows-1], len(l.items)}, []int{1, keptRows, keptRows})
}
