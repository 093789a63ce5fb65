package report

import (
	"cmp"
	"fmt"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/replay"
)

// proof says how far the page can be trusted.
type proof struct {
	// Class is good, unsure or bad.
	Class, Headline  string
	Cause            cell
	Proven, Unproven []string
	// Trusted is the last Event that was verified.
	Trusted int64
	Head    string
	// Gaps is set if some Events are erased or unread.
	Gaps bool
}

var faultMeanings = map[string]string{
	replay.Altered:         "An Event's content is not what its hash says.",
	replay.BrokenChain:     "An Event was changed, removed or put in.",
	replay.MissingTail:     "Events are missing from the end.",
	replay.NotReproduced:   "A recorded decision is not the one that the rules give. It was forged, or a Law's code has changed since.",
	replay.AlteredState:    "The stored State, by which later actions were to be decided, was changed.",
	replay.UnlawfulErasure: "An Event's content was removed with no order to do so.",
	replay.Rewritten:       "This is not the log that the checkpoint was made of.",
	replay.Damaged:         "A file fails its own checks, by accident or by design.",
	replay.RulesAmended:    "The chain is whole, and says that other rules decided this Event. Only the release that has those rules can tell that from a forgery.",
}

func proofOf(v cli.Verification, c Contents) proof {
	p := proof{Class: "good", Trusted: v.LastGood, Gaps: v.Erased > 0 || c.Problem != ""}
	if v.OK {
		p.verified(v)
	} else {
		p.failed(v, c)
	}
	if v.OK && c.Problem != "" {
		p.Class, p.Headline = "bad", "Incomplete: the log was verified, and then could not be read again"
		p.Cause.Text = shown(c.Problem, usualText)
	}
	if c.Unread > 0 {
		p.Unproven = append(p.Unproven, fmt.Sprintf("What is in the %s that could not be read. Every count and chart leaves that out.", count(c.Unread, "Event")))
	}
	if v.From > 0 {
		p.Unproven = append(p.Unproven, fmt.Sprintf("Anything before Event %d. This is a range of a longer log, and starts from the State that its bundle gives.", v.From))
	}
	if v.Erased > 0 {
		p.Unproven = append(p.Unproven, fmt.Sprintf("The decisions of the %s that a Steward had erased, of which only the place in the chain was checked.", count(v.Erased, "Event")))
	}
	p.Unproven = append(p.Unproven, "That agents did only what they asked to do. The log holds requests and decisions, not effects.")
	return p
}

func (p *proof) verified(v cli.Verification) {
	last := max(v.From-1, 0) + v.Events
	p.Trusted, p.Head = last, v.Head.String()
	p.Proven = []string{
		"The Events form one unbroken chain of hashes.",
		fmt.Sprintf("Each decision is the one that the policy gives: %s decided again, and every byte agrees.", count(v.Events-v.Erased, "Event")),
	}
	if v.Checkpoint == 0 {
		p.Class, p.Headline = "unsure", "Verified, but not against a checkpoint"
		p.Unproven = []string{"That this is the log that was written at the time. Whoever could write to it could have cut Events off its end, " +
			"or replaced it with another lawful log. A signed checkpoint that was kept elsewhere would show both: avreplay report --checkpoint FILE --key KEY."}
		return
	}
	p.Headline = "Verified against a signed checkpoint"
	p.Proven = append(p.Proven, fmt.Sprintf("Up to Event %d, this is the very log that the checkpoint was made of.", v.Checkpoint))
	if v.Checkpoint < last {
		p.Class, p.Headline = "unsure", fmt.Sprintf("Verified, and against a signed checkpoint up to Event %d", v.Checkpoint)
	}
	p.Unproven = []string{fmt.Sprintf("That nothing after Event %d was cut off or rewritten. Only a later checkpoint shows that.", v.Checkpoint)}
}

func (p *proof) failed(v cli.Verification, c Contents) {
	p.Class, p.Headline, p.Cause.Text = "bad", "NOT VERIFIED: the log could not be checked", shown(v.Error, usualText)
	if f := v.Fault; f != nil {
		p.Headline, p.Cause = "VERIFICATION FAILED: do not take this log on trust", eventCell(f.Seq)
		p.Cause.Text = faultMeanings[f.Kind] + " The first fault is at Event"
		p.Cause.Below = shown(f.Problem+" ("+f.Kind+")", usualText)
		if f.Kind == replay.RulesAmended {
			p.Headline = "NOT VERIFIED: the log was decided under other rules"
		}
	}
	first := cmp.Or(v.From, 1)
	if v.LastGood < first {
		p.Proven, p.Unproven = []string{"Nothing: no Event is known to be good."}, []string{"That any Event below is genuine."}
		return
	}
	p.Proven = []string{fmt.Sprintf("Events %d to %d form one unbroken chain of hashes.", first, v.LastGood)}
	if c.To > v.LastGood {
		p.Unproven = []string{fmt.Sprintf("That any Event after %d is genuine. They are marked as unverified in the list, and are in every count and chart.", v.LastGood)}
	} else if v.Fault != nil && v.Fault.Seq > v.LastGood {
		p.Unproven = []string{fmt.Sprintf("What happened after Event %d, where this page ends.", v.LastGood)}
	}
	if v.Fault == nil {
		p.Unproven = append(p.Unproven, "That the decisions are the ones that the policy gives.")
	}
	if v.Checkpoint > 0 {
		p.Proven = append(p.Proven, fmt.Sprintf("Up to Event %d, this is the very log that the checkpoint was made of.", v.Checkpoint))
	} else {
		p.Unproven = append(p.Unproven, "That even the unbroken part is the log that was written at the time. No checkpoint vouches for it.")
	}
}
