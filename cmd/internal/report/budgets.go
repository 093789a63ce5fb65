package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	// keptBudgets is twice what one policy may have.
	keptBudgets = 200
	// keptAccounts bounds memory when callers invent actors. The half that came least near a limit is then forgotten.
	keptAccounts = 4096
)

var (
	accountPrefix = kernel.Key(laws.Resource.Name, "account", "")
	grantPrefix   = kernel.Key(laws.Resource.Name, "grant", "")
)

// budgets follows what is spent of each budget, from the changes to its accounts (SPEC 10.2).
type budgets struct {
	all      []*budget
	inForce  map[string]*budget // by the prefix of its accounts' keys
	accounts map[string]*account
	// forgot is set once an account or a budget has been left out.
	forgot bool
	// granted is set once something has been spent of a grant, which has no curve.
	granted bool
}

type budget struct {
	name, meter, prefix  string
	rule                 kernel.Value
	limit                curve
	denials, firstDenial int64
}

type account struct {
	budget      *budget
	key, holder string
	lots        [][2]int64 // when each lapses, and how much
	spent       curve
	// nearest is where it came nearest to the limit, or went furthest over it.
	nearest struct {
		seq, spent int64
		share      float64
	}
}

// level is the most that a quantity was in a column, and what it ended as.
type level struct{ peak, last int64 }

func (l level) plus(later level) level { return level{max(l.peak, later.peak), later.last} }

// curve is a quantity that stays as it is until it is set.
type curve struct {
	series[level]
	now int64
}

func (c *curve) set(a axis, at, n int64) {
	c.add(a, at, level{n, n})
	c.now = n
}

// learn takes in a policy, and the accounts that stand when it comes into force.
func (bs *budgets) learn(policy kernel.Value, state kernel.State, a axis) {
	if bs.inForce = map[string]*budget{}; bs.accounts == nil {
		bs.accounts = map[string]*account{}
	}
	for _, rule := range policy.Get(laws.Resource.Name).Get("budgets").Items() {
		name, meter := rule.Get("name").Text(), rule.Get("meter").Text()
		prefix := accountPrefix + kernel.Key(name, meter, "")
		i := slices.IndexFunc(bs.all, func(b *budget) bool { return b.prefix == prefix })
		if i < 0 && len(bs.all) == keptBudgets {
			bs.forgot = true
			continue
		} else if i < 0 {
			i, bs.all = len(bs.all), append(bs.all, &budget{name: name, meter: meter, prefix: prefix})
		}
		b := bs.all[i]
		b.rule, bs.inForce[prefix] = rule, b
		b.limit.set(a, a.last, rule.Get("limit").Int())
	}
	for _, b := range bs.all {
		if bs.inForce[b.prefix] == nil {
			b.limit.set(a, a.last, 0)
		}
	}
	for key, v := range state.Scan(accountPrefix) {
		bs.change(kernel.Change{Key: key, Value: v}, 0, a)
	}
}

func (bs *budgets) add(e *kernel.Event, a axis) {
	for _, c := range e.Changes {
		if strings.HasPrefix(c.Key, accountPrefix) {
			bs.change(c, e.Action.Seq, a)
		}
		bs.granted = bs.granted || strings.HasPrefix(c.Key, grantPrefix)
	}
	if e.Decision() != kernel.Deny {
		return
	}
	for _, b := range bs.inForce {
		if slices.ContainsFunc(e.Verdicts, b.denies) {
			b.denials, b.firstDenial = b.denials+1, cmp.Or(b.firstDenial, e.Action.Seq)
		}
	}
}

func (b *budget) denies(v kernel.Verdict) bool {
	name := v.Params.Get("budget").Text()
	return v.Decision == kernel.Deny && v.Law == laws.Resource.Name && (name == b.name || strings.HasPrefix(name, b.name+"@"))
}

func (bs *budgets) change(c kernel.Change, seq int64, a axis) {
	acct := bs.accounts[c.Key]
	if acct == nil {
		b := bs.inForce[c.Key[:strings.LastIndexByte(c.Key, '/')+1]]
		if b == nil || !c.Value.Exists() {
			return
		}
		if len(bs.accounts) == keptAccounts {
			for _, far := range bs.ranked()[keptAccounts/2:] {
				delete(bs.accounts, far.key)
			}
			bs.forgot = true
		}
		acct = &account{budget: b, key: strings.Clone(c.Key), holder: strings.Clone(shown(c.Value.Get("actor").Text(), briefText))}
		bs.accounts[acct.key] = acct
	}
	acct.lapse(a)
	acct.lots = acct.lots[:0]
	var spent int64
	// What was spent under another window no longer counts.
	if window := acct.budget.rule.Get("window"); c.Value.Get("window") == kernel.When(window.Text() != "total", window) {
		for _, lot := range c.Value.Get("lots").Items() {
			if pair := lot.List(); len(pair) == 2 && pair[0].Int() > a.last {
				acct.lots, spent = append(acct.lots, [2]int64{pair[0].Int(), pair[1].Int()}), min(spent+pair[1].Int(), kernel.MaxInt)
			}
		}
	}
	acct.spent.set(a, a.last, spent)
	limit := acct.budget.rule.Get("limit").Int()
	if n, share := &acct.nearest, float64(spent)/float64(max(limit, 1)); share > n.share {
		n.seq, n.spent, n.share = seq, spent, share
	}
}

// lapse takes out the spending that has stopped counting, which no Event records.
func (acct *account) lapse(a axis) {
	for len(acct.lots) > 0 && acct.lots[0][0] <= a.last {
		acct.spent.set(a, acct.lots[0][0], max(acct.spent.now-acct.lots[0][1], 0))
		acct.lots = acct.lots[1:]
	}
}

// ranked returns the accounts, the nearest to its limit first.
func (bs *budgets) ranked() []*account {
	return slices.SortedFunc(maps.Values(bs.accounts), func(a, b *account) int {
		return cmp.Or(cmp.Compare(b.nearest.share, a.nearest.share), strings.Compare(a.key, b.key))
	})
}
