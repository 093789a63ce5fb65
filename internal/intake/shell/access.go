package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/laws/pattern"
)

// access records an operation on whatever a word names, and returns the places reached.
func (sh shell) access(op Op, name string, tree *Tree) []paths.Path {
	found := sh.reach(op, name, tree)
	for _, p := range found {
		switch op {
		case Write:
			file := sh.create(p.Real)
			file.edited, file.opaque = true, true
		case Delete:
			sh.altered[p.Real] = true
		}
	}
	return found
}

// reach is access for a caller that notes the change to the disk itself.
func (sh shell) reach(op Op, name string, tree *Tree) []paths.Path {
	switch {
	case name == "":
		return nil
	case wild(name):
		sh.doubt(op)
		if dir, _ := path.Split(prefix(name)); dir != "" {
			sh.reachBelow(op, dir)
		}
		return nil
	case strings.Contains(name, member):
		return sh.reachMembers(op, name, tree)
	case !known(name):
		var found []paths.Path
		matches, _ := sh.matches(escape(name))
		if rest, ok := strings.CutPrefix(name, label+"/"); ok {
			matches = append(matches, "/"+rest)
		}
		for _, match := range append(matches, sample(name)) {
			found = append(found, sh.reach(op, match, tree)...)
		}
		return found
	}
	return sh.place(op, name, tree, op != Delete)
}

// reachBelow covers an unknown name in a known directory, which may be reason enough
// to deny. From above the working or the temporary directory it may lead anywhere.
func (sh shell) reachBelow(op Op, dir string) {
	for _, p := range sh.place(List, dir, nil, true) {
		if (op == Write || op == Delete) && !pattern.Within(sh.env.Dir, p.Real) && !pattern.Within(sh.env.Temp, p.Real) {
			sh.place(op, p.Real+"/*", nil, false)
		}
	}
}

// doubt is the price of not knowing a path. Listing pays it only if the disk, unseen, might have told the path.
func (sh shell) doubt(op Op) {
	if op != List || sh.blind() {
		sh.hazard(Unreadable)
	}
}

// place records an operation on a known name.
func (sh shell) place(op Op, name string, tree *Tree, followLast bool) []paths.Path {
	found, ok := sh.resolve(name, followLast)
	if !ok {
		sh.doubt(op)
	}
	return slices.DeleteFunc(found, func(p paths.Path) bool {
		if fd, ok := descriptor(p.Real); ok && op != Delete {
			sh.reopen(op, fd)
			return true
		}
		if op != Delete && device(p.Real) {
			return true
		}
		sh.recordAccess(Access{Op: op, Path: p, Tree: sh.treeAt(p, tree)})
		if tree != nil && tree.Follow && op != Delete {
			sh.throughNewLinks(op, p.Real, *tree)
		}
		return false
	})
}

// treeAt drops the Tree of a plain file, so that naming a file always counts as reaching it.
func (sh shell) treeAt(p paths.Path, tree *Tree) *Tree {
	if tree != nil && tree.From == "" && tree.Names == nil && p.Info != nil && !p.Info.IsDir() && !sh.altered[p.Real] {
		return nil
	}
	return tree
}

// throughNewLinks covers the links below dir that a walk of the disk will not find.
func (sh shell) throughNewLinks(op Op, dir string, tree Tree) {
	if !sh.spend(len(sh.links)) || !sh.descend() {
		return
	}
	tree.Skip = nil
	for _, at := range slices.Sorted(maps.Keys(sh.links)) {
		key := "through" + string(op) + at + sh.invocation
		if pattern.Within(at, dir) && sh.spendOn(key) && sh.memo[key] == "" {
			sh.memo[key] = at
			sh.place(op, at, &tree, true)
		}
	}
}

// device reports whether a real path is one of the devices that hold nothing.
func device(at string) bool {
	return oneOf(at, "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
}

func descriptor(at string) (fd string, ok bool) {
	if n := slices.Index([]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}, at); n >= 0 {
		return string(rune('0' + n)), true
	}
	if dir, fd := path.Split(at); dir == "/dev/fd/" || dir == "/proc/self/fd/" {
		return fd, true
	}
	return "", false
}

// reopen follows a descriptor that is opened by name. Linux then opens its file
// afresh, so one that was opened for reading can be written.
func (sh shell) reopen(op Op, fd string) {
	if _, isPipe := sh.pipes["/dev/fd/"+fd]; op != Write || isPipe {
		return
	}
	if len(sh.inputs[fd]) == 0 && !oneOf(fd, "1", "2") {
		sh.hazard(Unreadable)
	}
	for _, at := range sh.inputs[fd] {
		sh.access(Write, at, nil)
	}
}

// remove records a delete. One that reaches many files destroys work.
func (sh shell) remove(name string, tree *Tree) {
	if (tree != nil || strings.Contains(name, member) || sh.bulk && wild(name)) && !sh.scratch(name) {
		sh.hazard(Destroy)
	}
	sh.access(Delete, name, tree)
}

// scratch reports whether a name surely lies in what mktemp made, and so holds no earlier work.
func (sh shell) scratch(name string) bool {
	found, ok := sh.resolve(name, false)
	if !ok || len(found) != 1 || found[0].Info != nil || sh.moved {
		return false
	}
	for up := found[0].Real; up != "/"; up = path.Dir(up) {
		if file := sh.made[up]; file != nil && file.certain {
			return true
		}
	}
	return false
}

// mention reads a word of unknown purpose if it plainly is a path.
func (sh shell) mention(word string) {
	if word = strings.TrimPrefix(word, "@"); strings.HasPrefix(word, "-") || !sh.plainlyPath(word) {
		at := strings.LastIndexByte(word, '=')
		if at < 0 || containsAny(word[:at], "exclude", "ignore", "omit", "://") {
			return
		}
		word = word[at+1:]
	}
	if word = strings.TrimPrefix(word, "@"); sh.plainlyPath(word) {
		sh.access(Read, word, nil)
	}
}

func (sh shell) plainlyPath(word string) bool {
	switch {
	case wild(word):
		sh.doubt(List)
		return false
	case word == "" || len(word) > maxPattern || strings.Contains(word, "://"):
		return false
	case strings.Contains(word, member):
		return true
	case word[0] == '/' || word[0] == '.':
		return true
	}
	return strings.Contains(word, "/") && !strings.ContainsAny(word, " \n=") || sh.mayExist(word)
}

// runs records that the code at a path is run, and returns the places reached.
func (sh shell) runs(name string) []paths.Path {
	if set := sh.setOf(name); set != nil && set.change == nil {
		name = set.root + "."
	}
	found, ok := sh.resolve(sample(name), true)
	if !ok {
		sh.hazard(Unreadable)
	}
	for _, p := range found {
		if sh.authored(p.Real) {
			sh.recordRun(sh.env.Dir)
		} else {
			sh.recordRun(p.Real)
		}
	}
	return found
}

// authored reports whether the command itself compiled or spelled out what is at a
// real path in the temporary folder. That is as much its own code as a file beside it.
func (sh shell) authored(at string) bool {
	inTemp := func(at string) bool {
		return strings.HasPrefix(at, "/tmp/") || sh.env.Temp != "" && strings.HasPrefix(at, sh.env.Temp+"/")
	}
	if !inTemp(at) || pattern.Within(at, sh.env.Dir) || len(sh.copies[at]) > 0 {
		return false
	}
	if file := sh.made[at]; file != nil && (file.certain || file.replaced && !slices.ContainsFunc(file.texts, wild)) {
		return true
	}
	for ; inTemp(at); at = path.Dir(at) {
		if file := sh.made[at]; file != nil && file.built != "" {
			return true
		}
	}
	return false
}
