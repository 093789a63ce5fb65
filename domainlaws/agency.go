package domainlaws

import (
	_ "embed" // for the default policy

	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/agency"
)

// Agency is AgencyLaw, which governs an organisation of agents.
var Agency = &kernel.Domain{
	Name: agency.Name,
	Laws: []*kernel.Law{
		laws.Delegation, laws.Lifecycle, laws.Context, laws.Sovereignty, laws.Observation, laws.Persistence, laws.Resource, laws.Authority, laws.Protocol,
	},
	Optional: []*kernel.Law{laws.Sovereignty},
	Modules: []*kernel.Module{
		agency.Registry,
		agency.Access,
		agency.Work,
		agency.Memory,
		agency.Continuity,
	},
	Defaults: agencyDefaults,
	Audit:    audits.Agency,
}

//go:embed agency.yaml
var agencyDefaults string
