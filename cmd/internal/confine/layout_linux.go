package confine

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/agentvector/agentvector/laws/pattern"
)

// access is what a sandbox has at a path and below it.
type access string

const (
	readOnly access = "read-only"
	writable access = "writable"
	hidden   access = "hidden"  // it cannot be opened
	private  access = "private" // a new directory, which ends with the sandbox
	copied   access = "copy"    // a copy of a file, which ends with the sandbox
	empty    access = "empty"   // a new directory that holds only what is mounted in it
	symlink  access = "link"    // a copy of a link, in an empty directory
)

type mount struct {
	access access
	why    string // empty for what only serves other mounts
	file   bool
	target string // of a link
}

// layout is a sandbox's tree, by paths that have no link in them.
type layout map[string]mount

// at returns the nearest mount at or above a path.
func (l layout) at(path string) (string, mount) {
	for ; path != "/"; path = filepath.Dir(path) {
		if m, ok := l[path]; ok {
			return path, m
		}
	}
	return path, l[path]
}

func (l layout) writes(path string) bool {
	_, m := l.at(path)
	return m.access == writable
}

// shows reports whether the sandbox has the machine's own file at a path.
func (l layout) shows(path string) bool {
	_, m := l.at(path)
	return m.access == writable || m.access == readOnly
}

// hide takes with it whatever was granted below the path.
func (l layout) hide(path string, file bool, why string) {
	if !file {
		maps.DeleteFunc(l, func(below string, _ mount) bool { return pattern.Within(below, path) })
	}
	l[path] = mount{access: hidden, why: why, file: file}
}

// paths has each directory before what is in it.
func (l layout) paths() []string { return slices.Sorted(maps.Keys(l)) }

// between yields the directories above a path and below top, from the deepest.
func between(top, path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := filepath.Dir(path); len(dir) > len(top); dir = filepath.Dir(dir) {
			if !yield(dir) {
				return
			}
		}
	}
}

// fasten keeps the way to each mount in a private directory from being swapped for another.
func (l layout) fasten() {
	for _, path := range l.paths() {
		if top, m := l.at(filepath.Dir(path)); m.access == private {
			if above := slices.Collect(between(top, path)); above != nil {
				l[above[len(above)-1]] = mount{access: empty}
			}
		}
	}
}

// pins returns, by writable mount, the directories in it that lead to other mounts.
func (l layout) pins() map[string][]string {
	pins, seen := map[string][]string{}, map[string]bool{}
	for _, path := range l.paths() {
		if top, m := l.at(filepath.Dir(path)); m.access == writable {
			for dir := range between(top, path) {
				if !seen[dir] {
					seen[dir], pins[top] = true, append(pins[top], dir)
				}
			}
		}
	}
	return pins
}

// arguments returns bubblewrap's for the tree. Each hidden or copied file is covered
// by its mask. The arguments extra may still add to any new directory.
func (l layout) arguments(masks map[string]string, extra []string) []string {
	var args, last []string
	pins := l.pins()
	for _, path := range l.paths() {
		switch m := l[path]; {
		case m.access == writable:
			// A mount point cannot be renamed, even if it is covered. Covering these
			// leaves the tree one mount, so that files can still be moved between them.
			if pins[path] != nil {
				args = append(args, "--ro-bind", path, path)
			}
			for _, dir := range slices.Sorted(slices.Values(pins[path])) {
				args = append(args, "--ro-bind", dir, dir)
			}
			args = append(args, "--bind", path, path)
		case m.access == readOnly && m.why == "":
			args = append(args, "--ro-bind-try", path, path)
		case m.access == readOnly:
			args = append(args, "--ro-bind", path, path)
		case m.access == symlink:
			args = append(args, "--symlink", m.target, path)
		case m.access == private:
			args = append(args, "--perms", "1777", "--tmpfs", path)
		case m.access == copied:
			args = append(args, "--bind", masks[path], path)
		case m.file:
			args = append(args, "--ro-bind", masks[path], path)
		case m.access == hidden:
			args, last = append(args, "--perms", "0111", "--tmpfs", path), append(last, "--remount-ro", path)
		default:
			args, last = append(args, "--tmpfs", path), append(last, "--remount-ro", path)
		}
		if path == "/" {
			args = append(args, "--proc", "/proc", "--dev", "/dev")
		}
	}
	return slices.Concat(args, extra, last)
}

// masks makes in dir a file that nobody can open for each hidden one. It has the
// same size and time, so that Git takes a tracked secret to be unchanged. It makes the copies too.
func (l layout) masks(dir string) (map[string]string, error) {
	masks := map[string]string{}
	for path, m := range l {
		if m.access != hidden && m.access != copied || !m.file {
			continue
		}
		mask := filepath.Join(dir, fmt.Sprint("mask-", len(masks)))
		masks[path] = mask
		info, err := os.Lstat(path)
		if m.access == copied {
			err = copyFile(mask, path)
		} else if err == nil {
			err = errors.Join(os.WriteFile(mask, nil, 0o600), os.Truncate(mask, info.Size()),
				os.Chtimes(mask, time.Time{}, info.ModTime()), os.Chmod(mask, info.Mode()&0o100))
		}
		if err != nil {
			return nil, err
		}
	}
	return masks, nil
}

// copyFile follows no link, which another sandbox could have swapped in.
func copyFile(to, from string) error {
	f, err := os.OpenFile(from, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	text, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	return os.WriteFile(to, text, 0o600)
}

// maxRebuilt is as many entries as are worth a mount each.
const maxRebuilt = 400

// rebuild makes a read-only directory anew from the entries that it has now. What is
// added to it later then stays unseen, and a hidden file stays so when it is replaced.
func (l layout) rebuild(dir string) {
	entries, err := os.ReadDir(dir)
	if _, m := l.at(dir); m.access != readOnly || dir == "/" || err != nil || len(entries) > maxRebuilt {
		return
	}
	l[dir] = mount{access: empty, why: "but for what is in it now, which is read-only"}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, taken := l[path]; taken {
			continue
		}
		if entry.IsDir() || entry.Type().IsRegular() {
			l[path] = mount{access: readOnly}
		} else if target, err := os.Readlink(path); err == nil {
			l[path] = mount{access: symlink, target: target}
		}
	}
}
