package agency

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The stages of a workload.
const (
	workReady      = "READY"
	workClaimed    = "CLAIMED"
	workRunning    = "RUNNING"
	workEmitted    = "RESULT_EMITTED"
	workVerifying  = "VERIFYING"
	workConsumed   = "CONSUMED"
	workClosed     = "CLOSED"
	workHeld       = "HOLD"
	workKilled     = "KILLED"
	workSuperseded = "SUPERSEDED"
)

var (
	workLeased  = []string{workClaimed, workRunning}
	workOnTrial = []string{workEmitted, workVerifying}

	workMachine = kernel.Machine{
		Field: "stage",
		Steps: map[string]kernel.Step{
			workClaimKind:      {From: []string{workReady}, To: workClaimed},
			workCheckpointKind: {From: workLeased, To: workRunning},
			ActKind:            {From: workLeased, To: workRunning},
			workReleaseKind:    {From: workLeased, To: workReady},
			workResultKind:     {From: workLeased, To: workEmitted},
			workVerifyKind:     {From: []string{workEmitted}, To: workVerifying},
			// A consumer may turn down a result that nobody has verified. Lifecycle stops it from accepting one.
			workAckKind:   {From: workOnTrial, To: workConsumed},
			workRetryKind: {From: []string{workHeld}, To: workReady},
			workCloseKind: {From: []string{workConsumed}, To: workClosed},
			workKillKind:  {From: []string{workReady, workClaimed, workRunning, workEmitted, workVerifying, workHeld}, To: workKilled},
			workOpenKind:  {From: []string{workReady, workHeld}, To: workSuperseded},
		},
		Refusal: kernel.Denial("work.wrong_stage", "{kind} does not apply to a workload that is {stage}"),
	}
	// workDetours are where a finding or an answer leads in place of its Step.
	workDetours = map[string]string{"fail": workKilled, "reject": workKilled, "unknown": workHeld, "hold": workHeld}
)

var (
	workUnknown = kernel.Denial("work.unknown",
		"there is no workload \"{workload}\"; check its spelling, or open it with work.open")
	workOverdue = kernel.Denial("work.overdue",
		"{workload} was due at {deadline:time}; its owner can supersede or kill it")
	workExhausted = kernel.Denial("work.exhausted",
		"{workload} has used up its {what} ({limit}); its owner can supersede or kill it")
	workStaleLease = kernel.Denial("work.stale_lease",
		"{lease} is not a lease that you hold on {workload}: it has lapsed, ended or is another's; stop, and claim the work again if it is READY")
	workNoProgress = kernel.Denial("work.no_progress",
		"{workload} shows no progress, so its lease is not renewed; send work.checkpoint with a new state")
)

// WorkloadPrefix begins the key of each workload.
const WorkloadPrefix = Name + "/" + workName + "/load/"

func workloadKey(name string) string { return WorkloadPrefix + kernel.Key(name) }

// WorkloadAt returns a workload's entry as it stands at a time, so that a lapsed lease needs no sweeper (AW3).
func WorkloadAt(entry kernel.Value, now int64) kernel.Value {
	if lease := entry.Get("lease"); lease.Exists() && lease.Get("until").Int() <= now {
		return entry.With("lease", kernel.Value{}).With("stage", workReady)
	}
	return entry
}

func workOwnerKey(owner string) string { return kernel.Key(Name, workName, "owner", owner) }

func workSlotKey(holder, name string) string { return kernel.Key(Name, workName, "slot", holder, name) }

// workload is one entry as an Action is changing it. Its steps report whether to save it.
type workload struct {
	kernel.Value
	name  string
	lease kernel.Value // as it was read
	b     *kernel.Brief
	who   caller
	m     *work
}

func (m *work) find(b *kernel.Brief, name string) (*workload, bool) {
	entry := WorkloadAt(b.State.Get(workloadKey(name)), b.Action.Time)
	if !entry.Exists() {
		b.Refuse(workUnknown.With(name))
		return nil, false
	}
	return &workload{entry, name, entry.Get("lease"), b, m.callerOf(b), m}, true
}

func (w *workload) stage() string { return w.Get("stage").Text() }

func (w *workload) set(key string, x any) { w.Value = w.With(key, x) }

func (w *workload) advance() (ok bool) {
	w.Value, ok = workMachine.Advance(w.b, w.Value)
	return ok
}

func (w *workload) notYours(who string) { w.b.Refuse(workNotYours.With(w.name, who)) }

func (w *workload) byOwner() bool {
	return w.who.human || w.who.name == w.Get("owner").Text() && !w.Get("human").Bool()
}

// receive holds an agent to the workload's tier, and marks it with that (AW9).
func (w *workload) receive() {
	if tier := w.Get("tier"); tier.Exists() && !w.who.human {
		kernel.File(w.b, laws.Retrieve{Tier: tier.Text(), Source: workName})
	}
}

// keepEvaluator stops an agent from getting a milder judge by opening another workload.
func (w *workload) keepEvaluator() {
	if !w.who.human && w.Get("evaluator") != w.b.Action.Args.Get("evaluator") {
		w.b.Refuse(workEvaluatorChanged.With(w.name))
	}
}

// save puts the workload, with its holder's slot and its owner's count (AW3).
func (w *workload) save() {
	b, stage := w.b, w.stage()
	if lease := w.Get("lease"); slices.Contains(workLeased, stage) {
		if lease != w.lease {
			b.Put(workSlotKey(lease.Get("holder").Text(), w.name), kernel.Map("expires", lease.Get("until")))
		}
	} else if lease.Exists() {
		b.Delete(workSlotKey(lease.Get("holder").Text(), w.name))
		w.set("lease", kernel.Value{})
	}
	switch stage {
	case workReady, workHeld, workKilled, workSuperseded:
		w.set("result", kernel.Value{})
	}
	switch stage {
	case workClosed, workKilled, workSuperseded:
		key := workOwnerKey(w.Get("owner").Text())
		counts := b.State.Get(key)
		b.Put(key, counts.With("open", counts.Get("open").Int()-1))
		w.Value = kernel.Map("evaluator", w.Get("evaluator"), "generation", w.Get("generation"), "owner", w.Get("owner"),
			"parent", w.Get("parent"), "result", w.Get("result"), "since", w.Get("since"), "stage", stage, "tier", w.Get("tier"))
	}
	b.Put(workloadKey(w.name), w.Value)
}

// claim gives a lease, whose fence is the Event's number and so never comes again (AW5).
func (w *workload) claim() bool {
	b := w.b
	if !w.advance() {
		return false
	}
	if w.who.human || !slices.Contains(w.Get("workers").Texts(), w.who.name) {
		w.notYours("workers")
		return false
	}
	handOut(b, w.Get("owner").Text(), w.Get("human").Bool(), w.who.name)
	w.receive()
	w.attempt()
	held := int64(1)
	for range b.State.Scan(workSlotKey(w.who.name, "")) { // no more than its concurrency
		held++
	}
	limitWork(b, w.who.name, "leases", held, w.who.profile.Get("concurrency").Int())
	w.set("attempts", w.Get("attempts").Int()+1)
	w.progress(b.Action.Seq)
	return true
}

// attempt claims that there is time and budget for one more.
func (w *workload) attempt() {
	deadline := w.Get("deadline").Int()
	kernel.File(w.b, laws.Margin{Needs: w.b.Action.Time + 1, Has: deadline, Else: workOverdue.With(w.name, deadline)})
	w.budget("retries", w.Get("attempts").Int())
}

func (w *workload) budget(what string, used int64) {
	limit := w.Get(what).Int()
	kernel.File(w.b, laws.Margin{Needs: used, Has: limit, Else: workExhausted.With(w.name, what, limit)})
}

func (w *workload) progress(fence int64) {
	w.set("lease", kernel.Map("fence", fence, "holder", w.who.name, "progress", w.b.Action.Time, "until", w.renewal()))
}

func (w *workload) renewal() int64 {
	return min(w.b.Action.Time+w.Get("lease_ttl").Int(), w.Get("deadline").Int())
}

// held is the fence: only the lease in force passes it, even if its holder had an earlier one (AW6).
func (w *workload) held() bool {
	fence := w.b.Action.Args.Get("lease").Int()
	ok := w.lease.Exists() && w.lease.Get("fence").Int() == fence && w.lease.Get("holder").Text() == w.who.name && !w.who.human
	if !ok {
		w.b.Refuse(workStaleLease.With(fence, w.name))
	}
	return ok
}

// spend counts the use of a tool against the effect budget (AW8).
func (w *workload) spend() bool {
	if !w.held() {
		return false
	}
	acts := w.Get("acts").Int() + 1
	w.budget("effects", acts)
	w.set("acts", acts)
	return w.stage() == workRunning || w.advance()
}

// carry takes a step of the lease's holder (AW6).
func (w *workload) carry() bool {
	b, args := w.b, w.b.Action.Args
	if !w.held() {
		return false
	}
	switch b.Action.Kind {
	case workHeartbeatKind:
		stalls := w.lease.Get("progress").Int() + w.m.section["stall"].Int()
		kernel.File(b, laws.Margin{Needs: w.lease.Get("until").Int() + 1, Has: stalls, Else: workNoProgress.With(w.name)})
		w.set("lease", w.lease.With("until", min(w.renewal(), stalls)))
		return true
	case workCheckpointKind:
		if args.Get("state") == w.Get("checkpoint") {
			b.Refuse(workNoProgress.With(w.name))
		}
		w.set("checkpoint", args.Get("state"))
		w.set("tier", w.m.tierOf(b, w.who, w.Value))
		w.progress(w.lease.Get("fence").Int())
	case workResultKind:
		kernel.File(b, laws.Nominate{
			Trial: workloadKey(w.name), Candidate: args.Get("result").Text(), Evaluator: w.Get("evaluator").Text(),
			Bound: w.Get("bound"), Shown: originOf(args, args.Get("input")), Verifier: w.Get("verifier").Text(), Consumer: w.Get("consumer").Text(),
		})
		w.set("result", args.Get("result"))
		w.set("tier", w.m.tierOf(b, w.who, w.Value))
	}
	return w.advance()
}

// assess takes the verifier's finding or the consumer's answer. Who may give it is for Lifecycle to say (AW7).
func (w *workload) assess() bool {
	b, args := w.b, w.b.Action.Args
	if !w.advance() {
		return false
	}
	trial, candidate, word := workloadKey(w.name), args.Get("result").Text(), args.Get("answer").Text()
	if b.Action.Kind == workAckKind {
		kernel.File(b, laws.Conclude{Trial: trial, Candidate: candidate, Promote: word == "accept"})
	} else {
		word = args.Get("finding").Text()
		kernel.File(b, laws.Assess{
			Trial: trial, Candidate: candidate, Evaluator: args.Get("evaluator").Text(), Shown: originOf(args, args.Get("input")), Passed: word == "pass",
		})
	}
	if b.Action.Kind == workVerifyKind || word == "accept" { // a consumer can turn down what it may not see
		w.receive()
	}
	if stage := workDetours[word]; stage != "" {
		w.set("stage", stage)
	}
	return true
}

// manage takes a step of the owner's (AW7).
func (w *workload) manage() bool {
	b, was, entitled := w.b, w.stage(), w.byOwner()
	if !w.advance() {
		return false
	}
	switch b.Action.Kind {
	case workRetryKind:
		w.attempt()
	case workCloseKind:
		entitled = entitled || w.who.name == w.Get("consumer").Text()
	case workKillKind:
		// The kind is safe, so a sub-agent's grant would not hold it back.
		entitled = entitled && w.who.name == b.Action.Actor
		if entitled && !w.who.human && slices.Contains(workOnTrial, was) {
			b.Refuse(needsHuman.With(b.Action.Kind))
		}
	}
	if !entitled {
		w.notYours("owner")
	}
	return true
}
