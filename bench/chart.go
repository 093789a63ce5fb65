package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// The chart has no background, and each colour can be read on white and on black.
const (
	ink                    = "#737b85"
	blue                   = "#2b7de9"
	panelWidth, plotHeight = 300, 170
	plotLeft, plotTop      = 56, 40
	plotWidth              = 160 // which leaves room for the lines' names
)

var peerColours = []string{"#c2691d", "#2a9160", "#a366d6"}

type line struct {
	name, colour string
	x, y         []float64
}

// axis places a value between 0 and 1. Its first and last ticks are its ends.
type axis struct {
	ticks []float64
	scale func(float64) float64
	label func(float64) string
}

func (a axis) place(v float64) float64 {
	low, high := a.scale(a.ticks[0]), a.scale(a.ticks[len(a.ticks)-1])
	return (a.scale(v) - low) / (high - low)
}

func logarithmic(values []float64, label func(float64) string) axis {
	a := axis{scale: math.Log10, label: label}
	for power := math.Floor(math.Log10(slices.Min(values))); len(a.ticks) < 2 || slices.Max(a.ticks) < slices.Max(values); power++ {
		a.ticks = append(a.ticks, math.Pow(10, power))
	}
	return a
}

// fromZero has at most five round steps.
func fromZero(most float64, label func(float64) string) axis {
	step := math.Pow(10, math.Floor(math.Log10(most/5)))
	for _, factor := range []float64{2, 2.5, 2} {
		if most > 5*step {
			step *= factor
		}
	}
	a := axis{ticks: []float64{0}, scale: func(v float64) float64 { return v }, label: label}
	for slices.Max(a.ticks) < most {
		a.ticks = append(a.ticks, step*float64(len(a.ticks)))
	}
	return a
}

func microseconds(ns float64) string {
	if ns < 1000 {
		return fmt.Sprint(ns / 1000)
	}
	return grouped(ns / 1000)
}

func heights(lines []line) (all []float64) {
	for _, l := range lines {
		all = append(all, l.y...)
	}
	return all
}

// chart draws this run's figures: Reduce beside its peers, and the rate and memory of each hold.
func chart() []byte {
	var times, rates, memory []line
	for i, name := range engineNames() {
		times = append(times, line{name, append([]string{blue}, peerColours...)[i], nil, decisionTimes[i]})
		for _, n := range ruleCounts {
			times[i].x = append(times[i].x, float64(n))
		}
	}
	for _, side := range []struct {
		line
		trace
	}{{line{name: "Propose", colour: blue}, held.ours}, {line{name: "bare Pebble", colour: ink}, held.bare}} {
		rate, own := side.line, side.line
		const span = 5 // samples to a point
		for i := span; i < len(side.trace); i += span {
			part, at := side.trace[i-span:i+1], float64(i)/samplesInHold
			rate.x, rate.y = append(rate.x, at), append(rate.y, part.rate())
			own.x, own.y = append(own.x, at), append(own.y, median(part.memory()))
		}
		rates, memory = append(rates, rate), append(memory, own)
	}
	elapsed := axis{[]float64{0, 0.5, 1}, func(v float64) float64 { return v }, func(v float64) string {
		if d := time.Duration(v * float64(holdLength())); d >= time.Minute {
			return fmt.Sprintf("%.3g min", d.Minutes())
		}
		return fmt.Sprintf("%.3g s", v*holdLength().Seconds())
	}}

	svg := new(bytes.Buffer)
	fmt.Fprintf(svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="system-ui, sans-serif" font-size="12" fill=%q>`+"\n",
		3*panelWidth, plotTop+plotHeight+30, ink)
	fmt.Fprintln(svg, "<title>The time of a decision by the number of rules, and the rate and memory of 64 durable callers</title>")
	panel(svg, 0, "µs a decision, by number of rules", times, logarithmic(times[0].x, grouped),
		logarithmic(heights(times), microseconds))
	panel(svg, 1, "Synced writes a second, 64 callers", rates, elapsed,
		fromZero(slices.Max(heights(rates)), grouped))
	panel(svg, 2, "MB of memory meanwhile", memory, elapsed, fromZero(slices.Max(heights(memory)), grouped))
	fmt.Fprintln(svg, "</svg>")
	return svg.Bytes()
}

func panel(svg *bytes.Buffer, position int, title string, lines []line, x, y axis) {
	across := func(v float64) float64 { return plotWidth * x.place(v) }
	down := func(v float64) float64 { return plotHeight * (1 - y.place(v)) }
	fmt.Fprintf(svg, `<g transform="translate(%d %d)">`+"\n", position*panelWidth+plotLeft, plotTop)
	fmt.Fprintf(svg, `<text x="-44" y="-20" font-size="13" font-weight="600">%s</text>`+"\n", title)
	for _, v := range y.ticks {
		fmt.Fprintf(svg, `<path d="M0 %.1fh%d" stroke=%q opacity=".25"/><text x="-6" y="%.1[1]f" dy="4" text-anchor="end">%[4]s</text>`+"\n", down(v), plotWidth, ink, y.label(v))
	}
	for _, v := range x.ticks {
		fmt.Fprintf(svg, `<text x="%.1f" y="%d" text-anchor="middle">%s</text>`+"\n", across(v), plotHeight+20, x.label(v))
	}
	// Each line is named at its end, from the top down, so that no name covers another.
	last := func(l line) float64 { return down(l.y[len(l.y)-1]) }
	free := 0.0
	for _, l := range slices.SortedFunc(slices.Values(lines), func(a, b line) int { return cmp.Compare(last(a), last(b)) }) {
		fmt.Fprintf(svg, `<polyline fill="none" stroke=%q stroke-width="2" stroke-linejoin="round" points="`, l.colour)
		for i := range l.x {
			fmt.Fprintf(svg, "%.1f,%.1f ", across(l.x[i]), down(l.y[i]))
		}
		at := max(last(l), free)
		fmt.Fprintf(svg, `"/><text x="%d" y="%.1f" dy="4" fill=%q>%s</text>`+"\n", plotWidth+6, at, l.colour, l.name)
		free = at + 13
	}
	fmt.Fprintln(svg, "</g>")
}
