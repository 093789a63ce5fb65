package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

const (
	fullHold = 10 * time.Minute
	// A hold is sampled 200 times, and reported in tenths.
	samplesInHold, tenth = 200, 20
	// flat is the most that memory may grow from the second fifth of a hold to the last.
	flat = 1.1
)

// sample is where a hold stood at one moment.
type sample struct {
	Seconds   float64
	Steps     int64
	Megabytes float64
}

// trace is the samples of a hold, after one at its start. The last is taken once every step has ended.
type trace []sample

// held is the traces of this run, for the chart.
var held struct{ ours, bare trace }

func (t trace) end() sample { return t[len(t)-1] }

func (t trace) rate() float64 {
	return float64(t.end().Steps-t[0].Steps) / (t.end().Seconds - t[0].Seconds)
}

// tenths returns the part from the end of one tenth to the end of another.
func (t trace) tenths(from, to int) trace { return t[from*tenth : to*tenth+1] }

func (t trace) memory() (all []float64) {
	for _, s := range t[1:] {
		all = append(all, s.Megabytes)
	}
	return all
}

// holdRole keeps 64 callers going on a store, or given a size on bare Pebble, and prints the trace.
func holdRole(args []string) {
	dir, length := args[0], must(time.ParseDuration(args[1]))
	var step func(int64)
	if len(args) > 2 {
		set, db := barePebble(dir, must(strconv.Atoi(args[2])))
		defer func() { check(db.Close()) }()
		step = set
	} else {
		k := must(agentvector.Open(ctx, dir))
		defer func() { check(k.Close()) }()
		step = func(n int64) { write(k, "", n) }
	}
	var (
		steps       atomic.Int64
		t           trace
		start, done = time.Now(), make(chan struct{})
	)
	take := func() {
		t = append(t, sample{time.Since(start).Seconds(), steps.Load(), megabytes(os.Getpid(), ownMemory)})
	}
	take()
	go func() { repeat(64, length, &steps, step); close(done) }()
	for i := time.Duration(1); i < samplesInHold; i++ {
		time.Sleep(time.Until(start.Add(length * i / samplesInHold)))
		if take(); freeGigabytes(dir) < 2 {
			log.Panicf("the disk is nearly full after %.0f s; make room, or shorten the hold with -hold", t.end().Seconds)
		}
	}
	<-done
	take()
	check(json.NewEncoder(os.Stdout).Encode(t))
}

func freeGigabytes(dir string) float64 {
	var disk syscall.Statfs_t
	check(syscall.Statfs(dir, &disk))
	return float64(disk.Bavail) * float64(disk.Bsize) / 1e9
}

func holdLength() time.Duration { return cmp.Or(*holdFor, unlessShort(fullHold, 10*time.Second)) }

// hold runs one side and then the other, each in a new process, since the disk may not have room for both.
func hold(scratch string) {
	length := holdLength()
	run := func(dir string, size ...string) (t trace) {
		syscall.Sync() // or this side would pay for deleting the other's files
		check(json.Unmarshal([]byte(output(child("hold", append([]string{dir, length.String()}, size...)...))), &t))
		return t
	}
	dir := newStore(scratch)
	ours := run(dir)
	onDisk, size := bytesIn(dir), lastEventSize(dir)
	verifyTail(dir, filepath.Join(scratch, "tail.avbundle"), ours.end().Steps)
	check(os.RemoveAll(dir))
	dir = must(os.MkdirTemp(scratch, "pebble"))
	bare := run(dir, strconv.Itoa(size))
	held.ours, held.bare = ours, bare

	row("until\tPropose\tits memory\tbare Pebble, %d bytes\tits memory", size)
	for i := range 10 {
		a, b := ours.tenths(i, i+1), bare.tenths(i, i+1)
		row("%s\t%s/s\t%.0f MB\t%s/s\t%.0f MB", length*time.Duration(i+1)/10, grouped(a.rate()), median(a.memory()), grouped(b.rate()), median(b.memory()))
	}
	row("peak\t\t%.0f MB\t\t%.0f MB", slices.Max(ours.memory()), slices.Max(bare.memory()))
	row("on disk\t%.2f GB\t\t%.2f GB", onDisk/1e9, bytesIn(dir)/1e9)

	share, early, late := ours.rate()/bare.rate(), median(ours.tenths(2, 4).memory()), median(ours.tenths(8, 10).memory())
	heldRow.set(share >= 0.6 && late/early <= flat, "%s/s beside %s/s: %.0f%%; memory from %.0f MB to %.0f MB: %.2f×",
		grouped(ours.rate()), grouped(bare.rate()), 100*share, early, late, late/early)
	if length != fullHold {
		heldRow.measure = fmt.Sprint("Durable, 64 callers, held for ", length, " in place of ten minutes")
	}
	each := onDisk / float64(ours.end().Steps)
	bytesRow.set(each < 400, "%.0f, over %s decisions", each, grouped(float64(ours.end().Steps)))
}

// verifyTail holds a log to the count of its answers, and decides its last million Events
// again, to the store's own head and State. All of them would take minutes.
func verifyTail(dir, bundle string, answered int64) {
	stored := must(replay.Store(ctx, dir))
	defer stored.Close()
	if stored.Head.Seq != answered+1 { // the first Event is the policy
		log.Panicf("%d proposals were answered, and the log ends at Event %d", answered, stored.Head.Seq)
	}
	file := must(os.Create(bundle))
	defer os.Remove(bundle)
	must(stored.Export(ctx, file, max(1, stored.Head.Seq-million+1), stored.Head.Seq))
	check(file.Close())
	tail := must(replay.Bundle(bundle))
	defer tail.Close()
	check(agree(ending{"the held store", stored.Head, stored.State}, ending{"its replay", must(tail.Verify(ctx)).Head, tail.State}))
}
