package ledger

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// disk stands between Pebble and the filesystem so that a failing disk cannot
// end the process. Pebble answers a failed write with a panic or a fatal log
// line, often on a goroutine of its own. So it is never told: the goroutine
// that met the error, and every one that writes afterwards, is parked for good.
// The files are then as a crash would leave them, which Pebble recovers from,
// and those who wait on Pebble also wait on failed.
type disk struct {
	vfs.FS
	readOnly bool

	failed chan struct{}
	once   sync.Once
	cause  error

	writing sync.RWMutex // held for reading during each write
	unlock  func() error
}

func newDisk(files vfs.FS, readOnly bool) *disk {
	return &disk{FS: files, readOnly: readOnly, failed: make(chan struct{})}
}

func (d *disk) fail(cause error) {
	d.once.Do(func() {
		d.cause = fmt.Errorf("%w: %w; nothing is allowed until the disk is mended and the store opened again", ErrFailed, cause)
		close(d.failed)
	})
}

// err returns the failure, if there has been one.
func (d *disk) err() error {
	select {
	case <-d.failed:
		return d.cause
	default:
		return nil
	}
}

// run calls into Pebble, and returns when that does or the disk fails.
func (d *disk) run(call func() error) error {
	done := make(chan error, 1)
	go func() {
		defer d.catch()
		done <- call()
	}()
	select {
	case err := <-done:
		return err
	case <-d.failed:
		return d.cause
	}
}

// catch, deferred, turns a panic in Pebble into a failure.
func (d *disk) catch() {
	if p := recover(); p != nil {
		d.fail(fmt.Errorf("%v", p))
	}
}

// abandon gives up the lock of a failed store, once no write is under way.
func (d *disk) abandon() {
	d.writing.Lock()
	defer d.writing.Unlock()
	if d.unlock != nil {
		_ = d.unlock() // the failure is the error to report
	}
}

func (d *disk) write(op func() error) error {
	d.writing.RLock()
	if d.err() == nil {
		if err := op(); err != nil {
			d.fail(err)
		}
	}
	d.writing.RUnlock()
	if d.err() != nil {
		select {}
	}
	return nil
}

func (d *disk) open(op func() (vfs.File, error)) (vfs.File, error) {
	f := &file{disk: d}
	return f, d.write(func() (err error) { f.File, err = op(); return err })
}

func (d *disk) Create(name string, c vfs.DiskWriteCategory) (vfs.File, error) {
	return d.open(func() (vfs.File, error) {
		// Pebble names a new manifest in a marker file, and syncs the directory only
		// after both. A power cut in between could keep the marker alone.
		if strings.HasPrefix(d.PathBase(name), "marker.") {
			if err := syncDir(d.FS, d.PathDir(name)); err != nil {
				return nil, err
			}
		}
		return d.FS.Create(name, c)
	})
}

func (d *disk) ReuseForWrite(from, to string, c vfs.DiskWriteCategory) (vfs.File, error) {
	return d.open(func() (vfs.File, error) { return d.FS.ReuseForWrite(from, to, c) })
}

func (d *disk) OpenDir(name string) (vfs.File, error) {
	dir, err := d.FS.OpenDir(name)
	if err != nil {
		return nil, err
	}
	return &file{dir, d}, nil
}

func (d *disk) Rename(from, to string) error {
	return d.write(func() error { return d.FS.Rename(from, to) })
}

func (d *disk) MkdirAll(dir string, perm os.FileMode) error {
	return d.write(func() error { return d.FS.MkdirAll(dir, perm) })
}

func (d *disk) Remove(name string) error {
	return d.write(func() error {
		if err := d.FS.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Lock tells a store that is held from one that cannot be locked at all.
func (d *disk) Lock(name string) (io.Closer, error) {
	firm, err := lockDir(d.FS, d.PathDir(name))
	if err != nil {
		return nil, err
	}
	lock, err := d.FS.Lock(name)
	if _, unopened := errors.AsType[*fs.PathError](err); err != nil && !unopened {
		return nil, errors.Join(ErrLocked, firm())
	} else if err != nil && !d.readOnly {
		return nil, errors.Join(err, firm())
	} else if err != nil {
		lock = closer(func() error { return nil }) // evidence on read-only media
	}
	d.writing.Lock()
	defer d.writing.Unlock()
	d.unlock = sync.OnceValue(func() error { return errors.Join(lock.Close(), firm()) })
	return closer(d.unlock), nil
}

// lockDir takes a lock that only its own descriptor can release. Pebble's is a
// POSIX lock, which a process loses when anything in it so much as reads the file.
func lockDir(files vfs.FS, name string) (unlock closer, err error) {
	if !onDisk(files) {
		return func() error { return nil }, nil
	}
	dir, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrLocked
	}
	if err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	// Not by closing alone: a child that is being started holds a copy.
	return func() error { return errors.Join(syscall.Flock(int(dir.Fd()), syscall.LOCK_UN), dir.Close()) }, nil
}

type closer func() error

func (c closer) Close() error { return c() }

// Pebble's logger. Fatalf must not return, or a failed commit passes for a good one.
func (d *disk) Infof(string, ...any)  {}
func (d *disk) Errorf(string, ...any) {}
func (d *disk) Fatalf(format string, args ...any) {
	d.fail(fmt.Errorf(format, args...))
	select {}
}

// file is a file or directory that is open for writing.
type file struct {
	vfs.File
	disk *disk
}

func (f *file) Write(p []byte) (n int, err error) {
	return len(p), f.disk.write(func() error { _, err := f.File.Write(p); return err })
}

func (f *file) Sync() error     { return f.disk.write(f.File.Sync) }
func (f *file) SyncData() error { return f.disk.write(f.File.SyncData) }
func (f *file) Close() error    { return f.disk.write(f.File.Close) }

func (f *file) SyncTo(length int64) (full bool, err error) {
	err = f.disk.write(func() (err error) { full, err = f.File.SyncTo(length); return err })
	return full, err
}

// Preallocate is only a hint: if there is no room, the write will say so.
func (f *file) Preallocate(offset, length int64) error {
	return f.disk.write(func() error { _ = f.File.Preallocate(offset, length); return nil })
}
