package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	dir  string // of the file that holds it, with a final slash
	glob string

	negated, onlyDirs, anchored bool
}

// ignorer knows which files Git is told to ignore. In doubt, a file is not ignored.
type ignorer struct {
	shell
	top       string   // counts as a repository's top, even before it has a .git
	overrides []string // names of files that may overrule every .gitignore
	rules     map[string]*[]ignoreRule
}

func (sh shell) newIgnorer(top string, overrides ...string) *ignorer {
	return &ignorer{sh, top, overrides, map[string]*[]ignoreRule{}}
}

// ignores judges a real path by itself, whatever is said of the directories above it.
func (ig *ignorer) ignores(at string, isDir bool) bool {
	rules, name := ig.rulesIn(path.Dir(at)), path.Base(at)
	if rules == nil {
		return false
	}
	for _, r := range slices.Backward(*rules) {
		subject := name
		if r.anchored {
			subject = strings.TrimPrefix(at, r.dir)
		}
		if (isDir || !r.onlyDirs) && r.fits(subject) {
			return !r.negated
		}
	}
	return false
}

func (r ignoreRule) fits(name string) bool {
	// Most rules are a name or an ending, and each is tried on every file.
	if end, starred := strings.CutPrefix(r.glob, "*"); !r.anchored && !strings.ContainsAny(end, `*?[\`) {
		return name == end || starred && strings.HasSuffix(name, end)
	}
	return doublestar.MatchUnvalidated(r.glob, name)
}

// rulesIn lists the rules that hold in a directory, weakest first, or nil outside a repository.
func (ig *ignorer) rulesIn(dir string) *[]ignoreRule {
	if rules, ok := ig.rules[dir]; ok {
		return rules
	}
	var outer *[]ignoreRule
	if dir == ig.top || ig.onDisk(path.Join(dir, ".git")) {
		outer = new(ig.read(ig.read(nil, ig.globalFile(), dir), path.Join(dir, ".git/info/exclude"), dir))
	} else if dir != "/" {
		outer = ig.rulesIn(path.Dir(dir))
	}
	ig.rules[dir] = nil
	if outer != nil && !slices.ContainsFunc(ig.overrides, func(name string) bool {
		return ig.onDisk(path.Join(dir, name)) || ig.made[path.Join(dir, name)] != nil
	}) {
		ig.rules[dir] = new(ig.read(slices.Clip(*outer), path.Join(dir, ".gitignore"), dir))
	}
	return ig.rules[dir]
}

// globalFile is the user's own list of rules.
func (ig *ignorer) globalFile() string {
	for _, s := range ig.gitSettings(ig.env.Home + "/.gitconfig") {
		if s.section == "core" && s.key == "excludesfile" {
			return from(ig.env.Home, strings.TrimPrefix(s.value, "~/"))
		}
	}
	return ig.env.Home + "/.config/git/ignore"
}

// read adds a file's rules, with those that the command itself puts there. A
// file whose text is not known may overrule all that came before it.
func (ig *ignorer) read(rules []ignoreRule, file, dir string) []ignoreRule {
	made := ig.made[file]
	if made == nil && !ig.onDisk(file) {
		return rules
	}
	text, ok := ig.readFile(file)
	if made != nil {
		if made.replaced {
			text = ""
		}
		text, ok = text+"\n"+strings.Join(made.texts, "\n"), len(made.texts) > 0 && !made.opaque
	}
	if !ok || !known(text) || ig.altered[file] || len(rules)+strings.Count(text, "\n") > maxWords {
		return nil
	}
	for _, line := range lines(text) {
		r := ignoreRule{dir: strings.TrimSuffix(dir, "/") + "/"}
		line, r.negated = strings.CutPrefix(strings.TrimRight(line, " \r"), "!")
		line, r.onlyDirs = strings.CutSuffix(line, "/")
		if line == "" || line[0] == '#' && !r.negated {
			continue
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // to Git it is what lies inside, and not the directory
		}
		r.anchored, r.glob = strings.Contains(line, "/"), strings.TrimPrefix(line, "/")
		if len(line) <= maxPattern && !strings.Contains(line, "{") && !strings.Contains(line, "[:") && doublestar.ValidatePattern(r.glob) {
			rules = append(rules, r)
		} else if r.negated {
			rules = nil
		}
	}
	return rules
}
