package shell

import (
	"path"
	"slices"
	"strings"
)

// This file follows the programs other than find that print the names of files.

// fd lists like find. Its pattern only narrows the set, and is left out.
func (c *call) fd() {
	hidden, extensions := c.has("-H"), c.values("-e")
	set := pathSet{
		has: func(rel string, _ bool) bool {
			return rel != "." && (hidden || !isHidden(rel)) && (len(extensions) == 0 || slices.ContainsFunc(extensions, func(ext string) bool {
				return !known(ext) || strings.HasSuffix(strings.ToLower(rel), strings.ToLower(ext))
			}))
		},
		prune:  func(rel string) bool { return !hidden && isHidden(rel) },
		follow: true, through: c.marked("follow"),
	}
	roots := []string{"."}
	command, runs := c.last("-x")
	operands := c.operands
	if runs {
		// What follows -x is the command, and the parser has added it to the operands.
		at := slices.IndexFunc(c.args, func(word string) bool { return oneOf(word, "-x", "-X", "--exec", "--exec-batch") })
		if at < 0 || slices.Contains(c.args, ";") || len(c.args)-at-2 > len(operands) || at+2 > len(c.args) {
			c.hazard(Unreadable)
			return
		}
		operands = operands[:len(operands)-(len(c.args)-at-2)]
	}
	if len(operands) > 1 {
		roots = operands[1:]
	}
	c.prints = ""
	for _, root := range roots {
		c.access(List, root, nil)
		listing := c.listBelow(root, set, "fd")
		if runs {
			listing = c.spawn(c.templated(append([]string{command}, c.operands[len(operands):]...), strings.TrimSuffix(listing, "\n")))
		}
		c.prints = bounded(c.prints + listing)
	}
}

func isHidden(rel string) bool { return strings.HasPrefix(path.Base(rel), ".") }

func (c *call) ls() {
	switch {
	case c.marked("alters"):
	case !slices.ContainsFunc(c.operands, c.listsInside):
		// As a set, the names survive a filter such as head.
		c.prints = strings.Join(c.condense("*", c.operands), "\n") + "\n"
	case len(c.operands) > 1:
	case c.has("-d"):
		c.prints = c.operands[0] + "\n"
	case known(c.operands[0]):
		c.lsDir(c.operands[0])
	}
}

// listsInside reports whether ls may print something other than the plain, relative name that it is given.
func (c *call) listsInside(name string) bool {
	found, _ := c.resolve(name, true)
	if len(found) != 1 || path.IsAbs(name) {
		return true
	}
	may, _ := c.isDir(found[0])
	return !c.has("-d") && (may || found[0].Info == nil && !hasMeta(name))
}

// lsDir prints the names in a directory, without the directory.
func (c *call) lsDir(dir string) {
	hidden := c.has("-a")
	set := pathSet{
		has:    func(rel string, _ bool) bool { return rel != "." && (hidden || !isHidden(rel)) },
		prune:  func(string) bool { return true },
		follow: true,
	}
	if dir == "." {
		c.prints = c.listBelow("", set, "ls")
		return
	}
	c.prints = c.listBelow(dir, set, "ls")
	if listed := c.setOf(strings.TrimSuffix(c.prints, "\n")); listed != nil {
		c.prints = c.derive(listed, path.Base) + "\n"
	}
}

// gofmt -l prints the names of some of the Go files that it is given.
func (c *call) gofmt() {
	if !c.has("-l") || c.marked("alters") || len(c.operands) == 0 {
		return
	}
	set := pathSet{has: func(rel string, dir bool) bool { return !dir && strings.HasSuffix(rel, ".go") }, prune: never, follow: true}
	c.prints = ""
	for _, name := range c.operands {
		c.prints = bounded(c.prints + c.listBelow(name, set, "gofmt"))
	}
}
