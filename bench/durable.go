package main

import (
	"crypto/rand"
	"os"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

// durable measures Propose in short rounds on new stores, with and without ids of the caller's own.
func durable(scratch string) {
	size := writeSize(scratch)
	ours := func(callers int, id func() string) func() float64 {
		return func() float64 {
			dir := newStore(scratch)
			defer os.RemoveAll(dir)
			k := must(agentvector.Open(ctx, dir))
			perSecond := rate(callers, func(n int64) { write(k, id(), n) })
			check(k.Close())
			// A fast run that is wrong does not count.
			stored := must(replay.Store(ctx, dir))
			defer stored.Close()
			must(stored.Verify(ctx))
			return perSecond
		}
	}
	bare := func(callers int) func() float64 {
		return func() float64 {
			dir := must(os.MkdirTemp(scratch, "pebble"))
			defer os.RemoveAll(dir)
			step, db := barePebble(dir, size)
			defer db.Close()
			return rate(callers, step)
		}
	}
	none, sorts := func() string { return "" }, []string{"made up by the store", "random, from the caller"}
	one := medians(unlessShort(7, 3), ours(1, none), ours(1, rand.Text), bare(1))
	many := medians(unlessShort(3, 1), ours(64, none), ours(64, rand.Text), bare(64))
	row("callers\tids\tPropose\tbare Pebble, %d bytes\tratio", size)
	for i, ids := range sorts {
		row("1\t%s\t%.0f µs\t%.0f µs\t%.2f× the time", ids, 1e6/one[i], 1e6/one[2], one[2]/one[i])
	}
	for i, ids := range sorts {
		row("64\t%s\t%s/s\t%s/s\t%.0f%% of the rate", ids, grouped(many[i]), grouped(many[2]), 100*many[i]/many[2])
	}
	singleRow.set(one[2]/one[0] <= 1.25, "%.0f µs beside %.0f µs: %.2f×", 1e6/one[0], 1e6/one[2], one[2]/one[0])
}
