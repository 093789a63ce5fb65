package laws

import (
	"encoding/hex"

	"github.com/agentvector/agentvector/kernel"
)

var breakerShape = kernel.Record(
	kernel.Required("failures", kernel.Count.Sized(1, 0).That(kernel.Bounds)),
	kernel.Required("window", kernel.Duration.That(kernel.Restricts)),
).That(kernel.Restricts)

var repeated = kernel.Denial("authority.repeated",
	"this very action has failed {count} times in a row; change something else first, or wait until {until:time}")

const streakPrefix = ModePrefix + "streak/"

var streaks = kernel.Seldom(streakPrefix)

func streakKey(actor string) string { return kernel.Key(authorityName, "mode", "streak", actor) }

// countFailure keeps each actor's streak of one failure, which anything that succeeds ends (SPEC 11.9).
func (a *authority) countFailure(h *kernel.Hearing) {
	digest, outcome := h.Action.Found.Get("permit").Get("digest"), h.Action.Args.Get("outcome").Text()
	if !a.breaker.Exists() || digest.Text() == "" || outcome == "" {
		return
	}
	key := streakKey(h.Action.Actor)
	if outcome == "ok" {
		h.Delete(key)
		return
	}
	var count int64
	if streak := h.State.Get(key); streak.Get("digest") == digest {
		count = streak.Get("count").Int()
	}
	h.Put(key, kernel.Map("count", kernel.Add(count, 1), "digest", digest, "expires", h.Action.Time+a.breaker.Get("window").Int()))
}

func (a *authority) judgeStreak(h *kernel.Hearing) {
	if !a.breaker.Exists() || h.State.Lacks(streaks) {
		return
	}
	streak := h.State.Get(streakKey(h.Action.Actor))
	if count := streak.Get("count").Int(); count >= a.breaker.Get("failures").Int() && streak.Get("digest").Text() == hex.EncodeToString(h.Action.Digest[:]) {
		h.Rule(repeated.With(count, streak.Get("expires").Int()))
	}
}
