package shell

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// This file follows programs whose output often becomes part of another command.

func (c *call) echo() {
	words, end := c.args, "\n"
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		if strings.Contains(words[0], "n") {
			end = ""
		}
		words = words[1:]
	}
	// Whether escapes count depends on the shell.
	if c.prints = strings.Join(words, " ") + end; strings.Contains(c.prints, `\`) {
		c.prints = blur(words...)
	}
	if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return c.setOf(word) == nil }) {
		c.prints = strings.Join(words, "\n") + end
	}
}

// format follows printf for %s, %d and the usual escapes.
func (a *analysis) format(args []string) string {
	if len(args) == 0 || !known(args[0]) {
		return blur(args...)
	}
	layout, values := args[0], args[1:]
	var out strings.Builder
	for first := true; first || len(values) > 0 && len(values) < len(args)-1; first = false {
		if !a.spendOn(layout) || out.Len() > maxCommand {
			return blur(args...)
		}
		for i := 0; i < len(layout); i++ {
			if layout[i] != '%' && layout[i] != '\\' {
				out.WriteByte(layout[i])
				continue
			}
			code := layout[i:min(i+2, len(layout))]
			i++
			value := ""
			if oneOf(code, "%s", "%d") && len(values) > 0 {
				value, values = values[0], values[1:]
			}
			text, ok := map[string]string{`\n`: "\n", `\t`: "\t", `\\`: `\`, "%%": "%", "%s": value, "%d": digits}[code]
			if !ok {
				return blur(args...)
			}
			out.WriteString(text)
		}
	}
	return bounded(out.String())
}

func (c *call) cat() {
	if len(c.args) > len(c.operands) {
		return // its flags change the text
	}
	c.prints = ""
	for _, name := range c.operands {
		c.prints = bounded(c.prints + c.contentOf(name))
		c.spendOn(c.prints)
	}
}

func (c *call) tee() {
	c.prints, c.consumes = c.stdin, true
	for _, name := range c.operands {
		c.reach(Write, name, nil)
		c.store(name, c.stdin, c.has("-a"))
	}
}

func (c *call) printDir() {
	if c.prints = c.pwd + "\n"; c.has("-P") || !c.command.Builtin {
		c.prints = c.dir + "\n"
	}
}

// pathPart follows basename and dirname.
func (c *call) pathPart() {
	if len(c.args) > len(c.operands)+max(0, c.dashes+1) || len(c.operands) == 0 || len(c.operands) > 2 {
		return
	}
	suffix := strings.Join(c.operands[1:], "")
	if !known(suffix) || c.name == "dirname" && suffix != "" {
		return
	}
	name := c.name
	c.prints = c.transform(c.operands[:1], func(word string) string {
		if word = cmp.Or(strings.TrimRight(word, "/"), word); name == "dirname" {
			dir, _ := path.Split(word)
			return cmp.Or(strings.TrimRight(dir, "/"), dir[:min(1, len(dir))], ".")
		}
		_, base := path.Split(word)
		return cmp.Or(strings.TrimSuffix(base, suffix), base, word)
	})[0] + "\n"
}

// realpath follows realpath and readlink -f.
func (c *call) realpath() {
	if len(c.operands) != 1 || c.marked("alters") || c.name != "realpath" && !c.has("-f") {
		return
	}
	// It prints nothing if a directory on the way is missing.
	if found, ok := c.resolve(c.operands[0], true); ok && len(found) == 1 && c.exists(found[0].Real) {
		c.prints = found[0].Real + "\n"
	}
}

// mktemp makes up a name. No other file has it, so which one does not matter.
func (c *call) mktemp() {
	template := "tmp.XXXXXXXXXX"
	if len(c.operands) > 0 {
		template = c.operands[0]
	}
	dir, _ := c.last("-p")
	if long, ok := c.last("--tmpdir"); ok {
		dir = long
	}
	if len(c.operands) == 0 || c.has("-p", "--tmpdir", "-t") {
		if dir == "" && c.value("TMPDIR") != inherited {
			dir = c.value("TMPDIR")
		}
		template = cmp.Or(dir, "/tmp") + "/" + template
	}
	suffix, _ := c.last("--suffix")
	c.temporaries++
	name := strings.Replace(template, "XXX", fmt.Sprintf("XX%d", c.temporaries), 1) + suffix
	if c.concurrent {
		name = template + suffix // a loop must meet the same name again to settle
	}
	found := c.reach(Write, name, nil)
	if len(found) != 1 || name == template+suffix && !strings.Contains(name, "XXX") {
		return
	}
	// If it fails it prints nothing, and "$dir/x" is then /x.
	parent, _ := c.resolve(path.Dir(found[0].Real), true)
	if len(parent) == 1 {
		if may, must := c.isDir(parent[0]); must || may && !c.blind() {
			file := c.create(found[0].Real)
			file.dir, file.certain, c.prints = c.has("-d"), !c.has("-u"), name+"\n"
		}
	}
}

// date keeps the literal text of a format, and leaves a hole for each field.
func (c *call) date() {
	if len(c.operands) == 0 {
		return
	}
	layout, ok := strings.CutPrefix(c.operands[0], "+")
	if !ok {
		c.hazard(System) // it sets the clock
	}
	if !ok || !known(layout) {
		return
	}
	var out strings.Builder
	for {
		text, rest, found := strings.Cut(layout, "%")
		out.WriteString(text)
		if rest = strings.TrimLeft(rest, "-0123456789:"); !found || rest == "" {
			c.prints = out.String() + "\n"
			return
		}
		switch layout = rest[1:]; {
		case among(rest[0], "CdGgHIjMmNSsuUVwWyY"):
			out.WriteString(digits)
		case among(rest[0], "FRT"):
			out.WriteString(digits + "-" + digits)
		case among(rest[0], "aAbBhpzZ"):
			out.WriteString(label)
		default:
			return
		}
	}
}

func (c *call) seq() {
	if !c.marked("alters") {
		c.prints = digits + "\n"
	}
}

func (c *call) testCommand() {
	for i := 1; i < len(c.args); i++ {
		c.test(c.args[i-1], c.args[i])
	}
	// Split into words, a program's output can be "-v a[$(command)]".
	if strings.Contains(c.invocation, anything+several) {
		c.hazard(Unreadable)
	}
	c.prints = ""
}

// jq can print the environment, and load files that its program names.
func (c *call) jq() {
	if len(c.operands) == 0 || c.marked("supplies") {
		return
	}
	filter := c.operands[0]
	if wild(filter) || strings.Contains(filter, "load") && strings.Contains(filter, "(") && c.name == "yq" {
		c.hazard(Unreadable)
	}
	words := strings.FieldsFunc(filter, func(r rune) bool { return !isWordRune(r) })
	if strings.Contains(filter, "$ENV") || slices.Contains(words, "env") && !strings.Contains(filter, ".env") {
		if c.hazard(Environment); slices.ContainsFunc(words, secretName) {
			c.hazard(Credential)
		}
	}
}

func (c *call) stat() {
	if format, _ := c.last("-c"); oneOf(format, "%s", "%a", "%u", "%g", "%X", "%Y", "%Z") {
		c.prints = digits + "\n"
	}
}

func (c *call) id() {
	if c.has("-u") {
		c.prints = label + "\n"
	}
}

// which knows a program that is in the system's folders.
func (c *call) which() {
	if len(c.args) == 1 {
		c.prints = c.pathOf(c.args[0])
	}
}

func (sh shell) pathOf(name string) string {
	for _, dir := range []string{"/usr/local/bin/", "/usr/bin/", "/bin/", "/usr/sbin/", "/sbin/"} {
		if known(name) && !strings.Contains(name, "/") && sh.value("PATH") == searchPath && sh.exists(dir+name) {
			return dir + name + "\n"
		}
	}
	return anything
}

// goEnv takes Go's directories to be where they are by default.
func (c *call) goEnv() {
	if len(c.args) != 2 || len(c.operands) != 1 {
		return
	}
	name, root := c.operands[0], c.home()+"/go"
	if set := c.value("GOPATH"); set != inherited {
		root = set
	}
	value, ok := map[string]string{
		"GOPATH": root, "GOMODCACHE": root + "/pkg/mod", "GOROOT": "/usr/local/go", "GOOS": label, "GOARCH": label, "GOVERSION": label,
	}[name]
	if ok && c.value(name) == inherited {
		c.prints = value + "\n"
	}
}
