package main

import (
	"fmt"
	"testing"
)

// BenchmarkReduce is our side of the reduce suite alone, for a profile. An op is 200 decisions.
func BenchmarkReduce(b *testing.B) {
	for _, n := range ruleCounts {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			ask, asked := vigil(false).asker(rulesOf(n)), 0
			for b.Loop() {
				asked += ask()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(asked), "ns/decision")
		})
	}
}
