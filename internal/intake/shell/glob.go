package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

const patternSpecials = `*?[]\()|+@!`

// escape makes a pattern that matches only text.
func escape(text string) string {
	if !strings.ContainsAny(text, patternSpecials) {
		return text
	}
	var escaped strings.Builder
	for i := range len(text) {
		if among(text[i], patternSpecials) {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

func hasMeta(glob string) bool {
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
		case '*', '?', '(':
			return true
		case '[':
			return len(glob) > 1
		}
	}
	return false
}

// compile returns nil for a pattern that it cannot match exactly.
func (a *analysis) compile(glob string, mode pattern.Mode) *regexp.Regexp {
	if !known(glob) || len(glob) > maxPattern || !a.spend(8+4*len(glob)) {
		return nil
	}
	expr, err := pattern.Regexp(glob, mode|pattern.ExtendedOperators)
	if err != nil {
		return nil
	}
	re, _ := regexp.Compile(expr)
	return re
}

// matcher tests whole names against a glob. When in doubt, a name matches.
func (a *analysis) matcher(glob string, mode pattern.Mode) func(string) bool {
	if re := a.compile(glob, mode|pattern.EntireString); re != nil {
		return re.MatchString
	}
	return func(string) bool { return true }
}

// glob returns the words that a field becomes.
func (sh shell) glob(f field) []string {
	if sh.options&noGlob != 0 || !hasMeta(f.pattern) || wild(f.text) {
		return []string{f.text}
	}
	if strings.Contains(f.text, member) || !path.IsAbs(f.text) && !known(sh.dir) {
		return []string{several}
	}
	matches, ok := sh.matches(f.pattern)
	switch {
	case !ok:
		return []string{several}
	case len(matches) > maxMatches:
		return sh.condense(f.pattern, matches)
	case len(matches) == 0 && sh.options&nullGlob == 0:
		return []string{f.text}
	}
	return matches
}

// matches lists the names that fit a glob, on disk or made earlier in the command.
// "**" always descends, since the shell may be one in which it does.
func (sh shell) matches(glob string) (names []string, ok bool) {
	glob = strings.NewReplacer(digits, "[0-9]*", governor, "[0-9]*", job, "[0-9]*", label, "*").Replace(glob)
	parts := strings.Split(glob, "/")
	names = []string{""}
	for i, part := range parts {
		last := i == len(parts)-1
		fits := sh.component(part)
		var next []string
		for _, dir := range names {
			if !sh.spendOn(dir) {
				return nil, false
			}
			switch {
			case part == "**" && last:
				next = append(next, sh.descendants(dir, fits, true)...)
			case part == "**":
				next = append(append(next, dir), sh.descendants(dir, fits, false)...)
			case hasMeta(part):
				next = append(next, sh.children(dir, fits, last)...)
			case !last:
				next = append(next, dir+unescape(part, patternSpecials)+"/")
			case sh.mayExist(dir + unescape(part, patternSpecials)):
				next = append(next, dir+unescape(part, patternSpecials))
			}
		}
		names = next
	}
	slices.Sort(names)
	return slices.Compact(names), !sh.exhausted
}

// component tests names against the part of a glob between two slashes.
func (sh shell) component(part string) func(string) bool {
	if !hasMeta(part) {
		return nil
	}
	var mode pattern.Mode
	if sh.options&noCaseGlob != 0 {
		mode = pattern.NoGlobCase
	}
	fits := sh.matcher(part, mode)
	if inner, ok := strings.CutPrefix(part, "!("); ok && strings.IndexByte(inner, ')') == len(inner)-1 {
		if re := sh.compile("@("+inner, pattern.EntireString); re != nil {
			fits = func(name string) bool { return !re.MatchString(name) }
		}
	}
	hidden := sh.options&dotGlob != 0 || part[0] == '.' || strings.Contains(part, "(.") || strings.Contains(part, "|.")
	return func(name string) bool { return (hidden || name[0] != '.') && fits(name) }
}

// children lists the entries of dir that fit: all of them, or those that may be
// directories, each with a slash.
func (sh shell) children(dir string, fits func(string) bool, all bool) []string {
	var names []string
	for _, e := range sh.entries(dir + ".") {
		switch {
		case !fits(e.name):
		case all:
			names = append(names, dir+e.name)
		case e.dir || e.link:
			names = append(names, dir+e.name+"/")
		}
	}
	return names
}

// descendants is children at every depth. It does not descend through links.
func (sh shell) descendants(dir string, fits func(string) bool, all bool) []string {
	names := sh.children(dir, fits, all)
	for _, e := range sh.entries(dir + ".") {
		if e.dir && !e.link && fits(e.name) {
			names = append(names, sh.descendants(dir+e.name+"/", fits, all)...)
		}
	}
	return names
}

// condense turns many matches into one set of paths. Those that a walk from the
// glob's fixed directory would miss, or that look like options, stay as words.
func (sh shell) condense(glob string, matches []string) []string {
	root := ""
	for _, part := range strings.Split(glob, "/") {
		if hasMeta(part) || !known(part) {
			break
		}
		root += unescape(part, patternSpecials) + "/"
	}
	var words []string
	chosen, ways := map[string]bool{}, map[string]bool{}
	for _, match := range matches {
		rel := strings.TrimSuffix(strings.TrimPrefix(match, root), "/")
		if match[0] == '-' || path.Clean(rel) != rel || strings.HasPrefix(rel, "..") {
			words = append(words, match)
			continue
		}
		for chosen[rel] = true; rel != "."; rel = path.Dir(rel) {
			ways[path.Dir(rel)] = true
		}
	}
	set := &pathSet{
		root: root, follow: true, through: len(ways) > 1,
		has:   func(rel string, _ bool) bool { return chosen[rel] },
		prune: func(rel string) bool { return !ways[rel] },
	}
	return append(words, sh.memberOf(set, "glob"+glob+strings.Join(matches, "/")))
}
