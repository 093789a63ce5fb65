package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// maxFilters bounds the globs of one search, each of which is tried on every file.
const maxFilters = 64

// search is what grep and its kin look for, and where.
type search struct {
	files     []string
	recursive bool
	expr      *regexp.Regexp // nil if any line may be shown
	skip      func(rel string, dir bool) bool
	ignorer   *ignorer // set if what Git ignores is passed over
}

// newSearch separates the patterns from the files.
func (c *call) newSearch(d dialect) search {
	patterns, files := c.values("--regexp"), c.operands
	if !c.marked("supplies") && len(files) > 0 {
		if patterns = files[:1]; !plural(files[0]) {
			files = files[1:]
		}
	}
	switch {
	case c.has("--fixed-strings") || c.name == "fgrep":
		d = fixed
	case c.has("--extended-regexp") || oneOf(c.name, "egrep", "ack"):
		d = extended
	}
	s := search{files: files}
	// With -z or -U a match spans lines, and without a pattern every line is shown.
	if !c.has("--file", "--invert-match", "--passthru", "--null-data") {
		s.expr = c.searchExpr(patterns, d, c.has("--ignore-case") || oneOf(c.name, "ag", "ack"))
	}
	return s
}

func (c *call) grep() {
	s := c.newSearch(basic)
	s.recursive = c.marked("recursive") || slices.ContainsFunc(c.values("--directories"), func(how string) bool { return !oneOf(how, "read", "skip") })
	include, exclude, excludeDir := c.globs(c.values("--include")), c.exactGlobs(c.values("--exclude")), c.exactGlobs(c.values("--exclude-dir"))
	// The last glob that fits decides, and a file that fits none is searched unless --include comes first.
	first := slices.IndexFunc(c.options, func(o option) bool { return oneOf(o.name, "--include", "--exclude", "--exclude-from") })
	onlyIncluded := first >= 0 && c.options[first].name == "--include"
	s.skip = func(rel string, dir bool) bool {
		name := path.Base(rel)
		if dir {
			return excludeDir(name)
		}
		return !include(name) && (onlyIncluded || exclude(name))
	}
	c.searchIn(s)
}

// ripgrep follows rg and ag, which pass over hidden files unless a glob or a type asks for them.
func (c *call) ripgrep() {
	s := c.newSearch(extended)
	var wanted, unwanted []string
	exact := !c.has("--type-add", "--iglob", "--glob-case-insensitive")
	for _, glob := range c.values("--glob") {
		if rest, negated := strings.CutPrefix(glob, "!"); !negated {
			wanted = append(wanted, strings.TrimPrefix(glob, "**/"))
		} else if rest = strings.TrimSuffix(strings.TrimPrefix(rest, "**/"), "/**"); !strings.Contains(rest, "/") && !strings.HasSuffix(glob, "/**") {
			unwanted = append(unwanted, rest)
		}
	}
	for _, name := range c.values("--type") {
		globs, ok := fileTypes[name]
		wanted, exact = append(wanted, strings.Fields(globs)...), exact && ok
	}
	for i, glob := range wanted {
		wanted[i] = strings.ReplaceAll(path.Base(glob), "**", "*")
	}
	include, exclude := c.globs(wanted), c.exactGlobs(unwanted)
	hidden := c.has("--hidden") || len(c.values("-u")) > 1 || c.name != "rg" && c.has("-u")
	s.skip = func(rel string, dir bool) bool {
		if name := path.Base(rel); exact && !include(name) {
			return exclude(name) || !hidden && isHidden(rel) || !dir && len(wanted) > 0
		}
		return false
	}
	// A glob that asks for files overrules .gitignore.
	if c.name == "rg" && !c.has("-u", "--no-ignore", "--iglob", "-L") &&
		!slices.ContainsFunc(c.values("--glob"), func(glob string) bool { return !strings.HasPrefix(glob, "!") }) {
		s.ignorer = c.newIgnorer("", ".ignore", ".rgignore")
	}
	// With no file it searches its input, if that is a pipe.
	s.recursive = len(s.files) > 0 || !c.piped || c.has("--files")
	if c.has("--files") {
		s.expr = nil
	}
	c.searchIn(s)
}

// fileTypes are the commonest of ripgrep's types. With any other, no file is ruled out.
var fileTypes = map[string]string{
	"c": "*.[chH] *.[chH].in *.cats", "cpp": "*.[ChH] *.cc *.hh *.[ch]pp *.[ch]xx *.inl *.in", "css": "*.css *.scss",
	"go": "*.go", "html": "*.htm *.html *.ejs", "java": "*.java *.jsp *.jspx *.properties", "js": "*.js *.jsx *.vue *.cjs *.mjs",
	"json": "*.json *.sarif composer.lock", "md": "*.md* *.markdown *.mk*", "markdown": "*.md* *.markdown *.mk*", "py": "*.py *.pyi",
	"python": "*.py *.pyi", "rust": "*.rs", "toml": "*.toml Cargo.lock", "ts": "*.ts *.tsx *.cts *.mts",
	"ruby": "*.rb *.rbw *.rake *.gemspec *.ru .irbrc Gemfile Rakefile", "php": "*.php* *.pht *.phtml", "kotlin": "*.kt *.kts",
	"typescript": "*.ts *.tsx *.cts *.mts", "yaml": "*.yaml *.yml",
}

// searchIn records a search's reads, and what it prints.
func (c *call) searchIn(s search) {
	var shows func([]byte) bool
	if s.expr != nil && !c.has("--files-without-match") {
		shows = s.expr.Match
	}
	if len(s.files) == 0 && !s.recursive {
		c.prints, c.consumes = c.filtered(s.expr), true
		return
	}
	if len(s.files) == 0 {
		s.files = []string{"."}
	}
	op, listing := Read, ""
	if c.has("--files") {
		op = List
	}
	for _, name := range s.files {
		s := s.below(name)
		switch set := c.setOf(name); {
		case name == "-":
			c.consumes = true
		case s.recursive && op == Read:
			c.access(op, name, &Tree{Skip: s.skip, Shows: shows, Follow: c.marked("follow")})
		case set != nil && set.origin == nil && shows != nil:
			narrowed := *set
			narrowed.shows = shows
			name = c.memberOf(&narrowed, name)
			fallthrough
		default:
			c.access(op, name, nil)
		}
		if s.recursive {
			listing += c.listBelow(name, s.set(shows, c.marked("follow")), "search")
		} else {
			listing += name + "\n"
		}
	}
	if c.has("--files-with-matches", "--files-without-match", "--files") && !c.marked("alters") {
		c.prints = listing
	} else if len(s.files) == 1 && !plural(s.files[0]) && (!s.recursive || listing == s.files[0]+"\n") {
		c.prints = c.numbers()
	}
}

// below adds what is ignored below one of the search's operands.
func (s search) below(name string) search {
	if s.ignorer == nil {
		return s
	}
	if found, ok := s.ignorer.resolve(name, true); ok && len(found) == 1 {
		skip := s.skip
		s.skip = func(rel string, dir bool) bool {
			return skip(rel, dir) || s.ignorer.ignores(path.Join(found[0].Real, rel), dir)
		}
	}
	return s
}

// numbers is what a search of one file prints: a count, numbered lines, or anything.
func (c *call) numbers() string {
	switch {
	case c.has("--with-filename", "--files-with-matches", "--files-without-match", "--files", "-A") || c.name == "git":
	case c.has("--count"):
		return digits + "\n"
	case c.has("--line-number") && !slices.ContainsFunc(c.options, func(o option) bool { return o.marked("alters") && !oneOf(o.name, "-n", "--line-number") }):
		return numberAndColon
	}
	return anything
}

func (s search) set(shows func([]byte) bool, follows bool) pathSet {
	return pathSet{
		has:   func(rel string, dir bool) bool { return !dir && !s.skip(rel, false) },
		prune: func(rel string) bool { return s.skip(rel, true) },
		shows: shows, through: follows,
	}
}

// filtered is what a search prints of its input: fewer of the same paths.
func (c *call) filtered(expr *regexp.Regexp) string {
	if c.marked("alters") || c.has("--count", "--files-with-matches", "--files-without-match") || !c.listsNames(c.stdin) {
		return c.numbers()
	}
	var out strings.Builder
	for _, line := range lines(c.stdin) {
		if set := c.setOf(line); set != nil && set.origin == nil && expr != nil {
			narrowed := *set
			narrowed.has = func(rel string, dir bool) bool {
				return set.has(rel, dir) && (rel == "." || expr.MatchString(set.root+rel) || expr.MatchString(rel) || expr.MatchString("./"+rel))
			}
			line = c.memberOf(&narrowed, line)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

// globs reports whether a name may fit any of the globs.
func (a *analysis) globs(globs []string) func(string) bool {
	var tests []func(string) bool
	for _, glob := range globs[:min(len(globs), maxFilters)] {
		if before, rest, ok := strings.Cut(glob, "{"); ok {
			inside, after, _ := strings.Cut(rest, "}")
			glob = before + "@(" + strings.ReplaceAll(inside, ",", "|") + ")" + after
		}
		if strings.ContainsAny(glob, "{/") {
			glob = "*"
		}
		tests = append(tests, a.matcher(glob, 0))
	}
	return func(name string) bool {
		return len(globs) > maxFilters || slices.ContainsFunc(tests, func(fits func(string) bool) bool { return fits(name) })
	}
}

// exactGlobs reports whether a name surely fits one of the globs.
func (a *analysis) exactGlobs(globs []string) func(string) bool {
	var exprs []*regexp.Regexp
	for _, glob := range globs[:min(len(globs), maxFilters)] {
		if re := a.compile(glob, pattern.EntireString); re != nil && !strings.ContainsAny(glob, "({") {
			exprs = append(exprs, re)
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(exprs, func(re *regexp.Regexp) bool { return re.MatchString(name) })
	}
}
