package shell

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var errNesting = fmt.Errorf("the command is nested more than %d levels deep: split it up", maxNesting)

// Analyze reports what command may do. It fails only when the command is past
// maxCommand or maxNesting. Whatever else cannot be followed is a hazard.
func Analyze(command string, env Env) (Report, error) {
	if len(command) > maxCommand {
		return Report{}, fmt.Errorf("the command is longer than %d bytes: write large content to a file first", maxCommand)
	}
	table, err := loadTable()
	if err != nil {
		return Report{}, err
	}
	a := &analysis{env: env, table: table, recorder: newRecorder(), disk: newDisk(), memo: map[string]string{}, indexes: map[string]gitIndex{}}
	a.pass(command)
	if a.raced {
		// A link was made beside other work, so it may be there for what came before it.
		links, copies := a.links, a.copies
		a.disk = newDisk()
		a.links, a.copies = links, copies
		a.pass(command)
	}
	if a.err != nil {
		return Report{}, a.err
	}
	return a.report(command, a.exhausted), nil
}

// analysis is what all the ways through one command share.
type analysis struct {
	env   Env
	table *table
	recorder
	disk

	sets    []*pathSet          // by the number in a member hole
	files   []string            // real paths, by the number in a content hole
	memo    map[string]string   // holes by what made them, so that a loop settles
	indexes map[string]gitIndex // by the directory of Git's own files
	aliases map[string][]string
	defined []*function

	steps      int
	exhausted  bool
	background bool // something was left running
	sought     bool // av was looked for among the processes
	raced      bool
	err        error
}

// shell is one way through the command, at one point of it. It is passed by
// value, so a callee's changes reach the caller only as returned states.
type shell struct {
	*analysis
	state

	source       string   // what syntax positions refer to; empty in code that was built at run time
	piece        string   // the part of the original command that is being followed
	command      *Command // takes the hazards; nil outside any program
	invocation   string   // the command's words with their holes
	depth        int
	calls        []string // the functions and aliases being followed
	substituting bool
	loops        int
	bulk         bool // find runs it for each of many files, whose names are unknown
	piped        bool // its input is surely a pipe
	concurrent   bool // other parts of the command may come both before and after
}

func (a *analysis) pass(command string) {
	a.aliases, a.defined = map[string][]string{}, nil
	sh := shell{analysis: a, source: command, piece: command}
	sh.state = state{dir: a.env.Dir, pwd: a.env.Dir, previous: inherited, args: []string{several}, stdin: anything}
	if !strings.HasPrefix(sh.dir, "/") {
		sh.dir, sh.pwd = anything, anything
	}
	sh.run([]state{sh.state}, sh.parse(command, syntax.LangBash)...)
	// The shell may outlive the command, and a function may shadow any program.
	for i := 0; i < len(a.defined); i++ {
		if f := a.defined[i]; !f.called {
			sh.in(f.where).invoke(f, []string{several})
		}
	}
}

// in is the same point of the command, reached in another state.
func (sh shell) in(st state) shell {
	sh.state = st
	return sh
}

// at moves to a node, whose text then stands in any hazard.
func (sh shell) at(node syntax.Node) shell {
	if from, to := int(node.Pos().Offset()), int(node.End().Offset()); from < to && to <= len(sh.source) {
		sh.piece = sh.source[from:to]
	}
	return sh
}

// spend pays for work, and reports whether the analysis may go on.
func (a *analysis) spend(steps int) bool {
	if a.steps += steps; a.steps > maxSteps {
		a.exhausted = true
	}
	return !a.exhausted && a.err == nil
}

func (a *analysis) spendOn(text string) bool { return a.spend(1 + len(text)/bytesPerStep) }

// skim pays for text that is only copied or compared, which is much faster.
func (a *analysis) skim(text string) bool {
	return a.spend(len(text) / (bytesPerStep * bytesPerStep * 4))
}

// descend enters one more level, and reports whether the analysis may go on.
func (sh *shell) descend() bool {
	if sh.depth++; sh.depth > maxNesting {
		sh.err = errNesting
	}
	return sh.spend(1)
}

// child is the state of a new shell that this one starts with these arguments.
func (sh shell) child(args []string) shell {
	sh.spend(len(sh.vars) + len(sh.funcs))
	sh.vars, sh.funcs = maps.Clone(sh.vars), maps.Clone(sh.funcs)
	for name, v := range sh.vars {
		switch {
		case name == "IFS":
			delete(sh.vars, name)
		case v.exported || name == "HOME":
			sh.vars[name] = variable{values: v.values, exported: true}
		default:
			sh.vars[name] = variable{values: []string{anything}}
		}
	}
	maps.DeleteFunc(sh.funcs, func(_ string, f *function) bool { return !f.exported })
	sh.args, sh.traps, sh.stack, sh.options = slices.Clone(args), nil, nil, 0
	sh.capturing, sh.out = true, ""
	return sh
}
