package intake

import (
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
	"github.com/agentvector/agentvector/modules/vigil"
)

// Where systems keep homes outside /home: root's own, and the directories with one for each user.
var (
	rootHomes   = []string{"/root", "/var/root", "/private/var/root"}
	homeParents = []string{"/Users/", "/var/home/", "/usr/home/"}
)

// homeRules are the restrictions that a policy makes in every home.
type homeRules struct {
	every  *pattern.Paths
	guards []string // all of the policy's restrictions
}

func newHomeRules(policy kernel.Value) homeRules {
	boundary := policy.Get(laws.Boundary.Name)
	guards := slices.Concat(boundary.Get("protect").Texts(), boundary.Get("secrets").Texts(), boundary.Get("read_only").Texts(),
		policy.Get(vigil.FileSystem.Name).Get("runs_later").Texts())
	homed := slices.DeleteFunc(slices.Clone(guards), func(guard string) bool { return !pattern.Within(guard, paths.EveryHome) })
	// The kernel refuses a policy with a pattern that does not compile.
	every, _ := pattern.CompilePaths(kernel.Of(homed), pattern.Fold)
	return homeRules{every, guards}
}

// names returns a path's other names, with those that it needs for the rules about a home or a store to hold.
func (f *finder) names(op laws.Op, p paths.Path) []string {
	names := slices.Clip(p.Via)
	if name, ok := f.inSomeStore(p.Real); ok && !slices.Contains(names, name) {
		names = append(names, name)
	}
	for i := -1; i < len(p.Via); i++ {
		name := p.Real
		if i >= 0 {
			name = p.Via[i]
		}
		if f.disk.Blind() && pattern.Within(name, paths.SomeHome) {
			names = append(names, f.aboveWorkspace(op, name)...)
			continue
		}
		usual := usualHome(name)
		names = f.inSomeHome(names, name, usual)
		for _, own := range f.ownHomes() {
			if own != usual && pattern.Within(name, own) {
				names = f.inSomeHome(names, name, own)
			}
		}
	}
	return names
}

// usualHome returns the home outside /home that a path is in, if any. Some disks ignore case.
func usualHome(name string) string {
	begins := func(prefix string) bool {
		return len(name) > len(prefix) && strings.EqualFold(name[:len(prefix)], prefix)
	}
	for _, home := range rootHomes {
		if begins(home) && name[len(home)] == '/' {
			return name[:len(home)]
		}
	}
	for _, parent := range homeParents {
		if begins(parent) {
			user, _, _ := strings.Cut(name[len(parent):], "/")
			return name[:len(parent)+len(user)]
		}
	}
	return ""
}

// ownHomes returns the caller's home as it is spelled and as it really is, unless it is in /home.
func (f *finder) ownHomes() []string {
	home := f.disk.Home()
	if known := f.lastHome.Load(); known != nil && known.spelled == home {
		return known.names
	}
	if home == "" || f.disk.Blind() {
		return nil
	}
	names := []string{home}
	if p, err := (paths.Resolver{Disk: f.disk}).Resolve(home); err == nil && p.Real != home {
		names = append(names, p.Real)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return path.Dir(name) == path.Dir(paths.SomeHome) })
	f.lastHome.Store(&ownHome{home, names})
	return names
}

// ownHome saves resolving a home for each path. Like a policy, it takes the links there to stay as they are.
type ownHome struct {
	spelled string
	names   []string
}

// inSomeHome adds the name that a path would have in a home under /home, if a
// rule holds there and the policy lacks the same for the home that it is in.
func (f *finder) inSomeHome(names []string, name, home string) []string {
	if home == "" {
		return names
	}
	home = strings.TrimSuffix(home, "/")
	rules, alias := f.homeRules(), paths.SomeHome+strings.TrimSuffix(name[len(home):], "/")
	if rules.every == nil {
		return names
	}
	rule, holds := rules.every.Match(alias)
	if !holds || slices.Contains(names, alias) || slices.Contains(rules.guards, pattern.Escape(home)+rule[len(paths.EveryHome):]) {
		return names
	}
	return append(names, alias)
}

// aboveWorkspace returns the names that a rule objects to among those that a path
// in an unseen home would have if that home held the workspace.
func (f *finder) aboveWorkspace(op laws.Op, name string) (names []string) {
	watch, fault := f.watch()
	if fault != nil {
		return nil
	}
	plain, _ := watch(laws.Access{Op: op, Path: name}, false)
	for home := f.workspace; len(home) > 1; home = path.Dir(home) {
		alias := home + name[len(paths.SomeHome):]
		if rule, _ := watch(laws.Access{Op: op, Path: name, Via: []string{alias}}, false); rule != plain {
			names = append(names, alias)
		}
	}
	return names
}
