// Command bench measures AgentVector beside its peers and its floors in one run,
// and prints each ratio with its target. It is a module of its own, so that the
// peers stay out of the product's dependencies.
//
//	go run . [reduce] [state] [story] [agency] [zones] [durable] [scale] [review] [hook] [cluster] [failover]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"
)

var suites = []struct {
	name string
	run  func(scratch string)
}{
	{"reduce", reduce}, {"state", func(string) { state(customWorkloads) }}, {"story", func(string) { state(storyWorkloads) }},
	{"agency", func(string) { state(agencyWorkloads) }}, {"zones", zones}, {"durable", durable}, {"scale", scale}, {"review", review}, {"hook", hook}, {"cluster", cluster}, {"failover", failover},
}

var table = tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 && os.Args[1] == childFlag {
		child(os.Args[2:])
		return
	}
	if len(os.Args) > 1 && os.Args[1] == idleFlag {
		serveNothing()
		return
	}
	flag.Parse()
	// Not the temporary folder, which may be memory, where a sync costs nothing.
	scratch := must(filepath.Abs(must(os.MkdirTemp(".", "scratch-"))))
	defer os.RemoveAll(scratch)
	fmt.Printf("%s %s/%s, %d CPUs\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, suite := range suites {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), suite.name) {
			fmt.Println()
			suite.run(scratch)
			check(table.Flush())
		}
	}
}

func row(format string, args ...any) { fmt.Fprintf(table, format+"\n", args...) }

// against writes a ratio with its target.
func against(ratio float64, target string, met bool) string {
	verdict := "met"
	if !met {
		verdict = "MISSED"
	}
	return fmt.Sprintf("%.2fx (%s: %s)", ratio, target, verdict)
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
		slices.Sort(samples[i])
		result[i] = samples[i][rounds/2]
	}
	return result
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

var short = flag.Bool("short", false, "try the suites briefly: the figures are rough")

// rounds and scaled cut a measure down for -short.
func rounds(n int) int {
	if *short {
		return min(n/3|1, 21)
	}
	return n
}

func scaled(d time.Duration) time.Duration {
	if *short {
		return d / 5
	}
	return d
}
