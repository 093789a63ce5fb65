package shell

import "strings"

// perl follows the one-liners that stand in for sed, grep and cut: perl -pi -e 's/old/new/g',
// or perl -ne 'print $1 if /id=(\d+)/'. Any other inline code is unreadable.
func (c *call) perl() {
	suffix, _ := c.last("-i")
	if strings.ContainsAny(suffix, "*/") {
		c.hazard(Unreadable) // the backup may be anywhere
	}
	for _, code := range c.values("-e") {
		// Perl opens an operand such as "command|" as a pipe.
		if !onlyFilters(code) || strings.ContainsAny(strings.Join(c.operands, ""), "|<>") {
			c.foreignCode(code)
		}
	}
	for _, name := range c.operands {
		if suffix != "" {
			c.access(Write, name+suffix, nil)
		}
	}
}

// onlyFilters reports whether Perl code only matches, changes and prints its input. The
// grammar has no assignment, call or subscript of its own choosing, so nothing is evaluated.
func onlyFilters(code string) bool {
	if !known(code) || containsAny(code, "?{", "*{", `\c`) {
		return false
	}
	p := perlCode{strings.TrimSpace(code)}
	for p.text != "" {
		if !p.statement() || p.word("if", "unless") && !p.condition() || !p.take(";") && p.text != "" {
			return false
		}
		p.text = strings.TrimLeft(p.text, "; \n")
	}
	return true
}

// perlCode is what is left to read of a one-liner.
type perlCode struct{ text string }

func (p *perlCode) take(choices ...string) bool {
	p.text = strings.TrimLeft(p.text, " ")
	for _, choice := range choices {
		if rest, ok := strings.CutPrefix(p.text, choice); ok {
			p.text = rest
			return true
		}
	}
	return false
}

// word takes one of these names, but not the start of a longer one.
func (p *perlCode) word(choices ...string) bool {
	rest := *p
	if !rest.take(choices...) || rest.text != "" && !among(rest.text[0], ` ;,/"$!`) {
		return false
	}
	*p = rest
	return true
}

func (p *perlCode) statement() bool {
	switch {
	case p.word("next", "last", "chomp", "exit"):
		return true
	case p.word("print", "say"):
		if !p.term() {
			return true
		}
		for p.take(",") {
			if !p.term() {
				return false
			}
		}
		return true
	case p.take("s"):
		return p.quoted(2, "gims")
	}
	return p.take("tr", "y") && p.quoted(2, "cds")
}

// term takes a number, a string or a plain variable, if one comes next.
func (p *perlCode) term() bool {
	if p.word("length", "lc", "uc") || p.number() {
		return true
	}
	if quoted, ok := strings.CutPrefix(p.text, "'"); ok {
		text, rest, closed := strings.Cut(quoted, "'")
		if closed = closed && !strings.Contains(text, `\`); closed {
			p.text = rest
		}
		return closed
	}
	if n := perlVariable(p.text); n > 0 {
		p.text = p.text[n:]
		return true
	}
	rest := *p
	if !rest.take(`"`) || !rest.until('"', true) {
		return false
	}
	*p = rest
	return true
}

func (p *perlCode) condition() bool {
	for {
		switch p.take("!"); {
		case p.take("$."):
			if p.take("%") && !p.number() || !p.take("==", "!=", "<=", ">=", "<", ">") || !p.number() {
				return false
			}
		case p.take("m"), strings.HasPrefix(p.text, "/"):
			if !p.quoted(1, "gims") {
				return false
			}
		case !p.word("eof") && !p.number():
			return false
		}
		if !p.take("&&", "||", "..") && !p.word("and", "or") {
			return true
		}
	}
}

func (p *perlCode) number() bool {
	text := strings.TrimLeft(p.text, " ")
	p.text = strings.TrimLeft(text, "0123456789")
	return p.text != text
}

// quoted takes a delimiter, so many parts that end in it, and then flags.
func (p *perlCode) quoted(parts int, flags string) bool {
	if p.text == "" || !among(p.text[0], "/|#!") {
		return false
	}
	delimiter := p.text[0]
	for p.text = p.text[1:]; parts > 0; parts-- {
		if !p.until(delimiter, false) {
			return false
		}
	}
	p.text = strings.TrimLeft(p.text, flags)
	return p.text == "" || among(p.text[0], " ;.&|")
}

// until passes over text up to its delimiter, if it interpolates only what was matched
// or, in a string, what was read.
func (p *perlCode) until(delimiter byte, isString bool) bool {
	for i := 0; i < len(p.text); i++ {
		switch p.text[i] {
		case delimiter:
			p.text = p.text[i+1:]
			return true
		case '\\':
			i++
		case '@':
			return false
		case '$':
			next := p.text[i+1:]
			after := strings.TrimLeft(next, "0123456789&)")
			if n := perlVariable(p.text[i:]); n > 0 && isString {
				after = p.text[i+n:]
			}
			if after == "" || after == next && after[0] != delimiter || among(after[0], "[{") || strings.HasPrefix(after, "->") {
				return false
			}
		}
	}
	return false
}

// perlVariable is the length of the $_, $., $&, $1 or $F[1] that begins text, or 0.
func perlVariable(text string) int {
	n := 0
	if index, ok := strings.CutPrefix(text, "$F["); ok {
		if rest := strings.TrimLeft(strings.TrimPrefix(index, "-"), "0123456789"); rest != index && strings.HasPrefix(rest, "]") {
			n = len(text) - len(rest) + 1
		}
	} else if len(text) > 1 && text[0] == '$' && among(text[1], "_.&123456789") {
		n = 2
	}
	if n < len(text) && (isWordRune(rune(text[n])) || text[n] == '\'' || strings.HasPrefix(text[n:], "::")) {
		return 0
	}
	return n
}
