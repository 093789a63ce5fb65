package laws

import (
	"strconv"

	"github.com/agentvector/agentvector/kernel"
)

// Allot gives one actor a budget that is kept in State, and not in the policy.
// Its children, its receipts and resource.use all count against it (SPEC 10.17).
type Allot struct {
	Holder, Meter string
	// Window is a calendar unit's name.
	Window string
	// Limit, if it is absent, takes the budget away.
	Limit kernel.Value
}

// Law implements kernel.Claim.
func (Allot) Law() string { return resourceName }

// Cap is a budget for the Actions that claim it by name, and their receipts (SPEC 10.18).
type Cap struct {
	Name, Meter string
	Limit       int64
	// Keep is how long after the last spending all of it is forgotten.
	Keep int64
}

// Law implements kernel.Claim.
func (Cap) Law() string { return resourceName }

// Occupy takes one of a holder's places, until a receipt or the end of the permit (SPEC 10.19).
type Occupy struct {
	Holder string
	Limit  int64
	// Else is the Verdict if all are taken.
	Else kernel.Verdict
}

// Law implements kernel.Claim.
func (Occupy) Law() string { return resourceName }

// The keys of allotments, and of their accounts, begin with these.
const (
	AllotmentPrefix = resourceName + "/allotment/"
	AllottedPrefix  = resourceName + "/allotted/"
)

var allotments = kernel.Seldom(AllotmentPrefix)

// allotmentMark and a holder make an allotment's name.
const allotmentMark = "allotment@"

func capKey(name, meter string) string { return kernel.Key(resourceName, "cap", name, meter) }

// allot reports whether there was any Allot.
func allot(h *kernel.Hearing) (claimed bool) {
	for claim := range kernel.Claims[Allot](h) {
		claimed = true
		h.Put(AllotmentPrefix+kernel.Key(claim.Holder, claim.Meter),
			kernel.When(claim.Limit.Exists(), kernel.Map("limit", claim.Limit, "window", claim.Window)))
	}
	return claimed
}

func openAllotment(state kernel.View, holder, meter string, allotment kernel.Value) (*budget, account) {
	b := &budget{name: allotmentMark + holder, meter: meter, limit: allotment.Get("limit").Int(), window: window{Value: allotment.Get("window")}, final: true}
	return b, b.read(state, AllottedPrefix+kernel.Key(holder, meter), holder)
}

// Allotted returns what a holder has spent of its allotment, and the limit, which is absent if it has none.
func Allotted(state kernel.View, holder, meter string) (spent int64, limit kernel.Value) {
	allotment := state.Get(AllotmentPrefix + kernel.Key(holder, meter))
	_, acct := openAllotment(state, holder, meter, allotment)
	return acct.spent(), allotment.Get("limit")
}

// capsOf returns the Action's Caps as its permit keeps them.
func capsOf(h *kernel.Hearing) (caps []kernel.Value) {
	for c := range kernel.Claims[Cap](h) {
		caps = append(caps, kernel.Map("keep", c.Keep, "limit", c.Limit, "meter", c.Meter, "name", c.Name))
	}
	return caps
}

func openCap(state kernel.View, c kernel.Value) (*budget, account) {
	end := state.Now + c.Get("keep").Int()
	b := &budget{name: c.Get("name").Text(), meter: c.Get("meter").Text(), limit: c.Get("limit").Int(), window: window{closes: end}, final: true}
	acct := b.read(state, capKey(b.name, b.meter), "")
	acct.lots = []lot{{end, acct.spent()}} // so that nothing lapses while spending goes on
	return b, acct
}

// occupy returns the keys of the places that the Action takes.
func (r *resource) occupy(h *kernel.Hearing) (places []string) {
	for claim, module := range kernel.Claims[Occupy](h) {
		prefix := kernel.Key(resourceName, "place", claim.Holder, "")
		if h.State.AtLeast(prefix, claim.Limit) {
			h.Rule(claim.Else.For(module))
		}
		place := prefix + strconv.FormatInt(h.Action.Seq, 10)
		h.Put(place, kernel.Map("expires", h.Action.Time+r.permitTTL))
		places = append(places, place)
	}
	return places
}
