package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

const million = 1_000_000

// verify times the program avreplay on a store and on its bundle, beside reading and hashing each.
func verify(scratch string) {
	events := unlessShort(million, million/20)
	dir, bundle := filled(scratch, events)
	var ratios []string
	met := true
	row("%s Events\tverify\tread and hash\tratio", grouped(float64(events)))
	for _, source := range []struct {
		sort, name string
		floor      func(string)
	}{{"store", dir, hashStore}, {"bundle", bundle, hashFile}} {
		s := medians(unlessShort(3, 1),
			seconds(func() { avreplay("verify", "--"+source.sort, source.name) }),
			seconds(func() { source.floor(source.name) }))
		row("%s\t%.2f s\t%.2f s\t%s", source.sort, s[0], s[1], atMost(s[0]/s[1], 3))
		ratios, met = append(ratios, fmt.Sprintf("a %s in %.2f s: %.1f×", source.sort, s[0], s[0]/s[1])), met && s[0]/s[1] <= 3
	}
	verifyRow.set(met, "%s Events, %s", grouped(float64(events)), strings.Join(ratios, "; "))
}

func avreplay(args ...string) {
	if out, err := exec.Command(program("avreplay"), args...).CombinedOutput(); err != nil {
		log.Panicf("avreplay %s: %v\n%s", args, err, out)
	}
}

// filled returns a store with the Events that scale writes, and its bundle.
func filled(scratch string, events int) (dir, bundle string) {
	dir, bundle = newStore(scratch), filepath.Join(scratch, "log.avbundle")
	fill(dir, events)
	avreplay("export", "--store", dir, "--out", bundle)
	return dir, bundle
}

func hashStore(dir string) {
	store, h := must(ledger.OpenToRead(dir)), sha256.New()
	defer store.Close()
	for from := int64(1); ; {
		batch := must(store.Events(from, kernel.MaxInt))
		if len(batch) == 0 {
			return
		}
		h.Write(batch)
		from += batch.Len()
	}
}

func hashFile(name string) {
	f := must(os.Open(name))
	defer f.Close()
	must(io.Copy(sha256.New(), f))
}
