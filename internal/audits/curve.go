package audits

import (
	"cmp"
	"slices"

	"github.com/agentvector/agentvector/kernel"
)

// keptStretches bounds a curve, at four points each.
const keptStretches = 1024

// curve keeps the shape of any number of points. Of each stretch it keeps those
// furthest in the four directions, so thinning never lowers a peak.
type curve struct {
	stretches []stretch
	doublings int // each stretch stands for 1 << doublings points
	seen      int64
	part      int64
}

type stretch [4]sample

type sample struct {
	kernel.FigurePoint
	order, part int64
}

func (s stretch) plus(later stretch) stretch {
	for i, further := range [...]bool{later[0].X < s[0].X, later[1].X >= s[1].X, later[2].Y < s[2].Y, later[3].Y > s[3].Y} {
		if further {
			s[i] = later[i]
		}
	}
	return s
}

// lift keeps the next point from being joined to the last.
func (c *curve) lift() { c.part++ }

func (c *curve) add(x, y int64) {
	if c.seen>>c.doublings == keptStretches {
		for i := range keptStretches / 2 {
			c.stretches[i] = c.stretches[2*i].plus(c.stretches[2*i+1])
		}
		c.stretches, c.doublings = c.stretches[:keptStretches/2], c.doublings+1
	}
	p := sample{kernel.FigurePoint{X: x, Y: y}, c.seen, c.part}
	if one, i := (stretch{p, p, p, p}), int(c.seen>>c.doublings); i == len(c.stretches) {
		c.stretches = append(c.stretches, one)
	} else {
		c.stretches[i] = c.stretches[i].plus(one)
	}
	c.seen++
}

func (c *curve) parts() (parts [][]kernel.FigurePoint) {
	last := sample{order: -1, part: -1}
	for _, s := range c.stretches {
		slices.SortFunc(s[:], func(a, b sample) int { return cmp.Compare(a.order, b.order) })
		for _, p := range s {
			if p.part != last.part {
				parts = append(parts, nil)
			}
			if p.order != last.order {
				parts[len(parts)-1] = append(parts[len(parts)-1], p.FigurePoint)
			}
			last = p
		}
	}
	return parts
}
