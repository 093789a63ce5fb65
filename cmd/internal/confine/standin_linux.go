package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A stand-in takes the place of a file that must not be made, since only what exists can be
// mounted on. It means nothing to whoever reads it, so one that a crash leaves does no harm.
// Its time marks it, and the last sandbox that holds a lock on it removes it.
const standInTime = 86400

// neutral returns the text that is as good as no file, or false for a name that
// gets an empty directory, which Git does not list.
func neutral(path string) (string, bool) {
	switch {
	case filepath.Base(path) == "commondir":
		return ".\n", true
	case filepath.Ext(path) == ".json":
		return "{}\n", true
	}
	return "", slices.Contains([]string{".toml", ".worktree", ".npmrc", ".env"}, filepath.Ext(path)) || filepath.Base(path) == "config"
}

func isStandIn(path string, info fs.FileInfo) bool {
	text, _ := neutral(path)
	return info.ModTime().Equal(time.Unix(standInTime, 0)) && (info.IsDir() || info.Size() == int64(len(text)))
}

// creatable reports whether this user could make a path.
func creatable(path string) bool {
	for !exists(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	info, err := os.Stat(path)
	// An owner can make a directory writable.
	return unix.Access(path, unix.W_OK) == nil || err == nil && owned(info)
}

func owned(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

// create makes a file that means nothing, or an empty directory.
func create(path string) error {
	text, file := neutral(path)
	if !file {
		return os.Mkdir(path, 0o700)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}

// prepare makes what the plan mounts on, and returns how to clear the stand-ins away.
func (p *plan) prepare() (release func(), err error) {
	var held []*os.File
	release = func() {
		for _, f := range held {
			info, err := os.Lstat(f.Name())
			if err == nil && isStandIn(f.Name(), info) && unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
				_ = os.Remove(f.Name()) // the next sandbox tries again
			}
			f.Close()
		}
	}
	for _, path := range p.missing {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = create(path)
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(p.standIns))) {
		f, err := hold(path)
		if err != nil {
			release()
			return nil, fmt.Errorf("keeping %s from being made: %w", path, err)
		}
		held = append(held, f)
	}
	return release, nil
}

// hold makes a stand-in or joins it. Removing it would undo the mount in every sandbox that has one.
func hold(path string) (*os.File, error) {
	for {
		err := create(path)
		if err == nil {
			// Others who share the directory must be able to read it.
			mode := fs.FileMode(0o755)
			if _, file := neutral(path); file {
				mode = 0o644
			}
			err = errors.Join(os.Chmod(path, mode), os.Chtimes(path, time.Time{}, time.Unix(standInTime, 0)))
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		if err := unix.Flock(int(f.Fd()), unix.LOCK_SH); err != nil {
			return nil, errors.Join(err, f.Close())
		}
		opened, _ := f.Stat()
		if now, err := os.Lstat(path); err == nil && os.SameFile(opened, now) {
			return f, nil
		}
		f.Close() // another sandbox removed it this moment
	}
}
