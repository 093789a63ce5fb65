package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/agentvector/agentvector"
)

// childFlag makes this program the process whose memory is measured.
const childFlag = "-child"

// child opens a store, adds some Events, and prints what inChild returns.
func child(args []string) {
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
	fmt.Println(opening.Seconds()*1000, peakMegabytes())
}

// inChild returns how long a new process took to open the store, and its peak resident memory.
func inChild(dir string, events int) (ms, megabytes float64) {
	cmd := exec.Command(must(os.Executable()), childFlag, dir, strconv.Itoa(events))
	cmd.Stderr = os.Stderr
	must(fmt.Sscan(string(must(cmd.Output())), &ms, &megabytes))
	return ms, megabytes
}

func scale(scratch string) {
	sizes := []int{100_000, 1_000_000}
	var writing, first, disk []float64
	var measures []func() float64
	for _, events := range sizes {
		dir := newStore(scratch)
		_, peak := inChild(dir, events)
		ms, _ := inChild(dir, 0)
		writing, first, disk = append(writing, peak), append(first, ms), append(disk, bytesIn(dir)/float64(events))
		measures = append(measures,
			func() float64 { ms, _ := inChild(dir, 0); return ms },
			func() float64 { _, megabytes := inChild(dir, 0); return megabytes })
	}
	m := medians(15, measures...)
	row("Events\t100,000\t1,000,000\tratio")
	compare := func(what, unit string, small, large float64) {
		row("%s\t%.1f %s\t%.1f %[3]s\t%[5]s", what, small, unit, large, against(large/small, "<= 1.5", large/small <= 1.5))
	}
	compare("peak memory while writing them", "MB", writing[0], writing[1])
	compare("memory after opening", "MB", m[1], m[3])
	compare("time to open", "ms", m[0], m[2])
	row("first opening after writing, once\t%.1f ms\t%.1f ms\t", first[0], first[1])
	row("on disk for an Event\t%.0f B\t%.0f B\t", disk[0], disk[1])
}

func bytesIn(dir string) (total float64) {
	check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			total += float64(must(entry.Info()).Size())
		}
		return err
	}))
	return total
}

// peakMegabytes reads this process's own high-water mark. On Linux, getrusage
// would also count what the parent held when it forked.
func peakMegabytes() float64 {
	if runtime.GOOS == "linux" {
		_, rest, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), "VmHWM:")
		return must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) * 1024 / 1e6
	}
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Maxrss) / 1e6
}
