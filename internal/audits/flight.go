package audits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/flight"
)

// What the black box remembers.
const (
	keptAircraft = 100 // as many as a policy has profiles
	keptBreaches = 200
	keptOrders   = 200
	keptMoments  = 50 // of each sort, for each aircraft
)

// flightAudit is the black box.
type flightAudit struct {
	breaches Breaches
	aircraft []*recording
	orders   []*order
	policy   kernel.Value
	policies int
	digest   string // of the imported file, if there is one
	// These say what there was no room for.
	moreAircraft, moreOrders bool
}

// recording is what one aircraft's telemetry said.
type recording struct {
	name                                         string
	track, height, ceiling, battery, temperature curve
	first, last                                  Sighting
	located                                      int64 // when last.At was reported
	top, charge                                  kernel.Value
	airborne                                     bool
	// hops are take-offs and landings, and refusals the commands that were not allowed.
	hops, refusals latest[moment]
}

type moment struct {
	Sighting
	text string
}

// order is a mission, a grant or a restriction.
type order struct {
	key, sort, name string
	value           kernel.Value
	began, ended    Sighting
}

// Flight returns a new Audit for that Domain Law.
func Flight() kernel.Audit { return &flightAudit{breaches: Breaches{Most: keptBreaches}} }

// See implements kernel.Audit.
func (f *flightAudit) See(e *kernel.Event) {
	a := &e.Action
	f.breaches.See(e)
	for _, c := range e.Changes {
		f.change(c, Sighting{Event: a.Seq, Time: a.Time})
	}
	imported := a.Labels.Get(ImportedLabel)
	switch a.Kind {
	case flight.TelemetryKind:
		if !isFresh(e) {
			return
		}
		if r := f.recording(a.Args.Get("aircraft").Text()); r != nil {
			f.digest = cmp.Or(f.digest, imported.Text())
			r.hear(a, f.policy.Get("base"))
		}
	case flight.ArmKind, flight.TakeoffKind, flight.GotoKind, flight.RouteKind, flight.ManoeuvreKind:
		if r := f.find(a.Actor); r != nil && e.Decision() != kernel.Allow && !imported.Exists() {
			r.refusals.keep(keptMoments, moment{Sighting{a.Seq, a.Time, r.last.At}, a.Kind + " was not allowed: " + e.Verdicts[0].Reason()})
		}
	}
}

func (f *flightAudit) find(name string) *recording {
	if i := slices.IndexFunc(f.aircraft, func(r *recording) bool { return r.name == name }); i >= 0 {
		return f.aircraft[i]
	}
	return nil
}

func (f *flightAudit) recording(name string) *recording {
	r := f.find(name)
	if r == nil && len(f.aircraft) == keptAircraft {
		f.moreAircraft = true
	} else if r == nil {
		r = &recording{name: name}
		f.aircraft = append(f.aircraft, r)
	}
	return r
}

// silence is how long telemetry may pause, in milliseconds, before the curves break.
const silence = 5 * kernel.Second

func (r *recording) hear(a *kernel.Action, base kernel.Value) {
	if r.last.Event > 0 && a.Time-r.last.Time > silence {
		r.battery.lift()
		r.temperature.lift()
	}
	at := a.Args.Get("position")
	r.last = Sighting{a.Seq, a.Time, cmp.Or(at, r.last.At)}
	r.first = cmp.Or(r.first, r.last)
	if at.Exists() {
		if a.Time-r.located > silence {
			r.track.lift()
			r.height.lift()
		}
		height := at.Get("height")
		r.first.At, r.located = cmp.Or(r.first.At, at), a.Time
		r.track.add(eastOf(r.first.At, at), at.Get("lat").Int()-r.first.At.Get("lat").Int())
		r.height.add(a.Time, height.Int())
		if base.Exists() {
			r.ceiling.add(a.Time, base.Get("max_height").Int())
		}
		if !r.top.Exists() || height.Int() > r.top.Int() {
			r.top = height
		}
	}
	if charge := a.Args.Get("battery"); charge.Exists() {
		r.battery.add(a.Time, charge.Int()/1000)
		if !r.charge.Exists() || charge.Int() < r.charge.Int() {
			r.charge = charge
		}
	}
	if heat := a.Args.Get("temperature"); heat.Exists() {
		r.temperature.add(a.Time, heat.Int())
	}
	if airborne := a.Args.Get("airborne"); airborne.Exists() && airborne.Bool() != r.airborne {
		text := "Landed"
		if r.airborne = airborne.Bool(); r.airborne {
			text = "Airborne"
		}
		r.hops.keep(keptMoments, moment{r.last, text})
	}
}

// change follows the policy and the orders by their entries in State, which an erased Event keeps.
func (f *flightAudit) change(c kernel.Change, now Sighting) {
	if c.Key == kernel.PolicyKey {
		f.policy, f.policies = c.Value, f.policies+1
	}
	for _, sort := range [...][2]string{{flight.MissionPrefix, "mission"}, {flight.GrantPrefix, "grant"}, {flight.RestrictionPrefix, "restriction"}} {
		name, is := strings.CutPrefix(c.Key, sort[0])
		if !is {
			continue
		}
		if i := slices.IndexFunc(f.orders, func(o *order) bool { return o.key == c.Key && o.ended.Event == 0 }); i >= 0 {
			if f.orders[i].value.Get("since") == c.Value.Get("since") {
				return
			}
			f.orders[i].ended = now
		}
		if !c.Value.Exists() {
			return
		}
		if len(f.orders) == keptOrders {
			over := max(slices.IndexFunc(f.orders, func(o *order) bool { return o.ended.Event != 0 }), 0)
			f.orders, f.moreOrders = slices.Delete(f.orders, over, over+1), true
		}
		f.orders = append(f.orders, &order{key: c.Key, sort: sort[1], name: kernel.Unescape(name), value: c.Value, began: now})
	}
}

// Tables implements kernel.Audit.
func (f *flightAudit) Tables() []kernel.Table {
	return []kernel.Table{f.breachTable(), f.aircraftTable(), f.orderTable()}
}

func (f *flightAudit) breachTable() kernel.Table {
	t := kernel.Table{
		Title: "Breaches", Columns: []string{"Rule", "Aircraft", "First", "Last", "Worst", "Events"},
		Note: "What aircraft did, with one row for each stretch in which a rule was broken. A command that was refused is no breach.",
	}
	if f.breaches.Full {
		t.Note += fmt.Sprintf(" These are the first %d, and there were more; the list of Events has them all.", keptBreaches)
	}
	for _, b := range f.breaches.List {
		t.Rows = append(t.Rows, []kernel.Cell{{Text: b.Rule}, {Text: b.Aircraft}, b.First.cell(), b.Last.cell(), {Text: b.Worst, Event: b.Peak.Event}, countCell(b.Events)})
	}
	return t
}

func (f *flightAudit) aircraftTable() kernel.Table {
	t := kernel.Table{Title: "Aircraft", Columns: []string{"Name", "First heard", "Last heard", "Highest", "Lowest charge", "Commands not allowed"}}
	if f.digest != "" {
		t.Note = "Imported from a telemetry log with the digest " + f.digest + ". The times are the log's own, and each decision was made afterwards."
	}
	if len(f.aircraft) > drawnAircraft {
		t.Note += fmt.Sprintf(" Only the first %d are drawn.", drawnAircraft)
	}
	if f.moreAircraft {
		t.Note += fmt.Sprintf(" There were more than these %d.", keptAircraft)
	}
	for _, r := range f.aircraft {
		var top, charge kernel.Cell
		if r.top.Exists() {
			top.Text = kernel.FormatLength(r.top.Int())
		}
		if r.charge.Exists() {
			charge.Text = kernel.FormatNumber(r.charge.Int()) + "%"
		}
		t.Rows = append(t.Rows, []kernel.Cell{{Text: r.name}, r.first.cell(), r.last.cell(), top, charge, countCell(r.refusals.seen)})
	}
	return t
}

func (f *flightAudit) orderTable() kernel.Table {
	t := kernel.Table{Title: "Missions, grants and restrictions", Columns: []string{"What", "Terms", "Made", "Expires", "Ended"}}
	if f.moreOrders {
		t.Note = fmt.Sprintf("There were more than these %d. The earliest to have ended are left out.", keptOrders)
	}
	for _, o := range f.orders {
		var expires kernel.Cell
		if at := o.value.Get("expires"); at.Exists() {
			expires.Text = kernel.FormatTime(at.Int())
		}
		t.Rows = append(t.Rows, []kernel.Cell{{Text: o.title()}, {Text: o.terms()}, o.began.cell(), expires, o.ended.cell()})
	}
	return t
}

func (o *order) title() string {
	if o.sort == "mission" {
		return o.value.Get("type").Text() + " mission of " + o.name
	}
	return o.sort + " " + o.name
}

func (o *order) terms() string {
	var terms []string
	for key, v := range cmp.Or(kernel.When(o.sort == "restriction", o.value.Get("zone")), o.value).Entries() {
		switch key {
		case "aircraft", "by", "rule", "zone":
			terms = append(terms, key+" "+v.Text())
		case "ceiling", "floor", "limit":
			terms = append(terms, key+" "+kernel.FormatLength(v.Int()))
		case "speed":
			terms = append(terms, key+" "+kernel.FormatLength(v.Int())+"/s")
		case "from":
			terms = append(terms, key+" "+kernel.FormatTime(v.Int()))
		}
	}
	return strings.Join(terms, ", ")
}
