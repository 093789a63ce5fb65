package laws

import (
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/agentvector/agentvector/kernel"
)

// The stages of an approval. One that is used or has expired is gone.
const (
	Waiting  = "waiting"
	Approved = "approved"
	Rejected = "rejected"
)

var (
	waiting = kernel.Escalation("authority.waiting",
		"waiting as approval {approval} until {expires:time}; once a Steward approves, propose the same again with a new id")
	approved = kernel.Notice("authority.approved",
		"approval {approval} was given by {by}, and is now used up")
	confirmed = kernel.Notice("authority.confirmed",
		"approval {approval} was given in {host}, at its own prompt")
	rejected = kernel.Denial("authority.rejected",
		"approval {approval} for this was rejected by {by}; find another way")
	queueFull = kernel.Denial("authority.queue_full",
		"{actor} has reached its limit of {limit} open approvals; wait for them to be used or to expire")
	unknownApproval = kernel.Denial("authority.unknown_approval",
		"approval {approval} does not exist, was used or has expired; av approvals lists those that wait")
	selfApproval = kernel.Denial("authority.self_approval",
		"approval {approval} is {by}'s own request; another Steward must give it")
	answered = kernel.Denial("authority.already_answered",
		"approval {approval} is already {stage}")
)

// ApprovalPrefix begins the key of every approval, and its id ends it. The id
// is the number of the Event that asked.
const ApprovalPrefix = authorityName + "/approval/"

func approvalKey(id string) string { return kernel.Key(authorityName, "approval", id) }

// requestKey finds an approval by what it is for: the actor, the resolved effects
// and the keyed digest of the unredacted arguments (SPEC 11.4). A child's is filed
// under its root, whose queue it shares, and is lost with its grant.
func requestKey(a *kernel.Action, line []link) string {
	binding := kernel.Map("args", a.Args, "digest", hex.EncodeToString(a.Digest[:]), "found", a.Found, "kind", a.Kind,
		"grant", kernel.When(len(line) > 1, kernel.Of([]kernel.Value{kernel.Of(a.Actor), kernel.Of(line[0].since)})))
	return kernel.Key(authorityName, "request", rootOf(line), binding.Digest())
}

// Arbitrate implements kernel.Arbiter (SPEC 11.5).
func (a *authority) Arbitrate(h *kernel.Hearing, escalations []kernel.Verdict) kernel.Verdict {
	if NotEnforced(slices.Collect(h.Said())) {
		return wouldWait.With()
	}
	line := a.line(h.State, h.Action.Actor, nil)
	request := requestKey(&h.Action, line)
	lifts := make([]string, len(escalations))
	for i, v := range escalations {
		lifts[i] = v.Digest()
	}
	slices.Sort(lifts)

	id := h.State.Get(request).Get("approval").Text()
	approval := h.State.Get(approvalKey(id))
	stage := approval.Get("stage").Text()
	wait := waiting
	if h.State.Get(runKey).Exists() {
		wait = queued
	}
	lifted, stands := standing(h, line, escalations)
	switch covered := subset(lifts, approval.Get("lifts").Texts()); {
	case stage == Rejected:
		return rejected.With(id, approval.Get("by").Text())
	case stands:
		h.Delete(request)
		h.Delete(approvalKey(id))
		return lifted
	case stage == Waiting && covered:
		return wait.With(id, approval.Get("expires").Int())
	case stage == Approved && covered:
		h.Delete(request)
		h.Delete(approvalKey(id))
		return approved.With(id, approval.Get("by").Text())
	case approval.Exists():
		// There is a new reason to ask, which the Steward has not seen.
		h.Delete(approvalKey(id))
	case h.State.AtLeast(kernel.Key(authorityName, "request", rootOf(line), ""), a.maxWaiting):
		return queueFull.With(rootOf(line), a.maxWaiting)
	}

	id = strconv.FormatInt(h.Action.Seq, 10)
	expires := a.file(h, id, kernel.Map(
		"actor", h.Action.Actor, "lifts", lifts, "proposer", h.Action.Principal.Name, "request", request, "stage", Waiting))
	return wait.With(id, expires)
}

// subset reports whether the sorted list all holds each of some.
func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool {
		_, found := slices.BinarySearch(all, s)
		return !found
	})
}

// file stores an approval and the way to find it, for a full lifetime from now, or from the end of a run.
func (a *authority) file(h *kernel.Hearing, id string, approval kernel.Value) (expires int64) {
	expires = max(h.Action.Time, h.State.Get(runKey).Get("until").Int()) + a.ttl
	h.Put(approvalKey(id), approval.With("expires", expires))
	h.Put(approval.Get("request").Text(), kernel.Map("approval", id, "expires", expires))
	return expires
}

// answer moves an approval to a stage. Until it is used, a Steward may think again (SPEC 11.6).
func (a *authority) answer(h *kernel.Hearing, stage string) {
	id, by := h.Action.Args.Get("approval").Text(), h.Action.Principal.Name
	switch approval := h.State.Get(approvalKey(id)); {
	case !approval.Exists():
		h.Rule(unknownApproval.With(id))
	case stage == Approved && (by == approval.Get("proposer").Text() || by == approval.Get("actor").Text()):
		h.Rule(selfApproval.With(id, by))
	case stage == approval.Get("stage").Text():
		h.Rule(answered.With(id, stage))
	default:
		a.file(h, id, approval.With("stage", stage).With("by", by))
		h.Pass()
	}
}

// confirm closes an approval and grants nothing, so an agent gains nothing by forging it (SPEC 11.11).
func confirm(h *kernel.Hearing) kernel.Verdict {
	id := h.Action.Args.Get("approval").Text()
	approval := h.State.Get(approvalKey(id))
	switch {
	case approval.Get("actor").Text() != h.Action.Actor:
		return unknownApproval.With(id)
	case approval.Get("stage").Text() == Rejected:
		return answered.With(id, Rejected)
	}
	h.Delete(approvalKey(id))
	if request := approval.Get("request").Text(); request != "" {
		h.Delete(request)
	}
	return confirmed.With(id, h.Action.Args.Get("host"))
}

// Wait returns the Verdict that tells an escalation which "approval" it waits
// for, and when that "expires".
func Wait(verdicts []kernel.Verdict) (kernel.Verdict, bool) {
	for _, v := range verdicts {
		if v.Code == waiting.Name || v.Code == queued.Name {
			return v, true
		}
	}
	return kernel.Verdict{}, false
}
