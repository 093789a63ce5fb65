package shell

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// The permissions that access(2) can test.
const (
	searchable = 1
	writable   = 2
)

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
	states := sh.enter(target, given(flags, "P") || sh.options&physical != 0)
	if len(flags) > 1 || len(flags) == 1 && !given(flags, "LP") {
		states = append(states, sh.with(failed))
	}
	return states
}

// enter changes directory. Unless that is sure to work, the shell may stay where it is.
func (sh shell) enter(target string, physically bool) []state {
	if strings.Contains(target, member) && !wild(target) {
		if names, ok := sh.instances(target); ok {
			var states []state
			for _, name := range names {
				states = sh.merge(append(states, sh.enter(name, physically)...))
			}
			return states
		}
	}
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
			sure = must && !sh.locked && len(found) == 1 && (p.Info == nil || sh.env.Disk.Permits(p.Real, searchable))
			pwd := p.Real
			if path.IsAbs(name) && !physically && name == path.Clean(name) {
				pwd = name
			}
			states = append(states, sh.movedTo(p.Real, pwd))
		}
		if !strings.Contains(target, "..") {
			break
		}
		// In "a/../b", a must be there too. What lies above an unseen home is not known.
		if sure = sure && !sh.blind() && path.Clean(target) == strings.TrimSuffix(target, "/"); sure {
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

func (c *call) mkdir() {
	for _, name := range c.operands {
		found := c.reach(Write, name, nil)
		if len(found) == 1 && known(name) && !c.has("-m") && len(c.dirs) < maxStates && !slices.Contains(c.dirs, found[0].Real) && c.canMake(found[0].Real) {
			c.dirs = append(slices.Clip(c.dirs), found[0].Real)
		}
		for _, p := range found {
			c.create(p.Real).dir = true
		}
	}
}

// canMake reports whether mkdir is sure to leave a directory at a real location.
func (c *call) canMake(at string) bool {
	for up := at; c.visit(1); up = path.Dir(up) {
		if info, err := c.env.Disk.Lstat(up); !errors.Is(err, fs.ErrNotExist) {
			return err == nil && info.IsDir() && (up == path.Dir(at) || c.has("-p")) && c.env.Disk.Permits(up, searchable|writable)
		}
		if file := c.made[up]; file != nil && (!file.dir || file.edited) {
			return false
		}
	}
	return false
}
