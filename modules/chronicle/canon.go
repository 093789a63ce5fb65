package chronicle

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// BranchKey holds the {name} of the branch that is being played, unless that is the trunk.
const BranchKey = Name + "/" + worldName + "/branch"

// Playing returns the branch that is being played.
func Playing(state kernel.View) laws.Branch {
	return laws.Branch{State: state, Name: cmp.Or(state.Get(BranchKey).Get("name").Text(), laws.Trunk)}
}

// fact names one thing that can be true of a subject. Only some attributes have an object.
type fact struct{ subject, attribute, object string }

func factOf(v kernel.Value) fact {
	return fact{v.Get("subject").Text(), kernel.Fold(v.Get("attribute").Text()), v.Get("object").Text()}
}

func (f fact) key() string { return kernel.Key(f.subject, f.attribute, f.object) }

// String is how a Verdict names the fact.
func (f fact) String() string {
	text := f.attribute
	if f.object != "" {
		text += " (" + f.object + ")"
	}
	if f.subject != "" {
		text += " of " + f.subject
	}
	return text
}

// fate lists the attributes that are human only, whatever a policy or a fact says.
var fate = []string{"motive", "goal", "plot"}

var (
	humanOnly = kernel.Denial("chronicle.human_only",
		"only a human author decides the {fact}; write within what the canon says, or ask one")
	unratified = kernel.Escalation("chronicle.needs_ratification",
		"this only proposes the {fact}, on the branch {branch}{since:asof}, so a human must ratify it")
	needsHuman = kernel.Denial("chronicle.needs_human",
		"only a human author may do this ({what}), and that comes from a credential; ask one")
	tooFree = kernel.Denial("chronicle.too_free",
		"the {fact} cannot have the tier {tier}; motives, goals and plot are human only, a death needs a human, and no fact is freer than world.tiers says")
	unknownSubject = kernel.Denial("chronicle.unknown",
		"the canon has no {sort} named {name}; check its spelling, or add it with world.add")
	isDead = kernel.Denial("character.dead",
		"{name} is dead, and neither acts nor returns unless a human author records a retcon")
	elsewhere = kernel.Denial("world.elsewhere",
		"{name} is at {at}, and cannot also be at {place}; travel there first")
)

// tiers is the section world, which every module needs in order to write a fact.
type tiers struct {
	byAttribute map[string]kernel.Value
	other       string
	maxWait     kernel.Value
}

func readTiers(policy kernel.Value) *tiers {
	section := policy.Get(worldName)
	return &tiers{laws.ByKey(section.Get("tiers")), section.Get("other").Text(), section.Get("max_wait")}
}

// stricter returns the tier that leaves a model less to decide.
func stricter(a, b string) string {
	return tier.Choices[max(slices.Index(tier.Choices, a), slices.Index(tier.Choices, b), 0)]
}

// floor returns the freest tier that facts with an attribute may have. A stricter policy so binds the facts that there are already.
func (t *tiers) floor(attribute string) string {
	least := freeTier
	if slices.Contains(fate, attribute) {
		least = HumanOnly
	} else if attribute == status {
		least = ratifiedTier
	}
	return stricter(least, t.byAttribute[attribute].Text())
}

// canon is the facts of the branch that is being played, as one Action meets them.
type canon struct {
	*kernel.Brief
	*tiers
	branch laws.Branch
	until  int64 // the Event as of which it is read
}

func (t *tiers) canonOf(b *kernel.Brief) *canon { return &canon{b, t, Playing(b.State), b.Action.Seq} }

func (c *canon) entry(f fact) kernel.Value { return c.branch.Recall(laws.CanonPrefix+f.key(), c.until) }

// get returns a fact's value, which may be absent.
func (c *canon) get(subject, attribute, object string) kernel.Value {
	return c.entry(fact{subject, attribute, object}).Get("value")
}

// now returns the story's time.
func (c *canon) now() int64 { return c.get("", clock, "").Int() }

// write claims a fact, under the tier that is given, else the one that it has, else its attribute's (HW4).
func (c *canon) write(f fact, value any, given string) {
	old := c.entry(f)
	floor := c.floor(f.attribute)
	usual := stricter(cmp.Or(old.Get("class").Text(), c.byAttribute[f.attribute].Text(), c.other), floor)
	switch {
	case given != "" && stricter(given, floor) != given:
		c.Refuse(tooFree.With(f.String(), given))
	case given != "" && given != usual && !IsHuman(c.Action.Principal):
		c.Refuse(needsHuman.With("set the tier of the " + f.String()))
	default:
		kernel.File(c.Brief, laws.Inscribe{
			Key: f.key(), Branch: c.branch.Name, Value: kernel.Of(value), Class: cmp.Or(given, usual),
			Else: humanOnly.With(f.String()), Ask: unratified.With(f.String(), c.branch.Name, old.Get("seq").Int()),
		})
	}
}

// attest claims that a fact has a value.
func (c *canon) attest(f fact, value any, otherwise kernel.Verdict) {
	kernel.File(c.Brief, laws.Attest{Key: f.key(), Branch: c.branch.Name, Until: c.until, Value: kernel.Of(value), Else: otherwise})
}

// human refuses the Action unless a human author takes it.
func (c *canon) human() bool {
	if !IsHuman(c.Action.Principal) {
		c.Refuse(needsHuman.With(c.Action.Kind))
	}
	return IsHuman(c.Action.Principal)
}

// known refuses the Action unless a name is a subject of one of some sorts, or of any if none is given.
func (c *canon) known(name string, sorts ...string) bool {
	is := c.get(name, sortOf, "").Text()
	if is != "" && (sorts == nil || slices.Contains(sorts, is)) {
		return true
	}
	c.Refuse(unknownSubject.With(append(sorts, "subject")[0], name))
	return false
}

// living claims that a name is a living character's, and if a place is given that they are there.
func (c *canon) living(name, place string) bool {
	if !c.known(name, aCharacter) {
		return false
	}
	c.attest(fact{name, status, ""}, alive, isDead.With(name))
	if place != "" {
		c.attest(fact{name, location, ""}, place, elsewhere.With(name, c.get(name, location, "").Text(), place))
	}
	return true
}
