package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// run follows statements from each of the states, and returns those that result.
// A statement that no state reaches is judged all the same, in case it does run.
func (sh shell) run(from []state, stmts ...*syntax.Stmt) []state {
	for _, stmt := range stmts {
		if !sh.spend(0) {
			break
		}
		var next []state
		reached := false
		for _, st := range from {
			if st.jump != running {
				next = append(next, st)
				continue
			}
			next, reached = append(next, sh.in(st).stmt(stmt)...), true
		}
		if !reached {
			stray := sh.state
			if len(from) > 0 {
				stray = from[0]
			}
			stray.jump = running
			sh.in(stray).stmt(stmt)
		}
		from = sh.merge(next)
	}
	return from
}

func (sh shell) only(s status) []state { return []state{sh.with(s)} }

func (sh shell) stmt(stmt *syntax.Stmt) []state {
	if !sh.descend() {
		return sh.only(either)
	}
	sh = sh.at(stmt)
	sh.command, sh.invocation = nil, ""
	if stmt.Background {
		sh.background, sh.piped = true, false
		sh.subshell().redirected(stmt)
		sh.print(anything)
		return sh.only(either)
	}
	states := sh.redirected(stmt)
	for i, st := range states {
		if stmt.Negated {
			states[i].status = st.status.negated()
		}
		if len(st.traps) > 0 && !sh.same(sh.state, st) {
			sh.in(st).fireTraps()
		}
	}
	return states
}

// fireTraps judges the traps in this state, since a signal can come at any time.
func (sh shell) fireTraps() {
	traps := sh.traps
	sh.traps, sh.jump = nil, running
	for _, t := range traps {
		if !sh.spend(1) {
			return
		}
		sh.piece = t.piece
		for _, st := range sh.eval(t.code) {
			if t.resumes && st.jump == running && !sh.same(sh.state, st) {
				sh.hazard(Unreadable) // it may change what any later command means
			}
		}
	}
}

func (sh shell) compound(node syntax.Command) []state {
	switch node := node.(type) {
	case nil:
	case *syntax.CallExpr:
		return sh.simple(node)
	case *syntax.DeclClause:
		sh.declaration(node)
	case *syntax.Block:
		return sh.run(sh.only(either), node.Stmts...)
	case *syntax.Subshell:
		return sh.leave(sh.subshell().run([]state{sh.subshell().state}, node.Stmts...))
	case *syntax.BinaryCmd:
		if isPipe(node) {
			return sh.pipeline(node)
		}
		return sh.andOr(node)
	case *syntax.IfClause:
		return sh.ifClause(node)
	case *syntax.CaseClause:
		return sh.caseClause(node)
	case *syntax.WhileClause:
		return sh.whileLoop(node)
	case *syntax.ForClause:
		return sh.forLoop(node)
	case *syntax.FuncDecl:
		sh.define(node)
	case *syntax.ArithmCmd:
		sh.arithmetic(node.X)
	case *syntax.LetClause:
		for _, expr := range node.Exprs {
			sh.arithmetic(expr)
		}
	case *syntax.TestClause:
		sh.condition(node.X)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return sh.stmt(node.Stmt)
		}
	case *syntax.CoprocClause:
		sh.background, sh.stdin = true, anything
		if sh.subshell().stmt(node.Stmt); node.Name != nil {
			sh.set(sh.text(node.Name), several)
		}
	default:
		sh.hazard(Unreadable)
	}
	return sh.only(either)
}

func (sh shell) subshell() shell {
	sh.traps = nil
	return sh
}

// leave returns from a subshell, of which only input and output leave a trace.
func (sh shell) leave(inner []state) []state {
	var states []state
	for _, st := range inner {
		sh.stdin, sh.out = st.stdin, st.out
		states = append(states, sh.with(either))
	}
	return sh.merge(states)
}

// capture follows statements in a subshell, and returns what they print.
func (sh shell) capture(stmts ...*syntax.Stmt) string {
	sh = sh.subshell()
	sh.capturing, sh.out = true, ""
	return output(sh.run(sh.only(either), stmts...))
}

func output(states []state) string {
	if len(states) == 0 {
		return anything
	}
	out := states[0].out
	for _, st := range states[1:] {
		out = joinValue(out, st.out)
	}
	return out
}

func isPipe(node *syntax.BinaryCmd) bool { return node.Op == syntax.Pipe || node.Op == syntax.PipeAll }

// chain lists a run of pipes, or of && and ||, from the left. The parser nests
// them, but a long list is not a deep one.
func chain(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		inner, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(inner) != isPipe(last) || left.Negated || len(left.Redirs) > 0 {
			slices.Reverse(links)
			return links
		}
		links = append(links, inner)
	}
}

func (sh shell) pipeline(node *syntax.BinaryCmd) []state {
	links := chain(node)
	stage := sh.subshell()
	stage.concurrent = true
	last := links[0].X
	for _, link := range links {
		stage.stdin, last = stage.capture(last), link.Y
		if stage.piped = true; link.Op == syntax.PipeAll {
			stage.stdin = blur(stage.stdin)
		}
	}
	inner := stage.stmt(last)
	for i := range inner {
		inner[i].stdin, inner[i].traps, inner[i].status = sh.stdin, sh.traps, either
	}
	if sh.options&lastPipe != 0 {
		return sh.merge(append(sh.leave(inner), inner...))
	}
	return sh.leave(inner)
}

// split sorts states by whether the last command may have ended with want.
func split(states []state, want status) (taken, rest []state) {
	for _, st := range states {
		if st.jump != running {
			rest = append(rest, st)
			continue
		}
		if st.status != want.negated() {
			taken = append(taken, st.with(want))
		}
		if st.status != want {
			rest = append(rest, st.with(want.negated()))
		}
	}
	return taken, rest
}

func (sh shell) andOr(node *syntax.BinaryCmd) []state {
	links := chain(node)
	states := sh.stmt(links[0].X)
	for _, link := range links {
		want := succeeded
		if link.Op == syntax.OrStmt {
			want = failed
		}
		taken, rest := split(states, want)
		if len(rest) > 0 {
			sh.state = rest[0]
		}
		states = sh.merge(append(sh.run(taken, link.Y), rest...))
	}
	return states
}

func (sh shell) ifClause(node *syntax.IfClause) []state {
	var done []state
	rest := sh.only(either)
	for ; node != nil; node = node.Else {
		taken := rest
		if rest = nil; len(node.Cond) > 0 {
			taken, rest = split(sh.run(taken, node.Cond...), succeeded)
		}
		done = sh.merge(append(done, sh.run(taken, node.Then...)...))
	}
	return sh.merge(append(done, unsure(rest)...))
}

func unsure(states []state) []state {
	for i := range states {
		states[i].status = either
	}
	return states
}

// caseClause takes every branch, whatever the word is.
func (sh shell) caseClause(node *syntax.CaseClause) []state {
	sh.text(node.Word)
	var done, falling []state
	exhaustive := false
	for _, item := range node.Items {
		for _, glob := range item.Patterns {
			sh.text(glob)
			exhaustive = exhaustive || glob.Lit() == "*"
		}
		after := sh.run(sh.merge(append(sh.only(either), falling...)), item.Stmts...)
		if done = sh.merge(append(done, after...)); item.Op != syntax.Break {
			falling = sh.merge(append(falling, after...))
		}
	}
	if !exhaustive {
		done = append(done, sh.with(either))
	}
	return sh.merge(done)
}
