package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script follows a file that is run. What the command itself wrote there is read
// as code; isShell is set if a shell, and not the first line, will interpret it.
func (c *call) script(name string, args []string, isShell bool) {
	if oneOf(name, "-", "/dev/stdin") || strings.HasPrefix(name, "/dev/fd/") {
		c.consumes = true
		text := c.contentOf(name)
		file, ok := c.fileOf(text)
		if !ok || c.piped {
			c.code("", text, args, isShell)
			return
		}
		name = file
	}
	c.access(Read, name, nil)
	for _, p := range c.runs(name) {
		for _, text := range c.written(p.Real) {
			c.code(name, text, args, isShell || c.program == nil && shellScript(text))
		}
	}
}

// written lists the texts that the command may have put in a file, or in the one it was copied from.
func (a *analysis) written(at string) []string {
	var texts []string
	for _, source := range append([]string{at}, a.copies[at]...) {
		if file := a.made[source]; a.spend(1) && file != nil && len(file.texts) > 0 {
			if texts = append(texts, file.texts...); file.edited {
				// Only parts of the file are known, so they are judged apart and together.
				texts = append(texts, bounded(strings.Join(file.texts, "")))
			}
		}
	}
	return texts
}

func shellScript(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return !strings.HasPrefix(first, "#!") || slices.ContainsFunc(strings.Fields(first[2:]), func(word string) bool {
		return oneOf(path.Base(word), "sh", "bash", "dash")
	})
}

// code follows the text of a program, which came from the named file, if from any.
func (c *call) code(name, text string, args []string, isShell bool) {
	if !isShell {
		// A file that the command writes is the project's code like any other, if its text is known.
		if c.consumes || wild(text) {
			c.foreignCode(text)
		}
		return
	}
	inner := c.child(args)
	if name != "" {
		inner.put("0", variable{values: []string{name}})
		inner.put("BASH_SOURCE", variable{values: []string{name}})
	}
	if c.consumes {
		inner.stdin = anything
	}
	c.prints = output(inner.evalFor(c.name, text))
}

// evalFor follows code for the named shell.
func (sh shell) evalFor(name, code string) []state {
	if !oneOf(name, "bash", "rbash") && containsAny(code, "$'", "((", "[[", "&>") {
		// A POSIX shell reads these otherwise, and may find other commands in them.
		if _, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(code), ""); err == nil {
			sh.evalAs(code, syntax.LangPOSIX)
		}
	}
	return sh.eval(code)
}

// subshellProgram follows sh and bash: code given with -c, a script, or the input.
func (c *call) subshellProgram() {
	inline, fromInput, check := false, false, false
	var names []string
	args := c.args
	for len(args) > 0 && len(args[0]) > 1 && among(args[0][0], "-+") {
		word := args[0]
		if args = args[1:]; word == "--" {
			break
		}
		values := 0
		switch {
		case oneOf(word, "--version", "--help"):
			return
		case !known(word), oneOf(word, "--rcfile", "--init-file"):
			c.hazard(Unreadable)
			values = 1
		case word[1] != '-':
			inline = inline || strings.Contains(word, "c")
			fromInput = fromInput || strings.Contains(word, "s")
			check = (check || strings.Contains(word, "n")) && word[0] == '-' && !strings.Contains(word, "i")
			values = strings.Count(word, "o") + strings.Count(word, "O")
			names = append(names, strings.Split(word[1:], "")...)
		}
		values = min(values, len(args))
		names, args = append(names, args[:values]...), args[values:]
	}
	// The options of a new shell are not followed, so any that matter are in doubt.
	probe := c.child(nil)
	for _, name := range names {
		probe.option(name, true)
	}
	if probe.options != 0 || len(args) > 0 && !inline && mayBeOption(args[0]) {
		c.hazard(Unreadable)
	}
	switch {
	case check:
		if len(args) > 0 && !inline {
			c.input(args[0])
		}
	case inline && len(args) > 0:
		c.inline(args[0], args[1:])
	case inline:
	case fromInput || len(args) == 0:
		c.script("-", args, true)
	default:
		c.script(args[0], args[1:], true)
		for _, arg := range args[1:] {
			c.mention(arg)
		}
	}
}

// zsh is followed only in code so plain that Bash would read it alike.
func (c *call) zsh() {
	if len(c.args) != 2 || !oneOf(c.args[0], "-c", "-lc") || !known(c.args[1]) || strings.ContainsAny(c.args[1], "$`(){}[]<*?~^=!#\\") ||
		containsAny(c.args[1], "alias", "set", "hash", "read", "printf", "trap") {
		c.hazard(Unreadable)
	}
	c.subshellProgram()
}

// inline follows sh -c, whose first word after the code is $0.
func (c *call) inline(code string, words []string) {
	inner := c.child(nil)
	if c.name == "zsh" {
		inner.options |= lastPipe
	}
	if len(words) > 0 {
		inner.put("0", variable{values: []string{single(words[0])}})
		if inner.args = words[1:]; strings.Contains(words[0], several) || plural(words[0]) && len(words) == 1 {
			inner.args = words
		}
	}
	c.prints, c.consumes = output(inner.evalFor(c.name, code)), true
}

// shellWords follows a program such as watch, which joins its operands for a shell.
func (c *call) shellWords() {
	if c.has("-x") {
		c.spawn(c.operands)
		return
	}
	c.child(nil).evalFor("sh", strings.Join(c.operands, " "))
}

// sourceFile follows the source builtin. What a file on disk does to the shell is not followed.
func (sh shell) sourceFile(args []string) []state {
	args = afterDashes(args)
	if len(args) == 0 {
		return sh.only(failed)
	}
	text := sh.contentOf(args[0])
	texts := []string{text}
	file, isFile := sh.fileOf(text)
	if isFile && sh.made[file] == nil && sh.inHome(file, ".cargo/env", ".local/bin/env", ".nvm/nvm.sh", ".sdkman/bin/sdkman-init.sh") {
		// An installer wrote it, to put its tools on PATH.
		sh.access(Read, args[0], nil)
		return sh.only(either)
	}
	if isFile && strings.HasSuffix(file, "/bin/activate") {
		sh.searchFirst(path.Dir(file))
	}
	if isFile || !strings.HasPrefix(args[0], "/dev/") {
		sh.access(Read, args[0], nil)
		texts = nil
		for _, p := range sh.runs(args[0]) {
			texts = append(texts, sh.written(p.Real)...)
		}
		if strings.HasPrefix(args[0], "/dev/") || sh.blind() {
			sh.hazard(Unreadable)
		}
	}
	sh.print(anything)
	states := sh.only(either)
	if len(args) > 1 {
		sh.args = args[1:]
	}
	for _, text := range texts {
		states = append(states, sh.eval(text)...)
	}
	return sh.merge(states)
}

// envCommand follows env: assignments, then a command.
func (c *call) envCommand() {
	words := c.operands
	for _, text := range slices.Backward(c.values("-S")) {
		if !known(text) || strings.ContainsAny(text, `\$'"#`) {
			// Its quoting is close to the shell's, which shows most of what it would run.
			c.hazard(Unreadable)
			c.child(nil).evalWith("env "+text, words)
			return
		}
		words = append(strings.Fields(text), words...)
	}
	if c.has("-S") {
		c.prints = c.spawn(append([]string{"env"}, words...))
		return
	}
	if c.has("-i") || len(words) > 0 && words[0] == "-" {
		if len(words) > 0 && words[0] == "-" {
			words = words[1:]
		}
		c.vars = map[string]variable{"HOME": {values: []string{anything}}, "TMPDIR": {}}
	}
	for _, name := range c.values("-u") {
		c.set(name)
	}
	for ; len(words) > 0 && strings.Contains(prefix(words[0]), "="); words = words[1:] {
		name, value, _ := strings.Cut(words[0], "=")
		if c.export(name, value); strings.Contains(value, several) {
			c.hazard(Unreadable)
		}
	}
	if len(words) == 0 {
		c.hazard(Environment)
		return
	}
	c.prints, c.consumes = c.spawn(words), true
}

// flock takes a lock file or a descriptor, and then a command or -c and code.
func (c *call) flock() {
	if len(c.operands) < 2 {
		return
	}
	c.access(Write, c.operands[0], nil)
	if words := c.operands[1:]; len(words) > 1 && oneOf(words[0], "-c", "--command") {
		c.inline(words[1], nil)
	} else {
		c.prints = c.spawn(words)
	}
}
