package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// declaration follows export, local and their kin, where the parser knew them.
func (sh *shell) declaration(node *syntax.DeclClause) {
	d := declarer{builtin: node.Variant.Value}
	if sh.funcs[d.builtin] != nil || len(sh.aliases[d.builtin]) > 0 || len(node.Assigns) > 0 {
		sh.hazard(Unreadable)
	}
	for _, assign := range node.Assigns {
		sh.assign(assign)
	}
	sh.begin(d.builtin, nil, true)
	// All the values are expanded before any is assigned.
	before := *sh
	for _, arg := range node.Args {
		switch {
		case arg.Name == nil:
			for _, word := range before.fields(arg.Value) {
				d.word(sh, word)
			}
		case arg.Naked:
			before.arithmetic(arg.Index)
			d.word(sh, arg.Name.Value)
		case arg.Array == nil && arg.Index == nil && !arg.Append:
			d.word(sh, arg.Name.Value+"="+before.assigned(arg.Value))
		default:
			d.declare(sh, arg.Name.Value, func() { sh.assign(arg) })
		}
	}
	d.finish(*sh)
}

// declarer reads the words of a declaration one at a time.
type declarer struct {
	builtin string
	flags   string
	named   bool
}

func (d *declarer) has(flags string) bool { return strings.ContainsAny(d.flags, flags) }

func (d *declarer) word(sh *shell, word string) {
	name, value, assigns := strings.Cut(word, "=")
	switch {
	case known(word) && (strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+")):
		d.flags += word
	case d.has("fF"):
		if f := sh.funcs[word]; f != nil {
			f.exported = true
		}
		d.named = true
	case d.has("p"):
		if d.named = true; strings.Contains(sh.value(name), secret) {
			sh.hazard(Credential)
		}
		sh.print(anything)
	default:
		if strings.Contains(name, several) || d.has("aA") && (wild(value) || strings.HasPrefix(value, "(")) {
			sh.hazard(Unreadable) // "(…)" is expanded a second time
		}
		d.declare(sh, name, func() {
			if assigns {
				sh.setScalar(name, value)
			}
		})
	}
}

func (d *declarer) declare(sh *shell, name string, assign func()) {
	d.named = true
	if !syntax.ValidName(name) || d.builtin == "nameref" || d.has("n") && d.builtin != "export" {
		sh.hazard(Unreadable)
		return
	}
	v := sh.lookup(name)
	if scope := len(sh.calls); scope > v.scope && !oneOf(d.builtin, "export", "readonly") && !d.has("g") {
		v = variable{scope: scope, exported: v.exported, guarded: v.guarded}
	} else if d.has("g") && v.scope > 0 {
		sh.hazard(Unreadable) // it changes a variable that a local one hides
	}
	v.exported = (v.exported || d.builtin == "export" || d.has("x")) && !d.has("n+")
	v.guarded = v.guarded || d.has("i")
	sh.put(name, v)
	assign()
	v = sh.lookup(name)
	if d.has("luc") {
		v.values = []string{blur(v.values...)}
	}
	if d.has("A") {
		v.values = []string{blur(v.values...) + several} // keys are not followed
	}
	v.guarded = v.guarded || d.has("rluc") || d.builtin == "readonly"
	sh.put(name, v)
}

func (d *declarer) finish(sh shell) {
	if !d.named && d.builtin != "local" && !d.has("fF") {
		sh.hazard(Environment)
	}
}
