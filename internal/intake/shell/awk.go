package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// awk reads the program for what reaches outside the input: system, pipes,
// getline from a file, and output to one.
func (c *call) awk() {
	source, files := strings.Join(c.values("-e"), "\n"), c.operands
	if !c.marked("supplies") && len(files) > 0 {
		source, files = files[0], files[1:]
	}
	tokens, ok := awkTokens(sample(source))
	if !ok || !known(sample(source)) || !c.awkEffects(tokens) {
		c.hazard(Unreadable)
	}
	inPlace := slices.Contains(c.values("-i"), "inplace")
	if len(c.values("-i")) > 0 && (!inPlace || len(c.values("-i")) > 1) {
		c.hazard(Unreadable)
	}
	c.consumes = len(files) == 0
	if separator, _ := c.last("-F"); c.consumes && !c.has("-v", "-f") {
		if gap, name := c.tagged(c.stdin); gap != "" && separator == "" && oneOf(strings.Join(tokens, ""), "{print$2}", "{print$NF}") {
			c.prints = name + "\n"
		} else if c.listsNames(c.stdin) && choosesLines(tokens) {
			c.prints = c.stdin
		} else if strings.Join(tokens, "") == "{print$1}" {
			c.prints = c.firstField(c.stdin, cmp.Or(separator, " "))
		}
	}
	for _, name := range files {
		if before, _, assigns := strings.Cut(name, "="); assigns && !strings.ContainsFunc(before, func(r rune) bool { return !isWordRune(r) }) {
			continue
		}
		if c.input(name); inPlace {
			c.access(Write, name, nil)
		}
	}
}

// choosesLines reports whether a program is only a test of each line's number or text.
func choosesLines(tokens []string) bool {
	return len(tokens) > 0 && !slices.ContainsFunc(tokens, func(token string) bool {
		return !numeric(token) && !oneOf(token, "NR", "FNR", "/regexp/", "<", ">", "<=", ">=", "=", "!", "%", "&&", "||", ",", "(", ")")
	})
}

// awkTokens splits a program. A string keeps its quotes, and a regexp becomes "/".
func awkTokens(source string) (tokens []string, ok bool) {
	for i := 0; i < len(source); {
		end := i + 1
		switch ch := source[i]; {
		case ch == ' ' || ch == '\t':
			i++
			continue
		case ch == '\\' && strings.HasPrefix(source[i:], "\\\n"):
			i += 2
			continue
		case ch == '#':
			for i < len(source) && source[i] != '\n' {
				i++
			}
			continue
		case ch == '"':
			end = awkLiteralEnd(source, i)
		case ch == '/' && startsRegexp(tokens):
			if end = awkLiteralEnd(source, i); end < 0 {
				return nil, false
			}
			tokens, i = append(tokens, "/regexp/"), end
			continue
		case isWordRune(rune(ch)):
			for end < len(source) && isWordRune(rune(source[end])) {
				end++
			}
		case end < len(source) && oneOf(source[i:end+1], "||", "&&", ">>", ">=", "<=", "++", "--"):
			end++
		}
		if end < 0 {
			return nil, false
		}
		tokens, i = append(tokens, source[i:end]), end
	}
	return tokens, true
}

// startsRegexp reports whether a slash after these tokens is no division.
func startsRegexp(tokens []string) bool {
	if len(tokens) == 0 {
		return true
	}
	last := tokens[len(tokens)-1]
	if last == ")" {
		// After the condition of an if or a loop, a statement begins.
		depth := 0
		for i := len(tokens) - 1; i > 0 && i > len(tokens)-maxPattern; i-- {
			if depth += nesting(tokens[i]); depth == 0 {
				return oneOf(tokens[i-1], "if", "while", "for")
			}
		}
	}
	return oneOf(last, "print", "printf", "return", "else", "do", "case", "in") ||
		!isWordRune(rune(last[0])) && last[0] != '"' && !oneOf(last, ")", "]", "++", "--", ".", "/regexp/")
}

func nesting(token string) int {
	switch token {
	case "(", "[":
		return 1
	case ")", "]":
		return -1
	}
	return 0
}

func awkLiteralEnd(source string, start int) int {
	for i := start + 1; i < len(source) && source[i] != '\n'; i++ {
		switch {
		case source[i] == source[start]:
			return i + 1
		case source[i] == '\\':
			i++
		case source[i] == '[' && source[start] == '/':
			// Implementations differ on whether a slash in brackets ends the regexp.
			end := bracketEnd(source, i)
			if end < 0 || strings.Contains(source[i:end], "/") && (len(source) > maxPattern || reachesOut(source[i:])) {
				return -1
			}
			i = end
		}
	}
	return -1
}

func reachesOut(source string) bool {
	return strings.ContainsAny(source, "|<>@") || containsAny(source, "system", "ARGV")
}

// awkEffects reports whether every command and file that the program uses is a plain string.
func (c *call) awkEffects(tokens []string) bool {
	at := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ";"
		}
		return tokens[i]
	}
	// literal is a string that is a whole expression, and so joins nothing.
	literal := func(i int) (string, bool) {
		text, err := strconv.Unquote(at(i))
		return text, err == nil && at(i)[0] == '"' && known(text) &&
			oneOf(at(i-1), ";", "\n", "{", "(", "[", "|", "<", ">", ">>") && oneOf(at(i+1), ";", "\n", "}", ")", "]", "|")
	}
	understood := true
	printing, reading, depth := false, false, 0
	for i, token := range tokens {
		text, ok := "", true
		depth += nesting(token)
		switch {
		case oneOf(token, "print", "printf"):
			printing, depth = true, 0
		case token == "getline":
			reading = true
		case oneOf(token, ";", "}") || token == "\n" && !oneOf(at(i-1), ",", "&&", "||", "?", ":", "\n"):
			printing, reading = false, false
		case token == "system":
			text, ok = literal(i + 2)
			c.child(nil).eval(text)
		case token == "|" && at(i+1) == "getline":
			text, ok = literal(i - 1)
			c.child(nil).eval(text)
		case token == "|":
			text, ok = literal(i + 1)
			inner := c.child(nil)
			inner.stdin = anything
			inner.eval(text)
		case oneOf(token, ">", ">>") && printing && depth == 0:
			text, ok = literal(i + 1)
			ok = ok && !strings.HasPrefix(text, "/inet")
			c.download(text)
		case token == "<" && reading:
			text, ok = literal(i + 1)
			ok = ok && !strings.HasPrefix(text, "/inet")
			c.input(text)
		case token == "ENVIRON":
			if text, ok = literal(i + 2); !ok {
				text, ok = "-", true
			}
			c.printsVariable(text)
		case oneOf(token, "@", "ARGV", "SYMTAB"):
			ok = false // it can load code, or choose other files to read
		}
		understood = understood && ok
	}
	return understood
}
