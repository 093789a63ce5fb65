package laws

import (
	"cmp"

	"github.com/agentvector/agentvector/kernel"
)

const (
	lifecycleName = "lifecycle"
	registerKind  = "lifecycle.register"
	beginKind     = "lifecycle.begin"
	resultKind    = "lifecycle.result"
	promoteKind   = "lifecycle.promote"
	retireKind    = "lifecycle.retire"
	rollbackKind  = "lifecycle.rollback"
)

// Lifecycle is Law 9: a model acts, and a module's candidate is promoted, only once others have tested it (SPEC 18).
var Lifecycle = &kernel.Law{
	Part: kernel.Part{
		Name: lifecycleName,
		Section: kernel.Record(
			kernel.Optional("slots", kernel.MapOf(kernel.Record(kernel.Optional("actors", names))).Sized(1, 0)),
			kernel.Optional("suites", kernel.MapOf(kernel.Record(
				digestArg,
				kernel.Required("cases", kernel.Count.Sized(1, 0)),
				kernel.Optional("need", kernel.Count.Sized(1, 0)),
				kernel.Required("evaluators", someNames),
			)).Sized(1, 64).That(kernel.Restricts)),
			kernel.Required("candidate_ttl", kernel.Duration.That(kernel.Bounds)),
			kernel.Optional("open", kernel.Flag),
		).That(kernel.Restricts),
		Defaults: "lifecycle: {candidate_ttl: 30d}",
		Meanings: lifecycleMeanings,
		Kinds: []kernel.Kind{
			{Name: registerKind, Args: kernel.Record(modelArg, slotArg)},
			{Name: beginKind, Args: kernel.Record(modelArg, suiteArg, digestArg)},
			{Name: resultKind, Args: kernel.Record(modelArg, suiteArg, kernel.Required("passed", kernel.Count))},
			kernel.Stewards(promoteKind, modelArg),
			kernel.Stewards(retireKind, modelArg),
			kernel.Stewards(rollbackKind, slotArg),
		},
	},
	Compile: compileLifecycle,
}

var (
	modelArg  = kernel.Required("model", kernel.Digest)
	digestArg = kernel.Required("digest", kernel.Digest)
	slotArg   = kernel.Required("slot", kernel.Name)
	suiteArg  = kernel.Required("suite", kernel.Name)
)

// The stages of a model.
const (
	unregistered = "unknown"
	candidate    = "candidate"
	benchmarked  = "benchmarked"
	active       = "active"
	retired      = "retired"
)

var (
	inactive = kernel.Denial("lifecycle.inactive",
		"the model {model} is {stage}, and only an active one may act; use the one that a Steward has promoted")
	wrongSlot = kernel.Denial("lifecycle.wrong_slot",
		"the model {model} was promoted for other work than the slot {slot}; use that slot's own")
	noActiveModel = kernel.Denial("lifecycle.no_active_model",
		"the slot {slot} has no active model; a Steward must promote one, or roll back")
	unknownSlot = kernel.Denial("lifecycle.unknown_slot",
		"{slot} is not one of lifecycle.slots; check its spelling")
	wrongStage = kernel.Denial("lifecycle.wrong_stage",
		"the model {model} is {stage}, so this step does not apply to it")
	unproven = kernel.Denial("lifecycle.unproven",
		"the model {model} has not passed {suite} under the policy now in force; have an evaluator run it")
	noPrevious = kernel.Denial("lifecycle.no_previous",
		"the slot {slot} has no earlier model to return to; retire the active one to stop it")
)

// Use claims that an Action is the work of the model with that checksum.
type Use struct{ Model string }

// Law implements kernel.Claim.
func (Use) Law() string { return lifecycleName }

type lifecycle struct {
	lineage
	slots  map[string]kernel.Value
	slotOf map[string]string // by actor
	suites kernel.Value
	ttl    int64
	policy string // its digest
}

func compileLifecycle(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
	for _, key := range [...]string{"slots", "suites"} {
		if !p.Section.Get(key).Exists() && !p.Section.Get("open").Bool() {
			return nil, kernel.Faultf("is required").In(key)
		}
	}
	l := &lifecycle{
		lineage: readLineage(p.Whole), slots: ByKey(p.Section.Get("slots")), slotOf: map[string]string{},
		suites: p.Section.Get("suites"), ttl: p.Section.Get("candidate_ttl").Int(), policy: p.Whole.Digest(),
	}
	if l.slots != nil && !l.suites.Exists() {
		return nil, kernel.Faultf("is required with slots, or a model would be promoted untested").In("suites")
	}
	for slot, v := range p.Section.Get("slots").Entries() {
		for i, actor := range v.Get("actors").Texts() {
			if other := l.slotOf[actor]; other != "" {
				return nil, kernel.Faultf("has %s, who is already in the slot %s", actor, other).In("slots", slot, "actors", i)
			}
			l.slotOf[actor] = slot
		}
	}
	for name, suite := range l.suites.Entries() {
		if above(suite.Get("need"), suite.Get("cases")) {
			return nil, kernel.Faultf("must not be above cases").In("suites", name, "need")
		}
	}
	return l, nil
}

// model is a model's entry, which may be absent.
type model struct {
	kernel.Value
	name string
}

func modelKey(name string) string { return kernel.Key(lifecycleName, "model", name) }

func slotKey(name string) string { return kernel.Key(lifecycleName, "slot", name) }

func openModel(state kernel.View, name string) model { return model{state.Get(modelKey(name)), name} }

func (m model) stage() string { return cmp.Or(m.Get("stage").Text(), unregistered) }

func (m model) onTrial() bool { return m.stage() == candidate || m.stage() == benchmarked }

func (m model) wrongStage() kernel.Verdict { return wrongStage.With(m.name, m.stage()) }

// restage moves a model, if one is named, to a stage at which it is kept for good.
func restage(h *kernel.Hearing, name kernel.Value, stage string) {
	if name.Exists() {
		key := modelKey(name.Text())
		h.Put(key, h.State.Get(key).With("stage", stage).With("expires", kernel.Value{}))
	}
}

// Judge implements kernel.Judge.
func (l *lifecycle) Judge(h *kernel.Hearing) {
	if !h.Kind.Safe {
		l.use(h)
	}
	if l.try(h) {
		h.Pass()
	}
	var step func(*kernel.Hearing, model) kernel.Verdict
	switch h.Action.Kind {
	case registerKind:
		step = l.register
	case beginKind, resultKind:
		step = l.evaluate
	case promoteKind:
		step = l.promote
	case retireKind:
		step = retire
	case rollbackKind:
		step = rollBack
	default:
		return
	}
	settle(h, step(h, openModel(h.State, h.Action.Args.Get("model").Text())))
}

// use stops a model that is not active, and the actors of a slot that has none (SPEC 18.2).
func (l *lifecycle) use(h *kernel.Hearing) {
	var nearest string
	var line []link
	if len(l.slotOf) > 0 {
		line = l.line(h.State, h.Action.Actor, nil)
	}
	for _, link := range line {
		slot := l.slotOf[link.name]
		if nearest = cmp.Or(nearest, slot); slot != "" && !h.State.Get(slotKey(slot)).Get(active).Exists() {
			h.Rule(noActiveModel.With(slot))
		}
	}
	for claim, module := range kernel.Claims[Use](h) {
		if m := openModel(h.State, claim.Model); m.stage() != active {
			h.Rule(inactive.With(m.name, m.stage()).For(module))
		} else if nearest != "" && nearest != m.Get("slot").Text() {
			h.Rule(wrongSlot.With(m.name, nearest).For(module))
		}
	}
	if kernel.Claimed[Use](h) {
		h.Pass()
	}
}

// register records who produced a candidate (SPEC 18.3).
func (l *lifecycle) register(h *kernel.Hearing, m model) kernel.Verdict {
	slot := h.Action.Args.Get("slot").Text()
	switch {
	case !l.slots[slot].Exists():
		return unknownSlot.With(slot)
	case m.Exists():
		return m.wrongStage()
	}
	h.Put(modelKey(m.name), kernel.Map("expires", h.Action.Time+l.ttl, "parties", l.parties(h), "slot", slot, "stage", candidate))
	return kernel.Allowed
}

// promote looks at the runs afresh, since the policy may have changed after the last (SPEC 18.7).
func (l *lifecycle) promote(h *kernel.Hearing, m model) kernel.Verdict {
	slot := m.Get("slot").Text()
	switch {
	case !m.onTrial():
		return m.wrongStage()
	case !l.slots[slot].Exists():
		return unknownSlot.With(slot)
	}
	for _, suite := range l.unproven(h.State, m.Get("runs")) {
		h.Rule(unproven.With(m.name, suite))
	}
	was := h.State.Get(slotKey(slot))
	restage(h, kernel.Of(m.name), active)
	restage(h, was.Get(active), retired)
	h.Put(slotKey(slot), kernel.Map(active, m.name, "previous", cmp.Or(was.Get(active), was.Get("previous"))))
	return kernel.Allowed
}

// rollBack asks for no new results, because it is the way out of a bad promotion (SPEC 18.8).
func rollBack(h *kernel.Hearing, _ model) kernel.Verdict {
	slot := h.Action.Args.Get("slot").Text()
	was := h.State.Get(slotKey(slot))
	if !was.Get("previous").Exists() {
		return noPrevious.With(slot)
	}
	restage(h, was.Get("previous"), active)
	restage(h, was.Get(active), retired)
	h.Put(slotKey(slot), kernel.Map(active, was.Get("previous")))
	return kernel.Allowed
}

// retire ends a model for good, so that no rollback returns to it. One that never
// acted is only forgotten, or a wrong registration would bar it for ever (SPEC 18.9).
func retire(h *kernel.Hearing, m model) kernel.Verdict {
	name, key := kernel.Of(m.name), slotKey(m.Get("slot").Text())
	slot := h.State.Get(key)
	if !m.Exists() || m.stage() == retired && slot.Get("previous") != name {
		return m.wrongStage()
	}
	if m.onTrial() {
		h.Delete(modelKey(m.name))
		return kernel.Allowed
	}
	restage(h, name, retired)
	for place, holder := range slot.Entries() {
		if holder == name {
			slot = slot.With(place, kernel.Value{})
		}
	}
	h.Put(key, kernel.When(slot.Len() > 0, slot))
	return kernel.Allowed
}

var lifecycleMeanings = [][2]string{
	{"lifecycle", "A model acts only once someone other than its producer has tested it"},
	{"lifecycle.slots", "The places that a model can fill, each with one active model"},
	{"lifecycle.slots.actors", "The actors that cannot act while it has no active model"},
	{"lifecycle.suites", "The frozen benchmarks, all of which a candidate must pass"},
	{"lifecycle.suites.digest", "Of the suite's content. An evaluator must give the same to begin a run."},
	{"lifecycle.suites.cases", "How many cases it has"},
	{"lifecycle.suites.need", "How many must pass. Left out, all must."},
	{"lifecycle.suites.evaluators", "The principals that may run it"},
	{"lifecycle.candidate_ttl", "How long a candidate is remembered"},
	{"lifecycle.open", "The section needs no slots or suites, since modules put their own candidates on trial"},
}
