package shell

import (
	"slices"
	"strings"
)

// read takes a line from the input, if that is known.
func (sh shell) read(args []string) []state {
	flags, names := sh.builtinFlags(args, "adinNptu")
	if array, ok := flags['a']; ok {
		sh.set(array, blur(sh.stdin)+several)
		sh.stdin = anything
		return sh.only(either)
	}
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	if !wild(sh.stdin) && sh.listsNames(sh.stdin) && len(names) == 1 && flags['d'] == "" && !given(flags, "nNu") && strings.Trim(sh.value("IFS"), defaultIFS) == "" {
		var states []state
		for _, line := range slices.Compact(lines(sh.stdin)) {
			sh.setScalar(names[0], line)
			states = append(states, sh.with(either))
		}
		return sh.merge(states)
	}
	line, rest, complete := strings.Cut(sh.stdin, "\n")
	ifs := sh.value("IFS")
	if !known(line+ifs) || given(flags, "dnNtu") || strings.Contains(line, `\`) && !given(flags, "r") ||
		ifs != "" && ifs != defaultIFS || names[0] == "REPLY" {
		for _, name := range names {
			sh.setScalar(name, blur(sh.stdin))
		}
		sh.stdin = blur(sh.stdin)
		return sh.only(either)
	}
	sh.stdin = rest
	for i, name := range names {
		value := strings.Trim(line, ifs)
		line = ""
		if at := strings.IndexAny(value, ifs); at >= 0 && i < len(names)-1 {
			value, line = value[:at], value[at:]
		}
		sh.setScalar(name, value)
	}
	if !complete {
		return sh.only(failed)
	}
	return sh.only(succeeded)
}

func (sh shell) mapfile(args []string) []state {
	flags, names := sh.builtinFlags(args, "dnOsuCc")
	if given(flags, "C") {
		sh.hazard(Unreadable)
	}
	values := []string{blur(sh.stdin) + several}
	if given(flags, "t") && len(flags) == 1 && !wild(sh.stdin) {
		values = lines(sh.stdin)
	}
	sh.set(append(names, "MAPFILE")[0], values...)
	sh.stdin = anything
	return sh.only(either)
}
