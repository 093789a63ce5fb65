package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentvector/agentvector"
)

// fillRole opens a store, adds some Events, and prints what fill returns.
func fillRole(args []string) {
	start := time.Now()
	k := must(agentvector.Open(ctx, args[0]))
	opening := time.Since(start)
	var (
		left atomic.Int64
		wg   sync.WaitGroup
	)
	left.Store(must(strconv.ParseInt(args[1], 10, 64)))
	for caller := range 64 {
		call := agentvector.Proposal{Actor: fmt.Sprint("agent-", caller), Kind: "model.call", Args: agentvector.Args{"tokens": 1000}}
		wg.Go(func() {
			// Four Events a turn: two writes, and a model call with its receipt.
			for n := left.Add(-4); n >= 0; n = left.Add(-4) {
				write(k, "", n)
				write(k, "", n+1)
				must(k.Do(ctx, call, func(_ context.Context, p *agentvector.Permit) error { p.Used("tokens", 900); return nil }))
			}
		})
	}
	wg.Wait()
	check(k.Close())
	fmt.Println(opening.Seconds()*1000, megabytes(os.Getpid(), peakResident))
}

// fill adds Events in a new process, and returns how long that took to open the store, and its peak resident memory.
func fill(dir string, events int) (ms, peak float64) {
	must(fmt.Sscan(output(child("fill", dir, strconv.Itoa(events))), &ms, &peak))
	return ms, peak
}

func scale(scratch string) {
	sizes := unlessShort([]int{million / 10, million}, []int{1000, 10_000})
	var writing, first, disk []float64
	var measures []func() float64
	for _, events := range sizes {
		dir := newStore(scratch)
		_, peak := fill(dir, events)
		ms, _ := fill(dir, 0)
		writing, first, disk = append(writing, peak), append(first, ms), append(disk, bytesIn(dir)/float64(events))
		measures = append(measures,
			func() float64 { ms, _ := fill(dir, 0); return ms },
			func() float64 { _, peak := fill(dir, 0); return peak })
	}
	m := medians(unlessShort(15, 1), measures...)
	row("Events\t%s\t%s\tratio", grouped(float64(sizes[0])), grouped(float64(sizes[1])))
	compare := func(what, unit string, small, large float64) {
		row("%s\t%.1f %s\t%.1f %[3]s\t%[5]s", what, small, unit, large, atMost(large/small, 1.5))
	}
	compare("peak memory while writing them", "MB", writing[0], writing[1])
	compare("memory after opening", "MB", m[1], m[3])
	compare("time to open", "ms", m[0], m[2])
	row("first opening after writing, once\t%.1f ms\t%.1f ms\t", first[0], first[1])
	row("on disk for an Event\t%.0f B\t%.0f B\t", disk[0], disk[1])
}
