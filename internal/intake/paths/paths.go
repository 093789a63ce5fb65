// Package paths finds the file that a name really reaches.
package paths

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
)

const (
	// MaxLength is Linux's PATH_MAX: no program can open a longer name.
	MaxLength = 4096
	// maxLinks is where Linux gives up on a chain of links.
	maxLinks = 40
	// oldRun is the name by which containers are given their secrets.
	oldRun = "/var/run"
)

// Path is a name after resolution.
type Path struct {
	// Real is absolute and clean, and passes through no link.
	Real string
	// Via lists the spellings that the name had at each link on the way, so
	// that a rule about a link's name holds for what it points to.
	Via []string
	// Info describes Real, or is nil if nothing is there yet or the disk cannot be seen.
	Info fs.FileInfo
}

// Resolver resolves names as the operating system would for a process in Dir.
type Resolver struct {
	Disk Disk
	// Dir is the absolute working directory.
	Dir string
	// Pending, if set, knows of links that will be there when the name is used.
	// It is asked about every real location on the way, and where it answers it
	// hides the disk. An empty target means that no link is there.
	Pending func(at string) (target string, ok bool)
}

// Resolve follows every link in name, dangling ones too, since writing to a
// dangling link creates its target.
func (r Resolver) Resolve(name string) (Path, error) { return r.walk(name, true) }

// Entry is Resolve for an operation on a directory entry, such as a delete:
// a link in last place is left alone, unless a slash follows it.
func (r Resolver) Entry(name string) (Path, error) { return r.walk(name, false) }

func (r Resolver) walk(name string, followLast bool) (Path, error) {
	switch {
	case name == "":
		return Path{}, errors.New("the path is empty")
	case len(name) > MaxLength:
		return Path{}, fmt.Errorf("the path is longer than %d bytes", MaxLength)
	case strings.ContainsRune(name, 0):
		return Path{}, errors.New("the path holds a NUL byte")
	}
	rest := name
	if !path.IsAbs(name) {
		rest = r.Dir + "/" + name
	}
	if found, ok := r.direct(rest); ok {
		return found, nil
	}
	var found Path
	at := "" // resolved so far, without its trailing slash
	for links := 0; rest != ""; {
		part, after, more := strings.Cut(rest, "/")
		rest = after
		switch part {
		case "", ".":
			continue
		case "..":
			if r.Disk.Blind() && at == SomeHome {
				return Path{}, fmt.Errorf("%s leaves a home on another machine, whose place is not known: write the absolute path", name)
			}
			// After links, not before: "link/.." is the parent of the target.
			at, found.Info = at[:max(strings.LastIndexByte(at, '/'), 0)], nil
			continue
		}
		next := at + "/" + part
		if descriptor(next) && strings.Trim(rest, "/") != "" {
			return Path{}, fmt.Errorf("%s leads through an open descriptor, whose target cannot be known", name)
		}
		info, target, err := r.look(next)
		if err != nil {
			return Path{}, err
		}
		if target == "" || (!more && !followLast) {
			at, found.Info = next, info
			continue
		}
		if links++; links > maxLinks {
			return Path{}, fmt.Errorf("%s leads through more than %d links", name, maxLinks)
		}
		if !slices.Contains(strings.Split(rest, "/"), "..") {
			found.Via = append(found.Via, path.Join(next, rest))
		}
		if path.IsAbs(target) {
			at = ""
		}
		if more {
			target += "/" + rest
		}
		rest, found.Info = target, nil
	}
	found.Real = at
	if at == "" {
		found.Real = "/"
	}
	if found.Info == nil {
		found.Info, _, _ = r.look(found.Real)
	}
	return found, nil
}

// direct resolves the usual name, which has no link in it, without a look at each component.
func (r Resolver) direct(name string) (Path, bool) {
	if r.Pending != nil || name != path.Clean(name) || strings.HasPrefix(name, "/proc") || strings.HasPrefix(name, "/dev") {
		return Path{}, false
	}
	linkless, exists := r.Disk.probe(name)
	if !linkless || !exists {
		return Path{Real: name}, linkless
	}
	info, err := r.Disk.Lstat(name)
	return Path{Real: name, Info: info}, err == nil && info.Mode()&fs.ModeSymlink == 0
}

// look reports what is at a real location, and its target if it is a link.
func (r Resolver) look(at string) (info fs.FileInfo, target string, err error) {
	if r.Pending != nil {
		if target, ok := r.Pending(at); ok {
			return nil, target, nil
		}
	}
	// These name the process that asks, and the one that will act is not this one.
	switch {
	case at == "/proc/self/cwd":
		return nil, r.Dir, nil
	case at == "/proc/thread-self", path.Dir(at) == "/proc/self/task":
		return nil, "/proc/self", nil
	case at == "/proc/self", at == "/dev/fd", descriptor(at):
		return nil, "", nil
	case r.Disk.Blind():
		target, err = usualLink(at)
		return nil, target, err
	}
	info, err = r.Disk.Lstat(at)
	switch {
	// What this user cannot look into, the agent cannot pass through either.
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG) && len(at) < MaxLength:
		return nil, "", nil
	case err != nil:
		return nil, "", err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err = r.Disk.Readlink(at)
	}
	return info, target, err
}

// usualLink knows the links that every Linux machine has.
func usualLink(at string) (target string, err error) {
	if at == oldRun {
		return "/run", nil
	}
	if !strings.HasPrefix(at, "/proc/") || strings.HasPrefix(at, "/proc/sys/") {
		return "", nil
	}
	switch name, dir := path.Base(at), path.Base(path.Dir(at)); {
	case name == "root":
		return "/", nil
	case name == "cwd", name == "exe", dir == "fd", dir == "map_files":
		return "", fmt.Errorf("%s is a link on another machine, whose target cannot be known", at)
	}
	return "", nil
}

func descriptor(at string) bool {
	return at == "/dev/stdin" || at == "/dev/stdout" || at == "/dev/stderr" ||
		strings.HasPrefix(at, "/dev/fd/") || strings.HasPrefix(at, "/proc/self/fd/")
}

// Literal returns the real path of a name that is no pattern. A relative one is in dir.
func (d Disk) Literal(name, dir string) (string, error) {
	if strings.ContainsAny(name, "*?") || strings.HasPrefix(name, "$") {
		return "", errors.New("must be a plain path, which stands for all below it, with no wildcard or variable")
	}
	name, err := d.Expand(name)
	if err != nil {
		return "", err
	}
	if dir == "" && !path.IsAbs(name) {
		return "", errors.New("is relative, and the policy names no workspace")
	}
	p, err := Resolver{Disk: d, Dir: dir}.Resolve(name)
	return p.Real, err
}
