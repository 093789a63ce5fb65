package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
)

// The zones stand one to a cell, in a square of 32 by 32. Lengths are in 10^-7 degrees, about a centimetre.
const (
	cells, cell  = 32, 20_000
	south, west  = 440_000_000, -1_000_000_000
	zoneHalfSide = 3_000
)

func vertex(north, east int) string {
	return fmt.Sprintf("{lat: %s, lon: %s}", kernel.FormatDecimal(int64(south+north), 7, 0), kernel.FormatDecimal(int64(west+east), 7, 0))
}

func square(north, east, half int) string {
	return fmt.Sprintf("[%s, %s, %s, %s]", vertex(north-half, east-half), vertex(north-half, east+half), vertex(north+half, east+half), vertex(north+half, east-half))
}

// zonesPolicy has a fence round the square, and n keep-out zones in it: squares and circles in turn.
func zonesPolicy(n int) string {
	var policy strings.Builder
	fmt.Fprintf(&policy, "domain: flight\nspatial:\n  maps:\n    fence:\n      field: {keep: in, polygon: %s}\n", square(cells*cell/2, cells*cell/2, cells*cell))
	for i, at := range rand.New(rand.NewPCG(1, 2)).Perm(cells * cells)[:n] {
		north, east := at/cells*cell+cell/2, at%cells*cell+cell/2
		if i%2 == 0 {
			fmt.Fprintf(&policy, "      z%d: {keep: out, polygon: %s}\n", i, square(north, east, zoneHalfSide))
		} else {
			fmt.Fprintf(&policy, "      z%d: {keep: out, circle: {center: %s, radius: 25 m}}\n", i, vertex(north, east))
		}
	}
	return policy.String()
}

// judging returns a measure of the mean time of judging some legs among n zones, and how many of them are denied.
func judging(n int, legs []kernel.Action) (measure func() float64, denied int) {
	k := must(agentvector.InMemory(agentvector.Policy{YAML: zonesPolicy(n)}, nil))
	state := must(kernel.NewState(domainlaws.Flight).Apply(must(k.State(ctx, kernel.PolicyKey))))
	check(k.Close())
	for _, a := range legs {
		if _, rejection := kernel.Reduce(state, a); rejection != nil {
			if denied++; rejection.Verdicts[0].Code != "spatial.keep_out" {
				log.Panic(rejection)
			}
		}
	}
	return func() float64 {
		start := time.Now()
		for _, a := range legs {
			_, _ = kernel.Reduce(state, a)
		}
		return float64(time.Since(start).Nanoseconds()) / float64(len(legs))
	}, denied
}

// zones judges legs alone, with flight.assess, so that a command's other checks do not hide the cost of the zones.
func zones(string) {
	random := rand.New(rand.NewPCG(3, 4))
	point := func(north, east int) kernel.Value {
		return kernel.Map("lat", south+north, "lon", west+east, "height", 50_000)
	}
	row("A leg\tamong 10 zones\tdenied\tamong 1,000\tdenied\tratio")
	for _, sort := range []struct {
		name string
		leg  func(north, east int) []kernel.Value
	}{
		{"up to 300 m, anywhere", func(north, east int) []kernel.Value {
			return []kernel.Value{point(north, east), point(north+random.IntN(2*cell)-cell, east+random.IntN(2*cell)-cell)}
		}},
		{"5 km, between the zones", func(north, _ int) []kernel.Value {
			return []kernel.Value{point(north/cell*cell, 0), point(north/cell*cell+cell/4, cells*cell)}
		}},
	} {
		legs := make([]kernel.Action, unlessShort(20_000, 500))
		for i := range legs {
			legs[i] = act("planner", "flight.assess", "route", sort.leg(random.IntN(cells*cell), random.IntN(cells*cell)))[0]
		}
		few, deniedFew := judging(10, legs)
		many, deniedMany := judging(1000, legs)
		t := medians(7, few, many)
		row("%s\t%.0f ns\t%d\t%.0f ns\t%d\t%s", sort.name, t[0], deniedFew, t[1], deniedMany, atMost(t[1]/t[0], 3))
	}
}
