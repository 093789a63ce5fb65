package domainlaws

import (
	_ "embed" // for the default policy

	"github.com/agentvector/agentvector/internal/audits"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/chronicle"
)

// Chronicle is ChronicleLaw, under which a model may draft prose and cannot decide fate.
var Chronicle = &kernel.Domain{
	Name:     chronicle.Name,
	Laws:     []*kernel.Law{laws.Persistence, laws.Authority, laws.Protocol},
	Modules:  chronicleModules,
	Defaults: chronicleDefaults,
	Audit:    func() kernel.Audit { return audits.Chronicle(chronicleModules) },
}

var chronicleModules = []*kernel.Module{
	chronicle.World,
	chronicle.Character,
	chronicle.Combat,
	chronicle.Narrative,
	chronicle.Module,
}

//go:embed chronicle.yaml
var chronicleDefaults string
