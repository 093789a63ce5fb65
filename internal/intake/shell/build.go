package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
)

// This file reads the operands of build tools and interpreters.

// sourceCode is an operand of a build tool: a file, a directory, or the name of a test or a package.
func (c *call) sourceCode(word string) {
	if list, ok := strings.CutPrefix(word, "@"); ok {
		c.mention(list) // a file of further arguments
	}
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
		c.goal(word)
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
		clean := path.Clean(dir)
		if dir != searchPath && !c.programFolder(clean) && !oneOf(clean, "/lib", "/usr/lib", "/usr/local/lib") && c.spendOn(dir) {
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
	if c.blind() && c.table.find(name) == nil {
		c.runs(".") // it may be either
	}
	c.searchFirst(".venv/bin")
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
	if c.isGovernor(pkg) {
		c.spawn(append([]string{"av"}, args...))
	}
	if remote {
		c.hazard(UnknownProgram)
		c.contact("golang.org", false)
	}
}

// isGovernor reports whether a Go package, or a file of one, is av.
func (c *call) isGovernor(pkg string) bool {
	if strings.HasSuffix(pkg, ".go") {
		pkg = path.Dir(pkg)
	}
	found, _ := c.resolve(pkg, true)
	return path.Base(strings.TrimSuffix(pkg, "/...")) == "av" || slices.ContainsFunc(found, func(p paths.Path) bool { return path.Base(p.Real) == "av" })
}

// binary is the program that a compiler writes, or a virtual environment with its programs.
func (c *call) binary(name string) {
	for _, p := range c.access(Write, unlessDash(name), nil) {
		if file := c.create(p.Real); c.name == "go" && slices.ContainsFunc(c.operands, c.isGovernor) {
			file.built = "av"
		} else {
			file.built = cmp.Or(file.built, c.name)
		}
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

// toolFlags are passed on to a compiler, a linker or a JVM, and may name other code to run.
func (c *call) toolFlags(flags string) {
	if mayBeOption(flags) || containsAny(flags, "extld", "extar", "linker", "plugin", ",-o", "-Map", "-javaagent", "-agentlib", "-agentpath", "-Xrun", "-Xboot", "-XX:On", "File=") {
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
	if len(words) == 0 {
		return
	}
	if c.checkTask(words[0]); words[0] == "-" {
		c.hazard(Unreadable) // the code is in its input
	}
	if c.name == "npm" {
		return
	}
	if c.sourceCode(words[0]); c.table.find(words[0]) != nil && c.mayExist("node_modules/.bin/"+words[0]) || oneOf(words[0], "node", "av") {
		c.spawn(c.args[slices.Index(c.args, words[0]):])
	}
}

// runTool follows "uv run", whose first operand is a program or a Python script.
func (c *call) runTool() {
	if len(c.operands) > 0 && strings.Contains(c.operands[0], "://") {
		c.fetch(c.operands[0], false)
		c.hazard(Unreadable)
		return
	}
	if len(c.operands) > 0 && (strings.HasSuffix(c.operands[0], ".py") || c.operands[0] == "-") {
		c.operands = append([]string{"python"}, c.operands...)
	}
	c.searchFirst(".venv/bin")
	c.prints = c.spawn(c.operands)
}

// runPackage follows npx, whose first operand is an installed tool or a package: @scope/name@version.
func (c *call) runPackage() {
	if len(c.operands) == 0 {
		return
	}
	name := c.operands[0]
	if strings.Contains(name, ":") || strings.Contains(name, "/") && !among(name[0], "@./") && !c.exists(name) {
		c.dependency(name)
		c.hazard(UnknownProgram) // it comes from a repository
		return
	}
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if strings.HasPrefix(name, "@") {
		name = path.Base(name)
	}
	c.searchFirst("node_modules/.bin")
	c.prints, c.consumes = c.spawn(append([]string{name}, c.operands[1:]...)), true
}
