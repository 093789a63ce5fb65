package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

func (c *call) xargs() {
	command := c.operands
	if len(command) == 0 {
		command = []string{"echo"}
	}
	input := c.stdin
	if file, ok := c.last("-a"); ok {
		input = c.contentOf(file)
	} else {
		c.stdin, c.piped, c.consumes = "", false, true
	}
	marker, replaces := c.marker()
	items := c.items(input, replaces)
	c.prints = ""
	if replaces {
		for _, item := range items {
			c.prints = bounded(c.prints + c.spawn(substituted(command, marker, single(item))))
		}
		return
	}
	size := max(len(items), 1)
	if n, ok := c.last("-n"); ok {
		size, _ = strconv.Atoi(n)
	}
	if size < 1 || len(items) > 1 && c.has("-L", "-l", "-s") {
		// Which words end up together is not followed, so each is also judged alone.
		c.spawn(slices.Concat(command, items))
		size = 1
	}
	if len(items) == 0 {
		c.prints = c.spawn(command)
	}
	for batch := range slices.Chunk(items, size) {
		if size == 1 && c.has("-n") {
			batch = []string{single(batch[0])}
		}
		c.prints = bounded(c.prints + c.spawn(slices.Concat(command, batch)))
	}
}

// marker is the text that xargs replaces with each line, if it does so.
func (c *call) marker() (string, bool) {
	for _, o := range slices.Backward(c.options) {
		if oneOf(o.name, "-L", "-l", "--max-lines") || slices.Contains(o.names, "-n") && o.value != "1" {
			break // the later flag wins
		}
		if oneOf(o.name, "-I", "-J", "-i", "--replace") {
			if !known(o.value) {
				c.hazard(Unreadable)
			}
			return cmp.Or(o.value, "{}"), true
		}
	}
	return "", false
}

// items splits input into the words that xargs passes on.
func (c *call) items(input string, byLine bool) []string {
	delimiter, delimited := c.last("-d")
	switch {
	case delimited && !oneOf(delimiter, `\n`, `\0`, "\n"), wild(input):
	case c.listsMembers(input):
		return lines(input)
	case strings.ContainsAny(input, `'"\`), c.has("-0", "-E"), strings.Count(input, "\n")+strings.Count(input, " ") > maxWords:
	case delimited:
		return lines(input)
	case byLine:
		var items []string
		for _, line := range lines(input) {
			items = append(items, strings.TrimLeft(line, " \t"))
		}
		return items
	default:
		return strings.FieldsFunc(input, func(r rune) bool { return strings.ContainsRune(defaultIFS, r) })
	}
	return []string{blur(input) + several}
}

// parallel follows GNU parallel, which hands a template to a shell once for each item.
func (c *call) parallel() {
	template, items := c.operands, []string{anything}
	if at := slices.IndexFunc(c.operands, func(word string) bool { return strings.HasPrefix(word, ":::") }); at >= 0 {
		template = c.operands[:at]
		if rest := c.operands[at+1:]; c.operands[at] == ":::" && !slices.ContainsFunc(rest, func(word string) bool { return strings.HasPrefix(word, ":::") }) {
			items = rest
		} else {
			c.hazard(Unreadable)
		}
	} else if !wild(c.stdin) && !c.has("-a") {
		items, c.consumes = lines(c.stdin), true
	}
	code := strings.Join(template, " ")
	for _, item := range items {
		if code == "" {
			c.child(nil).eval(item) // each item is a command
			continue
		}
		// The item is quoted, so it stands for one word wherever the marker is unquoted.
		words := c.templated([]string{"{}", "{.}", "{/}", "{//}", "{/.}"}, single(item))
		inner := c.child(nil)
		for i, word := range words {
			inner.put("_item"+strconv.Itoa(i), variable{values: []string{word}})
		}
		filled := strings.NewReplacer("{}", `"${_item0}"`, "{1}", `"${_item0}"`, "{.}", `"${_item1}"`, "{/}", `"${_item2}"`, "{//}", `"${_item3}"`, "{/.}", `"${_item4}"`).Replace(code)
		if filled == code {
			filled += ` "${_item0}"`
		} else if strings.ContainsAny(code, `'"`) {
			c.hazard(Unreadable)
		}
		if strings.Contains(strings.ReplaceAll(filled, "${", ""), "{") || strings.Contains(code, "_item") {
			c.hazard(Unreadable) // another kind of marker, which may be Perl
		}
		inner.eval(filled)
	}
}

// templated fills in the markers that parallel and fd share. With none, the item comes last.
func (c *call) templated(words []string, item string) []string {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	filled := substituted(words, "{}", item)
	for _, m := range []struct {
		marker string
		change func(string) string
	}{{"{.}", stem}, {"{/}", path.Base}, {"{//}", path.Dir}, {"{/.}", func(name string) string { return stem(path.Base(name)) }}} {
		filled = substituted(filled, m.marker, c.transform([]string{item}, m.change)[0])
	}
	if slices.Equal(filled, words) {
		return append(filled, item)
	}
	return filled
}
