package chronicle

import (
	"cmp"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The kinds of Action of the module character (HC1).
const (
	actKind  = "character.act"
	giveKind = "character.give"
	DieKind  = "character.die"
)

// Character holds characters to their mortality, their morals and what they own.
var Character = &kernel.Module{
	Part: kernel.Part{
		Name: "character",
		Kinds: []kernel.Kind{
			{Name: actKind, Args: kernel.Record(nameArg, kernel.Required("does", prose), kernel.Optional("at", title),
				kernel.Optional("with", cast), kernel.Optional("using", cast), kernel.Optional("against", title))},
			{Name: giveKind, Args: kernel.Record(kernel.Required("item", title), kernel.Required("from", title), kernel.Required("to", title))},
			{Name: DieKind, Args: kernel.Record(nameArg, kernel.Required("cause", prose))},
		},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) { return character{readTiers(p.Whole)}, nil },
}

var (
	notHeld = kernel.Denial("character.not_held",
		"{item} is with {holder}, and not with {name}; it must change hands first")
	noTaker = kernel.Denial("character.no_taker",
		"an item does not go from {from} to {to} by itself; a living character must take it, carry it and leave it")
	noSuchMoral = kernel.Denial("character.no_such_moral",
		"{name} holds no moral named {moral}; check its spelling")
	outOfCharacter = kernel.Phrase("character.against_moral", "goes against a moral that the character holds")
)

type character struct{ *tiers }

// Translate implements kernel.Translator.
func (m character) Translate(b *kernel.Brief) {
	switch args := b.Action.Args; b.Action.Kind {
	case actKind:
		m.canonOf(b).act(args)
	case giveKind:
		m.canonOf(b).give(args.Get("item").Text(), args.Get("from").Text(), args.Get("to").Text())
	case DieKind:
		// The tier of a status is never free, so a death waits for a human unless it is theirs.
		if c, name := m.canonOf(b), args.Get("name").Text(); c.living(name, "") {
			c.write(fact{name, status, ""}, dead, "")
		}
	}
}

// act is HC2. It changes nothing: it asks whether a deed could be.
func (c *canon) act(args kernel.Value) {
	name := args.Get("name").Text()
	if !c.living(name, args.Get("at").Text()) {
		return
	}
	for _, other := range args.Get("with").Texts() {
		c.living(other, c.get(name, location, "").Text())
	}
	for _, item := range args.Get("using").Texts() {
		c.holds(name, item)
	}
	switch moral := args.Get("against").Text(); {
	case moral == "":
	case !c.get(name, "moral", moral).Exists():
		c.Refuse(noSuchMoral.With(name, moral))
	case !IsHuman(c.Action.Principal):
		kernel.File(c.Brief, laws.Risk{Tier: laws.High, Cause: outOfCharacter, What: name + ": " + moral})
	}
}

// holds claims that an item is with a character or a place.
func (c *canon) holds(name, item string) bool {
	if !c.known(item, anItem) {
		return false
	}
	c.attest(fact{item, holder, ""}, name, notHeld.With(item, c.get(item, holder, "").Text(), name))
	return true
}

// give is HC3. The dead give and take nothing, but the living can take from them.
func (c *canon) give(item, from, to string) {
	held, knowsFrom, knowsTo := c.holds(from, item), c.known(from, aCharacter, aPlace), c.known(to, aCharacter, aPlace)
	if !held || !knowsFrom || !knowsTo {
		return
	}
	switch {
	case c.get(to, sortOf, "").Text() == aCharacter:
		c.living(to, cmp.Or(c.get(from, location, "").Text(), from)) // a place is where it is
	case c.get(from, sortOf, "").Text() == aCharacter:
		c.living(from, to)
	default:
		c.Refuse(noTaker.With(from, to))
	}
	c.write(fact{item, holder, ""}, to, "")
}
