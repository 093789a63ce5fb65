package chronicle

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The kinds of Action of the module world (HW5).
const (
	SetKind    = "world.set"
	RetconKind = "world.retcon"
	addKind    = "world.add"
	routeKind  = "world.route"
	TravelKind = "world.travel"
	waitKind   = "world.wait"
	recordKind = "world.record"
	BranchKind = "world.branch"
	SwitchKind = "world.switch"
)

const worldName = "world"

// factArgs name a fact, and give its value.
var factArgs = []kernel.Field{
	kernel.Required("subject", title), kernel.Required("attribute", title), kernel.Optional("object", title), kernel.Required("value", prose),
}

var routeArgs = []kernel.Field{
	kernel.Required("from", title), kernel.Required("to", title), kernel.Required("takes", span),
	kernel.Optional("one_way", kernel.Flag), kernel.Optional("closed", kernel.Flag), tierArg,
}

// World keeps the subjects of the canon, its places and routes, its history and its branches.
var World = &kernel.Module{
	Part: kernel.Part{
		Name: worldName,
		Section: kernel.Record(
			kernel.Optional("tiers", kernel.Shape{Type: kernel.MapType, Item: new(tier.That(kernel.Restricts)), KeyForm: kernel.TitleForm}),
			kernel.Required("other", tier.That(kernel.Restricts)),
			kernel.Optional("max_wait", kernel.Duration.That(kernel.Bounds)),
			kernel.Optional("max_versions", kernel.Count.That(kernel.Bounds)),
		),
		Defaults: worldDefaults,
		Meanings: worldMeanings,
		Kinds: []kernel.Kind{
			{Name: SetKind, Args: kernel.Record(append(slices.Clip(factArgs), tierArg)...)},
			{Name: RetconKind, Args: kernel.Record(append(slices.Clip(factArgs), reasonArg, tierArg)...)},
			{Name: addKind, Args: kernel.Record(nameArg, kernel.Required("sort", kernel.OneOf(aCharacter, aPlace, aFaction, anItem)), kernel.Optional("at", title))},
			{Name: routeKind, Args: kernel.Record(routeArgs...)},
			{Name: TravelKind, Args: kernel.Record(kernel.Required("who", cast), kernel.Required("to", title))},
			{Name: waitKind, Args: kernel.Record(kernel.Required("for", kernel.Duration))},
			{Name: recordKind, Args: kernel.Record(nameArg, kernel.Required("summary", prose), kernel.Optional("when", span),
				kernel.Optional("place", title), kernel.Optional("who", cast), kernel.Optional("plot", kernel.Flag))},
			{Name: BranchKind, Args: kernel.Record(nameArg, kernel.Required("at", kernel.Count.Sized(1, 0)), reasonArg, kernel.Optional("from", title))},
			{Name: SwitchKind, Args: kernel.Record(nameArg)},
		},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		return world{readTiers(p.Whole), p.Section.Get("max_versions")}, checkTiers(p)
	},
}

const worldDefaults = `
world:
  other: ratified
  max_wait: 30d
  max_versions: 100000
  tiers:
    motive: human
    goal: human
    plot: human
    moral: human
    identity: human
    location: free
    holder: free
    condition: free
    clock: free
    detail: free
    in_scene: free
    passage: free
`

var (
	nameTaken = kernel.Denial("world.name_taken",
		"the canon already has a {sort} named {name}; give this one another name")
	badStart = kernel.Denial("world.bad_start",
		"a character needs at, which is a place; an item needs at, which is a place or a character; and nothing else has one")
	noRoute = kernel.Denial("world.no_route",
		"no open route leads from {from} to {to}; go by way of the places between, or add one with world.route")
	backwards = kernel.Denial("world.backwards",
		"the story has reached {now:duration}, and history only moves forward, so nothing can be recorded at {when:duration}; a human author can branch from an earlier point")
	noBranch = kernel.Denial("world.unknown_branch",
		"there is no branch {name}; av chronicle canon names them")
	storyFull = kernel.Denial("world.full",
		"the story holds {limit} versions of facts and fights, past which only a human adds to it; ask a Steward to raise world.max_versions")
	longWait = kernel.Phrase("world.long_wait", "moves the story on by more than world.max_wait")
	ordinary = kernel.Phrase("chronicle.kind", "is an ordinary part of a story")
)

// checkTiers refuses a policy under which something other than a human could decide fate (HW2).
func checkTiers(p kernel.Policy) *kernel.Fault {
	classes := p.Whole.Get("persistence").Get("classes")
	for _, name := range tier.Choices {
		class := classes.Get(name)
		if !class.Exists() {
			return kernel.Faultf("needs the class %s in persistence.classes", name)
		}
		if name != freeTier && !slices.Equal(class.Get("authors").Texts(), []string{Author}) || name == HumanOnly && class.Get("proposers").Len() > 0 {
			return kernel.Faultf("needs the class %s in persistence.classes to be written by the role author alone", name)
		}
	}
	for attribute, tier := range p.Section.Get("tiers").Entries() {
		if kernel.Fold(attribute) != attribute {
			return kernel.Faultf("must be in lower case").In("tiers", attribute)
		}
		if stricter(new(tiers).floor(attribute), tier.Text()) != tier.Text() {
			return kernel.Faultf("cannot be %s: motives, goals and plot are human only, and a death needs a human", tier.Text()).In("tiers", attribute)
		}
	}
	return nil
}

type world struct {
	*tiers
	maxVersions kernel.Value
}

// Translate implements kernel.Translator.
func (m world) Translate(b *kernel.Brief) {
	kernel.File(b, laws.Risk{Tier: laws.Low, Cause: ordinary, What: b.Action.Kind})
	m.leaveRoom(b)
	c, args := m.canonOf(b), b.Action.Args
	switch b.Action.Kind {
	case SetKind:
		c.set(factOf(args), args.Get("value").Text(), args.Get("tier").Text())
	case RetconKind:
		c.retcon(factOf(args), args.Get("value").Text(), args.Get("tier").Text())
	case addKind:
		c.add(args.Get("name").Text(), args.Get("sort").Text(), args.Get("at").Text())
	case routeKind:
		c.lay(args)
	case TravelKind:
		c.travel(args.Get("who").Texts(), args.Get("to").Text())
	case waitKind:
		c.pass(args.Get("for").Int())
	case recordKind:
		c.record(args)
	case BranchKind, SwitchKind:
		c.play(args)
	}
}

// leaveRoom is HW12. No version expires, since a branch may begin at any Event, so a model must not fill State with them.
func (m world) leaveRoom(b *kernel.Brief) {
	if !m.maxVersions.Exists() || b.Action.Kind == actKind || IsHuman(b.Action.Principal) {
		return
	}
	if b.State.Count(laws.CanonPrefix)+b.State.Count(kernel.Key(Name, combatName, "")) >= m.maxVersions.Int() {
		b.Refuse(storyFull.With(m.maxVersions))
	}
}

// add is HW8.
func (c *canon) add(name, sort, at string) {
	switch is := c.get(name, sortOf, ""); {
	case is.Exists():
		c.Refuse(nameTaken.With(is, name))
	case (at != "") != (sort == aCharacter || sort == anItem):
		c.Refuse(badStart.With())
	case sort == aCharacter && !c.known(at, aPlace), sort == anItem && !c.known(at, aPlace, aCharacter):
	default:
		c.create(name, sort, at)
	}
}

// create writes the facts that a new subject begins with.
func (c *canon) create(name, sort, at string) {
	c.write(fact{name, sortOf, ""}, sort, "")
	switch sort {
	case aCharacter:
		c.write(fact{name, status, ""}, alive, "")
		c.write(fact{name, location, ""}, at, "")
	case anItem:
		c.write(fact{name, holder, ""}, at, "")
	}
}

// lay is the rest of HW8.
func (c *canon) lay(args kernel.Value) {
	from, to := args.Get("from").Text(), args.Get("to").Text()
	if knowsFrom, knowsTo := c.known(from, aPlace), c.known(to, aPlace); knowsFrom && knowsTo {
		facts, value := routesOf(args)
		for _, f := range facts {
			c.write(f, value, args.Get("tier").Text())
		}
	}
}

// routesOf returns the facts that the arguments of world.route lay, and the value of each.
func routesOf(args kernel.Value) ([]fact, kernel.Value) {
	from, to := args.Get("from").Text(), args.Get("to").Text()
	facts := []fact{{from, route, to}}
	if !args.Get("one_way").Bool() && from != to {
		facts = append(facts, fact{to, route, from})
	}
	return facts, kernel.Map("closed", kernel.When(args.Get("closed").Bool(), true), "takes", args.Get("takes"))
}

// travel is HW9. A character has one location, so nobody is ever in two places.
func (c *canon) travel(who []string, to string) {
	from, sound := c.get(who[0], location, "").Text(), c.known(to, aPlace)
	for _, name := range who {
		sound = c.living(name, from) && sound
	}
	if !sound {
		return
	}
	way := c.get(from, route, to)
	if !way.Exists() || way.Get("closed").Bool() {
		c.Refuse(noRoute.With(from, to))
		return
	}
	for _, name := range who {
		c.write(fact{name, location, ""}, to, "")
	}
	c.pass(way.Get("takes").Int())
}

// pass moves the story's time on, which only a branch undoes.
func (c *canon) pass(time int64) {
	if c.maxWait.Exists() && time > c.maxWait.Int() && !IsHuman(c.Action.Principal) {
		kernel.File(c.Brief, laws.Risk{Tier: laws.High, Cause: longWait, What: c.Action.Kind})
	}
	if time > 0 {
		c.write(fact{"", clock, ""}, min(c.now()+time, kernel.MaxTime), "")
	}
}

// record is HW10.
func (c *canon) record(args kernel.Value) {
	name, place, now := args.Get("name").Text(), args.Get("place").Text(), c.now()
	when := cmp.Or(args.Get("when"), kernel.Of(now)).Int()
	if c.get("", event, name).Exists() {
		c.Refuse(nameTaken.With(event, name))
	}
	if when < now {
		c.Refuse(backwards.With(now, when))
	}
	if place != "" {
		c.known(place, aPlace)
	}
	for _, who := range args.Get("who").Texts() {
		c.living(who, place)
	}
	c.write(fact{"", event, name}, args.With("name", kernel.Value{}).With("when", when), "")
	if args.Get("plot").Bool() {
		c.write(fact{"", "plot", name}, args.Get("summary"), "")
	}
	c.pass(when - now)
}

// play is HW11. Another branch has other fates, so choosing one is a human's decision.
func (c *canon) play(args kernel.Value) {
	name := args.Get("name").Text()
	switch {
	case !c.human():
		return
	case c.Action.Kind == BranchKind:
		kernel.File(c.Brief, laws.Fork{Branch: name, From: cmp.Or(args.Get("from").Text(), c.branch.Name), At: args.Get("at").Int()})
	case !(laws.Branch{State: c.State, Name: name}).Exists():
		c.Refuse(noBranch.With(name))
	}
	c.Put(BranchKey, kernel.Map("name", name))
}

var worldMeanings = [][2]string{
	{"world", "Who may write which facts"},
	{"world.tiers", "The tier of authorship of each attribute. No policy frees a motive, a goal, the plot or a death."},
	{"world.other", "The tier of an attribute that is not listed"},
	{"world.max_wait", "A model that passes more of the story's time at once waits for a human"},
	{"world.max_versions", "Once the story holds this many versions of facts, wounds and fights, only a human adds to it"},
}
