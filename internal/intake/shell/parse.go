package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse returns the statements before the first error, since a shell runs those.
func (sh shell) parse(code string, language syntax.LangVariant) []*syntax.Stmt {
	if !sh.spend(bytesPerStep) || !sh.spendOn(code) {
		return nil
	}
	// The parser and a shell read these differently, so they could hide a command.
	if strings.ContainsAny(code, "\r\x00") || strings.Contains(code, "$\\\n") || commentsOutWord(code) {
		sh.hazard(Unreadable)
	}
	var stmts []*syntax.Stmt
	for stmt, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(code)) {
		if err != nil {
			if cause, ok := errors.AsType[syntax.ParseError](err); ok && strings.HasPrefix(cause.Text, "nesting is deeper") {
				sh.err = errNesting
			}
			sh.hazard(Unreadable)
			break
		}
		stmts = append(stmts, stmt)
	}
	return stmts
}

// commentsOutWord reports whether the parser sees a comment right after ")". In a=(1)#b Bash sees none.
func commentsOutWord(code string) (found bool) {
	if !strings.Contains(code, ")#") {
		return false
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(code), "")
	if err != nil {
		return true
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			found = found || strings.HasSuffix(code[:min(int(comment.Hash.Offset()), len(code))], ")")
		}
		return true
	})
	return found
}

// eval follows code that was built at run time.
func (sh shell) eval(code string) []state { return sh.evalAs(code, syntax.LangBash) }

func (sh shell) evalAs(code string, language syntax.LangVariant) []state {
	if strings.Contains(code, member) && !wild(code) {
		return sh.evalEach(code, language)
	}
	code = strings.ReplaceAll(strings.ReplaceAll(code, job, "${!}"), digits, "${RANDOM}")
	if !known(code) {
		// What is known of it may still be reason to deny.
		sh.hazard(Unreadable)
		code = fill(code, func(string) string { return "${unknown}" })
	}
	sh.source = ""
	return sh.run([]state{sh.state}, sh.parse(code, language)...)
}

// evalEach follows code into which the names of files are pasted, once for each file.
func (sh shell) evalEach(code string, language syntax.LangVariant) []state {
	instances, ok := sh.instances(code)
	if !ok {
		sh.hazard(Unreadable)
	}
	states := sh.only(either)
	for _, instance := range instances {
		states = sh.merge(append(states, sh.evalAs(instance, language)...))
	}
	return states
}
