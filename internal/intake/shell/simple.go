package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector/laws/pattern"
)

// simple follows a simple command: assignments, then words.
func (sh shell) simple(node *syntax.CallExpr) []state {
	words := sh.fields(node.Args...)
	before := sh.state
	for _, assign := range node.Assigns {
		sh.assign(assign)
		if v := sh.lookup(assign.Name.Value); len(words) > 0 {
			v.exported = true
			sh.put(assign.Name.Value, v)
		}
	}
	if len(words) == 0 {
		return sh.only(either)
	}
	states := append(sh.dispatch(words), sh.throughAliases(words)...)
	restored := sh.each(states, func(sh *shell) {
		for _, assign := range node.Assigns {
			sh.restore(assign.Name.Value, before)
		}
	})
	// In a POSIX shell, assignments outlast these builtins.
	if len(node.Assigns) > 0 && oneOf(words[0], ":", ".", "eval", "exec", "set", "shift", "trap", "unset", "times", "break", "continue", "return") {
		restored = append(restored, states...)
	}
	return sh.merge(restored)
}

// throughAliases follows words as if aliases are expanded, which depends on the shell.
func (sh shell) throughAliases(words []string) []state {
	mark := "alias " + words[0]
	if slices.Contains(sh.calls, mark) {
		return nil
	}
	var states []state
	for _, alias := range sh.aliases[words[0]] {
		if strings.HasSuffix(alias, " ") {
			sh.hazard(Unreadable) // the next word may be an alias too
		}
		inner := sh
		inner.calls = append(slices.Clip(sh.calls), mark)
		states = append(states, inner.evalWith(alias, words[1:])...)
	}
	return states
}

// evalWith follows code with words added to its last command.
func (sh shell) evalWith(code string, words []string) []state {
	args := sh.args
	sh.args = words
	states := sh.eval(code + ` "$@"`)
	for i := range states {
		states[i].args = args
	}
	return states
}

func (sh shell) dispatch(words []string) []state {
	if f := sh.funcs[words[0]]; f != nil {
		return sh.invoke(f, words[1:])
	}
	return sh.builtinOrProgram(words)
}

func (sh shell) builtinOrProgram(words []string) []state {
	if !sh.descend() {
		return sh.only(either)
	}
	if follow := builtin(words[0]); follow != nil {
		sh.begin(words[0], words[1:], true)
		return follow(sh, words[1:])
	}
	c := sh.start(words, sh.table.isBuiltin(words[0]))
	sh.print(c.prints)
	sh.dirs = c.dirs
	if c.consumes && sh.stdin != "" && !sh.listsMembers(sh.stdin) {
		sh.stdin = anything
	}
	return sh.only(either)
}

func (sh *shell) define(node *syntax.FuncDecl) {
	if node.Name == nil || node.Name.Value == "command_not_found_handle" {
		sh.hazard(Unreadable)
		return
	}
	name := node.Name.Value
	if old := sh.funcs[name]; old != nil && old.body == node.Body || !sh.spend(len(sh.funcs)) {
		return
	}
	f := &function{name: name, body: node.Body, source: sh.source, piece: sh.piece, where: sh.state}
	sh.funcs = withEntry(sh.funcs, name, f)
	f.where.funcs = sh.funcs
	sh.defined = append(sh.defined, f)
}

// invoke follows a call of a function. How far a recursion goes cannot be known.
func (sh shell) invoke(f *function, args []string) []state {
	if slices.Contains(sh.calls, f.name) {
		sh.hazard(Unreadable)
		return sh.only(either)
	}
	f.called = true
	caller := sh.state
	sh.args, sh.source, sh.piece = args, f.source, f.piece
	sh.calls = append(slices.Clip(sh.calls), f.name)
	return sh.each(sh.stmt(f.body), func(sh *shell) {
		if sh.args = caller.args; sh.jump == returning {
			sh.jump = running
		}
		sh.spend(len(sh.vars))
		for name, v := range sh.vars {
			if v.scope == len(sh.calls) {
				sh.restore(name, caller)
			}
		}
	})
}

// spawn follows a program that another one runs, and returns what it prints.
func (sh shell) spawn(words []string) string {
	if len(words) == 0 || !sh.descend() {
		return anything
	}
	return sh.start(words, false).prints
}

// start follows a program, or a builtin that cannot change the shell.
func (sh shell) start(words []string, isBuiltin bool) *call {
	spelled, args := words[0], words[1:]
	name := path.Base(spelled)
	if known(name) {
		name = strings.ToLower(name)
	}
	sh.begin(name, args, isBuiltin)
	c := &call{shell: sh, name: name, args: args, prints: anything}
	if sh.skim(sh.stdin); !oneOf(name, "test", "[", "env") && (strings.Contains(sh.invocation, secret) || strings.Contains(sh.stdin, secret)) {
		sh.hazard(Credential)
	}
	names, own := []string{name}, false
	switch {
	case wild(spelled) || !known(name):
		sh.hazard(Unreadable)
		own = true
	case strings.Contains(spelled, "/"):
		names, own = c.locate(spelled)
	case sh.table.find(name) == nil:
		if at := sh.searchFor(spelled); at != "" {
			names, own = c.locate(at)
		}
	}
	for _, name := range names {
		if p := sh.table.find(name); p != nil {
			c.follow(p, args)
			continue
		}
		if !own && !onlyAsks(args) {
			sh.hazard(UnknownProgram)
		}
		for _, arg := range args {
			sh.mention(arg)
		}
		c.guessFlags()
	}
	return c
}

// searchFor finds a program in the directories that the command itself put on PATH.
func (sh shell) searchFor(name string) string {
	for dir := range strings.SplitSeq(sh.value("PATH"), ":") {
		if dir != "" && known(dir) && sh.spendOn(dir) && sh.exists(dir+"/"+name) {
			return dir + "/" + name
		}
	}
	return ""
}

// locate follows a program that is named by its path. It returns the names under
// which the table may know it, and whether it is code outside the system's folders.
func (c *call) locate(spelled string) (names []string, own bool) {
	names = []string{c.name}
	entries, ok := c.resolve(spelled, false)
	if ok && len(entries) == 1 && c.programFolder(path.Dir(entries[0].Real)) && c.made[entries[0].Real] == nil {
		return names, false
	}
	found, _ := c.resolve(sample(spelled), true)
	for _, p := range found {
		if file := c.made[p.Real]; file != nil && file.built == "av" && c.name != "av" {
			names = append(names, "av")
		}
		// A link to a known program, or a copy of one, does what that program does.
		for _, at := range append([]string{p.Real}, c.copies[p.Real]...) {
			if name := strings.ToLower(path.Base(at)); name != c.name && (c.programFolder(path.Dir(at)) || name == "av") {
				names = append(names, name)
			}
		}
	}
	if ok && len(entries) == 1 && len(found) == 1 && found[0].Real != entries[0].Real && c.made[found[0].Real] == nil &&
		c.table.find(c.name) != nil && c.table.find(c.name) == c.table.find(path.Base(found[0].Real)) {
		// Such as .venv/bin/python, which is the project's wherever its link leads.
		c.recordRun(entries[0].Real)
		return names[:1], true
	}
	if len(names) > 1 && len(found) == 1 && c.programFolder(path.Dir(found[0].Real)) {
		return names[1:], false
	}
	c.script(spelled, c.args, false)
	return names, true
}

// programFolder reports whether the system or a package manager keeps programs in dir.
func (a *analysis) programFolder(dir string) bool {
	return a.inHome(dir, "go/bin", ".cargo/bin", ".local/bin", ".bun/bin", ".deno/bin") || oneOf(dir, "/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin",
		"/usr/local/go/bin", "/opt/homebrew/bin", "/opt/homebrew/sbin", "/opt/local/bin", "/snap/bin")
}

// inHome reports whether a path is one of these below the home directory, and not the project's own.
func (a *analysis) inHome(at string, names ...string) bool {
	rel, ok := strings.CutPrefix(at, a.env.Home+"/")
	return ok && a.env.Home != "" && oneOf(rel, names...) && !pattern.Within(at, a.env.Dir)
}
