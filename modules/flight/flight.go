// Package flight holds FlightLaw's modules: the base, which keeps an aircraft in
// its envelope, and one for each sort of mission. docs/spec has their clauses.
package flight

import (
	"iter"
	"math/big"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Name is the Domain Law's, and the first part of every key that its modules write.
const Name = "flight"

// operatorRole is that of whoever gives aircraft their missions.
const operatorRole = "operator"

var (
	length   = kernel.Shape{Type: kernel.IntType, Form: kernel.LengthForm, Max: 1_000_000_000}
	height   = length.Sized(-10_000_000, 100_000_000)
	speed    = kernel.Shape{Type: kernel.IntType, Form: kernel.SpeedForm, Min: 1, Max: 1_000_000}
	percent  = kernel.Shape{Type: kernel.IntType, Form: kernel.PercentForm, Max: 100}
	position = kernel.Record(laws.PositionShape.Fields[0], laws.PositionShape.Fields[1], kernel.Required("height", height))

	nameArg     = kernel.Required("name", kernel.Name)
	aircraftArg = kernel.Required("aircraft", kernel.Name)
	areaArg     = kernel.Required("area", laws.AreaShape)
	floorArg    = kernel.Optional("floor", height)
	ceilingArg  = kernel.Optional("ceiling", height)
	atArg       = kernel.Optional("at", kernel.Time)
	paceArg     = kernel.Required("speed", speed.Sized(0, speed.Max))
)

var badArea = kernel.Denial("flight.bad_area",
	"the area must be one circle, or one polygon that does not cross itself, and its floor must not be above its ceiling")

// soundVolume reports whether the arguments area, floor and ceiling enclose something.
func soundVolume(args kernel.Value) bool {
	floor, ceiling := args.Get("floor"), args.Get("ceiling")
	return laws.SoundArea(args.Get("area")) && (!floor.Exists() || !ceiling.Exists() || floor.Int() <= ceiling.Int())
}

// zoneOf returns the zone that keeps "in" or "out" of a map's area, floor and ceiling.
func zoneOf(keep string, volume kernel.Value) kernel.Value {
	area := volume.Get("area")
	return kernel.Map("keep", keep, "polygon", area.Get("polygon"), "circle", area.Get("circle"), "floor", volume.Get("floor"), "ceiling", volume.Get("ceiling"))
}

// atMost claims that a quantity is within a limit, with a code that takes those two.
func atMost(b *kernel.Brief, code *kernel.Code, quantity, limit int64) {
	kernel.File(b, laws.Margin{Needs: quantity, Has: limit, Else: code.With(quantity, limit)})
}

// named ranges over the entries under a prefix, by the name that ends each key.
func named(state kernel.View, prefix string) iter.Seq2[string, kernel.Value] {
	return func(yield func(string, kernel.Value) bool) {
		for key, v := range state.Scan(prefix) {
			if !yield(kernel.Unescape(strings.TrimPrefix(key, prefix)), v) {
				return
			}
		}
	}
}

// scaleUp returns n×by÷over, rounded up. The product may pass 64 bits, but a result that is out of range rejects the Action.
func scaleUp(n, by, over int64) int64 {
	top := new(big.Int).Mul(big.NewInt(n), big.NewInt(by))
	if top.Div(top.Add(top, big.NewInt(over-1)), big.NewInt(over)); !top.IsInt64() {
		return kernel.Add(kernel.MaxInt, 1)
	}
	return kernel.Add(top.Int64(), 0)
}

// scaleDown is scaleUp, rounded down.
func scaleDown(n, by, over int64) int64 { return -scaleUp(-n, by, over) }
