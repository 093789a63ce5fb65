package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// arithmetic follows an expression, and returns its value if that is easy to know.
func (sh *shell) arithmetic(expr syntax.ArithmExpr) string {
	if !sh.spend(1) {
		return digits
	}
	switch expr := expr.(type) {
	case *syntax.Word:
		return sh.operand(sh.text(expr), 0)
	case *syntax.ParenArithm:
		return sh.arithmetic(expr.X)
	case *syntax.UnaryArithm:
		if sh.arithmetic(expr.X); expr.Op == syntax.Inc || expr.Op == syntax.Dec {
			sh.assignNumber(expr.X)
		}
	case *syntax.BinaryArithm:
		if expr.Op == syntax.Assgn {
			sh.arithmetic(expr.Y)
			sh.assignNumber(expr.X)
			return digits
		}
		x, y := sh.arithmetic(expr.X), sh.arithmetic(expr.Y)
		if op := expr.Op.String(); strings.HasSuffix(op, "=") && !oneOf(op, "==", "!=", "<=", ">=") {
			sh.assignNumber(expr.X)
		}
		return calculate(expr.Op, x, y)
	}
	return digits
}

func calculate(op syntax.BinAritOperator, left, right string) string {
	x, errX := strconv.ParseInt(left, 10, 32)
	y, errY := strconv.ParseInt(right, 10, 32)
	switch {
	case errX != nil || errY != nil:
	case op == syntax.Add:
		return strconv.FormatInt(x+y, 10)
	case op == syntax.Sub:
		return strconv.FormatInt(x-y, 10)
	case op == syntax.Mul:
		return strconv.FormatInt(x*y, 10)
	}
	return digits
}

// assignNumber sets the variable on the left of an operator. Since && and ?: may
// skip the assignment, a value that was no number becomes unknown.
func (sh *shell) assignNumber(target syntax.ArithmExpr) {
	word, ok := target.(*syntax.Word)
	if !ok || len(word.Parts) == 0 {
		return
	}
	if element, ok := word.Parts[0].(*syntax.ParamExp); ok && !element.Dollar.IsValid() && element.Param != nil {
		sh.arithmetic(element.Index)
		sh.set(element.Param.Value, several)
		return
	}
	name := sh.text(word)
	if old := sh.value(name); old == "" || old == inherited || numeric(old) {
		sh.set(name, digits)
	} else {
		sh.set(name, anything)
	}
}

// operand evaluates text as Bash does in arithmetic: as a name or an expression,
// in which an index such as a[$(command)] runs the command.
func (sh *shell) operand(text string, depth int) string {
	text = strings.TrimSpace(text)
	if n, err := strconv.Atoi(text); err == nil && strconv.Itoa(n) == text {
		return text
	}
	// An inherited value is not this command's doing.
	text = sample(strings.ReplaceAll(text, inherited, "0"))
	if !known(text) || strings.ContainsAny(text, "[$`=") || strings.Contains(text, "++") || strings.Contains(text, "--") ||
		depth > exactRounds || !sh.spendOn(text) {
		sh.hazard(Unreadable)
		return digits
	}
	if syntax.ValidName(text) {
		return sh.operand(sh.value(text), depth+1)
	}
	for _, name := range strings.FieldsFunc(text, func(r rune) bool { return !isWordRune(r) }) {
		if syntax.ValidName(name) {
			sh.operand(sh.value(name), depth+1)
		}
	}
	return digits
}

func isWordRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// condition follows the inside of [[ … ]].
func (sh *shell) condition(expr syntax.TestExpr) string {
	switch expr := expr.(type) {
	case *syntax.Word:
		return sh.text(expr)
	case *syntax.ParenTest:
		sh.condition(expr.X)
	case *syntax.UnaryTest:
		sh.test(expr.Op.String(), sh.condition(expr.X))
	case *syntax.BinaryTest:
		x, y := sh.condition(expr.X), sh.condition(expr.Y)
		if oneOf(expr.Op.String(), "-eq", "-ne", "-le", "-ge", "-lt", "-gt") {
			sh.operand(x, 0)
			sh.operand(y, 0)
		}
		if expr.Op == syntax.TsReMatch {
			sh.set("BASH_REMATCH", blur(x)+several)
		}
	}
	return ""
}

// test follows one unary test, of [[ … ]] or of the builtin.
func (sh shell) test(op, operand string) {
	switch {
	case op == "-v" || op == "-R":
		if !syntax.ValidName(operand) {
			sh.hazard(Unreadable)
		}
	case len(op) == 2 && op[0] == '-' && among(op[1], "bcdefghkprsuwxGLNOS"):
		sh.access(List, operand, nil)
	}
}
