package intake

import (
	"testing"

	"github.com/agentvector/agentvector/kernel"
)

func TestAZoneIsItsOffsetAtTheTimeBesideIt(t *testing.T) {
	kind := &kernel.Kind{Name: "k", Args: kernel.Record(
		kernel.Required("report", kernel.Time),
		kernel.Required("zone", kernel.Shape{Type: kernel.IntType, Form: kernel.ZoneForm, At: "report", Min: -kernel.Day}),
	)}
	for _, c := range []struct {
		report, zone Typed
		minutes      int64
		refused      bool
	}{
		{"2026-03-08 0759Z", "America/Chicago", -360, false},
		{"2026-03-08 0800Z", "America/Chicago", -300, false},
		{"2026-06-12 1400Z", "Asia/Kolkata", 330, false},
		{"2026-06-12 1400Z", "-03:30", -210, false},
		{"2026-06-12 1400Z", "UTC", 0, false},
		{"2026-06-12 1400Z", "CST", 0, true},
		{"2026-06-12 1400Z", "", 0, true},
	} {
		v, err := argReader{}.args(map[string]any{"report": c.report, "zone": c.zone}, kind)
		if got := v.Get("zone").Int(); got != c.minutes*kernel.Minute || (err != nil) != c.refused {
			t.Errorf("%s at %s: got %d ms and %v", c.zone, c.report, got, err)
		}
	}
}
