package dispatch

import "github.com/agentvector/agentvector/kernel"

// maintenanceRole is the role that grounds an aircraft and restores it.
const maintenanceRole = "maintenance"

// The kinds of DO10.
const (
	groundKind  = "dispatch.ground"
	restoreKind = "dispatch.restore"
)

const groundedPrefix = Name + "/" + observationsName + "/grounded/"

var (
	groundingArgs  = kernel.Record(kernel.Required("aircraft", code), reasonArg)
	groundingKinds = []kernel.Kind{
		{Name: groundKind, Args: groundingArgs, Role: maintenanceRole, Safe: true},
		{Name: restoreKind, Args: groundingArgs, Role: maintenanceRole},
	}

	itemArg     = kernel.Required("item", kernel.Name)
	hoursArg    = kernel.Optional("hours", hours)
	cyclesArg   = kernel.Optional("cycles", kernel.Count.Sized(0, 1_000_000))
	statusShape = kernel.Record(
		kernel.Required("airworthy", kernel.Flag), kernel.Required("at", kernel.Time), hoursArg, cyclesArg,
		kernel.Optional("deferred", kernel.ListOf(kernel.Record(itemArg,
			kernel.Optional("category", kernel.OneOf("a", "b", "c", "d")), kernel.Optional("found", kernel.Date), kernel.Optional("expires", kernel.Time),
		)).Sized(0, 64)),
		kernel.Optional("due", kernel.ListOf(kernel.Record(itemArg, kernel.Optional("date", kernel.Date), hoursArg, cyclesArg)).Sized(0, 64)),
	)
)

// repairDays are the repair categories of a minimum equipment list. The day of discovery does not count, and A has no fixed time.
var repairDays = map[string]int64{"b": 3, "c": 10, "d": 120}

var (
	grounded = kernel.Denial("dispatch.grounded",
		"{aircraft} was grounded by {by} at {at:time} (14 CFR 91.7); use another aircraft, or have maintenance send dispatch.restore")
	notGrounded = kernel.Denial("dispatch.not_grounded",
		"{aircraft} is not grounded, so there is nothing to restore (14 CFR 91.407); check its registration")
	noStatus = kernel.Denial("dispatch.no_status",
		"the release does not say that {aircraft} is airworthy (14 CFR 91.7); give its status")
	notAirworthy = kernel.Denial("dispatch.not_airworthy",
		"the release says that {aircraft} is not airworthy (14 CFR 91.7); use another aircraft")
	noLimit = kernel.Denial("dispatch.no_limit",
		"nothing says when {item} runs out (14 CFR 91.405); a deferral needs expires, or found and a category from B to D, and what is due needs a date, or hours or cycles with the aircraft's own")
	deferralEnds   = checkCode("dispatch.deferral", "deferred defect", "repair it, or use another aircraft")
	maintenanceDue = checkCode("dispatch.maintenance", "maintenance due", "do it first, or use another aircraft")
)

func groundedKey(aircraft string) string { return groundedPrefix + kernel.Key(aircraft) }

// ground is DO10. A grounding never expires, and its reason stays in the Event, which can be erased.
func (m observations) ground(b *kernel.Brief) {
	a := &b.Action
	switch aircraft := a.Args.Get("aircraft").Text(); {
	case !m.aircraft[aircraft].Exists():
		b.Refuse(unknownAircraft.With(aircraft))
	case a.Kind == groundKind:
		b.Put(groundedKey(aircraft), kernel.Map("at", a.Time, "by", a.Principal.Name, "seq", a.Seq))
	case b.State.Get(groundedKey(aircraft)).Exists():
		b.Delete(groundedKey(aircraft))
	default:
		b.Refuse(notGrounded.With(aircraft))
	}
}

func refuseGrounded(b *kernel.Brief, aircraft string) {
	if entry := b.State.Get(groundedKey(aircraft)); entry.Exists() {
		b.Refuse(grounded.With(aircraft, entry.Get("by").Text(), entry.Get("at").Int()))
	}
}

// checkStatus is DO11. The flight lasts to its farthest alternate.
func (m observations) checkStatus(r *release) {
	aircraft, status := r.args.Get("aircraft").Text(), r.args.Get("status")
	refuseGrounded(r.Brief, aircraft)
	if !status.Exists() {
		r.Refuse(noStatus.With(aircraft))
		return
	}
	m.date(r, "status of "+aircraft, status.Get("at").Int(), "status_age")
	if !status.Get("airworthy").Bool() {
		r.Refuse(notAirworthy.With(aircraft))
	}
	flight := r.latest() - r.departure.time
	for _, defect := range status.Get("deferred").Items() {
		if item := defect.Get("item").Text(); deferralEnd(defect).Exists() {
			left := max(deferralEnd(defect).Int()-r.departure.time, 0)
			r.claim(check{code: deferralEnds, what: item, unit: "h", required: flight, available: left, rule: r.cite("91.213", "135.179", "121.628")})
		} else {
			r.Refuse(noLimit.With(item))
		}
	}
	for _, due := range status.Get("due").Items() {
		claimDue(r, due, status, flight)
	}
}

func deferralEnd(defect kernel.Value) kernel.Value {
	expires, found := defect.Get("expires"), defect.Get("found")
	days, fixed := repairDays[defect.Get("category").Text()]
	if end := found.Int() + (days+1)*kernel.Day; fixed && found.Exists() && (!expires.Exists() || end < expires.Int()) {
		return kernel.Of(end)
	}
	return expires
}

func claimDue(r *release, due, status kernel.Value, flight int64) {
	item, rule := due.Get("item").Text(), r.cite("91.405", "135.413", "121.367")
	unmeasured := func(key string) bool { return due.Get(key).Exists() && !status.Get(key).Exists() }
	if due.Len() == 1 || unmeasured("hours") || unmeasured("cycles") {
		r.Refuse(noLimit.With(item))
	}
	claim := func(key, unit string, required, left int64) {
		if due.Get(key).Exists() && (key == "date" || !unmeasured(key)) {
			r.claim(check{code: maintenanceDue, what: item + ", by " + key, unit: unit, required: required, available: max(left, 0), rule: rule})
		}
	}
	claim("date", "h", flight, due.Get("date").Int()+kernel.Day-r.departure.time)
	claim("hours", "h", flight, due.Get("hours").Int()-status.Get("hours").Int())
	claim("cycles", "cycles", 1, due.Get("cycles").Int()-status.Get("cycles").Int())
}
