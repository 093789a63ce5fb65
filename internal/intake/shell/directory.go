package shell

import (
	"path"
	"slices"
	"strings"
	"syscall"
)

// searchable is X_OK, the permission to enter a directory.
const searchable = 1

func (sh shell) cd(args []string) []state {
	flags, args := sh.builtinFlags(args, "")
	target := sh.value("HOME")
	if len(args) > 0 {
		target = args[0]
	}
	if target == "-" {
		target = sh.value("OLDPWD")
		sh.print(anything)
	}
	if len(args) > 1 {
		target = anything // an error in Bash, and a substitution in other shells
	}
	return sh.enter(target, given(flags, "P") || sh.options&physical != 0)
}

// enter changes directory. Unless that is sure to work, the shell may stay where it is.
func (sh shell) enter(target string, physically bool) []state {
	stay := sh.with(failed)
	sh.access(List, target, nil)
	spelled := target
	if !path.IsAbs(target) {
		spelled = sh.pwd + "/" + target
	}
	var states []state
	sure := false
	// cd takes ".." from the name, and only if that fails from the disk.
	for _, name := range slices.Compact([]string{path.Clean(spelled), target}) {
		if physically {
			name = target
		}
		found, ok := sh.resolve(name, true)
		if !ok || len(found) == 0 {
			states = append(states, sh.movedTo(anything, anything))
			break
		}
		for _, p := range found {
			_, must := sh.isDir(p)
			sure = must && len(found) == 1 && (p.Info == nil || syscall.Access(p.Real, searchable) == nil)
			pwd := p.Real
			if path.IsAbs(name) && !physically && name == path.Clean(name) {
				pwd = name
			}
			states = append(states, sh.movedTo(p.Real, pwd))
		}
		if !strings.Contains(target, "..") {
			break
		}
		// In "a/../b", a must be there too.
		if sure = sure && path.Clean(target) == strings.TrimSuffix(target, "/"); sure {
			break
		}
	}
	if !sure {
		states = append(states, stay)
	}
	return sh.merge(states)
}

func (sh shell) movedTo(dir, pwd string) state {
	sh.previous = sh.value("PWD")
	sh.dir, sh.pwd = dir, pwd
	sh.restore("PWD", state{})
	sh.restore("OLDPWD", state{})
	return sh.with(succeeded)
}

// chdir moves a program to the directory that one of its options names.
func (sh *shell) chdir(name string) {
	if name == "" {
		return
	}
	sh.access(List, name, nil)
	dir := anything
	if found, ok := sh.resolve(name, true); ok && len(found) == 1 {
		dir = found[0].Real
	}
	sh.state = sh.movedTo(dir, dir)
}

func (sh shell) pushd(args []string) []state {
	sh.print(anything)
	if len(args) != 1 || strings.IndexAny(args[0], "+-") == 0 {
		return sh.lost()
	}
	states := sh.enter(args[0], sh.options&physical != 0)
	for i := range states {
		if states[i].status != failed {
			states[i].stack = append(slices.Clip(sh.stack), sh.pwd)
		}
	}
	return states
}

func (sh shell) popd(args []string) []state {
	sh.print(anything)
	if len(args) > 0 || len(sh.stack) == 0 || slices.ContainsFunc(sh.stack, plural) {
		return sh.lost()
	}
	top := sh.stack[len(sh.stack)-1]
	sh.stack = sh.stack[:len(sh.stack)-1]
	return sh.enter(top, false)
}

// lost is the state after a turn of the directory stack that is not followed.
func (sh shell) lost() []state {
	sh.stack = []string{several}
	return []state{sh.movedTo(anything, anything).with(either)}
}
