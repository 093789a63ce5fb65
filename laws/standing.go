package laws

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

// The kinds by which a Steward approves, ahead of time, whatever fits some patterns.
const (
	AllowKind    = "authority.allow"
	DisallowKind = "authority.disallow"
)

const (
	standingPrefix = authorityName + "/standing/"
	// These bound what is looked at for every escalation.
	maxStanding = 64
	maxLikes    = 16
	// leastStem keeps a pattern narrow.
	leastStem = 3
)

var likeShape = kernel.Record(kernel.Required("code", kernel.Name), kernel.Optional("cause", kernel.Name), kernel.Required("what", kernel.Text))

var (
	byStanding = kernel.Notice("authority.standing",
		"it fits the standing approval {standing}, which {by} gave")
	badPattern = kernel.Denial("authority.bad_pattern",
		"\"{what}\" is no narrow pattern: it needs three characters or more, and its only * may be a last /*, for the rest of one word")
	tooManyStanding = kernel.Denial("authority.too_many_standing",
		"{limit} standing approvals are in force already; end one, or put the rule in the policy")
	unknownStanding = kernel.Denial("authority.unknown_standing",
		"there is no standing approval {standing}; av status lists those in force")
)

func standingKey(seq int64) string { return standingPrefix + strconv.FormatInt(seq, 10) }

// allow is SPEC 11.10.
func allow(h *kernel.Hearing) kernel.Verdict {
	a := &h.Action
	if a.Kind == DisallowKind {
		seq := a.Args.Get("standing").Int()
		return remove(h, standingKey(seq), unknownStanding.With(seq))
	}
	for _, like := range a.Args.Get("like").Items() {
		what := like.Get("what").Text()
		if stem := strings.TrimSuffix(what, "*"); len(stem) < leastStem || strings.Contains(stem, "*") || stem != what && !strings.HasSuffix(stem, "/") {
			return badPattern.With(what)
		}
	}
	if h.State.AtLeast(standingPrefix, maxStanding) {
		return tooManyStanding.With(maxStanding)
	}
	h.Put(standingKey(a.Seq), kernel.Map("actor", a.Args.Get("actor"), "by", a.Principal.Name, "expires", expiry(a), "like", a.Args.Get("like"), "since", a.Seq))
	return kernel.Allowed
}

// standing returns the first standing approval that lifts every escalation.
func standing(h *kernel.Hearing, line []link, escalations []kernel.Verdict) (kernel.Verdict, bool) {
	for _, entry := range h.State.Scan(standingPrefix) {
		actor, by, likes := entry.Get("actor"), entry.Get("by").Text(), entry.Get("like").List()
		if by == h.Action.Principal.Name || by == h.Action.Actor || actor.Exists() && !slices.ContainsFunc(line, func(l link) bool { return l.name == actor.Text() }) {
			continue
		}
		if !slices.ContainsFunc(escalations, func(v kernel.Verdict) bool {
			return !slices.ContainsFunc(likes, func(like kernel.Value) bool { return Fits(v, like) })
		}) {
			return byStanding.With(entry.Get("since").Int(), by), true
		}
	}
	return kernel.Verdict{}, false
}

// Like returns the pattern that fits an escalation alone. One about nothing in particular, such as a budget, fits none.
func Like(v kernel.Verdict) kernel.Value {
	return kernel.Map("cause", v.Params.Get("cause"), "code", v.Code, "what", cmp.Or(v.Params.Get("what"), v.Params.Get("host")))
}

// Fits reports whether a pattern fits an escalation. Text that was cut short fits none,
// and a * takes in no further word, no way upward and nothing that a shell would expand.
func Fits(v kernel.Verdict, like kernel.Value) bool {
	own := Like(v)
	what := own.Get("what").Text()
	if own.Get("code") != like.Get("code") || own.Get("cause") != like.Get("cause") || what == "" || strings.Contains(what, "…") {
		return false
	}
	stem, open := strings.CutSuffix(like.Get("what").Text(), "*")
	rest, begins := strings.CutPrefix(what, stem)
	return begins && (rest == "" || open && !strings.Contains(rest, "..") && !strings.ContainsFunc(rest, special))
}

func special(c rune) bool {
	inWord := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune("._-/", c)
	return c < 0x80 && !inWord
}
