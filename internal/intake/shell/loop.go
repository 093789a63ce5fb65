package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// exactRounds is how often a loop of unknown length is followed before the
// values that keep changing are given up.
const exactRounds = 3

// round follows a loop once. It returns the states that go round again and those that leave.
type round func(from []state) (again, left []state)

// settle follows a loop until it meets no new state, and returns those that left.
func (sh shell) settle(from []state, once round) (left []state) {
	var seen []state
	for rounds := 0; len(from) > 0 && sh.spend(1); {
		seen = append(seen, from...)
		before := from[0]
		again, gone := once(from)
		left = sh.merge(append(left, gone...))
		// Known input runs out, so a loop that is reading it ends by itself.
		if len(again) > 0 && !slices.ContainsFunc(again, func(st state) bool { return len(st.stdin) >= len(before.stdin) }) {
			seen = nil
		} else if rounds++; rounds >= exactRounds && len(again) > 0 {
			again = sh.group(append(slices.Clone(from), again...), func(state, state) bool { return true })
		}
		from = slices.DeleteFunc(again, func(st state) bool {
			return slices.ContainsFunc(seen, func(old state) bool { return sh.same(old, st) })
		})
	}
	return unsure(left)
}

// body follows a loop's statements, and ends any break or continue that is meant for it.
func (sh shell) body(from []state, stmts []*syntax.Stmt) (again, left []state) {
	sh.loops++
	for _, st := range sh.run(from, stmts...) {
		was := st.jump
		if was == breaking || was == continuing {
			if st.levels--; st.levels == 0 {
				st.jump = running
			}
		}
		if st.jump == running && was != breaking {
			again = append(again, st)
		} else {
			left = append(left, st)
		}
	}
	return again, left
}

func (sh shell) whileLoop(node *syntax.WhileClause) []state {
	want := succeeded
	if node.Until {
		want = failed
	}
	sh.concurrent = true // a later round comes before the start of the next
	first := true
	return sh.settle(sh.only(either), func(from []state) (again, left []state) {
		tested, broke := sh.body(from, node.Cond)
		taken, rest := split(tested, want)
		if len(taken) > 0 || first {
			again, left = sh.body(taken, node.Do)
		}
		first = false
		return again, slices.Concat(left, rest, broke)
	})
}

func (sh shell) forLoop(node *syntax.ForClause) []state {
	switch loop := node.Loop.(type) {
	case *syntax.WordIter:
		items := sh.args
		if loop.InPos.IsValid() {
			items = sh.fields(loop.Items...)
		}
		if node.Select {
			items = []string{several}
		}
		return sh.forEach(loop.Name.Value, items, node.Do)
	case *syntax.CStyleLoop:
		sh.arithmetic(loop.Init)
		return sh.repeat(sh.only(either), node.Do, func(sh *shell) {
			sh.arithmetic(loop.Cond)
			// The step has not happened in the first round, so what it changes is any number.
			before := sh.state
			sh.arithmetic(loop.Post)
			sh.state = sh.join(before, sh.state)
		})
	}
	sh.hazard(Unreadable)
	return sh.only(either)
}

func (sh shell) forEach(name string, items []string, stmts []*syntax.Stmt) []state {
	if len(items) == 0 {
		items = []string{several}
	}
	var left []state
	from := sh.only(either)
	for _, item := range items {
		if len(from) == 0 || !sh.spend(1) {
			break
		}
		enter := func(sh *shell) { sh.set(name, single(item)) }
		var gone []state
		if !known(item) {
			gone = sh.repeat(from, stmts, enter)
			from = slices.DeleteFunc(slices.Clone(gone), func(st state) bool { return st.jump != running })
		} else {
			from, gone = sh.body(sh.each(from, enter), stmts)
		}
		left = sh.merge(append(left, gone...))
	}
	return unsure(sh.merge(append(left, from...)))
}

// repeat follows a body that runs any number of times, with enter before each.
func (sh shell) repeat(from []state, stmts []*syntax.Stmt, enter func(*shell)) []state {
	sh.concurrent = true
	return sh.settle(from, func(from []state) (again, left []state) {
		entered := sh.each(from, enter)
		again, left = sh.body(entered, stmts)
		return again, slices.Concat(left, from, entered)
	})
}

func (sh shell) each(states []state, change func(*shell)) []state {
	changed := make([]state, len(states))
	for i, st := range states {
		sh.state = st
		change(&sh)
		changed[i] = sh.state
	}
	return changed
}
