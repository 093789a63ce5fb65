package shell

import (
	"slices"
	"strings"
)

// sed reads the script for the commands that reach outside the input: r, w and e.
func (c *call) sed() {
	script, files := strings.Join(c.values("-e"), "\n"), c.operands
	if !c.marked("supplies") && len(files) > 0 {
		if files[0] == "" && len(files) > 1 && c.has("-i") {
			files = files[1:] // BSD's way to ask for no backup
		}
		script, files = files[0], files[1:]
	}
	s := sedScript{call: c, text: sample(script)}
	if !known(s.text) || !s.commands() {
		s.edits = true
		c.hazard(Unreadable)
	}
	// Any flag but these may change what is printed.
	plain := !slices.ContainsFunc(c.args, func(word string) bool { return word != script && !oneOf(word, "-e", "-E", "-r", "-n") })
	if c.consumes = len(files) == 0; c.consumes && plain && c.spendOn(script) {
		if !s.edits && c.listsNames(c.stdin) {
			c.prints = c.stdin
		} else if change := substitution(script); change != nil && !slices.Contains(c.args, "-n") {
			c.eachLine(change)
		}
	}
	suffix, _ := c.last("-i")
	for _, name := range files {
		if c.input(name); suffix != "" {
			c.access(Write, name+suffix, nil)
		}
	}
	if strings.ContainsAny(suffix, "*/") {
		c.hazard(Unreadable) // the backup may be anywhere
	}
}

// sedScript is what is left to read of a script.
type sedScript struct {
	*call
	text  string
	edits bool // it does more than choose lines
}

// commands reports whether the whole script was understood.
func (s *sedScript) commands() bool {
	for s.skip(" \t\n;"); s.text != ""; s.skip(" \t\n;") {
		if !s.address() {
			return false
		}
		if s.skip(" \t"); strings.HasPrefix(s.text, ",") {
			if s.skip(", \t"); !s.address() {
				return false
			}
		}
		if s.skip(" \t!"); s.text == "" || !s.command() {
			return false
		}
	}
	return true
}

func (s *sedScript) skip(chars string) { s.text = strings.TrimLeft(s.text, chars) }

// until takes the text before the first of these characters.
func (s *sedScript) until(chars string) string {
	end := strings.IndexAny(s.text, chars)
	if end < 0 {
		end = len(s.text)
	}
	taken := s.text[:end]
	s.text = s.text[end:]
	return taken
}

func (s *sedScript) address() bool {
	rest, escaped := strings.CutPrefix(s.text, `\`)
	if rest == "" || !escaped && rest[0] != '/' {
		s.skip("0123456789$~+")
		return true
	}
	s.text = rest[1:]
	ok := s.delimited(rest[0], true)
	s.skip("IM")
	return ok
}

// delimited passes over text up to and including an unescaped delimiter.
func (s *sedScript) delimited(delimiter byte, isPattern bool) bool {
	for i := 0; i < len(s.text); i++ {
		switch s.text[i] {
		case delimiter:
			s.text = s.text[i+1:]
			return true
		case '\\':
			i++
		case '[':
			if !isPattern {
				continue
			}
			if i = bracketEnd(s.text, i); i < 0 {
				return false
			}
		}
	}
	return false
}

func (s *sedScript) command() bool {
	letter := s.text[0]
	s.text = s.text[1:]
	s.edits = s.edits || !among(letter, "dpqQ{}")
	switch letter {
	case '#':
		s.until("\n")
	case 'a', 'i', 'c':
		// The text goes on for as long as its lines end in a backslash.
		for line := s.until("\n"); s.text != "" && (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1; line = s.until("\n") {
			s.text = s.text[1:]
		}
	case ':', 'b', 't', 'T':
		s.skip(" \t")
		s.until("\n; \t}")
	case 'r', 'R':
		s.access(Read, strings.TrimLeft(s.until("\n"), " \t"), nil)
	case 'w', 'W':
		s.download(strings.TrimLeft(s.until("\n"), " \t"))
	case 's', 'y':
		if s.text == "" {
			return false
		}
		delimiter := s.text[0]
		if s.text = s.text[1:]; !s.delimited(delimiter, letter == 's') || !s.delimited(delimiter, false) {
			return false
		}
		s.skip("gpiImM0123456789") // a flag e or w is then read as the command of that name
	case 'q', 'Q', 'l', 'L':
		s.skip(" 0123456789")
	default:
		return among(letter, "{}=dDgGhHnNpPxzF")
	}
	return true
}
