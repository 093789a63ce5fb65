package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/replay"
)

const million = 1_000_000

// review measures the program avreplay itself, on the log that scale writes.
func review(scratch string) {
	build := exec.Command("go", "build", "-o", scratch, "./cmd/avreplay")
	build.Dir, build.Stderr = "..", os.Stderr
	check(build.Run())
	avreplay := func(args ...string) (seconds, megabytes float64) {
		return run(filepath.Join(scratch, "avreplay"), args...)
	}
	timed := func(args ...string) func() float64 {
		return func() float64 { seconds, _ := avreplay(args...); return seconds }
	}
	dir, bundle := newStore(scratch), filepath.Join(scratch, "log.avbundle")
	inChild(dir, million)
	avreplay("export", "--store", dir, "--out", bundle)

	row("1,000,000 Events\tours\tfloor\tratio")
	var peak float64
	for _, source := range []struct {
		flag, name string
		floor      func(string)
	}{{"--store", dir, hashStore}, {"--bundle", bundle, hashFile}} {
		m := medians(3, func() float64 {
			seconds, megabytes := avreplay("verify", source.flag, source.name)
			peak = max(peak, megabytes)
			return seconds
		}, func() float64 {
			start := time.Now()
			source.floor(source.name)
			return time.Since(start).Seconds()
		})
		row("verify %s\t%.2f s\t%.2f s\t%s", source.flag, m[0], m[1], against(m[0]/m[1], "<= 5", m[0]/m[1] <= 5))
	}
	row("its peak memory\t%.0f MB\t256 MB\t%s", peak, against(peak/256, "< 1", peak < 256))

	row("\tEvent 1,000\tEvent 1,000,000\t")
	for _, source := range [][]string{{"--store", dir}, {"--bundle", bundle}} {
		for _, command := range [][]string{{"explain"}, {"state", "--at"}} {
			at := func(seq string) func() float64 { return timed(append(append(command, seq), source...)...) }
			m := medians(21, at("1000"), at("1000000"))
			ratio := max(m[1]/m[0], m[0]/m[1])
			row("%s %s\t%.1f ms\t%.1f ms\t%s", command[0], source[0], 1000*m[0], 1000*m[1], against(ratio, "<= 2", ratio <= 2))
		}
	}

	_, short := avreplay("verify", "--store", dir)
	lengthen(dir, bundle, 10)
	seconds, long := avreplay("verify", "--store", dir)
	row("\t1,000,000\t10,000,000, in %.0f s\t", seconds)
	row("peak memory of verify\t%.0f MB\t%.0f MB\t%s", short, long, against(long/short, "<= 1.1", long/short <= 1.1))
}

// run returns how long a program took to succeed and, on Linux, its peak resident memory.
func run(program string, args ...string) (seconds, megabytes float64) {
	cmd := exec.Command(program, args...)
	start := time.Now()
	check(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			check(err)
			return time.Since(start).Seconds(), megabytes
		case <-time.After(50 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)) // it may just have ended
			if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
				megabytes = must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) * 1024 / 1e6
			}
		}
	}
}

func hashStore(dir string) {
	store, h := must(ledger.OpenToRead(dir)), sha256.New()
	defer store.Close()
	for from := int64(1); from <= million; {
		batch := must(store.Events(from, kernel.MaxInt))
		h.Write(batch)
		from += batch.Len()
	}
}

func hashFile(name string) {
	f := must(os.Open(name))
	defer f.Close()
	must(io.Copy(sha256.New(), f))
}

// lengthen adds to a store the Actions of its bundle again and again, with new ids, which is quicker than proposing them.
func lengthen(dir, bundle string, times int64) {
	l, log := must(ledger.OpenReplica(dir, ledger.Options{Domains: domainlaws.All()})), must(replay.Bundle(bundle))
	state, head, length := l.State(), l.Head(), l.Head().Seq
	var batch ledger.Batch
	for range times - 1 {
		shift := head.Seq - 1
		for e, err := range log.Events(ctx, 2, length) {
			check(err)
			a := e.Action
			a.Seq, a.Time, a.ID = head.Seq+1, head.Time, fmt.Sprintf("%09d%015d", head.Seq/1000, head.Seq)
			if a.Kind == laws.ReceiptKind {
				a.Args = a.Args.With("permit", a.Args.Get("permit").Int()+shift)
			}
			var record []byte
			state, *e, record = kernel.Decide(state, head.Hash, a)
			if head, batch = e.Head(), batch.With(record); len(batch) > 1<<20 {
				must(l.Append(batch))
				batch = nil
			}
		}
	}
	must(l.Append(batch))
	check(log.Close())
	check(l.Close())
}
