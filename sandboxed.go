package agentvector

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/laws"
)

// ErrMoved means that a path leads somewhere else than it did when it was allowed.
var ErrMoved = errors.New("a link has appeared in the path since it was allowed")

// SandboxedPath is a path on which one operation was allowed. Only a Decision
// holds one, and the zero SandboxedPath permits nothing.
//
// The path had no link in it when it was judged. Its methods walk it through
// [os.Root] one directory at a time and refuse any link, so one that is swapped
// in later cannot lead them anywhere, inside the workspace or out.
type SandboxedPath struct {
	target intake.Target
}

// String returns the resolved path. To open it by that name gives up the protection.
func (p SandboxedPath) String() string { return p.target.Path }

// Open opens the file of an allowed file.read.
func (p SandboxedPath) Open() (*os.File, error) { return p.open(laws.Read, os.O_RDONLY) }

// Create opens the file of an allowed file.write or download for writing from
// its start, and makes it and its directories if need be.
func (p SandboxedPath) Create() (*os.File, error) {
	// Not O_TRUNC: nothing may be lost before the file is known to be the right one.
	f, err := p.open(laws.Write, os.O_WRONLY)
	if err != nil {
		return nil, err
	}
	if err := f.Truncate(0); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Append is Create, but keeps what the file holds and writes at its end.
func (p SandboxedPath) Append() (*os.File, error) { return p.open(laws.Write, os.O_WRONLY|os.O_APPEND) }

// Remove deletes the file, link or directory of an allowed file.delete. It
// empties a directory only if that was judged to hold something.
func (p SandboxedPath) Remove() error {
	dir, name, err := p.parent(laws.Delete)
	if err != nil {
		return err
	}
	defer dir.Close()
	if p.target.Tree {
		return dir.RemoveAll(name)
	}
	return dir.Remove(name)
}

func (p SandboxedPath) open(op laws.Op, flag int) (*os.File, error) {
	dir, name, err := p.parent(op)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	if op == laws.Write {
		// O_EXCL never follows a link.
		if f, err := dir.OpenFile(name, flag|os.O_CREATE|os.O_EXCL, 0o666); !errors.Is(err, fs.ErrExist) {
			return f, p.wrap(err)
		}
	}
	f, err := unlinked(dir, name, func() (*os.File, error) { return dir.OpenFile(name, flag, 0) }, p.judged)
	return f, p.wrap(err)
}

// judged describes an open file, unless it is a hard link that was not there to be judged.
func (p SandboxedPath) judged(f *os.File) (fs.FileInfo, error) {
	info, err := f.Stat()
	if err == nil && !info.IsDir() && info.Sys().(*syscall.Stat_t).Nlink > 1 && !os.SameFile(info, p.target.Info) {
		return nil, ErrMoved
	}
	return info, err
}

// parent opens the directory that holds the path, and returns the name in it.
func (p SandboxedPath) parent(op laws.Op) (*os.Root, string, error) {
	if p.target.Op != op {
		return nil, "", fmt.Errorf("no decision allows this %s: %w", op, fs.ErrPermission)
	}
	dir, err := openDir(path.Dir(p.target.Path), op == laws.Write)
	return dir, cmp.Or(strings.Trim(path.Base(p.target.Path), "/"), "."), p.wrap(err)
}

// openDir opens a directory from the top down, through no link.
func openDir(name string, create bool) (*os.Root, error) {
	if name == "/" {
		return os.OpenRoot(name)
	}
	above, err := openDir(path.Dir(name), create)
	if errors.Is(err, fs.ErrPermission) && foreign(path.Dir(name)) {
		// Such as a /home that can be entered but not listed. The agent, who runs
		// as this user, cannot swap what is in it.
		return os.OpenRoot(name)
	} else if err != nil {
		return nil, err
	}
	defer above.Close()
	return descend(above, path.Base(name), create)
}

// foreign reports whether a directory and all those above it are another user's to change.
func foreign(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || info.Mode()&0o022 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() {
		return false
	}
	return dir == "/" || foreign(path.Dir(dir))
}

func descend(dir *os.Root, name string, create bool) (*os.Root, error) {
	if _, err := dir.Lstat(name); create && errors.Is(err, fs.ErrNotExist) {
		if err := dir.Mkdir(name, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	return unlinked(dir, name, func() (*os.Root, error) { return dir.OpenRoot(name) },
		func(r *os.Root) (fs.FileInfo, error) { return r.Stat(".") })
}

// unlinked opens an entry of a directory, and makes sure that what it opened is
// the entry itself. os.Root alone would follow a link that stays inside it.
func unlinked[T io.Closer](dir *os.Root, name string, open func() (T, error), stat func(T) (fs.FileInfo, error)) (none T, err error) {
	entry, err := dir.Lstat(name)
	if err != nil {
		return none, err
	}
	if entry.Mode()&fs.ModeSymlink != 0 {
		return none, ErrMoved
	}
	opened, err := open()
	if err != nil {
		return none, err
	}
	if info, err := stat(opened); err != nil || !os.SameFile(entry, info) {
		return none, errors.Join(ErrMoved, opened.Close())
	}
	return opened, nil
}

func (p SandboxedPath) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", p.target.Path, err)
}
