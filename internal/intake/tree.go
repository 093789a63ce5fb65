package intake

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"syscall"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/shell"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/vigil"
)

const (
	// maxVisited bounds one Action's searches to a second or two. It holds a
	// large project with its dependencies; past it, the Action escalates.
	maxVisited = 500_000
	// maxContent is the largest file that is read to see what a search would show.
	maxContent = 4 << 20
)

// access records an operation, and for a tree whatever in it the policy watches.
//
// This is where intake uses the policy. A tree's listing is
// too large to keep, so only an entry for each rule that objects is recorded,
// with the digest of the policy that was used.
func (f *finder) access(op laws.Op, top paths.Path, tree *shell.Tree) error {
	// An archive or a copy reaches its own entries, not all that is there.
	own := tree != nil && (tree.Names != nil || tree.From != "")
	if tree == nil || op == laws.List || !own && top.Info != nil && !top.Info.IsDir() {
		f.addPath(op, top, "")
		return nil
	}
	return f.search(op, top, tree, !own)
}

// search records the top of a tree, then its watched entries. The top is marked
// as a tree if the operation covers it whole, or the search was cut short.
func (f *finder) search(op laws.Op, top paths.Path, tree *shell.Tree, whole bool) error {
	watch, fault := f.watch()
	if fault != nil {
		return fault
	}
	s := &search{finder: f, op: op, tree: tree, watch: watch, rules: map[string]bool{}, walking: map[string]bool{}}
	rule, denied := watch(laws.Access{Op: op, Path: top.Real, Via: f.names(op, top)}, whole)
	s.rules[rule], s.rules[""] = true, true
	f.visited++
	switch {
	case denied:
	case tree.Names != nil:
		for _, name := range tree.Names {
			s.named(top, name)
		}
	case tree.From != "":
		s.walk(paths.Path{Real: tree.From}, "", func(rel string, _ paths.Path) { s.named(top, rel) })
	default:
		s.walk(top, "", func(_ string, entry paths.Path) { s.consider(entry) })
	}
	switch {
	case s.partial, denied && whole:
		f.addPath(op, top, "partial")
	case whole:
		f.addPath(op, top, "searched")
	default:
		f.addPath(op, top, "")
	}
	for _, hit := range s.hits {
		f.addPath(op, hit, "")
	}
	return nil
}

type search struct {
	*finder
	op      laws.Op
	tree    *shell.Tree
	watch   vigil.Watch
	rules   map[string]bool // those with a hit already
	walking map[string]bool // the directories above the entry at hand, to which a link may lead back
	hits    []paths.Path
	partial bool
}

// spend counts an entry, and reports whether the search may go on.
func (s *search) spend(entries int) bool {
	s.visited += entries
	more := s.visited <= maxVisited && s.ctx.Err() == nil
	s.partial = s.partial || !more
	return more
}

// walk visits the entries below a real directory, which is at rel in the tree.
func (s *search) walk(dir paths.Path, rel string, visit func(rel string, entry paths.Path)) {
	s.walking[dir.Real] = true
	defer delete(s.walking, dir.Real)
	entries, err := s.disk.ReadDir(dir.Real)
	if err != nil && !unreachable(err) {
		s.partial = true
	}
	for _, e := range entries {
		if !s.spend(1 + len(dir.Via)) {
			return
		}
		name, isDir := path.Join(rel, e.Name()), e.IsDir()
		entry := paths.Path{Real: path.Join(dir.Real, e.Name())}
		if e.Type()&fs.ModeSymlink != 0 && s.tree.Follow {
			if entry, err = (paths.Resolver{Disk: s.disk}).Resolve(entry.Real); err != nil {
				continue // a loop, which leads nowhere
			}
			isDir = entry.Info != nil && entry.Info.IsDir()
		}
		entry.Via = append(entry.Via, below(dir.Via, e.Name())...)
		if s.tree.Skip != nil && s.tree.Skip(name, isDir) {
			continue
		}
		// To pass through a directory is to read nothing, and a filter picks files.
		if !isDir || s.op.Changes() && s.tree.Skip == nil {
			visit(name, entry)
		}
		if isDir && !s.walking[entry.Real] {
			s.walk(entry, name, visit)
		}
	}
}

// unreachable reports whether a failure to look means that the agent could not reach it either.
func unreachable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR)
}

// named considers an entry that need not exist yet, and may lie behind links that do.
func (s *search) named(top paths.Path, name string) {
	if !s.spend(1 + strings.Count(name, "/")) {
		return
	}
	entry, err := resolve(paths.Resolver{Disk: s.disk, Dir: top.Real}, s.op, name)
	if err != nil {
		s.partial = true
		return
	}
	entry.Via = append(entry.Via, below(top.Via, name)...)
	s.consider(entry)
}

// below returns an entry's name under each of its directory's other names.
func below(dirs []string, name string) (names []string) {
	for _, dir := range dirs {
		names = append(names, path.Join(dir, name))
	}
	return names
}

func (s *search) consider(entry paths.Path) {
	rule, _ := s.watch(laws.Access{Op: s.op, Path: strings.ToValidUTF8(entry.Real, "\uFFFD"), Via: s.names(s.op, entry)}, false)
	if s.rules[rule] {
		return
	}
	if s.tree.Shows != nil {
		// A search that finds nothing in a file neither reveals it nor hands it on.
		content, err := s.readContent(entry.Real)
		if s.spend(len(content)/1024) && (unreachable(err) || err == nil && !s.tree.Shows(content)) {
			return
		}
	}
	if entry.Info == nil {
		entry.Info, _ = s.disk.Lstat(entry.Real)
	}
	s.rules[rule], s.hits = true, append(s.hits, entry)
}

// readContent reads a small regular file, and never waits on a pipe or a device.
func (f *finder) readContent(name string) ([]byte, error) {
	info, err := f.disk.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.Mode()&fs.ModeSocket != 0 {
		return nil, nil
	}
	if !info.Mode().IsRegular() || info.Size() > maxContent || strings.HasPrefix(name, "/proc/") {
		return nil, errors.New("not a small regular file")
	}
	return f.disk.ReadFile(name)
}

func (f *finder) emptyDir(name string) bool {
	dir, err := f.disk.Open(name, 0)
	if err != nil {
		return false
	}
	defer dir.Close()
	_, err = dir.ReadDir(1)
	return errors.Is(err, io.EOF)
}
