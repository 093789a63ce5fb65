package flight

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const surveyName = "survey"

// fixTiers rise in accuracy.
var fixTiers = []string{"3d", "dgps", "rtk_float", "rtk_fixed"}

var poorFix = kernel.Denial("flight.poor_fix",
	"the survey needs a position fix of {tier} or better; hold until the corrections come back")

// Survey holds a mapping flight to its resolution, overlap, tier of fix and coverage.
var Survey = &kernel.Module{
	Part: imagingPart(kernel.Part{
		Name:     surveyName,
		Section:  kernel.Record(kernel.Required("min_fix", kernel.OneOf(fixTiers...).That(kernel.Restricts))),
		Defaults: surveyDefaults,
		Meanings: surveyMeanings,
	}, nil, []kernel.Field{kernel.Required("gsd", gsdShape), kernel.Required("fix", kernel.OneOf(fixTiers...))}),
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		m, fault := readImaging(p, surveyName)
		m.admit, m.require = survey{m}.resolves, survey{m}.requireFix
		return m, fault
	},
}

const surveyDefaults = `
survey:
  min_fix: 3d
  tolerance: 10%
  max_blur: 1 # pixel
  max_skew: 10 # degrees
  min_line: 10 m
  coverage: 95%
  jobs: # Pix4D's recommended minimums
    general: {front: 75%, side: 60%}
    farmland: {front: 80%, side: 80%}
    forest: {front: 85%, side: 85%}
`

type survey struct{ *imaging }

func (survey) resolves(b *kernel.Brief, terms kernel.Value, gsd int64) {
	atMost(b, tooCoarse, gsd, terms.Get("gsd").Int())
}

// requireFix is FS9.
func (m survey) requireFix(b *kernel.Brief, aircraft string, terms kernel.Value) {
	tiers := fixTiers[max(slices.Index(fixTiers, terms.Get("fix").Text()), slices.Index(fixTiers, m.own.Get("min_fix").Text())):]
	kernel.File(b, laws.Expect{
		Gate: surveyName, Subject: aircraft, Reading: "fix", MaxAge: m.limit("telemetry_age"), Is: kernel.Of(tiers), Else: poorFix.With(tiers[0]),
	})
}

var surveyMeanings = [][2]string{
	{"survey", "Holds a mapping flight to its resolution, overlap, sharpness and coverage"},
	{"survey.min_fix", "The poorest position fix, whatever a mission asks"},
}
