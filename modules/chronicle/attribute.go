package chronicle

import (
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// attribute says what a fact with some attribute may be about (HW3).
type attribute struct {
	subjects, objects []string // their sorts; none for any subject, and for no object
	labelled          bool     // its object is any name
	// by is the kind of Action that changes it, if world.set may not.
	by string
}

var attributes = map[string]attribute{
	sortOf:         {by: addKind},
	status:         {subjects: []string{aCharacter}, by: DieKind},
	location:       {subjects: []string{aCharacter}, by: TravelKind},
	holder:         {subjects: []string{anItem}, by: giveKind},
	route:          {by: routeKind},
	event:          {by: recordKind},
	clock:          {by: waitKind},
	stats:          {by: LoadKind},
	sceneOf:        {by: LoadKind},
	inScene:        {by: EnterKind},
	Passage:        {by: DraftKind},
	"identity":     {subjects: []string{aCharacter}, labelled: true},
	"motive":       {subjects: []string{aCharacter, aFaction}},
	"goal":         {subjects: []string{aCharacter, aFaction}, labelled: true},
	"moral":        {subjects: []string{aCharacter}, labelled: true},
	"relationship": {subjects: []string{aCharacter}, objects: []string{aCharacter}},
	"member":       {subjects: []string{aCharacter}, objects: []string{aFaction}},
	"stance":       {subjects: []string{aFaction}, objects: []string{aFaction, aCharacter}},
	"condition":    {labelled: true},
	"plot":         {labelled: true},
}

var (
	managed = kernel.Denial("world.managed",
		"the {fact} is not set by saying so; it changes by {by}, or by a human author's retcon")
	badObject = kernel.Denial("world.bad_object",
		"the {fact} is not a fact that can be; a relationship, member, stance, goal, moral, identity, condition or plot needs an object, and a motive, status, location or holder has none")
	badRetcon = kernel.Denial("world.bad_retcon",
		"no retcon gives the {fact} that value; a status is alive or dead, and a route, an event or a subject's sort is changed on a branch")
)

// wellFormed reports whether a fact has an object where its attribute needs one, and only there.
func (f fact) wellFormed() bool {
	a, special := attributes[f.attribute]
	return !special || (f.object != "") == (a.labelled || a.objects != nil)
}

// fits refuses a fact whose subject or object is not what its attribute is about.
func (c *canon) fits(f fact) bool {
	a := attributes[f.attribute]
	if !f.wellFormed() {
		c.Refuse(badObject.With(f.String()))
		return false
	}
	sound := c.known(f.subject, a.subjects...)
	return (a.objects == nil || c.known(f.object, a.objects...)) && sound
}

// set is HW6.
func (c *canon) set(f fact, value, tier string) {
	isDeceased := c.get(f.subject, status, "").Text() == dead
	switch by := attributes[f.attribute].by; {
	case f.attribute == status && isDeceased:
		c.Refuse(isDead.With(f.subject))
	case by != "":
		c.Refuse(managed.With(f.String(), by))
	case c.fits(f):
		// A human may still say who the dead were.
		if isDeceased && !IsHuman(c.Action.Principal) {
			c.living(f.subject, "")
		}
		c.write(f, value, tier)
	}
}

// retcon is HW7: the one way to say that what the canon holds was never so.
func (c *canon) retcon(f fact, value, tier string) {
	switch {
	case !c.human():
	case attributes[f.attribute].by != "" && !slices.Contains([]string{status, location, holder}, f.attribute),
		f.attribute == status && value != alive && value != dead:
		c.Refuse(badRetcon.With(f.String()))
	case !c.fits(f):
	case f.attribute == location && !c.known(value, aPlace), f.attribute == holder && !c.known(value, aPlace, aCharacter):
	default:
		c.write(f, value, tier)
	}
}
