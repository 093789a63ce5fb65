package shell

import (
	"path"
	"slices"
	"strings"
)

// guessFlags reads the flags that the table lacks by their names. Build tools and
// a project's own programs have too many to list, but they agree on what to call
// the place that they write to, and the server that they ask.
func (c *call) guessFlags() {
	for i, word := range c.args {
		name, value, attached := strings.Cut(word, "=")
		if len(name) < 3 || name[0] != '-' || !known(name) || !c.spend(1+len(c.options)/bytesPerStep) ||
			slices.ContainsFunc(c.options, func(o option) bool { return o.name == name || o.value == word }) {
			continue
		}
		if !attached && i+1 < len(c.args) {
			value = c.args[i+1]
		}
		name = strings.ToLower(name)
		if strings.Contains(value, "://") {
			if containsAny(name, "registry", "proxy", "index", "repositor", "mirror") {
				c.fetch(value, false)
			}
			continue
		}
		// A kind of report may come first, as in html:DIR.
		_, after, labelled := strings.Cut(value, ":")
		if labelled {
			value = after
		}
		if namesOutput(name, attached || labelled) && c.plainlyPath(value) {
			c.access(Write, value, nil)
		} else if attached && strings.HasPrefix(word, "--") {
			c.mention(word)
		}
	}
}

// namesOutput reports whether a flag's name, in lower case, promises a place to
// write. Some names do so only if the flag surely has a value, and is no switch.
func namesOutput(name string, valued bool) bool {
	name = strings.NewReplacer("-", " ", "_", " ", ".", " ").Replace(name)
	stem := name
	for _, place := range []string{"directory", "dir", "folder", "file", "path", "location"} {
		stem = strings.TrimSpace(strings.TrimSuffix(stem, place))
	}
	last := stem[strings.LastIndexByte(stem, ' ')+1:]
	switch {
	case strings.Contains(name, " no "):
		return false
	case oneOf(last, "out", "output", "dest", "destination"):
		return true
	case oneOf(last, "cache", "report", "html"):
		return valued || stem != strings.TrimSpace(name)
	}
	return stem != strings.TrimSpace(name) && oneOf(last, "build", "site", "log", "coverage", "declaration", "install", "store", "results", "reports")
}

// goal is a task of a build tool.
func (c *call) goal(word string) {
	c.mention(word)
	c.checkTask(word)
}

// checkTask knows the names that, by convention, send the result away.
func (c *call) checkTask(name string) {
	words := strings.FieldsFunc(strings.ToLower(prefix(name)), func(r rune) bool { return r == ':' || r == '.' })
	sends := slices.ContainsFunc(words, func(w string) bool { return oneOf(w, "deploy", "gh-deploy", "publish", "push", "upload") })
	if sends && !slices.Contains(words, "test") && !c.has("--just-print") && !c.exists(name) {
		c.hazard(Publish)
	}
}

// make knows its default file, and where the usual variables send "make install".
func (c *call) make() {
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if !c.has("-f") && slices.ContainsFunc(c.written(path.Join(c.dir, name)), wild) {
			c.hazard(Unreadable)
		}
	}
	if !slices.Contains(c.operands, "install") && !slices.Contains(c.operands, "uninstall") || c.has("-n") {
		return
	}
	for _, variable := range []string{"DESTDIR=", "PREFIX=", "prefix="} {
		for _, word := range slices.Backward(c.operands) {
			if dir, ok := strings.CutPrefix(word, variable); ok && dir != "" {
				c.access(Write, dir, nil)
				return
			}
		}
	}
}

// python knows manage.py for Django's own command line.
func (c *call) python() {
	if len(c.operands) > 1 && path.Base(c.operands[0]) == "manage.py" {
		c.spawn(append([]string{"django-admin"}, c.operands[1:]...))
	}
}
