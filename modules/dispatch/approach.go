package dispatch

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

var approachShape = kernel.Record(
	kernel.Required("kind", kernel.OneOf("precision", "non_precision", "circling")),
	kernel.Optional("runway", code),
	kernel.Required("height", length),
	kernel.Required("visibility", length),
	kernel.Optional("alternate", minimaShape(length)),
	kernel.Optional("not_alternate", kernel.Flag),
)

func minimaShape(each kernel.Shape) kernel.Shape {
	return kernel.Record(kernel.Required("ceiling", each), kernel.Required("visibility", each))
}

// vetApproaches keeps a straight-in approach from serving every runway, or none, by a slip (DF1).
func vetApproaches(airports kernel.Value) *kernel.Fault {
	for id, airport := range airports.Entries() {
		for name, a := range airport.Get("approaches").Entries() {
			switch strip := a.Get("runway"); {
			case !strip.Exists() && a.Get("kind").Text() != "circling":
				return kernel.Faultf("is a straight-in approach, and needs its runway").In("airports", id, "approaches", name)
			case strip.Exists() && !airport.Get("runways").Get(strip.Text()).Exists():
				return kernel.Faultf("is not one of the airport's runways").In("airports", id, "approaches", name, "runway")
			}
		}
	}
	return nil
}

// minima are a ceiling and a visibility: those that a rule asks for, or those that the weather gives.
type minima struct{ ceiling, visibility int64 }

func readMinima(v kernel.Value) minima {
	return minima{v.Get("ceiling").Int(), v.Get("visibility").Int()}
}

func (m minima) plus(o minima) minima {
	return minima{m.ceiling + o.ceiling, m.visibility + o.visibility}
}

func (m minima) atLeast(o minima) minima {
	return minima{max(m.ceiling, o.ceiling), max(m.visibility, o.visibility)}
}

func (m minima) atMost(o minima) minima {
	return minima{min(m.ceiling, o.ceiling), min(m.visibility, o.visibility)}
}

func (m minima) metBy(weather minima) bool {
	return m.ceiling <= weather.ceiling && m.visibility <= weather.visibility
}

// approach is an instrument approach, with the minima that apply to it.
type approach struct {
	minima
	name  string
	entry kernel.Value
}

func (a approach) circles() bool { return a.entry.Get("kind").Text() == "circling" }

func approachesOf(airport kernel.Value) (all []approach) {
	for name, v := range airport.Get("approaches").Entries() {
		all = append(all, approach{minima{v.Get("height").Int(), v.Get("visibility").Int()}, name, v})
	}
	return all
}

// approaches are those that a stop may use. Wind and distance are judged for its runway alone, so no other's count (DF3).
func (s stop) approaches() []approach {
	named := s.args.Get("approach")
	return slices.DeleteFunc(approachesOf(s.airport), func(a approach) bool {
		strip := a.entry.Get("runway")
		return strip.Exists() && strip.Text() != s.strip || named.Exists() && named.Text() != a.name ||
			s.isAlternate() && a.entry.Get("not_alternate").Bool()
	})
}

// lowestOf returns the least height and the least visibility of one or more approaches.
func lowestOf(approaches []approach) minima {
	least := approaches[0].minima
	for _, a := range approaches[1:] {
		least = least.atMost(a.minima)
	}
	return least
}

// chooseApproach derives each one's minima, and returns the lowest that the weather meets, or else the lowest.
func chooseApproach(approaches []approach, weather minima, derive func(approach) minima) approach {
	for i, a := range approaches {
		approaches[i].minima = derive(a)
	}
	slices.SortFunc(approaches, func(a, b approach) int {
		return cmp.Or(cmp.Compare(a.ceiling, b.ceiling), cmp.Compare(a.visibility, b.visibility), cmp.Compare(a.name, b.name))
	})
	return approaches[max(0, slices.IndexFunc(approaches, func(a approach) bool { return a.metBy(weather) }))]
}
