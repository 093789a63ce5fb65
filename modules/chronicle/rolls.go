package chronicle

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

var (
	toldInitiative = kernel.Result("combat.initiative", "{name} rolls {roll} for initiative, {total} in all")
	toldTurn       = kernel.Result("combat.turn", "{name} is next, in round {round}")
	toldOver       = kernel.Result("combat.over", "the fight at {place} is over; left standing: {standing}")

	toldMiss       = kernel.Result("combat.miss", "{name} misses {target}"+attackRoll)
	toldHit        = kernel.Result("combat.hit", "{name} hits {target}"+attackRoll)
	toldCritical   = kernel.Result("combat.critical", "{name} lands a critical hit on {target}"+attackRoll)
	toldResists    = kernel.Result("combat.resists", "{target} resists {type} damage, which is halved")
	toldVulnerable = kernel.Result("combat.vulnerable", "{target} is vulnerable to {type} damage, which is doubled")
	toldDamage     = kernel.Result("combat.damage", "{target} takes {damage} damage, from the dice {rolls}")
	toldSave       = kernel.Result("combat.death_save", "{name} rolls {roll} on a death save, which needs 10")
	toldTended     = kernel.Result("combat.tended", "{name} tends {target}, and rolls {roll} where 10 is needed")
	toldHealed     = kernel.Result("combat.healed", "{name} heals {target} by {amount}, from the dice {rolls}")

	toldStanding = kernel.Result("combat.standing", "{name} has {hp} of {max} hit points")
	toldDying    = kernel.Result("combat.dying", "{name} is unconscious and dying, with death saves at {successes} made and {failures} failed")
	toldStable   = kernel.Result("combat.stable", "{name} is unconscious, but stable")
	toldSlain    = kernel.Result("combat.slain", "{name} is slain")

	// Only this asks anything of a human.
	toldFallen = kernel.Notice("combat.fallen", "{name} has fallen, and awaits a human's decision; propose character.die or combat.spare")
)

const attackRoll = " with {attack}: d20 {rolls} ({mode}), {total} in all against armour class {ac}"

// table resolves one Action that has been allowed. Which keys it writes must
// not depend on a roll, or a full State would deny some outcomes and not others.
type table struct {
	*kernel.Outcome
	field field
}

// Resolve implements kernel.Resolver (HB9).
func (m *combat) Resolve(o *kernel.Outcome) {
	t, args := table{o, field{Playing(o.State), o.Action.Seq}}, o.Action.Args
	at, name := args.Get("at").Text(), args.Get("name").Text()
	switch o.Action.Kind {
	case startKind:
		t.start(&fight{place: at, order: t.field.muster(args.Get("sides")), round: 1})
	case attackKind, saveKind, tendKind, passKind, healKind:
		t.turn(t.field.fight(at), args)
	case restKind:
		t.rest(args.Get("who").Texts(), t.field.fact("", clock).Int()+m.rest)
	case endKind:
		f := t.field.fight(at)
		for _, x := range f.order {
			if x.state == dying {
				t.stabilise(x)
			}
		}
		t.end(f)
	case spareKind:
		t.stabilise(t.field.character(name))
	case DieKind:
		t.decree(name, dead)
	case RetconKind:
		if f := factOf(args); f.attribute == status {
			t.decree(f.subject, args.Get("value").Text())
		}
	}
}

func (t table) keep(stem string, entry kernel.Value) { t.field.Keep(t.Put, stem, t.Action.Seq, entry) }

// report keeps a character's vitals even if nothing changed them, and tells how a fighter stands.
func (t table) report(x *fighter) {
	if x.of == "" {
		t.keep(vitalsStem(x.name), x.vitals())
	}
	switch x.state {
	case up:
		t.Tell(toldStanding.With(x.name, x.hp, x.most()))
	case dying:
		t.Tell(toldDying.With(x.name, x.successes, x.failures))
	case stable:
		t.Tell(toldStable.With(x.name))
	case fallen:
		t.Tell(toldFallen.With(x.name))
	default:
		t.Tell(toldSlain.With(x.name))
	}
}

func (t table) stabilise(x *fighter) {
	x.become(stable)
	t.report(x)
}

// settle ends a fight that is decided, or else finds the next who has a turn to take.
func (t table) settle(f *fight) {
	if !f.undecided() {
		t.end(f)
		return
	}
	for f.order[f.turn].state != up && f.order[f.turn].state != dying {
		f.advance()
	}
	t.keep(fightStem(f.place), f.entry())
	t.Tell(toldTurn.With(f.order[f.turn].name, f.round))
}

func (t table) end(f *fight) {
	var standing []string
	for _, x := range f.order {
		if x.state == up {
			standing = append(standing, x.name)
		}
	}
	t.keep(fightStem(f.place), kernel.Map())
	t.Tell(toldOver.With(f.place, standing))
}

// start is HB10. No tie goes by the order of the arguments, which the proposer chooses.
func (t table) start(f *fight) {
	g, rolls := diceOf(t.Action.Salt, t.Action.Seq), map[string]int64{}
	for _, x := range f.order {
		rolls[x.name] = g.die(20)
	}
	dexterity := func(x *fighter) int64 { return x.stats.Get("dexterity").Int() }
	total := func(x *fighter) int64 { return rolls[x.name] + dexterity(x)/2 - 5 }
	slices.SortFunc(f.order, func(x, y *fighter) int {
		return cmp.Or(cmp.Compare(total(y), total(x)), cmp.Compare(dexterity(y), dexterity(x)), cmp.Compare(x.name, y.name))
	})
	for _, x := range f.order {
		t.Tell(toldInitiative.With(x.name, rolls[x.name], total(x)))
	}
	t.settle(f)
}

// turn is HB11 and HB12.
func (t table) turn(f *fight, args kernel.Value) {
	g, name, aim := diceOf(t.Action.Salt, t.Action.Seq), args.Get("name").Text(), args.Get("target").Text()
	actor, target := f.find(name), f.find(aim)
	if !f.on() { // only healing is allowed without a fight
		target = t.field.character(aim)
	}
	switch t.Action.Kind {
	case attackKind:
		t.attack(g, actor, target, args)
	case saveKind:
		roll := g.die(20)
		t.Tell(toldSave.With(name, roll))
		actor.save(roll)
		target = actor
	case tendKind:
		roll := g.die(20)
		if t.Tell(toldTended.With(name, aim, roll)); roll >= 10 {
			target.become(stable)
		}
	case healKind:
		rolls, amount := g.roll(args.Get("dice").Int(), args.Get("sides").Int())
		amount += args.Get("plus").Int()
		t.Tell(toldHealed.With(name, aim, amount, rolls))
		target.heal(amount)
	}
	if target != nil {
		t.report(target)
	}
	if f.on() {
		f.advance()
		t.settle(f)
	}
}

// d20 rolls with advantage, with disadvantage, or with neither if it has both.
func (g *dice) d20(advantage, disadvantage bool) (roll int64, rolls []int64, mode string) {
	if advantage == disadvantage {
		rolls, roll = g.roll(1, 20)
		return roll, rolls, "plain"
	}
	if rolls, _ = g.roll(2, 20); advantage {
		return slices.Max(rolls), rolls, "advantage"
	}
	return slices.Min(rolls), rolls, "disadvantage"
}

func (t table) attack(g *dice, actor, target *fighter, args kernel.Value) {
	with, afar, helpless := args.Get("with").Text(), args.Get("afar").Bool(), target.state != up
	attack, ac := actor.stats.Get("attacks").Get(with), target.stats.Get("ac").Int()
	// The unconscious lie prone, which makes them a poor mark from afar.
	roll, rolls, mode := g.d20(args.Get("advantage").Bool() || helpless, args.Get("disadvantage").Bool() || helpless && afar)
	total, told, count := roll+attack.Get("bonus").Int(), toldHit, attack.Get("dice").Int()
	switch {
	case roll == 1 || roll != 20 && total < ac:
		told = toldMiss
	case roll == 20 || helpless && !afar:
		told, count = toldCritical, 2*count
	}
	if t.Tell(told.With(actor.name, target.name, with, rolls, mode, total, ac)); told == toldMiss {
		return
	}

	rolls, damage := g.roll(count, attack.Get("sides").Int())
	damage = max(damage+attack.Get("plus").Int(), 0)
	sort := attack.Get("type").Text()
	if slices.Contains(target.stats.Get("resists").Texts(), sort) {
		damage /= 2
		t.Tell(toldResists.With(target.name, sort))
	}
	if slices.Contains(target.stats.Get("vulnerable").Texts(), sort) {
		damage *= 2
		t.Tell(toldVulnerable.With(target.name, sort))
	}
	t.Tell(toldDamage.With(target.name, damage, rolls))
	target.hurt(damage, told == toldCritical)
}

// rest gives the stable only the hit point that wakes them, since a long rest needs one to begin with.
func (t table) rest(who []string, ends int64) {
	for _, name := range who {
		x := t.field.character(name)
		if x.state == up {
			x.hp, x.rested = x.most(), kernel.Of(ends)
		} else {
			x.heal(1)
		}
		t.report(x)
	}
}

// decree brings hit points, and any fight, into line with a status that a human has decided.
func (t table) decree(name, decided string) {
	x, was := t.field.recorded(name), t.field.character(name).state
	if decided == dead {
		x.state = dead
	} else if (was == dead || was == fallen) && x.state != up {
		x.heal(1)
		t.report(x)
	}
	if place := t.field.fighting(name); place != "" {
		f := t.field.fight(place)
		f.find(name).state = x.state
		t.settle(f)
	}
}
