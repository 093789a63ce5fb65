package chronicle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// Each fault of a file has its place as the param at (HM3).
var (
	dangling = kernel.Denial("module.dangling",
		"{at}: neither the file nor the canon has a {sort} named {name}; check its spelling, or add it")
	givenTwice = kernel.Denial("module.duplicate",
		"{at}: {what} is given twice; keep one")
	alreadyCanon = kernel.Denial("module.taken",
		"{at}: the canon already has the {sort} {name}; refer to that one, or give this one another name")
	badFact = kernel.Denial("module.bad_fact",
		"{at}: the {fact} cannot be listed under facts; it has a key of its own, or its object is missing or not wanted")
	longFact = kernel.Denial("module.too_long",
		"{at}: the {fact} is longer than {limit} bytes; shorten it, or split it")
	freeFact = kernel.Denial("module.too_free",
		"{at}: the {fact} cannot have the tier {tier}; the freest that it may have is {floor}")
)

// Review returns the faults that module.load would find in a file, as of an Event. It also takes
// a file from which the values that do not fit their Shape have been dropped or left empty.
func Review(state kernel.View, until int64, file kernel.Value) []kernel.Verdict {
	m := readModule(state.Get(kernel.PolicyKey))
	return m.review(&canon{tiers: m.tiers, branch: Playing(state), until: until}, file).faults
}

// spot is a place in a file.
type spot string

func (s spot) key(name string) spot { return s + "." + spot(name) }

func (s spot) item(i int) spot { return s.key(strconv.Itoa(i)) }

type statement struct {
	fact
	value kernel.Value
	tier  string
}

// review is the reading of one file. It only reads the canon, so that nothing is claimed for a file with a fault.
type review struct {
	module
	canon      *canon
	statements []statement
	stated     map[fact]kernel.Value
	faults     []kernel.Verdict
}

func (m module) review(c *canon, file kernel.Value) *review {
	r := &review{module: m, canon: c, stated: map[fact]kernel.Value{}}
	r.subjects(file)
	for i, way := range file.Get("routes").Items() {
		r.route(spot("routes").item(i), way)
	}
	for i, entry := range file.Get("facts").Items() {
		r.fact(spot("facts").item(i), entry)
	}
	for i, sheet := range file.Get("sheets").Items() {
		at, name := spot("sheets").item(i), sheet.Get("name").Text()
		r.refer(at.key("name"), name, aCharacter, aCreature)
		r.state(at.key(stats), fact{name, stats, ""}, sheet.Get(stats), "")
	}
	if file.Get("party").Exists() || file.Get("start").Exists() || file.Get("scenes").Len() > 0 {
		r.adventure(file)
	}
	return r
}

func (r *review) fail(code *kernel.Code, at spot, params ...any) {
	r.faults = append(r.faults, code.With(append([]any{string(at)}, params...)...))
}

// coming returns the value that a fact with no object will have, if the file is loaded.
func (r *review) coming(subject, attribute string) kernel.Value {
	if value, ok := r.stated[fact{subject, attribute, ""}]; ok {
		return value
	}
	return r.canon.get(subject, attribute, "")
}

func (r *review) state(at spot, f fact, x any, tier string) {
	if _, twice := r.stated[f]; twice {
		r.fail(givenTwice, at, f.String())
		return
	}
	value := kernel.Of(x)
	r.stated[f], r.statements = value, append(r.statements, statement{f, value, tier})
	if value.Size() > laws.MaxFactSize {
		r.fail(longFact, at, f.String(), laws.MaxFactSize)
	}
	if floor := r.floor(f.attribute); tier != "" && stricter(tier, floor) != tier {
		r.fail(freeFact, at.key("tier"), f.String(), tier, floor)
	}
}

func (r *review) refer(at spot, name string, sorts ...string) bool {
	is := r.coming(name, sortOf).Text()
	if is != "" && (sorts == nil || slices.Contains(sorts, is)) {
		return true
	}
	r.fail(dangling, at, append(sorts, "subject")[0], name)
	return false
}

// subjects is HM4. All are named before any is described, so the order of a file does not matter.
func (r *review) subjects(file kernel.Value) {
	type subject struct {
		at    spot
		sort  string
		entry kernel.Value
		isNew bool
	}
	var all []subject
	for _, sort := range []string{aPlace, aFaction, aCharacter, anItem, aCreature} {
		for i, entry := range file.Get(sort + "s").Items() {
			s, name := subject{at: spot(sort + "s").item(i), sort: sort, entry: entry}, entry.Get("name").Text()
			switch is := r.canon.get(name, sortOf, ""); {
			case is.Exists():
				r.fail(alreadyCanon, s.at.key("name"), is, name)
			case r.coming(name, sortOf).Exists():
				r.fail(givenTwice, s.at.key("name"), name)
			default:
				s.isNew = true
				r.state(s.at.key("name"), fact{name, sortOf, ""}, sort, "")
			}
			all = append(all, s)
		}
	}
	for _, s := range all {
		r.situate(s.at.key("at"), s.sort, s.entry, s.isNew)
		r.describe(s.at, s.entry)
	}
}

func (r *review) situate(at spot, sort string, entry kernel.Value, isNew bool) {
	name, where := entry.Get("name").Text(), entry.Get("at").Text()
	switch sort {
	case aCharacter:
		life := alive
		if entry.Get("dead").Bool() {
			life = dead
		}
		if r.refer(at, where, aPlace); isNew {
			r.state(at, fact{name, status, ""}, life, "")
			r.state(at, fact{name, location, ""}, where, "")
		}
	case anItem:
		if r.refer(at, where, aPlace, aCharacter); isNew {
			r.state(at, fact{name, holder, ""}, where, "")
		}
	}
}

func (r *review) describe(at spot, entry kernel.Value) {
	name := entry.Get("name").Text()
	for _, key := range []string{"detail", "motive", stats} {
		if value := entry.Get(key); value.Exists() {
			r.state(at.key(key), fact{name, key, ""}, value, "")
		}
	}
	for _, key := range []string{"identity", "goals", "morals", "relationships", "member", "stances", "conditions"} {
		attribute := strings.TrimSuffix(key, "s")
		for object, text := range entry.Get(key).Entries() {
			at := at.key(key).key(object)
			if sorts := attributes[attribute].objects; sorts != nil {
				r.refer(at, object, sorts...)
			}
			r.state(at, fact{name, attribute, object}, text, "")
		}
	}
}

// route is the first step of HM5.
func (r *review) route(at spot, way kernel.Value) {
	r.refer(at.key("from"), way.Get("from").Text(), aPlace)
	r.refer(at.key("to"), way.Get("to").Text(), aPlace)
	facts, value := routesOf(way)
	for _, f := range facts {
		r.state(at, f, value, way.Get("tier").Text())
	}
}

// fact is the second.
func (r *review) fact(at spot, entry kernel.Value) {
	f := factOf(entry)
	a := attributes[f.attribute]
	if a.by != "" || !f.wellFormed() {
		r.fail(badFact, at.key("attribute"), f.String())
		return
	}
	r.refer(at.key("subject"), f.subject, a.subjects...)
	if a.objects != nil {
		r.refer(at.key("object"), f.object, a.objects...)
	}
	r.state(at, f, entry.Get("value"), entry.Get("tier").Text())
}
