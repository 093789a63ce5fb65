package domainlaws

import (
	_ "embed" // for the default policy
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/tools"
)

// Custom governs the tools that a policy declares, by the Laws whose sections it has.
var Custom = &kernel.Domain{
	Name:     "custom",
	Laws:     slices.Concat(elective, []*kernel.Law{laws.Resource, laws.Authority, laws.Protocol}),
	Optional: elective,
	Modules:  []*kernel.Module{tools.Module},
	Defaults: commonDefaults,
	Floor:    floor,
	Presets:  []kernel.Preset{{Name: "gdpr", YAML: gdpr}, {Name: "ccpa", YAML: ccpa}, {Name: "hipaa", YAML: hipaa}},
}

// elective is in order of precedence: who may act, then on what, then whether now.
var elective = []*kernel.Law{
	laws.Boundary, laws.Delegation, laws.Lifecycle, laws.Context, laws.Sovereignty, laws.Observation, laws.Persistence, laws.Spatial,
}

var (
	//go:embed presets/gdpr.yaml
	gdpr string
	//go:embed presets/ccpa.yaml
	ccpa string
	//go:embed presets/hipaa.yaml
	hipaa string
)
