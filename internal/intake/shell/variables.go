package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const defaultIFS = " \t\n"

func (sh shell) lookup(name string) variable {
	if v, ok := sh.vars[name]; ok {
		return v
	}
	value := inherited
	switch {
	case name == "HOME" && sh.env.Home != "":
		value = sh.env.Home
	case name == "TMPDIR" && sh.env.Temp != "":
		value = sh.env.Temp
	case name == "PWD":
		value = sh.pwd
	case name == "OLDPWD":
		value = sh.previous
	case name == "IFS":
		value = defaultIFS
	case sh.table.isSearchPath(name):
		value = searchPath
	case name == "!" && sh.background:
		value = job
	case name == "PIPESTATUS":
		return variable{values: slices.Repeat([]string{digits}, maxStates)}
	case oneOf(name, "USER", "LOGNAME", "HOSTNAME"):
		value = label
	case oneOf(name, "?", "#", "$", "!", "RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "LINENO", "OPTIND", "UID", "EUID", "PPID", "BASHPID"):
		value = digits
	case oneOf(name, "_", "0", "BASH_COMMAND", "BASH_EXECUTION_STRING", "BASH_ARGV", "FUNCNAME", "DIRSTACK", "OPTARG"):
		value = anything // the command itself can choose these
	case secretName(name):
		value = secret
	}
	return variable{values: []string{value}}
}

func secretName(name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc([]string{
		"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "_PASS", "_PWD", "_PAT", "CREDENTIALS", "APIKEY", "_KEY",
	}, func(end string) bool { return strings.HasSuffix(name, end) })
}

// value is a variable as $name gives it.
func (sh shell) value(name string) string {
	return strings.Join(element(sh.lookup(name).values, "0"), "")
}

// home is what ~ means, which does not become empty when HOME is unset.
func (sh shell) home() string {
	if len(sh.lookup("HOME").values) == 0 {
		return anything
	}
	return sh.value("HOME")
}

// set assigns to a variable as a whole. With no values it unsets it.
func (sh *shell) set(name string, values ...string) {
	v := sh.lookup(name)
	if !syntax.ValidName(name) {
		sh.hazard(Unreadable) // it may be any variable, or hold an index that runs a command
		return
	}
	// The shell keeps changing these, and reads what is given to the numbers as arithmetic.
	if oneOf(name, "_", "OPTARG", "RANDOM", "SRANDOM", "OPTIND", "SECONDS", "LINENO", "HISTCMD", "BASHPID", "PIPESTATUS", "BASH_COMMAND") {
		if len(values) > 0 && !oneOf(name, "_", "OPTARG") {
			sh.operand(values[0], 0)
		}
		return
	}
	if len(values) > maxWords {
		values = []string{blur(values...) + several}
	}
	for _, value := range values {
		sh.checkVariable(name, value)
	}
	if v.guarded {
		for _, value := range values {
			sh.operand(value, 0) // the attribute may be that of an integer
		}
		values = []string{joinValue(sh.value(name), digits)}
	}
	v.values = values
	sh.put(name, v)
}

// setScalar is name=value, which in an array changes only the first element.
func (sh *shell) setScalar(name, value string) {
	if old := sh.lookup(name).values; len(old) > 1 || len(old) == 1 && strings.Contains(old[0], several) {
		sh.set(name, append([]string{value}, old[min(1, len(old)-1):]...)...)
		return
	}
	sh.set(name, value)
}

func (sh *shell) put(name string, v variable) {
	if sh.spend(1 + len(sh.vars)/2 + len(v.values)) {
		sh.vars = withEntry(sh.vars, name, v)
	}
}

// restore gives a variable back what it had in an earlier state.
func (sh *shell) restore(name string, earlier state) {
	if v, ok := earlier.vars[name]; ok {
		sh.put(name, v)
	} else if _, ok := sh.vars[name]; ok && sh.spend(len(sh.vars)) {
		sh.vars = maps.Clone(sh.vars)
		delete(sh.vars, name)
	}
}

func (sh *shell) export(name, value string) {
	sh.set(name, value)
	v := sh.lookup(name)
	v.exported = true
	sh.put(name, v)
}

// searchFirst puts a directory at the front of PATH.
func (sh *shell) searchFirst(dir string) {
	if found, ok := sh.resolve(dir, true); ok && len(found) == 1 {
		sh.put("PATH", variable{values: []string{bounded(found[0].Real + ":" + sh.value("PATH"))}, exported: true})
	}
}

// checkVariable judges a value that changes what other programs do. It does so
// even without an export, since the variable may have been inherited.
func (sh shell) checkVariable(name, value string) {
	if value == "" && name != "PATH" || value == "/dev/null" && strings.Contains(name, "CONFIG") {
		return
	}
	if e, ok := sh.table.variables.find(name); ok {
		(&call{shell: sh, program: &program{}}).apply(e, value)
	}
	if owner, ok := sh.table.arguments[name]; ok {
		sh.spawn(append(strings.Fields(owner), strings.Fields(value)...))
	}
}

// assign follows one assignment in the syntax.
func (sh *shell) assign(node *syntax.Assign) {
	name := node.Name.Value
	old := sh.lookup(name).values
	switch {
	case node.Array != nil:
		values := sh.array(node.Array)
		if node.Append {
			values = slices.Concat(old, values)
		}
		sh.set(name, values...)
	case node.Index != nil:
		index, value := sh.arithmetic(node.Index), sh.text(node.Value)
		values := slices.Clone(old)
		if n, err := strconv.Atoi(index); err == nil && n >= 0 && n < len(old) && !node.Append && !slices.ContainsFunc(old, wild) {
			values[n] = value
		} else {
			values = []string{blur(append(values, value)...) + several}
		}
		sh.set(name, values...)
	case node.Append:
		sh.setScalar(name, bounded(sh.value(name)+sh.assigned(node.Value)))
	default:
		sh.setScalar(name, sh.assigned(node.Value))
	}
}

// assigned expands the right side of an assignment, where ~ also counts after a colon.
func (sh *shell) assigned(word *syntax.Word) string {
	value := sh.text(word)
	if word != nil && slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, ":~")
	}) && sh.spend(strings.Count(value, ":~/")*len(sh.home())) {
		return strings.ReplaceAll(value, ":~/", ":"+sh.home()+"/")
	}
	return value
}

func (sh *shell) array(node *syntax.ArrayExpr) []string {
	var values []string
	indexed := false
	for _, elem := range node.Elems {
		if elem.Index != nil {
			indexed = true
			sh.arithmetic(elem.Index)
		}
		if elem.Value != nil {
			values = append(values, sh.fields(elem.Value)...)
		}
	}
	if indexed {
		return []string{blur(values...) + several}
	}
	return values
}
