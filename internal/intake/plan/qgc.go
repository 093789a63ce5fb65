package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentvector/agentvector/internal/intake/textfile"
)

// These are the parts of a .plan that bear on its route. QGroundControl adds keys often, so others are ignored.
type (
	qgcFile struct {
		FileType string
		Version  int
		Mission  *struct {
			Version, FirmwareType, VehicleType int
			CruiseSpeed, HoverSpeed            float64
			PlannedHomePosition                numbers
			Items                              []qgcItem
		}
		GeoFence    qgcFence
		RallyPoints struct{ Points []numbers }
	}
	qgcItem struct {
		Type, ComplexItemType    string
		Command, Frame           *int
		DoJumpID, AltitudeMode   int
		Altitude                 *float64
		Params, Coordinate       numbers
		TransectStyleComplexItem struct{ Items []qgcItem }
	}
	qgcFence struct {
		Version      int
		BreachReturn numbers
		Polygon      []numbers // of version 1
		Polygons     []struct {
			Inclusion *bool
			Polygon   []numbers
		}
		Circles []struct {
			Inclusion *bool
			Circle    struct {
				Center numbers
				Radius float64
			}
		}
	}
	// numbers has null for NaN.
	numbers []*float64
)

func (n numbers) at(i int) float64 {
	if i >= len(n) || n[i] == nil {
		return math.NaN()
	}
	return *n[i]
}

func (n numbers) place(from int) Place { return Place{n.at(from), n.at(from + 1), n.at(from + 2)} }

const (
	autopilotPX4  = 12 // MAV_AUTOPILOT_PX4
	frameRelative = 3  // MAV_FRAME_GLOBAL_RELATIVE_ALT
)

// maxValues is twice what MaxItems take as QGroundControl writes them.
const maxValues = 3_000_000

func readQGC(file string) (*Plan, error) {
	text := []byte(file)
	if err := textfile.CheckJSON(text, maxValues); err != nil {
		return nil, err
	}
	// An item costs far more than the two bytes that can stand for it. A pattern is one more than those that it holds.
	items := 0
	count := func(*jsontext.Decoder, *qgcItem) error {
		if items++; items > 2*MaxItems {
			return errTooMany
		}
		return errors.ErrUnsupported // which leaves it to be read as usual
	}
	var f qgcFile
	// A key in other letter case must not lose a fence.
	if err := json.Unmarshal(text, &f, json.MatchCaseInsensitiveNames(true),
		json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFromFunc(readWhole), json.UnmarshalFromFunc(count)))); err != nil {
		return nil, explain(text, err)
	}
	m := f.Mission
	switch {
	case !strings.EqualFold(f.FileType, "Plan") || m == nil:
		return nil, errors.New(`this JSON is no QGroundControl plan, which has the "fileType" "Plan" and a "mission"`)
	case f.Version > 1 || m.Version > 2 || f.GeoFence.Version > 2:
		return nil, errors.New("the plan's format is newer than those known: version 1, with a mission and a geoFence of version 2")
	}
	p := &Plan{Home: m.PlannedHomePosition.place(0), Airframe: airframeOf(m.VehicleType), Speed: m.CruiseSpeed, PX4: m.FirmwareType == autopilotPX4}
	if p.Airframe != Winged {
		p.Speed = m.HoverSpeed
	}
	if err := p.addItems(m.Items, "", 0); err != nil {
		return nil, err
	}
	for _, point := range f.RallyPoints.Points {
		p.Havens = append(p.Havens, Haven{point.place(0), frameRelative, true})
	}
	return p, p.addFence(f.GeoFence)
}

// readWhole takes 16.0 for 16, as scripts that write plans often have it.
func readWhole(dec *jsontext.Decoder, into *int) error {
	var n float64
	if err := json.UnmarshalDecode(dec, &n); err != nil {
		return err
	}
	if n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return errors.New("not a whole number")
	}
	*into = int(n)
	return nil
}

// airframeOf takes a MAV_TYPE.
func airframeOf(vehicle int) Airframe {
	switch vehicle {
	case 2, 3, 4, 13, 14, 15, 29, 35, 43:
		return Rotor
	case 1, 19, 20, 21, 22, 23, 24, 25:
		return Winged
	}
	return Unstated
}

func (p *Plan) addItems(items []qgcItem, pattern string, begins int) error {
	for _, from := range items {
		item := Item{Number: 1, ID: from.DoJumpID, Pattern: pattern, Begins: begins}
		if len(p.Items) > 0 {
			last := p.Items[len(p.Items)-1]
			// Only the next item's id tells how many numbers a pattern with no path took up.
			if item.Number = last.Number + 1; last.Opaque && item.ID <= MaxItems {
				item.Number = max(item.Number, item.ID)
			}
		}
		name, flown := strings.ToLower(from.ComplexItemType), from.TransectStyleComplexItem.Items
		switch {
		case strings.EqualFold(from.Type, "SimpleItem"):
			if err := item.fill(from); err != nil {
				return fmt.Errorf("item %d %w", item.Number, err)
			}
		case (name == "survey" || name == "corridorscan") && len(flown) > 0:
			if err := p.addItems(flown, from.ComplexItemType, item.Number); err != nil {
				return err
			}
			continue
		default:
			item.Opaque, item.Pattern = true, cmp.Or(from.ComplexItemType, from.Type, "item with no type")
		}
		p.Items = append(p.Items, item)
	}
	return nil
}

func (item *Item) fill(from qgcItem) error {
	switch {
	case from.Command == nil || from.Frame == nil:
		return errors.New(`lacks its "command" or its "frame"`)
	case len(from.Params) == 7:
		item.Place = from.Params.place(4)
	case len(from.Params) == 4 && len(from.Coordinate) == 3: // as early versions wrote it
		item.Place = from.Coordinate.place(0)
	default:
		return fmt.Errorf(`has %d "params", and needs 7`, len(from.Params))
	}
	item.Command, item.Frame = *from.Command, *from.Frame
	for i := range item.Params {
		item.Params[i] = from.Params.at(i)
	}
	// In these two modes, above home and above sea level, both keys mean the same.
	if (from.AltitudeMode == 1 || from.AltitudeMode == 2) && from.Altitude != nil && *from.Altitude != item.Alt {
		item.Shown = from.Altitude
	}
	return nil
}

func (p *Plan) addFence(f qgcFence) error {
	ring := func(vertices []numbers) (places []Place) {
		for _, v := range vertices {
			places = append(places, Place{Lat: v.at(0), Lon: v.at(1)})
		}
		return places
	}
	if len(f.Polygon) > 0 {
		p.Fence = append(p.Fence, Zone{Inclusion: true, Vertices: ring(f.Polygon)})
	}
	for i, z := range f.Polygons {
		if z.Inclusion == nil {
			return fmt.Errorf(`polygon %d of the fence lacks "inclusion", so it could be to keep in or to keep out`, i+1)
		}
		p.Fence = append(p.Fence, Zone{Inclusion: *z.Inclusion, Vertices: ring(z.Polygon)})
	}
	for i, z := range f.Circles {
		if z.Inclusion == nil {
			return fmt.Errorf(`circle %d of the fence lacks "inclusion", so it could be to keep in or to keep out`, i+1)
		}
		p.Fence = append(p.Fence, Zone{*z.Inclusion, ring([]numbers{z.Circle.Center}), true, z.Circle.Radius})
	}
	if len(f.BreachReturn) > 0 {
		p.Havens = append(p.Havens, Haven{f.BreachReturn.place(0), frameRelative, false})
	}
	return nil
}

// explain words an error of JSON without the names of Go's types.
func explain(text []byte, err error) error {
	if errors.Is(err, errTooMany) {
		return errTooMany
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok { // a key in two letter cases
		return fmt.Errorf("line %d: %s", textfile.LineAt(text, e.ByteOffset), textfile.JSONProblem(text, e))
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("line %d: %.200s has the wrong type of value; numbers are bare, and in metres or degrees, never feet", textfile.LineAt(text, e.ByteOffset), e.JSONPointer)
	}
	return err
}
