package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// This file reads the operands of build tools and interpreters.

// sourceCode is an operand of a build tool: a file, a directory, or the name of a test or a package.
func (c *call) sourceCode(word string) {
	word, _, _ = strings.Cut(strings.TrimSuffix(word, "/..."), "::")
	if wild(word) {
		c.hazard(Unreadable)
	}
	if c.plainlyPath(word) {
		c.access(Read, word, nil)
		c.runs(word)
	}
}

// target is an operand of make: a target, or a variable for its recipes.
func (c *call) target(word string) {
	name, value, assigns := strings.Cut(word, "=")
	if !assigns {
		c.mention(word)
		return
	}
	if strings.HasSuffix(name, "!") || wild(word) || strings.ContainsAny(value, "$`;|&<>\n") {
		c.hazard(Unreadable) // recipes hand it to a shell
	}
	c.checkVariable(strings.TrimRight(name, ":+?"), value)
	c.mention(value)
}

// searched is a list of directories in which programs or libraries are looked for.
func (c *call) searched(list string) {
	for _, dir := range strings.Split(list, ":") {
		tools, _ := strings.CutPrefix(dir, c.env.Home+"/")
		if dir == searchPath || programFolder(path.Clean(dir)) ||
			tools != dir && oneOf(path.Clean(tools), "go/bin", ".cargo/bin", ".local/bin", ".bun/bin", ".deno/bin") {
			continue
		}
		if c.spendOn(dir) {
			c.runs(cmp.Or(dir, "."))
		}
	}
}

// module follows python -m: a tool that the table knows, or the project's own code.
func (c *call) module(name string) {
	top, _, _ := strings.Cut(name, ".")
	if c.table.find(name) == nil && known(name) && (c.exists(top) || c.exists(top+".py") || c.exists("src/"+top)) {
		c.runs(".")
		return
	}
	c.spawn(append([]string{name}, c.operands...))
	c.operands = nil
}

// goRun follows go run, whose package may be av itself, or someone else's code.
func (c *call) goRun() {
	if len(c.operands) == 0 {
		return
	}
	pkg, _, remote := strings.Cut(c.operands[0], "@")
	args := c.operands[1:]
	for len(args) > 0 && strings.HasSuffix(args[0], ".go") {
		args = args[1:]
	}
	if strings.HasSuffix(pkg, ".go") {
		pkg = path.Dir(pkg)
	}
	names := []string{path.Base(strings.TrimSuffix(pkg, "/..."))}
	found, _ := c.resolve(pkg, true)
	for _, p := range found {
		names = append(names, path.Base(p.Real))
	}
	if slices.Contains(names, "av") {
		c.spawn(append([]string{"av"}, args...))
	}
	if remote {
		c.hazard(UnknownProgram)
		c.contact("golang.org", false)
	}
}

// goal is a task of a build tool. By convention, some names send the result away.
func (c *call) goal(word string) {
	c.mention(word)
	words := strings.FieldsFunc(strings.ToLower(prefix(word)), func(r rune) bool { return r == ':' || r == '.' })
	if slices.ContainsFunc(words, func(w string) bool { return oneOf(w, "deploy", "gh-deploy", "publish", "push", "upload") }) {
		c.hazard(Publish)
	}
}

// preload is a module that an interpreter loads first: a package, a file or a URL.
func (c *call) preload(name string) {
	if strings.Contains(name, ":") && !strings.HasPrefix(name, "node:") {
		c.hazard(Unreadable) // data: holds the code itself
	}
	c.sourceCode(name)
}

// installed is a package for go install. One with a version is someone else's program.
func (c *call) installed(pkg string) {
	if c.sourceCode(pkg); strings.Contains(pkg, "@") {
		c.hazard(System)
	}
}

// toolFlags are passed on to a compiler or a linker, and may name another to run.
func (c *call) toolFlags(flags string) {
	if mayBeOption(flags) || slices.ContainsFunc([]string{"extld", "extar", "linker", "plugin", ",-o", "-Map"}, func(s string) bool { return strings.Contains(flags, s) }) {
		c.hazard(Unreadable)
	}
}

// again follows a program anew without its first word, such as cargo's +nightly.
func (c *call) again() { c.prints = c.spawn(append([]string{c.name}, c.operands...)) }

// scriptOrTool follows "yarn NAME", which is one of the project's scripts or an installed tool.
func (c *call) scriptOrTool() {
	words := c.operands
	if len(words) > 1 && oneOf(words[0], "run", "run-script") {
		words = words[1:]
	}
	for _, word := range words {
		c.mention(word)
	}
	if len(words) == 0 || c.name == "npm" {
		return
	}
	if c.sourceCode(words[0]); c.table.find(words[0]) != nil && c.exists("node_modules/.bin/"+words[0]) || oneOf(words[0], "node", "av") {
		c.spawn(c.args[slices.Index(c.args, words[0]):])
	}
}

// runTool follows "uv run", whose first operand is a program or a Python script.
func (c *call) runTool() {
	if len(c.operands) > 0 && (strings.HasSuffix(c.operands[0], ".py") || c.operands[0] == "-") {
		c.operands = append([]string{"python"}, c.operands...)
	}
	c.prints = c.spawn(c.operands)
}
