package dispatch

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// The steps of the ladder (DA5).
const (
	RequestKind = "dispatch.request"
	EndorseKind = "dispatch.endorse"
	AcceptKind  = "dispatch.accept"
	DeclineKind = "dispatch.decline"
)

// waiverPrefix begins the key of each waiver.
const waiverPrefix = Name + "/" + authorityName + "/waiver/"

// Each step has the whole release, so that its Event shows what was waived.
var (
	waiverArgs  = kernel.Record(kernel.Required("release", releaseShape), kernel.Required("check", kernel.Name), reasonArg)
	ladderKinds = []kernel.Kind{
		{Name: RequestKind, Args: waiverArgs, Headline: waiverHeadline, Role: Dispatcher},
		{Name: EndorseKind, Args: waiverArgs, Headline: waiverHeadline, Role: ChiefPilot},
		{Name: AcceptKind, Args: waiverArgs, Headline: waiverHeadline, Role: Pilot},
		{Name: DeclineKind, Args: waiverArgs, Headline: waiverHeadline, Safe: true},
	}
)

func waiverHeadline(args kernel.Value) string {
	return args.Get("release").Get("release").Text() + ", " + args.Get("check").Text() + ": " + args.Get("reason").String()
}

var ladder = kernel.Machine{
	Field: "stage", Start: "unasked",
	Steps: map[string]kernel.Step{
		RequestKind: {From: []string{"unasked"}, To: "requested"},
		EndorseKind: {From: []string{"requested"}, To: "endorsed"},
		AcceptKind:  {From: []string{"endorsed"}, To: "accepted"},
		DeclineKind: {From: []string{"requested", "endorsed"}, To: "declined"},
	},
	Refusal: kernel.Denial("dispatch.wrong_rung",
		"{kind} is not for a waiver that is {stage}; the dispatcher requests, the chief pilot endorses and the pilot in command accepts, all for the same release (14 CFR 121.533)"),
}

var (
	notWaivable = kernel.Denial("dispatch.not_waivable",
		"{check} is no company margin, and nobody can waive a regulatory minimum (14 CFR 121.533); change the release")
	noReason = kernel.Denial("dispatch.no_reason",
		"each step of a waiver needs its reason (14 CFR 121.533); say why")
	sameHand = kernel.Denial("dispatch.same_person",
		"{by} has another place on this ladder, and each step is a different person's (14 CFR 121.533)")
	notOnLadder = kernel.Denial("dispatch.not_on_ladder",
		"only a chief pilot, or {captain} as a pilot, may decline a waiver (14 CFR 121.533)")
)

// waiverKey has the release's digest, so a material change leaves its waivers behind.
func waiverKey(release kernel.Value, check string) string {
	return waiverPrefix + kernel.Key(release.Get("release").Text(), digestOf(release), check)
}

// waives reports whether a waiver of a check has gone all the way up for this very release.
func (r *release) waives(check string) bool {
	return r.State.Get(waiverKey(r.args, check)).Get("stage").Text() == "accepted"
}

// climb takes one step of a waiver (DA5).
func climb(b *kernel.Brief) {
	a := &b.Action
	release, check, who := a.Args.Get("release"), a.Args.Get("check").Text(), a.Principal
	if !companyChecks[check] {
		b.Refuse(notWaivable.With(check))
		return
	}
	key, captain := waiverKey(release, check), release.Get("captain")
	waiver, ok := ladder.Advance(b, ladder.Read(b.State, key))
	steps, isCaptain := waiver.Get("steps").List(), seatOf(who, captain) == Pilot
	switch {
	case !ok:
	case strings.Trim(a.Args.Get("reason").Text(), " \t\r\n") == "":
		b.Refuse(noReason.With())
	case a.Kind == AcceptKind && !isCaptain:
		b.Refuse(notCaptain.With(captain))
	case a.Kind == DeclineKind && !isCaptain && !who.Has(ChiefPilot):
		b.Refuse(notOnLadder.With(captain))
	case (a.Kind == RequestKind || a.Kind == EndorseKind) && (who.Name == captain.Text() ||
		slices.ContainsFunc(steps, func(step kernel.Value) bool { return step.Get("by").Text() == who.Name })):
		b.Refuse(sameHand.With(who.Name))
	default:
		// The reason is in the Event, which can be erased. State only points to it.
		steps = append(steps, kernel.Map("by", who.Name, "seq", a.Seq))
		b.Put(key, waiver.With("steps", steps).With("expires", max(release.Get("departure").Get("time").Int(), a.Time)+kernel.Day))
	}
}
