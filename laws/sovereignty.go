package laws

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

const sovereigntyName = "sovereignty"

// Sovereignty is Law 5: whose data may go where, for what, and on what basis (SPEC 15).
var Sovereignty = &kernel.Law{
	Part: kernel.Part{
		Name: sovereigntyName,
		Section: kernel.Record(
			kernel.Required("classes", someNames.That(kernel.Grants)),
			kernel.Required("purposes", someNames.That(kernel.Grants)),
			kernel.Optional("regions", kernel.MapOf(kernel.ListOf(RegionShape).Sized(1, 0)).That(kernel.Restricts)),
			kernel.Optional("destinations", kernel.MapOf(kernel.Record(
				kernel.Required("region", RegionShape),
				kernel.Optional("own", kernel.Flag),
			)).That(kernel.Grants)),
			// Each rule is tried for every transfer.
			kernel.Optional("rules", kernel.MapOf(transferRuleShape).Sized(0, 100).That(kernel.Restricts)),
			kernel.Optional("recorders", roles.That(kernel.Grants)),
		).That(kernel.Restricts),
		Meanings: sovereigntyMeanings,
		Kinds:    basisKinds,
	},
	Compile: compileSovereignty,
}

// RegionShape is the Shape of a region code.
var RegionShape = kernel.Shape{Type: kernel.StringType, Form: kernel.RegionForm}

var regionsShape = kernel.ListOf(kernel.Shape{Type: kernel.StringType, Form: kernel.RegionsForm})

var transferRuleShape = kernel.Record(
	kernel.Optional("classes", someNames),
	kernel.Optional("exempt", names.That(kernel.Grants)),
	kernel.Optional("purposes", someNames),
	kernel.Optional("from", regionsShape.Sized(1, 0)),
	kernel.Optional("to", regionsShape.Sized(1, 0)),
	kernel.Optional("except", regionsShape.That(kernel.Grants)),
	kernel.Optional("third_parties", kernel.Flag),
	kernel.Optional("agreements", names.Sized(0, 16).That(kernel.Grants)),
	kernel.Optional("consent", kernel.OneOf("opt_in", "opt_out")),
)

var (
	unknownDataClass = kernel.Denial("sovereignty.unknown_class",
		"{class} is not one of sovereignty.classes; name the class that the data is in")
	unknownDestination = kernel.Denial("sovereignty.unknown_destination",
		"{destination} is not a known destination; ask a Steward to add it, with its region, to sovereignty.destinations")
	unknownPurpose = kernel.Denial("sovereignty.unknown_purpose",
		"{purpose} is not one of sovereignty.purposes; name one that is")
	withdrawn = kernel.Denial("sovereignty.withdrawn",
		"under the rule {rule}, the subject has said no to {purpose}; leave their data out")
	needsBasis = kernel.Denial("sovereignty.needs_basis",
		"under the rule {rule}, this data may go to {destination} only with one of these on record: {needs:list}; use another destination, or ask a Steward")
	prohibited = kernel.Denial("sovereignty.prohibited",
		"the rule {rule} keeps this data from {destination}; use another destination")
)

// Transfer claims that data of a class goes to a destination for a purpose. The
// Subject, whom it is about, and their Region may be empty if they are unknown.
type Transfer struct{ Class, Subject, Region, Destination, Purpose string }

// Withdraw claims that a subject says no to a purpose, or to all if that is empty.
type Withdraw struct{ Subject, Purpose string }

// Law implements kernel.Claim.
func (Withdraw) Law() string { return sovereigntyName }

// Law implements kernel.Claim.
func (Transfer) Law() string { return sovereigntyName }

type sovereignty struct {
	classes, purposes map[string]bool
	destinations      map[string]kernel.Value
	rules             []transferRule
	recorders         []string
}

type transferRule struct {
	name, consent             string
	classes, exempt, purposes map[string]bool // an empty classes or purposes is all
	from, to, except          *regions
	thirdParties              bool
	agreements                []string
}

// regions is a set of region codes, and of the countries that they lie in.
type regions struct{ codes, countries map[string]bool }

// IsRegion reports whether a text is a region code (SPEC 15.1).
func IsRegion(text string) bool {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	country, part, divided := strings.Cut(text, "-")
	return len(country) == 2 && strings.Trim(country, letters) == "" &&
		(!divided || part != "" && len(part) <= 3 && strings.Trim(part, letters+"0123456789") == "")
}

// holds reports whether a region lies within one of the set.
func (r *regions) holds(code string) bool { return r != nil && (r.codes[code] || r.codes[code[:2]]) }

// overlaps reports whether any of a region may lie in the set. No set is everywhere.
func (r *regions) overlaps(code string) bool { return r == nil || r.countries[code] || r.holds(code) }

// readRegions returns the set that a list of codes and groups stands for, or nil for no list.
func readRegions(list kernel.Value, groups map[string]kernel.Value) *regions {
	if !list.Exists() {
		return nil
	}
	r := &regions{map[string]bool{}, map[string]bool{}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(list.Texts()))) {
		for _, code := range cmp.Or(groups[name], kernel.Of([]string{name})).Texts() {
			country, _, _ := strings.Cut(code, "-")
			r.codes[code], r.countries[country] = true, true
		}
	}
	return r
}

func readTransferRule(name string, v kernel.Value, groups map[string]kernel.Value) transferRule {
	return transferRule{
		name: name, consent: v.Get("consent").Text(), thirdParties: v.Get("third_parties").Bool(), agreements: v.Get("agreements").Texts(),
		classes: setOf(v.Get("classes").Texts()), exempt: setOf(v.Get("exempt").Texts()), purposes: setOf(v.Get("purposes").Texts()),
		from: readRegions(v.Get("from"), groups), to: readRegions(v.Get("to"), groups), except: readRegions(v.Get("except"), groups),
	}
}

func compileSovereignty(p kernel.Policy) (kernel.Judge, *kernel.Fault) {
	s := &sovereignty{
		classes: setOf(p.Section.Get("classes").Texts()), purposes: setOf(p.Section.Get("purposes").Texts()),
		destinations: ByKey(p.Section.Get("destinations")), recorders: p.Section.Get("recorders").Texts(),
	}
	const aCode = "a region code such as DE or US-CA"
	var fault *kernel.Fault
	for name, codes := range p.Section.Get("regions").Entries() {
		if fault = cmp.Or(fault, checkAmong(codes, IsRegion, aCode).In("regions", name)); IsRegion(name) {
			return nil, kernel.Faultf("looks like a region code; name the group in lower case").In("regions", name)
		}
	}
	for name, destination := range p.Section.Get("destinations").Entries() {
		if !IsRegion(destination.Get("region").Text()) {
			return nil, kernel.Faultf("must be %s", aCode).In("destinations", name, "region")
		}
	}
	groups := ByKey(p.Section.Get("regions"))
	for name, rule := range p.Section.Get("rules").Entries() {
		among := func(known func(string) bool, what string, keys ...string) {
			for _, key := range keys {
				fault = cmp.Or(fault, checkAmong(rule.Get(key), known, what).In("rules", name, key))
			}
		}
		among(func(class string) bool { return s.classes[class] }, "in sovereignty.classes", "classes", "exempt")
		among(func(purpose string) bool { return s.purposes[purpose] }, "in sovereignty.purposes", "purposes")
		among(func(region string) bool { return IsRegion(region) || groups[region].Exists() }, "in sovereignty.regions, nor "+aCode, "from", "to", "except")
		s.rules = append(s.rules, readTransferRule(name, rule, groups))
	}
	return s, fault
}

// Judge implements kernel.Judge.
func (s *sovereignty) Judge(h *kernel.Hearing) {
	s.record(h)
	for t, module := range kernel.Claims[Transfer](h) {
		for _, v := range s.transfer(h.State, t) {
			object(h, v, module)
		}
	}
	for claim, module := range kernel.Claims[Withdraw](h) {
		object(h, s.withdraw(h, claim), module)
	}
	if kernel.Claimed[Transfer](h) || kernel.Claimed[Withdraw](h) {
		h.Pass()
	}
}

// transfer judges one Claim by every rule that applies (SPEC 15.2).
func (s *sovereignty) transfer(state kernel.View, t Transfer) (verdicts []kernel.Verdict) {
	destination, known := s.destinations[t.Destination]
	if !s.classes[t.Class] {
		verdicts = append(verdicts, unknownDataClass.With(t.Class))
	}
	if !known {
		verdicts = append(verdicts, unknownDestination.With(t.Destination))
	}
	if !s.purposes[t.Purpose] {
		verdicts = append(verdicts, unknownPurpose.With(t.Purpose))
	}
	if verdicts != nil {
		return verdicts
	}
	consents, withdrew := wishOf(state, t)
	for i := range s.rules {
		if rule := &s.rules[i]; rule.applies(t, destination) {
			verdicts = append(verdicts, rule.judge(state, t, consents, withdrew))
		}
	}
	return verdicts
}

// applies takes a subject whose region is unknown to be in every region (SPEC 15.3).
func (r *transferRule) applies(t Transfer, destination kernel.Value) bool {
	to := destination.Get("region").Text()
	return (len(r.classes) == 0 || r.classes[t.Class]) && !r.exempt[t.Class] && (len(r.purposes) == 0 || r.purposes[t.Purpose]) &&
		(!IsRegion(t.Region) || r.from.overlaps(t.Region)) && r.to.overlaps(to) && !r.except.holds(to) &&
		(!r.thirdParties || !destination.Get("own").Bool())
}

// judge looks for a basis that the rule accepts (SPEC 15.4).
func (r *transferRule) judge(state kernel.View, t Transfer, consents, withdrew bool) kernel.Verdict {
	switch {
	case slices.ContainsFunc(r.agreements, func(name string) bool { return state.Get(agreementKey(t.Destination, name)).Exists() }):
		return kernel.Allowed
	case r.consent == "" && r.agreements == nil:
		return prohibited.With(r.name, t.Destination)
	case r.consent == "":
		return needsBasis.With(r.name, t.Destination, r.agreements)
	case t.Subject == "":
		// Of a subject who is not named, nobody can say that they have not opted out.
	case consents, !withdrew && r.consent == "opt_out":
		return kernel.Allowed
	case withdrew:
		return withdrawn.With(r.name, t.Purpose)
	}
	return needsBasis.With(r.name, t.Destination, slices.Concat(r.agreements, []string{"consent"}))
}

var sovereigntyMeanings = [][2]string{
	{"sovereignty", "Whose data may go where, for what, and on what basis"},
	{"sovereignty.classes", "The classes of data. Any other is denied."},
	{"sovereignty.purposes", "The purposes of a transfer. Any other is denied."},
	{"sovereignty.regions", "Named groups of regions, for rules to use"},
	{"sovereignty.destinations", "Where data may be sent. Any other is denied."},
	{"sovereignty.destinations.region", "Where it is"},
	{"sovereignty.destinations.own", "It is yours, and no third party"},
	{"sovereignty.rules", "Every rule that applies to a transfer must be satisfied. One with neither `agreements` nor `consent` prohibits."},
	{"sovereignty.rules.classes", "It applies only to these classes"},
	{"sovereignty.rules.exempt", "It does not apply to these classes"},
	{"sovereignty.rules.purposes", "It applies only to these purposes"},
	{"sovereignty.rules.from", "It applies only to subjects in these regions, and to any whose region is not given"},
	{"sovereignty.rules.to", "It applies only to destinations in these regions"},
	{"sovereignty.rules.except", "It does not apply to destinations in these regions"},
	{"sovereignty.rules.third_parties", "It applies only to destinations that are not `own`"},
	{"sovereignty.rules.agreements", "It is satisfied if the destination has one of these on record, whatever the subject has said"},
	{"sovereignty.rules.consent", "It is satisfied by the subject's consent (`opt_in`), or until they withdraw (`opt_out`)"},
	{"sovereignty.recorders", "The roles that may record consent and its withdrawal, beside the Steward"},
}
