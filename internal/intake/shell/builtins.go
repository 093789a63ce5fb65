package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// builtin returns the code for a builtin that can change the shell, or nil. The
// others, such as echo, are in the table.
func builtin(name string) func(shell, []string) []state {
	switch name {
	case "cd", "chdir":
		return shell.cd
	case "pushd":
		return shell.pushd
	case "popd":
		return shell.popd
	case "export", "declare", "typeset", "local", "readonly":
		return func(sh shell, args []string) []state { return sh.declare(name, args) }
	case "unset":
		return shell.unset
	case "set":
		return shell.setOptions
	case "shopt":
		return shell.shopt
	case "shift":
		return shell.shift
	case "read":
		return shell.read
	case "mapfile", "readarray":
		return shell.mapfile
	case "getopts", "wait":
		return shell.setsNames
	case "printf":
		return shell.printf
	case "let":
		return shell.let
	case "eval":
		return func(sh shell, args []string) []state { return sh.eval(strings.Join(afterDashes(args), " ")) }
	case "source", ".":
		return shell.sourceFile
	case "trap":
		return shell.trap
	case "alias":
		return shell.alias
	case "command", "builtin":
		return shell.plainly
	case "exec":
		return shell.exec
	case "exit", "logout":
		return leaving(exiting)
	case "return":
		return leaving(returning)
	case "break":
		return leaving(breaking)
	case "continue":
		return leaving(continuing)
	}
	return nil
}

func afterDashes(args []string) []string {
	if len(args) > 0 && args[0] == "--" {
		return args[1:]
	}
	return args
}

// builtinFlags reads short flags as builtins do. Those in valued take a value.
func (sh shell) builtinFlags(args []string, valued string) (flags map[byte]string, rest []string) {
	flags = map[byte]string{}
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && args[0] != "--" {
		word := args[0]
		args = args[1:]
		for i := 1; i < len(word); i++ {
			if flags[word[i]] = ""; word[i] == 0 {
				sh.hazard(Unreadable)
			}
			if !among(word[i], valued) {
				continue
			}
			if flags[word[i]] = word[i+1:]; i+1 == len(word) && len(args) > 0 {
				flags[word[i]], args = args[0], args[1:]
			}
			break
		}
	}
	return flags, afterDashes(args)
}

func given(flags map[byte]string, letters string) bool {
	return slices.ContainsFunc([]byte(letters), func(letter byte) bool {
		_, ok := flags[letter]
		return ok
	})
}

func leaving(how jump) func(shell, []string) []state {
	return func(sh shell, args []string) []state {
		stay := sh.with(either)
		if how == returning && len(sh.calls) == 0 || (how == breaking || how == continuing) && sh.loops == 0 {
			return []state{stay} // out of place, it is only an error
		}
		if sh.jump = how; how == exiting || how == returning {
			return sh.only(either)
		}
		if sh.levels = 1; len(args) > 0 {
			n, err := strconv.Atoi(args[0])
			if sh.levels = max(1, min(n, sh.loops)); err != nil {
				sh.hazard(Unreadable)
			}
		}
		// Inside a function, whether it leaves the caller's loop depends on the shell.
		if len(sh.calls) > 0 {
			return []state{sh.with(either), stay}
		}
		return sh.only(either)
	}
}

func (sh shell) declare(name string, args []string) []state {
	d := declarer{builtin: name}
	for _, arg := range args {
		d.word(&sh, arg)
	}
	d.finish(sh)
	return sh.only(either)
}

func (sh shell) unset(args []string) []state {
	flags, names := sh.builtinFlags(args, "")
	var states []state
	for _, name := range names {
		if !given(flags, "f") && sh.lookup(name).scope > 0 {
			sh.set(name, anything) // the caller's variable may show through
		} else if !given(flags, "f") {
			sh.set(name)
		}
		if sh.funcs[name] != nil && !given(flags, "v") && sh.spend(len(sh.funcs)) {
			states = append(states, sh.with(either))
			sh.funcs = maps.Clone(sh.funcs)
			delete(sh.funcs, name)
		}
	}
	return sh.merge(append(states, sh.with(either)))
}

// option switches one of the options that change how later words are read.
func (sh *shell) option(name string, on bool) {
	bit := map[string]shellOptions{
		"dotglob": dotGlob, "nocaseglob": noCaseGlob, "nullglob": nullGlob, "noglob": noGlob, "f": noGlob,
		"physical": physical, "P": physical, "lastpipe": lastPipe,
	}[name]
	if !known(name) || on && oneOf(name, "k", "keyword", "H", "histexpand", "cdable_vars", "autocd", "cdspell", "nocasematch") {
		sh.hazard(Unreadable)
	}
	if sh.options &^= bit; on {
		sh.options |= bit
	}
}

func (sh shell) setOptions(args []string) []state {
	if len(args) == 0 {
		sh.hazard(Environment)
		sh.print(anything)
	}
	for ; len(args) > 0; args = args[1:] {
		word := args[0]
		if word == "--" || word == "" || word[0] != '-' && word[0] != '+' {
			if sh.args = afterDashes(args); mayBeOption(word) {
				sh.hazard(Unreadable)
			}
			break
		}
		for _, letter := range strings.Split(word[1:], "") {
			if letter == "o" && len(args) > 1 {
				args = args[1:]
				letter = args[0]
			}
			sh.option(letter, word[0] == '-')
		}
	}
	return sh.only(either)
}

func (sh shell) shopt(args []string) []state {
	flags, names := sh.builtinFlags(args, "")
	if !given(flags, "su") {
		sh.print(anything)
		return sh.only(either)
	}
	for _, name := range names {
		sh.option(name, given(flags, "s"))
	}
	return sh.only(either)
}

func (sh shell) shift(args []string) []state {
	n, err := 1, error(nil)
	if len(args) > 0 {
		n, err = strconv.Atoi(args[0])
	}
	switch {
	case err != nil || n < 0:
		sh.args = []string{several}
	case slices.ContainsFunc(sh.args[:min(n, len(sh.args))], plural):
		sh.args = sh.args[slices.IndexFunc(sh.args, plural):]
		if len(sh.args) > 1 {
			sh.args = []string{several}
		}
	case n <= len(sh.args):
		sh.args = sh.args[n:]
	}
	return sh.only(either)
}

// setsNames follows getopts and wait, either of which may set a variable that it names.
func (sh shell) setsNames(args []string) []state {
	if len(args) > 1 && !numeric(args[1]) && !strings.HasPrefix(args[1], "%") {
		sh.set(args[1], anything)
	}
	return sh.only(either)
}

func (sh shell) printf(args []string) []state {
	if len(args) > 1 && mayBeOption(args[0]) {
		sh.hazard(Unreadable)
	}
	if len(args) > 0 && strings.HasPrefix(args[0], "-v") {
		flags, rest := sh.builtinFlags(args, "v")
		sh.setScalar(flags['v'], sh.format(rest))
		return sh.only(either)
	}
	if strings.Contains(sh.invocation, secret) {
		sh.hazard(Credential)
	}
	sh.print(sh.format(afterDashes(args)))
	return sh.only(either)
}

func (sh shell) let(args []string) []state {
	for _, arg := range args {
		sh.operand(arg, 0)
	}
	return sh.only(either)
}

func (sh shell) trap(args []string) []state {
	flags, args := sh.builtinFlags(args, "")
	if len(flags) > 0 || len(args) == 0 || oneOf(args[0], "", "-") || len(args) == 1 && known(args[0]) {
		return sh.only(either)
	}
	resumes := slices.ContainsFunc(args[1:], func(signal string) bool {
		return !oneOf(strings.TrimPrefix(signal, "SIG"), "0", "EXIT", "1", "HUP", "2", "INT", "3", "QUIT", "15", "TERM")
	})
	if t := (trap{args[0], sh.piece, resumes}); sh.spend(len(sh.traps)) && !slices.Contains(sh.traps, t) {
		sh.traps = append(slices.Clip(sh.traps), t)
	}
	return sh.only(either)
}

// alias judges each text at once, since the shell may outlive the command.
func (sh shell) alias(args []string) []state {
	sh.print(anything)
	for _, arg := range args {
		name, text, ok := strings.Cut(arg, "=")
		if !known(name) {
			sh.hazard(Unreadable)
		}
		if ok && sh.spend(len(sh.aliases[name])) && !slices.Contains(sh.aliases[name], text) {
			sh.eval(text)
			sh.aliases[name] = append(sh.aliases[name], text)
		}
	}
	return sh.only(either)
}

// plainly follows command and builtin, which pass over functions.
func (sh shell) plainly(args []string) []state {
	flags, words := sh.builtinFlags(args, "")
	if len(words) > 0 && (!given(flags, "vV") || len(words) > 1 && len(flags) > 1) {
		return sh.builtinOrProgram(words)
	}
	if len(words) == 1 && !given(flags, "V") && !sh.table.isBuiltin(words[0]) && sh.funcs[words[0]] == nil && len(sh.aliases) == 0 {
		sh.print(sh.pathOf(words[0]))
	} else {
		sh.print(anything)
	}
	return sh.only(either)
}

func (sh shell) exec(args []string) []state {
	flags, words := sh.builtinFlags(args, "a")
	if given(flags, "a") {
		sh.hazard(Unreadable) // some programs choose what to do by their name
	}
	if len(words) > 0 {
		sh.print(sh.spawn(words))
	}
	return sh.only(either)
}
