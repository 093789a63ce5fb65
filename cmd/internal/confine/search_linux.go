package confine

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
)

// maxEntries bounds the search of the writable directories, and that of the rest of the home.
const maxEntries = 2_000_000

// walk visits what is below some directories, the shallowest first, and goes into those that
// visit returns true for. It follows no link, and returns false if it stopped at the limit.
func walk(roots []string, limit int, visit func(string, fs.DirEntry) bool, unreadable func(string)) bool {
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		entries, err := os.ReadDir(queue[0])
		if errors.Is(err, fs.ErrPermission) {
			unreadable(queue[0])
		}
		if limit -= len(entries); limit < 0 {
			return false
		}
		for _, entry := range entries {
			path := filepath.Join(queue[0], entry.Name())
			if !slices.Contains(roots, path) && !synthetic(path) && visit(path, entry) && entry.IsDir() {
				queue = append(queue, path)
			}
		}
	}
	return true
}

// roots returns the workspace, and the writable directories other than caches.
func (p *plan) roots() []string {
	roots := []string{p.workspace}
	for path, m := range p.layout {
		if m.access == writable && !p.granted[path] {
			roots = append(roots, path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(roots)))
}

// search applies the rules that have wildcards to what is on disk. It returns, by a
// name that a rule of read_only begins with, the directories that hold one.
func (p *plan) search() map[string][]string {
	anchors := map[string][]string{}
	for _, text := range p.list("read_only") {
		if first, _, ok := anchor(text); ok {
			anchors[first] = nil
		}
	}
	roots := p.roots()
	for _, text := range slices.Concat(p.list("protect"), p.list("secrets")) {
		if deep(text) && parts(text)[0] != "**" {
			roots = append(roots, expand(text, pattern.Fold)...)
		}
	}
	roots = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(roots))), func(dir string) bool { return !p.shows(dir) || dir == p.home && !p.writes(dir) })
	// An earlier run may have closed a directory to keep what is in it from this search.
	closed := func(dir string) { p.restrict(dir, hidden, "it cannot be searched") }
	if !walk(roots, maxEntries, func(path string, entry fs.DirEntry) bool {
		if dirs, ok := anchors[entry.Name()]; ok && !covers(p.notSecrets, path) {
			anchors[entry.Name()] = append(dirs, filepath.Dir(path))
		}
		if entry.IsDir() && p.isWorktree(path) {
			p.layout[path], anchors[hostfiles.Claude] = mount{access: writable, why: "filesystem.worktrees"}, append(anchors[hostfiles.Claude], path)
		}
		return p.examine(path, entry)
	}, closed) {
		p.refuse("the writable directories hold more than %d files, too many to search for secrets; narrow boundary.write", maxEntries)
	}
	if slices.Contains(roots, p.home) || !p.shows(p.home) {
		return anchors
	}
	if !walk([]string{p.home}, maxEntries, func(path string, entry fs.DirEntry) bool {
		return !slices.Contains(roots, path) && p.examine(path, entry) && !covers(p.notSecrets, path)
	}, closed) {
		p.refuse("%s holds more than %d files, too many to search for secrets; narrow boundary.read, or name its large directories in boundary.protect", p.home, maxEntries)
	}
	return anchors
}

// isWorktree reports whether only a rule of runs_later above a directory, which does not hold in it, keeps it from being writable.
func (p *plan) isWorktree(dir string) bool {
	if !p.isLater(filepath.Dir(dir)) || p.isLater(dir) || !covers(p.write, dir) || !p.shows(dir) {
		return false
	}
	_, guarded := p.forbids(laws.Write, dir)
	return !guarded
}

// examine restricts one entry as the rules say, and reports whether to look inside it.
func (p *plan) examine(path string, entry fs.DirEntry) bool {
	cache, granted := p.granted[path]
	if cache || p.logins[path] {
		return false
	}
	if entry.Type()&(fs.ModeSocket|fs.ModeNamedPipe) != 0 {
		p.restrict(path, hidden, "a socket or a pipe")
		return false
	}
	if dir := filepath.Dir(path); entry.Name() == "FORMAT" && entry.Type().IsRegular() && ledger.CheckFormat(vfs.Default, dir) == nil {
		p.restrict(dir, hidden, "a store") // which the policy may not name
		return false
	}
	rule, guarded := p.forbids(laws.Write, path)
	if guarded {
		if rule, protected := p.forbids(laws.List, path); protected {
			p.restrict(path, hidden, rule)
			return false
		}
		if rule, secret := p.forbids(laws.Read, path); secret {
			// A directory may hold exceptions, and a link may lead to one, such as the system's certificates.
			if !entry.IsDir() && !covers(p.notSecrets, resolved(path)) {
				p.restrict(path, hidden, rule)
			}
			return true
		}
	}
	later, runs := p.runsLater(path)
	// Published packages hold stray settings, and must stay removable.
	if !guarded && !runs || granted || covers(p.notSecrets, path) {
		return true
	}
	switch p.sensitive[path] = true; {
	case entry.Name() == ".git" && entry.IsDir() && !guarded:
		p.guardRepository(path)
	case guarded:
		p.keep(path, readOnly, rule)
	default:
		p.restrict(path, readOnly, later)
	}
	return entry.Name() != ".git"
}

// planted returns what has appeared in the workspace that the rules would have kept the command from writing.
func (p *plan) planted() []string {
	found := map[string]bool{}
	walk([]string{p.workspace}, maxEntries, func(path string, entry fs.DirEntry) bool {
		if _, mounted := p.layout[path]; mounted || covers(p.notSecrets, path) {
			return mounted && p.writes(path) && !p.granted[path]
		}
		_, guarded := p.forbids(laws.Write, path)
		if guarded {
			if _, secret := p.forbids(laws.Read, path); secret {
				return false
			}
		}
		if _, runs := p.runsLater(path); (guarded || runs) && !p.sensitive[path] {
			found[path] = true
		}
		return !found[path] && entry.Name() != ".git"
	}, func(string) {})
	return slices.Sorted(maps.Keys(found))
}
