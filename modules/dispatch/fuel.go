package dispatch

import (
	"math/bits"

	"github.com/agentvector/agentvector/kernel"
)

var (
	fuelTypeFields = []kernel.Field{kernel.Required("fuel", kernel.Record(
		kernel.Required("capacity", mass), kernel.Required("cruise", flow), kernel.Optional("holding", flow),
	))}
	fuelAirportFields = []kernel.Field{
		kernel.Optional("approaches", codeMap(approachShape).Sized(0, 32)),
		kernel.Optional("visual_descent", minimaShape(length)),
		kernel.Optional("isolated", kernel.Flag),
	}
	fuelStopFields    = []kernel.Field{kernel.Optional("approach", code)}
	fuelReleaseFields = []kernel.Field{kernel.Required("fuel", kernel.Record(
		kernel.Required("on_board", mass), kernel.Required("taxi", mass), kernel.Required("trip", mass),
		kernel.Optional("alternates", kernel.ListOf(mass).Sized(0, 2)), kernel.Optional("additional", mass),
	))}
)

// Fuel holds a release to its weather minima, its alternates and its reserve.
var Fuel = &kernel.Module{
	Part: kernel.Part{
		Name: "fuel",
		Section: kernel.Record(
			kernel.Required("least_burn", percent.That(kernel.Restricts)),
			kernel.Required("alternate_adds", minimaShape(length.That(kernel.Restricts))),
			kernel.Required("marginal", minimaShape(length.That(kernel.Restricts))),
			kernel.Required("ceiling_controls", kernel.Flag.That(kernel.Restricts)),
			kernel.Optional("extra", mass.That(kernel.Restricts)),
			kernel.Optional("extra_time", hours.Sized(0, kernel.Day).That(kernel.Restricts)),
		),
		Defaults: fuelDefaults,
		Meanings: fuelMeanings,
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		return fuelModule{readOperator(p), p.Section}, nil
	},
}

const fuelDefaults = `
fuel:
  least_burn: 75%
  alternate_adds: {ceiling: 400 ft, visibility: 1 SM} # operations specification C055, for one facility
  marginal: {ceiling: 100 ft, visibility: 1/2 SM}
  ceiling_controls: true
`

var (
	notAnAirplane = kernel.Denial("dispatch.not_an_airplane",
		"a helicopter under Part 121 is not covered, for its fuel rules are an airplane's (14 CFR 121.639); release it under Part 135 or 91")
	alternateFuel = kernel.Denial("dispatch.alternate_fuel",
		"each alternate needs its own fuel figure, but alternates lists {alternates} and fuel.alternates lists {figures} (14 CFR 91.103(a)); give one for each, in the same order")

	fuelCapacity = checkCode("dispatch.fuel_capacity", "tank capacity", "the tanks cannot hold that much, so check the figure and its unit")
	fuelFigure   = checkCode("dispatch.fuel_figure", "least burn for the time", "check the figure, its unit and the times against the flight plan")
	enoughFuel   = checkCode("dispatch.fuel", "fuel", "add fuel, or plan a shorter flight or a nearer alternate")
	extraFuel    = companyCode("dispatch.extra_fuel", "extra fuel", "add fuel")
)

type fuelModule struct {
	*operator
	section kernel.Value
}

// fuelPlan is a release as the module Fuel judges it.
type fuelPlan struct {
	*release
	section, fuel kernel.Value
	cruise        int64
}

// Translate implements kernel.Translator.
func (m fuelModule) Translate(b *kernel.Brief) {
	r := m.releaseOf(b)
	if r == nil {
		return
	}
	p := fuelPlan{r, m.section, r.args.Get("fuel"), r.model.Get("fuel").Get("cruise").Int()}
	if r.helicopter && under121(r.part) {
		b.Refuse(notAnAirplane.With())
		return
	}
	figures := p.fuel.Get("alternates").List()
	if len(figures) != len(r.alternates) {
		b.Refuse(alternateFuel.With(len(r.alternates), len(figures)))
	}
	needsAlternate := p.judgeAirports()

	p.claim(check{
		code: fuelCapacity, what: "on board", unit: r.massUnit, rule: manualRule,
		required: p.fuel.Get("on_board").Int(), available: r.model.Get("fuel").Get("capacity").Int(),
	})
	p.vetFigure(r.departure, r.destination, p.fuel.Get("trip").Int())
	var farthest int64
	for i, s := range r.alternates {
		var figure int64
		if i < len(figures) {
			figure = figures[i].Int()
		}
		p.vetFigure(r.destination, s, figure)
		farthest = max(farthest, figure)
	}
	p.addUp(needsAlternate, farthest)
}

// vetFigure catches a dropped digit, or kilograms written as pounds, which would make the whole sum too small (DF9).
func (p fuelPlan) vetFigure(from, to stop, figure int64) {
	p.claim(check{
		code: fuelFigure, what: "to " + to.label(), unit: p.massUnit, rule: p.cite("91.103(a)", "91.103(a)", "121.647"),
		required: burn(p.cruise, to.time-from.time, p.section.Get("least_burn").Int()), available: figure,
	})
}

// fuelTerm is a named part of the fuel that is required.
type fuelTerm struct {
	name   string
	amount int64
}

// addUp is DF10 and DF11.
func (p fuelPlan) addUp(needsAlternate bool, farthest int64) {
	reserve, rule := p.reserve(needsAlternate)
	// 121.641(a) counts any alternate that the release specifies, and the others only one that is required.
	byRule, byChoice := farthest, int64(0)
	if !needsAlternate && rule != flagPropellerRule {
		byRule, byChoice = 0, farthest
	}
	terms := append([]fuelTerm{{"taxi", p.fuel.Get("taxi").Int()}, {"trip", p.fuel.Get("trip").Int()}, {"alternate", byRule}}, reserve...)
	regulation := p.claimSum(enoughFuel, rule, append(terms, fuelTerm{"additional", p.fuel.Get("additional").Int()}))

	extra := p.section.Get("extra").Int() + burn(p.cruise, p.section.Get("extra_time").Int(), 100)
	if byChoice+extra > 0 {
		p.claimSum(extraFuel, companyRule, []fuelTerm{{"regulation", regulation}, {"alternate", byChoice}, {"extra", extra}})
	}
}

func (p fuelPlan) claimSum(code *kernel.Code, rule string, terms []fuelTerm) int64 {
	c := check{code: code, what: "on board", unit: p.massUnit, rule: rule, available: p.fuel.Get("on_board").Int()}
	for _, term := range terms {
		if term.amount > 0 {
			c.required += term.amount
			c.parts = append(c.parts, part(term.name, term.amount))
		}
	}
	p.claim(c)
	return c.required
}

const flagPropellerRule = "14 CFR 121.641(a)"

// reserve is DF10's table.
func (p fuelPlan) reserve(needsAlternate bool) (terms []fuelTerm, rule string) {
	minutes := func(n int64) []fuelTerm { return []fuelTerm{{"reserve", burn(p.cruise, n*kernel.Minute, 100)}} }
	flag, jet := p.part == "121-flag", p.engine == "turbojet"
	byIFR, byVFR := p.cite("91.167", "135.223(a)", "121.639"), p.cite("91.151", "135.209", "121.639")
	switch {
	case needsAlternate && p.remote() && jet:
		return minutes(120), "14 CFR 121.645(c)"
	case needsAlternate && p.remote():
		return minutes(180), "14 CFR 121.641(b)"
	case flag && jet:
		holding := intOr(p.model.Get("fuel").Get("holding"), p.cruise)
		return []fuelTerm{
			{"10% of trip time", burn(p.cruise, p.destination.time-p.departure.time, 10)},
			{"holding", burn(holding, 30*kernel.Minute, 100)},
		}, "14 CFR 121.645(b)"
	case flag:
		// 30 minutes are 15% of 200, and 90 of 600, so one division rounds the whole.
		return []fuelTerm{{"reserve", burn(p.cruise, min(200*kernel.Minute+p.latest()-p.departure.time, 600*kernel.Minute), 15)}}, flagPropellerRule
	case p.ifr && p.helicopter:
		return minutes(30), byIFR
	case p.ifr, p.part == "121":
		return minutes(45), byIFR
	case p.helicopter:
		return minutes(20), byVFR
	case p.night:
		return minutes(45), byVFR
	}
	return minutes(30), byVFR
}

// burn is the fuel that a flow uses in a percentage of a time of at most a day, rounded up.
func burn(perHour, time, share int64) int64 {
	high, low := bits.Mul64(uint64(perHour), uint64(time*share))
	whole, rest := bits.Div64(high, low, uint64(100*kernel.Hour))
	return int64(whole + min(rest, 1))
}

var fuelMeanings = [][2]string{
	{"fuel", "Reserves, alternates and minima"},
	{"fuel.least_burn", "A trip or alternate figure is refused if it is less than this share of the cruise burn for its time"},
	{"fuel.alternate_adds", "Added to an approach's minima at an alternate"},
	{"fuel.alternate_adds.ceiling", "What is added to its height"},
	{"fuel.alternate_adds.visibility", "What is added to its visibility"},
	{"fuel.marginal", "Under Part 121, a second alternate is needed if the destination and the first both clear their minima by less. 121.619 gives no figure."},
	{"fuel.marginal.ceiling", "A ceiling that clears by less is marginal"},
	{"fuel.marginal.visibility", "A visibility that clears by less is marginal"},
	{"fuel.ceiling_controls", "Landing minimums include the ceiling, and not only visibility"},
	{"fuel.extra", "A company margin of fuel, which can be waived"},
	{"fuel.extra_time", "A company margin of time at cruise, which can be waived"},
}
