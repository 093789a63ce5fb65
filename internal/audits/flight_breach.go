package audits

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/flight"
)

// The labels of an Event that was made from a telemetry log.
const (
	// ImportedLabel has the file's digest.
	ImportedLabel = "imported"
	// RangeLabel marks an assessment that asks only how far from home the aircraft was. Its route was not flown.
	RangeLabel = "range_only"
)

// Breach is a stretch of a flight in which an aircraft broke one rule.
type Breach struct {
	Aircraft string
	// Rule names it in a few words, and Worst is the worst reading, if it has one.
	Rule, Worst string
	// Verdict is that of the Event Peak: the worst, and a denial if one is as bad.
	Verdict           kernel.Verdict
	First, Peak, Last Sighting
	Events            int64

	by       string // what must be judged again for it to end
	severity int64
}

// Breaches gathers what aircraft did, and not what they were refused: the notices
// on telemetry, and the denials of an imported log's legs and armings.
type Breaches struct {
	// Most, if set, bounds List and the aircraft whose place is remembered. Full says that List was too short.
	Most int
	Full bool
	List []*Breach

	open map[string][]*Breach // by aircraft
	at   map[string]kernel.Value
}

// byPath is the Breach.by of the rules that a position or a leg is held to.
const byPath = "path"

// See takes in the next Event.
func (bs *Breaches) See(e *kernel.Event) {
	a := &e.Action
	imported, aircraft := a.Labels.Get(ImportedLabel).Exists(), a.Actor
	var at kernel.Value
	var judged []string
	switch {
	case a.Kind == flight.TelemetryKind && isFresh(e):
		aircraft, at = a.Args.Get("aircraft").Text(), a.Args.Get("position")
		for name := range a.Args.Entries() {
			judged = append(judged, name)
		}
		if at.Exists() && !imported {
			judged = append(judged, byPath)
		}
		if a.Args.Get("armed") == kernel.Of(false) && !a.Args.Get("airborne").Bool() {
			judged = append(judged, byPath, "battery", "temperature", "range", "arming")
		}
	case a.Kind == flight.AssessKind && imported:
		for _, point := range a.Args.Get("route").Items() {
			at = point // the last is where it has got to
		}
		if judged = []string{byPath}; a.Labels.Get(RangeLabel).Exists() {
			judged = []string{"range"}
		}
	case a.Kind != flight.ArmKind || !imported:
		return
	}
	if bs.open == nil {
		bs.open, bs.at = map[string][]*Breach{}, map[string]kernel.Value{}
	}
	if at = cmp.Or(at, bs.at[aircraft]); bs.Most == 0 || len(bs.at) < bs.Most || bs.at[aircraft].Exists() {
		bs.at[aircraft] = at
	}
	for _, v := range e.Verdicts {
		if b, is := BreachOf(a, v); is {
			b.Aircraft = aircraft
			bs.add(b, Sighting{a.Seq, a.Time, at})
		}
	}
	if open := bs.open[aircraft]; open != nil {
		bs.open[aircraft] = slices.DeleteFunc(open, func(b *Breach) bool { return b.Last.Event != a.Seq && slices.Contains(judged, b.by) })
	}
}

// isFresh reports whether telemetry was taken as the aircraft's present state.
func isFresh(e *kernel.Event) bool {
	return e.Decision() == kernel.Allow && !slices.ContainsFunc(e.Verdicts, func(v kernel.Verdict) bool {
		return v.Code == "observation.suspect" && v.Params.Get("fault").Text() == "out_of_order"
	})
}

func (bs *Breaches) add(found Breach, now Sighting) {
	open := bs.open[found.Aircraft]
	i := slices.IndexFunc(open, func(b *Breach) bool { return b.Rule == found.Rule })
	if i < 0 {
		if bs.Most > 0 && len(bs.List) == bs.Most {
			bs.Full = true
			return
		}
		found.First, found.Peak, found.Last, found.Events = now, now, now, 1
		bs.List, bs.open[found.Aircraft] = append(bs.List, &found), append(open, &found)
		return
	}
	b := open[i]
	if b.Last.Event != now.Event {
		b.Last, b.Events = now, b.Events+1
	}
	if found.severity > b.severity || found.severity == b.severity && found.Verdict.Decision < b.Verdict.Decision {
		b.Peak, b.Worst, b.Verdict, b.severity = now, found.Worst, found.Verdict, found.severity
	}
}

// BreachOf reads one Verdict on telemetry, or on an imported leg or arming. A notice
// and a denial of the same thing have one Rule.
func BreachOf(a *kernel.Action, v kernel.Verdict) (_ Breach, is bool) {
	param := func(name string) int64 { return v.Params.Get(name).Int() }
	text := func(name string) string { return v.Params.Get(name).Text() }
	b := Breach{Verdict: v, by: byPath}
	switch {
	case a.Kind == flight.ArmKind:
		// What a log lacks, such as a checklist, closes a gate too, and shows nothing.
		b.Rule, b.by, b.Worst = "arming: "+text("reading"), "arming", cmp.Or(text("state"), kernel.FormatNumber(param("value")))
		return b, slices.Contains([]string{"observation.too_low", "observation.too_high", "observation.wrong_state"}, v.Code)
	case a.Labels.Get(RangeLabel).Exists():
		b.Rule, b.by, b.severity, b.Worst = "range", "range", param("distance"), kernel.FormatLength(param("distance"))
		return b, v.Code == "flight.out_of_range"
	}
	switch v.Code {
	case "flight.too_high", "flight.above_ceiling":
		b.Rule, b.severity, b.Worst = "height", param("height"), kernel.FormatLength(param("height"))
	case "flight.too_fast":
		b.Rule, b.severity, b.Worst = "speed", param("speed"), kernel.FormatLength(param("speed"))+"/s"
	case "spatial.warning", "spatial.outside", "spatial.keep_out", "spatial.closed":
		b.Rule = text("space") + ": " + text("zone")
	case "flight.restricted", "flight.in_restriction":
		b.Rule = "restriction: " + text("name")
	case "fire.warning":
		b.Rule = "fire " + text("name") + ": " + text("hazard")
	case "lawenforcement.strayed":
		b.Rule = "recording outside " + text("name")
	case "searchandrescue.missed_checkin":
		b.Rule, b.by = "check-in", "aircraft" // which every report has
	case "flight.turn_back":
		b.Rule, b.by, b.severity = "reserve", "battery", param("needs")-param("has")
		b.Worst = kernel.FormatNumber(a.Args.Get("battery").Int()) + "%"
	case "resource.gauge_tripped":
		b.Rule, b.by, b.severity, b.Worst = text("gauge"), text("gauge"), param("worst"), kernel.FormatLevel(param("worst"))
		switch b.by {
		case "battery":
			b.severity, b.Worst = -b.severity, b.Worst+"%"
		case "temperature":
			b.Worst += " °C"
		}
		return b, a.Kind == flight.TelemetryKind
	default:
		b.Rule = v.Code
		return b, v.Decision != kernel.Allow && a.Kind == flight.AssessKind
	}
	return b, true
}
