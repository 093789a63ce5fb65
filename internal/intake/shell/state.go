package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// state is what a shell knows on one way through a command. Its maps and slices
// are shared between states, and are copied before any change.
type state struct {
	dir      string // the real working directory
	pwd      string // the same, as cd spelled it
	previous string
	stack    []string // of pushd
	dirs     []string // made on this way, and so surely there
	vars     map[string]variable
	funcs    map[string]*function
	args     []string
	traps    []trap
	options  shellOptions

	stdin     string // what is left to read
	capturing bool   // whether anything wants out
	out       string

	status status
	jump   jump
	levels int // loops that a break or continue has yet to leave
}

type variable struct {
	values   []string // one for a scalar, none if unset
	exported bool
	guarded  bool // has an attribute, such as readonly, that alters what is assigned
	scope    int  // the depth of the call to which it is local
}

type function struct {
	name     string
	body     *syntax.Stmt
	source   string
	piece    string
	where    state
	called   bool
	exported bool
}

type trap struct {
	code, piece string
	resumes     bool // the command itself can set it off, and then goes on
}

type shellOptions uint8

const (
	dotGlob shellOptions = 1 << iota
	noCaseGlob
	nullGlob
	noGlob
	physical // cd resolves links first
	lastPipe
)

// status is what the last command may have returned.
type status uint8

const (
	either status = iota
	succeeded
	failed
)

func (s status) negated() status { return [...]status{either, failed, succeeded}[s] }

// jump is why a state is passing over statements.
type jump uint8

const (
	running jump = iota
	breaking
	continuing
	returning
	exiting
)

func (st state) with(s status) state {
	st.status = s
	return st
}

func (sh *shell) print(text string) {
	if sh.capturing && sh.skim(sh.out) {
		sh.out = bounded(sh.out + text)
	}
}

func (v variable) equal(w variable) bool {
	return v.exported == w.exported && v.guarded == w.guarded && v.scope == w.scope && slices.Equal(v.values, w.values)
}

// same compares everything but the status.
func (a *analysis) same(x, y state) bool {
	if len(x.out) == len(y.out) {
		a.skim(x.out)
	}
	a.spend(1 + (len(x.vars)+len(x.funcs)+len(x.args)+len(x.stack)+len(x.traps))/4)
	return x.dir == y.dir && x.pwd == y.pwd && x.previous == y.previous && x.options == y.options &&
		x.jump == y.jump && x.levels == y.levels && x.stdin == y.stdin && x.out == y.out &&
		slices.Equal(x.args, y.args) && slices.Equal(x.stack, y.stack) && slices.Equal(x.dirs, y.dirs) && slices.Equal(x.traps, y.traps) &&
		maps.EqualFunc(x.vars, y.vars, variable.equal) && maps.Equal(x.funcs, y.funcs)
}

// merge drops repeats. If too many states are left it joins them, and gives up
// their directories last.
func (sh shell) merge(states []state) []state {
	if len(states) < 2 {
		return states
	}
	sameJump := func(x, y state) bool { return x.jump == y.jump && x.levels == y.levels }
	states = sh.group(states, sh.same)
	if len(states) > maxStates {
		states = sh.group(states, func(x, y state) bool { return sameJump(x, y) && x.dir == y.dir })
	}
	if len(states) > maxStates {
		states = sh.group(states, sameJump)
	}
	return states
}

func (sh shell) group(states []state, alike func(x, y state) bool) []state {
	var groups []state
	for _, st := range states {
		if !sh.spend(1) {
			return states[:1]
		}
		if i := slices.IndexFunc(groups, func(g state) bool { return alike(g, st) }); i >= 0 {
			groups[i] = sh.join(groups[i], st)
		} else {
			groups = append(groups, st)
		}
	}
	return groups
}

// join returns a state that covers both: what differs becomes unknown.
func (sh shell) join(x, y state) state {
	if x.status != y.status {
		x.status = either
	}
	if sh.same(x, y) {
		return x
	}
	x.dir, x.pwd, x.previous = joinValue(x.dir, y.dir), joinValue(x.pwd, y.pwd), joinValue(x.previous, y.previous)
	x.stdin, x.out = joinValue(x.stdin, y.stdin), joinValue(x.out, y.out)
	x.args, x.stack = joinValues(x.args, y.args), joinValues(x.stack, y.stack)
	if !slices.Equal(x.dirs, y.dirs) {
		x.dirs = nil
	}
	if x.options != y.options || !maps.Equal(x.funcs, y.funcs) || !slices.Equal(x.traps, y.traps) {
		sh.hazard(Unreadable)
	}
	sh.spend(len(x.vars) + len(y.vars))
	vars := map[string]variable{}
	for _, side := range []state{x, y} {
		for name := range side.vars {
			v, w := sh.in(x).lookup(name), sh.in(y).lookup(name)
			values := joinValues(v.values, w.values)
			if v.scope != w.scope || v.exported != w.exported {
				values = []string{blur(values...)}
			}
			vars[name] = variable{values, v.exported || w.exported, v.guarded || w.guarded, min(v.scope, w.scope)}
		}
	}
	x.vars = vars
	return x
}

func joinValue(x, y string) string {
	switch {
	case x == y:
		return x
	case numeric(x) && numeric(y):
		return digits
	case x == "" && numeric(strings.TrimSuffix(y, "\n")), y == "" && numeric(strings.TrimSuffix(x, "\n")):
		return label
	case x == inherited && numeric(y), y == inherited && numeric(x):
		return inherited
	}
	return blur(x, y)
}

func joinValues(x, y []string) []string {
	switch {
	case slices.Equal(x, y):
		return x
	case len(x) == 1 && len(y) == 1 && !plural(x[0]) && !plural(y[0]):
		return []string{joinValue(x[0], y[0])}
	}
	return []string{blur(slices.Concat(x, y)...) + several}
}
