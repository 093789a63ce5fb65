package main

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// unlessShort returns the first of two sizes, or for -short the second.
func unlessShort[T any](full, brief T) T {
	if *short {
		return brief
	}
	return full
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// medians takes turns between the measures, so that a slow spell of the machine falls on all.
func medians(rounds int, measures ...func() float64) []float64 {
	samples := make([][]float64, len(measures))
	for range rounds {
		for i, measure := range measures {
			runtime.GC()
			samples[i] = append(samples[i], measure())
		}
	}
	result := make([]float64, len(measures))
	for i := range samples {
		result[i] = median(samples[i])
	}
	return result
}

// repeat runs a step from some callers in a closed loop, for a time, and counts the steps as they begin.
func repeat(callers int, length time.Duration, steps *atomic.Int64, step func(n int64)) {
	var wg sync.WaitGroup
	start := time.Now()
	for range callers {
		wg.Go(func() {
			for time.Since(start) < length {
				step(steps.Add(1))
			}
		})
	}
	wg.Wait()
}

// rate repeats a step for one round, and returns the steps a second.
func rate(callers int, step func(n int64)) float64 {
	var steps atomic.Int64
	start := time.Now()
	repeat(callers, unlessShort(2*time.Second, time.Second/2), &steps, step)
	return float64(steps.Load()) / time.Since(start).Seconds()
}

// latency repeats a step from one caller, and returns its median time in microseconds.
func latency(step func(n int64)) float64 {
	var times []float64
	rate(1, func(n int64) {
		start := time.Now()
		step(n)
		times = append(times, time.Since(start).Seconds()*1e6)
	})
	return median(times)
}

// seconds returns a measure of how long a job takes.
func seconds(job func()) func() float64 {
	return func() float64 {
		start := time.Now()
		job()
		return time.Since(start).Seconds()
	}
}
