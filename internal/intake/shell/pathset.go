package shell

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
)

// pathSet is some of the paths below a directory, such as find prints.
type pathSet struct {
	dir  string // the working directory in which it was made
	root string // what each path begins with: empty, or ending in a slash
	// has and prune are given a path relative to the root, which itself is ".".
	has     func(rel string, dir bool) bool
	prune   func(rel string) bool // nothing below this directory is in the set
	shows   func([]byte) bool     // only files with such content are
	follow  bool                  // a member may be a link
	through bool                  // a member may lie behind a link

	origin *pathSet            // for a derived set, the one that lists the files
	change func(string) string // what was done to each of their names
}

// memberOf returns the hole for a member of a set. The key tells apart the sets
// that one command makes.
func (sh shell) memberOf(set *pathSet, key string) string {
	if !known(set.root) || !known(sh.dir) && !path.IsAbs(set.root) {
		return anything
	}
	key = strings.Join([]string{"set", key, set.root, sh.dir, sh.invocation}, "\x00")
	if sh.spendOn(key); sh.memo[key] != "" {
		return sh.memo[key]
	}
	if set.dir == "" {
		set.dir = sh.dir
	}
	if set.root == "" && set.origin == nil && (sh.blind() || slices.ContainsFunc(sh.entries("."), func(e entry) bool {
		return e.name[0] == '-' && (e.dir && !set.prune(e.name) || set.has(e.name, e.dir))
	})) {
		return anything // a member would be taken for an option
	}
	sh.memo[key] = numbered(member, len(sh.sets))
	sh.sets = append(sh.sets, set)
	return sh.memo[key]
}

// setOf returns the set of which a value is exactly one member, or nil.
func (a *analysis) setOf(value string) *pathSet {
	if n, ok := numberOf(value, member); ok && n < len(a.sets) {
		return a.sets[n]
	}
	return nil
}

// derive returns the hole for a member of set whose name has been changed.
func (sh shell) derive(set *pathSet, change func(string) string) string {
	derived := &pathSet{dir: set.dir, root: set.root, origin: set, change: change}
	if set.origin != nil {
		derived.origin = set.origin
		derived.change = func(name string) string {
			if name = set.change(name); !known(name) || len(name) > maxPattern || !sh.spend(len(name)) {
				return anything
			}
			return change(name)
		}
	}
	return sh.memberOf(derived, fmt.Sprint(len(sh.sets)))
}

// listsMembers reports whether a stream holds nothing but lines of paths from sets.
func (a *analysis) listsMembers(stream string) bool {
	return strings.HasPrefix(stream, member) && a.spendOn(stream) && !slices.ContainsFunc(lines(stream), func(line string) bool { return a.setOf(line) == nil })
}

// listsNames reports whether any choice of a stream's lines is described by the stream itself.
func (a *analysis) listsNames(stream string) bool {
	gap, _ := a.tagged(stream)
	return oneOf(stream, label+"\n", digits+"\n", governor+"\n", numberAndColon, numberAndSpace, nameAndSpace) || gap != "" || a.listsMembers(stream)
}

// becomesOption reports whether a word begins with a path whose name was changed into an option.
func (sh shell) becomesOption(word string) bool {
	if set := sh.setOf(word[:min(holeSize, len(word))]); set == nil || set.change == nil {
		return false
	}
	names, ok := sh.instances(word[:holeSize])
	return !ok || slices.ContainsFunc(names, func(name string) bool {
		name += word[holeSize:]
		return strings.HasPrefix(name, "-") || mayBeOption(name)
	})
}

// reachMembers records an operation on a word that holds members of sets. A bare
// member is a Tree. Any other name is worked out for each file in turn.
func (sh shell) reachMembers(op Op, name string, tree *Tree) []paths.Path {
	set := sh.setOf(name)
	if set != nil && set.origin == nil && (set.dir == sh.dir || path.IsAbs(set.root)) && (tree == nil || tree.From == "" && tree.Names == nil) {
		return sh.place(op, set.root+".", set.tree(op, tree), true)
	}
	names, ok := sh.instances(name)
	if !ok {
		sh.doubt(op)
	}
	var found []paths.Path
	for _, instance := range names {
		found = append(found, sh.reach(op, instance, tree)...)
	}
	return found
}

// tree describes the set to the caller. inner is set if the operation also
// descends from each member.
func (set *pathSet) tree(op Op, inner *Tree) *Tree {
	tree := &Tree{Follow: set.through || set.follow && op != Delete, Shows: set.shows}
	if inner == nil {
		tree.Skip = set.skips
		return tree
	}
	if tree.Follow = tree.Follow || inner.Follow; inner.Shows != nil {
		tree.Shows = inner.Shows
	}
	tree.Skip = func(rel string, dir bool) bool {
		for up := rel; up != "." && up != "/"; {
			if up = path.Dir(up); set.has(up, true) {
				return false
			}
		}
		return set.skips(rel, dir)
	}
	return tree
}

func (set *pathSet) skips(rel string, dir bool) bool {
	// A directory can be a member and yet hold none.
	if parent := path.Dir(rel); parent != "." && set.prune(parent) {
		return true
	}
	return !set.has(rel, dir) && (!dir || set.prune(rel))
}

// instances lists what a word becomes for each file of the one set that it draws on.
func (sh shell) instances(word string) (names []string, ok bool) {
	var origin *pathSet
	ok = true
	fill(word, func(hole string) string {
		if set := sh.setOf(hole); set != nil {
			if set.origin != nil {
				set = set.origin
			}
			origin, ok = set, ok && (origin == nil || origin == set)
		}
		return ""
	})
	if !ok || origin == nil {
		return nil, false
	}
	files := sh.members(origin)
	if len(files) == 0 {
		// Something else may yet make files there, so the place is still judged.
		files = []string{origin.root + "_"}
	}
	for _, file := range files {
		if !sh.spend(len(file) + len(word)/bytesPerStep) {
			return nil, false
		}
		names = append(names, fill(word, func(hole string) string {
			switch set := sh.setOf(hole); {
			case set == nil:
				return hole
			case set.change != nil:
				return strings.ReplaceAll(set.change(file), member, anything[:len(member)])
			}
			return file
		}))
	}
	return names, true
}

// members lists a set from the disk.
func (sh shell) members(set *pathSet) []string {
	sh.dir = set.dir
	var names []string
	if set.root != "" && set.has(".", true) {
		names = append(names, path.Clean(set.root))
	}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		for _, e := range sh.entries(set.root + queue[0] + ".") {
			rel := queue[0] + e.name
			if set.has(rel, e.dir) {
				names = append(names, set.root+rel)
			}
			if (e.dir || e.link && set.through) && !set.prune(rel) {
				queue = append(queue, rel+"/")
			}
		}
	}
	return names
}

// listBelow returns the lines that a program prints when it lists part of what lies
// below name. A name that is no directory is printed as it is.
func (sh shell) listBelow(name string, set pathSet, key string) string {
	if outer := sh.setOf(name); outer != nil && outer.origin == nil {
		all := pathSet{dir: outer.dir, root: outer.root, has: always, prune: never, follow: true, through: set.through || outer.through}
		return sh.memberOf(&all, key) + "\n"
	}
	found, ok := sh.resolve(name, true)
	if !ok && name != "" {
		return anything + "\n"
	}
	if len(found) == 1 && found[0].Info != nil && !found[0].Info.IsDir() && !sh.altered[found[0].Real] {
		return name + "\n"
	}
	if set.root = name; name != "" && !strings.HasSuffix(name, "/") {
		set.root += "/"
	}
	return sh.memberOf(&set, key) + "\n"
}

func always(string, bool) bool { return true }

func never(string) bool { return false }
