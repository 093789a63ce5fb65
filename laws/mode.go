package laws

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// The kinds by which a Steward sets how agents are governed for a while.
const (
	ObserveKind = "authority.observe"
	RunKind     = "authority.run"
	EndRunKind  = "authority.end_run"
)

const (
	// ModePrefix begins the keys that are looked at for every Action, and are seldom there.
	ModePrefix = authorityName + "/mode/"
	trialKey   = ModePrefix + "trial"
	runKey     = ModePrefix + "run"

	// A run's accounts outlast its deadline by runKept, for the Steward to see.
	runKept = 7 * kernel.Day
)

var runs, trials = kernel.Seldom(runKey), kernel.Seldom(trialKey)

// lease is the life of whatever loosens the Laws, so that none is forgotten for long.
var lease = kernel.Duration.Sized(1, 30*kernel.Day)

var (
	notEnforced = kernel.Notice("authority.not_enforced",
		"a Steward has the policy on trial until {until:time}, so this decision is recorded and not enforced")
	wouldWait = kernel.Escalation("authority.would_wait",
		"outside a trial it would wait for a Steward")
	pastDeadline = kernel.Denial("authority.deadline",
		"this run's deadline, {until:time}, has passed; stop, and leave the rest for the Steward")
	queued = kernel.Escalation("authority.queued",
		"nobody is attending, so it is queued as approval {approval} until {expires:time}; go on with other work, and do not look for another way to do this")
	noMode = kernel.Denial("authority.no_mode",
		"there is no {mode} to end; av status shows those in force")
)

// switchMode is SPEC 11.7 and 11.8.
func switchMode(h *kernel.Hearing) {
	a := &h.Action
	switch {
	case a.Kind == RunKind:
		h.Put(runKey, kernel.Map("budget", a.Args.Get("budget"), "since", a.Seq, "until", expiry(a)))
		h.Pass()
	case a.Kind == EndRunKind:
		settle(h, remove(h, runKey, noMode.With("run")))
	case a.Args.Get("ttl").Exists():
		h.Put(trialKey, kernel.Map("expires", expiry(a), "since", a.Seq))
		h.Pass()
	default:
		settle(h, remove(h, trialKey, noMode.With("trial")))
	}
}

func judgeDeadline(h *kernel.Hearing) {
	if h.State.Lacks(runs) {
		return
	}
	if until := h.State.Get(runKey).Get("until"); until.Exists() && until.Int() <= h.Action.Time {
		h.Rule(pastDeadline.With(until))
	}
}

// openRun returns what all who act during a run may spend of a meter.
func openRun(state kernel.View, run kernel.Value, meter string, limit int64) (*budget, account) {
	b := &budget{name: "run", meter: meter, limit: limit, window: window{closes: run.Get("until").Int() + runKept}}
	return b, b.read(state, kernel.Key(resourceName, "run", strconv.FormatInt(run.Get("since").Int(), 10), meter), "")
}

// judgeTrial marks an Action that is held back as one that may run all the same (SPEC 11.7).
func (a *authority) judgeTrial(h *kernel.Hearing) {
	if h.State.Lacks(trials) {
		return
	}
	held := false
	for v := range h.Said() {
		if v.Decision != kernel.Allow && firm(v.Code) {
			return
		}
		held = held || v.Decision != kernel.Allow
	}
	if !held {
		return
	}
	trial := h.State.Get(trialKey)
	if !trial.Exists() {
		return
	}
	for access := range kernel.Claims[Access](h) {
		if a.governs(access) {
			return
		}
	}
	for risk := range kernel.Claims[Risk](h) {
		if strings.HasSuffix(risk.Cause, ".unsearched") { // the governor may be in it
			return
		}
	}
	h.Rule(notEnforced.With(trial.Get("expires").Int()))
}

// firm reports whether a code holds even in a trial: a Steward's own stop, or a child's way around one; a fault; an attempt on the governor.
func firm(code string) bool {
	return slices.Contains([]string{halted.Name, pastDeadline.Name, noGrant.Name, revoked.Name}, code) || strings.HasPrefix(code, "kernel.") ||
		strings.HasSuffix(code, ".governor") || strings.HasSuffix(code, ".unexamined")
}

// governs reports whether an Access reaches one of the governor's own files, or may.
func (a *authority) governs(access Access) bool {
	if slices.ContainsFunc(append([]string{access.Path}, access.Via...), func(name string) bool {
		return !pattern.Clean(name) || a.governor.Index(name) >= 0
	}) {
		return true
	}
	_, holds := a.governor.Below(access.Path)
	return holds && access.Whole
}

// NotEnforced reports whether an Action with these Verdicts may run, although it is not allowed.
func NotEnforced(verdicts []kernel.Verdict) bool {
	return slices.ContainsFunc(verdicts, func(v kernel.Verdict) bool { return v.Code == notEnforced.Name }) &&
		!slices.ContainsFunc(verdicts, func(v kernel.Verdict) bool { return v.Decision != kernel.Allow && firm(v.Code) })
}
