package flight

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// maxEvidence bounds what never expires: only a recorded destruction ends the duty to destroy.
const maxEvidence = 4096

const evidencePrefix = Name + "/" + policeName + "/evidence/"

var (
	stillRecording = kernel.Denial("lawenforcement.recording",
		"{aircraft} is already recording; send lawenforcement.stop first")
	retentionOver = kernel.Denial("lawenforcement.retention_over",
		"the evidence {name} could be kept only until {due:time}; a records officer must first destroy it, or hold it under an order")
	noEvidence = kernel.Denial("lawenforcement.no_evidence",
		"there is no evidence {name}; it begins with lawenforcement.capture")
	notHolder = kernel.Denial("lawenforcement.not_holder",
		"{holder} has custody of {name}; only they or a records officer can do this")
	notRecipient = kernel.Denial("lawenforcement.not_recipient",
		"{name} was not handed to this credential; its holder must transfer it first")
	alreadySealed = kernel.Denial("lawenforcement.sealed",
		"{name} is sealed, and its digest cannot change")
	unsealed = kernel.Denial("lawenforcement.unsealed",
		"{name} has no digest yet; its holder must seal it first")
	digestMismatch = kernel.Denial("lawenforcement.digest_mismatch",
		"this is not {name} as it was sealed, which has the digest {sealed}; the file is another, or was changed")
	notLonger = kernel.Denial("lawenforcement.not_longer",
		"{name} is due at {due:time}; a hold must end after that, and in the future")
	unreviewed = kernel.Denial("lawenforcement.unreviewed",
		"{name} was recorded in the emergency {basis}; keep it until a supervisor has reviewed that")
	onHold = kernel.Denial("lawenforcement.on_hold",
		"an order holds {name} until {due:time}, and it cannot be destroyed before")

	early = kernel.Phrase("lawenforcement.early", "is evidence that would be destroyed before it is due")
)

func evidenceKey(name string) string { return evidencePrefix + kernel.Key(name) }

// capture gives leave to record. The evidence exists from now, so that what is never sealed still falls due (FL7).
func (m police) capture(b *kernel.Brief, name string) {
	a := &b.Action
	aircraft := a.Actor
	mission, at := missionOf(b.State, aircraft, policeName), flightOf(b.State, aircraft).Get("at")
	basisName, basis := basisOf(b.State, mission)
	switch sensor := uncovered(a.Args, basis.Get("sensors")); {
	case !mission.Exists():
		b.Refuse(noMission.With(aircraft))
	case !basis.Exists():
		b.Refuse(noBasis.With(basisName))
	case sensor != "":
		b.Refuse(wrongSensor.With(basisName, sensor))
	case !at.Exists():
		b.Refuse(noPosition.With(aircraft))
	case b.State.Get(recordingKey(aircraft)).Exists():
		b.Refuse(stillRecording.With(aircraft))
	case b.State.Get(evidenceKey(name)).Exists():
		b.Refuse(nameTaken.With(name))
	case b.State.AtLeast(evidencePrefix, maxEvidence):
		b.Refuse(recordsFull.With(maxEvidence))
	default:
		here := &path{points: []kernel.Value{at}, takes: a.Args.Get("takes").Int()}
		kernel.File(b, laws.Expect{Gate: "capture", Subject: aircraft, Reading: "position", MaxAge: m.limit("telemetry_age")})
		kernel.File(b, here.bound(outsideWarrant.With(basisName), zoneOf("in", basis)))
		keepToHours(b, here, basisName, basis)
		claimDuties(b)
		b.Put(recordingKey(aircraft), kernel.Map("area", basis.Get("area"), "basis", basisName, "expires", a.Time+here.takes))
		link(b, name, kernel.Map("aircraft", aircraft, "basis", basisName, "due", a.Time+m.setting("retention"),
			"holder", a.Principal.Name, "sensors", a.Args.Get("sensors"), "since", a.Seq))
	}
}

// link puts evidence with a chain that commits to this step of custody and every one before (FL8).
func link(b *kernel.Brief, name string, evidence kernel.Value) {
	a := &b.Action
	step := kernel.Of([]kernel.Value{evidence, kernel.Of(a.Kind), kernel.Of(a.Principal.Name), kernel.Of(a.Seq), kernel.Of(a.Time)})
	b.Put(evidenceKey(name), evidence.With("chain", step.Digest()))
}

// isUnder tells a basis from an earlier one of the same name.
func isUnder(evidence kernel.Value, name string, basis kernel.Value) bool {
	return evidence.Get("basis").Text() == name && evidence.Get("since").Int() > basis.Get("since").Int()
}

// disown makes the evidence of an unjustified emergency due now, unless an order holds it.
func disown(b *kernel.Brief, name string, basis kernel.Value) {
	for item, evidence := range named(b.State, evidencePrefix) {
		if isUnder(evidence, name, basis) && !evidence.Get("held").Exists() && evidence.Get("due").Int() > b.Action.Time {
			link(b, item, evidence.With("due", b.Action.Time))
		}
	}
}

func (m police) keepCustody(b *kernel.Brief, name, verb string) {
	args, evidence := b.Action.Args, b.State.Get(evidenceKey(name))
	switch until, due := args.Get("until").Int(), evidence.Get("due").Int(); {
	case !evidence.Exists():
		b.Refuse(noEvidence.With(name))
	case verb == "destroy":
		destroy(b, name, evidence)
	case verb != "hold":
		handOver(b, name, verb, evidence)
	case until <= max(b.Action.Time, due):
		b.Refuse(notLonger.With(name, due))
	default:
		m.endsWithin(b, "max_hold")
		link(b, name, evidence.With("due", until).With("held", args.Get("document")))
	}
}

// handOver takes the steps that vouch for a digest. Custody passes only when both sides have (FL8).
func handOver(b *kernel.Brief, name, verb string, evidence kernel.Value) {
	who, digest := b.Action.Principal, b.Action.Args.Get("digest")
	switch sealed, holder, due := evidence.Get("digest"), evidence.Get("holder").Text(), evidence.Get("due").Int(); {
	case verb == "accept" && who.Name != evidence.Get("to").Text():
		b.Refuse(notRecipient.With(name))
	case verb != "accept" && who.Name != holder && !who.Has(recordsRole):
		b.Refuse(notHolder.With(holder, name))
	case verb == "seal" && sealed.Exists():
		b.Refuse(alreadySealed.With(name))
	case verb == "seal":
		link(b, name, evidence.With("digest", digest))
	case !sealed.Exists():
		b.Refuse(unsealed.With(name))
	case sealed != digest:
		b.Refuse(digestMismatch.With(name, sealed))
	default:
		if verb == "accept" {
			evidence = evidence.With("holder", who.Name)
		}
		before(b, due, retentionOver.With(name, due))
		link(b, name, evidence.With("to", b.Action.Args.Get("to")))
	}
}

// destroy is the second part of FL9.
func destroy(b *kernel.Brief, name string, evidence kernel.Value) {
	basisName, due := evidence.Get("basis").Text(), evidence.Get("due").Int()
	switch basis := b.State.Get(basisKey(basisName)); {
	case isEmergency(basis) && isUnder(evidence, basisName, basis):
		b.Refuse(unreviewed.With(name, basisName))
	case b.Action.Time >= due:
	case evidence.Get("held").Exists():
		b.Refuse(onHold.With(name, due))
	default:
		kernel.File(b, laws.Risk{Tier: laws.High, Cause: early, What: name})
	}
	b.Delete(evidenceKey(name))
}
