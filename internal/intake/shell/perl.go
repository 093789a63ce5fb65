package shell

import "strings"

// perl follows the one-liner that stands in for sed: perl -pi -e 's/old/new/g'.
// Any other inline code is unreadable.
func (c *call) perl() {
	suffix, _ := c.last("-i")
	if strings.ContainsAny(suffix, "*/") {
		c.hazard(Unreadable) // the backup may be anywhere
	}
	for _, code := range c.values("-e") {
		// Perl opens an operand such as "command|" as a pipe.
		if !onlySubstitutes(code) || strings.ContainsAny(strings.Join(c.operands, ""), "|<>") {
			c.hazard(Unreadable)
		}
	}
	for _, name := range c.operands {
		if suffix != "" {
			c.access(Write, name+suffix, nil)
		}
	}
}

// onlySubstitutes reports whether Perl code is a list of s/// that evaluate nothing.
func onlySubstitutes(code string) bool {
	if !known(code) || strings.Contains(code, "?{") || strings.Contains(code, "*{") || strings.Contains(code, `\c`) {
		return false
	}
	for code = strings.TrimSpace(code); code != ""; code = strings.TrimLeft(code, "; \n") {
		if len(code) < 2 || code[0] != 's' || !among(code[1], "/|#!") {
			return false
		}
		delimiter, ok := code[1], false
		if code, ok = perlText(code[2:], delimiter); !ok {
			return false
		}
		if code, ok = perlText(code, delimiter); !ok {
			return false
		}
		if code = strings.TrimLeft(strings.TrimLeft(code, "gims"), " "); code != "" && code[0] != ';' {
			return false
		}
	}
	return true
}

// perlText passes over text up to its delimiter, if it interpolates only what was matched.
func perlText(text string, delimiter byte) (rest string, ok bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[i+1:], true
		case '\\':
			i++
		case '@':
			return "", false
		case '$':
			next := text[i+1:]
			after := strings.TrimLeft(next, "0123456789&)")
			if after == "" || after == next && after[0] != delimiter || among(after[0], "[{") || strings.HasPrefix(after, "->") {
				return "", false
			}
		}
	}
	return "", false
}
