package report

import (
	"fmt"
	"time"

	"github.com/agentvector/agentvector/kernel"
)

const (
	maxColumns = 180
	maxTicks   = 8
)

// Each width divides the next, so that buckets merge whole. After the last they double.
var widths = []int64{
	1, 2, 10, 20, 100, 200, kernel.Second, 2 * kernel.Second, 10 * kernel.Second, 30 * kernel.Second,
	kernel.Minute, 2 * kernel.Minute, 10 * kernel.Minute, 30 * kernel.Minute, kernel.Hour, 2 * kernel.Hour, 6 * kernel.Hour, 12 * kernel.Hour, kernel.Day,
}

// axis is the time of the Events so far, in columns that widen as it grows.
type axis struct{ first, last, width int64 }

func (a *axis) reach(now int64) {
	if a.last = now; a.width == 0 {
		a.first, a.width = now, 1
	}
	for a.columns() > maxColumns {
		a.width = wider(a.width)
	}
}

func wider(width int64) int64 {
	for _, w := range widths {
		if w > width {
			return w
		}
	}
	return 2 * width
}

func (a axis) column(t int64) int64 { return t/a.width - a.first/a.width }

func (a axis) columns() int64 { return a.column(a.last) + 1 }

func (a axis) start() int64 { return a.first / a.width * a.width }

type stretch struct{ X, Width string }

// from returns the part of the axis that begins with a time's column.
func (a axis) from(t int64) *stretch {
	x := 100 * float64(a.column(t)) / float64(a.columns())
	return &stretch{fmt.Sprintf("%.2f%%", x), fmt.Sprintf("%.2f%%", 100-x)}
}

type tick struct{ X, Label string }

// ticks are at round times.
func (a axis) ticks() (ticks []tick) {
	span, step := a.columns()*a.width, a.width
	for span/step > maxTicks {
		// Between 2 and 10 of a unit there is 5.
		if next := wider(step); next == 5*step && span/(next/2) <= maxTicks {
			step = next / 2
		} else {
			step = next
		}
	}
	for t := (a.start() + step - 1) / step * step; t < a.start()+span; t += step {
		layout := "15:04"
		switch {
		case step >= 32*kernel.Day:
			layout = time.DateOnly
		case t%kernel.Day == 0:
			layout = "Jan 2"
		case step < kernel.Second:
			layout = "15:04:05.000"
		case step < kernel.Minute:
			layout = time.TimeOnly
		}
		// A label begins at its tick, so one at the very end would be cut off.
		if share := float64(t-a.start()) / float64(span); share < 0.93 {
			ticks = append(ticks, tick{fmt.Sprintf("%.2f%%", 100*share), time.UnixMilli(t).UTC().Format(layout)})
		}
	}
	return ticks
}

// merger is what a column holds. Plus takes in what came later.
type merger[T any] interface{ plus(later T) T }

// series holds a T for each column that has one.
type series[T merger[T]] struct {
	width   int64
	buckets []bucket[T] // in order
}

type bucket[T any] struct {
	at    int64 // any time in it
	value T
}

// add takes a time that is no earlier than the last.
func (s *series[T]) add(a axis, at int64, value T) {
	s.fit(a)
	if n := len(s.buckets) - 1; n >= 0 && s.buckets[n].at/a.width == at/a.width {
		s.buckets[n].value = s.buckets[n].value.plus(value)
	} else {
		s.buckets = append(s.buckets, bucket[T]{at, value})
	}
}

// fit merges the buckets that have come to share a column, and returns them all.
func (s *series[T]) fit(a axis) []bucket[T] {
	if s.width != a.width {
		old := s.buckets
		s.width, s.buckets = a.width, old[:0]
		for _, b := range old {
			s.add(a, b.at, b.value)
		}
	}
	return s.buckets
}
