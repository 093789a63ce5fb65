package confine

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agentvector/agentvector/laws/pattern"
)

// linkedRepository returns the directory elsewhere that a commit in a linked worktree or a
// submodule writes to. It must point back, or an agent could name any directory in a .git of its own.
func linkedRepository(workspace string) (string, bool) {
	from := func(dir, path string) string {
		if !filepath.IsAbs(path) {
			path = dir + "/" + path
		}
		return resolved(path)
	}
	link := filepath.Join(workspace, ".git")
	named, ok := strings.CutPrefix(smallFile(link), "gitdir: ")
	if !ok {
		return "", false
	}
	dir := from(workspace, named)
	if back := smallFile(dir + "/gitdir"); back != "" {
		common := filepath.Dir(filepath.Dir(dir))
		return common, from(dir, back) == link && filepath.Base(filepath.Dir(dir)) == "worktrees" && exists(common+"/objects")
	}
	back := setting(dir+"/config", "worktree")
	return dir, back != "" && from(dir, back) == workspace && exists(dir+"/objects")
}

const gitRuns = "Git would run it later"

// guardRepository leaves Git's directory writable, but for what would make Git run a program outside.
func (p *plan) guardRepository(dir string) {
	if !p.writes(dir) {
		return
	}
	// commondir would send Git to another directory for its settings and hooks.
	for _, name := range []string{"config", "config.worktree", "hooks", "commondir"} {
		p.keep(filepath.Join(dir, name), readOnly, gitRuns)
	}
	worktrees, _ := os.ReadDir(dir + "/worktrees")
	for _, worktree := range worktrees {
		for _, name := range []string{"commondir", "gitdir", "config.worktree"} {
			if at := filepath.Join(dir, "worktrees", worktree.Name()); exists(at + "/commondir") {
				p.keep(filepath.Join(at, name), readOnly, gitRuns)
			}
		}
	}
	p.guardModules(dir + "/modules")
}

// gitEnvironment has Git compare files by size and time alone, if a mask may be covering one of its own.
func (p *plan) gitEnvironment() []string {
	for path, m := range p.layout {
		if m.access == hidden && m.file && pattern.Within(path, p.workspace) {
			n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
			return []string{
				fmt.Sprintf("GIT_CONFIG_KEY_%d=core.checkStat", n), fmt.Sprintf("GIT_CONFIG_VALUE_%d=minimal", n),
				fmt.Sprintf("GIT_CONFIG_KEY_%d=core.trustCtime", n+1), fmt.Sprintf("GIT_CONFIG_VALUE_%d=false", n+1),
				fmt.Sprint("GIT_CONFIG_COUNT=", n+2),
			}
		}
	}
	return nil
}

// guardModules finds the submodules' repositories, whose names may have several parts.
func (p *plan) guardModules(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); exists(path + "/HEAD") {
			p.guardRepository(path)
		} else if entry.IsDir() {
			p.guardModules(path)
		}
	}
}
