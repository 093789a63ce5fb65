package main

import (
	"fmt"
	"log"
	"slices"
	"time"
)

var ruleCounts = []int{10, 100, 1000, 10_000}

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
		for time.Since(start) < scaled(200*time.Millisecond) {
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
		ns := medians(rounds(3), measures...)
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
		measures = append(measures, vigil(false).nanoseconds(r), vigil(true).nanoseconds(r))
		for _, peer := range peers {
			name, measure := fastest(peer.forms, r)
			measures, forms = append(measures, measure), append(forms, name)
		}
	}
	var ours []float64
	row("rules\tReduce\twith Vigil's lists too\tOPA\tcedar-go\tcel-go")
	for ns := range slices.Chunk(medians(rounds(7), measures...), 2+len(peers)) {
		line := fmt.Sprintf("%d\t%.0f ns\t%.0f ns", ruleCounts[len(ours)], ns[0], ns[1])
		for i, theirs := range ns[2:] {
			line += fmt.Sprintf("\t%.0f ns, %.2fx (%s)", theirs, theirs/ns[0], forms[len(ours)*len(peers)+i])
		}
		row("%s", line)
		ours = append(ours, ns[0])
	}
	growth := slices.Max(ours) / slices.Min(ours)
	row("Reduce, slowest size / fastest: %s", against(growth, "<= 1.5", growth <= 1.5))
}
