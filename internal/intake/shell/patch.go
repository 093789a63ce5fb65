package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// patch follows patch and git apply, which write the files that a patch names.
func (c *call) patch() {
	sources := c.operands
	if c.name == "patch" {
		if sources = c.values("-i"); len(c.operands) > 1 {
			sources = c.operands[1:]
		}
	}
	if len(sources) == 0 {
		sources = []string{"-"}
	}
	for _, source := range sources {
		c.input(source)
		if c.marked("dry") && !c.has("--apply") {
			continue
		}
		if c.name == "patch" && len(c.operands) > 0 {
			c.access(Read, c.operands[0], nil)
			c.access(Write, c.operands[0], nil)
			continue
		}
		for _, text := range c.patchTexts(source) {
			c.applyPatch(text)
		}
	}
}

// patchTexts lists what a patch file may hold when it is read.
func (c *call) patchTexts(source string) []string {
	text := c.contentOf(source)
	at, ok := c.fileOf(text)
	if !ok {
		return []string{text}
	}
	texts := c.written(at)
	if file := c.made[at]; file != nil && file.edited || len(c.copies[path.Dir(at)]) > 0 {
		return append(texts, anything)
	}
	if onDisk, ok := c.readFile(at); ok {
		return append(texts, onDisk)
	}
	if c.onDisk(at) || len(texts) == 0 {
		return append(texts, anything)
	}
	return texts
}

func (c *call) applyPatch(text string) {
	names, ok := patchedNames(text)
	if !ok || !known(text) || !c.spend(len(text)/maxPattern) {
		c.hazard(Unreadable)
	}
	levels := []int{1}
	if given, ok := c.last("-p"); ok {
		n, err := strconv.Atoi(given)
		if levels = []int{max(n, 0)}; err != nil {
			c.hazard(Unreadable)
		}
	} else if c.name == "patch" {
		levels = []int{0, maxWords} // the whole name or its last part, by the version
	}
	dirs := []string{"."}
	if c.name != "patch" {
		dirs = append(dirs, c.tops()...)
	}
	under, _ := c.last("--directory")
	for _, dir := range dirs {
		if c.name != "patch" && under != "" {
			dir += "/" + under
		}
		for _, name := range names {
			for _, level := range levels {
				c.patchFile(dir, name, level)
			}
		}
	}
}

func (c *call) patchFile(dir, name string, level int) {
	parts := strings.Split(name, "/")
	if name = strings.Join(parts[min(level, len(parts)-1):], "/"); !path.IsAbs(name) {
		name = dir + "/" + name
	}
	c.access(Read, name, nil)
	c.access(Write, name, nil)
}

// patchedNames lists the files in a patch's headers. It reports false for a
// patch that makes a link, quotes a name, or names nothing.
func patchedNames(text string) (names []string, ok bool) {
	ok = true
	previous := ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		header := strings.TrimLeft(line, " \tX") // patch takes an indented one too
		word, rest, _ := strings.Cut(header, " ")
		switch {
		case word == "+++" && strings.HasPrefix(previous, "--- "), word == "---" && strings.HasPrefix(previous, "*** "):
			names = append(append(names, headerNames(previous[4:])...), headerNames(rest)...)
		case word == "+++", word == "Index:":
			names = append(names, headerNames(rest)...)
		case word == "@@" && strings.HasPrefix(previous, "--- "):
			names = append(names, headerNames(previous[4:])...)
		case strings.HasPrefix(header, "diff --git "):
			names = append(names, strings.Fields(rest)[1:]...)
		case oneOf(word, "rename", "copy") && (strings.HasPrefix(rest, "from ") || strings.HasPrefix(rest, "to ")) && header == line:
			_, name, _ := strings.Cut(rest, " ")
			names = append(names, "a/"+name)
		case strings.HasSuffix(header, " 120000") && oneOf(word, "new", "index"):
			ok = false
		}
		previous = header
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "/dev/null" })
	slices.Sort(names)
	return slices.Compact(names), ok && len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, `"`) })
}

// headerNames gives a header's name up to a tab, and up to a space, since a date may follow either.
func headerNames(header string) []string {
	name, _, _ := strings.Cut(strings.TrimSpace(header), "\t")
	short, _, _ := strings.Cut(name, " ")
	return []string{name, short}
}

// applyEdits follows apply_patch, the editing tool of Codex.
func (c *call) applyEdits() {
	text := c.stdin
	if c.consumes = true; len(c.operands) > 0 {
		text = c.operands[0]
	}
	if !known(text) || !c.spendOn(text) {
		c.hazard(Unreadable)
	}
	last := ""
	for _, line := range lines(text) {
		switch header, name, _ := strings.Cut(strings.TrimSpace(line), ": "); header {
		case "*** Add File":
			c.access(Write, name, nil)
		case "*** Delete File":
			c.access(Delete, name, nil)
		case "*** Update File":
			c.access(Read, name, nil)
			c.access(Write, name, nil)
			last = name
		case "*** Move to":
			c.access(Delete, last, nil)
			c.access(Write, name, nil)
		}
	}
}
