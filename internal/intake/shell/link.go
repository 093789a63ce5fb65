package shell

import (
	"path"

	"github.com/agentvector/agentvector/internal/intake/paths"
)

// link follows ln. A hard link gives a file a second name, free of any rule about the first.
func (c *call) link() {
	if len(c.operands) == 1 && !c.has("--target-directory") {
		c.operands = append(c.operands, ".")
	}
	for _, p := range c.placements() {
		var made []paths.Path
		if known(p.dest) {
			made = c.place(Write, p.dest, nil, false)
		} else {
			made = c.reach(Write, p.dest, nil)
		}
		if !c.has("--symbolic") {
			c.access(Read, p.source, c.tree())
			c.access(Write, p.source, c.tree())
			continue
		}
		if c.tree() != nil {
			c.hazard(Unreadable) // a link for every file below
		}
		for _, at := range made {
			c.symlink(at.Real, p.source)
		}
	}
}

func (c *call) symlink(at, target string) {
	if c.has("--relative") && !path.IsAbs(target) {
		target = c.dir + "/" + target
	}
	if path.IsAbs(target) {
		c.access(List, target, nil)
	} else {
		c.access(List, path.Dir(at)+"/"+target, nil)
	}
	c.create(at)
	c.addLink(at, target)
}
