// Package ledgertest looks into a store's files for tests.
package ledgertest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/objstorage"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Holding returns the files below a directory that hold a text. Tables are searched as they
// are and also decoded, with every value in them, whether or not a later one has replaced it.
func Holding(files vfs.FS, dir, text string) (holding []string, _ error) {
	names, err := files.List(dir)
	for _, name := range names {
		name = files.PathJoin(dir, name)
		var found []string
		if info, failure := files.Stat(name); failure == nil && info.IsDir() {
			found, failure = Holding(files, name, text)
			holding, err = append(holding, found...), errors.Join(err, failure)
		} else if holds, failure := fileHolds(files, name, []byte(text)); holds {
			holding = append(holding, name)
		} else if !errors.Is(failure, fs.ErrNotExist) && !errors.Is(failure, syscall.ENXIO) { // deleted since, or a socket
			err = errors.Join(err, failure)
		}
	}
	return holding, err
}

// fileHolds waits for a table that is still being written.
func fileHolds(files vfs.FS, name string, text []byte) (holds bool, err error) {
	for range 1000 {
		if holds, err = search(files, name, text); !pebble.IsCorruptionError(err) {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return holds, err
}

func search(files vfs.FS, name string, text []byte) (bool, error) {
	f, err := files.Open(name)
	if err != nil {
		return false, err
	}
	data, err := io.ReadAll(f)
	if err = errors.Join(err, f.Close()); err != nil || bytes.Contains(data, text) || path.Ext(name) != ".sst" {
		return bytes.Contains(data, text), err
	}
	opts := new(pebble.Options)
	opts.EnsureDefaults()
	table := new(objstorage.MemObj)
	if err := table.Write(data); err != nil {
		return false, err
	}
	r, err := sstable.NewReader(context.Background(), table, opts.MakeReaderOptions())
	if err != nil {
		return false, err
	}
	defer r.Close()
	it, err := r.NewIter(sstable.NoTransforms, nil, nil, sstable.AssertNoBlobHandles)
	if err != nil {
		return false, err
	}
	defer it.Close()
	for kv := it.First(); kv != nil; kv = it.Next() {
		if value, _, err := kv.Value(nil); err != nil || bytes.Contains(value, text) || bytes.Contains(kv.K.UserKey, text) {
			return err == nil, err
		}
	}
	return false, it.Error()
}
