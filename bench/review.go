package main

import (
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/replay"
)

// review measures what avreplay needs as a log grows: the time to reach one Event, and memory.
func review(scratch string) {
	events := unlessShort(million, 10_000)
	dir, bundle := filled(scratch, events)
	row("\tEvent 1,000\tEvent %s\tratio", grouped(float64(events)))
	for _, source := range [][]string{{"--store", dir}, {"--bundle", bundle}} {
		for _, command := range [][]string{{"explain"}, {"state", "--at"}} {
			at := func(seq string) func() float64 {
				return seconds(func() { avreplay(slices.Concat(command, []string{seq}, source)...) })
			}
			m := medians(unlessShort(21, 1), at("1000"), at(fmt.Sprint(events)))
			row("%s %s\t%.1f ms\t%.1f ms\t%s", command[0], source[0], 1000*m[0], 1000*m[1], atMost(max(m[1]/m[0], m[0]/m[1]), 2))
		}
	}

	before := peakOfVerify(dir)
	lengthen(dir, bundle, 10)
	after := peakOfVerify(dir)
	row("\tthose Events\tten times as many\t")
	row("peak memory of verify\t%.0f MB\t%.0f MB\t%s", before, after, atMost(after/before, 1.1))
}

// peakOfVerify returns avreplay's peak resident memory. The figure that
// Wait gives would also count what this process held when it forked.
func peakOfVerify(dir string) (peak float64) {
	cmd := exec.Command(program("avreplay"), "verify", "--store", dir)
	check(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return must(peak, err)
		case <-time.After(50 * time.Millisecond):
			peak = max(peak, megabytes(cmd.Process.Pid, peakResident))
		}
	}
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
