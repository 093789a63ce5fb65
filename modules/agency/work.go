package agency

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	workName = "work"

	workOpenKind       = "work.open"
	workClaimKind      = "work.claim"
	workHeartbeatKind  = "work.heartbeat"
	workCheckpointKind = "work.checkpoint"
	workReleaseKind    = "work.release"
	workResultKind     = "work.result"
	workVerifyKind     = "work.verify"
	workAckKind        = "work.ack"
	workRetryKind      = "work.retry"
	workCloseKind      = "work.close"
	workKillKind       = "work.kill"
)

var (
	workloadArg      = kernel.Required("workload", kernel.Name)
	workLeaseArg     = kernel.Required("lease", kernel.Count.Sized(1, 0))
	workResultArg    = kernel.Required("result", kernel.Digest)
	workEvaluatorArg = kernel.Required("evaluator", kernel.Digest)
	workSourceArg    = kernel.Optional("source", kernel.Digest)
	workRuntimeArg   = kernel.Optional("runtime", kernel.Digest)
	workInputArg     = kernel.Optional("input", kernel.Digest)
	workNoteArg      = kernel.Optional("note", kernel.Text)

	workLeads     = []string{"workload"}
	workActFields = []kernel.Field{
		kernel.Optional("workload", kernel.Name), kernel.Optional("lease", workLeaseArg.Shape), kernel.Optional("result", kernel.Digest),
	}
)

func workDeed(name string, args ...kernel.Field) kernel.Kind {
	return kernel.Kind{Name: name, Leads: workLeads, Args: deedArgs(args...)}
}

// Work holds agents to the contracts of their workloads (docs/agency/work.md).
var Work = &kernel.Module{
	Part: kernel.Part{
		Name: workName,
		Section: kernel.Record(
			kernel.Required("lease_ttl", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("span", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("stall", kernel.Duration.That(kernel.Bounds)),
			kernel.Required("retries", kernel.Count.That(kernel.Bounds)),
			kernel.Required("effects", kernel.Count.That(kernel.Bounds)),
			kernel.Required("max_open", kernel.Count.That(kernel.Bounds)),
			kernel.Required("max_kept", kernel.Count.That(kernel.Bounds)),
			kernel.Optional("tools", kernel.MapOf(kernel.OneOf("lease", "effect")).That(kernel.Restricts)),
		),
		Defaults: workDefaults,
		Meanings: workMeanings,
		Kinds: []kernel.Kind{
			workDeed(workOpenKind, workloadArg, kernel.Required("goal", kernel.Text), kernel.Required("workers", kernel.ListOf(kernel.Name).Sized(1, 16)),
				kernel.Required("verifier", kernel.Name), kernel.Required("consumer", kernel.Name), workEvaluatorArg, workSourceArg, workRuntimeArg,
				kernel.Optional("deadline", kernel.Time), kernel.Optional("lease_ttl", kernel.Duration),
				kernel.Optional("retries", kernel.Count), kernel.Optional("effects", kernel.Count),
				kernel.Optional("parent", kernel.Name), kernel.Optional("supersedes", kernel.Name),
				kernel.Optional("brief", kernel.MapOf(kernel.Text).Sized(0, 16))),
			workDeed(workClaimKind, workloadArg),
			{Name: workHeartbeatKind, Leads: workLeads, Args: kernel.Record(workloadArg, workLeaseArg)},
			workDeed(workCheckpointKind, workloadArg, workLeaseArg, kernel.Required("state", kernel.Digest)),
			{Name: workReleaseKind, Leads: workLeads, Args: kernel.Record(workloadArg, workLeaseArg, workNoteArg), Safe: true},
			workDeed(workResultKind, workloadArg, workLeaseArg, workResultArg, workSourceArg, workRuntimeArg, workInputArg),
			workDeed(workVerifyKind, workloadArg, workResultArg, workEvaluatorArg, kernel.Required("finding", kernel.OneOf("pass", "fail", "unknown")),
				workSourceArg, workRuntimeArg, workInputArg),
			workDeed(workAckKind, workloadArg, workResultArg, kernel.Required("answer", kernel.OneOf("accept", "reject", "hold"))),
			workDeed(workRetryKind, workloadArg, kernel.Required("note", kernel.Text)),
			workDeed(workCloseKind, workloadArg),
			{Name: workKillKind, Leads: workLeads, Args: kernel.Record(workloadArg, workNoteArg), Safe: true},
		},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		return &work{readOrganisation(p.Whole), laws.MarksOf(p.Whole), laws.ByKey(p.Section), laws.ByKey(p.Section.Get("tools"))}, nil
	},
}

const workDefaults = `
work:
  lease_ttl: 5m
  span: 7d
  stall: 30m
  retries: 3
  effects: 100
  max_open: 100
  max_kept: 250000
`

var (
	workTaken = kernel.Denial("work.taken",
		"there is or was a workload {workload}, and no name is used twice; choose another")
	workNotDelegated = kernel.Denial("work.not_delegated",
		"{owner} cannot hand work to {worker}; name a registered agent that is in its delegates_to")
	workTwoRoles = kernel.Denial("work.two_roles",
		"{name} has two roles in this contract; its workers, its verifier and its consumer must all differ")
	workBadContract = kernel.Denial("work.bad_contract",
		"the contract's {what} is outside what the policy's section work allows; leave it out to get the most")
	workUnaccepted = kernel.Denial("work.unaccepted",
		"{workload} is {stage}, and has no such accepted result to build on or act on; that takes a verifier's pass and a consumer's accept")
	workEvaluatorChanged = kernel.Denial("work.evaluator_changed",
		"this follows from {workload}, so it must keep that one's evaluator; only a person may change it")
	workNotYours = kernel.Denial("work.not_yours",
		"this step of {workload} is for its {who}")
	workTooMany = kernel.Denial("work.too_many",
		"{name} is at its limit of work ({what}: {limit}); finish some first, or ask a Steward to raise it")
	workDuplicateEffect = kernel.Denial("work.duplicate_effect",
		"the result {result} had its one effect in Event {since}; do not repeat it")
	workUnbound = kernel.Denial("work.unbound",
		"the policy allows {tool} only with a workload's {needs}; give the arguments workload and {needs}, and not both lease and result")
)

type work struct {
	organisation
	marks          laws.Marks
	section, tools map[string]kernel.Value
}

// Translate implements kernel.Translator.
func (m *work) Translate(b *kernel.Brief) {
	switch kind := b.Action.Kind; kind {
	case ActKind:
		m.act(b)
	case workOpenKind:
		m.open(b)
	case workClaimKind:
		m.step(b, (*workload).claim)
	case workHeartbeatKind, workCheckpointKind, workReleaseKind, workResultKind:
		m.step(b, (*workload).carry)
	case workVerifyKind, workAckKind:
		m.step(b, (*workload).assess)
	case workRetryKind, workCloseKind, workKillKind:
		m.step(b, (*workload).manage)
	}
}

// step finds the Action's workload, and saves it unless the step stops.
func (m *work) step(b *kernel.Brief, take func(*workload) bool) {
	if w, ok := m.find(b, b.Action.Args.Get("workload").Text()); ok && take(w) {
		w.save()
	}
}

// act judges the use of a tool, under a lease or as a result's one effect (AW8).
func (m *work) act(b *kernel.Brief) {
	args := b.Action.Args
	tool, named, result := args.Get("tool").Text(), args.Get("workload").Exists(), args.Get("result")
	switch needs := m.tools[tool].Text(); {
	case needs == "effect" && !result.Exists():
		b.Refuse(workUnbound.With(tool, "result"))
	case needs == "lease" && (!named || result.Exists()): // an effect holds no lease, and spends none of its budget
		b.Refuse(workUnbound.With(tool, "lease"))
	case result.Exists():
		m.effect(b, result)
	case named || args.Get("lease").Exists():
		m.step(b, (*workload).spend)
	}
}

// effect is keyed by the result alone, so that no other id, tool or workload gets it a second.
func (m *work) effect(b *kernel.Brief, result kernel.Value) {
	w, ok := m.find(b, b.Action.Args.Get("workload").Text())
	if !ok {
		return
	}
	key := kernel.Key(Name, workName, "effect", result.Text())
	switch had := b.State.Get(key); {
	case had.Exists():
		b.Refuse(workDuplicateEffect.With(result, had.Get("since").Int()))
	case w.stage() != workConsumed || w.Get("result") != result:
		b.Refuse(workUnaccepted.With(w.name, w.stage()))
	case w.who.name != w.Get("consumer").Text():
		w.notYours("consumer")
	default:
		b.Put(key, kernel.Map("since", b.Action.Seq))
	}
}

// open admits a contract (AW4).
func (m *work) open(b *kernel.Brief) {
	args, who := b.Action.Args, m.callerOf(b)
	name := args.Get("workload").Text()
	if b.State.Get(workloadKey(name)).Exists() {
		b.Refuse(workTaken.With(name))
		return
	}
	castRoles(b, who)
	terms := m.terms(b)

	var parent kernel.Value
	if args.Get("parent").Exists() {
		w, ok := m.find(b, args.Get("parent").Text())
		if !ok {
			return
		}
		if w.stage() != workConsumed && w.stage() != workClosed {
			b.Refuse(workUnaccepted.With(w.name, w.stage()))
		}
		w.keepEvaluator()
		parent = w.Value
	}
	counts := b.State.Get(workOwnerKey(who.name))
	open, kept := counts.Get("open").Int()+1, counts.Get("kept").Int()+1
	if args.Get("supersedes").Exists() {
		w, ok := m.find(b, args.Get("supersedes").Text())
		if !ok || !w.advance() {
			return
		}
		if !w.byOwner() {
			w.notYours("owner")
		}
		w.keepEvaluator()
		if w.save(); w.Get("owner").Text() == who.name {
			open--
		}
	}
	limitWork(b, who.name, "open", open, m.section["max_open"].Int())
	limitWork(b, who.name, "kept", kept, m.section["max_kept"].Int())
	b.Put(workOwnerKey(who.name), kernel.Map("kept", kept, "open", open))
	b.Put(workloadKey(name), kernel.Map(append(terms,
		"acts", 0, "attempts", 0, "bound", originOf(args, parent.Get("result")), "consumer", args.Get("consumer"),
		"evaluator", args.Get("evaluator"), "generation", parent.Get("generation").Int()+1, "human", kernel.When(who.human, true),
		"owner", who.name, "parent", args.Get("parent"), "since", b.Action.Seq, "stage", workReady,
		"tier", m.tierOf(b, who, parent),
		"verifier", args.Get("verifier"), "workers", args.Get("workers"))...))
}

// tierOf is the tier of work that the caller adds to, or absent for the most open. Without it, one agent
// could read a secret, and another that has read nothing be handed it and send it on (AW9).
func (m *work) tierOf(b *kernel.Brief, who caller, earlier kernel.Value) kernel.Value {
	open := m.marks.Highest()
	tier := cmp.Or(earlier.Get("tier").Text(), open)
	if !who.human {
		tier = m.marks.Highest(tier, m.marks.Of(b.State, b.Action.Actor))
	}
	return kernel.When(tier != open, tier)
}

// castRoles refuses a contract that hands work out of line, or whose result nobody independent could take.
func castRoles(b *kernel.Brief, owner caller) {
	args := b.Action.Args
	workers, verifier, consumer := args.Get("workers").Texts(), args.Get("verifier").Text(), args.Get("consumer").Text()
	for _, worker := range workers {
		handOut(b, owner.name, owner.human, worker)
	}
	if slices.Contains(workers, verifier) {
		b.Refuse(workTwoRoles.With(verifier))
	}
	if slices.Contains(workers, consumer) || consumer == verifier {
		b.Refuse(workTwoRoles.With(consumer))
	}
}

func handOut(b *kernel.Brief, owner string, human bool, worker string) {
	if !profileOf(b.State, worker).Exists() || !human && !delegates(b.State, owner, worker) {
		b.Refuse(workNotDelegated.With(owner, worker))
	}
}

// terms returns the contract's limits, as pairs for kernel.Map, each held to the policy's.
func (m *work) terms(b *kernel.Brief) (pairs []any) {
	a := &b.Action
	for _, term := range [...]string{"lease_ttl", "retries", "effects"} {
		asked := cmp.Or(a.Args.Get(term), m.section[term]).Int()
		kernel.File(b, laws.Margin{Needs: asked, Has: m.section[term].Int(), Else: workBadContract.With(term)})
		pairs = append(pairs, term, asked)
	}
	latest := a.Time + m.section["span"].Int()
	deadline := cmp.Or(a.Args.Get("deadline"), kernel.Of(latest)).Int()
	kernel.File(b, laws.Margin{Needs: a.Time + 1, Has: deadline, Else: workBadContract.With("deadline")})
	kernel.File(b, laws.Margin{Needs: deadline, Has: latest, Else: workBadContract.With("deadline")})
	return append(pairs, "deadline", deadline)
}

func limitWork(b *kernel.Brief, name, what string, count, limit int64) {
	kernel.File(b, laws.Margin{Needs: count, Has: limit, Else: workTooMany.With(name, what, limit)})
}

// originOf returns the checksums of what a result is made from.
func originOf(args, input kernel.Value) kernel.Value {
	return kernel.Map("input", input, "runtime", args.Get("runtime"), "source", args.Get("source"))
}

var workMeanings = [][2]string{
	{"work", "Workloads, and the most that a contract may ask for"},
	{"work.lease_ttl", "The longest lease between heartbeats"},
	{"work.span", "The longest from opening to the deadline"},
	{"work.stall", "No lease is renewed past this long after the last new checkpoint"},
	{"work.retries", "The most claims after the first"},
	{"work.effects", "The most uses of tools under all of a workload's leases"},
	{"work.max_open", "The most workloads of one owner that have not ended"},
	{"work.max_kept", "The most workloads of one owner, ever"},
	{"work.tools", "The tools that may be used only under a lease, or only as a result's effect"},
}
