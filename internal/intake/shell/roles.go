package shell

import (
	"path"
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

// converts covers the output of a converter that is given no name for it. That is
// named after the input, and lies beside it or in the working directory.
func (c *call) converts() {
	if len(c.operands) == 0 || c.has("-c") || len(c.operands) > 1 && c.program.repeated != 0 {
		return
	}
	c.reach(Write, ".", nil)
	for _, name := range c.operands {
		c.access(Write, name+".out", nil)
	}
}

// pdfgrep searches the working directory if it is recursive and has no file.
func (c *call) pdfgrep() {
	if c.marked("recursive") && (len(c.operands) == 0 || len(c.operands) == 1 && !c.marked("supplies")) {
		c.input(".")
	}
}

// typeset is an operand of TeX or its kin: a document, which is code, or after a backslash the code itself.
func (c *call) typeset(word string) {
	if strings.ContainsAny(word, `\&`) {
		c.hazard(Unreadable)
	}
	c.script(word, nil, false)
}
