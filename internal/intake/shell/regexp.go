package shell

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

type dialect int

const (
	basic dialect = iota
	extended
	fixed
)

// searchExpr turns patterns into a regexp that matches at least what they do, or nil.
func (a *analysis) searchExpr(patterns []string, d dialect, fold bool) *regexp.Regexp {
	joined := strings.Join(patterns, "\n")
	if len(patterns) == 0 || !known(joined) || len(joined) > maxPattern || !a.spend(8+4*len(joined)) {
		return nil
	}
	var alternatives []string
	for _, p := range strings.Split(joined, "\n") {
		expr, ok := regexp.QuoteMeta(p), true
		if d != fixed {
			expr, ok = translate(p, d)
		}
		if !ok {
			return nil
		}
		alternatives = append(alternatives, "(?:"+expr+")")
	}
	flags := "(?m)"
	if fold {
		flags = "(?mi)"
	}
	re, _ := regexp.Compile(flags + strings.Join(alternatives, "|"))
	return re
}

// translate rewrites a POSIX or Perl-like pattern in Go's syntax, unless it has
// a part on which the dialects disagree.
func translate(p string, d dialect) (string, bool) {
	const operators = "(){}|+?"
	var expr strings.Builder
	for i := 0; i < len(p); i++ {
		switch ch := p[i]; {
		case ch > '~':
			// Whether a repeat applies to the character or to its last byte depends on the locale.
			r, size := utf8.DecodeRuneInString(p[i:])
			if i += size - 1; r == utf8.RuneError || strings.IndexAny(strings.TrimPrefix(p[i+1:], `\`), "*+?{") == 0 {
				return "", false
			}
			expr.WriteRune(r)
		case d == extended && strings.HasPrefix(p[i:], "+?"):
			expr.WriteByte('*') // a lazy repeat, or an optional one
			i++
		case ch == '[':
			end := bracketEnd(p, i)
			if end < 0 {
				return "", false
			}
			class := p[i : end+1]
			if strings.ContainsAny(class, `\&~`) || containsAny(class, "[.", "[=") || utf8.RuneCountInString(class) < len(class) {
				// The dialects differ on what it holds, and here even on where it ends.
				if strings.Contains(class[1:], "[") || strings.Contains(class, `\]`) {
					return "", false
				}
				class = "(?:.?)"
			}
			expr.WriteString(class)
			i = end
		case ch == '\\' && i+1 < len(p):
			i++
			switch next := p[i : i+1]; {
			case among(p[i], "<>K"):
				expr.WriteString(next + "?") // an edge of a word or of the match, or the character itself
			case d == basic && among(p[i], operators):
				expr.WriteString(next)
			case among(p[i], "dtn"):
				expr.WriteString(`(?:\` + next + "|" + next + ")")
			case isWordRune(rune(p[i])) && !among(p[i], "bBsSwW"), among(p[i], "`'"):
				return "", false
			default:
				expr.WriteString(`\` + next)
			}
		case d == basic && among(ch, operators):
			expr.WriteString(`\` + p[i:i+1])
		case d == basic && (ch == '^' && i > 0 || ch == '$' && i < len(p)-1):
			expr.WriteString(`\` + p[i:i+1] + "?") // an anchor only next to a group
		default:
			expr.WriteByte(ch)
		}
	}
	return expr.String(), !containsAny(expr.String(), "{,", "+?", "}?")
}

// bracketEnd finds the "]" that closes the bracket expression at start, or -1.
func bracketEnd(text string, start int) int {
	i := start + 1
	if strings.HasPrefix(text[i:], "^") {
		i++
	}
	for first := true; i < len(text); i, first = i+1, false {
		switch {
		case text[i] == ']' && !first:
			return i
		case text[i] == '[' && i+1 < len(text) && among(text[i+1], ":.="):
			end := strings.Index(text[i+2:], text[i+1:i+2]+"]")
			if end < 0 {
				return -1
			}
			i += end + 3
		}
	}
	return -1
}
