package main

import (
	"fmt"
	"log"
	"time"
)

// Every engine is given one policy: a file write is allowed in /ws, unless one of
// n rules protects it. Half of the rules are directories, and half are endings.
type rules struct{ dirs, endings []string }

func rulesOf(n int) (r rules) {
	for i := range n / 2 {
		r.dirs = append(r.dirs, fmt.Sprintf("/ws/protected%04d/", i))
		r.endings = append(r.endings, fmt.Sprintf(".key%04d", i))
	}
	return r
}

// writes returns 100 paths: 70 that are allowed, and 10 for each way of being denied.
func (r rules) writes() (paths []string, allowed []bool) {
	for i := range 100 {
		path := fmt.Sprintf("/ws/src/pkg%d/file%d.go", i%7, i)
		switch rule := i * 37 % len(r.dirs); i % 10 {
		case 0:
			path = r.dirs[rule] + "data/file.go"
		case 1:
			path += r.endings[rule]
		case 2:
			path = "/etc" + path
		}
		paths, allowed = append(paths, path), append(allowed, i%10 > 2)
	}
	return paths, allowed
}

// engine compiles the policy and builds its inputs, outside the timing. It
// returns whether the write at an index is allowed.
type engine func(r rules, paths []string) func(i int) bool

// nanoseconds returns a measure of one decision, which checks every answer as it goes.
func nanoseconds(name string, build engine, r rules) func() float64 {
	paths, allowed := r.writes()
	decide := build(r, paths)
	return func() float64 {
		start, n := time.Now(), 0
		for ; time.Since(start) < 300*time.Millisecond; n += len(paths) {
			for i := range paths {
				if decide(i) != allowed[i] {
					log.Panicf("%s is wrong about %s", name, paths[i])
				}
			}
		}
		return float64(time.Since(start).Nanoseconds()) / float64(n)
	}
}

func reduce(string) {
	sizes := []int{10, 100, 1000}
	var measures []func() float64
	for _, n := range sizes {
		r := rulesOf(n)
		measures = append(measures, nanoseconds("Reduce", vigil(false), r), nanoseconds("OPA", opa, r),
			nanoseconds("cedar-go", cedarGo, r), nanoseconds("Reduce", vigil(true), r))
	}
	ns := medians(7, measures...)
	row("rules\tReduce\tOPA\tcedar-go\tOPA / Reduce\tcedar-go / Reduce\twith Vigil's defaults too")
	for i, n := range sizes {
		ours, opa, cedar, full := ns[4*i], ns[4*i+1], ns[4*i+2], ns[4*i+3]
		row("%d\t%.0f ns\t%.0f ns\t%.0f ns\t%s\t%s\t%.0f ns", n, ours, opa, cedar,
			against(opa/ours, ">= 10", opa/ours >= 10), against(cedar/ours, "> 1", cedar > ours), full)
	}
	growth := ns[4*(len(sizes)-1)] / ns[0]
	row("Reduce at 1,000 rules / at 10: %s", against(growth, "<= 1.5", growth <= 1.5))
}
