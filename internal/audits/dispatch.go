package audits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/dispatch"
)

// What the release record remembers. Each keeps the latest.
const (
	keptReleases = 200
	keptInFull   = 20
	keptSteps    = 50  // of each release
	keptDeeds    = 200 // emergencies, and steps of waivers
)

// dispatchAudit is the release record.
type dispatchAudit struct {
	// releases are in the order in which they were last proposed.
	releases             []*releaseRecord
	waivers, emergencies deeds
	moreReleases         bool
}

type releaseRecord struct {
	id, stage, digest        string
	aircraft, route, captain string
	departs                  int64
	signatures               kernel.Value
	steps                    latest[deed]
	// shown is the last version that was signed, or else the last that was proposed.
	shown *releaseVersion
}

type releaseVersion struct {
	event int64
	args  kernel.Value
	sheet dispatch.Worksheet
	// policy is the one that it was judged under, if that is known.
	policy kernel.Value
}

// deed is something that a person did, or tried.
type deed struct {
	Sighting
	release, by, what, reason string
}

type deeds struct{ latest[deed] }

// Dispatch returns a new Audit for that Domain Law.
func Dispatch() kernel.Audit { return new(dispatchAudit) }

// See implements kernel.Audit.
func (d *dispatchAudit) See(e *kernel.Event) { d.see(e, nil) }

// SeeAgain implements kernel.Witness. An Event holds only the checks that failed, so the rest are worked again.
func (d *dispatchAudit) SeeAgain(e *kernel.Event, before kernel.State) { d.see(e, &before) }

var pastTense = map[string]string{
	dispatch.CancelKind: "Cancelled", dispatch.DepartKind: "Departed", dispatch.CloseKind: "Closed", dispatch.EmergencyKind: "Emergency authority",
	dispatch.RequestKind: "Requested", dispatch.EndorseKind: "Endorsed", dispatch.AcceptKind: "Accepted", dispatch.DeclineKind: "Declined",
}

func (d *dispatchAudit) see(e *kernel.Event, before *kernel.State) {
	a, allowed := &e.Action, e.Decision() == kernel.Allow
	release := a.Args.Get("release")
	did := deed{
		Sighting: Sighting{Event: a.Seq, Time: a.Time}, release: kept(cmp.Or(release.Get("release"), release).Text()),
		by: kept(a.Principal.Name), what: pastTense[a.Kind], reason: kept(a.Args.Get("reason").Text()),
	}
	switch check := a.Args.Get("check"); {
	case a.Kind == dispatch.ReleaseKind && did.release != "":
		d.propose(e, before, did)
	case did.what == "":
	case !allowed:
		did.what = kept(fmt.Sprintf("%s was not allowed: %s", a.Kind, e.Verdicts[0].Reason()))
	case check.Exists():
		did.what += " a waiver of " + kept(check.Text())
	case a.Kind == dispatch.CloseKind:
		did.reason = "Out " + kernel.FormatTime(a.Args.Get("out").Int()) + ", in " + kernel.FormatTime(a.Args.Get("in").Int())
	}
	if r := d.find(did.release); r != nil && did.what != "" {
		r.step(did)
	}
	if a.Kind == dispatch.EmergencyKind {
		d.emergencies.keep(keptDeeds, did)
	} else if did.what != "" && a.Args.Get("check").Exists() {
		d.waivers.keep(keptDeeds, did)
	}
	for _, c := range e.Changes {
		if id, is := strings.CutPrefix(c.Key, dispatch.ReleasePrefix); is && c.Value.Exists() {
			d.follow(kernel.Unescape(id), c.Value, e)
		}
	}
}

func (d *dispatchAudit) find(id string) *releaseRecord {
	for _, r := range slices.Backward(d.releases) {
		if r.id == id {
			return r
		}
	}
	return nil
}

// touch moves a record to the end, and forgets what there is then no room for.
func (d *dispatchAudit) touch(r *releaseRecord) *releaseRecord {
	d.releases = append(slices.DeleteFunc(d.releases, func(other *releaseRecord) bool { return other == r }), r)
	if old := len(d.releases) - keptInFull - 1; old >= 0 {
		d.releases[old].shown = nil
	}
	if len(d.releases) > keptReleases {
		d.releases, d.moreReleases = slices.Delete(d.releases, 0, 1), true
	}
	return r
}

func (r *releaseRecord) step(did deed) { r.steps.keep(keptSteps, did) }

func (d *dispatchAudit) propose(e *kernel.Event, before *kernel.State, did deed) {
	args, allowed := e.Action.Args, e.Decision() == kernel.Allow
	r := d.find(did.release)
	// A name is free again some months after its flight.
	if r == nil || allowed && r.stage != "" && r.stage != "signed" && r.stage != "released" {
		r = &releaseRecord{id: did.release}
	}
	if allowed || r.stage == "" {
		r.describe(e, before)
		d.touch(r)
	}
	if slices.ContainsFunc(e.Verdicts, dispatch.Voids) {
		r.step(deed{did.Sighting, did.release, did.by, "Changed it, which voided the earlier signatures and waivers", ""})
	}
	switch {
	case !allowed:
		var codes []string
		for _, v := range e.Verdicts {
			if v.Decision != kernel.Allow && !slices.Contains(codes, v.Code) {
				codes = append(codes, v.Code)
			}
		}
		did.what, did.reason = "Proposed it, and was not allowed", kept(strings.Join(codes, ", "))
	case did.by == args.Get("captain").Text():
		did.what = "Signed as pilot in command"
	default:
		did.what = "Signed as dispatcher"
	}
	r.step(did)
}

func (r *releaseRecord) describe(e *kernel.Event, before *kernel.State) {
	args := e.Action.Args
	r.aircraft, r.captain, r.departs = kept(args.Get("aircraft").Text()), kept(args.Get("captain").Text()), args.Get("departure").Get("time").Int()
	r.route = kept(args.Get("departure").Get("airport").Text() + " to " + args.Get("destination").Get("airport").Text())
	r.shown = &releaseVersion{event: e.Action.Seq, args: args, sheet: dispatch.Worksheet{Decision: e.Decision(), Verdicts: e.Verdicts}}
	if before != nil {
		r.shown.sheet, r.shown.policy = dispatch.Work(*before, e.Action), before.Get(kernel.PolicyKey)
	}
}

// follow takes the stage and the signatures from State, which an erased Event keeps.
func (d *dispatchAudit) follow(id string, entry kernel.Value, e *kernel.Event) {
	r := d.find(id)
	if r == nil {
		r = d.touch(&releaseRecord{id: kept(id)})
	}
	if e.Erased != nil {
		if r.digest != entry.Get("digest").Text() {
			r.shown, r.route = nil, ""
		}
		r.step(deed{Sighting: Sighting{Event: e.Action.Seq, Time: e.Action.Time}, what: "An Event that is erased left it " + entry.Get("stage").Text()})
	}
	r.stage, r.digest, r.signatures = kept(entry.Get("stage").Text()), kept(entry.Get("digest").Text()), entry.Get("signatures")
	r.aircraft, r.captain, r.departs = kept(entry.Get("aircraft").Text()), kept(entry.Get("captain").Text()), entry.Get("departs").Int()
}
