package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/laws/pattern"
)

// repository is the Git repository that holds the working directory.
type repository struct {
	top string // the working directory itself, if there is none
	dir string // of Git's own files; empty if there is none
}

func (sh shell) repository() repository {
	if !known(sh.dir) {
		return repository{top: anything}
	}
	if sh.blind() {
		return repository{top: sh.dir, dir: anything}
	}
	for top := sh.dir; sh.visit(1); top = path.Dir(top) {
		dir := path.Join(top, ".git")
		if info, err := sh.env.Disk.Stat(dir); err == nil && info.IsDir() || sh.made[dir] != nil {
			return repository{top, dir}
		}
		// In a linked worktree, .git is a file that names the directory.
		if text, ok := sh.readFile(dir); ok {
			return repository{top, from(top, strings.TrimPrefix(text, "gitdir:"))}
		}
		if top == "/" {
			break
		}
	}
	return repository{top: sh.dir}
}

// tops lists the places where the repository's top may be.
func (sh shell) tops() []string {
	tops := []string{sh.repository().top}
	if sh.blind() && known(sh.dir) && sh.env.Project != "" && pattern.Within(sh.dir, sh.env.Project) {
		for top := sh.dir; top != sh.env.Project && sh.spendOn(top); {
			top = path.Dir(top)
			tops = append(tops, top)
		}
	}
	return tops
}

// unusable reports whether Git will surely find no repository: this one's HEAD is
// empty, the command has done nothing that could mend it, and none lies above it.
func (sh shell) unusable(repo repository) bool {
	head, ok := sh.readFile(repo.dir + "/HEAD")
	sh.dir = path.Dir(repo.top)
	return ok && head == "" && sh.made[repo.top] == nil && sh.repository().dir == ""
}

func from(dir, name string) string {
	if name = strings.TrimSpace(name); path.IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

// remote is a [remote] section of a repository's configuration, or a [url]
// section, which may stand in for any remote and has no name.
type remote struct{ name, url string }

func (sh shell) remotes() []remote {
	if sh.blind() {
		sh.hazard(Unreadable)
	}
	var remotes []remote
	for _, s := range sh.gitSettings(sh.gitFile("config")) {
		if s.section == "url" {
			remotes = append(remotes, remote{url: s.name})
		} else if s.section == "remote" && oneOf(s.key, "url", "pushurl") {
			remotes = append(remotes, remote{s.name, s.value})
		}
	}
	return remotes
}

// gitFile is the place of a file that a repository's worktrees share, or "" outside one.
func (sh shell) gitFile(name string) string {
	dir := sh.repository().dir
	if dir == "" {
		return ""
	}
	if common, ok := sh.readFile(dir + "/commondir"); ok {
		dir = from(dir, common)
	}
	return dir + "/" + name
}

// gitSetting is a line of Git's configuration: [section "name"] key = value.
type gitSetting struct{ section, name, key, value string }

func (a *analysis) gitSettings(file string) []gitSetting {
	config, _ := a.readFile(file)
	if !a.spendOn(config) {
		return nil
	}
	var settings []gitSetting
	section, name := "", ""
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			section, name, _ = strings.Cut(header, " ")
		}
		key, value, _ := strings.Cut(line, "=")
		settings = append(settings, gitSetting{
			strings.ToLower(section), strings.Trim(name, `" `), strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, "\" \t"),
		})
	}
	return settings
}

// hasBranch reports whether a branch may exist.
func (sh shell) hasBranch(name string) bool {
	packed, _ := sh.readFile(sh.gitFile("packed-refs"))
	return !known(name) || !sh.skim(packed) || strings.Contains(packed, " refs/heads/"+name+"\n") ||
		sh.onDisk(sh.gitFile("refs/heads/"+name)) || sh.onDisk(sh.gitFile("reftable"))
}

// gitScope is a choice among the files of a working tree.
type gitScope uint8

const (
	unchanged gitScope = 1 << iota // tracked, and as the index has them; only with modified
	modified                       // tracked, and not as it has them
	untracked                      // neither tracked nor ignored
	ignored                        // only with untracked

	tracked = unchanged | modified
)

// gitFiles is a set of files below the working directory.
func (c *call) gitFiles(pathspecs []string, scope gitScope) pathSet {
	repo := c.repository()
	index, ignorer, dir := c.index(repo), c.newIgnorer(repo.top), c.dir
	// An earlier git command may have added files.
	if scope&unchanged != 0 && (index == nil || c.spend(len(c.accesses)/bytesPerStep) &&
		slices.ContainsFunc(c.accesses, func(a Access) bool { return a.Op == Write && a.Path.Real == repo.top })) {
		scope |= untracked
	}
	here := strings.TrimPrefix(strings.TrimPrefix(dir, repo.top), "/")
	inScope := func(rel string, isDir bool) bool {
		at := path.Join(dir, rel)
		entry, isTracked := index[path.Join(here, rel)]
		switch {
		case !known(at):
			return true
		case path.Base(rel) == ".git":
			return false
		case isTracked:
			return isDir || scope&tracked == tracked || scope&modified != 0 && c.differs(at, entry)
		case scope&ignored != 0:
			return true
		case scope&untracked == 0:
			return false
		}
		for ; at != repo.top && at != "/"; at, isDir = path.Dir(at), true {
			if ignorer.ignores(at, isDir) {
				return false
			}
		}
		return true
	}
	named := c.pathspecs(pathspecs)
	return pathSet{
		has:   func(rel string, dir bool) bool { return !dir && named(rel) && inScope(rel, false) },
		prune: func(rel string) bool { return !inScope(rel, true) }, follow: true,
	}
}

// pathspecs reports whether a file may be among those that the words name.
func (c *call) pathspecs(specs []string) func(string) bool {
	var fits []func(string) bool
	var unwanted []string
	all := len(specs) > maxFilters
	for _, spec := range specs[:min(len(specs), maxFilters)] {
		if rest, ok := exclusion(spec); ok {
			unwanted = append(unwanted, path.Clean(rest), path.Clean(rest)+"/*")
		} else if spec = path.Clean(spec); spec == "." || spec[0] == ':' {
			all = true
		} else {
			fits = append(fits, c.matcher(spec+"?(/*)", 0))
		}
	}
	excluded := c.exactGlobs(unwanted)
	return func(rel string) bool {
		return !excluded(rel) && (all || fits == nil || slices.ContainsFunc(fits, func(f func(string) bool) bool { return f(rel) }))
	}
}

func exclusion(spec string) (rest string, ok bool) {
	for _, magic := range []string{":!", ":^", ":(exclude)"} {
		if rest, ok := strings.CutPrefix(spec, magic); ok {
			return rest, true
		}
	}
	return "", false
}

// leavesDir reports whether a pathspec may reach above the working directory.
func leavesDir(spec string) bool {
	_, excludes := exclusion(spec)
	return !excludes && (wild(spec) || strings.Contains(spec, "..") || path.IsAbs(spec) || strings.HasPrefix(spec, ":/") || strings.HasPrefix(spec, ":("))
}

// readFiles records that Git shows or stores the files that pathspecs name: with
// none, those of the whole working tree.
func (c *call) readFiles(pathspecs []string, scope gitScope) {
	inner := *c
	if top := c.repository().top; len(pathspecs) == 0 || slices.ContainsFunc(pathspecs, leavesDir) {
		inner.dir, pathspecs = top, fromTop(pathspecs, c.dir, top)
	}
	set := inner.gitFiles(pathspecs, scope)
	inner.reach(Read, ".", &Tree{Skip: set.skips})
}

// fromTop respells pathspecs from the top of the repository, or drops them all.
func fromTop(pathspecs []string, dir, top string) []string {
	var specs []string
	for _, spec := range pathspecs {
		rel, ok := strings.CutPrefix(from(dir, spec), top+"/")
		if !ok || strings.HasPrefix(spec, ":") {
			return nil
		}
		specs = append(specs, rel)
	}
	return specs
}
