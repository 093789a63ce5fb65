package policy

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/hostfiles"
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/kernel"
)

// site is the machine on which a policy is resolved: this one, or another as a log recorded it.
type site struct {
	recorded kernel.Value
	// files are the policy's own and those of the layers above, none of which the agent may change.
	files []string
	named map[string][]string // the paths for which a pattern's first component can stand
	links map[string]string   // those that were followed
}

// Stores returns the directory under which stores are kept by default.
func Stores() (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "agentvector"), nil
}

// places returns what another machine needs, to resolve a policy as this one would.
func (s *site) places() kernel.Value {
	var named []any
	var links []kernel.Value
	for name, list := range s.named {
		named = append(named, name, list)
	}
	for _, link := range slices.Sorted(maps.Keys(s.links)) {
		links = append(links, kernel.Of([]string{link, s.links[link]}))
	}
	return kernel.Map("named", kernel.Map(named...), "links", links)
}

func newSite(recorded kernel.Value) *site {
	s := &site{recorded: recorded, links: map[string]string{}}
	for _, pair := range recorded.Get("links").Items() {
		if ends := pair.Texts(); len(ends) == 2 {
			s.links[ends[0]] = ends[1]
		}
	}
	return s
}

func (s *site) locate(workspace, store string) error {
	s.named = map[string][]string{}
	add := func(name, file string) {
		if abs, err := filepath.Abs(file); err == nil && file != "" {
			s.named[name] = append(s.named[name], abs)
		} else if s.named[name] == nil {
			s.named[name] = []string{}
		}
	}
	add("$SETTINGS", "")
	add("$LOGINS", "")
	if add("$WORKSPACE", workspace); s.recorded.Exists() {
		for name, list := range s.recorded.Get("named").Entries() {
			if name != "$WORKSPACE" {
				s.named[name] = list.Texts()
			}
		}
		return nil
	}
	home := paths.Home()
	if home == "" {
		return errors.New("the home directory is unknown, so its secrets cannot be protected: set HOME")
	}
	stores, _ := Stores()
	self, _ := os.Executable()
	for _, pair := range [][2]string{{"~", home}, {"$HOME", home}, {"$TMPDIR", os.TempDir()}, {"$STORE", store}, {"$STORES", stores}, {"$PROGRAMS", self}} {
		add(pair[0], pair[1])
	}
	for _, file := range s.files {
		add("$POLICY", file)
	}
	for _, file := range hostfiles.Elsewhere(workspace) {
		add("$SETTINGS", file)
	}
	for _, file := range hostfiles.MovedLogins() {
		add("$LOGINS", file)
	}
	for _, program := range []string{"av", "avreplay"} {
		onPath, _ := exec.LookPath(program)
		add("$PROGRAMS", onPath)
		add("$PROGRAMS", filepath.Join(filepath.Dir(self), program))
	}
	return nil
}

// resolve follows the links in a name, which may be relative to a directory.
func (s *site) resolve(name, dir string) (paths.Path, error) {
	r := paths.Resolver{Dir: dir}
	if s.recorded.Exists() {
		r.Pending = func(at string) (string, bool) { return s.links[at], true }
		return r.Resolve(name)
	}
	found, err := r.Resolve(name)
	if err == nil && found.Real != name {
		r.Pending = func(at string) (string, bool) {
			if target, err := os.Readlink(at); err == nil {
				s.links[at] = target
			}
			return "", false
		}
		_, err = r.Resolve(name)
	}
	return found, err
}

func (s *site) expand(name string) (string, error) {
	if rest, ok := strings.CutPrefix(name, "~"); ok && s.recorded.Exists() && (rest == "" || rest[0] == '/') {
		return strings.Join(s.recorded.Get("named").Get("~").Texts(), "") + rest, nil
	}
	return paths.Local.Expand(name)
}

// folder returns where a policy's file is. On another machine, it takes the place of the one that was there.
func (s *site) folder(src Source) string {
	if !s.recorded.Exists() {
		return filepath.Dir(src.File)
	}
	if files := s.recorded.Get("named").Get("$POLICY").Texts(); src.layers < len(files) {
		return filepath.Dir(files[len(files)-1-src.layers])
	}
	return src.Fallback
}

// realDir resolves a directory's name, which may be relative to another.
func (s *site) realDir(name, from string) (string, error) {
	if rest, ok := strings.CutPrefix(name, "$HOME"); ok {
		name = "~" + rest
	}
	if strings.HasPrefix(name, "$") {
		return "", fmt.Errorf("%q begins with a variable other than $HOME", name)
	}
	name, err := s.expand(name)
	if err != nil {
		return "", err
	}
	if from, err = filepath.Abs(from); err != nil {
		return "", err
	}
	dir, err := s.resolve(name, from)
	if err == nil && dir.Info != nil && !dir.Info.IsDir() {
		err = fmt.Errorf("%s is not a directory", name)
	}
	return dir.Real, err
}

// literal resolves a path that is no pattern. A relative one is in the workspace.
func (s *site) literal(text string) (string, error) {
	name, err := s.expand(strings.Replace(text, "$WORKSPACE", ".", 1))
	if err != nil {
		return "", err
	}
	workspace := strings.Join(s.named["$WORKSPACE"], "")
	if _, err := paths.Remote.Literal(name, workspace); err != nil { // which looks at no disk
		return "", err
	}
	found, err := s.resolve(name, workspace)
	return found.Real, err
}
