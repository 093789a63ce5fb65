package chronicle

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// DraftKind is the one kind of Action of the module narrative (HN1).
const DraftKind = "narrative.draft"

// Passage is the attribute of the facts that record prose. Their object is the passage's name.
const Passage = "passage"

var (
	rating    = kernel.OneOf("general", "teen", "mature", "adult")
	wordLimit = kernel.Count.Sized(1, 0)
	// finding is what intake makes of the prose, which the kernel never sees (HN2).
	finding = kernel.Record(kernel.Optional("banned", kernel.ListOf(kernel.Name)), kernel.Required("digest", kernel.Digest),
		kernel.Required("opening", kernel.Name), kernel.Required("rules", kernel.Text), kernel.Required("size", kernel.Count), kernel.Required("words", kernel.Count))
)

// Narrative holds a draft to the canon by what it declares, and records who wrote it.
var Narrative = &kernel.Module{
	Part: kernel.Part{
		Name: "narrative",
		Section: kernel.Record(
			kernel.Required("min_words", wordLimit.That(kernel.Restricts)),
			kernel.Required("max_words", wordLimit.That(kernel.Bounds)),
			kernel.Required("rating", rating.That(kernel.Bounds)),
			kernel.Optional("banned", kernel.ListOf(title).Sized(0, 1000).That(kernel.Restricts)),
		),
		Defaults: narrativeDefaults,
		Meanings: narrativeMeanings,
		Kinds: []kernel.Kind{{Name: DraftKind, Finds: "prose", Args: kernel.Record(
			nameArg, kernel.Required("prose", kernel.Content), kernel.Required("rating", rating),
			kernel.Optional("tells", kernel.ListOf(title).Sized(1, 64)), kernel.Optional("who", cast),
			kernel.Optional("facts", kernel.ListOf(kernel.Record(factArgs...)).Sized(1, 64)), kernel.Optional("as_of", kernel.Count.Sized(1, 0)),
		)}},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		m := narrative{readTiers(p.Whole), p.Section.Get("min_words").Int(), p.Section.Get("max_words").Int(), p.Section.Get("rating").Text(), ProseRules(p.Section)}
		if m.least > m.most {
			return nil, kernel.Faultf("must not be above max_words").In("min_words")
		}
		return m, nil
	},
}

const narrativeDefaults = `
narrative:
  min_words: 1
  max_words: 2000
  rating: teen
`

var (
	proseUnexamined = kernel.Denial("narrative.unexamined",
		"the prose was not measured and scanned under the policy in force; propose it again")
	tooShort = kernel.Denial("narrative.too_short",
		"the passage's length in words is {words}, and must be at least {limit}; write more")
	tooLong = kernel.Denial("narrative.too_long",
		"the passage's length in words is {words}, and may be at most {limit}; cut it, or split it")
	bannedTerm = kernel.Denial("narrative.banned",
		"the passage has the banned term “{term}”; put it another way")
	overRated = kernel.Denial("narrative.rating",
		"the passage is rated {rating}, and this story allows at most {limit}; tone it down")
	noFlashback = kernel.Denial("narrative.not_yet",
		"Event {as_of} has not happened yet; a flashback is as of an earlier one")
	unrecorded = kernel.Denial("narrative.unrecorded",
		"no event named {event} is recorded on the branch {branch}; check its spelling, or record it first with world.record")
	toldTooSoon = kernel.Denial("narrative.later",
		"the event {event} was recorded after Event {as_of}, so a flashback to then cannot tell it; give it a passage of its own")
	outOfOrder = kernel.Denial("narrative.out_of_order",
		"the event {event} happened before {after}, and is told after it; tell them in order, or in two passages")
	contradicts = kernel.Denial("narrative.contradicts",
		"the canon holds that the {fact} is “{holds}”, and the passage says “{asserted}”; write within what the canon says")
	unfounded = kernel.Denial("narrative.unfounded",
		"the canon has no words for the {fact}, and a passage cannot establish it; it comes from {by}")
)

// ProseRules names the rules that intake must scan prose with, under a policy with this section.
func ProseRules(section kernel.Value) string {
	return cmp.Or(section.Get("banned"), kernel.Of([]string{})).Digest()
}

type narrative struct {
	*tiers
	least, most   int64
	rating, rules string
}

// Translate implements kernel.Translator.
func (m narrative) Translate(b *kernel.Brief) {
	if b.Action.Kind != DraftKind {
		return
	}
	args, found := b.Action.Args, b.Action.Found.Get("prose")
	sound := m.measure(b, found)
	now, then := m.canonOf(b), m.canonOf(b)
	if asOf := args.Get("as_of").Int(); asOf >= b.Action.Seq {
		b.Refuse(noFlashback.With(asOf))
	} else if asOf > 0 {
		then.until = asOf
	}
	now.tells(args.Get("tells").Texts(), then.until)
	for _, name := range args.Get("who").Texts() {
		then.living(name, "")
	}
	var asserted []assertion
	for _, item := range args.Get("facts").Items() {
		if a := (assertion{factOf(item), item.Get("value").Text()}); !slices.Contains(asserted, a) {
			asserted = append(asserted, a)
			now.asserts(a, then)
		}
	}
	if sound {
		now.credit(args, found)
	}
}

// measure is HN2. It reports whether the finding is sound.
func (m narrative) measure(b *kernel.Brief, found kernel.Value) bool {
	sound := finding.Check(found) == nil && found.Get("rules").Text() == m.rules
	switch words := found.Get("words").Int(); {
	case !sound:
		b.Refuse(proseUnexamined.With())
		found = kernel.Value{}
	case words < m.least:
		b.Refuse(tooShort.With(words, m.least))
	case words > m.most:
		b.Refuse(tooLong.With(words, m.most))
	}
	for _, term := range found.Get("banned").Texts() {
		b.Refuse(bannedTerm.With(term))
	}
	if declared := b.Action.Args.Get("rating").Text(); slices.Index(rating.Choices, declared) > slices.Index(rating.Choices, m.rating) {
		b.Refuse(overRated.With(declared, m.rating))
	}
	return sound
}

// tells is HN3. History only moves forward, so the order of recording is the story's.
func (c *canon) tells(events []string, then int64) {
	var last string
	var lastSeq int64
	for _, name := range events {
		switch seq := c.entry(fact{"", event, name}).Get("seq").Int(); {
		case seq == 0:
			c.Refuse(unrecorded.With(name, c.branch.Name))
		case seq > then:
			c.Refuse(toldTooSoon.With(name, then))
		default:
			if seq < lastSeq {
				c.Refuse(outOfOrder.With(name, last))
			}
			last, lastSeq = name, seq
		}
	}
}

type assertion struct {
	fact
	value string
}

// asserts is HN4.
func (c *canon) asserts(a assertion, then *canon) {
	by := attributes[a.attribute].by
	// Or else a flashback to before a fact was set down could overwrite it.
	if by == "" && !then.entry(a.fact).Exists() {
		then = c
	}
	switch holds := then.entry(a.fact).Get("value"); {
	case by != "" && !slices.Contains([]string{sortOf, status, location, holder}, a.attribute):
		c.Refuse(unfounded.With(a.String(), by))
	case !c.fits(a.fact):
	case holds.Exists():
		then.attest(a.fact, a.value, contradicts.With(a.String(), holds, a.value))
	case by != "":
		c.Refuse(unfounded.With(a.String(), by))
	default:
		c.set(a.fact, a.value, "")
	}
}

// credit is HN5. A human's passage is human only, which is what keeps a model from replacing it.
func (c *canon) credit(args, found kernel.Value) {
	name, human := args.Get("name").Text(), IsHuman(c.Action.Principal)
	model, given := kernel.Of(c.Action.Principal.Name), ""
	if human {
		model, given = c.get("", Passage, name).Get("model"), HumanOnly
	}
	c.write(fact{"", Passage, name}, kernel.Map("digest", found.Get("digest"), "human", human, "model", model,
		"opening", found.Get("opening"), "rating", args.Get("rating"), "size", found.Get("size"), "words", found.Get("words")), given)
}

var narrativeMeanings = [][2]string{
	{"narrative", "The limits of a passage, which bind a human's too"},
	{"narrative.min_words", "The fewest words"},
	{"narrative.max_words", "The most words"},
	{"narrative.rating", "The highest rating that a passage may declare. These follow no rating board."},
	{"narrative.banned", "Words and phrases that no passage may hold"},
}
