package domainlaws

import (
	_ "embed" // for the default policy

	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/flight"
)

// Flight is FlightLaw, which governs drones. After the base, its modules are in their missions' order of precedence.
var Flight = &kernel.Domain{
	Name: flight.Name,
	Laws: []*kernel.Law{laws.Spatial, laws.Observation, laws.Resource, laws.Authority, laws.Protocol},
	Modules: []*kernel.Module{
		flight.Base,
		flight.SearchAndRescue,
		flight.Fire,
		flight.LawEnforcement,
		flight.Thermal,
		flight.Survey,
	},
	Defaults: flightDefaults,
	Audit:    audits.Flight,
}

//go:embed flight.yaml
var flightDefaults string
