package chronicle

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// The kinds of Action of the module combat (HB1).
const (
	startKind  = "combat.start"
	attackKind = "combat.attack"
	saveKind   = "combat.save"
	tendKind   = "combat.tend"
	passKind   = "combat.pass"
	healKind   = "combat.heal"
	restKind   = "combat.rest"
	endKind    = "combat.end"
	spareKind  = "combat.spare"
)

const combatName = "combat"

var (
	fightArg  = kernel.Required("at", title)
	targetArg = kernel.Required("target", title)
)

// Combat runs fights by the rules of the SRD 5.1. This file checks an Action, and rolls.go resolves it.
var Combat = &kernel.Module{
	Part: kernel.Part{
		Name: combatName,
		Section: kernel.Record(
			kernel.Required("rulings", laws.TierShape),
			kernel.Required("rest", kernel.Duration.That(kernel.Restricts)),
			kernel.Required("rest_every", kernel.Duration.That(kernel.Restricts)),
		),
		Defaults: combatDefaults,
		Meanings: combatMeanings,
		Kinds: []kernel.Kind{
			{Name: startKind, Args: kernel.Record(fightArg, kernel.Required("sides", byTitle(cast).Sized(2, 4)))},
			{Name: attackKind, Args: kernel.Record(fightArg, nameArg, targetArg, kernel.Required("with", title),
				kernel.Optional("advantage", kernel.Flag), kernel.Optional("disadvantage", kernel.Flag), kernel.Optional("afar", kernel.Flag))},
			{Name: saveKind, Args: kernel.Record(fightArg, nameArg)},
			{Name: tendKind, Args: kernel.Record(fightArg, nameArg, targetArg)},
			{Name: passKind, Args: kernel.Record(fightArg, nameArg)},
			{Name: healKind, Args: kernel.Record(fightArg, nameArg, targetArg, kernel.Required("dice", kernel.Count.Sized(1, 100)),
				kernel.Required("sides", kernel.Count.Sized(1, 100)), kernel.Optional("plus", kernel.Count.Sized(0, 1000)))},
			{Name: restKind, Args: kernel.Record(kernel.Required("who", cast))},
			{Name: endKind, Args: kernel.Record(fightArg, reasonArg)},
			{Name: spareKind, Args: kernel.Record(nameArg)},
		},
	},
	Compile: func(p kernel.Policy) (kernel.Translator, *kernel.Fault) {
		return &combat{readTiers(p.Whole), laws.TierOf(p.Section.Get("rulings")), p.Section.Get("rest").Int(), p.Section.Get("rest_every").Int()}, nil
	},
}

const combatDefaults = `
combat:
  rulings: high
  rest: 8h # SRD 5.1
  rest_every: 24h # SRD 5.1
`

var (
	awaitsFate = kernel.Denial("combat.awaits_fate",
		"{name} has fallen, and has no part in anything until a human decides; propose character.die or combat.spare")
	unconscious = kernel.Denial("combat.unconscious",
		"{name} is unconscious, at 0 hit points; they wake by healing, or by a rest once the fight is over")
	inFight = kernel.Denial("combat.in_fight",
		"{name} is in the fight at {place}; play it out, or propose combat.end")
	noStats = kernel.Denial("combat.no_stats",
		"{name} has no stats; give them some in an adventure file, and load that")
	alreadyFighting = kernel.Denial("combat.already",
		"there is already a fight at {place}; play it out, or propose combat.end")
	ambiguous = kernel.Denial("combat.ambiguous",
		"{name} is listed twice, is the name of both a character and a numbered creature, or is too long; list each character once")
	noFight = kernel.Denial("combat.no_fight",
		"there is no fight at {place}; begin one with combat.start")
	notFallen = kernel.Denial("combat.not_fallen",
		"{name} has not fallen, so there is nothing to spare them from")
	restedLately = kernel.Denial("combat.rested_lately",
		"{name} has rested too lately; the next rest can begin once the story has reached {from:duration}")
	outOfTurn = kernel.Denial("combat.out_of_turn",
		"it is not the turn of {name}, and no roll is made twice; {next} is next")
	mustSave = kernel.Denial("combat.must_save",
		"{name} is dying, and can only roll a death save; propose combat.save")
	notDying = kernel.Denial("combat.not_dying",
		"{name} is not dying, so needs neither a death save nor tending")
	noTarget = kernel.Denial("combat.no_target",
		"nobody living in this fight is named {target}; a creature's name ends in its number")
	sameSide = kernel.Denial("combat.same_side",
		"{name} and {target} are on the same side; attack an enemy")
	noAttack = kernel.Denial("combat.no_attack",
		"{name} has no attack named {attack}; use one of these: {attacks:list}")

	claimsEdge    = kernel.Phrase("combat.edge", "claims an advantage, a disadvantage or a distance that the fight does not show")
	claimsIdle    = kernel.Phrase("combat.idle", "would hold back while an enemy stands")
	claimsHealing = kernel.Phrase("combat.healing", "would restore hit points without a rest")
	claimsEnding  = kernel.Phrase("combat.ending", "would end a fight that is not decided")
)

type combat struct {
	*tiers
	rulings         laws.Tier
	rest, restEvery int64
}

// referee checks one Action. It has no dice, so no refusal can depend on a roll.
type referee struct {
	*canon
	rules *combat
	field field
}

// Translate implements kernel.Translator.
func (m *combat) Translate(b *kernel.Brief) {
	c, args := m.canonOf(b), b.Action.Args
	r, at := referee{c, m, field{c.branch, c.until}}, args.Get("at").Text()
	switch b.Action.Kind {
	case startKind:
		r.start(at, args.Get("sides"))
	case attackKind, saveKind, tendKind, passKind, healKind:
		r.turn(r.field.fight(at), args)
	case restKind:
		r.rest(args.Get("who").Texts())
	case endKind:
		if r.field.fight(at).on() {
			r.ruling(claimsEnding)
		} else {
			r.Refuse(noFight.With(at))
		}
	case spareKind:
		r.spare(args.Get("name").Text())
	default:
		r.restrain(args)
	}
}

// restrain is HB5: what a fight and its wounds rule out elsewhere.
func (r referee) restrain(args kernel.Value) {
	switch r.Action.Kind {
	case TravelKind:
		for _, name := range args.Get("who").Texts() {
			r.able(name)
			r.free(name)
		}
	case actKind:
		r.able(args.Get("name").Text())
		r.present(args.Get("with").Texts()...)
	case giveKind:
		to := args.Get("to").Text()
		if r.able(to); r.get(to, sortOf, "").Text() == aPlace {
			r.able(args.Get("from").Text())
		}
	case RetconKind:
		if f := factOf(args); f.attribute == location {
			r.free(f.subject)
		}
	case recordKind, DraftKind:
		if then := args.Get("as_of"); then.Exists() {
			r.field.until = then.Int()
		}
		r.present(args.Get("who").Texts()...)
	}
}

// present refuses those who have fallen: to give them a part would be to say that they lived.
func (r referee) present(names ...string) bool {
	sound := true
	for _, name := range names {
		if r.field.character(name).state == fallen {
			r.Refuse(awaitsFate.With(name))
			sound = false
		}
	}
	return sound
}

func (r referee) able(name string) {
	switch r.field.character(name).state {
	case fallen:
		r.Refuse(awaitsFate.With(name))
	case dying, stable:
		r.Refuse(unconscious.With(name))
	}
}

func (r referee) free(name string) {
	if place := r.field.fighting(name); place != "" {
		r.Refuse(inFight.With(name, place))
	}
}

func (r referee) enlist(name, place string) {
	if r.living(name, place) && !r.get(name, stats, "").Exists() {
		r.Refuse(noStats.With(name))
	}
}

// ruling has a human decide what State cannot show. It names the fight's last
// Event, so that an approval cannot be saved for a better turn.
func (r referee) ruling(cause string) {
	if IsHuman(r.Action.Principal) {
		return
	}
	at := r.Action.Args.Get("at").Text()
	since := r.branch.Recall(fightStem(at), r.until).Get("seq").Int()
	what := cmp.Or(r.Action.Args.Get("name").Text(), at) + " on " + r.branch.Name + " as of Event " + strconv.FormatInt(since, 10)
	kernel.File(r.Brief, laws.Risk{Tier: r.rules.rulings, Cause: cause, What: what})
}

// start is HB6.
func (r referee) start(at string, sides kernel.Value) {
	if !r.known(at, aPlace) {
		return
	}
	if r.field.fight(at).on() {
		r.Refuse(alreadyFighting.With(at))
		return
	}
	seen := map[string]bool{}
	for _, x := range r.field.muster(sides) {
		if x.of == "" {
			r.enlist(x.name, at)
			r.able(x.name)
		} else if !x.stats.Exists() {
			r.Refuse(noStats.With(x.of))
		}
		if seen[x.name] || !kernel.ValidName(x.name) {
			r.Refuse(ambiguous.With(x.name))
		}
		seen[x.name] = true
	}
}

// spare writes the status again, so that it takes whoever could have decided the death.
func (r referee) spare(name string) {
	switch {
	case !r.living(name, ""):
	case r.field.character(name).state != fallen:
		r.Refuse(notFallen.With(name))
	default:
		r.write(fact{name, status, ""}, alive, "")
	}
}

// rest is the end of HB7.
func (r referee) rest(who []string) {
	for i, name := range who {
		if slices.Contains(who[:i], name) {
			r.Refuse(ambiguous.With(name))
			continue
		}
		r.enlist(name, r.get(who[0], location, "").Text())
		r.free(name)
		r.present(name)
		x := r.field.character(name)
		if from := x.rested.Int() + r.rules.restEvery - r.rules.rest; x.state == up && x.rested.Exists() && r.now() < from {
			r.Refuse(restedLately.With(name, from))
		}
	}
	r.pass(r.rules.rest)
}

// turn is HB8.
func (r referee) turn(f *fight, args kernel.Value) {
	kind, name, aim := r.Action.Kind, args.Get("name").Text(), args.Get("target").Text()
	switch actor, target := f.find(name), f.find(aim); {
	case !f.on() && kind == healKind:
		r.enlist(name, f.place)
		r.able(name)
		if r.enlist(aim, f.place); r.present(aim) {
			r.ruling(claimsHealing)
		}
	case !f.on():
		r.Refuse(noFight.With(f.place))
	case actor != f.order[f.turn]:
		r.Refuse(outOfTurn.With(name, f.order[f.turn].name))
	case actor.state == dying && kind != saveKind:
		r.Refuse(mustSave.With(name))
	case actor.state != dying && kind == saveKind:
		r.Refuse(notDying.With(name))
	case aim != "" && (target == nil || target.state == dead):
		r.Refuse(noTarget.With(aim))
	case aim != "" && target.state == fallen:
		r.Refuse(awaitsFate.With(aim))
	case kind == attackKind:
		r.attack(actor, target, args)
	case kind == tendKind && target.state != dying:
		r.Refuse(notDying.With(aim))
	case kind == tendKind && target.side != actor.side && f.opposed(actor),
		kind == passKind && actor.stats.Get("attacks").Len() > 0 && f.opposed(actor):
		r.ruling(claimsIdle)
	case kind == healKind:
		r.ruling(claimsHealing)
	}
}

func (r referee) attack(actor, target *fighter, args kernel.Value) {
	switch attacks, with := actor.stats.Get("attacks"), args.Get("with").Text(); {
	case actor.side == target.side:
		r.Refuse(sameSide.With(actor.name, target.name))
	case !attacks.Get(with).Exists():
		var names []string
		for name := range attacks.Entries() {
			names = append(names, name)
		}
		r.Refuse(noAttack.With(actor.name, with, names))
	case args.Get("advantage").Bool() || args.Get("disadvantage").Bool() || args.Get("afar").Bool():
		r.ruling(claimsEdge)
	}
}

var combatMeanings = [][2]string{
	{"combat", "Fights, with dice that the model cannot steer"},
	{"combat.rulings", "The risk of what is a ruling. At `low` or `medium`, a model can heal, skip turns and restart fights at will."},
	{"combat.rest", "How much of the story's time a long rest takes"},
	{"combat.rest_every", "How often a character can take one"},
}
