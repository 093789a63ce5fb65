// Command bench measures AgentVector beside its peers and its floors in one run,
// and prints each ratio with its target. It needs Linux. It is a module of its own,
// so that the peers stay out of the product's dependencies.
//
//	go run . [-short] [-hold 10m] [-chart FILE] [SUITE ...]
//
// With no suite named, it runs those of the table in docs/performance.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// suite is given an empty directory, which is deleted after it.
type suite struct {
	name string
	run  func(scratch string)
}

var (
	// The hashes are checked first, so that a wrong program is not measured for half an hour.
	tableSuites = []suite{{"same", same}, {"reduce", reduce}, {"durable", durable}, {"nodes", nodes}, {"verify", verify}, {"hook", hook}, {"hold", hold}}
	otherSuites = []suite{
		{"state", state(customWorkloads)}, {"story", state(storyWorkloads)}, {"agency", state(agencyWorkloads)},
		{"zones", zones}, {"scale", scale}, {"review", review}, {"cluster", traffic}, {"failover", failover},
	}

	short     = flag.Bool("short", false, "try the suites briefly: the figures are rough")
	holdFor   = flag.Duration("hold", 0, "how long the suite hold keeps each side going (default 10m, or 10s with -short)")
	chartFile = flag.String("chart", "", "draw the suites reduce and hold into this SVG `file`")

	ctx = context.Background()
)

func main() {
	log.SetFlags(0)
	if role, ok := roles[os.Getenv(roleVariable)]; ok {
		role(os.Args[1:])
		return
	}
	flag.Parse()
	suites := chosen(flag.Args())

	// Not the temporary folder, which may be memory, where a sync costs nothing.
	scratch := must(filepath.Abs(must(os.MkdirTemp(".", "scratch-"))))
	defer os.RemoveAll(scratch)
	go removeOnSignal(scratch)
	programs = scratch

	start := time.Now()
	fmt.Printf("%s %s/%s, %d CPUs\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, s := range suites {
		fmt.Printf("\n== %s, at %s\n", s.name, time.Since(start).Round(time.Second))
		dir := must(os.MkdirTemp(scratch, ""))
		s.run(dir)
		check(details.Flush())
		check(os.RemoveAll(dir))
	}
	printTable()
	if *chartFile != "" {
		check(os.WriteFile(*chartFile, chart(), 0o644))
	}
	fmt.Printf("\nThe run took %s.\n", time.Since(start).Round(time.Second))
}

func chosen(names []string) (suites []suite) {
	if len(names) == 0 {
		return tableSuites
	}
	all := slices.Concat(tableSuites, otherSuites)
	for _, name := range names {
		i := slices.IndexFunc(all, func(s suite) bool { return s.name == name })
		if i < 0 {
			var known []string
			for _, s := range all {
				known = append(known, s.name)
			}
			log.Fatalf("there is no suite %q; put any flags first, and pick among %s", name, known)
		}
		suites = append(suites, all[i])
	}
	if *chartFile != "" && (!slices.Contains(names, "reduce") || !slices.Contains(names, "hold")) {
		log.Fatal("the chart needs the suites reduce and hold")
	}
	return suites
}

// removeOnSignal keeps an interrupted run from leaving tens of gigabytes behind.
func removeOnSignal(scratch string) {
	interrupted, _ := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	<-interrupted.Done()
	check(os.RemoveAll(scratch))
	log.Fatal("interrupted")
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
