package agency

import (
	"cmp"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

const (
	normalMode  = "normal"
	offlineMode = "edge_offline"
	manualMode  = "manual"

	// A site has two tracks, so that no report can end what a person began (AC3).
	reportedTrack = "reported"
	manualTrack   = "manual"
	trackLength   = 128
)

var (
	unknownSite = kernel.Denial("continuity.unknown_site",
		"there is no site \"{site}\" in continuity.sites; name one with site, or ask a Steward to add it")
	outOfTime = kernel.Denial("continuity.out_of_time",
		"{at:time} is in the future, or more than {window:duration} ago; check the clock, or have a person reconcile it")
	modeBackwards = kernel.Denial("continuity.backwards",
		"the mode of {site} is on record up to {last:time}, and that cannot be rewritten; give a later time")
	modeChanged = kernel.Notice("continuity.mode", "the mode of {site} is now {mode}")
)

// changeAt returns the change of a track that was in force at a time, if any was.
func changeAt(track kernel.Value, t int64) kernel.Value {
	for _, change := range track.Items() {
		if change.Get("at").Int() <= t {
			return change
		}
	}
	return kernel.Value{}
}

func modeOf(change kernel.Value) string { return cmp.Or(change.Get("mode").Text(), normalMode) }

// inForce returns the change that gives a site its mode at a time.
func inForce(reported, manual kernel.Value, t int64) kernel.Value {
	if change := changeAt(manual, t); modeOf(change) == manualMode {
		return change
	}
	return changeAt(reported, t)
}

func siteChangeAt(state kernel.View, site string, t int64) kernel.Value {
	return inForce(state.Get(continuityKey(reportedTrack, site)), state.Get(continuityKey(manualTrack, site)), t)
}

// notAfter returns a stated time, or now if that is earlier or none is stated.
func notAfter(stated kernel.Value, now int64) int64 {
	if !stated.Exists() {
		return now
	}
	return min(stated.Int(), now)
}

func (m *continuity) knowSite(b *kernel.Brief, site string) bool {
	known := m.sites[site].Exists()
	if !known {
		b.Refuse(unknownSite.With(site))
	}
	return known
}

func (m *continuity) date(b *kernel.Brief, at kernel.Value) {
	if at.Exists() {
		kernel.File(b, laws.Fresh{At: at.Int(), MaxAge: m.window, Else: outOfTime.With(at, m.window)})
	}
}

// statedMode returns which track an Action is about, and the mode that it gives.
func statedMode(a *kernel.Action) (track, mode string) {
	switch {
	case a.Kind == siteReportKind:
		return reportedTrack, a.Args.Get("mode").Text()
	case a.Args.Get("active").Bool():
		return manualTrack, manualMode
	}
	return manualTrack, normalMode
}

// changeMode is AC4.
func (m *continuity) changeMode(b *kernel.Brief) {
	a := &b.Action
	site, at := a.Args.Get("site").Text(), a.Args.Get("at")
	if a.Kind == siteManualKind && !m.byHuman(b) || !m.knowSite(b, site) {
		return
	}
	m.date(b, at)
	name, mode := statedMode(a)
	key, reading := continuityKey(name, site), m.sites[site].Text()
	track := b.State.Get(key)
	latest, when := changeAt(track, a.Time), notAfter(at, a.Time)
	last := latest.Get("at").Int()
	if name == reportedTrack {
		last = max(last, m.readings.Last(b.State, reading, site).Get("at").Int())
	}
	if when < last {
		b.Refuse(modeBackwards.With(site, last))
		return
	}
	if name == reportedTrack {
		kernel.File(b, laws.Report{Reading: reading, Subject: site, State: kernel.Of(mode), At: kernel.Of(when)})
	}
	if mode != modeOf(latest) {
		changes := append([]kernel.Value{kernel.Map("at", when, "mode", mode, "parties", m.families.Parties(b.State, a))}, track.List()...)
		b.Put(key, kernel.Of(changes[:min(len(changes), trackLength)]))
	}
}

func (m *continuity) tellMode(o *kernel.Outcome) {
	site := o.Action.Args.Get("site").Text()
	now := func(track string) string {
		return modeOf(changeAt(o.State.Get(continuityKey(track, site)), o.Action.Time))
	}
	switch track, mode := statedMode(&o.Action); {
	case mode == now(track):
	case track == manualTrack && mode == normalMode:
		o.Tell(modeChanged.With(site, now(reportedTrack)))
	case now(manualTrack) == manualMode:
		o.Tell(modeChanged.With(site, manualMode))
	default:
		o.Tell(modeChanged.With(site, mode))
	}
}

// SitePrefixes are the parts of State that Sites reads.
var SitePrefixes = []string{kernel.PolicyKey, continuityPrefix + reportedTrack + "/", continuityPrefix + manualTrack + "/", "observation/reading/"}

// Site is how a site stands. Its times are 0 where there is none.
type Site struct {
	Name  string `json:"site"`
	Mode  string `json:"mode"`
	Since int64  `json:"since,omitzero"`
	// Reported is the time of the last report. Without a recent one the site is Silent, and closed to agents.
	Reported int64 `json:"reported,omitzero"`
	Silent   bool  `json:"silent"`
}

// Sites returns those of the policy, in order.
func Sites(state kernel.View) (sites []Site) {
	policy := state.Get(kernel.PolicyKey)
	section, readings := policy.Get(continuityName), laws.ReadingsOf(policy)
	for name, reading := range section.Get("sites").Entries() {
		change, seen := siteChangeAt(state, name, state.Now), readings.Last(state, reading.Text(), name).Get("at").Int()
		sites = append(sites, Site{name, modeOf(change), change.Get("at").Int(), seen, state.Now-seen > section.Get("report_age").Int()})
	}
	return sites
}
