package confine

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/laws/pattern"
	"github.com/agentvector/agentvector/modules/vigil"
)

// rules are what a policy says about paths.
type rules struct {
	// boundary is the policy's section, with runs_later and worktrees added, and the rules for every home spelled out.
	boundary kernel.Value
	// guards is the boundary with scopes that cover everything.
	guards                  *laws.Bounds
	read, write, notSecrets *pattern.Paths
	later                   *vigil.Later
}

// pathRules returns the part of a policy that a sandbox is built from.
func pathRules(policy kernel.Value) kernel.Value {
	section, files := policy.Get(laws.Boundary.Name), policy.Get(vigil.FileSystem.Name)
	part := kernel.Map("runs_later", files.Get("runs_later").Texts(), "worktrees", files.Get("worktrees").Texts())
	for _, key := range []string{"read", "write", "protect", "secrets", "not_secrets", "read_only"} {
		part = part.With(key, section.Get(key).Texts())
	}
	return part
}

func newRules(policy kernel.Value, home string) (*rules, error) {
	if policy.Get("domain").Text() != "vigil" {
		return nil, errors.New("the store's Domain Law is not Vigil; make a store for the agent with av init")
	}
	r := &rules{boundary: pathRules(policy)}
	for _, key := range []string{"protect", "secrets", "read_only", "runs_later"} {
		list := r.list(key)
		for _, text := range r.list(key) {
			if rest, ok := strings.CutPrefix(text, paths.EveryHome+"/"); ok {
				list = append(list, pattern.Escape(filepath.Clean(home))+"/"+rest, "/root/"+rest)
			}
		}
		r.boundary = r.boundary.With(key, list)
	}
	var fault *kernel.Fault
	if r.guards, fault = laws.CompileBoundary(r.boundary.With("read", []string{"/"}).With("write", []string{"/"})); fault != nil {
		return nil, fault
	}
	r.read, r.write = compile(pattern.Exact, r.list("read")...), compile(pattern.Exact, r.list("write")...)
	r.notSecrets = compile(pattern.Exact, r.list("not_secrets")...)
	if r.later, fault = vigil.CompileLater(r.boundary, policy.Get("workspace").Text()); fault != nil {
		return nil, fault
	}
	return r, nil
}

func (r *rules) list(key string) []string { return r.boundary.Get(key).Texts() }

// forbids returns the rule that keeps an operation from a path, if one does.
func (r *rules) forbids(op laws.Op, path string) (string, bool) {
	v := r.guards.Access(laws.Access{Op: op, Path: path})
	if v.Decision == kernel.Allow {
		return "", false
	}
	return v.Params.Get("rule").Text(), true
}

// runsLater returns the rule that names a path itself, and not a directory above it.
func (r *rules) runsLater(path string) (string, bool) {
	rule, ok := r.later.Match(path)
	return rule, ok && !r.isLater(filepath.Dir(path))
}

func (r *rules) isLater(path string) bool {
	_, ok := r.later.Match(path)
	return ok
}

// compile is for a policy's patterns, which the kernel has compiled before.
func compile(fold pattern.Case, patterns ...string) *pattern.Paths {
	compiled, _ := pattern.CompilePaths(kernel.Of(patterns), fold)
	return compiled
}

func covers(p *pattern.Paths, path string) bool { return p.Index(path) >= 0 }

// parts returns a pattern's components, without the ** at its end that adds nothing.
func parts(text string) []string {
	all := strings.FieldsFunc(text, func(c rune) bool { return c == '/' })
	for len(all) > 0 && all[len(all)-1] == "**" {
		all = all[:len(all)-1]
	}
	return all
}

func deep(text string) bool { return slices.Contains(parts(text), "**") }

// expand returns the paths that a pattern names up to its first **. What follows its last wildcard need not exist.
func expand(text string, fold pattern.Case) []string {
	found := []string{"/"}
	for _, part := range parts(text) {
		if part == "**" {
			break
		}
		var next []string
		for _, dir := range found {
			if name, literal := pattern.Literal(part); literal {
				next = append(next, filepath.Join(dir, name))
				continue
			}
			entries, _ := os.ReadDir(dir) // what cannot be listed has no names to give
			matcher := compile(fold, "/"+part)
			for _, entry := range entries {
				if covers(matcher, "/"+entry.Name()) {
					next = append(next, filepath.Join(dir, entry.Name()))
				}
			}
		}
		found = next
	}
	return slices.DeleteFunc(found, synthetic)
}

// synthetic reports whether a path is the kernel's, and so holds no file of the machine's in a sandbox.
func synthetic(path string) bool {
	return pattern.Within(path, "/proc") || pattern.Within(path, "/dev") || pattern.Within(path, "/sys")
}

// resolved returns a path without its links, whether or not its end exists.
func resolved(path string) string {
	if p, err := (paths.Resolver{}).Resolve(path); err == nil {
		return p.Real
	}
	return filepath.Clean(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
