package main

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

// newWorkspace has every other one of the files that write writes to.
func newWorkspace(scratch string) string {
	workspace := filepath.Join(scratch, "app")
	check(os.MkdirAll(filepath.Join(workspace, "src"), 0o700))
	for n := int64(0); n < 1000; n += 2 {
		check(os.WriteFile(filepath.Join(workspace, source(n)), nil, 0o600))
	}
	return workspace
}

func source(n int64) string { return fmt.Sprintf("src/file%d.go", n%1000) }

// newStore makes a store under Vigil's whole default policy, with a budget that is never reached.
func newStore(scratch string) string {
	dir := must(os.MkdirTemp(scratch, "store"))
	check(agentvector.Init(dir, agentvector.Policy{Workspace: newWorkspace(scratch),
		YAML: "domain: vigil\nresource: {budgets: [{name: daily, meter: tokens, limit: 1000000M, per: actor, window: day}]}"}))
	return dir
}

// write goes the whole way: intake on the real disk, the reducer, the id index and the sync.
func write(k *agentvector.Kernel, id string, n int64) {
	d := must(k.Propose(ctx, agentvector.Proposal{ID: id, Actor: "agent", Kind: "file.write", Args: agentvector.Args{"path": source(n)}}))
	if !d.Allowed() {
		log.Panic(d.Reason)
	}
}

// lastEventSize returns the bytes of a store's last Event.
func lastEventSize(dir string) int {
	stored := must(replay.Store(ctx, dir))
	defer stored.Close()
	return len(must(stored.Event(ctx, stored.Head.Seq)).Seal())
}

// writeSize returns the bytes of the Event of a write.
func writeSize(scratch string) int {
	dir := newStore(scratch)
	k := must(agentvector.Open(ctx, dir))
	write(k, "", 999)
	check(k.Close())
	return lastEventSize(dir)
}

// noise returns a source of random values of one size, which costs nothing to call.
func noise(size int) func(n int64) []byte {
	const span = 1 << 20
	pool := make([]byte, span+size)
	rand.Read(pool)
	return func(n int64) []byte { return pool[n*int64(size)%span:][:size] }
}

type quiet struct{ pebble.Logger }

func (quiet) Infof(string, ...any) {}

// barePebble returns the floor's step: one synced write, with a rising key, under Pebble's defaults.
func barePebble(dir string, size int) (step func(n int64), db *pebble.DB) {
	db, value := must(pebble.Open(dir, &pebble.Options{Logger: quiet{pebble.DefaultLogger}})), noise(size)
	return func(n int64) { check(db.Set(binary.BigEndian.AppendUint64(nil, uint64(n)), value(n), pebble.Sync)) }, db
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
