package confine

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentvector/agentvector/internal/intake/hostfiles"
)

// grantAgent gives the agent that will run its state directory and its login.
func (p *plan) grantAgent() {
	for _, a := range agents() {
		for _, name := range slices.Concat(a.logins, a.configs, a.scratch) {
			p.logins[resolved(a.path(p.home, name))] = false
		}
	}
	a := p.agent
	if a.name == "" {
		return
	}
	if state := a.path(p.home, ""); exists(state) || creatable(state) {
		p.provide(state, a.name+"'s state", false)
	}
	for _, name := range a.logins {
		if path := p.exempt(name); exists(path) {
			p.grant(path, a.name+"'s login")
		}
	}
	for _, name := range a.configs {
		path := p.exempt(name)
		switch info, err := os.Lstat(path); {
		case err == nil && !info.Mode().IsRegular():
			p.refuse("%s is no plain file; put what it leads to in its place", path)
		case err != nil && name == hostfiles.ClaudeConfig() && creatable(path):
			p.missing = append(p.missing, path)
			fallthrough
		case err == nil:
			p.layout[path] = mount{access: copied, why: "it names programs that " + a.name + " runs", file: true}
		}
	}
	for _, name := range a.scratch {
		switch path := p.exempt(name); {
		case !p.writes(filepath.Dir(path)):
		case resolved(path) != path:
			p.refuse("%s is a link; remove it", path)
		default:
			p.layout[path], p.missing = mount{access: private, why: "other sessions of " + a.name + " use it"}, append(p.missing, path)
		}
	}
}

// exempt lifts the policy's rules from a file of the agent's: from a link's
// own name, and never from what an agent could have made it lead to.
func (p *plan) exempt(name string) string {
	spelled := p.agent.path(p.home, name)
	path := filepath.Join(resolved(filepath.Dir(spelled)), filepath.Base(spelled))
	if !p.writes(filepath.Dir(path)) {
		path = resolved(path)
	}
	p.logins[path] = true
	return path
}

// hideLogins hides those of the other agents, wherever the environment has them now.
func (p *plan) hideLogins() {
	for _, a := range agents() {
		for _, name := range slices.Concat(a.logins, a.configs) {
			p.restrict(a.path(p.home, name), hidden, a.name+"'s login")
		}
	}
}

// guardState keeps the sandbox from what any agent would load in a later session, which may not be confined.
func (p *plan) guardState() {
	for _, a := range agents() {
		for _, name := range a.settings {
			path := a.path(p.home, name)
			delete(p.logins, resolved(path)) // it has been hidden by now, or is to stay readable
			p.keep(path, readOnly, a.name+"'s hook settings")
		}
		for _, name := range slices.Concat(a.code, scriptsIn(a.path(p.home, ""))) {
			if path, why := a.path(p.home, name), a.name+" would run it later"; exists(path) {
				p.restrict(path, readOnly, why)
			} else {
				p.keep(path, readOnly, why)
			}
		}
		for _, name := range a.configs {
			if path := resolved(a.path(p.home, name)); p.writes(path) && !exists(path) {
				p.banned = append(p.banned, path)
			}
		}
	}
}

// scriptsIn returns those at the top of a directory, such as a status line's, which settings may name.
func scriptsIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if slices.Contains([]string{".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts"}, filepath.Ext(entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// setAside renames each banned file that has appeared.
func (p *plan) setAside() {
	for _, path := range p.banned {
		if !exists(path) {
			continue
		}
		// The command may have taken the directory's permissions, or any name that it could foresee.
		_ = os.Chmod(filepath.Dir(path), 0o700)
		aside := path + ".confined-" + rand.Text()
		if err := os.Rename(path, aside); err != nil {
			p.Warn("av: remove %s, which the agent would load outside the sandbox: %s", path, err.Error())
		} else {
			p.Warn("av: %s appeared during the run, and the agent would load it outside the sandbox, so it is now %s", path, aside)
		}
	}
}
