package agency

import (
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// DeedFinding is the finding in which the ledger, and no caller, says what became of the Event that did names (AM12).
const DeedFinding = "deed"

var citation = &kernel.Citation{Arg: "did", Finding: DeedFinding, Of: deedOf}

var (
	noReceipt = kernel.Denial("memory.no_receipt",
		"the log does not show that this was done: {cause:phrase}")

	deedUncited    = kernel.Phrase("memory.uncited", "did must be the seq of the decision that allowed it, and that Event must not be erased")
	deedAnothers   = kernel.Phrase("memory.anothers", "that Event is someone else's; name one of your own")
	deedNotAllowed = kernel.Phrase("memory.not_allowed", "that action was not allowed")
	deedUnreported = kernel.Phrase("memory.unreported", "no receipt gives that action's outcome; send its receipt first")
	deedFailed     = kernel.Phrase("memory.failed", "that action's receipt says that it failed")
	deedOther      = kernel.Phrase("memory.other_deed", "that Event is of another kind or tool, or came before the version that it is to prove")
)

func deedOf(e *kernel.Event, receipt int64, outcome string) kernel.Value {
	a, agent := &e.Action, e.Action.Actor
	for _, link := range laws.PermitOf(e).Get("line").Items() {
		agent = link.List()[0].Text()
	}
	return kernel.Map("agent", agent, "allowed", e.Decision() == kernel.Allow, "kind", a.Kind, "outcome", kernel.When(receipt != 0, outcome),
		"permit", a.Seq, "receipt", kernel.When(receipt != 0, receipt), "tool", kernel.When(a.Kind == ActKind, a.Args.Get("tool")))
}

// checkReceipt is AM7. The demand may be nil.
func checkReceipt(b *kernel.Brief, who caller, demand func(deed kernel.Value) bool) {
	var cause string
	switch deed, did := b.Action.Found.Get(DeedFinding), b.Action.Args.Get(citation.Arg); {
	case !did.Exists() || deed.Get("permit") != did:
		cause = deedUncited
	case deed.Get("agent").Text() != who.name:
		cause = deedAnothers
	case !deed.Get("allowed").Bool():
		cause = deedNotAllowed
	case !deed.Get("outcome").Exists():
		cause = deedUnreported
	case deed.Get("outcome").Text() != "ok":
		cause = deedFailed
	case demand != nil && !demand(deed):
		cause = deedOther
	default:
		return
	}
	b.Refuse(noReceipt.With(cause))
}
