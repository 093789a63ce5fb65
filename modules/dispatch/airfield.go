package dispatch

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// The surfaces, from best to worst, and the two phases. Each is a key in a type's performance.
const (
	drySurface          = "dry"
	wetSurface          = "wet"
	contaminatedSurface = "contaminated"

	takeoffPhase = "takeoff"
	landingPhase = "landing"
)

// highestSetting is 31.00 inHg, above which flight is restricted (14 CFR 91.144).
const highestSetting = 31_000

var noFigure = kernel.Denial("dispatch.no_figure",
	"{what}: performance cannot be worked out with no figure for {figure} (14 CFR 91.103(b)); give a temperature or pressure_altitude at the stop, and any other in the type's performance")

// airfield is all that a stop's performance depends on, but for the aircraft's weight.
type airfield struct {
	stop
	r                     *release
	performance, company  kernel.Value
	phase, surface        string
	what, rule            string
	factored              bool
	altitude, temperature int64
	wind                  windParts
	correction            ratio
	distances, gradients  tableCut
	obstacles             []kernel.Value
}

// airfieldAt claims a stop's winds (DR6 and DR7). It returns nil if its distances cannot be judged.
func (r *release) airfieldAt(s stop, company kernel.Value) *airfield {
	f := &airfield{stop: s, r: r, performance: r.model.Get("performance"), company: company, phase: landingPhase}
	if s.departs() {
		f.phase, f.obstacles = takeoffPhase, s.runway.Get("obstacles").List()
	}
	f.rule, f.factored = f.section()
	skies, report := f.weather()
	f.surface = surfaceUnder(skies, s.args.Get("surface").Text())
	f.what = s.runwayLabel() + ", " + f.surface
	if !f.performance.Get(f.surface).Exists() {
		r.Refuse(noFigure.With(f.what, f.surface))
		return nil
	}
	f.claimWinds(skies)

	known := true
	need := func(name string, figure kernel.Value) kernel.Value {
		if !figure.Exists() {
			known = false
			r.Refuse(noFigure.With(f.what, name))
		}
		return figure
	}
	condition := func(name string, reported kernel.Value) int64 {
		stated := s.args.Get(name)
		if f.phase == takeoffPhase && reported.Exists() && reported.Int() > stated.Int() {
			stated = reported
		}
		return need(name, cmp.Or(stated, reported)).Int()
	}
	f.temperature = condition("temperature", report.temperature)
	// A figure that no weather could give, such as one left from another airport's release, must not shorten a distance.
	elevation := s.airport.Get("elevation").Int()
	f.altitude = max(condition("pressure_altitude", pressureAltitude(elevation, report.pressure)), pressureAltitude(elevation, kernel.Of(highestSetting)).Int())
	if f.obstacles != nil {
		need("climb", f.performance.Get("climb"))
	}
	if !known {
		return nil
	}
	f.correction = f.windAndSlope()
	f.distances = readTable(f.performance.Get(f.phase)).cut(f.altitude, f.temperature)
	if f.obstacles != nil {
		f.gradients = readTable(f.performance.Get("climb")).cut(f.altitude, f.temperature)
	}
	return f
}

// section returns the rule for a stop's distances, and whether it has a landing factor (DR3).
func (f *airfield) section() (rule string, factored bool) {
	r := f.r
	if r.part == "91" || r.helicopter || r.part == "135" && f.performance.Get("small").Bool() {
		return "14 CFR 91.103(b)", false
	}
	var sections [3]string
	switch piston := r.engine == "piston"; {
	case r.part == "135" && piston:
		sections = [3]string{"135.367", "135.375", "135.377"}
	case r.part == "135":
		sections = [3]string{"135.379", "135.385", "135.387"}
	case piston:
		sections = [3]string{"121.177", "121.185", "121.187"}
	default:
		sections = [3]string{"121.189", "121.195", "121.197"}
	}
	return "14 CFR " + sections[min(slices.IndexFunc(r.stops(), func(s stop) bool { return s.name == f.name }), 2)], true
}

// weather returns what could be met at the stop, and the latest report, which is empty if there is none.
func (f *airfield) weather() (skies []sky, report sky) {
	from, until := f.window()
	if forecast, ok := f.r.forecast(f.code, from, until); ok {
		skies = append(skies, forecast)
	}
	report, ok := f.r.observed(f.code)
	if !ok {
		return skies, sky{}
	}
	if skies == nil || f.phase == takeoffPhase || from <= report.at+f.r.reportReach {
		skies = append(skies, report)
	}
	if f.phase == landingPhase && f.time > report.at+kernel.Hour {
		report.temperature = kernel.Value{} // the morning's says nothing of the afternoon's
	}
	return skies, report
}

func surfaceUnder(skies []sky, stated string) string {
	switch {
	case stated == contaminatedSurface || slices.ContainsFunc(skies, func(s sky) bool { return s.frozen }):
		return contaminatedSurface
	case stated == wetSurface || skies == nil || slices.ContainsFunc(skies, func(s sky) bool { return s.wet }):
		return wetSurface
	}
	return drySurface
}

// pressureAltitude takes an altimeter setting in thousandths of an inch. The usual
// 1,000 ft an inch overstates the change, which is safe only when the pressure is low.
func pressureAltitude(elevation int64, setting kernel.Value) kernel.Value {
	below, step := 29_920-min(max(setting.Int(), 0), 100_000), kernel.Foot
	if below < 0 {
		step = kernel.Foot * 9 / 10
	}
	return kernel.When(setting.Exists(), elevation+below*step)
}
