package laws

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// The kinds of Action that record a basis for transfers, or end one.
const (
	// ConsentKind records a subject's consent.
	ConsentKind   = "sovereignty.consent"
	withdrawKind  = "sovereignty.withdraw"
	agreeKind     = "sovereignty.agree"
	terminateKind = "sovereignty.terminate"
)

var (
	dataSubject    = kernel.Required("subject", kernel.Name)
	destinationArg = kernel.Required("destination", kernel.Name)
	agreementArg   = kernel.Required("agreement", kernel.Name)
	ttlArg         = kernel.Optional("ttl", kernel.Duration)

	basisKinds = []kernel.Kind{
		filling(kernel.Kind{Name: ConsentKind, Args: kernel.Record(dataSubject,
			kernel.Required("purpose", kernel.Name), kernel.Optional("destination", kernel.Name), ttlArg)}),
		// Not even a full State refuses it, or the consent would stand.
		{Name: withdrawKind, Args: kernel.Record(dataSubject, kernel.Optional("purpose", kernel.Name)), Safe: true},
		kernel.Stewards(agreeKind, destinationArg, agreementArg, ttlArg),
		kernel.Stewards(terminateKind, destinationArg, agreementArg),
	}
)

var (
	notRecorder = kernel.Denial("sovereignty.not_recorder",
		"only a Steward, or a role in sovereignty.recorders, may record consent or its withdrawal")
	unknownAgreement = kernel.Denial("sovereignty.unknown_agreement",
		"no rule accepts an agreement named {agreement}; check its spelling against sovereignty.rules")
	noAgreement = kernel.Denial("sovereignty.no_agreement",
		"{destination} has no agreement {agreement} to end")
)

// State holds a subject's digest, and not their name.
func consentKey(subject, purpose, destination string) string {
	return kernel.Key(sovereigntyName, "consent", kernel.Of(subject).Digest(), purpose, destination)
}

func withdrawalKey(subject, purpose string) string {
	return kernel.Key(sovereigntyName, "withdrawal", kernel.Of(subject).Digest(), purpose)
}

func agreementKey(destination, name string) string {
	return kernel.Key(sovereigntyName, "agreement", destination, name)
}

// wishOf returns the subject's last word on a transfer (SPEC 15.6).
func wishOf(state kernel.View, t Transfer) (consents, withdrew bool) {
	since := func(key string) int64 { return state.Get(key).Get("since").Int() }
	no := max(since(withdrawalKey(t.Subject, t.Purpose)), since(withdrawalKey(t.Subject, "")))
	yes := max(since(consentKey(t.Subject, t.Purpose, t.Destination)), since(consentKey(t.Subject, t.Purpose, "")))
	return yes > no, no > 0
}

func (s *sovereignty) withdraw(h *kernel.Hearing, w Withdraw) kernel.Verdict {
	if w.Purpose != "" && !s.purposes[w.Purpose] {
		return unknownPurpose.With(w.Purpose)
	}
	h.Put(withdrawalKey(w.Subject, w.Purpose), kernel.Map("since", h.Action.Seq))
	return kernel.Allowed
}

// record judges the Law's own kinds (SPEC 15.5 and 15.7).
func (s *sovereignty) record(h *kernel.Hearing) {
	a := &h.Action
	if !slices.ContainsFunc(basisKinds, func(k kernel.Kind) bool { return k.Name == a.Kind }) {
		return
	}
	arg := func(name string) string { return a.Args.Get(name).Text() }
	subject, purpose, destination, agreement := arg("subject"), arg("purpose"), arg("destination"), arg("agreement")
	entry := kernel.Map("expires", expiry(a), "since", a.Seq)
	switch {
	case a.Kind == terminateKind:
		object(h, remove(h, agreementKey(destination, agreement), noAgreement.With(destination, agreement)), "")
	case !entitled(a.Principal, s.recorders):
		h.Rule(notRecorder.With())
	case a.Kind == withdrawKind:
		object(h, s.withdraw(h, Withdraw{subject, purpose}), "")
	case a.Kind == ConsentKind && !s.purposes[purpose]:
		h.Rule(unknownPurpose.With(purpose))
	case destination != "" && !s.destinations[destination].Exists():
		h.Rule(unknownDestination.With(destination))
	case a.Kind == ConsentKind:
		h.Put(consentKey(subject, purpose, destination), entry)
	case !slices.ContainsFunc(s.rules, func(r transferRule) bool { return slices.Contains(r.agreements, agreement) }):
		h.Rule(unknownAgreement.With(agreement))
	default:
		h.Put(agreementKey(destination, agreement), entry)
	}
	h.Pass()
}
