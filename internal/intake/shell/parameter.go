package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// parameter expands $name and the forms of ${…}.
func (e *expansion) parameter(node *syntax.ParamExp, quoted bool) {
	sh := e.sh
	if node.Param == nil {
		sh.hazard(Unreadable)
		e.value(anything, quoted)
		return
	}
	values, form := sh.selected(node)
	for _, value := range values {
		sh.spendOn(value)
	}
	switch {
	case node.Length:
		values, form = []string{digits}, ""
	case node.Excl:
		values = sh.indirect(node, values, form)
	}
	switch {
	case node.Slice != nil:
		values = sh.slice(node, values, form != "")
	case node.Repl != nil:
		values = sh.transform(values, sh.replacer(node.Repl, slices.ContainsFunc(values, plural)))
	case node.Exp != nil && node.Exp.Op <= syntax.AssignUnsetOrNull:
		if e.fallback(node, values, quoted) {
			return
		}
	case node.Exp != nil:
		values = sh.transform(values, sh.operator(node.Exp))
	}
	switch {
	case form == "@", form == "*" && !quoted && !e.whole:
		e.values(values, quoted)
	case len(values) > 1 && sh.value("IFS") != defaultIFS:
		e.value(blur(values...), quoted)
	default:
		e.value(strings.Join(values, " "), quoted)
	}
}

// selected returns the values that a name and its index pick, and "@" or "*" for a list.
func (sh *shell) selected(node *syntax.ParamExp) (values []string, form string) {
	name := node.Param.Value
	if name == "@" || name == "*" {
		return sh.args, name
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		sh.spend(min(n, len(sh.args)) / 4)
		return element(sh.args, strconv.Itoa(n-1)), ""
	}
	values = sh.lookup(name).values
	if node.Index == nil {
		return element(values, "0"), ""
	}
	if word, ok := node.Index.(*syntax.Word); ok && oneOf(word.Lit(), "@", "*") {
		if len(values) == 1 && oneOf(values[0], inherited, anything) {
			values = []string{values[0] + several}
		}
		return values, word.Lit()
	}
	sh.spend(len(values) / 4)
	return element(values, sh.arithmetic(node.Index)), ""
}

func element(values []string, index string) []string {
	n, err := strconv.Atoi(index)
	if err == nil && n >= 0 && !slices.ContainsFunc(values[:min(n, len(values))], func(v string) bool { return plural(v) || v == inherited }) {
		if n >= len(values) {
			return nil
		}
		return []string{single(values[n])}
	}
	if len(values) == 1 && plural(values[0]) {
		return []string{single(values[0])}
	}
	return []string{blur(values...)}
}

// indirect expands ${!name}. The name may hold an index, and an index may hold a command.
func (sh *shell) indirect(node *syntax.ParamExp, values []string, form string) []string {
	switch {
	case form != "" && !slices.ContainsFunc(values, wild):
		return []string{digits}
	case form != "" || node.Names != 0:
		return []string{several}
	case len(values) == 1 && syntax.ValidName(values[0]):
		return element(sh.lookup(values[0]).values, "0")
	}
	sh.hazard(Unreadable)
	return []string{anything}
}

// fallback expands ${name:-word} and its kin, unless the values stand as they are.
func (e *expansion) fallback(node *syntax.ParamExp, values []string, quoted bool) (done bool) {
	sh, op, word := e.sh, node.Exp.Op.String(), node.Exp.Word
	value := strings.Join(values, " ")
	missing := len(values) == 0 || value == "" && op[0] == ':'
	kind := op[len(op)-1]
	// Between double quotes, single ones are text, and what they hold is expanded.
	if quoted && word != nil && slices.ContainsFunc(word.Parts, hidesExpansion) {
		sh.hazard(Unreadable)
	}
	switch {
	case oneOf(value, inherited, searchPath) && word == nil:
		return false
	case wild(value):
		result := sh.text(word)
		if kind == '+' && value == searchPath && oneOf(result, ":"+value, value+":") {
			e.value(result, quoted) // the usual way to extend a list that may be empty
			return true
		}
		result = blur(result)
		if kind != '+' {
			result = blur(result, value)
		}
		if kind == '=' {
			sh.set(node.Param.Value, result)
		}
		e.value(result, quoted)
	case kind == '?' || missing == (kind == '+'):
		unused := *sh
		unused.text(word)
		return false
	case kind == '=':
		sh.set(node.Param.Value, sh.text(word))
		e.value(sh.value(node.Param.Value), quoted)
	case word == nil:
		e.value("", quoted)
	case quoted:
		e.quoted(word.Parts, "$`\\\"}")
	default:
		e.word(word.Parts, true)
	}
	return true
}

func hidesExpansion(part syntax.WordPart) bool {
	text, ok := part.(*syntax.SglQuoted)
	return ok && (text.Dollar || strings.ContainsAny(text.Value, "$`"))
}

func (sh *shell) slice(node *syntax.ParamExp, values []string, list bool) []string {
	offset, length := "0", strconv.Itoa(maxCommand)
	if node.Slice.Offset != nil {
		offset = sh.arithmetic(node.Slice.Offset)
	}
	if node.Slice.Length != nil {
		length = sh.arithmetic(node.Slice.Length)
	}
	from, errFrom := strconv.Atoi(offset)
	count, errCount := strconv.Atoi(length)
	if oneOf(node.Param.Value, "@", "*") {
		from--
	}
	exact := errFrom == nil && errCount == nil && from >= 0 && count >= 0
	if !list {
		return sh.transform(values, func(v string) string {
			if !exact || strings.ContainsFunc(v, func(r rune) bool { return r > '~' }) {
				return anything
			}
			v = v[min(from, len(v)):]
			return v[:min(count, len(v))]
		})
	}
	if !exact || slices.ContainsFunc(values, plural) {
		return []string{blur(values...) + several}
	}
	values = values[min(from, len(values)):]
	return values[:min(count, len(values))]
}

// transform applies a change to each value. For a member of a set of paths the
// change is kept, and applied when the files are known.
func (sh shell) transform(values []string, change func(string) string) []string {
	changed := make([]string, len(values))
	for i, value := range values {
		switch set := sh.setOf(value); {
		case set != nil:
			changed[i] = sh.derive(set, change)
		case known(value) && len(value) <= maxPattern && sh.spend(len(value)*(1+len(value)/bytesPerStep)/4):
			changed[i] = change(value)
		case strings.Contains(value, several):
			changed[i] = blur(value) + several
		default:
			changed[i] = blur(value)
		}
	}
	return changed
}

func unknowable(string) string { return anything }

func (sh *shell) operator(exp *syntax.Expansion) func(string) string {
	operand := sh.unsplit(exp.Word)
	switch exp.Op {
	case syntax.UpperAll, syntax.LowerAll:
		if operand.text == "" && exp.Op == syntax.UpperAll {
			return strings.ToUpper
		} else if operand.text == "" {
			return strings.ToLower
		}
	case syntax.OtherParamOps:
		if operand.text == "P" {
			sh.hazard(Unreadable) // a prompt string may hold commands
		}
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if re := sh.compile(operand.pattern, pattern.EntireString); re != nil {
			op := exp.Op.String()
			return func(v string) string { return trim(v, re.MatchString, op[0] == '#', len(op) == 2) }
		}
	}
	return unknowable
}

func trim(value string, matches func(string) bool, front, longest bool) string {
	for i := range len(value) + 1 {
		n := i
		if longest {
			n = len(value) - i
		}
		if front && matches(value[:n]) {
			return value[n:]
		}
		if !front && matches(value[len(value)-n:]) {
			return value[:len(value)-n]
		}
	}
	return value
}

// replacer follows ${name/old/new}. A path of a set is never split or globbed afterwards, so it must stay plain.
func (sh *shell) replacer(repl *syntax.Replace, ofSet bool) func(string) string {
	old, with := sh.unsplit(repl.Orig).pattern, sh.text(repl.With)
	re := sh.compile(old, 0)
	// Anchors are rare, and what & means depends on the version of Bash.
	if re == nil || old == "" || old[0] == '#' || old[0] == '%' || strings.Contains(with, "&") || len(with) > maxPattern ||
		ofSet && strings.ContainsAny(with, defaultIFS+"*?[") {
		return unknowable
	}
	re.Longest()
	return func(v string) string { return replace(re, v, with, repl.All) }
}

func replace(re *regexp.Regexp, text, with string, all bool) string {
	if all {
		return bounded(re.ReplaceAllLiteralString(text, with))
	}
	if at := re.FindStringIndex(text); at != nil {
		return text[:at[0]] + with + text[at[1]:]
	}
	return text
}
