package replay

import (
	"slices"
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// guardLists are the lists of a policy for which intake searches a directory.
var guardLists = [][2]string{
	{"boundary", "protect"}, {"boundary", "secrets"}, {"boundary", "read_only"}, {"filesystem", "runs_later"},
	{"boundary", "not_secrets"}, {"filesystem", "worktrees"},
}

// guards is how two policies differ in what they guard. An Action on a whole directory
// records only a few of its files: those that the policy of the time had something against.
type guards struct {
	differ bool
	// added are the patterns under which files may now be guarded that were not.
	added []string
}

func compareGuards(recorded, candidate kernel.Value) (g guards) {
	for _, list := range guardLists {
		was, now := recorded.Get(list[0]).Get(list[1]), candidate.Get(list[0]).Get(list[1])
		if g.differ = g.differ || was != now; list[1] == "not_secrets" || list[1] == "worktrees" {
			was, now = now, was
		}
		known := map[kernel.Value]bool{}
		for _, item := range was.Items() {
			known[item] = true
		}
		for _, item := range now.Items() {
			if !known[item] {
				g.added = append(g.added, strings.ToLower(item.Text()))
			}
		}
	}
	return g
}

// doubt reports whether an Action's new decision rests on files that were not recorded.
func (g guards) doubt(a *kernel.Action, was, now kernel.Decision) bool {
	if !g.differ || now == kernel.Deny {
		return false
	}
	for _, found := range a.Found.Get("paths").Items() {
		dir := strings.ToLower(found.Get("path").Text())
		if found.Get("tree").Text() == "searched" && (now > was || slices.ContainsFunc(g.added, func(guard string) bool { return reaches(guard, dir) })) {
			return true
		}
	}
	return false
}

// reaches reports whether a pattern could match something in a directory.
func reaches(guard, dir string) bool {
	parts := strings.Split(guard, "/")
	for i, name := range strings.Split(strings.TrimSuffix(dir, "/"), "/") {
		if i == len(parts) {
			break
		}
		if literal, ok := pattern.Literal(parts[i]); !ok {
			return true
		} else if literal != name {
			return false
		}
	}
	return true
}
