package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// expansion builds the fields of one word. Each is kept twice: as text, and as
// a pattern in which what was quoted is escaped.
type expansion struct {
	sh    *shell
	whole bool // no splitting, as in an assignment

	done          []field
	text, pattern strings.Builder
	begun         bool
}

type field struct{ text, pattern string }

// fields expands words as a command's arguments.
func (sh *shell) fields(words ...*syntax.Word) []string {
	var all []string
	for _, word := range words {
		for _, variant := range sh.braces(word) {
			e := expansion{sh: sh}
			e.word(variant.Parts, false)
			e.end()
			for _, f := range e.done {
				all = append(all, sh.glob(f)...)
			}
			if len(all) > maxWords || !sh.spend(1) {
				sh.hazard(Unreadable)
				return append(all[:min(len(all), maxWords-1)], several)
			}
		}
	}
	return all
}

// text expands a word that is neither split nor globbed.
func (sh *shell) text(word *syntax.Word) string { return sh.unsplit(word).text }

func (sh *shell) unsplit(word *syntax.Word) field {
	if word == nil {
		return field{}
	}
	e := expansion{sh: sh, whole: true}
	e.word(word.Parts, false)
	return field{e.joined(), e.pattern.String()}
}

func (sh *shell) braces(word *syntax.Word) []*syntax.Word {
	split := *word // SplitBraces changes its argument, which a loop will meet again
	if !syntax.SplitBraces(&split) {
		return []*syntax.Word{word}
	}
	var variants []*syntax.Word
	size := int(word.End().Offset() - word.Pos().Offset())
	for variant, err := range expand.BracesSeq(nil, &split) {
		if err != nil || len(variants) > maxWords || !sh.spend(1+size/bytesPerStep) {
			sh.hazard(Unreadable)
			break
		}
		if formsName(variant.Parts) {
			sh.hazard(Unreadable)
		}
		variants = append(variants, variant)
	}
	return variants
}

// formsName reports whether braces have made a new expansion, as $a{b,c} makes $ab.
func formsName(parts []syntax.WordPart) bool {
	afterName, afterDollar := false, false
	for _, part := range parts {
		lit, isLit := part.(*syntax.Lit)
		if isLit && lit.Value == "" {
			continue
		}
		if afterDollar || afterName && isLit && isWordRune(rune(lit.Value[0])) {
			return true
		}
		param, isParam := part.(*syntax.ParamExp)
		afterName, afterDollar = isParam && param.Short, isLit && strings.HasSuffix(lit.Value, "$")
	}
	return false
}

// single is one of the words that a word may stand for.
func single(word string) string { return strings.ReplaceAll(word, several, anything) }

func (e *expansion) joined() string { return bounded(e.text.String()) }

func (e *expansion) add(text string, quoted bool) {
	if !e.sh.spendOn(text) {
		text = anything
	}
	e.text.WriteString(text)
	if quoted {
		text = escape(text)
	}
	e.pattern.WriteString(text)
	e.begun = e.begun || quoted || text != ""
}

func (e *expansion) end() {
	if e.begun {
		e.done = append(e.done, field{e.joined(), e.pattern.String()})
	}
	e.text.Reset()
	e.pattern.Reset()
	e.begun = false
}

// word expands unquoted parts. Their literal text is split only if they are the
// result of an expansion themselves, as in ${name:-a b}.
func (e *expansion) word(parts []syntax.WordPart, result bool) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			e.literal(part.Value, i == 0, len(parts) == 1, result)
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text = ansi(text)
			}
			e.add(text, true)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				e.add("", true)
			}
			e.quoted(part.Parts, "$`\\\"")
		case *syntax.ExtGlob:
			// The parser leaves the inside as text, though a shell expands it.
			if strings.ContainsAny(part.Pattern.Value, "$`'\"<>") {
				e.sh.hazard(Unreadable)
			}
			e.add(part.Op.String()+part.Pattern.Value+")", false)
		default:
			e.dynamic(part, false)
		}
	}
}

func (e *expansion) literal(text string, first, alone, result bool) {
	if strings.Contains(text, "<(") || strings.Contains(text, ">(") {
		e.sh.hazard(Unreadable) // in ${name:-<(…)} the parser sees only text
	}
	if name, _, ok := strings.Cut(text, "="); first && ok && syntax.ValidName(name) && strings.HasPrefix(text[len(name):], "=~") {
		e.add(name+"=", false)
		text = text[len(name)+1:]
	}
	if first {
		text = e.tilde(text, alone)
	}
	for text != "" {
		plain, rest, escaped := strings.Cut(text, `\`)
		if result {
			e.split(plain)
		} else {
			e.add(plain, false)
		}
		if text = ""; escaped && rest == "" {
			e.add(`\`, true)
		} else if escaped {
			e.add(rest[:1], true)
			text = rest[1:]
		}
	}
}

// tilde expands a leading ~, and returns the rest of the text.
func (e *expansion) tilde(text string, alone bool) string {
	head, _, slash := strings.Cut(text, "/")
	if !strings.HasPrefix(head, "~") || !slash && !alone || strings.Contains(head, `\`) {
		return text
	}
	switch head {
	case "~":
		e.add(e.sh.home(), true)
	case "~+":
		e.add(e.sh.value("PWD"), true)
	case "~-":
		e.add(e.sh.value("OLDPWD"), true)
	default:
		e.add(e.sh.homeOf(head[1:]), true)
	}
	return text[len(head):]
}

// quoted expands the inside of double quotes or of a heredoc, where a backslash
// escapes only the given characters.
func (e *expansion) quoted(parts []syntax.WordPart, escapable string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			e.add(unescape(part.Value, escapable), true)
		case *syntax.DblQuoted:
			e.quoted(part.Parts, escapable)
		case *syntax.SglQuoted:
			e.add("'"+part.Value+"'", true) // as in "${name:-'…'}"
		default:
			e.dynamic(part, true)
		}
	}
}

func (e *expansion) dynamic(part syntax.WordPart, quoted bool) {
	sh := e.sh
	defer func(depth int) { sh.depth = depth }(sh.depth)
	switch part := part.(type) {
	case *syntax.ParamExp:
		if sh.descend() {
			e.parameter(part, quoted)
		}
	case *syntax.CmdSubst:
		e.value(sh.substitute(part), quoted)
	case *syntax.ArithmExp:
		if sh.descend() {
			e.value(sh.arithmetic(part.X), quoted)
		}
	case *syntax.ProcSubst:
		inner := *sh
		if inner.concurrent, inner.substituting = true, true; part.Op == syntax.CmdOut {
			inner.stdin = anything
			sh.print(anything)
		}
		e.add(sh.pipeWith(inner.capture(part.Stmts...)), true)
	default:
		sh.hazard(Unreadable)
		e.value(anything, quoted)
	}
}

func (sh *shell) substitute(node *syntax.CmdSubst) string {
	if node.TempFile || node.ReplyVar {
		sh.hazard(Unreadable) // ${ …; } runs in this shell, and may change it
	}
	inner := *sh
	inner.substituting = true
	out := inner.capture(node.Stmts...)
	if len(node.Stmts) == 1 && node.Stmts[0].Cmd == nil {
		return anything // $(<file)
	}
	return strings.TrimRight(out, "\n")
}

// value adds the result of an expansion.
func (e *expansion) value(text string, quoted bool) {
	if quoted {
		e.add(single(text), true)
	} else {
		e.split(text)
	}
}

// values adds a list, such as "$@", whose items stay apart even when quoted.
func (e *expansion) values(items []string, quoted bool) {
	for i, item := range items {
		if i > 0 && e.whole {
			e.add(" ", true)
		} else if i > 0 {
			e.end()
		}
		if quoted && !e.whole {
			e.add(item, true)
		} else {
			e.value(item, quoted)
		}
	}
}

// split adds unquoted text, which the characters of IFS cut into fields.
func (e *expansion) split(text string) {
	if e.whole {
		e.add(single(text), false)
		return
	}
	ifs := defaultIFS
	if v := e.sh.lookup("IFS"); len(v.values) > 0 {
		ifs = v.values[0]
	}
	if wild(text) || text != "" && (!known(ifs) || !known(text) && strings.Trim(ifs, defaultIFS) != "") {
		if text != inherited {
			text = blur(text)
		}
		e.add(text+several, false)
		return
	}
	for text != "" && len(e.done) <= maxWords {
		at := strings.IndexAny(text, ifs)
		if at < 0 || !e.sh.spend(1+len(ifs)/bytesPerStep) {
			e.add(text, false)
			return
		}
		e.add(text[:at], false)
		// Blanks around another separator belong to it, and only that one can end an empty field.
		text = text[at:]
		for text != "" && among(text[0], ifs) && among(text[0], defaultIFS) {
			text = text[1:]
		}
		if text != "" && among(text[0], ifs) {
			text, e.begun = text[1:], true
		}
		e.end()
	}
}

// unescape drops each backslash that stands before one of the given characters.
func unescape(text, escapable string) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && among(text[i+1], escapable) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// ansi decodes the inside of $'…'.
func ansi(text string) string {
	if strings.Contains(text, `\c`) {
		return anything
	}
	decoded, _, err := expand.Format(nil, text, nil)
	if err != nil {
		return anything
	}
	return prefix(decoded) // the shell ends it at a NUL
}
