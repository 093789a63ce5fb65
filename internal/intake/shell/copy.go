package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/laws/pattern"
)

// placement is one source of a copy, a move or a link, and the name that it gets.
type placement struct{ source, dest string }

// placements reads "SOURCE DEST", "SOURCE... DIR" and "-t DIR SOURCE...".
func (c *call) placements() []placement {
	if dir, ok := c.last("--target-directory"); ok {
		return c.into(c.operands, dir, true)
	}
	var all []placement
	// A last word that may be no word at all leaves the one before it as the destination.
	for n := len(c.operands); n > 0 && c.spend(n); n-- {
		sources, dest := c.operands[:n-1], c.operands[n-1]
		if plural(dest) && (n == 1 || strings.Contains(dest, several)) {
			sources = c.operands[:n]
		}
		if all = append(all, c.into(sources, dest, len(sources) > 1)...); c.setOf(dest) == nil && !strings.Contains(dest, several) {
			break
		}
	}
	return all
}

func (c *call) into(sources []string, dest string, isDir bool) []placement {
	inside, onto := isDir || strings.HasSuffix(dest, "/"), !isDir
	switch {
	case c.has("--no-target-directory"):
		inside, onto = false, true
	case known(sample(dest)):
		found, _ := c.resolve(sample(dest), true)
		onto = onto && len(found) == 0
		for _, p := range found {
			may, must := c.isDir(p)
			// rsync makes the directory, and puts a source without a slash inside it.
			inside, onto = inside || may || c.name == "rsync", onto || !must && !isDir
		}
		onto = onto || c.has("--no-dereference") && c.name == "ln"
	}
	var all []placement
	for _, source := range sources {
		if onto {
			all = append(all, placement{source, dest})
		}
		if inside {
			all = append(all, placement{source, strings.TrimSuffix(dest, "/") + "/" + c.nameInside(source)})
		}
	}
	return all
}

// nameInside is the name that a source gets in the destination directory.
func (c *call) nameInside(source string) string {
	if _, remote := remoteHost(source); remote && c.marked("remote") {
		source = source[strings.LastIndexByte(source, ':')+1:]
	}
	switch {
	case c.has("--parents"):
		return source
	case c.name == "rsync" && strings.HasSuffix(source, "/"), path.Base(source) == "..", source == "":
		return "."
	case c.setOf(source) != nil:
		return c.derive(c.setOf(source), path.Base)
	}
	return path.Base(source)
}

// copyFiles follows cp, mv, install, scp and rsync.
func (c *call) copyFiles() {
	if c.name == "install" && c.has("-d") {
		c.mkdir()
		return
	}
	if c.has("--symbolic", "--link") {
		c.link()
		return
	}
	if len(c.operands) == 1 && c.marked("remote") {
		c.copy(placement{source: c.operands[0]}) // it lists the source
	}
	for _, p := range c.placements() {
		c.copy(p)
	}
}

func (c *call) copy(p placement) {
	moves := c.name == "mv" || c.has("--remove-source-files")
	sourceHost, fromRemote := remoteHost(p.source)
	destHost, toRemote := remoteHost(p.dest)
	fromRemote, toRemote = fromRemote && c.marked("remote"), toRemote && c.marked("remote")
	var sources []paths.Path
	if fromRemote {
		c.sending = moves
		c.host(sourceHost)
	} else {
		sources = c.take(p.source, moves)
	}
	if toRemote {
		c.sending = true
		c.host(destHost)
		return
	}
	if c.has("--delete") {
		c.remove(strings.TrimSuffix(p.dest, "/.")+"/.", &Tree{})
	}
	if fromRemote {
		if c.download(p.dest); c.tree() != nil || strings.ContainsAny(p.source, "*?[") {
			c.hazard(Unreadable) // the other side chooses the names
		}
		return
	}
	c.putAt(p, sources)
}

// take reads a source, and removes it if it moves. It returns the entries that
// are carried as they are, links and all.
func (c *call) take(source string, moves bool) []paths.Path {
	tree := c.tree()
	if tree != nil {
		tree.Skip = c.notCopied()
	}
	if moves && known(source) {
		c.place(Read, source, tree, false) // a link moves, not what it points to
	} else {
		c.access(Read, source, tree)
	}
	if moves {
		c.access(Delete, source, tree)
		c.moved = true
	}
	found, _ := c.resolve(source, false)
	if followed, _ := c.resolve(source, true); !moves {
		if tree == nil && !c.has("--no-dereference") {
			return followed
		}
		found = append(found, followed...)
	}
	return found
}

// notCopied is the Skip of rsync, whose globs may end in a slash to mean directories.
func (c *call) notCopied() func(string, bool) bool {
	globs := c.values("--exclude")
	if len(globs) == 0 || c.has("--include") {
		return nil
	}
	files := c.exactGlobs(globs)
	for i, glob := range globs {
		globs[i] = strings.TrimSuffix(glob, "/")
	}
	dirs := c.exactGlobs(globs)
	return func(rel string, dir bool) bool { return files(path.Base(rel)) || dir && dirs(path.Base(rel)) }
}

func (c *call) putAt(p placement, sources []paths.Path) {
	if len(sources) == 0 && c.tree() != nil && strings.Contains(p.source, member) {
		// Each member may be a directory, whose entries land below the destination.
		c.putEach(p)
		return
	}
	dests := c.access(Write, p.dest, nil)
	if known(p.dest) {
		dests = append(dests, c.place(Write, p.dest, nil, false)...) // a link there may be replaced
	}
	for _, source := range sources {
		if may, _ := c.isDir(source); may && c.tree() != nil && !slices.ContainsFunc(dests, func(d paths.Path) bool { return d.Real == source.Real }) {
			c.reach(Write, p.dest, &Tree{From: source.Real, Skip: c.notCopied(), Follow: c.marked("follow")})
			c.carryNewFiles(source.Real, p.dest)
		}
		for _, dest := range dests {
			if !pattern.Within(dest.Real, source.Real) && c.spend(len(c.copies[dest.Real])) && !slices.Contains(c.copies[dest.Real], source.Real) {
				c.copies[dest.Real] = append(c.copies[dest.Real], source.Real)
			}
		}
	}
}

// putEach places the members of a set one by one.
func (c *call) putEach(p placement) {
	const between = "\n\n"
	pairs, ok := c.instances(p.source + between + p.dest)
	if !ok {
		c.hazard(Unreadable)
	}
	for _, pair := range pairs {
		source, dest, _ := strings.Cut(pair, between)
		found, _ := c.resolve(source, false)
		c.putAt(placement{dest: dest}, found)
	}
}

// carryNewFiles covers what the command made below a source, which is not yet on disk.
func (c *call) carryNewFiles(source, dest string) {
	if len(c.copies[source]) > 0 && c.spend(len(c.copies[source])) {
		for _, first := range c.copies[source] {
			c.reach(Write, dest, &Tree{From: first})
		}
	}
	for _, name := range c.below[source] {
		if c.spendOn(dest) {
			c.reach(Write, dest+"/"+name, nil)
			c.carryNewFiles(source+"/"+name, dest+"/"+name)
		}
	}
}

func (c *call) dd() {
	c.consumes = true
	for _, operand := range c.operands {
		switch key, value, _ := strings.Cut(operand, "="); {
		case !known(key) || strings.Contains(value, several):
			c.hazard(Unreadable)
		case key == "if":
			c.access(Read, value, nil)
		case key == "of":
			c.download(value)
		}
	}
}

// rename follows a plain s/old/new/ or y/A-Z/a-z/. Any other expression is Perl.
func (c *call) rename() {
	if len(c.operands) == 0 {
		return
	}
	change, files := renaming(c.operands)
	if len(files) == 0 {
		files = lines(c.stdin)
	}
	if change == nil {
		c.hazard(Unreadable)
		change = unknowable
	}
	for _, name := range files {
		c.access(Read, name, &Tree{})
		c.access(Delete, name, &Tree{})
		c.access(Write, c.transform([]string{name}, change)[0], nil)
	}
}

func renaming(operands []string) (change func(string) string, files []string) {
	parts := strings.Split(operands[0], "/")
	if len(parts) == 4 && oneOf(parts[0], "y", "tr") && parts[3] == "" {
		return translation(parts[1], parts[2]), operands[1:]
	}
	// The rename of util-linux takes two texts. No Perl begins with a dot.
	if len(operands) > 2 && strings.HasPrefix(operands[0], ".") && len(parts) == 1 && known(operands[0]+operands[1]) {
		return func(name string) string {
			if strings.Count(name, operands[0]) > 1 {
				return anything // which one changes depends on the flags and the version
			}
			return strings.Replace(name, operands[0], operands[1], 1)
		}, operands[2:]
	}
	if len(parts) != 4 || parts[0] != "s" || !oneOf(parts[3], "", "g") || !known(operands[0]) ||
		strings.ContainsAny(parts[2], `$@\`) || strings.Contains(parts[1], "@") || len(operands[0]) > maxPattern {
		return nil, operands[1:]
	}
	re, err := regexp.Compile(parts[1])
	if err != nil || strings.Contains(strings.TrimSuffix(parts[1], "$"), "$") {
		return nil, operands[1:]
	}
	return func(name string) string { return replace(re, name, parts[2], parts[3] == "g") }, operands[1:]
}
