package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"time"
)

var ruleCounts = []int{10, 100, 1000, 10_000}

// decisionTimes is this run's nanoseconds, by engine and then by size, for the chart.
var decisionTimes [][]float64

func engineNames() []string {
	names := []string{"Reduce"}
	for _, peer := range peers {
		names = append(names, peer.name)
	}
	return names
}

// asker compiles the rules, and returns what asks every question once, and checks each answer.
func (f form) asker(r rules) (ask func() (asked int)) {
	questions, prepare := r.questions(), f.compile(r)
	allowed := make([]func() bool, len(questions))
	for i, q := range questions {
		allowed[i] = prepare(q.path)
	}
	return func() int {
		for i, q := range questions {
			if allowed[i]() != q.allowed {
				log.Panicf("the form %s is wrong about %s", f.name, q.path)
			}
		}
		return len(questions)
	}
}

// nanoseconds returns a measure of one decision.
func (f form) nanoseconds(r rules) func() float64 {
	ask := f.asker(r)
	ask() // fills the engine's caches
	return func() float64 {
		start, n := time.Now(), 0
		for time.Since(start) < unlessShort(200*time.Millisecond, 40*time.Millisecond) {
			n += ask()
		}
		return float64(time.Since(start).Nanoseconds()) / float64(n)
	}
}

// fastest tries each form, and returns the name and the measure of the best.
func fastest(forms []form, r rules) (string, func() float64) {
	var measures []func() float64
	for _, f := range forms {
		measures = append(measures, f.nanoseconds(r))
	}
	best := 0
	if len(forms) > 1 {
		ns := medians(unlessShort(3, 1), measures...)
		best = slices.Index(ns, slices.Min(ns))
	}
	return forms[best].name, measures[best]
}

func reduce(string) {
	var (
		measures []func() float64
		forms    []string
	)
	for _, n := range ruleCounts {
		r := rulesOf(n)
		measures = append(measures, vigil(true).nanoseconds(r), vigil(false).nanoseconds(r))
		for _, peer := range peers {
			name, measure := fastest(peer.forms, r)
			measures, forms = append(measures, measure), append(forms, name)
		}
	}
	decisionTimes = make([][]float64, 1+len(peers))
	leads := make([][]float64, len(peers))
	row("rules\t%s\tReduce with Vigil's lists too", strings.Join(engineNames(), "\t"))
	for size, ns := range slices.Collect(slices.Chunk(medians(unlessShort(7, 3), measures...), 2+len(peers))) {
		full, ours, theirs := ns[0], ns[1], ns[2:]
		decisionTimes[0] = append(decisionTimes[0], ours)
		line := fmt.Sprintf("%s\t%.2f µs", grouped(float64(ruleCounts[size])), ours/1000)
		for i, t := range theirs {
			decisionTimes[1+i], leads[i] = append(decisionTimes[1+i], t), append(leads[i], t/ours)
			line += fmt.Sprintf("\t%.2f µs, %.2f× (%s)", t/1000, t/ours, forms[size*len(peers)+i])
		}
		row("%s\t%.2f µs", line, full/1000)
	}

	least, most := slices.Min(decisionTimes[0]), slices.Max(decisionTimes[0])
	met := most/least <= 1.5
	var worst []string
	for i, peer := range peers {
		lead := slices.Min(leads[i])
		met, worst = met && lead > peer.lead, append(worst, fmt.Sprintf("%.2f× %s", lead, peer.name))
	}
	reduceRow.set(met, "%.2f to %.2f µs; at the worst size for each, %s; flat within %.2f×", least/1000, most/1000, strings.Join(worst, ", "), most/least)
}
