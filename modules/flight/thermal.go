package flight

import (
	"cmp"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	thermalName           = "thermal"
	thermalConditionsKind = thermalName + ".conditions"
)

var (
	noThermalConditions = kernel.Denial("flight.no_thermal_conditions",
		"this reports nothing; give contrast, irradiance or dry_for")
	offProfile = kernel.Denial("flight.off_profile",
		"this job is flown from {min:length} to {max:length} above the ground, and not at {height:length}; choose a height between them")
	lowContrast = kernel.Denial("flight.low_contrast",
		"the temperature contrast is {value:number} K, and this job needs {min:number} K to show a fault; wait for more")
	weakSun = kernel.Denial("flight.weak_sun",
		"the irradiance is {value:number} W/m², and this job needs {min:number} W/m²; wait for stronger sun")
	strongSun = kernel.Denial("flight.strong_sun",
		"the irradiance is {value:number} W/m², and above {max:number} W/m² the sun masks what this job looks for; wait for dusk")
	stillWet = kernel.Denial("flight.still_wet",
		"the surface has been dry for {value:span}, and this job needs {min:span}; wait for it to dry")
	windChill = kernel.Denial("flight.wind_chill",
		"the wind is {value:speed}, and above {max:speed} it evens out the temperatures that this job looks for; wait for it to drop")
)

var (
	thermalMeasure = kernel.Number.Sized(0, 10_000_000_000)

	// Each is a reading of the same name. They are in key order.
	thermalArgs = []kernel.Field{
		kernel.Optional("contrast", thermalMeasure),
		kernel.Optional("dry_for", kernel.Duration.Sized(0, kernel.MaxTime)),
		kernel.Optional("irradiance", thermalMeasure),
	}
)

// Thermal holds an infrared inspection to the heights, resolution, pattern and weather of its job.
var Thermal = &kernel.Module{
	Part: imagingPart(kernel.Part{
		Name:     thermalName,
		Section:  kernel.Record(kernel.Required("conditions_age", kernel.Duration.That(kernel.Bounds))),
		Defaults: thermalDefaults,
		Meanings: thermalMeanings,
		Kinds:    []kernel.Kind{safe(thermalConditionsKind, append([]kernel.Field{aircraftArg, atArg}, thermalArgs...)...)},
	}, []kernel.Field{
		kernel.Required("gsd", gsdShape.That(kernel.Bounds)),
		kernel.Required("min_height", length.That(kernel.Restricts)),
		kernel.Required("max_height", length.That(kernel.Bounds)),
		kernel.Required("max_wind", speed.That(kernel.Bounds)),
		kernel.Optional("min_contrast", thermalMeasure.That(kernel.Restricts)),
		kernel.Optional("min_irradiance", thermalMeasure.That(kernel.Restricts)),
		kernel.Optional("max_irradiance", thermalMeasure.That(kernel.Bounds)),
		kernel.Optional("min_dry", kernel.Duration.That(kernel.Restricts)),
	}, nil),
	Compile: compileThermal,
}

const thermalDefaults = `
thermal:
  conditions_age: 30m
  tolerance: 10%
  max_blur: 1 # pixel
  max_skew: 10 # degrees
  min_line: 10 m
  coverage: 95%
  jobs:
    building: {front: 90%, side: 90%, gsd: 50, min_height: 10 m, max_height: 60 m, max_wind: 5 m/s, min_dry: 24h, min_contrast: 10, max_irradiance: 50}
    roof: {front: 90%, side: 90%, gsd: 80, min_height: 15 m, max_height: 80 m, max_wind: 6 m/s, min_dry: 24h, min_contrast: 3, max_irradiance: 50}
    solar: {front: 80%, side: 50%, gsd: 30, min_height: 10 m, max_height: 50 m, max_wind: 7 m/s, min_dry: 1h, min_irradiance: 600}
observation:
  readings:
    contrast: {sources: [pilot], indirect: true}
    dry_for: {sources: [pilot], indirect: true}
    irradiance: {sources: [pilot], indirect: true}
`

type thermal struct{ *imaging }

func compileThermal(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
	shared, fault := readImaging(p, thermalName, namesOf(thermalArgs)...)
	m := thermal{shared}
	m.admit, m.require = m.suitsJob, m.requireWindow
	return m, cmp.Or(fault, m.checkAges(p.Whole, "conditions_age"), m.checkJobs())
}

// checkJobs refuses a policy in which a job could never be flown.
func (m thermal) checkJobs() *kernel.Fault {
	for name, job := range m.own.Get("jobs").Entries() {
		for _, what := range [...]string{"height", "irradiance"} {
			if most := job.Get("max_" + what); most.Exists() && job.Get("min_"+what).Int() > most.Int() {
				return kernel.Faultf("must not be above max_%s", what).In("jobs", name, "min_"+what)
			}
		}
	}
	return nil
}

// Translate implements kernel.Translator.
func (m thermal) Translate(b *kernel.Brief) {
	if b.Action.Kind != thermalConditionsKind {
		m.imaging.Translate(b)
	} else if !reportEach(b, aircraftOf(b), thermalArgs, b.Action.Args) {
		b.Refuse(noThermalConditions.With())
	}
}

// suitsJob is FT3.
func (m thermal) suitsJob(b *kernel.Brief, terms kernel.Value, gsd int64) {
	job := m.job(terms)
	atMost(b, tooCoarse, gsd, job.Get("gsd").Int())
	if h, least, most := terms.Get("height").Int(), job.Get("min_height").Int(), job.Get("max_height").Int(); h < least || h > most {
		b.Refuse(offProfile.With(least, most, h))
	}
}

// requireWindow is FT4.
func (m thermal) requireWindow(b *kernel.Brief, aircraft string, terms kernel.Value) {
	job := m.job(terms)
	if !job.Exists() {
		b.Refuse(unknownJob.With(terms.Get("job")))
		return
	}
	var none kernel.Value
	expect := func(reading, subject string, least, most kernel.Value, code *kernel.Code) {
		if limit := cmp.Or(least, most); limit.Exists() {
			kernel.File(b, laws.Expect{
				Gate: thermalName, Subject: subject, Reading: reading, MaxAge: m.setting("conditions_age"), Min: least, Max: most,
				Else: code.With(m.valueOf(b, reading, subject), limit),
			})
		}
	}
	expect("contrast", aircraft, job.Get("min_contrast"), none, lowContrast)
	expect("irradiance", aircraft, job.Get("min_irradiance"), none, weakSun)
	expect("irradiance", aircraft, none, job.Get("max_irradiance"), strongSun)
	expect("dry_for", aircraft, job.Get("min_dry"), none, stillWet)
	expect("wind", "", none, job.Get("max_wind"), windChill)
}

var thermalMeanings = [][2]string{
	{"thermal", "Holds an infrared inspection to its height, resolution, pattern and weather"},
	{"thermal.conditions_age", "When a report of the site's conditions is stale"},
	{"thermal.jobs.gsd", "The greatest ground sample distance, in millimetres a pixel"},
	{"thermal.jobs.min_height", "The least height above the ground"},
	{"thermal.jobs.max_height", "The greatest height above the ground"},
	{"thermal.jobs.max_wind", "The most wind"},
	{"thermal.jobs.min_contrast", "The fewest kelvins between the target and its surroundings"},
	{"thermal.jobs.min_irradiance", "The least sunlight, in W/m²"},
	{"thermal.jobs.max_irradiance", "The most sunlight, in W/m²"},
	{"thermal.jobs.min_dry", "The least time since the surface was wet"},
}
