package shell

import (
	"slices"
	"strings"
)

// option is a flag that was given.
type option struct {
	*flag
	name  string // in full, even if it was abbreviated
	value string
}

// parser reads arguments as getopt_long does. A flag that the table lacks is
// taken for a switch, so that its value, if any, is judged as an operand.
type parser struct {
	flags       map[string]*flag
	front       bool // flags come only before the first operand
	words       bool // -name is one flag, the same as --name
	abbreviates bool

	args     []string
	options  []option
	operands []string
	dashes   int // how many operands came before "--", or -1

	abbreviated bool
	unlisted    bool // the last word before the operands was a flag that the table lacks
	doubtful    bool // an unknown word stood where a flag could
}

func (p *parser) parse(args []string) {
	p.args, p.dashes = args, -1
	for len(p.args) > 0 {
		word := p.next()
		switch {
		case word == "--":
			p.dashes = len(p.operands)
			p.finish()
		case len(word) < 2 || word[0] != '-':
			p.doubtful = p.doubtful || mayBeOption(word)
			if p.operands = append(p.operands, word); p.front {
				p.finish()
			}
		case p.words || word[1] == '-' || p.flags[word] != nil && len(word) > 2:
			p.long(word)
		default:
			p.short(word)
		}
	}
}

func (p *parser) next() string {
	word := p.args[0]
	p.args = p.args[1:]
	return word
}

func (p *parser) finish() { p.operands, p.args = append(p.operands, p.args...), nil }

func (p *parser) long(word string) {
	name, value, attached := strings.Cut(word, "=")
	if p.words && p.flags[name] == nil {
		if f := p.flags[word[:2]]; f != nil && len(f.roles) > 0 && strings.IndexAny(word[2:], "/.") == 0 {
			p.take(word[:2], word[2:], true) // as in -B/dir
			return
		}
		name = "-" + strings.TrimLeft(name, "-")
	}
	p.doubtful = p.doubtful || wild(name) || strings.Contains(value, several)
	names := p.complete(name)
	if p.unlisted = len(names) == 0 && !attached; len(names) == 0 {
		p.negate(name)
		return
	}
	// An ambiguous abbreviation counts as each flag that it may be.
	rest := p.args
	for _, name := range names {
		p.args = rest
		p.take(name, value, attached)
	}
}

func (p *parser) complete(name string) []string {
	if p.flags[name] != nil {
		return []string{name}
	}
	if !p.abbreviates || !strings.HasPrefix(name, "--") || len(name) < 3 {
		return nil
	}
	var names []string
	for full := range p.flags {
		if strings.HasPrefix(full, name) {
			names, p.abbreviated = append(names, full), true
		}
	}
	slices.Sort(names)
	return names
}

// negate follows --no-name, but only where forgetting --name is the careful reading.
func (p *parser) negate(name string) {
	if rest, ok := strings.CutPrefix(name, "--no-"); ok {
		for _, full := range p.complete("--" + rest) {
			p.options = slices.DeleteFunc(p.options, func(o option) bool {
				return o.flag == p.flags[full] && len(o.roles)+len(o.hazards) == 0 && (len(o.marks) == 0 || o.marked("dry"))
			})
		}
	}
}

func (p *parser) short(word string) {
	for i := 1; i < len(word); i++ {
		name := "-" + word[i:i+1]
		f := p.flags[name]
		p.unlisted = f == nil
		switch {
		case word[i] == 0:
			p.doubtful = p.doubtful || !numeric(word[i:])
			return
		case f == nil:
		case len(f.roles) == 0:
			p.take(name, "", false)
		default:
			p.take(name, word[i+1:], i+1 < len(word))
			return
		}
	}
}

func (p *parser) take(name, value string, attached bool) {
	f := p.flags[name]
	if len(f.roles) > 0 && !attached && !f.marked("attached") && len(p.args) > 0 {
		value = p.next()
	}
	if f.marked("pair") && len(p.args) > 0 {
		value = p.next()
	}
	p.doubtful = p.doubtful || strings.Contains(value, several)
	// --dry-run=false is no dry run.
	if len(f.roles) > 0 || len(f.hazards) > 0 || !oneOf(strings.ToLower(value), "false", "0", "f", "none") {
		p.options = append(p.options, option{f, name, value})
	}
	if f.marked("last") {
		p.finish()
	}
}
