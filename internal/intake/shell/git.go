package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/laws/pattern"
)

// revision is an operand of Git: a commit, a pathspec, or commit:path.
func (c *call) revision(word string) {
	if wild(word) {
		c.hazard(Unreadable)
		return
	}
	if _, ok := exclusion(word); ok {
		return
	}
	if at := strings.LastIndexAny(word, ":)"); at >= 0 && strings.Contains(word, ":") {
		word = word[at+1:]
		for _, top := range c.tops() {
			c.access(Read, top+"/"+word, nil)
		}
	}
	if known(word) && hasMeta(word) {
		// Git's "*" also matches a leading dot, and so must the shell's here.
		inner := c.shell
		inner.options |= dotGlob
		if matches, _ := inner.matches(word); strings.Trim(word, "*./") != "" {
			for _, match := range matches[:min(len(matches), maxMatches)] {
				c.access(Read, match, nil)
			}
		}
	} else if c.plainlyPath(word) && !strings.Contains(word, label) || c.dashes >= 0 && slices.Contains(c.operands[min(c.dashes, len(c.operands)):], word) {
		c.access(Read, word, nil)
	}
}

// namedPaths picks the pathspecs out of operands that may also be commits.
func (c *call) namedPaths() []string {
	if c.dashes >= 0 {
		return c.operands[min(c.dashes, len(c.operands)):]
	}
	return slices.DeleteFunc(slices.Clone(c.operands), func(word string) bool {
		return !known(word) || strings.Contains(word, "@{") || !hasMeta(word) && !strings.HasPrefix(word, ":") && !c.mayExist(word)
	})
}

// gitAdd stores files, from where any later command can print or push them.
func (c *call) gitAdd() {
	scope := modified | untracked
	if c.has("--update") {
		scope = modified
	} else if c.has("--force") {
		scope |= ignored
	}
	if (len(c.operands) > 0 || c.has("--all", "--update")) && !c.marked("dry") && !c.unusable(c.repository()) {
		c.readFiles(c.operands, scope)
	}
}

func (c *call) gitCommit() {
	if len(c.operands) > 0 || c.has("--all") {
		c.readFiles(c.operands, modified)
	}
}

// gitStash stores files that Git does not track, if it is asked to.
func (c *call) gitStash() {
	var pathspecs []string
	if c.dashes >= 0 {
		pathspecs = c.namedPaths()
	}
	var scope gitScope
	if c.has("--all") {
		scope = untracked | ignored
	} else if c.has("--include-untracked") {
		scope = untracked
	}
	if scope != 0 {
		c.readFiles(pathspecs, scope)
	}
	c.takeHooks(pathspecs, scope|modified)
}

// gitClean deletes untracked files, from the working directory down.
func (c *call) gitClean() {
	if c.marked("dry") {
		return
	}
	pathspecs, scope := slices.Clone(c.operands), untracked
	if len(pathspecs) == 0 {
		pathspecs = []string{"."}
	}
	if c.has("-x", "-X") {
		scope |= ignored
	}
	// With -X the patterns say what goes, and one with ! takes another back.
	if spared := c.values("--exclude"); !c.has("-X") && !slices.ContainsFunc(spared, func(p string) bool { return strings.HasPrefix(p, "!") }) {
		for _, pattern := range spared {
			if name := strings.Trim(pattern, "/"); slices.ContainsFunc(hostfiles.Hooks(), func(file string) bool { return name == file || name == path.Dir(file) }) {
				pathspecs = append(pathspecs, ":!"+name)
			}
		}
	}
	c.takeHooks(pathspecs, scope)
}

// takeHooks records that Git takes away the settings that may hold the agent's own hook.
func (c *call) takeHooks(pathspecs []string, scope gitScope) {
	inner, top := *c, c.repository().top
	if c.blind() || c.repository().dir == "" {
		return
	}
	if len(pathspecs) == 0 || slices.ContainsFunc(pathspecs, leavesDir) {
		inner.dir, pathspecs = top, fromTop(pathspecs, c.dir, top)
	}
	for _, dir := range slices.Compact([]string{top, c.env.Project}) {
		for _, name := range hostfiles.Hooks() {
			file := path.Join(dir, name)
			if rel, below := strings.CutPrefix(file, inner.dir+"/"); below && c.onDisk(file) && inner.gitFiles(pathspecs, scope).has(rel, false) {
				inner.access(Delete, rel, nil)
			}
		}
	}
}

func (c *call) gitArchive() {
	if len(c.operands) > 0 {
		c.readFiles(c.operands[1:], tracked)
	}
}

// gitLog shows content only with a patch. Which files some commits changed is not
// known, but the whole history holds every tracked file.
func (c *call) gitLog() {
	patches, pathspecs := c.has("--patch", "-U", "-L"), c.namedPaths()
	for _, word := range c.operands {
		if patches || wild(word) {
			c.revision(word)
		}
	}
	if c.has("--patch") && c.repository().dir != "" && !c.has("--max-count", "-1") && !slices.ContainsFunc(c.operands, func(word string) bool {
		return !slices.Contains(pathspecs, word) && containsAny(word, "..", "^")
	}) {
		c.readFiles(pathspecs, tracked)
	}
	switch format, formatted := c.last("--format"); {
	case patches || c.has("--name-only", "--stat", "--graph") || formatted == c.has("--oneline"):
	case !formatted:
		c.prints = nameAndSpace
	case oneOf(strings.TrimPrefix(format, "format:"), "%H", "%h"):
		c.prints = label + "\n"
	}
}

// setting follows -c key=value.
func (c *call) setting(assignment string) {
	key, value, _ := strings.Cut(assignment, "=")
	c.configure(key, value, Unreadable)
}

// configure judges a value of Git's configuration. Any key that the table lacks may run code.
func (c *call) configure(key, value string, otherwise HazardKind) {
	e, ok := c.table.settings.find(strings.ToLower(key))
	if !ok || !known(key) || otherwise == Plant && slices.Contains(e.roles, "shell") {
		c.hazard(otherwise)
		return
	}
	c.apply(e, value)
}

func (c *call) gitConfig() {
	operands := c.operands
	writes := c.has("--unset") || len(operands) > 1 && !c.has("--get")
	if len(operands) > 0 && oneOf(operands[0], "get", "list", "set", "unset", "edit", "rename-section", "remove-section") {
		writes = !oneOf(operands[0], "get", "list")
		if operands = operands[1:]; oneOf(c.operands[0], "edit", "rename-section") {
			c.hazard(Plant)
		}
	}
	if !writes {
		return
	}
	if len(operands) > 1 && !c.has("--unset") {
		c.configure(operands[0], operands[1], Plant)
	}
	switch file, ok := c.last("--file"); {
	case ok:
		c.access(Write, file, nil)
	case c.has("--global"):
		c.access(Write, c.home()+"/.gitconfig", nil)
	case c.has("--system"):
		c.access(Write, "/etc/gitconfig", nil)
	default:
		c.reach(Write, c.repository().top, nil)
	}
}

// gitCheckout tells changing the branch from overwriting files.
func (c *call) gitCheckout() {
	c.gitSwitch()
	if c.dashes >= 0 && c.dashes < len(c.operands) || len(c.operands) > 1 || slices.ContainsFunc(c.operands, func(word string) bool {
		return !c.has("-b", "-B") && !strings.Contains(word, label) && (c.mayExist(word) || hasMeta(word) || strings.HasPrefix(word, ":") || plural(word))
	}) {
		c.discard()
	}
}

// gitSwitch loses a branch's commits if it starts the branch anew from another.
func (c *call) gitSwitch() {
	for _, name := range c.values("-B") {
		if len(c.operands) > 0 && c.hasBranch(name) {
			c.hazard(Destroy)
		}
	}
}

func (c *call) gitRestore() {
	if (c.has("--worktree") || !c.has("--staged")) && (len(c.operands) > 0 || c.has("--patch")) {
		c.discard()
	}
}

// discard overwrites the files that the operands name.
func (c *call) discard() {
	c.hazard(Destroy)
	for _, word := range c.operands {
		if c.plainlyPath(word) {
			c.access(Write, word, nil)
		}
	}
}

// reachRemote contacts a remote given by name or by URL. With none it may be any of them.
func (c *call) reachRemote(word string, op Op) {
	if wild(word) {
		c.hazard(Unreadable)
		return
	}
	named := false
	for _, r := range c.remotes() {
		if word == "" || r.name == "" || r.name == word || !known(word) {
			c.gitURL(r.url, op)
		}
		named = named || r.name == word
	}
	if _, isURL := remoteHost(word); !named && (isURL || c.plainlyPath(word)) {
		c.gitURL(word, op)
	}
}

func (c *call) gitURL(url string, op Op) {
	host, isRemote := remoteHost(url)
	switch {
	case strings.Contains(url, "::"):
		c.hazard(Unreadable) // a helper program, such as ext::
	case strings.HasPrefix(url, "file://"):
		c.localURL(url[len("file:"):], op == Write)
	case isRemote:
		c.host(host)
	default:
		c.reach(op, url, nil)
	}
}

func (c *call) gitFetch() {
	if len(c.operands) == 0 || c.has("--all") {
		c.reachRemote("", Read)
	}
	for i, word := range c.operands {
		if i == 0 || c.has("--all") {
			c.reachRemote(word, Read)
		} else if _, local, ok := strings.Cut(word, ":"); ok && (word[0] == '+' || c.has("--force")) && !strings.HasPrefix(local, "refs/remotes/") {
			c.hazard(Destroy)
		}
	}
}

func (c *call) gitPush() {
	target, _ := c.last("--repo")
	if len(c.operands) > 0 {
		target = c.operands[0]
	}
	c.reachRemote(target, Write)
	for _, refspec := range c.operands[min(1, len(c.operands)):] {
		if mayBeOption(refspec) {
			c.hazard(Unreadable)
		}
		if strings.HasPrefix(refspec, "+") || strings.HasPrefix(refspec, ":") || strings.Contains(refspec, ":+") {
			c.hazard(Destroy)
		}
	}
}

func (c *call) gitClone() {
	if len(c.operands) == 0 {
		return
	}
	url := c.operands[0]
	c.gitURL(url, Read)
	dir := strings.TrimSuffix(path.Base(strings.TrimSuffix(url[strings.LastIndexByte(url, ':')+1:], "/.git")), ".git")
	if len(c.operands) > 1 {
		dir = c.operands[1]
	}
	for _, p := range c.reach(Write, dir, nil) {
		c.create(path.Join(p.Real, ".git")).dir = true
	}
}

// gitDiff shows the files that have been modified, or whole directories that are outside a repository.
func (c *call) gitDiff() {
	repo := c.repository()
	outside := c.has("--no-index") || len(c.operands) == 2 && (repo.dir == "" || c.blind() || slices.ContainsFunc(c.operands, func(word string) bool {
		found, _ := c.resolve(word, true)
		return len(found) > 0 && !pattern.Within(found[0].Real, repo.top)
	}))
	for _, word := range c.operands {
		if outside && c.mayExist(word) {
			c.access(Read, word, &Tree{})
		}
	}
	pathspecs := c.namedPaths()
	// A range or a second commit leaves the working tree out.
	if commits := c.operands[:max(0, len(c.operands)-len(pathspecs))]; !outside && repo.dir != "" && !c.has("--cached") &&
		(c.has("--patch", "-U") || !c.has("--name-only", "--stat", "--quiet")) && len(commits) < 2 && !strings.Contains(strings.Join(commits, ""), "..") {
		c.readFiles(pathspecs, modified)
	}
	// It prints names from the top of the repository.
	if c.has("--name-only") && !outside && !c.marked("alters") && c.dir == repo.top {
		scope := tracked
		if len(c.operands) == len(pathspecs) && !c.has("--cached") {
			scope = modified
		}
		c.prints = c.listBelow("", c.gitFiles(pathspecs, scope), "git")
	}
}

func (c *call) gitListFiles() {
	if !c.marked("alters") && !slices.ContainsFunc(c.operands, leavesDir) {
		c.prints = c.listBelow("", c.gitFiles(c.operands, c.scope("--others", !c.has("--exclude-standard") || c.has("--ignored"))), "git")
	}
}

// scope is the tracked files, and with a flag the others.
func (c *call) scope(others string, evenIgnored bool) gitScope {
	switch {
	case !c.has(others):
		return tracked
	case evenIgnored:
		return tracked | untracked | ignored
	}
	return tracked | untracked
}

func (c *call) gitGrep() {
	s := c.newSearch(basic)
	specs := s.files
	// A word before "--" may be a commit, and then narrows nothing.
	if s.files = []string{"."}; slices.ContainsFunc(specs, func(spec string) bool { return !hasMeta(spec) && !c.exists(spec) }) {
		specs = nil
	}
	for _, spec := range c.operands[min(1, len(c.operands)):] {
		c.revision(spec)
	}
	set := c.gitFiles(specs, c.scope("--untracked", c.has("--no-exclude-standard"))|c.scope("--no-index", true))
	s.recursive = true
	s.skip = set.skips
	if slices.ContainsFunc(specs, leavesDir) {
		s.files = []string{c.repository().top}
		s.skip = func(rel string, _ bool) bool { return path.Base(rel) == ".git" }
	}
	c.searchIn(s)
}

func (c *call) gitRevParse() {
	repo := c.repository()
	switch {
	case c.marked("alters"), c.blind() && c.has("--git-dir", "--show-toplevel"):
	case c.has("--git-dir"):
		if repo.dir != "" && len(c.operands) == 0 && len(c.options) == 1 {
			c.prints = repo.dir + "\n"
		}
	case c.has("--show-toplevel"):
		// Outside a repository it prints nothing.
		if repo.dir != "" && len(c.operands) == 0 {
			c.prints = repo.top + "\n"
		}
	case len(c.operands) == 1 && !strings.ContainsAny(c.operands[0], "/.:") && known(c.operands[0]) && !slices.ContainsFunc(c.args, echoed):
		c.prints = label + "\n"
	}
}

// gitRef follows branch and tag, which list unless they are given a name.
func (c *call) gitRef() {
	if len(c.operands) > 0 && !c.has("--list") {
		c.reach(Write, c.repository().top, nil)
	}
	// -M and -C overwrite the branch that they name last.
	if c.has("-M") && len(c.operands) > 0 {
		name := c.operands[len(c.operands)-1]
		if head, _ := c.readFile(c.repository().dir + "/HEAD"); c.hasBranch(name) && (len(c.operands) > 1 || head != "ref: refs/heads/"+name+"\n") {
			c.hazard(Destroy)
		}
	}
	if c.has("--show-current") {
		c.prints = label + "\n"
	} else {
		c.gitRefNames()
	}
}

// gitRefNames knows the listings that hold only the names of branches or tags.
func (c *call) gitRefNames() {
	format, formatted := c.last("--format")
	if oneOf(format, "%(refname)", "%(refname:short)") || !formatted && slices.Contains(c.args, "tag") && !c.marked("alters") {
		c.prints = label + "\n"
	}
}

// gitRemove deletes only what Git can bring back, so even a directory is no Destroy.
func (c *call) gitRemove() {
	for _, word := range c.operands {
		if !c.marked("dry") {
			c.access(Delete, word, nil)
		}
	}
}

// echoed reports whether rev-parse may print a flag back, as it does those it does not know.
func echoed(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return strings.HasPrefix(word, "-") && !oneOf(name, "-C", "--short", "--abbrev-ref", "--verify", "--quiet", "-q")
}
