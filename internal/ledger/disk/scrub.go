package disk

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Scrub returns once no file in a database's directory holds a value that was
// replaced or deleted before the call, between two keys. The database must have no
// snapshot open, which would keep such values. One call may run at a time.
func (d *Disk) Scrub(ctx context.Context, db *pebble.DB, dir string, from, before []byte) error {
	if err := d.dropLogs(db, dir); err != nil {
		return err
	}
	// A compaction of Pebble's own can move the old values down, ahead of this one.
	for settled := false; !settled; {
		if err := db.Compact(ctx, from, before, true); err != nil {
			return err
		}
		levels, err := db.SSTables(pebble.WithKeyRangeFilter(from, before))
		if err != nil {
			return err
		}
		settled = len(slices.DeleteFunc(levels[1:], func(tables []pebble.SSTableInfo) bool { return len(tables) == 0 })) <= 1
	}
	return d.awaitDeletion(ctx, db, dir)
}

// dropLogs removes the write-ahead logs, which Pebble would keep to write over.
func (d *Disk) dropLogs(db *pebble.DB, dir string) error {
	d.reusing.Lock()
	d.scrubbing = true
	logs, err := d.named(dir, ".log")
	d.reusing.Unlock()
	if err == nil {
		err = db.Flush() // begins a new log, and is done with all the others
	}
	d.reusing.Lock()
	defer d.reusing.Unlock()
	for _, name := range logs {
		if err == nil {
			err = d.Remove(d.PathJoin(dir, name))
		}
	}
	d.scrubbing = false
	return err
}

// ReuseForWrite implements vfs.FS.
func (d *Disk) ReuseForWrite(from, to string, c vfs.DiskWriteCategory) (vfs.File, error) {
	d.reusing.Lock()
	defer d.reusing.Unlock()
	if _, err := d.Stat(from); d.scrubbing || errors.Is(err, fs.ErrNotExist) {
		_ = d.Remove(from) // it does not return if it fails
		return d.Create(to, c)
	}
	return d.open(func() (vfs.File, error) { return d.FS.ReuseForWrite(from, to, c) })
}

// awaitDeletion waits for the tables that have been replaced, which go once their last reader is done.
func (d *Disk) awaitDeletion(ctx context.Context, db *pebble.DB, dir string) error {
	waiting, err := d.named(dir, ".sst")
	for err == nil {
		var there []string
		var levels [][]pebble.SSTableInfo
		if levels, err = db.SSTables(); err == nil {
			there, err = d.named(dir, ".sst")
		}
		dead := map[string]bool{}
		for _, name := range there {
			dead[name] = true
		}
		for _, table := range slices.Concat(levels...) {
			delete(dead, table.BackingSSTNum.String()+".sst")
		}
		if waiting = slices.DeleteFunc(waiting, func(name string) bool { return !dead[name] }); err == nil && len(waiting) == 0 {
			return SyncDir(d, dir)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(5 * time.Millisecond):
		}
	}
	return err
}

func (d *Disk) named(dir, extension string) ([]string, error) {
	names, err := d.List(dir)
	return slices.DeleteFunc(names, func(name string) bool { return path.Ext(name) != extension }), err
}
