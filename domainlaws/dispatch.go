package domainlaws

import (
	_ "embed" // for the default policy

	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/dispatch"
)

// Dispatch is DispatchLaw, which governs a flight's release. It composes the same Laws as Flight.
var Dispatch = &kernel.Domain{
	Name: dispatch.Name,
	Laws: []*kernel.Law{laws.Observation, laws.Resource, laws.Spatial, laws.Authority, laws.Protocol},
	Modules: []*kernel.Module{
		dispatch.Base,
		dispatch.Observations,
		dispatch.Fuel,
		dispatch.Runway,
		dispatch.CrewDuty,
		dispatch.Authority,
	},
	Defaults: dispatchDefaults,
	Audit:    audits.Dispatch,
}

//go:embed dispatch.yaml
var dispatchDefaults string
