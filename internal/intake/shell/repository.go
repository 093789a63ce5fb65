package shell

import (
	"encoding/binary"
	"os"
	"path"
	"slices"
	"strings"
)

// repository is the Git repository that holds the working directory.
type repository struct {
	top string // the working directory itself, if there is none
	dir string // of Git's own files; empty if there is none
}

func (sh shell) repository() repository {
	if !known(sh.dir) {
		return repository{top: anything}
	}
	for top := sh.dir; sh.visit(1); top = path.Dir(top) {
		dir := path.Join(top, ".git")
		if info, err := os.Stat(dir); err == nil && info.IsDir() || sh.made[dir] != nil {
			return repository{top, dir}
		}
		// In a linked worktree, .git is a file that names the directory.
		if text, ok := sh.readFile(dir); ok {
			return repository{top, from(top, strings.TrimPrefix(text, "gitdir:"))}
		}
		if top == "/" {
			break
		}
	}
	return repository{top: sh.dir}
}

func from(dir, name string) string {
	if name = strings.TrimSpace(name); path.IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

// remote is a [remote] section of a repository's configuration, or a [url]
// section, which may stand in for any remote and has no name.
type remote struct{ name, url string }

func (sh shell) remotes() []remote {
	dir := sh.repository().dir
	if dir == "" {
		return nil
	}
	if common, ok := sh.readFile(dir + "/commondir"); ok {
		dir = from(dir, common)
	}
	config, _ := sh.readFile(dir + "/config")
	if !sh.spendOn(config) {
		return nil
	}
	var remotes []remote
	section, name := "", ""
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			section, name, _ = strings.Cut(header, " ")
			if section, name = strings.ToLower(section), strings.Trim(name, `" `); section == "url" {
				remotes = append(remotes, remote{url: name})
			}
		}
		key, value, _ := strings.Cut(line, "=")
		if section == "remote" && oneOf(strings.ToLower(strings.TrimSpace(key)), "url", "pushurl") {
			remotes = append(remotes, remote{name, strings.Trim(value, "\" \t")})
		}
	}
	return remotes
}

// tracked returns the paths in a repository's index, with their directories, or
// nil if it cannot be read.
func (sh shell) tracked(repo repository) map[string]bool {
	const headerSize, entrySize, extendedFlag = 12, 62, 0x4000
	index, ok := sh.readFile(repo.dir + "/index")
	// Version 4 compresses its names, and a split index keeps them elsewhere.
	if !ok || repo.dir == "" || len(index) < headerSize || !oneOf(index[:8], "DIRC\x00\x00\x00\x02", "DIRC\x00\x00\x00\x03") {
		return nil
	}
	count := int(binary.BigEndian.Uint32([]byte(index[8:headerSize])))
	if count > MaxDiskEntries/2 || !sh.visit(count) {
		return nil
	}
	names := map[string]bool{}
	rest := index[headerSize:]
	for range count {
		if len(rest) < entrySize+2 {
			return nil
		}
		flags, start := binary.BigEndian.Uint16([]byte(rest[entrySize-2:entrySize])), entrySize
		if flags&extendedFlag != 0 {
			start += 2
		}
		name := prefix(rest[start:])
		size := (start + len(name) + 8) &^ 7
		if name == "" || len(name) != int(flags&0xfff) || size > len(rest) {
			return nil
		}
		for ; name != "." && name != "/" && !names[name]; name = path.Dir(name) {
			names[name] = true
		}
		rest = rest[size:]
	}
	return names
}

// gitFiles is the set of files that Git works on, below the working directory.
// With all, those that it does not track are among them.
func (c *call) gitFiles(pathspecs []string, all bool) pathSet {
	repo := c.repository()
	var tracked map[string]bool
	// An earlier git command may have added files.
	if !all && !slices.ContainsFunc(c.accesses, func(a Access) bool { return a.Op == Write && a.Path.Real == repo.top }) && c.spend(len(c.accesses)/bytesPerStep) {
		tracked = c.tracked(repo)
	}
	here := strings.TrimPrefix(strings.TrimPrefix(c.dir, repo.top), "/")
	absent := func(rel string) bool {
		return path.Base(rel) == ".git" || tracked != nil && !tracked[path.Join(here, rel)]
	}
	var fits []func(string) bool
	for _, spec := range pathspecs {
		if spec = path.Clean(spec); spec == "." || spec[0] == ':' || len(pathspecs) > maxFilters {
			fits = nil
			break
		}
		fits = append(fits, c.matcher(spec+"?(/*)", 0))
	}
	return pathSet{
		has: func(rel string, dir bool) bool {
			return !dir && !absent(rel) && (fits == nil || slices.ContainsFunc(fits, func(f func(string) bool) bool { return f(rel) }))
		},
		prune: absent, follow: true,
	}
}

// leavesDir reports whether a pathspec may reach above the working directory.
func leavesDir(spec string) bool {
	return wild(spec) || strings.Contains(spec, "..") || path.IsAbs(spec) || strings.HasPrefix(spec, ":/") || strings.HasPrefix(spec, ":(")
}
