package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// unlessDash drops the "-" that stands for a standard stream.
func unlessDash(name string) string {
	if name == "-" {
		return ""
	}
	return name
}

// input reads a file, and writes it back if the program works in place.
func (c *call) input(name string) {
	c.consumes = c.consumes || oneOf(name, "-", "/dev/stdin")
	if c.access(Read, unlessDash(name), c.tree()); c.marked("in-place") {
		c.access(Write, unlessDash(name), c.tree())
	}
}

// nameList reads the files that a file lists.
func (c *call) nameList(file string) {
	for _, name := range c.namesIn(file) {
		c.access(Read, name, c.tree())
	}
}

func (c *call) namesIn(file string) []string {
	c.access(Read, unlessDash(file), nil)
	return lines(c.contentOf(file))
}

// mode looks for the bits that make a program run as its owner or group.
func (c *call) mode(mode string) {
	if !known(mode) {
		c.hazard(Unreadable)
	}
	if bits, err := strconv.ParseUint(strings.TrimLeft(mode, "+="), 8, 32); err == nil && bits&0o6000 != 0 {
		c.hazard(Privilege)
	}
	c.locked = c.locked || strings.ContainsAny(mode, "-=") || numeric(mode) && !strings.HasPrefix(strings.TrimPrefix(mode, "0"), "7")
	adding := false
	for _, r := range mode {
		if strings.ContainsRune("+-=,", r) {
			adding = r == '+' || r == '='
		} else if adding && r == 's' {
			c.hazard(Privilege)
		}
	}
}

func (c *call) printsVariable(name string) {
	if !known(name) || name == "-" {
		c.hazard(Environment)
	} else if strings.Contains(c.value(name), secret) {
		c.hazard(Credential)
	}
}

// process is a process id, or a pattern for the names of processes to stop.
func (c *call) process(word string) {
	if strings.Contains(word, governor) || c.name != "kill" && c.namesGovernor(word) {
		c.hazard(Governor)
	}
}

func (c *call) namesGovernor(expr string) bool {
	re := c.searchExpr([]string{expr}, extended, true)
	return re != nil && (re.MatchString("av") || re.MatchString("av serve") && c.has("-f")) ||
		slices.ContainsFunc(strings.Fields(expr), func(word string) bool { return oneOf(path.Base(word), "av", "avreplay") })
}

func (c *call) pgrep() {
	switch {
	case slices.ContainsFunc(c.operands, c.namesGovernor):
		c.prints = governor + "\n"
	case !c.marked("alters"):
		c.prints = digits + "\n"
	}
}

// logFile is a setting that is a switch, a file to write, or a command after "|" or "!".
func (c *call) logFile(value string) {
	if strings.IndexAny(value, "|!") == 0 {
		c.hazard(Unreadable)
	} else if !numeric(value) && !oneOf(value, "true", "false") {
		c.access(Write, value, nil)
	}
}

// paged is an operand of a pager: a file, or after "+" a command of its own.
func (c *call) paged(word string) {
	if !strings.HasPrefix(word, "+") {
		c.input(word)
	} else if !numeric(word[1:]) && !oneOf(word, "+F", "+G") {
		c.hazard(Unreadable)
	}
}

// tunable is a kernel parameter, which is set if it has a value.
func (c *call) tunable(word string) {
	if strings.Contains(word, "=") || wild(word) {
		c.hazard(System)
	}
}

// volume is HOST:CONTAINER or type=bind,src=HOST, and gives a container what is at HOST.
func (c *call) volume(spec string) {
	for part := range strings.SplitSeq(spec, ",") {
		if host, _, _ := strings.Cut(part, ":"); !containsAny(host, "dst=", "target=", "destination=") {
			c.mention(host[strings.IndexByte(host, '=')+1:])
		}
	}
}

// counted is a file whose size is printed. Counting all that was found shows no more than a listing.
func (c *call) counted(name string) {
	if set := c.setOf(name); set != nil {
		if c.access(List, name, nil); c.blind() {
			c.input(set.root) // it may be a file, and so all that was found
		}
	} else {
		c.input(name)
	}
}

// fetched is a word that the program downloads if it is a URL.
func (c *call) fetched(word string) {
	if strings.Contains(word, "://") {
		c.fetch(word, false)
	}
}

// kill changes the machine unless it only asks, or stops the shell's own jobs.
func (c *call) kill() {
	targets := c.operands
	switch {
	case len(targets) > 0 && oneOf(targets[0], "-l", "-L"), len(targets) == 2 && targets[0] == "-0" && !plural(targets[1]):
		return
	case len(targets) > 1 && oneOf(targets[0], "-s", "-n") && known(targets[1]):
		targets = targets[2:]
	case len(targets) > 1 && known(targets[0]) && strings.HasPrefix(targets[0], "-"):
		targets = targets[1:]
	}
	for _, word := range targets {
		if c.process(word); word != job && (!known(word) || !strings.HasPrefix(word, "%")) {
			c.hazard(System)
		}
	}
}

// resource is the name of something that a service is asked to show.
func (c *call) resource(name string) {
	if lower := strings.ToLower(name); wild(name) || containsAny(lower, "secret", "_auth", "_token") {
		c.hazard(Credential)
	}
}

// diff also compares the files directly inside a directory.
func (c *call) diff() {
	recursive, excluded := c.marked("recursive"), c.exactGlobs(c.values("-x"))
	for _, name := range c.operands {
		tree := &Tree{Follow: true, Skip: func(rel string, dir bool) bool { return dir && !recursive || excluded(path.Base(rel)) }}
		if c.setOf(name) != nil {
			tree = c.tree()
		}
		c.access(Read, unlessDash(name), tree)
	}
}

// mask follows umask, after which a new directory may be closed to its maker.
func (c *call) mask(string) { c.locked = true }

// media is a file for a tool that also takes "format:name", URLs and "@list".
func (c *call) media(op Op, name string) {
	if before, _, ok := strings.Cut(name, ":"); ok && !numeric(before) && !oneOf(before, "pipe", "xc") || strings.HasPrefix(name, "@") || strings.HasPrefix(name, "|") {
		c.hazard(Unreadable)
	}
	name, _, _ = strings.Cut(name, "[")
	if c.access(op, unlessDash(name), nil); c.marked("in-place") {
		c.access(Write, unlessDash(name), nil)
	}
}

// rm destroys when it is recursive, even if its operands come to nothing.
func (c *call) rm() {
	if c.marked("recursive") && len(c.operands) == 0 {
		c.hazard(Destroy)
	}
}

// chmod covers a mode that looks like a flag, such as -x.
func (c *call) chmod() { c.locked = c.locked || c.marked("supplies") }
