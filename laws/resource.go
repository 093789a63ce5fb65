package laws

import (
	"iter"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// The kinds of Action that the Resource Law judges itself.
const (
	SpendKind   = "resource.spend"
	ReceiptKind = "receipt"
	UseKind     = "resource.use"
	GaugeKind   = "resource.gauge"
	ResetKind   = "resource.reset"
)

// Resource is Law 4: budgets on meters, and breakers on gauges (SPEC 10).
var Resource = &kernel.Law{
	Part: kernel.Part{
		Name: resourceName,
		Section: kernel.Record(
			kernel.Optional("budgets", kernel.ListOf(budgetShape).That(kernel.Restricts)),
			kernel.Optional("gauges", kernel.ListOf(gaugeShape).That(kernel.Restricts)),
			kernel.Required("degraded_at", percent),
			kernel.Required("gated_at", percent),
			kernel.Required("permit_ttl", kernel.Duration),
		),
		Defaults: "resource: {degraded_at: 80%, gated_at: 95%, permit_ttl: 1h}",
		Meanings: resourceMeanings,
		Kinds: []kernel.Kind{
			{Name: SpendKind, Args: kernel.Record(kernel.Required("meter", kernel.Name), kernel.Required("amount", kernel.Amount))},
			{Name: ReceiptKind, Args: receiptShape, Safe: true},
			{Name: GaugeKind, Args: kernel.Record(kernel.Required("gauge", kernel.Name), kernel.Required("value", level)), Safe: true},
			kernel.Stewards(ResetKind, kernel.Required("name", kernel.Name), actorArg),
			filling(kernel.Kind{Name: UseKind, Args: kernel.Record(kernel.Required("used", kernel.MapOf(kernel.Amount)))}),
		},
	},
	Compile: func(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
		r := readResource(p.Whole)
		return r, r.check(p)
	},
}

const (
	resourceName = "resource"
	// maxLimits bounds budgets and gauges, since each is looked at for every Action.
	maxLimits = 100
)

var percent = kernel.Shape{Type: kernel.IntType, Form: kernel.PercentForm, Min: 1, Max: 100, Sense: kernel.Bounds}

var (
	overBudget = kernel.Denial("resource.over_budget",
		"this needs {cost:amount} of {meter}, but the budget {budget} has {left:amount} left; spend less, or ask a Steward to raise it")
	budgetHalted = kernel.Denial("resource.halted",
		"the budget {budget} is overspent, which halts all that it covers; wait for its window, or ask a Steward to raise or reset it")
	budgetGated = kernel.Escalation("resource.gated",
		"the budget {budget} is nearly spent, so a Steward must approve what costs anything")
	budgetLow = kernel.Notice("resource.running_low",
		"the budget {budget} is {mode}, with {left:amount} of {meter} left")
	notPerActor = kernel.Denial("resource.not_per_actor",
		"{name} is shared, so it cannot be reset for one actor; leave the actor out")
	unknownLimit = kernel.Denial("resource.unknown_name",
		"the policy has no such budget or gauge as {name}; av status lists them")
)

// Mode is how tight a budget or gauge has become.
type Mode uint8

// The Modes, from loosest to tightest.
const (
	Normal Mode = iota
	Degraded
	Gated
	Halted
)

func (m Mode) String() string { return [...]string{"normal", "degraded", "gated", "halted"}[m] }

// Spend claims an amount from every budget that covers its meter.
type Spend struct {
	Meter  string
	Amount int64
	// Estimate reserves the amount, for a receipt to correct.
	Estimate bool
}

// Law implements kernel.Claim.
func (Spend) Law() string { return resourceName }

// Margin claims that a supply which is measured, and not counted out, is enough.
type Margin struct {
	Needs, Has int64
	// Else is the Verdict if it is not.
	Else kernel.Verdict
}

// Law implements kernel.Claim.
func (Margin) Law() string { return resourceName }

// Holds reports what the Law would find.
func (m Margin) Holds() bool { return m.Needs <= m.Has }

type resource struct {
	lineage
	budgets             []budget
	gauges              []gauge
	degradedAt, gatedAt int64 // percent
	permitTTL           int64
}

func readResource(policy kernel.Value) *resource {
	section := policy.Get(resourceName)
	r := &resource{
		lineage:    readLineage(policy),
		degradedAt: section.Get("degraded_at").Int(),
		gatedAt:    section.Get("gated_at").Int(),
		permitTTL:  section.Get("permit_ttl").Int(),
	}
	for _, v := range section.Get("budgets").Items() {
		r.budgets = append(r.budgets, readBudget(v))
	}
	for _, v := range section.Get("gauges").Items() {
		r.gauges = append(r.gauges, readGauge(v))
	}
	return r
}

func (r *resource) check(p kernel.Policy) *kernel.Fault {
	switch {
	case r.degradedAt > r.gatedAt:
		return kernel.Faultf("must not be above gated_at").In("degraded_at")
	case len(r.budgets) > maxLimits:
		return kernel.Faultf("may hold at most %d budgets", maxLimits).In("budgets")
	case len(r.gauges) > maxLimits:
		return kernel.Faultf("may hold at most %d gauges", maxLimits).In("gauges")
	}
	var names []string
	unique := func(name string, fault *kernel.Fault) *kernel.Fault {
		if slices.Contains(names, name) {
			return kernel.Faultf("is already that of a budget or gauge; to change a default one, say defaults: false in this section and list each that you keep; to tighten one from a layer above, add another with a new name").In("name")
		}
		names = append(names, name)
		return fault
	}
	for i, v := range p.Section.Get("budgets").Items() {
		b := &r.budgets[i]
		if fault := unique(b.name, b.check(p, v.Get("kinds"))); fault != nil {
			return fault.In("budgets", i)
		}
	}
	for i, g := range r.gauges {
		if fault := unique(g.name, g.check()); fault != nil {
			return fault.In("gauges", i)
		}
	}
	return nil
}

// Judge implements kernel.Judge.
func (r *resource) Judge(h *kernel.Hearing) {
	measured := r.measure(h)
	switch a := &h.Action; a.Kind {
	case ReceiptKind:
		r.settle(h)
	case UseKind:
		r.use(h)
	case GaugeKind:
		settle(h, r.record(h, Level{a.Args.Get("gauge").Text(), a.Actor, a.Args.Get("value")}))
	case ResetKind:
		r.reset(h)
	case SpendKind:
		r.spend(h)
		h.Pass()
	default:
		if !h.Kind.Safe {
			r.spend(h)
		}
	}
	if measured {
		h.Pass()
	}
}

// measure judges Margins, Levels and Allots, and reports whether there were any (SPEC 10.15 and 10.17).
func (r *resource) measure(h *kernel.Hearing) (measured bool) {
	for margin, module := range kernel.Claims[Margin](h) {
		if measured = true; !margin.Holds() {
			h.Rule(margin.Else.For(module))
		}
	}
	for level, module := range kernel.Claims[Level](h) {
		measured = true
		object(h, r.record(h, level), module)
	}
	return allot(h) || measured
}

// spend holds an Action to every gauge and budget (SPEC 10.4).
func (r *resource) spend(h *kernel.Hearing) {
	for _, g := range r.gauges {
		g.judge(h)
	}
	if r.unmetered(h) {
		return
	}
	var (
		room    [2]link
		holds   []kernel.Value
		charged bool
	)
	line := r.line(h.State, h.Action.Actor, room[:0])
	caps := capsOf(h)
	for b, acct := range r.accounts(h.State, line, h.Action.Kind, caps) {
		mode := r.mode(b, acct)
		cost, module := costOf(h, b.meter)
		// Subtract, because spent+cost could overflow into an allow.
		switch left, asked := b.limit-acct.spent(), max(cost.Amount, offered(&h.Action, b.meter)); {
		case mode == Halted:
			h.Rule(budgetHalted.With(acct.name))
		case asked > left:
			h.Rule(overBudget.With(asked, b.meter, acct.name, left).For(module))
		case cost.Amount > 0:
			if mode == Gated {
				h.Rule(budgetGated.With(acct.name).For(module))
			}
			until := acct.charge(h.Action.Time, cost.Amount)
			r.save(h, b, acct, module)
			charged = true
			if cost.Estimate {
				holds = append(holds, kernel.Map("account", acct.key, "amount", cost.Amount, "until", until))
			}
		}
	}
	places := r.occupy(h)
	if holds != nil || len(line) > 1 || caps != nil || places != nil {
		r.reserve(h, holds, line, caps, places)
	}
	if charged || places != nil {
		h.Pass()
	}
}

// unmetered reports whether an Action has no account to pay from, and nothing to reserve.
func (r *resource) unmetered(h *kernel.Hearing) bool {
	if r.budgets != nil || !h.State.Lacks(runs) || !h.State.Lacks(allotments) || kernel.Claimed[Cap](h) || kernel.Claimed[Occupy](h) {
		return false
	}
	_, isRoot := r.root(h.Action.Actor)
	return isRoot
}

// accounts ranges over all that a line pays from for a kind, or for any if that
// is empty: the policy's budgets, those of its grants, a run's, its root's allotments,
// and the caps (SPEC 10.9, 10.10, 10.13, 10.17 and 10.18).
func (r *resource) accounts(state kernel.View, line []link, kind string, caps []kernel.Value) iter.Seq2[*budget, account] {
	// Short enough to be inlined, so that a loop over it allocates nothing.
	return func(yield func(*budget, account) bool) { r.eachAccount(state, line, kind, caps, yield) }
}

func (r *resource) eachAccount(state kernel.View, line []link, kind string, caps []kernel.Value, yield func(*budget, account) bool) {
	for i := range r.budgets {
		b := &r.budgets[i]
		for distance, l := range line {
			if !b.covers(kind) || distance > 0 && !b.perActor {
				break
			}
			acct := b.open(state, l.name)
			if distance > 0 {
				acct.name += "@" + l.name
			}
			// Children come and go, so their accounts must not outlive them.
			if b.perActor && l.since != 0 {
				if acct.window.closes = l.terms.Get("expires").Int(); !l.terms.Exists() {
					continue
				}
			}
			if !yield(b, acct) {
				return
			}
		}
	}
	for _, l := range line {
		for meter, limit := range l.terms.Get("budget").Entries() {
			if !yield(openGrant(state, l, meter, limit.Int())) {
				return
			}
		}
	}
	if !state.Lacks(runs) {
		run := state.Get(runKey)
		for meter, limit := range run.Get("budget").Entries() {
			if !yield(openRun(state, run, meter, limit.Int())) {
				return
			}
		}
	}
	if !state.Lacks(allotments) {
		holder := r.answerable(rootOf(line))
		prefix := AllotmentPrefix + kernel.Key(holder, "")
		for key, allotment := range state.Scan(prefix) {
			if !yield(openAllotment(state, holder, kernel.Unescape(key[len(prefix):]), allotment)) {
				return
			}
		}
	}
	for _, c := range caps {
		if !yield(openCap(state, c)) {
			return
		}
	}
}

// offered returns what a grant would let a child spend, which its parent must have left (SPEC 10.11).
func offered(a *kernel.Action, meter string) int64 {
	if a.Kind != grantKind {
		return 0
	}
	return a.Args.Get("budget").Get(meter).Int()
}

// costOf adds up what the Action claims on one meter, and names the first module that claims.
func costOf(h *kernel.Hearing, meter string) (total Spend, module string) {
	if args := h.Action.Args; h.Action.Kind == SpendKind && args.Get("meter").Text() == meter {
		return Spend{meter, args.Get("amount").Int(), true}, ""
	}
	for claim, by := range kernel.Claims[Spend](h) {
		if claim.Amount < 0 {
			panic("laws: a Spend cannot be negative")
		}
		if claim.Meter != meter {
			continue
		}
		if module == "" {
			module = by
		}
		total.Amount = kernel.Add(total.Amount, claim.Amount)
		total.Estimate = total.Estimate || claim.Estimate
	}
	return total, module
}

// mode is judged from the peak, so that a refund does not loosen it (SPEC 10.3).
func (r *resource) mode(b *budget, acct account) Mode {
	// Both products stay below 2^60.
	switch peak := acct.peak; {
	case peak > b.limit:
		return Halted
	case peak*100 >= b.limit*r.gatedAt:
		return Gated
	case peak*100 >= b.limit*r.degradedAt:
		return Degraded
	}
	return Normal
}

// save writes an account, and gives notice if its budget is running low.
func (r *resource) save(h *kernel.Hearing, b *budget, acct account, module string) {
	h.Put(acct.key, acct.value(h.Action.Seq))
	if mode := r.mode(b, acct); mode != Normal {
		h.Rule(budgetLow.With(acct.name, mode.String(), max(b.limit-acct.spent(), 0), b.meter).For(module))
	}
}

// reset forgets a gauge's readings or a budget's spending (SPEC 10.8). It works
// on a name that has left the policy too, to clear what that left in State.
func (r *resource) reset(h *kernel.Hearing) {
	name, actor := h.Action.Args.Get("name").Text(), h.Action.Args.Get("actor")
	i := slices.IndexFunc(r.budgets, func(b budget) bool { return b.name == name })
	g := r.gauge(name)
	known := i >= 0 || g != nil
	if actor.Exists() && (i >= 0 && !r.budgets[i].perActor || g != nil && !g.perActor) {
		h.Rule(notPerActor.With(name))
		return
	}
	if h.State.Get(gaugeKey(name)).Exists() {
		known = true
		h.Delete(gaugeKey(name))
	}
	prefixes := []string{kernel.Key(resourceName, "gauge", name, ""), kernel.Key(resourceName, "account", name, ""), capKey(name, "")}
	if holder, allotted := strings.CutPrefix(name, allotmentMark); allotted {
		known = known || h.State.AtLeast(AllotmentPrefix+kernel.Key(holder, ""), 1)
		prefixes = append(prefixes, AllottedPrefix+kernel.Key(holder, ""))
	}
	for _, prefix := range prefixes {
		for key, entry := range h.State.Scan(prefix) {
			known = true
			if !actor.Exists() || entry.Get("actor") == actor {
				h.Delete(key)
			}
		}
	}
	if !known {
		h.Rule(unknownLimit.With(name))
	}
	h.Pass()
}

var resourceMeanings = [][2]string{
	{"resource", "Budgets and gauges, and the modes that they put agents in"},
	{"resource.budgets", "Limits on spending"},
	{"resource.budgets.name", "Unique among budgets and gauges"},
	{"resource.budgets.meter", "What it counts. That is `tokens`, `money`, `calls`, or any name that you charge with `resource.spend` or a receipt."},
	{"resource.budgets.limit", "Spending exactly this is allowed, and more is denied"},
	{"resource.budgets.per", "Whether all actors share it, as they do if this is left out, or each has its own"},
	{"resource.budgets.window", "When spending stops counting. Left out, it never does."},
	{"resource.budgets.kinds", "Only these kinds of action spend from it, and are halted by it"},
	{"resource.gauges", "Measured levels, such as a temperature, that tighten the mode"},
	{"resource.gauges.name", "Unique among budgets and gauges"},
	{"resource.gauges.per", "Whether its mode binds every action, as it does if this is left out, or only the actor whose readings they are"},
	{"resource.gauges.worse", "Say `lower` for one that falls, as a battery does"},
	{"resource.gauges.degraded", "The reading from which actions get a notice"},
	{"resource.gauges.gated", "The reading from which actions wait for approval"},
	{"resource.gauges.halted", "The reading from which actions are denied"},
	{"resource.degraded_at", "The share of a budget from which spending gets a notice"},
	{"resource.gated_at", "The share of a budget from which spending waits for approval"},
	{"resource.permit_ttl", "How long a reservation waits for its receipt. After that it stays charged, and a late receipt can only add to it."},
}
