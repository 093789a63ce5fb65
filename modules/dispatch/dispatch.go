// Package dispatch holds DispatchLaw's modules, which judge a flight release. docs/spec has their clauses.
package dispatch

import "github.com/agentvector/agentvector/kernel"

// Name is the Domain Law's, and the first part of every key that its modules write.
const Name = "dispatch"

// The roles, from the foot of the ladder to its top.
const (
	Dispatcher = "dispatcher"
	ChiefPilot = "chief_pilot"
	Pilot      = "pilot"
)

// The bounds keep every sum in range. A product may still pass 64 bits.
var (
	code      = kernel.Shape{Type: kernel.StringType, Form: kernel.CodeForm}
	mass      = kernel.Shape{Type: kernel.IntType, Form: kernel.MassForm, Max: 1_000_000 * kernel.Kilogram}
	flow      = kernel.Shape{Type: kernel.IntType, Form: kernel.FlowForm, Min: 1, Max: 100_000 * kernel.Kilogram}
	length    = kernel.Shape{Type: kernel.IntType, Form: kernel.FineLengthForm, Max: 1_000_000_000_000}
	offset    = length.Sized(-length.Max, length.Max)
	speed     = kernel.Shape{Type: kernel.IntType, Form: kernel.FineSpeedForm, Max: 10_000_000}
	hours     = kernel.Shape{Type: kernel.IntType, Form: kernel.HoursForm, Max: 100_000 * kernel.Hour}
	heat      = kernel.Shape{Type: kernel.IntType, Form: kernel.HeatForm, Min: -100_000, Max: 100_000}
	percent   = kernel.Shape{Type: kernel.IntType, Form: kernel.PercentForm, Max: 100}
	reasonArg = kernel.Required("reason", kernel.Text)
)

// codeMap is the Shape of a map whose keys, such as airports, are held in upper case.
func codeMap(item kernel.Shape) kernel.Shape {
	s := kernel.MapOf(item)
	s.KeyForm = kernel.CodeForm
	return s
}

func intOr(v kernel.Value, otherwise int64) int64 {
	if v.Exists() {
		return v.Int()
	}
	return otherwise
}
