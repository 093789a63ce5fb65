package shell

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/agentvector/agentvector/internal/intake/paths"
)

// disk is what the command may have changed so far, on any way through it. No
// change is taken as certain: the disk as it is remains one of the possibilities.
type disk struct {
	links   map[string][]link   // by real location
	copies  map[string][]string // the sources of what was copied or moved to a place
	made    map[string]*madeFile
	below   map[string][]string // the names made in each directory
	altered map[string]bool     // deleted or moved away
	inputs  map[string][]string // the files opened for reading on each descriptor
	pipes   map[string]string   // what each process substitution yields

	locked bool // a permission may have been taken away
	moved  bool // a file may have been moved

	listings          map[string][]entry
	visits, bytesRead int
	temporaries       int
}

type link struct {
	target string
	maker  *Command
}

type madeFile struct {
	dir      bool
	certain  bool     // mktemp made it
	texts    []string // what a redirection or a download may have left in it
	edited   bool     // it holds more than one of the texts alone
	opaque   bool     // a program wrote to it
	replaced bool     // a redirection or a download overwrote it
	built    string   // the tool that built it, or "av" if it is av
}

type entry struct {
	name      string
	dir, link bool
}

func newDisk() disk {
	return disk{
		links: map[string][]link{}, copies: map[string][]string{}, made: map[string]*madeFile{},
		below: map[string][]string{}, altered: map[string]bool{}, inputs: map[string][]string{},
		pipes: map[string]string{}, listings: map[string][]entry{},
	}
}

// visit pays for looking at the disk, and reports whether the analysis may go on.
func (a *analysis) visit(entries int) bool {
	if a.visits += entries; a.visits > maxDiskEntries {
		a.exhausted = true
	}
	return a.spend(0)
}

// resolve returns every place that a name may reach, with and without each link
// that the command may have made. It reports false if there may be others.
func (sh shell) resolve(name string, followLast bool) (found []paths.Path, ok bool) {
	dir := sh.dir
	if !known(dir) && path.IsAbs(name) && !strings.HasPrefix(name, "/proc/") {
		dir = "/"
	}
	if !known(name) || !known(dir) {
		return nil, false
	}
	ok = true
	// Each reading fixes the choice at some links; the disk decides at the others.
	readings := []map[string]string{{}}
	for i := 0; i < len(readings); i++ {
		if i == maxReadings || !sh.spendOn(name) {
			return found, false
		}
		chosen, asked := readings[i], map[string]bool{}
		resolver := paths.Resolver{Disk: sh.env.Disk, Dir: dir, Pending: func(at string) (string, bool) {
			if target, fixed := chosen[at]; fixed || !sh.visit(1+len(at)/256) {
				return target, true
			}
			for _, target := range sh.targets(at, 0) {
				if !known(target) {
					ok = false
				} else if !asked[at] && len(readings) <= maxReadings {
					readings = append(readings, withEntry(chosen, at, target))
				}
			}
			asked[at] = true
			return "", false
		}}
		walk := resolver.Entry
		if followLast {
			walk = resolver.Resolve
		}
		p, err := walk(name)
		if err != nil {
			ok = false
		} else if !slices.ContainsFunc(found, func(q paths.Path) bool { return q.Real == p.Real }) {
			found = append(found, p)
		}
	}
	return found, ok
}

// targets lists what the command may have put at a real location in place of
// what is there: a link's target, or "" for anything else.
func (sh shell) targets(at string, hops int) []string {
	var targets []string
	sh.spend(len(sh.links[at]))
	for _, l := range sh.links[at] {
		if l.maker != sh.command {
			targets = append(targets, l.target)
		}
	}
	if len(sh.copies)+len(sh.altered) == 0 {
		return targets
	}
	for dir := at; dir != "/" && sh.spendOn(dir); dir = path.Dir(dir) {
		if sh.altered[dir] && sh.linkOnDisk(at) != "" {
			targets = append(targets, "")
		}
		for _, source := range sh.copies[dir] {
			source += at[len(dir):]
			if target := sh.linkOnDisk(source); target != "" {
				targets = append(targets, target)
			}
			if hops < exactRounds {
				targets = append(targets, sh.targets(source, hops+1)...)
			} else if len(sh.links) > 0 {
				targets = append(targets, anything)
			}
		}
	}
	return targets
}

func (a *analysis) linkOnDisk(at string) string {
	if !a.visit(1) {
		return ""
	}
	target, _ := a.env.Disk.Readlink(at)
	return target
}

func (sh shell) addLink(at, target string) {
	if l := (link{target, sh.command}); sh.spend(len(sh.links[at])) && !slices.Contains(sh.links[at], l) {
		sh.links[at] = append(sh.links[at], l)
		sh.raced = sh.raced || sh.concurrent || sh.background
	}
}

// create notes that something may now be at a real location, and so its parents too.
func (a *analysis) create(at string) *madeFile {
	file := a.made[at]
	if file == nil {
		file = &madeFile{}
		a.made[at] = file
		if parent := path.Dir(at); parent != at && a.spendOn(at) {
			a.below[parent] = append(a.below[parent], path.Base(at))
			a.create(parent).dir = true
		}
	}
	return file
}

// entries lists a directory, with what the command may have put in it.
func (sh shell) entries(dir string) []entry {
	var all []entry
	found, _ := sh.resolve(dir, true)
	for _, p := range found {
		all = append(all, sh.listing(p.Real)...)
		for up := p.Real; up != "/" && len(sh.copies) > 0; up = path.Dir(up) {
			for _, source := range sh.copies[up] {
				all = append(all, sh.listing(source+p.Real[len(up):])...)
			}
		}
		for _, name := range sh.below[p.Real] {
			at := path.Join(p.Real, name)
			all = append(all, entry{name, sh.made[at].dir, len(sh.links[at])+len(sh.copies[at]) > 0})
		}
	}
	if !sh.spend(len(all)) {
		return nil
	}
	slices.SortStableFunc(all, func(x, y entry) int { return strings.Compare(x.name, y.name) })
	return slices.Compact(all)
}

func (sh shell) listing(dir string) []entry {
	if listed, ok := sh.listings[dir]; ok || !sh.visit(1) {
		return listed
	}
	if sh.blind() {
		sh.recordAccess(Access{Op: List, Path: paths.Path{Real: dir}, Unseen: true})
	}
	var listed []entry
	// O_DIRECTORY, since opening a FIFO would wait for ever.
	if f, err := sh.env.Disk.Open(dir, syscall.O_DIRECTORY); err == nil {
		defer f.Close()
		found, _ := f.ReadDir(maxDiskEntries - sh.visits + 1)
		sh.visit(len(found))
		for _, e := range found {
			listed = append(listed, entry{e.Name(), e.IsDir(), e.Type()&fs.ModeSymlink != 0})
		}
	}
	sh.listings[dir] = listed
	return listed
}

// blind reports whether the disk cannot be seen, so that anything may be on it.
func (a *analysis) blind() bool { return a.env.Disk.Blind() }

// exists is mayExist for a caller to whom a file's absence is the worse case.
func (sh shell) exists(name string) bool { return !sh.blind() && sh.mayExist(name) }

func (sh shell) mayExist(name string) bool {
	found, _ := sh.resolve(name, false)
	return slices.ContainsFunc(found, func(p paths.Path) bool {
		return sh.blind() || p.Info != nil || sh.made[p.Real] != nil || len(sh.copies[path.Dir(p.Real)]) > 0
	})
}

// isDir reports whether a place may be a directory, and whether it must be one.
func (sh shell) isDir(p paths.Path) (may, must bool) {
	file := sh.made[p.Real]
	must = p.Info != nil && p.Info.IsDir() || file != nil && file.dir && file.certain || slices.Contains(sh.dirs, p.Real)
	may = must || file != nil && file.dir
	if sh.blind() {
		must = must || p.Real == sh.env.Dir || p.Real == sh.env.Temp
		may = may || must || (file == nil || !file.certain) && !device(p.Real)
	}
	for up := p.Real; up != "/" && sh.spendOn(up); up = path.Dir(up) {
		may = may || sh.copiedDir(up, p.Real)
		must = must && !sh.altered[up]
	}
	return may, must
}

func (a *analysis) copiedDir(copied, at string) bool {
	return slices.ContainsFunc(a.copies[copied], func(source string) bool {
		source += at[len(copied):]
		info, err := a.env.Disk.Stat(source)
		return a.visit(1) && err == nil && info.IsDir() || a.made[source] != nil && a.made[source].dir
	})
}

func (a *analysis) homeOf(name string) string {
	if a.visit(maxMatches) {
		if home, err := a.env.Disk.HomeOf(name); err == nil {
			return home
		}
	}
	return anything
}

// withEntry copies a map with one entry changed.
func withEntry[V any](m map[string]V, key string, value V) map[string]V {
	changed := make(map[string]V, len(m)+1)
	maps.Copy(changed, m)
	changed[key] = value
	return changed
}
