package chronicle

import (
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Fact is one fact of the canon, as a reader meets it.
type Fact struct {
	Subject   string       `json:"subject"`
	Attribute string       `json:"attribute"`
	Object    string       `json:"object"`
	Value     kernel.Value `json:"value"`
	// Tier is the one that binds now, which a stricter policy may have raised.
	Tier string `json:"tier"`
	// By and Seq are the principal and the Event that last wrote it.
	By  string `json:"by"`
	Seq int64  `json:"seq"`
}

// Facts returns the canon of a branch as it stood after an Event, in the order of its keys.
// It scans, so it is for readers and never for a decision.
func Facts(branch laws.Branch, until int64) (all []Fact) {
	t := readTiers(branch.State.Get(kernel.PolicyKey))
	var last fact
	for key := range branch.State.Scan(laws.CanonPrefix) {
		// Its versions on every branch come together.
		parts := strings.SplitN(strings.TrimPrefix(key, laws.CanonPrefix), "/", 4)
		f := fact{kernel.Unescape(parts[0]), kernel.Unescape(parts[1]), kernel.Unescape(parts[2])}
		if f == last {
			continue
		}
		last = f
		if entry := branch.Recall(laws.CanonPrefix+f.key(), until); entry.Exists() {
			tier := stricter(entry.Get("class").Text(), t.floor(f.attribute))
			all = append(all, Fact{f.subject, f.attribute, f.object, entry.Get("value"), tier, entry.Get("by").Text(), entry.Get("seq").Int()})
		}
	}
	return all
}

// Named returns how a Verdict names the fact that some arguments give, and its entry on the branch in play.
func Named(args kernel.Value, state kernel.View) (string, kernel.Value) {
	f := factOf(args)
	return f.String(), (&canon{branch: Playing(state), until: kernel.MaxInt}).entry(f)
}
