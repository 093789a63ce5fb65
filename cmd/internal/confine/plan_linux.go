package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
)

// maxMounts keeps a sandbox within bubblewrap's limit on arguments.
const maxMounts = 2000

// plan is a sandbox, worked out without changing anything.
type plan struct {
	layout
	*rules
	Options
	policy                            kernel.Value
	store, workspace, home, dir, self string

	agent agent
	// cacheEnv sends builds to the sandbox's own caches.
	cacheEnv []string
	// logins are exempt from the policy's rules, or at least get no stand-in.
	logins map[string]bool
	// granted are writable whatever runs_later says. Each is true if it holds only a tool's own data, and is not searched.
	granted map[string]bool
	// missing must be made before the start. standIns must be too, and are removed afterwards.
	missing, standIns []string
	// banned must not be made, and can have no stand-in, since to be there at all would change what an agent loads.
	banned []string
	// sensitive is what the rules name in the writable directories at the start.
	sensitive map[string]bool
	notes     []Line
	faults    []error
}

func newPlan(store string, policy kernel.Value, o Options) (p *plan, err error) {
	if paths.Home() == "" {
		return nil, errors.New("the home directory is unknown, so its secrets cannot be hidden; set HOME")
	}
	p = &plan{
		layout: layout{}, Options: o, policy: policy, store: store, workspace: policy.Get("workspace").Text(), home: resolved(paths.Home()),
		logins: map[string]bool{}, granted: map[string]bool{}, sensitive: map[string]bool{},
	}
	if p.rules, err = newRules(policy, p.home); err != nil {
		return nil, err
	}
	if p.dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	if p.self, err = os.Executable(); err != nil {
		return nil, err
	}
	p.dir = resolved(p.dir)
	if p.agent, err = chooseAgent(o); err != nil {
		return nil, err
	}
	if !o.OpenNetwork {
		p.Ports = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Ports, p.agent.localPorts()))))
	}
	p.grantScopes()
	p.grantRepository()
	p.grantCaches()
	p.grantAgent()
	homely := p.guard()
	if !p.shows(p.dir) {
		p.refuse("the current directory, %s, would be hidden; start in the workspace, %s", p.dir, p.workspace)
	}
	if !p.shows(p.self) {
		p.refuse("this program, %s, would be hidden; install it elsewhere", p.self)
	}
	for _, dir := range append(homely, p.home) {
		p.rebuild(dir)
	}
	p.fasten()
	if len(p.layout) > maxMounts {
		p.refuse("the rules name more than %d files here; narrow them, or add sample keys to boundary.not_secrets", maxMounts)
	}
	return p, errors.Join(p.faults...)
}

func (p *plan) refuse(format string, args ...any) {
	if err := fmt.Errorf(format, args...); !slices.ContainsFunc(p.faults, func(e error) bool { return e.Error() == err.Error() }) {
		p.faults = append(p.faults, err)
	}
}

func (p *plan) note(what, why string) { p.notes = append(p.notes, Line{"note", what, why}) }

// grantScopes lays out what the policy lets the agent read and write.
func (p *plan) grantScopes() {
	p.layout["/"] = mount{access: readOnly, why: "boundary.read"}
	if !covers(p.read, "/") {
		p.layout["/"] = mount{access: empty, why: "outside boundary.read"}
		for _, dir := range []string{"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64"} {
			if target, err := os.Readlink(dir); err == nil {
				p.layout[dir] = mount{access: symlink, target: target}
			} else {
				p.reveal(dir, "no program runs without it")
			}
		}
	}
	// These hold the sockets of Docker, D-Bus, ssh-agent, tmux, X and other stores.
	shared := []string{"/run", "/tmp", "/var/tmp"}
	if tmp := resolved(os.TempDir()); !pattern.Within(tmp, p.workspace) && !pattern.Within(p.home, tmp) && !synthetic(tmp) {
		shared = append(shared, tmp)
	}
	shared = slices.DeleteFunc(shared, func(dir string) bool { return !exists(dir) || resolved(dir) != dir })
	for _, dir := range shared {
		if p.layout[dir] = (mount{access: empty, why: "other programs' sockets"}); covers(p.write, dir) {
			p.layout[dir] = mount{access: private, why: "boundary.write"}
		}
	}
	for _, scope := range p.scopes("read") {
		if !slices.Contains(shared, scope) {
			p.reveal(scope, "boundary.read")
		}
	}
	scopes := p.scopes("write")
	if covers(p.write, p.workspace) && exists(p.workspace) {
		scopes = append(scopes, p.workspace)
	}
	for _, scope := range slices.Sorted(slices.Values(scopes)) {
		switch {
		case scope == "/" || scope == p.workspace && slices.Contains(shared, scope):
			p.refuse("%s cannot be writable, since other programs depend on it; name narrower directories as the workspace and in boundary.write", scope)
		case slices.Contains(shared, scope):
		case !covers(p.read, scope):
			p.note(scope, "not writable, since it is outside boundary.read")
		default:
			p.grant(scope, "boundary.write")
		}
	}
	// Any of these may be in /tmp.
	program, _ := exec.LookPath(p.Command[0])
	for _, path := range append(filepath.SplitList(os.Getenv("PATH")), p.home, p.workspace, program, "/run/current-system") {
		if filepath.IsAbs(path) && covers(p.read, resolved(path)) && !slices.Contains(shared, resolved(path)) {
			p.reveal(path, "boundary.read")
		}
	}
	if p.reveal(p.self, "av itself"); p.OpenNetwork {
		p.reveal("/etc/resolv.conf", "--unfiltered-network")
	}
}

// scopes returns the paths that a list grants now.
func (p *plan) scopes(key string) (all []string) {
	for _, text := range p.list(key) {
		if deep(text) {
			p.refuse("boundary.%s has %s, and only whole directories can be granted; name them without **", key, text)
			continue
		}
		for _, path := range expand(text, pattern.Exact) {
			// A scope is kept under its real name, so a link in it was made since.
			if exists(path) && resolved(path) == path {
				all = append(all, path)
			} else if key == "write" {
				p.note(path, "not writable, since it is missing or has become a link")
			}
		}
	}
	return all
}

func (p *plan) reveal(path, why string) {
	if path = resolved(path); exists(path) && !p.shows(path) && !synthetic(path) {
		if _, protected := p.forbids(laws.List, path); !protected {
			p.layout[path] = mount{access: readOnly, why: why}
		}
	}
}

func (p *plan) grant(path, why string) {
	if _, guarded := p.forbids(laws.Write, path); guarded && !p.logins[path] {
		p.reveal(path, why)
	} else if !p.writes(path) {
		p.layout[path] = mount{access: writable, why: why}
	}
}

// provide grants a tool a directory of its own.
func (p *plan) provide(dir, why string, cache bool) {
	if !filepath.IsAbs(dir) || p.writes(filepath.Dir(dir)) && resolved(dir) != filepath.Clean(dir) {
		return // an agent could have made such a link
	}
	if dir = resolved(dir); pattern.Within(p.home, dir) || synthetic(dir) {
		return
	}
	if p.grant(dir, why); p.writes(dir) {
		if p.granted[dir] = cache; !exists(dir) {
			p.missing = append(p.missing, dir)
		}
	}
}

func (p *plan) grantRepository() {
	if repository, ok := linkedRepository(p.workspace); ok && p.writes(p.workspace) {
		p.provide(repository, "the workspace's repository", filepath.Base(repository) == ".git") // a bare one may hold other worktrees
		p.guardRepository(repository)
	}
}

// guard takes from what was granted all that the rules protect. It returns the directories in the
// home that hold a credential by name, which its program may replace at any time.
func (p *plan) guard() (homely []string) {
	p.hide(p.store, false, "the store")
	for _, key := range []string{"protect", "secrets"} {
		for _, text := range p.list(key) {
			for _, path := range p.named(text) {
				if _, secret := p.forbids(laws.Read, path); !secret {
					continue
				}
				if key == "protect" {
					p.keep(path, hidden, text)
				} else {
					p.restrict(path, hidden, text)
				}
			}
		}
	}
	p.hideLogins()
	for path, m := range p.layout {
		if m.access == hidden && m.file && pattern.Within(path, p.home) && !pattern.Within(path, p.workspace) {
			homely = append(homely, filepath.Dir(path))
		}
	}
	p.hideSockets()
	anchors := p.search()
	p.restrict(p.self, readOnly, "av itself")
	for _, text := range p.list("read_only") {
		for _, path := range append(p.named(text), p.anchored(text, anchors)...) {
			p.keep(path, readOnly, text)
		}
	}
	p.guardState()
	p.hide(p.store, false, "the store") // again, since hiding what is above it took this away
	return homely
}

// named returns what a pattern names, unless that takes a search.
func (p *plan) named(text string) []string {
	if deep(text) {
		return nil
	}
	return expand(text, pattern.Fold)
}

// anchored returns where a rule such as **/.claude/settings.json would hold: where
// the agent starts, and in each directory of that name.
func (p *plan) anchored(text string, found map[string][]string) (all []string) {
	first, tail, ok := anchor(text)
	if !ok {
		return nil
	}
	dirs := []string{p.dir, p.workspace, p.home}
	if pattern.Within(p.dir, p.workspace) {
		dirs = slices.AppendSeq(dirs, between(p.workspace, p.dir))
	}
	if first == "Cursor" { // the editor looks for this in no project, where a stand-in would be in the way
		dirs = nil
	}
	dirs = append(dirs, found[first]...)
	rule := compile(pattern.Fold, text)
	for _, dir := range dirs {
		if path := filepath.Join(dir, first, tail); covers(rule, path) {
			all = append(all, path)
		}
	}
	return all
}

// anchor splits what follows a pattern's last **, if that is two or more plain names.
func anchor(text string) (first, tail string, ok bool) {
	var names []string
	for _, part := range slices.Backward(parts(text)) {
		if part == "**" && len(names) > 1 {
			return names[0], filepath.Join(names[1:]...), true
		}
		name, literal := pattern.Literal(part)
		if !literal {
			break
		}
		names = slices.Insert(names, 0, name)
	}
	return "", "", false
}

// restrict hides what is at a path, or makes it read-only, if it exists.
func (p *plan) restrict(path string, to access, why string) {
	path = resolved(path)
	info, err := os.Lstat(path)
	switch {
	case err != nil || p.logins[path] || synthetic(path):
		return
	case to == hidden && p.shows(path):
		p.hide(path, !info.IsDir(), why)
	case to == readOnly && p.writes(path):
		p.layout[path] = mount{access: readOnly, why: why}
	default:
		return
	}
	if isStandIn(path, info) { // another sandbox's, which may end first
		p.standIns = append(p.standIns, path)
	}
}

// keep is restrict for a name that must also never be made, or come to lead elsewhere.
func (p *plan) keep(path string, to access, why string) {
	at, rest := "/", strings.Split(path[1:], "/")
	for links := 0; len(rest) > 0 && links < 40; {
		next := filepath.Join(at, rest[0])
		info, err := os.Lstat(next)
		switch rest = rest[1:]; {
		case errors.Is(err, fs.ErrNotExist) && slices.Contains(p.missing, next):
		case errors.Is(err, fs.ErrNotExist):
			if _, login := p.logins[next]; p.writes(next) && !login && (slices.Contains(p.missing, at) || creatable(next)) {
				if len(rest) > 0 {
					to = readOnly // the rule is about something below it
				}
				_, file := neutral(next)
				p.layout[next], p.standIns = mount{access: to, why: why, file: file}, append(p.standIns, next)
			}
			return
		case err != nil:
			return
		case info.Mode()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(next)
			if p.freeze(at, next); filepath.IsAbs(target) {
				at = "/"
			}
			rest, links = append(strings.Split(target, "/"), rest...), links+1
			continue
		case len(rest) > 0 && (!info.IsDir() || isStandIn(next, info)):
			p.restrict(next, readOnly, why)
			return
		}
		at = next
	}
	p.restrict(at, to, why)
}

// freeze keeps a link from being replaced. Nothing can be mounted on one, so its
// directory becomes read-only, and what else is in that stays as it was.
func (p *plan) freeze(dir, link string) {
	if !p.writes(dir) {
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil || dir == p.workspace || exists(dir+"/HEAD") {
		p.refuse("%s is a link, which the command could replace; put what it leads to in its place", link)
		return
	}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); p.writes(path) && (entry.IsDir() || entry.Type().IsRegular()) {
			p.layout[path] = mount{access: writable}
		}
	}
	p.layout[dir] = mount{access: readOnly, why: "it holds the link " + filepath.Base(link) + "; what is in it now stays writable"}
}

// hideSockets hides those that are being served, since a read-only mount does not keep anyone from connecting.
func (p *plan) hideSockets() {
	table, err := os.ReadFile("/proc/net/unix")
	if err != nil {
		p.refuse("the machine's sockets cannot be listed: %w", err)
	}
	for line := range strings.Lines(string(table)) {
		_, name, bound := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !bound {
			continue
		}
		if info, err := os.Lstat("/" + name); err == nil && info.Mode()&fs.ModeSocket != 0 {
			p.restrict("/"+name, hidden, "a socket")
		}
	}
}

// lines describes the plan.
func (p *plan) lines() (all []Line) {
	for _, path := range p.paths() {
		if m := p.layout[path]; m.why != "" {
			all = append(all, Line{string(m.access), path, m.why})
		}
	}
	if p.OpenNetwork {
		all = append(all, Line{"reachable", "*", "--unfiltered-network"})
	} else {
		for _, host := range p.policy.Get(laws.Boundary.Name).Get("hosts").Texts() {
			all = append(all, Line{"reachable", host, "boundary.hosts"})
		}
		for _, host := range slices.Concat(p.agent.hosts, p.agent.gateways()) {
			all = append(all, Line{"reachable", host, p.agent.name + "'s model"})
		}
		for _, port := range p.Ports {
			all = append(all, Line{"reachable", loopback(port), "--expose-port, or a model"})
		}
	}
	_, withheld := p.environment()
	for _, name := range withheld {
		all = append(all, Line{"withheld", "$" + name, "a credential, or a way out"})
	}
	return append(all, p.notes...)
}
