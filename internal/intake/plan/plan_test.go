package plan_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agentvector/agentvector/internal/intake/plan"
)

const qgc = `{"fileType":"Plan","version":1,
"geoFence":{"version":2,"breachReturn":[10,20,25],
 "polygons":[{"inclusion":true,"polygon":[[9,19],[11,19],[11,21]]}],
 "circles":[{"inclusion":false,"circle":{"center":[10.5,20],"radius":30}}]},
"rallyPoints":{"points":[[10,20.1,15]]},
"mission":{"version":2,"firmwareType":12,"vehicleType":2,"cruiseSpeed":15,"hoverSpeed":5,"plannedHomePosition":[10,20,300],"items":[
 {"type":"SimpleItem","command":22,"frame":3,"doJumpId":1,"AltitudeMode":1,"Altitude":31,"params":[0,0,0,null,10,20,30]},
 {"type":"ComplexItem","complexItemType":"CorridorScan","TransectStyleComplexItem":{"Items":[
  {"type":"SimpleItem","command":16,"frame":0,"doJumpId":2,"params":[0,0,0,0],"coordinate":[10.1,20,330]}]}},
 {"type":"ComplexItem","complexItemType":"StructureScan"},
 {"type":"SimpleItem","command":20,"frame":2,"doJumpId":9,"params":[0,0,0,0,0,0,0]}]}}`

const wpl = `QGC WPL 110
0	1	0	16	0	0	0	0	10	20	300	1
1	0	3	16	1	2	3	nan	10.1	20	30	1
2	0	0	5002	3	0	0	0	9	19	0	1
3	0	0	5002	3	0	0	0	11	19	0	1
4	0	0	5002	3	0	0	0	11	21	0	1
5	0	0	5003	500	0	0	0	10	20	0	1
6	0	3	5100	0	0	0	0	10	20.1	15	1
`

var triangle = []plan.Place{{Lat: 9, Lon: 19}, {Lat: 11, Lon: 19}, {Lat: 11, Lon: 21}}

func at(lat, lon, alt float64) plan.Place { return plan.Place{Lat: lat, Lon: lon, Alt: alt} }

func reads(t *testing.T, text string, want *plan.Plan) {
	t.Helper()
	got, err := plan.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestQGroundControl(t *testing.T) {
	want := &plan.Plan{
		Home: at(10, 20, 300), Speed: 5, Airframe: plan.Rotor, PX4: true,
		Items: []plan.Item{
			{Number: 1, ID: 1, Command: 22, Frame: 3, Params: [4]float64{3: math.NaN()}, Place: at(10, 20, 30), Shown: new(31.0)},
			{Number: 2, ID: 2, Command: 16, Place: at(10.1, 20, 330), Pattern: "CorridorScan", Begins: 2},
			{Number: 3, Pattern: "StructureScan", Opaque: true},
			{Number: 9, ID: 9, Command: 20, Frame: 2},
		},
		Fence:  []plan.Zone{{Inclusion: true, Vertices: triangle}, {Vertices: []plan.Place{at(10.5, 20, 0)}, Circle: true, Radius: 30}},
		Havens: []plan.Haven{{Place: at(10, 20.1, 15), Frame: 3, Rally: true}, {Place: at(10, 20, 25), Frame: 3}},
	}
	reads(t, qgc, want)
	reads(t, strings.Replace(qgc, "geoFence", "GEOFENCE", 1), want)
	reads(t, strings.Replace(qgc, ":22,", ":22.0,", 1), want)
}

func TestWPLAsPeopleSaveIt(t *testing.T) {
	want := &plan.Plan{
		Home:   at(10, 20, 300),
		Items:  []plan.Item{{Number: 1, ID: 1, Command: 16, Frame: 3, Params: [4]float64{1, 2, 3, math.NaN()}, Place: at(10.1, 20, 30)}},
		Fence:  []plan.Zone{{Vertices: triangle}, {Inclusion: true, Vertices: []plan.Place{at(10, 20, 0)}, Circle: true, Radius: 500}},
		Havens: []plan.Haven{{Place: at(10, 20.1, 15), Frame: 3, Rally: true}},
	}
	for _, change := range [][2]string{
		{"", ""}, {"\n", "\r\n"}, {"\n", "\r"}, {"\n", "\n\n"}, {"\n", "\t\n# a note\n"}, {"QGC WPL", "qgc wpl"},
		{"\t", "  "}, {"\t", ","}, {"\t", ", "}, {"\t", ";"},
	} {
		reads(t, strings.ReplaceAll(wpl, change[0], change[1]), want)
	}
}

func TestARefusalNamesTheCause(t *testing.T) {
	change := func(text, from, to string) string { return strings.Replace(text, from, to, 1) }
	for _, c := range [][2]string{
		{" \n", "empty"},
		{"<kml>", "neither"},
		{`{"mission":{"items":[` + strings.Repeat("{},", 2*plan.MaxItems) + `{}]}}`, "more than 65535 items"},
		{`{"type":"FeatureCollection"}`, "no QGroundControl plan"},
		{qgc[:200], "cut off"},
		{change(qgc, `"version":1`, `"version":2`), "newer"},
		{change(qgc, `"radius":30`, `"radius":"30 ft"`), "line 4: /geoFence/circles/0/circle/radius has the wrong type"},
		{change(qgc, `"frame":3`, `"frame":3,"frame":0`), "line 7 is not valid JSON"},
		{change(qgc, `"frame":3`, `"frame":3.5`), "/mission/items/0/frame has the wrong type"},
		{change(qgc, `"frame":3`, `"frame":null`), `lacks its "command" or its "frame"`},
		{change(qgc, `"frame":3,`, ""), `item 1 lacks its "command" or its "frame"`},
		{change(qgc, "null,10,20,30", "null"), `item 1 has 4 "params"`},
		{change(qgc, `"inclusion":false,`, ""), `circle 1 of the fence lacks "inclusion"`},
		{change(qgc, "[10,20,300]", "[0,0,0]"), "no home position"},
		{change(qgc, "[10,20,300]", "[10,20,9500]"), "may be in feet"},
		{change(wpl, "110", "120"), "only QGC WPL 110"},
		{change(wpl, "\t30\t", "\t30ft\t"), `line 3: the altitude "30ft" is no number`},
		{change(wpl, "10.1", "10,1"), `line 3: the latitude "10,1" has a comma`},
		{change(wpl, "0\t1\t0\t16", "0\t1\t0\t22"), "first row must be home"},
		{change(wpl, "4\t0\t0\t5002", "4\t0\t0\t5001"), "has 2 of its 3 vertices"},
		{wpl[:len(wpl)-5], "line 8: a row has 12 fields, and this has 10"},
		{strings.Split(wpl, "4\t0\t0\t5002")[0], "ends before the last polygon"},
		{strings.Split(wpl, "1\t0\t3")[0], "no mission items"},
		{wpl + strings.Repeat("6 0 3 5100 0 0 0 0 1 1 1 1\n", 100), "more than 100 rally points"},
		{wpl + strings.Repeat("1 0 3 20 0 0 0 0 0 0 0 1\n", plan.MaxItems), "more than 65535 items"},
	} {
		if _, err := plan.Read(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want an error with %q", err, c[1])
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(qgc)
	f.Add(wpl)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := plan.Read(text)
		if err != nil {
			return
		}
		if len(p.Items) == 0 || math.IsNaN(p.Home.Lat+p.Home.Lon) {
			t.Errorf("a plan has no items or no home: %+v", p)
		}
		for _, z := range p.Fence {
			if z.Circle && len(z.Vertices) != 1 {
				t.Errorf("a circle has %d centres", len(z.Vertices))
			}
		}
	})
}
