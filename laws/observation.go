package laws

import (
	"cmp"

	"github.com/agentvector/agentvector/kernel"
)

const (
	observationName = "observation"
	// ReportKind is a source's own report of a reading.
	ReportKind = "observation.report"
	voidKind   = "observation.void"
)

// Observation is Law 3: readings from named sources, and the gates that they open (SPEC 14).
var Observation = &kernel.Law{
	Part: kernel.Part{
		Name: observationName,
		Section: kernel.Record(
			kernel.Optional("readings", kernel.MapOf(kernel.Record(
				kernel.Required("sources", someNames),
				kernel.Optional("shared", kernel.Flag),
				kernel.Optional("indirect", kernel.Flag),
			)).That(kernel.Restricts)),
			kernel.Optional("gates", kernel.MapOf(kernel.ListOf(checkShape).Sized(1, 64).That(kernel.Restricts)).That(kernel.Restricts)),
			kernel.Required("skew", kernel.Duration.Sized(0, kernel.Day).That(kernel.Bounds)),
			kernel.Required("keep", kernel.Duration),
		).That(kernel.Restricts),
		Defaults: "observation: {skew: 2s, keep: 7d}",
		Meanings: observationMeanings,
		Kinds: []kernel.Kind{
			filling(kernel.Kind{Name: ReportKind, Args: kernel.Record(readingArg, subjectArg,
				kernel.Optional("value", kernel.Number), kernel.Optional("state", kernel.Name), kernel.Optional("at", kernel.Time))}),
			kernel.Stewards(voidKind, readingArg, subjectArg),
		},
	},
	Compile: compileObservation,
}

var (
	readingArg = kernel.Required("reading", kernel.Name)
	subjectArg = kernel.Optional("subject", kernel.Name)
	checkShape = kernel.Record(
		readingArg,
		kernel.Required("max_age", kernel.Duration.That(kernel.Bounds)),
		kernel.Optional("min", kernel.Number.That(kernel.Restricts)),
		kernel.Optional("max", kernel.Number.That(kernel.Bounds)),
		kernel.Optional("is", someNames.That(kernel.Bounds)),
	)
)

var (
	unknownReading = kernel.Denial("observation.unknown_reading",
		"the policy has no reading {reading}; check its spelling")
	unknownSource = kernel.Denial("observation.unknown_source",
		"{source} is not one of the sources of {reading}; only they may report it")
	indirect = kernel.Denial("observation.indirect",
		"{reading} is not reported on its own; use the Domain Law's own kind for it, which takes units")
	suspect = kernel.Notice("observation.suspect",
		"this report of {reading} is {fault:phrase}, so its gates are closed until a sound one comes")
	nothingToVoid = kernel.Denial("observation.nothing_to_void",
		"there is no such observation of {reading}; check its subject")
	unknownGate = kernel.Denial("observation.unknown_gate",
		"the policy has no gate {gate}; ask a Steward to add it")

	unobserved = kernel.Denial("observation.missing",
		"{gate} is not ready: {reading} has not been reported; wait for its source")
	futureDated = kernel.Denial("observation.future_dated",
		"{gate} is not ready: the last report of {reading} was dated in the future; check its source's clock")
	outOfOrder = kernel.Denial("observation.out_of_order",
		"{gate} is not ready: the last report of {reading} was older than the one before; wait for a new one")
	selfReported = kernel.Denial("observation.self_reported",
		"{gate} is not ready: {reading} was reported by this actor or its family; another source must report it")
	staleReading = kernel.Denial("observation.stale",
		"{gate} is not ready: {reading} dates from {at:time}, which is more than {max_age:duration} ago; wait for a new report")
	tooLow = kernel.Denial("observation.too_low",
		"{gate} is not ready: {reading} is {value:number}, and must be at least {min:number}")
	tooHigh = kernel.Denial("observation.too_high",
		"{gate} is not ready: {reading} is {value:number}, and must be at most {max:number}")
	wrongState = kernel.Denial("observation.wrong_state",
		"{gate} is not ready: {reading} is {state}; wait for that to change")

	inFuture = kernel.Phrase("future_dated", "dated in the future")
	tooLate  = kernel.Phrase("out_of_order", "older than the one before")
)

// Ready claims that a gate is open, by the readings about a subject, which may be empty.
type Ready struct{ Gate, Subject string }

// Law implements kernel.Claim.
func (Ready) Law() string { return observationName }

// Report claims that its principal has taken a reading, as observation.report does.
type Report struct {
	Reading, Subject string
	Value, State, At kernel.Value // each may be absent
}

// Law implements kernel.Claim.
func (Report) Law() string { return observationName }

// Expect claims that a reading passes one check, whose bounds a module has worked out.
type Expect struct {
	// Gate names the check in Verdicts.
	Gate, Subject, Reading string
	MaxAge                 int64
	Min, Max, Is           kernel.Value // each may be absent
	// Else, if set, is the Verdict on a sound, fresh reading that is out of bounds.
	Else kernel.Verdict
	// Stale, if set, is the Verdict on a reading that is too old. It may be a notice.
	Stale kernel.Verdict
}

// Law implements kernel.Claim.
func (Expect) Law() string { return observationName }

// Fresh claims that evidence which the Action itself carries, dated At, is neither too old nor from the future.
type Fresh struct {
	At, MaxAge int64
	// Else is the Verdict if it is.
	Else kernel.Verdict
}

// Law implements kernel.Claim.
func (Fresh) Law() string { return observationName }

// Readings are those of a policy, by name.
type Readings map[string]reading

// ReadingsOf lets a module read what has been observed. Only a Claim says whether that can be trusted.
func ReadingsOf(policy kernel.Value) Readings {
	readings := Readings{}
	for name, v := range policy.Get(observationName).Get("readings").Entries() {
		readings[name] = reading{setOf(v.Get("sources").Texts()), v.Get("shared").Bool(), v.Get("indirect").Bool()}
	}
	return readings
}

// Last returns the last observation of a reading about a subject, however old (SPEC 14.2).
func (r Readings) Last(state kernel.View, name, subject string) kernel.Value {
	return state.Get(r.key(name, subject))
}

func (r Readings) key(name, subject string) string {
	if r[name].shared {
		subject = ""
	}
	return kernel.Key(observationName, "reading", name, subject)
}

type observation struct {
	lineage
	readings   Readings
	gates      map[string]kernel.Value
	skew, keep int64
}

type reading struct {
	sources  map[string]bool
	shared   bool // it is the same for every subject
	indirect bool // only a module knows its unit
}

func compileObservation(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
	o := &observation{readLineage(p.Whole), ReadingsOf(p.Whole), ByKey(p.Section.Get("gates")), p.Section.Get("skew").Int(), p.Section.Get("keep").Int()}
	for gate, checks := range p.Section.Get("gates").Entries() {
		for i, check := range checks.Items() {
			if fault := o.checkCheck(check); fault != nil {
				return nil, fault.In("gates", gate, i)
			}
		}
	}
	return o, nil
}

// checkCheck refuses a check that could never pass.
func (o *observation) checkCheck(check kernel.Value) *kernel.Fault {
	_, known := o.readings[check.Get("reading").Text()]
	switch {
	case !known:
		return kernel.Faultf("is not in observation.readings").In("reading")
	case check.Get("max_age").Int() > o.keep:
		return kernel.Faultf("is longer than observation.keep, after which a reading is forgotten").In("max_age")
	case above(check.Get("min"), check.Get("max")):
		return kernel.Faultf("must not be above max").In("min")
	}
	return nil
}

// above reports whether both integers are there, and the first is the greater.
func above(a, b kernel.Value) bool { return a.Exists() && b.Exists() && a.Int() > b.Int() }

// Judge implements kernel.Judge.
func (o *observation) Judge(h *kernel.Hearing) {
	args := h.Action.Args
	switch h.Action.Kind {
	case ReportKind:
		settle(h, o.report(h, Report{args.Get("reading").Text(), args.Get("subject").Text(), args.Get("value"), args.Get("state"), args.Get("at")}))
	case voidKind:
		name := args.Get("reading").Text()
		settle(h, remove(h, o.readings.key(name, args.Get("subject").Text()), nothingToVoid.With(name)))
	}
	if !kernel.Claimed[Ready](h) && !kernel.Claimed[Expect](h) && !kernel.Claimed[Fresh](h) && !kernel.Claimed[Report](h) {
		return
	}
	parties := o.parties(h)
	for claim, module := range kernel.Claims[Ready](h) {
		checks, known := o.gates[claim.Gate]
		if !known {
			h.Rule(unknownGate.With(claim.Gate).For(module))
		}
		for _, c := range checks.Items() {
			object(h, o.check(h.State, parties, Expect{
				Gate: claim.Gate, Subject: claim.Subject, Reading: c.Get("reading").Text(),
				MaxAge: c.Get("max_age").Int(), Min: c.Get("min"), Max: c.Get("max"), Is: c.Get("is"),
			}), module)
		}
	}
	for claim, module := range kernel.Claims[Expect](h) {
		object(h, o.check(h.State, parties, claim), module)
	}
	for claim, module := range kernel.Claims[Fresh](h) {
		if age := h.Action.Time - claim.At; age > claim.MaxAge || age < -o.skew {
			h.Rule(claim.Else.For(module))
		}
	}
	for claim, module := range kernel.Claims[Report](h) {
		object(h, o.report(h, claim), module)
	}
	h.Pass()
}

// Observed returns the state that a sound reading gives about a subject, if it is no older than an age.
func Observed(state kernel.View, reading, subject string, age int64) string {
	seen := state.Get(kernel.Key(observationName, "reading", reading, subject))
	if state.Now-seen.Get("at").Int() > age {
		return ""
	}
	return seen.Get("state").Text()
}

// report records even a faulty report, since refusing it would leave the
// reading before it standing, and that may be the better news (SPEC 14.4).
func (o *observation) report(h *kernel.Hearing, report Report) kernel.Verdict {
	a, name, key := &h.Action, report.Reading, o.readings.key(report.Reading, report.Subject)
	switch r, known := o.readings[name]; {
	case !known:
		return unknownReading.With(name)
	case r.indirect && a.Kind == ReportKind:
		return indirect.With(name)
	case !r.sources[a.Principal.Name]:
		return unknownSource.With(a.Principal.Name, name)
	}
	entry := kernel.Map("by", a.Principal.Name, "expires", a.Time+o.keep, "parties", o.parties(h), "seq", a.Seq)
	at, last := cmp.Or(report.At, kernel.Of(a.Time)).Int(), h.State.Get(key).Get("at").Int()
	var fault string
	switch {
	case at > a.Time+o.skew:
		fault = inFuture
	case at < last:
		fault = tooLate
	default:
		h.Put(key, entry.With("at", at).With("state", report.State).With("value", report.Value))
		return kernel.Allowed
	}
	h.Put(key, entry.With("at", last).With("fault", fault))
	return suspect.With(name, fault)
}

// check holds one reading to one check of a gate (SPEC 14.5).
func (o *observation) check(state kernel.View, parties []string, check Expect) kernel.Verdict {
	gate, name := check.Gate, check.Reading
	seen := o.readings.Last(state, name, check.Subject)
	at, value, fault := seen.Get("at").Int(), seen.Get("value"), seen.Get("fault").Text()
	least, most, is, maxAge := check.Min, check.Max, check.Is, check.MaxAge
	switch {
	case !o.readings[name].sources[seen.Get("by").Text()]:
		return unobserved.With(gate, name)
	case fault == inFuture:
		return futureDated.With(gate, name)
	case fault != "":
		return outOfOrder.With(gate, name)
	case shares(seen, parties):
		return selfReported.With(gate, name)
	case state.Now-at > maxAge:
		return cmp.Or(check.Stale, staleReading.With(gate, name, at, maxAge))
	case cmp.Or(least, most).Exists() && !value.Exists(), is.Exists() && !seen.Get("state").Exists():
		return unobserved.With(gate, name)
	case above(least, value):
		return cmp.Or(check.Else, tooLow.With(gate, name, value, least))
	case above(value, most):
		return cmp.Or(check.Else, tooHigh.With(gate, name, value, most))
	case is.Exists() && !listed(is, seen.Get("state").Text()):
		return cmp.Or(check.Else, wrongState.With(gate, name, seen.Get("state")))
	}
	return kernel.Allowed
}

var observationMeanings = [][2]string{
	{"observation", "Readings from named sources, and gates that open only on fresh, good ones"},
	{"observation.readings", "What may be reported"},
	{"observation.readings.sources", "The principals that may report it. The last report counts."},
	{"observation.readings.shared", "It is the same for every subject"},
	{"observation.readings.indirect", "It comes only through a module's own kinds, and not by `observation.report`"},
	{"observation.gates", "Each gate's checks, all of which must pass for it to be open"},
	{"observation.gates.reading", "One of `readings`"},
	{"observation.gates.max_age", "How old the reading may be"},
	{"observation.gates.min", "The least value that passes"},
	{"observation.gates.max", "The greatest value that passes"},
	{"observation.gates.is", "The states that pass"},
	{"observation.skew", "How far ahead a source's clock may be"},
	{"observation.keep", "How long a reading is remembered"},
}
