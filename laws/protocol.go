package laws

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

const protocolName = "protocol"

// Protocol is Law 10: a module answers to a composed Law, and no layer of policy
// loosens the one above it (SPEC 19). It judges policies, and not Actions.
var Protocol = &kernel.Law{
	Part: kernel.Part{
		Name:     protocolName,
		Section:  kernel.Record(kernel.Optional("above", kernel.Shape{Form: kernel.PolicyForm})),
		Meanings: protocolMeanings,
	},
	Review: review,
}

var (
	uncomposed = kernel.Denial("protocol.foreign_claim",
		"the module {module} claims on the Law {law}, which this policy does not compose; add that Law's section, or drop the claim")
	loosensLayer = kernel.Denial("protocol.loosens",
		"this policy loosens the layer above it at {at}; a lower layer can only add restrictions")
)

func review(p kernel.Policy, needs []kernel.Need) *kernel.Fault {
	upper := p.Section.Get("above")
	if fault := checkLayer(p.Domain, upper); fault != nil {
		return fault.In(protocolName, "above")
	}
	for _, need := range needs {
		if !p.Domain.Composes(p.Whole, need.Law) {
			fault := kernel.Faultf("claims on the Law %s, which this policy does not compose", need.Law)
			if slices.ContainsFunc(p.Domain.Optional, func(law *kernel.Law) bool { return law.Name == need.Law }) {
				fault.Problem += "; add a section " + need.Law
			}
			fault.Path, fault.Verdict = need.Path, uncomposed.With(need.Module, need.Law)
			return fault.In(need.Module)
		}
	}
	if !upper.Exists() {
		return nil
	}
	shape := p.Domain.PolicyShape()
	fault := loosens(p.Whole.With(protocolName, kernel.Value{}), upper, &shape)
	if fault != nil {
		fault.Verdict = loosensLayer.With(fault.Place())
	}
	return fault
}

func checkLayer(d *kernel.Domain, upper kernel.Value) *kernel.Fault {
	if !upper.Exists() {
		return nil
	}
	if upper.Get(protocolName).Exists() {
		return kernel.Faultf("cannot have a layer of its own").In(protocolName)
	}
	if fault := d.CheckPolicy(upper); fault != nil {
		return &kernel.Fault{Path: fault.Path, Problem: fault.Problem}
	}
	return nil
}

var protocolMeanings = [][2]string{
	{"protocol", "Holds a policy to the layers above it"},
	{"protocol.above", "The layer above, as `av policy show` prints it. Write `extends` instead."},
}
