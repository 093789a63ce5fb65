package shell

import (
	"path"
	"slices"
	"strings"
)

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
