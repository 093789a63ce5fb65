package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file follows what filters make of text that is known, such as a file's name in a loop.

// eachLine prints the changed lines of the input, if that is known and is the same in any locale.
func (c *call) eachLine(change func(string) string) {
	if !printable(strings.ReplaceAll(c.stdin, "\n", "")) || !strings.HasSuffix(c.stdin, "\n") || len(c.stdin) > maxPattern || !c.spend(len(c.stdin)) {
		return
	}
	c.prints = ""
	for _, line := range lines(c.stdin) {
		c.prints = bounded(c.prints + change(line) + "\n")
	}
}

func printable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func (c *call) rev() {
	if len(c.args) == 0 {
		c.eachLine(func(line string) string {
			letters := []byte(line)
			slices.Reverse(letters)
			return string(letters)
		})
	}
}

// substitution is the change that a script of one s/old/new/ makes, or nil. It takes
// only patterns that every dialect reads alike, and replacements that are plain text.
func substitution(script string) func(string) string {
	if len(script) < 4 || len(script) > maxPattern || script[0] != 's' || !among(script[1], "/|#:,@") || !printable(script) {
		return nil
	}
	parts := strings.Split(script[2:], script[1:2])
	if len(parts) != 3 || !oneOf(parts[2], "", "g") || strings.ContainsAny(parts[1], `\&`) {
		return nil
	}
	body := strings.TrimSuffix(strings.TrimPrefix(parts[0], "^"), "$")
	rest := strings.NewReplacer(`\.`, "x", "[^", "[").Replace(body)
	if parts[0] == "" || strings.ContainsAny(rest, `\^$(){}|+?`) || strings.HasPrefix(body, "*") || containsAny(rest, "[[", "[]", "[:", "[.", "[=") ||
		strings.Contains(body, "[") && strings.ContainsAny(strings.ReplaceAll(body, "0-9", ""), `\-`) {
		return nil
	}
	re, err := regexp.Compile(parts[0])
	if err != nil || parts[2] == "g" && re.MatchString("") {
		return nil
	}
	re.Longest()
	return func(line string) string { return replace(re, line, parts[1], parts[2] == "g") }
}

// translation is the change that tr makes, or nil. It takes the cases of letters, and characters that stand for themselves.
func translation(from, to string) func(string) string {
	switch pair := from + " " + to; {
	case oneOf(pair, "A-Z a-z", "[A-Z] [a-z]", "[:upper:] [:lower:]"):
		return strings.ToLower
	case oneOf(pair, "a-z A-Z", "[a-z] [A-Z]", "[:lower:] [:upper:]"):
		return strings.ToUpper
	case len(from) == 1 && len(to) == 1 && printable(pair) && !strings.Contains(pair, `\`):
		return func(text string) string { return strings.ReplaceAll(text, from, to) }
	}
	return nil
}

// tr leaves a list of paths as it is when it only changes what separates them.
func (c *call) tr() {
	if c.consumes = true; len(c.args) != 2 {
		return
	}
	from, to := c.args[0], c.args[1]
	if oneOf(from, `\n`, `\0`) && oneOf(to, `\n`, `\0`) && c.listsMembers(c.stdin) ||
		from == "-d" && oneOf(to, " ", `\n`, "[:space:]") && c.stdin == digits+"\n" {
		c.prints = c.stdin
	} else if change := translation(from, to); change != nil {
		c.eachLine(change)
	}
}

// cut follows one field, or all from one on.
func (c *call) cut() {
	delimiter, given := c.last("-d")
	if !given {
		delimiter = "\t"
	}
	fields := c.values("-f")
	if len(c.operands) > 0 || len(fields) != 1 || len(delimiter) != 1 || len(c.options) != 1+len(c.values("-d")) {
		return
	}
	first, onward := strings.CutSuffix(fields[0], "-")
	n, err := strconv.Atoi(first)
	if err != nil || n < 1 {
		return
	}
	if gap, name := c.tagged(c.stdin); fields[0] == "1" {
		c.prints = c.firstField(c.stdin, delimiter)
	} else if n == 2 && gap == delimiter {
		c.prints = name + "\n"
	}
	c.eachLine(func(line string) string {
		parts := strings.Split(line, delimiter)
		if len(parts) == 1 {
			return line
		}
		if parts = parts[min(n-1, len(parts)):]; !onward {
			parts = parts[:min(1, len(parts))]
		}
		return strings.Join(parts, delimiter)
	})
}

// firstField knows the number or name at the start of each line.
func (a *analysis) firstField(stream, delimiter string) string {
	gap, _ := a.tagged(stream)
	for _, field := range []string{digits, label} {
		if oneOf(stream, field+"\n", field+delimiter+anything+"\n") || gap != "" && gap[:1] == delimiter && strings.HasPrefix(stream, field) {
			return field + "\n"
		}
	}
	return anything
}

// tagged splits lines that give a size, a time or a digest, then a gap, and then a path of a set.
func (a *analysis) tagged(stream string) (gap, name string) {
	end := len(stream) - holeSize - 1
	if end <= holeSize || !oneOf(stream[:holeSize], digits, label) || !strings.HasSuffix(stream, "\n") {
		return "", ""
	}
	if gap, name = stream[holeSize:end], stream[end:len(stream)-1]; !oneOf(gap, " ", "  ", "\t") || a.setOf(name) == nil {
		return "", ""
	}
	return gap, name
}

// digest follows md5sum and its kin.
func (c *call) digest() {
	if len(c.args) > len(c.operands) || slices.ContainsFunc(c.operands, mayBeOption) {
		return // its flags change the text
	}
	if c.prints = nameAndSpace; len(c.operands) == 1 && c.setOf(c.operands[0]) != nil {
		c.prints = label + "  " + c.operands[0] + "\n"
	}
}
