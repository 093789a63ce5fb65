// Package disk keeps a failing disk from ending the process that Pebble runs in.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

var (
	// ErrFailed wraps the first failure of a write.
	ErrFailed = errors.New("the store has failed")
	// ErrLocked comes from Lock and LockFile.
	ErrLocked = errors.New("another process holds the store")
)

// Disk stands between Pebble and the filesystem so that a failing disk cannot
// end the process. Pebble answers a failed write with a panic or a fatal log
// line, often on a goroutine of its own. So it is never told: the goroutine
// that met the error, and every one that writes afterwards, is parked for good.
// The files are then as a crash would leave them, which Pebble recovers from,
// and those who wait on Pebble also wait on Failed.
type Disk struct {
	vfs.FS
	readOnly bool
	// Hole is set once a database is open to be read, if damage hides its last records.
	Hole   error
	holed  string
	holeAt int64

	failed chan struct{}
	once   sync.Once
	cause  error

	writing sync.RWMutex // held for reading during each write
	unlock  func() error

	reusing   sync.Mutex // held while a write-ahead log is reused or dropped
	scrubbing bool       // none may be reused
}

// New wraps a filesystem for one Pebble database.
func New(files vfs.FS, readOnly bool) *Disk {
	return &Disk{FS: files, readOnly: readOnly, failed: make(chan struct{})}
}

// Options returns what every database needs, to fail safely and stay readable.
func (d *Disk) Options() *pebble.Options {
	return &pebble.Options{
		FS: d, Logger: d, ReadOnly: d.readOnly,
		// Pinned, since upgrades are one-way. It tells damage in the WAL from a torn tail.
		FormatMajorVersion: pebble.FormatTableFormatV6,
		EventListener: &pebble.EventListener{
			BackgroundError: d.Fail,
			DataCorruption:  func(pebble.DataCorruptionInfo) {}, // the read returns it
		},
	}
}

// Failed is closed when the disk fails.
func (d *Disk) Failed() <-chan struct{} { return d.failed }

// Fail stops every write from now on.
func (d *Disk) Fail(cause error) {
	d.once.Do(func() {
		d.cause = fmt.Errorf("%w: %w; nothing is allowed until the disk is mended and the store opened again", ErrFailed, cause)
		close(d.failed)
	})
}

// Err returns the failure, if there has been one.
func (d *Disk) Err() error {
	select {
	case <-d.failed:
		return d.cause
	default:
		return nil
	}
}

// Run calls into Pebble, and returns when that does or the disk fails.
func (d *Disk) Run(call func() error) error {
	done := make(chan error, 1)
	go func() {
		defer d.Catch()
		done <- call()
	}()
	select {
	case err := <-done:
		return err
	case <-d.failed:
		return d.cause
	}
}

// Catch turns a panic in Pebble into a failure, if it is deferred.
func (d *Disk) Catch() {
	if p := recover(); p != nil {
		d.Fail(fmt.Errorf("%v", p))
	}
}

// Abandon gives up the lock of a store that has failed or is only read, once no write is under way.
func (d *Disk) Abandon() {
	d.writing.Lock()
	defer d.writing.Unlock()
	if d.unlock != nil {
		_ = d.unlock() // the failure is the error to report
	}
}

func (d *Disk) write(op func() error) error {
	d.writing.RLock()
	if d.Err() == nil {
		if err := op(); err != nil {
			d.Fail(err)
		}
	}
	d.writing.RUnlock()
	if d.Err() != nil {
		select {}
	}
	return nil
}

func (d *Disk) open(op func() (vfs.File, error)) (vfs.File, error) {
	f := &file{disk: d}
	return f, d.write(func() (err error) { f.File, err = op(); return err })
}

// Create implements vfs.FS.
func (d *Disk) Create(name string, c vfs.DiskWriteCategory) (vfs.File, error) {
	f, err := d.open(func() (vfs.File, error) {
		// Pebble names a new manifest in a marker file, and syncs the directory only
		// after both. A power cut in between could keep the marker alone.
		if strings.HasPrefix(d.PathBase(name), "marker.") {
			if err := SyncDir(d.FS, d.PathDir(name)); err != nil {
				return nil, err
			}
		}
		return d.FS.Create(name, c)
	})
	if strings.HasSuffix(name, ".log") {
		return &pavedLog{File: f}, err
	}
	return f, err
}

// OpenDir implements vfs.FS.
func (d *Disk) OpenDir(name string) (vfs.File, error) {
	dir, err := d.FS.OpenDir(name)
	if err != nil {
		return nil, err
	}
	return &file{dir, d}, nil
}

// Rename implements vfs.FS.
func (d *Disk) Rename(from, to string) error {
	return d.write(func() error { return d.FS.Rename(from, to) })
}

// MkdirAll implements vfs.FS.
func (d *Disk) MkdirAll(dir string, perm os.FileMode) error {
	return d.write(func() error { return d.FS.MkdirAll(dir, perm) })
}

// Remove implements vfs.FS.
func (d *Disk) Remove(name string) error {
	return d.write(func() error {
		if err := d.FS.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Lock tells a store that is held from one that cannot be locked at all. It is also the one
// moment to look at the files, when nobody is writing them and Pebble has yet to.
func (d *Disk) Lock(name string) (io.Closer, error) {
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
	if err := d.inspect(d.PathDir(name)); err != nil {
		return nil, errors.Join(err, lock.Close(), firm())
	}
	d.writing.Lock()
	defer d.writing.Unlock()
	d.unlock = sync.OnceValue(func() error { return errors.Join(lock.Close(), firm()) })
	return closer(d.unlock), nil
}

// lockDir takes a lock that only its own descriptor can release. Pebble's is a
// POSIX lock, which a process loses when anything in it so much as reads the file.
func lockDir(files vfs.FS, name string) (unlock closer, err error) {
	if !Real(files) {
		return func() error { return nil }, nil
	}
	dir, err := locked(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	// Not by closing alone: a child that is being started holds a copy.
	return func() error { return errors.Join(syscall.Flock(int(dir.Fd()), syscall.LOCK_UN), dir.Close()) }, nil
}

type closer func() error

func (c closer) Close() error { return c() }

// Infof is Pebble's logger.
func (d *Disk) Infof(string, ...any) {}

// Errorf is Pebble's logger.
func (d *Disk) Errorf(string, ...any) {}

// Fatalf must not return, or a failed commit passes for a good one.
func (d *Disk) Fatalf(format string, args ...any) {
	d.Fail(fmt.Errorf(format, args...))
	select {}
}

// file is a file or directory that is open for writing.
type file struct {
	vfs.File
	disk *Disk
}

func (f *file) Write(p []byte) (n int, err error) {
	return len(p), f.disk.write(func() error { _, err := f.File.Write(p); return err })
}

func (f *file) WriteAt(p []byte, at int64) (n int, err error) {
	return len(p), f.disk.write(func() error { _, err := f.File.WriteAt(p, at); return err })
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

// SyncDir makes a directory's entries durable.
func SyncDir(files vfs.FS, dir string) error {
	d, err := files.OpenDir(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// Real reports whether files is the machine's own filesystem, or wraps it.
func Real(files vfs.FS) bool { return vfs.Root(files) == vfs.Default }
