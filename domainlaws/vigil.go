package domainlaws

import (
	_ "embed" // for the default policy

	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/tools"
	"github.com/agentvector/agentvector/modules/vigil"
)

// Vigil governs agents that have a shell, files and a browser.
var Vigil = &kernel.Domain{
	Name:     "vigil",
	Laws:     []*kernel.Law{laws.Boundary, laws.Delegation, laws.Observation, laws.Resource, laws.Authority, laws.Protocol},
	Optional: []*kernel.Law{laws.Delegation, laws.Observation},
	Usual:    []*kernel.Law{laws.Delegation, laws.Observation},
	Modules:  []*kernel.Module{vigil.Shell, vigil.FileSystem, vigil.Browser, vigil.Usage, vigil.Agent, tools.Module},
	Defaults: commonDefaults + vigilDefaults,
	Floor:    floor,
	Audit:    audits.Vigil,
}

//go:embed vigil.yaml
var vigilDefaults string
