package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// call is one run of a program, read with the help of its entry in the table.
type call struct {
	shell
	name string
	args []string

	program  *program
	options  []option
	operands []string
	dashes   int // how many operands came before "--", or -1

	prints   string
	consumes bool // it may read part of its input
	sending  bool // an option makes its requests carry local data
}

// follow judges a program's arguments. Where an abbreviation of a listed flag
// could also be a flag that the table lacks, both readings are judged.
func (c *call) follow(p *program, args []string) {
	if onlyAsks(args) && !strings.Contains(p.Syntax, "raw") {
		return
	}
	other := *c
	if c.read(p, args, nil, true) {
		other.read(p, args, nil, false)
	}
}

// onlyAsks reports whether arguments ask a program about itself, and for nothing else.
func onlyAsks(args []string) bool { return len(args) == 1 && oneOf(args[0], "--help", "--version") }

// read follows a program or a subcommand, and reports whether it met an abbreviation.
func (c *call) read(p *program, args []string, outer map[string]*flag, abbreviates bool) (abbreviated bool) {
	if !c.descend() || !c.spend(len(args)*(1+len(c.options)/bytesPerStep)+len(outer)) {
		return false
	}
	parsed := parser{flags: p.flags, abbreviates: abbreviates}
	if len(outer) > 0 {
		parsed.flags = maps.Clone(outer)
		maps.Copy(parsed.flags, p.flags)
	}
	parsed.front = strings.Contains(p.Syntax, "front") || len(p.commands) > 0
	parsed.words = strings.Contains(p.Syntax, "words") || c.program != nil && strings.Contains(c.program.Syntax, "words") && len(outer) > 0
	if strings.Contains(p.Syntax, "raw") {
		parsed.operands = args
	} else {
		parsed.parse(args)
	}
	beforeDashes := parsed.operands
	if parsed.dashes >= 0 {
		beforeDashes = beforeDashes[:parsed.dashes]
	}
	if (p.risky || len(outer) > 0 && c.program.risky) && (parsed.doubtful || !parsed.front && slices.ContainsFunc(beforeDashes, c.becomesOption)) {
		c.hazard(Unreadable)
	}
	c.program, c.options, c.operands, c.dashes = p, slices.Concat(c.options, parsed.options), parsed.operands, parsed.dashes
	if len(p.commands) > 0 && len(c.operands) > 0 {
		return c.subcommand(&parsed) || parsed.abbreviated
	}
	c.perform()
	return parsed.abbreviated
}

func (c *call) subcommand(parsed *parser) (abbreviated bool) {
	p, word := c.program, c.operands[0]
	outer := parsed.flags
	if strings.Contains(p.Syntax, "front") {
		// Its flags do not reach past the subcommand, so they take effect now.
		c.applyOptions()
		c.options, outer = nil, nil
	}
	if parsed.unlisted && len(c.operands) > 1 && (p.commands[c.operands[1]] != nil || p.commands["*"] != nil && !strings.HasPrefix(c.operands[1], "-")) {
		// The word may be the value of a flag that the table lacks.
		other := *c
		other.read(p, c.operands[1:], outer, parsed.abbreviates)
	}
	if !known(word) {
		c.hazard(Unreadable)
	}
	// A build tool may hand --help on to a script, which need not know it.
	if sub := cmp.Or(p.commands[word], p.commands["*"]); sub != nil && slices.Equal(c.operands[1:], []string{"--help"}) &&
		!p.does.marked("builds") && !sub.does.marked("builds") {
		c.applyOptions()
		return false
	}
	if sub := p.commands[word]; sub != nil && word != "*" {
		return c.read(sub, c.operands[1:], outer, parsed.abbreviates)
	}
	if sub := p.commands["+"]; sub != nil && strings.HasPrefix(word, "+") {
		return c.read(sub, c.operands[1:], outer, parsed.abbreviates)
	}
	if sub := p.commands["*"]; sub != nil {
		return c.read(sub, c.operands, outer, parsed.abbreviates)
	}
	c.hazard(UnknownProgram)
	for _, operand := range c.operands[1:] {
		c.mention(operand)
	}
	return false
}

// perform records what the program does, now that its arguments are sorted.
func (c *call) perform() {
	p := c.program
	c.applyOptions()
	c.apply(p.does, "")
	if len(c.operands) == 0 && p.Default != "" && !c.marked("last") && !c.marked("supplies") && !c.marked("dry") {
		c.operands = []string{p.Default}
	}
	c.prints = c.output()
	c.applyOperands()
	if p.Contacts != "" && !slices.ContainsFunc(c.options, func(o option) bool { return slices.Contains(o.roles, "registry") }) {
		c.contact(p.Contacts, c.sends())
	}
	if c.marked("builds") {
		c.runs(".")
	}
	if c.marked("changes") {
		c.reach(Write, ".", nil)
	}
	if c.marked("commits") {
		c.reach(Write, c.repository().top, nil)
	}
	if p.Handler != "" {
		handlers[p.Handler](c)
	}
	if c.marked("changes") || len(c.command.Runs) > 0 {
		c.guessFlags()
	}
}

// applyOptions takes changes of directory first, since most programs do. A path
// in another flag is judged from both places.
func (c *call) applyOptions() {
	start := *c
	for _, o := range c.options {
		if slices.Contains(o.roles, "chdir") {
			c.chdir(o.value)
		}
	}
	for _, o := range c.options {
		if !c.spend(1 + len(c.options)/bytesPerStep) {
			return
		}
		if o.marked("attached") && o.value == "" {
			c.apply(effect{hazards: o.hazards}, "")
			continue
		}
		if c.apply(o.effect, o.value); start.dir != c.dir && slices.Contains(o.roles, "write") {
			start.apply(o.effect, o.value)
		}
	}
}

func (c *call) applyOperands() {
	places, repeated := c.program.operands, c.program.repeated
	if c.marked("supplies") && len(places) > 0 && repeated != 0 {
		places, repeated = places[1:], max(repeated-1, -1)
	}
	if len(c.operands) == 0 {
		c.consumes = slices.ContainsFunc(places, func(e effect) bool { return slices.Contains(e.roles, "read") })
	}
	for i, operand := range c.operands {
		at := i
		if repeated >= 0 && i > repeated {
			at = max(repeated, len(places)-(len(c.operands)-i))
		}
		if at >= len(places) || !c.spend(1+len(c.options)/bytesPerStep) {
			return
		}
		if slices.Contains(places[at].roles, "command") {
			c.prints, c.consumes = c.spawn(c.operands[i:]), true
			return
		}
		c.apply(places[at], operand)
		// A word that may be several can also fill the places after its own.
		if plural(operand) && at+1 < len(places) && !slices.Contains(places[at+1].roles, "command") {
			c.apply(places[at+1], operand)
		}
	}
}

func (c *call) apply(e effect, value string) {
	for _, kind := range e.hazards {
		if !c.marked("dry") || kind == Unreadable || kind == Privilege {
			c.hazard(kind)
		}
	}
	for _, name := range e.roles {
		roles[name](c, value)
	}
}

func (c *call) marked(mark string) bool {
	return c.program.does.marked(mark) || slices.ContainsFunc(c.options, func(o option) bool { return o.marked(mark) })
}

// values lists what was given to a flag, under any of its names in the table.
func (c *call) values(name string) []string {
	var values []string
	for _, o := range c.options {
		if slices.Contains(o.names, name) {
			values = append(values, o.value)
		}
	}
	return values
}

// has reports whether any of these flags was given.
func (c *call) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return len(c.values(name)) > 0 })
}

// last returns the final value of a flag, which is the one that counts.
func (c *call) last(name string) (value string, ok bool) {
	values := c.values(name)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

// tree is how far below an operand the program goes.
func (c *call) tree() *Tree {
	if !c.marked("recursive") {
		return nil
	}
	return &Tree{Follow: c.marked("follow")}
}

// output is what the table says the program prints.
func (c *call) output() string {
	if c.marked("alters") {
		return anything
	}
	switch c.program.Prints {
	case "nothing":
		return ""
	case "number":
		if len(c.operands) == 0 || len(c.program.operands) == 0 {
			return digits + "\n"
		}
		return numberAndSpace
	case "name":
		return label + "\n"
	case "lines":
		if len(c.operands) == 0 && c.listsNames(c.stdin) {
			return c.stdin
		}
	}
	return anything
}
