package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/internal/ledger/disk"
)

// maxFile is far more than any settings that a person keeps.
const maxFile = 4 << 20

func readFile(name string) (string, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxFile:
		return "", fmt.Errorf("%s is larger than %d MiB", name, maxFile>>20)
	}
	text, err := os.ReadFile(name)
	return string(text), err
}

// missing returns the file that a name leads to and the directories above it, as far as they do not exist.
func missing(name string) (all []string) {
	name, err := hostfiles.Real(name)
	for ; err == nil; name = filepath.Dir(name) {
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		all = append(all, name)
	}
	return all
}

// writeFile replaces the file that a name leads to, all at once, and keeps its mode and owner. mode is for a new one.
func writeFile(name, text string, mode fs.FileMode) error {
	target, err := hostfiles.Real(name)
	if err != nil {
		return err
	}
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, mode|mode>>2&0o111); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, ".av-*")
	if err != nil {
		return fmt.Errorf("writing %s: %w", target, errors.Unwrap(err))
	}
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
		if owner, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = draft.Chown(int(owner.Uid), int(owner.Gid)) // only root may, and only root needs to
		}
	}
	return disk.Publish(draft, target, func() error {
		_, err := draft.WriteString(text)
		return cmp.Or(err, draft.Chmod(mode))
	})
}
