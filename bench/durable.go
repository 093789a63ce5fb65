package main

import (
	"crypto/rand"
	"os"
	"sync/atomic"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

// aged is enough writes for Pebble to be reusing its write-ahead logs, as it does for the rest of a store's life.
const aged = 150_000

// side makes a store, and returns a step on it and what ends it.
type side func() (step func(n int64), end func())

// fresh measures a round of one caller on a new store.
func (s side) fresh() func() float64 {
	return func() float64 {
		step, end := s()
		defer end()
		return rate(1, step)
	}
}

// old returns a step on a store that has aged, and what ends it.
func (s side) old() (func(int64), func()) {
	step, end := s()
	var taken atomic.Int64 // so that keys go on rising from round to round
	next := func(int64) { step(taken.Add(1)) }
	for taken.Load() < aged {
		rate(64, next)
	}
	return next, end
}

func proposing(scratch string, id func() string) side {
	return func() (func(int64), func()) {
		dir := newStore(scratch)
		k := must(agentvector.Open(ctx, dir))
		return func(n int64) { write(k, id(), n) }, func() {
			defer os.RemoveAll(dir)
			check(k.Close())
			// A fast run that is wrong does not count.
			stored := must(replay.Store(ctx, dir))
			defer stored.Close()
			must(stored.Verify(ctx))
		}
	}
}

func setting(scratch string, size int) side {
	return func() (func(int64), func()) {
		dir := must(os.MkdirTemp(scratch, "pebble"))
		step, db := barePebble(dir, size)
		return step, func() { check(db.Close()); check(os.RemoveAll(dir)) }
	}
}

// durable measures Propose in short rounds, with and without ids of the caller's own.
func durable(scratch string) {
	size := writeSize(scratch)
	ids := []string{"made up by the store", "random, from the caller"}
	sides := []side{proposing(scratch, func() string { return "" }), proposing(scratch, rand.Text), setting(scratch, size)}
	var onNew, one, many []func() float64
	for _, s := range sides {
		step, end := s.old()
		defer end()
		onNew = append(onNew, s.fresh())
		one = append(one, func() float64 { return rate(1, step) })
		many = append(many, func() float64 { return rate(64, step) })
	}
	row("store\tcallers\tids\tPropose\tbare Pebble, %d bytes\tratio", size)
	alone := func(store string, perSecond []float64) []float64 {
		for i, id := range ids {
			row("%s\t1\t%s\t%.0f µs\t%.0f µs\t%.2f× the time", store, id, 1e6/perSecond[i], 1e6/perSecond[2], perSecond[2]/perSecond[i])
		}
		return perSecond
	}
	young, old := alone("new", medians(unlessShort(3, 1), onNew...)), alone("old", medians(unlessShort(7, 3), one...))
	crowd := medians(unlessShort(3, 1), many...)
	for i, id := range ids {
		row("old\t64\t%s\t%s/s\t%s/s\t%.0f%% of the rate", id, grouped(crowd[i]), grouped(crowd[2]), 100*crowd[i]/crowd[2])
	}
	singleRow.set(max(old[2]/old[0], young[2]/young[0]) <= 1.25,
		"%.0f µs beside %.0f µs: %.2f×; on a new store, %.2f×", 1e6/old[0], 1e6/old[2], old[2]/old[0], young[2]/young[0])
}
