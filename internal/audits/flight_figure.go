package audits

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/geometry"
	"github.com/agentvector/agentvector/modules/flight"
)

const (
	drawnAircraft = 8
	drawnZones    = 100
)

// Figures implements kernel.Illustrator.
func (f *flightAudit) Figures(policy kernel.Value) (figures []kernel.Figure) {
	for _, r := range f.aircraft[:min(len(f.aircraft), drawnAircraft)] {
		if r.top.Exists() {
			figures = append(append(figures, f.maps(r, policy)...), f.heights(r, policy))
		}
		if r.charge.Exists() {
			battery := f.gauge(r, policy, "battery", "Battery", "%", &r.battery)
			battery.Lines = append(battery.Lines, r.level("reserve", 1000*policy.Get("base").Get("reserve").Int(), "%"))
			figures = append(figures, battery)
		}
		if r.temperature.seen > 0 {
			figures = append(figures, f.gauge(r, policy, "temperature", "Temperature", " °C", &r.temperature))
		}
	}
	return figures
}

func (r *recording) overTime(title, unit string, c *curve) kernel.Figure {
	return kernel.Figure{
		Title: title + " of " + r.name, X: kernel.FigureAxis{Label: "UTC", Time: true}, Y: kernel.FigureAxis{Label: unit, Places: 3},
		Lines: []kernel.FigureLine{{Name: title, Parts: c.parts()}},
	}
}

// level is a limit that lasts as long as the recording.
func (r *recording) level(name string, at int64, unit string) kernel.FigureLine {
	return kernel.FigureLine{
		Name: name + " " + kernel.FormatLevel(at) + unit, Style: kernel.LimitStyle,
		Parts: [][]kernel.FigurePoint{{{X: r.first.Time, Y: at}, {X: r.last.Time, Y: at}}},
	}
}

func (b *Breach) mark(at kernel.FigurePoint, s Sighting) kernel.FigureMark {
	return kernel.FigureMark{At: at, Event: s.Event, Text: fmt.Sprintf("Breach of %s, from %s: %s", b.Rule, kernel.FormatTime(b.First.Time), b.Verdict.Reason())}
}

func (f *flightAudit) heights(r *recording, policy kernel.Value) kernel.Figure {
	figure := r.overTime("Height", "metres above take-off", &r.height)
	limit := r.level("limit", policy.Get("base").Get("max_height").Int(), " m")
	if f.policies > 1 && r.ceiling.seen > 0 {
		limit.Name, limit.Parts = "limit", r.ceiling.parts()
	}
	figure.Lines = append(figure.Lines, limit)
	for _, o := range f.orders {
		from, until := max(o.began.Time, r.first.Time), min(o.until(), r.last.Time)
		if o.value.Get("rule").Text() == "height" && o.binds(r) && from <= until {
			waiver := r.level(o.title(), o.value.Get("limit").Int(), " m")
			waiver.Parts[0][0].X, waiver.Parts[0][1].X = from, until
			figure.Lines = append(figure.Lines, waiver)
		}
	}
	if policy.Get("base").Get("structures").Len() > 0 {
		figure.Note = "Beside one of the policy's structures, the limit is higher than is drawn."
	}
	for _, b := range f.breaches.List {
		if b.Aircraft == r.name && b.Rule == "height" {
			figure.Marks = append(figure.Marks, b.mark(kernel.FigurePoint{X: b.Peak.Time, Y: b.severity}, b.Peak))
		}
	}
	return figure
}

func (f *flightAudit) gauge(r *recording, policy kernel.Value, name, title, unit string, c *curve) kernel.Figure {
	figure := r.overTime(title, unit, c)
	for _, g := range policy.Get("resource").Get("gauges").Items() {
		for _, mode := range [...]string{"halted", "gated", "degraded"} {
			if g.Get("name").Text() == name && g.Get(mode).Exists() {
				figure.Lines = append(figure.Lines, r.level(mode, g.Get(mode).Int(), unit))
			}
		}
	}
	points := slices.Concat(figure.Lines[0].Parts...)
	for _, b := range f.breaches.List {
		if b.Aircraft == r.name && b.by == name {
			i, _ := slices.BinarySearchFunc(points, b.First.Time, func(p kernel.FigurePoint, t int64) int { return cmp.Compare(p.X, t) })
			figure.Marks = append(figure.Marks, b.mark(points[min(i, len(points)-1)], b.First))
		}
	}
	return figure
}

func (o *order) until() int64 {
	return min(cmp.Or(o.ended.Time, kernel.MaxTime), cmp.Or(o.value.Get("expires").Int(), kernel.MaxTime))
}

// binds reports whether an order stood during a recording, and was not for another aircraft alone.
func (o *order) binds(r *recording) bool {
	return o.began.Time <= r.last.Time && o.until() >= r.first.Time && cmp.Or(o.value.Get("aircraft").Text(), r.name) == r.name
}

// eastOf returns how far one longitude is east of another, the short way round.
func eastOf(origin, p kernel.Value) int64 {
	const half = geometry.FullTurn / 2
	return (p.Get("lon").Int()-origin.Get("lon").Int()+3*half)%geometry.FullTurn - half
}

// chart lays the ground flat about an origin. A unit of angle is east or north nanometres there.
type chart struct {
	origin      kernel.Value
	east, north int64
}

func chartAt(origin kernel.Value) chart {
	const degree, million = 10_000_000, 1_000_000
	along := func(lat int64) int64 {
		return laws.Distance(kernel.Map("lat", lat, "lon", 0), kernel.Map("lat", lat, "lon", degree))
	}
	cos := million * along(origin.Get("lat").Int()) / along(0)
	sin2 := million - cos*cos/million
	// The lengths of WGS 84, to the first order in its flattening.
	return chart{origin, (11_131_949 + 37_400*sin2/million) * cos / million, 11_057_428 + 111_900*sin2/million}
}

func (c chart) scale(p kernel.FigurePoint) kernel.FigurePoint {
	return kernel.FigurePoint{X: p.X * c.east / 1_000_000, Y: p.Y * c.north / 1_000_000}
}

func (c chart) place(p kernel.Value) kernel.FigurePoint {
	return c.scale(kernel.FigurePoint{X: eastOf(c.origin, p), Y: p.Get("lat").Int() - c.origin.Get("lat").Int()})
}

// outline returns no Parts for a zone with no area.
func (c chart) outline(name string, style kernel.FigureStyle, area kernel.Value) kernel.FigureLine {
	line := kernel.FigureLine{Name: name, Style: style, Radius: area.Get("circle").Get("radius").Int(), Backdrop: true}
	vertices := area.Get("polygon").List()
	if center := area.Get("circle").Get("center"); center.Exists() {
		vertices = []kernel.Value{center}
	}
	var points []kernel.FigurePoint
	for _, v := range vertices {
		points = append(points, c.place(v))
	}
	if points != nil {
		line.Parts = [][]kernel.FigurePoint{points}
	}
	return line
}

type box struct{ west, south, east, north int64 }

func boxOf(line kernel.FigureLine) box {
	b := box{kernel.MaxInt, kernel.MaxInt, -kernel.MaxInt, -kernel.MaxInt}
	for _, p := range slices.Concat(line.Parts...) {
		b = box{min(b.west, p.X-line.Radius), min(b.south, p.Y-line.Radius), max(b.east, p.X+line.Radius), max(b.north, p.Y+line.Radius)}
	}
	return b
}

func (b box) size() int64 { return max(b.east-b.west, b.north-b.south) }

func (b box) gap(to box) int64 {
	return max(b.west-to.east, to.west-b.east, b.south-to.north, to.south-b.north, 0)
}

// zones returns what has an area, the nearest to the track first.
func (f *flightAudit) zones(r *recording, policy kernel.Value, c chart, track box) (lines []kernel.FigureLine) {
	type zone struct {
		line kernel.FigureLine
		gap  int64
	}
	var all []zone
	add := func(name string, style kernel.FigureStyle, area kernel.Value) {
		if line := c.outline(name, style, area); style == kernel.PermittedStyle && line.Parts != nil {
			all = append(all, zone{line, -1})
		} else if line.Parts != nil {
			all = append(all, zone{line, boxOf(line).gap(track)})
		}
	}
	for space, zones := range policy.Get("spatial").Get("maps").Entries() {
		for name, z := range zones.Entries() {
			if space != flight.Fence {
				name += " (" + space + ")"
			}
			if z.Get("keep").Text() == "in" {
				add(name, kernel.PermittedStyle, z)
			} else {
				add(name, kernel.ForbiddenStyle, z)
			}
		}
	}
	for _, o := range f.orders {
		if o.binds(r) && o.sort == "restriction" {
			add(o.title(), kernel.ForbiddenStyle, o.value.Get("zone"))
		} else if o.binds(r) {
			add(o.title(), kernel.RegionStyle, o.value.Get("area"))
		}
	}
	slices.SortStableFunc(all, func(a, b zone) int { return cmp.Compare(a.gap, b.gap) })
	for _, z := range all {
		lines = append(lines, z.line)
	}
	return lines
}

// maps returns the track within its fence, and then alone if that leaves it small.
func (f *flightAudit) maps(r *recording, policy kernel.Value) []kernel.Figure {
	c, track := chartAt(r.first.At), kernel.FigureLine{Name: r.name, Parts: r.track.parts()}
	for _, part := range track.Parts {
		for i, p := range part {
			part[i] = c.scale(p)
		}
	}
	flown := boxOf(track)
	zones := f.zones(r, policy, c, flown)
	near := kernel.Figure{
		Title: "Track of " + r.name, ToScale: true, X: kernel.FigureAxis{Label: "metres east", Unit: "m", Places: 3}, Y: kernel.FigureAxis{Label: "metres north", Places: 3},
		// The track comes first, so that no bound on a figure can cost it its place.
		Lines: append([]kernel.FigureLine{track}, zones[:min(len(zones), drawnZones)]...), Marks: f.marks(r, c),
		Note: fmt.Sprintf("From the first position, at %s, %s. ● take-off or landing, ✕ breach, ▲ command not allowed; each links to its Event. Dots bridge a pause in telemetry.",
			kernel.FormatDecimal(c.origin.Get("lat").Int(), 7, 0), kernel.FormatDecimal(c.origin.Get("lon").Int(), 7, 0)),
	}
	if len(zones) > 0 {
		near.Note += " Green keeps in and red keeps out, perhaps only at some heights or times."
	}
	if len(zones) > drawnZones {
		near.Note += fmt.Sprintf(" These are the nearest %d of %d zones.", drawnZones, len(zones))
	}
	if f.policies > 1 {
		near.Note += " The policy was changed, and these are the last one's zones."
	}
	whole, reach := near, int64(0)
	whole.Lines = slices.Clone(near.Lines)
	for i, line := range whole.Lines {
		if line.Style == kernel.PermittedStyle {
			whole.Lines[i].Backdrop, reach = false, max(reach, boxOf(line).size()+boxOf(line).gap(flown))
		}
	}
	if reach == 0 {
		whole.Note += " The policy has no fence to keep in."
	}
	if reach <= 4*flown.size() {
		return []kernel.Figure{whole}
	}
	near.Title, near.Note = near.Title+", close up", ""
	return []kernel.Figure{whole, near}
}

func (f *flightAudit) marks(r *recording, c chart) (marks []kernel.FigureMark) {
	add := func(moments []moment, d kernel.Decision) {
		for _, m := range moments {
			if m.At.Exists() {
				marks = append(marks, kernel.FigureMark{At: c.place(m.At), Text: kernel.FormatTime(m.Time) + ": " + m.text, Event: m.Event, Decision: d})
			}
		}
	}
	add(r.hops.list, kernel.Allow)
	add(r.refusals.list, kernel.Escalate)
	for _, b := range f.breaches.List {
		if b.Aircraft == r.name && b.First.At.Exists() {
			marks = append(marks, b.mark(c.place(b.First.At), b.First))
		}
	}
	return marks
}
