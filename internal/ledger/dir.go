package ledger

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// Format numbers the layout of a store: its files, its keys and the encoding of Events.
const Format = 1

// The names in a store's directory.
const (
	formatFile = "FORMAT"
	dbDir      = "db"
	// KeyFile holds the Steward's credential. State holds only its digest.
	KeyFile = "steward.key"
	// NodeFile makes the store a node of a cluster, which alone may then add to it.
	NodeFile = "node.key"

	// lostAndFound is in a directory that is a filesystem of its own.
	lostAndFound = "lost+found"

	formatLine = "agentvector store %d\n"
)

// CheckFormat reports whether dir is a store that this release can read.
func CheckFormat(files vfs.FS, dir string) error {
	text, err := readFile(files, files.PathJoin(dir, formatFile))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return fmt.Errorf("%w at %s; make one with av init", ErrNoStore, dir)
	} else if err != nil {
		return err
	}
	var format int
	if _, err := fmt.Sscanf(text, formatLine, &format); err != nil || format < 1 {
		return fmt.Errorf("%s is not a store: its %s file is damaged or foreign", dir, formatFile)
	}
	if format > Format {
		return fmt.Errorf("the store %s has format %d, and this release reads up to %d; use a newer release", dir, format, Format)
	}
	return nil
}

// claimDir makes dir a store's directory, if it is new, empty or one already.
func claimDir(files vfs.FS, dir string) error {
	if err := CheckFormat(files, dir); !errors.Is(err, ErrNoStore) {
		return err
	}
	if err := emptyDir(files, dir); err != nil {
		// Another process may have claimed it this moment.
		if CheckFormat(files, dir) == nil {
			return nil
		}
		return err
	}
	return stamp(files, dir)
}

// emptyDir makes a private directory, unless an empty one is there.
func emptyDir(files vfs.FS, dir string) error {
	if err := makeDir(files, filepath.Clean(dir)); err != nil {
		return err
	}
	names, err := files.List(dir)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, formatFile) && name != lostAndFound }) {
		return fmt.Errorf("%s holds other files; a store needs a directory of its own, so if they are from a restore or a join that was cut short, delete them", dir)
	}
	return private(files, dir, 0o700)
}

// stamp is what makes a directory a store.
func stamp(files vfs.FS, dir string) error {
	return WriteFile(files, dir, formatFile, fmt.Sprintf(formatLine, Format))
}

// IsNode reports whether the store belongs to a cluster. One that cannot be examined does.
func IsNode(files vfs.FS, dir string) bool {
	_, err := files.Stat(files.PathJoin(dir, NodeFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// makeDir makes a directory and those above it, and syncs each into its parent.
func makeDir(files vfs.FS, dir string) error {
	parent := files.PathDir(dir)
	if _, err := files.Stat(parent); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err := makeDir(files, parent); err != nil {
			return err
		}
	}
	if err := files.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A parent that cannot be opened is not one in which this user made anything.
	if err := disk.SyncDir(files, parent); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// StewardKey returns the credential that Create left in the store.
func StewardKey(files vfs.FS, dir string) (string, error) {
	key, err := readFile(files, files.PathJoin(dir, KeyFile))
	if err != nil {
		return "", fmt.Errorf("only a Steward may do this, and the Steward's key cannot be read: %w", err)
	}
	return strings.TrimSpace(key), nil
}

func readFile(files vfs.FS, name string) (string, error) {
	f, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, 1024))
	return string(text), err
}

// WriteFile replaces a file whole and durably, for its owner alone.
func WriteFile(files vfs.FS, dir, name, text string) error {
	name = files.PathJoin(dir, name)
	draft := name + "." + rand.Text()
	f, err := files.Create(draft, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	if err = private(files, draft, 0o600); err == nil {
		_, err = io.WriteString(f, text)
	}
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = files.Rename(draft, name)
	}
	if err != nil {
		return errors.Join(err, files.Remove(draft))
	}
	return disk.SyncDir(files, dir)
}

// private sets a mode, which only the real filesystem has.
func private(files vfs.FS, name string, mode fs.FileMode) error {
	if !disk.Real(files) {
		return nil
	}
	return os.Chmod(name, mode)
}
