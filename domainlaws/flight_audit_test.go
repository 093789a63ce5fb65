package domainlaws_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/flight"
)

// blackBox is shown Events that are made by hand, a second apart.
type blackBox struct {
	kernel.Audit
	seq int64
}

func (b *blackBox) see(kind string, args kernel.Value, v kernel.Verdict, changes ...kernel.Change) {
	b.seq++
	b.See(&kernel.Event{Action: kernel.Action{Seq: b.seq, Time: b.seq * kernel.Second, Actor: "kestrel", Kind: kind, Args: args}, Verdicts: []kernel.Verdict{v}, Changes: changes})
}

func (b *blackBox) at(lat, lon, height int64) {
	v := kernel.Allowed
	if height > 120_000 {
		v = kernel.Verdict{Decision: kernel.Allow, Code: "flight.above_ceiling", Params: kernel.Map("height", height, "limit", 120_000)}
	}
	b.see(flight.TelemetryKind, kernel.Map("aircraft", "kestrel", "position", kernel.Map("lat", lat, "lon", lon, "height", height)), v)
}

func (b *blackBox) figures() []kernel.Figure {
	return b.Audit.(kernel.Illustrator).Figures(kernel.Map())
}

func TestTheBlackBoxOfALiveFlight(t *testing.T) {
	b := &blackBox{Audit: domainlaws.Flight.Audit()}
	grant := flight.GrantPrefix + "tower"
	b.see("flight.waive", kernel.Map(), kernel.Allowed, kernel.Change{Key: grant, Value: kernel.Map("rule", "height", "limit", 125_000, "since", 1, "expires", kernel.Hour)})
	b.at(60e7, 1_799_999_000, 0)
	b.see(flight.GotoKind, kernel.Map(), kernel.Verdict{Code: "flight.too_high", Params: kernel.Map("height", 900_000, "limit", 120_000)})
	b.at(60e7, 1_799_999_000, 130_000)
	b.at(60e7, 1_799_999_000, 140_000)
	b.at(60e7+10_000, -1_799_991_000, 0)
	b.see("flight.revoke", kernel.Map(), kernel.Allowed, kernel.Change{Key: grant})

	second := func(n int64) kernel.Cell { return kernel.Cell{Text: kernel.FormatTime(n * kernel.Second), Event: n} }
	var rows [][]kernel.Cell
	for _, table := range b.Tables() {
		rows = append(rows, table.Rows...)
	}
	if diff := cmp.Diff([][]kernel.Cell{
		{{Text: "height"}, {Text: "kestrel"}, second(4), second(5), {Text: "140 m", Event: 5}, {Text: "2"}},
		{{Text: "kestrel"}, second(2), second(6), {Text: "140 m"}, {}, {Text: "1"}},
		{{Text: "grant tower"}, {Text: "limit 125 m, rule height"}, second(1), {Text: "1970-01-01T01:00:00Z"}, second(7)},
	}, rows); diff != "" {
		t.Error(diff)
	}
	// At 60° on WGS 84, a thousandth of a degree is 55.80 m to the east and 111.41 m to the north.
	track := b.figures()[0]
	if end := track.Lines[0].Parts[0][3]; end.X/100 != 558 && end.X/100 != 557 || end.Y/100 != 1114 {
		t.Errorf("the track ends at %v", end)
	}
	if len(track.Marks) != 2 || track.Marks[0].Decision != kernel.Escalate || track.Marks[1].Event != 4 {
		t.Errorf("the marks are %v", track.Marks)
	}
}

func TestTheModulesNoticesAreBreaches(t *testing.T) {
	b := &blackBox{Audit: domainlaws.Flight.Audit()}
	report := kernel.Map("aircraft", "kestrel", "position", kernel.Map("lat", 0, "lon", 0, "height", 0))
	for _, code := range []string{"fire.warning", "fire.warning", "lawenforcement.strayed", "searchandrescue.missed_checkin", "allowed", "searchandrescue.missed_checkin"} {
		b.see(flight.TelemetryKind, report, kernel.Verdict{Decision: kernel.Allow, Code: code, Params: kernel.Map("name", "n", "hazard", "smoke")})
	}
	var got []string
	for _, row := range b.Tables()[0].Rows {
		got = append(got, row[0].Text+", "+row[5].Text)
	}
	if diff := cmp.Diff([]string{"fire n: smoke, 2", "recording outside n, 1", "check-in, 1", "check-in, 1"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestALongFlightIsBoundedAndKeepsItsPeak(t *testing.T) {
	b := &blackBox{Audit: domainlaws.Flight.Audit()}
	for i := range int64(20_000) {
		if b.at(i%97, i%89, 119_000+i%2*2000); i == 7777 {
			b.at(0, 0, 500_000)
		}
	}
	heights := slices.Concat(b.figures()[1].Lines[0].Parts...)
	if len(heights) > 4096 || !slices.Contains(heights, kernel.FigurePoint{X: 7779 * kernel.Second, Y: 500_000}) || heights[len(heights)-1].X != b.seq*kernel.Second {
		t.Errorf("the curve has %d points, and must have the peak and the end", len(heights))
	}
	if rows := len(b.Tables()[0].Rows); rows != 200 {
		t.Errorf("there are %d breaches", rows)
	}
}
