package chronicle

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// The kinds of Action of the module named module (HM1).
const (
	LoadKind  = "module.load"
	EnterKind = "module.enter"
	beginKind = "module.begin"
)

const moduleName = "module"

// The attributes of an adventure's scenes, and of the one that is in play.
const (
	sceneOf = "scene"
	inScene = "in_scene"
)

// maxListed is more than intake's limit on a list's bytes leaves room for, unless the entries are bare names.
const maxListed = 5000

func listOf(fields ...kernel.Field) kernel.Shape {
	return kernel.ListOf(kernel.Record(fields...)).Sized(0, maxListed)
}

// subjectsOf is the Shape of a list of subjects, which all have some keys in common.
func subjectsOf(fields ...kernel.Field) kernel.Shape {
	return listOf(append([]kernel.Field{nameArg, kernel.Optional("detail", prose), texts("conditions")}, fields...)...)
}

func texts(name string) kernel.Field { return kernel.Optional(name, byTitle(prose)) }

// fileShape is a world or an adventure, as a writer types it (HM2).
var fileShape = kernel.Record(
	nameArg,
	kernel.Optional("places", subjectsOf()),
	kernel.Optional("routes", listOf(routeArgs...)),
	kernel.Optional("factions", subjectsOf(kernel.Optional("motive", prose), texts("goals"), texts("stances"))),
	kernel.Optional("characters", subjectsOf(kernel.Required("at", title), kernel.Optional("dead", kernel.Flag), kernel.Optional("motive", prose),
		texts("identity"), texts("goals"), texts("morals"), texts("relationships"), texts("member"), kernel.Optional(stats, statsShape))),
	kernel.Optional("items", subjectsOf(kernel.Required("at", title))),
	kernel.Optional("creatures", subjectsOf(kernel.Required(stats, statsShape))),
	kernel.Optional("facts", listOf(append(slices.Clip(factArgs), tierArg)...)),
	kernel.Optional("sheets", listOf(nameArg, kernel.Required(stats, statsShape))),
	kernel.Optional("party", cast),
	kernel.Optional("start", title),
	kernel.Optional("scenes", listOf(nameArg, kernel.Optional("summary", prose), kernel.Optional("at", title),
		kernel.Optional("parts", cast.Sized(0, 32)), kernel.Optional("cast", cast.Sized(0, 32)),
		kernel.Optional("encounter", byTitle(kernel.Count.Sized(1, 100))),
		kernel.Optional("exits", listOf(kernel.Required("to", title), kernel.Optional("when", prose), kernel.Optional("plot", kernel.Flag)).Sized(0, 32)),
		kernel.Optional("ending", kernel.Flag))),
)

// Module checks and loads worlds and adventures, and holds play to an adventure's exits.
var Module = &kernel.Module{
	Part: kernel.Part{
		Name: moduleName,
		Section: kernel.Record(
			kernel.Required("parts", kernel.ListOf(title).That(kernel.Restricts)),
			kernel.Required("max_encounter", kernel.Shape{Type: kernel.IntType, Form: kernel.PercentForm, Min: 1, Max: 100_000, Sense: kernel.Bounds}),
		),
		Defaults: moduleDefaults,
		Meanings: moduleMeanings,
		Kinds: []kernel.Kind{
			{Name: LoadKind, Args: fileShape, Headline: func(file kernel.Value) string { return file.Get("name").String() }},
			{Name: EnterKind, Args: kernel.Record(kernel.Required("scene", title))},
			{Name: beginKind, Args: kernel.Record(kernel.Required("adventure", title))},
		},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) { return readModule(p.Whole), nil },
}

const moduleDefaults = `
module:
  parts: [hook, conflict, resolution]
  max_encounter: 200%
`

var (
	noAdventure = kernel.Denial("module.no_adventure",
		"no adventure is in play on this branch; load one with av chronicle load")
	noExit = kernel.Denial("module.no_exit",
		"no exit leads from the scene {from} to {to}; av chronicle canon lists those that there are")
	unknownAdventure = kernel.Denial("module.unknown_adventure",
		"the canon has no adventure named {name}; check its spelling, or load it with av chronicle load")
)

type module struct {
	*tiers
	parts        []string
	maxEncounter int64 // in percent
}

func readModule(policy kernel.Value) module {
	section := policy.Get(moduleName)
	return module{readTiers(policy), section.Get("parts").Texts(), section.Get("max_encounter").Int()}
}

// Translate implements kernel.Translator.
func (m module) Translate(b *kernel.Brief) {
	switch args := b.Action.Args; b.Action.Kind {
	case LoadKind:
		m.load(m.canonOf(b), args)
	case EnterKind:
		m.canonOf(b).enterScene(args.Get("scene").Text())
	case beginKind:
		m.canonOf(b).beginAdventure(args.Get("adventure").Text())
	}
}

// load is HM7.
func (m module) load(c *canon, file kernel.Value) {
	r := m.review(c, file)
	for _, fault := range r.faults {
		c.Refuse(fault)
	}
	if r.faults != nil {
		return
	}
	for _, s := range r.statements {
		if !IsHuman(c.Action.Principal) && c.get(s.subject, status, "").Text() == dead {
			c.living(s.subject, "")
		}
		c.write(s.fact, s.value, s.tier)
	}
	if _, _, scene := c.sceneInPlay(); file.Get("start").Exists() && (!scene.Exists() || scene.Get("ending").Bool()) {
		c.playScene(file.Get("name").Text(), file.Get("start").Text())
	}
}

func (c *canon) sceneInPlay() (adventure, name string, scene kernel.Value) {
	if at := c.get("", inScene, ""); at.Exists() {
		adventure, name = at.Get("adventure").Text(), at.Get("scene").Text()
		scene = c.get(adventure, sceneOf, name)
	}
	return adventure, name, scene
}

func (c *canon) playScene(adventure, scene string) {
	c.write(fact{"", inScene, ""}, kernel.Map("adventure", adventure, "scene", scene), "")
}

// IsPlot reports whether to take an exit, to the scene that it leads to, is a plot decision.
// How a story ends is one, unless its author says otherwise.
func IsPlot(exit, scene kernel.Value) bool {
	if plot := exit.Get("plot"); plot.Exists() {
		return plot.Bool()
	}
	return scene.Get("ending").Bool()
}

// enterScene is HM8.
func (c *canon) enterScene(to string) {
	adventure, from, scene := c.sceneInPlay()
	if !scene.Exists() {
		c.Refuse(noAdventure.With())
		return
	}
	exits := scene.Get("exits").List()
	i := slices.IndexFunc(exits, func(exit kernel.Value) bool { return exit.Get("to").Text() == to })
	if i < 0 {
		c.Refuse(noExit.With(from, to))
		return
	}
	next := c.get(adventure, sceneOf, to)
	for _, name := range c.get(adventure, sceneOf, "").Get("party").Texts() {
		if place := next.Get("at").Text(); place != "" && c.get(name, status, "").Text() != dead {
			c.living(name, place)
		}
	}
	if IsPlot(exits[i], next) {
		c.write(fact{adventure, "plot", from}, to, "")
	}
	c.playScene(adventure, to)
}

func (c *canon) beginAdventure(name string) {
	switch adventure := c.get(name, sceneOf, ""); {
	case !c.human():
	case !adventure.Exists():
		c.Refuse(unknownAdventure.With(name))
	default:
		c.playScene(name, adventure.Get("start").Text())
	}
}

var moduleMeanings = [][2]string{
	{"module", "What an adventure's file must have"},
	{"module.parts", "The narrative parts, each of which some scene must have"},
	{"module.max_encounter", "The most that an encounter may be worth, against the party's levels"},
}
