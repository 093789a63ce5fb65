// Package chronicle holds ChronicleLaw's modules, which keep a story's world
// consistent and its authorship on record. docs/spec has their clauses.
package chronicle

import "github.com/agentvector/agentvector/kernel"

// Name is the Domain Law's, and the first part of every key that its modules write.
const Name = "chronicle"

// Author is the role of a human author. A Steward is one too.
const Author = "author"

// The tiers of authorship, from the strictest. Each is a class of the Persistence Law.
const (
	HumanOnly    = "human"
	ratifiedTier = "ratified"
	freeTier     = "free"
)

// The sorts of subject.
const (
	aCharacter = "character"
	aPlace     = "place"
	aFaction   = "faction"
	anItem     = "item"
)

// The attributes that have rules of their own (HW3).
const (
	sortOf   = "sort"
	status   = "status"
	location = "location"
	holder   = "holder"
	route    = "route"
	event    = "event"
	clock    = "clock"
)

// The values of status.
const (
	alive = "alive"
	dead  = "dead"
)

var (
	title = kernel.Shape{Type: kernel.StringType, Form: kernel.TitleForm}
	prose = kernel.Shape{Type: kernel.StringType, Form: kernel.NormalForm}
	tier  = kernel.OneOf(freeTier, ratifiedTier, HumanOnly)
	// span is a length of the story's time, or a moment of it, counted from its beginning.
	span = kernel.Duration.Sized(0, kernel.MaxTime)
	cast = kernel.ListOf(title).Sized(1, 32)

	nameArg   = kernel.Required("name", title)
	tierArg   = kernel.Optional("tier", tier)
	reasonArg = kernel.Required("reason", prose)
)

// IsHuman reports whether a credential shows a human author. Nothing that an Action says can.
func IsHuman(p kernel.Principal) bool { return p.Has(Author) || p.Has(kernel.Steward) }
