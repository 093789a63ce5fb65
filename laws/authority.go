package laws

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// The Steward's kinds of Action.
const (
	ApproveKind = "authority.approve"
	RejectKind  = "authority.reject"
	HaltKind    = "authority.halt"
	ResumeKind  = "authority.resume"
)

// ConfirmKind records that a person let an escalated Action run from inside the agent's own host.
const ConfirmKind = "authority.confirm"

// Authority is Law 8: risk tiers, the approval queue, and the Steward's halt (SPEC 11).
var Authority = &kernel.Law{
	Part: kernel.Part{
		Name: authorityName,
		Section: kernel.Record(
			kernel.Required("approval_ttl", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("max_waiting", kernel.Count.That(kernel.Bounds)),
			kernel.Optional("kinds", kernel.MapOf(TierShape).That(kernel.Restricts)),
			kernel.Optional("breaker", breakerShape),
		),
		Defaults: "authority: {approval_ttl: 1h, max_waiting: 1000}",
		Meanings: authorityMeanings,
		Kinds: []kernel.Kind{
			kernel.Stewards(ApproveKind, approvalArg, note),
			kernel.Stewards(RejectKind, approvalArg, note),
			kernel.Stewards(HaltKind, actorArg, note),
			kernel.Stewards(ResumeKind, actorArg, note),
			kernel.Stewards(ObserveKind, kernel.Optional("ttl", lease), note),
			kernel.Stewards(RunKind, kernel.Required("ttl", lease), kernel.Optional("budget", meterLimits), note),
			kernel.Stewards(EndRunKind, note),
			kernel.Stewards(AllowKind, kernel.Required("like", kernel.ListOf(likeShape).Sized(1, maxLikes)), kernel.Required("ttl", lease), actorArg, note),
			kernel.Stewards(DisallowKind, kernel.Required("standing", kernel.Count), note),
			{Name: ConfirmKind, Args: kernel.Record(approvalArg, kernel.Required("host", kernel.Name)), Safe: true},
		},
	},
	Compile: compileAuthority,
}

const authorityName = "authority"

var (
	note        = kernel.Optional("note", kernel.Text)
	approvalArg = kernel.Required("approval", kernel.Name)
	actorArg    = kernel.Optional("actor", kernel.Name)
)

var (
	forbidden = kernel.Denial("authority.forbidden",
		"\"{what}\" {cause:phrase}, which the policy forbids; find another way, or ask a Steward to do it")
	highRisk = kernel.Escalation("authority.high_risk",
		"\"{what}\" {cause:phrase}, so a Steward must approve")
	mediumRisk = kernel.Notice("authority.medium_risk",
		"\"{what}\" {cause:phrase}")
	halted = kernel.Denial("authority.halted",
		"a Steward halted {whom} at Event {since}; stop, and wait for av resume")
	notHalted = kernel.Denial("authority.not_halted",
		"there is no halt on {whom}; av status lists the halts")

	riskyKind = kernel.Phrase("authority.kind", "is a kind of action that authority.kinds names")
)

// Tier is a level of risk. A higher one is stricter.
type Tier uint8

// Low passes, Medium passes and notifies, High waits for a Steward, and Forbidden is denied.
const (
	Low Tier = iota
	Medium
	High
	Forbidden
)

// TierShape is the Shape of a Tier in a policy.
var TierShape = kernel.OneOf("low", "medium", "high", "forbidden").That(kernel.Restricts)

// TierOf reads a Tier from a policy. One that is missing is High.
func TierOf(v kernel.Value) Tier {
	if i := slices.Index(TierShape.Choices, v.Text()); i >= 0 {
		return Tier(i)
	}
	return High
}

// Risk claims that some part of an Action carries a risk.
type Risk struct {
	Tier Tier
	// Cause is a permanent name, declared with kernel.Phrase.
	Cause string
	// What is the part: a command, a path, a URL.
	What string
}

// Law implements kernel.Claim.
func (Risk) Law() string { return authorityName }

type authority struct {
	lineage
	ttl        int64
	maxWaiting int64
	kinds      map[string]kernel.Value
	breaker    kernel.Value
	governor   *pattern.Paths
}

func compileAuthority(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
	a := &authority{readLineage(p.Whole), p.Section.Get("approval_ttl").Int(), p.Section.Get("max_waiting").Int(), ByKey(p.Section.Get("kinds")), p.Section.Get("breaker"), nil}
	var fault *kernel.Fault
	// Boundary has its say on a bad pattern first, if it is composed.
	if a.governor, fault = pattern.CompilePaths(p.Whole.Get(boundaryName).Get("governor"), pattern.Fold); fault != nil {
		return nil, fault
	}
	for kind := range p.Section.Get("kinds").Entries() {
		if fault := checkGoverned(p, kind); fault != nil {
			return nil, fault.In("kinds", kind)
		}
	}
	return a, nil
}

// Judge implements kernel.Judge.
func (a *authority) Judge(h *kernel.Hearing) {
	switch h.Action.Kind {
	case ApproveKind:
		a.answer(h, Approved)
	case RejectKind:
		a.answer(h, Rejected)
	case HaltKind, ResumeKind:
		switchHalt(h)
	case ObserveKind, RunKind, EndRunKind:
		switchMode(h)
	case AllowKind, DisallowKind:
		settle(h, allow(h))
	case ConfirmKind:
		h.Rule(confirm(h))
	case ReceiptKind:
		a.countFailure(h)
	default:
		if !h.Kind.Safe {
			a.judgeHalts(h)
			judgeDeadline(h)
			a.judgeStreak(h)
			a.judgeRisks(h)
			a.judgeTrial(h)
		} else {
			a.judgeRisks(h)
		}
	}
}

var tierCodes = [...]*kernel.Code{Medium: mediumRisk, High: highRisk, Forbidden: forbidden}

func (a *authority) judgeRisks(h *kernel.Hearing) {
	judge := func(risk Risk, module string) {
		if risk.Tier != Low {
			h.Rule(tierCodes[risk.Tier].With(risk.What, risk.Cause).For(module))
		}
	}
	tier, set := a.kinds[h.Action.Kind]
	if set {
		judge(Risk{TierOf(tier), riskyKind, h.Action.Kind}, "")
	}
	for risk, module := range kernel.Claims[Risk](h) {
		judge(risk, module)
	}
	if set || kernel.Claimed[Risk](h) {
		h.Pass()
	}
}

// haltPrefix alone is the key of the halt on everyone.
const haltPrefix = authorityName + "/halt/"

var halts = kernel.Seldom(haltPrefix)

func haltKey(actor string) string { return kernel.Key(authorityName, "halt", actor) }

func whom(actor string) string {
	if actor == "" {
		return "everyone"
	}
	return actor
}

// judgeHalts lets no actor escape a halt through its children.
func (a *authority) judgeHalts(h *kernel.Hearing) {
	if h.State.Lacks(halts) {
		return
	}
	for _, l := range append([]link{{}}, a.line(h.State, h.Action.Actor, nil)...) {
		if halt := h.State.Get(haltKey(l.name)); halt.Exists() {
			h.Rule(halted.With(whom(halt.Get("actor").Text()), halt.Get("since").Int()))
		}
	}
}

// switchHalt sets or lifts one halt. Each stands until it is lifted by name, so
// resuming everyone does not free an actor that was halted for its own sake.
func switchHalt(h *kernel.Hearing) {
	actor := h.Action.Args.Get("actor")
	key := haltKey(actor.Text())
	switch standing := h.State.Get(key).Exists(); {
	case h.Action.Kind == HaltKind && !standing:
		h.Put(key, kernel.Map("actor", actor, "since", h.Action.Seq))
	case h.Action.Kind == ResumeKind && standing:
		h.Delete(key)
	case h.Action.Kind == ResumeKind:
		h.Rule(notHalted.With(whom(actor.Text())))
	}
	h.Pass()
}

var authorityMeanings = [][2]string{
	{"authority", "Risks, approvals and halts"},
	{"authority.approval_ttl", "How long a request waits, and how long its answer then stands"},
	{"authority.max_waiting", "Open approvals for one actor, past which escalations are denied"},
	{"authority.kinds", "The least risk of a whole kind of action"},
	{"authority.breaker", "Stops an action that keeps failing"},
	{"authority.breaker.failures", "How many failures in a row stop it"},
	{"authority.breaker.window", "How long it is then denied, unless something else succeeds"},
}
