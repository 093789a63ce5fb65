package vigil

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// ModelKind is the Usage module's kind of Action.
const ModelKind = "model.call"

// Usage claims what Actions cost: one call each, and a model's tokens and money.
var Usage = &kernel.Module{
	Part: kernel.Part{Name: "usage", Kinds: []kernel.Kind{{Name: ModelKind, Args: kernel.Record(
		kernel.Required("tokens", kernel.Amount),
		kernel.Optional(kernel.Money, kernel.Amount),
		kernel.Optional("model", kernel.Name),
		kernel.Optional("prompt", kernel.Content),
	)}}},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) { return usage{declared(p)}, nil },
}

type usage struct{ declared map[string]bool }

// Translate implements kernel.Translator.
func (u usage) Translate(b *kernel.Brief) {
	if !u.declared[b.Action.Kind] {
		kernel.File(b, laws.Spend{Meter: "calls", Amount: 1})
	}
	if b.Action.Kind != ModelKind {
		return
	}
	kernel.File(b, laws.Risk{Tier: laws.Low})
	for _, meter := range [...]string{"tokens", kernel.Money} {
		kernel.File(b, laws.Spend{Meter: meter, Amount: b.Action.Args.Get(meter).Int(), Estimate: true})
	}
}
