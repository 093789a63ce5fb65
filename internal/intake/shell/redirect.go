package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirection is what a statement's redirections do to its standard streams.
type redirection struct {
	input   bool
	output  bool
	file    string // where the output goes, if to a file
	appends bool
	mayLeak bool // output may be captured by way of another descriptor
	mayFail bool
}

// redirected follows a statement's command with its redirections in force.
func (sh shell) redirected(stmt *syntax.Stmt) []state {
	if len(stmt.Redirs) == 0 {
		return sh.compound(stmt.Cmd)
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 0 {
		// With no command, Bash assigns first.
		for _, st := range sh.simple(call) {
			sh.in(st).redirected(&syntax.Stmt{Redirs: stmt.Redirs})
		}
	}
	outer := sh.state
	var r redirection
	for _, redirect := range stmt.Redirs {
		sh.redirect(redirect, &r)
	}
	if r.output {
		sh.capturing, sh.out = r.file != "", ""
	}
	states := sh.compound(stmt.Cmd)
	if r.file != "" {
		sh.store(r.file, output(states), r.appends)
	}
	lasting := isExec(stmt.Cmd)
	for i := range states {
		st := sh.in(states[i])
		if r.input && !lasting {
			st.stdin = outer.stdin
		}
		if r.output {
			st.capturing, st.out = outer.capturing, outer.out
		}
		if r.mayLeak || lasting {
			st.print(anything)
		}
		states[i] = st.state
	}
	if !r.mayFail {
		return states
	}
	// A file that cannot be opened keeps the command from running.
	return sh.merge(append(states, outer.with(failed)))
}

func isExec(node syntax.Command) bool {
	call, ok := node.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}

func (sh *shell) redirect(redirect *syntax.Redirect, r *redirection) {
	fd := "1"
	switch {
	case redirect.N != nil:
		fd = redirect.N.Value
	case strings.HasPrefix(redirect.Op.String(), "<"):
		fd = "0"
	}
	if name, ok := strings.CutPrefix(fd, "{"); ok {
		sh.set(strings.TrimSuffix(name, "}"), digits)
	}
	input := anything
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		input = sh.heredoc(redirect)
	case syntax.WordHdoc:
		input = sh.text(redirect.Word) + "\n"
	default:
		for _, target := range sh.fields(redirect.Word) {
			input = sh.open(redirect.Op, fd, target, r)
		}
	}
	if fd == "0" {
		sh.stdin, sh.piped, r.input = input, false, true
	}
}

// open follows one redirection to or from target, and returns what can be read from it.
func (sh shell) open(op syntax.RedirOperator, fd, target string, r *redirection) string {
	if fd == "1" {
		r.output, r.file = true, ""
	}
	if source := strings.TrimSuffix(target, "-"); (op == syntax.DplIn || op == syntax.DplOut) && (source == "" || numeric(source)) {
		sh.duplicate(fd, source)
		r.mayLeak = r.mayLeak || fd == "1" || source == "1" && !r.output
		return anything
	}
	_, isPipe := sh.pipes[target]
	r.mayFail = r.mayFail || target != "/dev/null" && !isPipe
	for _, network := range []string{"/dev/tcp/", "/dev/udp/"} {
		if address, ok := strings.CutPrefix(target, network); ok {
			host, _, _ := strings.Cut(address, "/")
			sh.contact(host, op != syntax.RdrIn || fd != "0")
			return anything
		}
	}
	if op == syntax.RdrIn || op == syntax.DplIn {
		for _, p := range sh.access(Read, target, nil) {
			sh.noteInput(fd, p.Real)
		}
		return sh.contentOf(target)
	}
	if op == syntax.RdrInOut {
		sh.access(Read, target, nil)
	}
	if fd == "1" && !strings.HasPrefix(target, "/dev/") && op != syntax.RdrInOut {
		r.file, r.appends = target, op == syntax.AppOut || op == syntax.AppAll
		sh.reach(Write, target, nil)
		return anything
	}
	r.mayLeak = r.mayLeak || fd == "1" && target != "/dev/null"
	sh.access(Write, target, nil)
	return anything
}

func (sh *shell) heredoc(redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	text := redirect.Hdoc.Lit()
	if plain := redirect.Word.Lit(); plain != "" && !strings.Contains(plain, `\`) {
		e := expansion{sh: sh, whole: true}
		e.quoted(redirect.Hdoc.Parts, "$`\\")
		text = e.joined()
	}
	sh.spendOn(text)
	delimiter := sh.text(redirect.Word)
	rows := strings.SplitAfter(text, "\n")
	for i, row := range rows {
		if redirect.Op == syntax.DashHdoc {
			rows[i] = strings.TrimLeft(row, "\t")
		}
		// Bash can end the text before the parser does, and runs the rest: at a delimiter
		// that is continued over two lines, or that shares its line with the end of a $(…).
		if rest, ok := strings.CutPrefix(rows[i], delimiter); ok && (rest == "\n" || sh.substituting && strings.Contains(rest, ")")) {
			sh.hazard(Unreadable)
		}
	}
	if !known(delimiter) {
		sh.hazard(Unreadable)
	}
	return strings.Join(rows, "")
}
