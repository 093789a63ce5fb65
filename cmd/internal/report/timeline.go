package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
)

const (
	// keptActors bounds memory when callers invent actors. The quieter half is then forgotten.
	keptActors = 4096
	// The timeline has the busiest actors, and fills up with those that were refused most.
	busiestLanes = 8
	maxLanes     = 16
	// suggestedActors are offered by the filter, which takes any name.
	suggestedActors = 500
)

// timeline counts decisions by time and actor.
type timeline struct {
	everyone activity
	actors   map[string]*activity
	forgot   bool
}

type activity struct {
	name    string
	decided counts
	series[counts]
}

func (t *timeline) add(r *row, a axis) {
	actor := t.actors[r.actor]
	if actor == nil {
		if t.actors == nil {
			t.actors = map[string]*activity{}
		} else if len(t.actors) == keptActors {
			for _, quiet := range t.ranked()[keptActors/2:] {
				delete(t.actors, quiet.name)
			}
			t.forgot = true
		}
		actor = &activity{name: strings.Clone(r.actor)}
		t.actors[actor.name] = actor
	}
	var one counts
	one[r.decision] = 1
	for _, to := range []*activity{actor, &t.everyone} {
		to.decided[r.decision]++
		to.add(a, a.last, one)
	}
}

// ranked returns the actors, the busiest first.
func (t *timeline) ranked() []*activity {
	return slices.SortedFunc(maps.Values(t.actors), func(a, b *activity) int {
		return cmp.Or(cmp.Compare(b.decided.total(), a.decided.total()), strings.Compare(a.name, b.name))
	})
}

// lanes returns the actors that get a lane, and the sum of the rest.
func (t *timeline) lanes(a axis) (actors []*activity, others *activity) {
	actors = t.ranked()
	if len(actors) > maxLanes {
		slices.SortStableFunc(actors[busiestLanes:], func(a, b *activity) int { return cmp.Compare(b.decided.refused(), a.decided.refused()) })
		actors = actors[:maxLanes]
	}
	// By subtraction, so that it has the forgotten too.
	var listed [maxColumns]counts
	for _, actor := range actors {
		for _, b := range actor.fit(a) {
			listed[a.column(b.at)] = listed[a.column(b.at)].plus(b.value)
		}
	}
	others = new(activity)
	for _, b := range t.everyone.fit(a) {
		for d, n := range listed[a.column(b.at)] {
			b.value[d] -= n
		}
		others.decided = others.decided.plus(b.value)
		others.add(a, b.at, b.value)
	}
	return actors, others
}

type timelineView struct {
	Lanes  []lane
	Note   string
	Actors []string
}

type lane struct {
	Name string
	// Filter is empty unless the lane is one actor's.
	Filter string
	Tracks []track
	// Counts has, for each column with Events, its number and its counts.
	Counts string
}

type track struct {
	Total cell
	Path  string
}

func (t *timeline) view(a axis) (v timelineView) {
	actors, others := t.lanes(a)
	v.Note = fmt.Sprintf("Each column is %s. Bars grow with the square root of the count, so that a single Event shows; actors share one scale.", kernel.FormatDuration(a.width))
	if len(actors) > 1 {
		v.Lanes = append(v.Lanes, t.everyone.lane(a, "Everyone", tallest(a, &t.everyone)))
	}
	scale := tallest(a, actors...)
	for _, actor := range actors {
		v.Lanes = append(v.Lanes, actor.lane(a, actor.name, scale))
	}
	if others.decided.total() > 0 {
		name := count(int64(len(t.actors)-len(actors)), "other")
		v.Note += fmt.Sprintf(" These are the %d busiest actors, and the %d of the rest that were refused most. The others have a scale of their own, and the filter finds any of them.", busiestLanes, maxLanes-busiestLanes)
		if t.forgot {
			name = "All others"
			v.Note += " There were too many actors to remember, so an actor's early Events may be counted among the others."
		}
		v.Lanes = append(v.Lanes, others.lane(a, name, tallest(a, others)))
	}
	for _, actor := range t.ranked()[:min(len(t.actors), suggestedActors)] {
		v.Actors = append(v.Actors, actor.name)
	}
	return v
}

func tallest(a axis, all ...*activity) (most counts) {
	for _, actor := range all {
		for _, b := range actor.fit(a) {
			for d, n := range b.value {
				most[d] = max(most[d], n)
			}
		}
	}
	return most
}

// lane draws three tracks, one above the other, so that a decision is told by its place as well as its colour.
func (y *activity) lane(a axis, name string, scale counts) lane {
	const height, gap, least = 12, 2, 3
	l := lane{Name: name}
	for i, total := range y.decided.cells(y.name) {
		d := shownOrder[i]
		var path strings.Builder
		for _, b := range y.fit(a) {
			if n := b.value[d]; n > 0 {
				h := max(height*math.Sqrt(float64(n)/float64(scale[d])), least)
				fmt.Fprintf(&path, "M%d.08 %dv-%.1fh.84v%.1fz", a.column(b.at), (i+1)*(height+gap), h, h)
			}
		}
		// No filter picks out the others.
		if y.name == "" || y.decided[d] == 0 {
			total.Href = ""
		}
		l.Tracks = append(l.Tracks, track{total, path.String()})
	}
	if y.name != "" {
		l.Filter = filter("actor", y.name)
	}
	var columns []string
	for _, b := range y.fit(a) {
		columns = append(columns, fmt.Sprintf("[%d,%d,%d,%d]", a.column(b.at), b.value[0], b.value[1], b.value[2]))
	}
	l.Counts = "[" + strings.Join(columns, ",") + "]"
	return l
}
