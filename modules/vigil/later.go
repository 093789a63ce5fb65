package vigil

import (
	"strings"

	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws/pattern"
)

// Later says which paths hold code or settings that take effect later (V8).
type Later struct {
	rules, worktrees *pattern.Paths
	workspace        string
}

// CompileLater compiles runs_later and worktrees of a policy's filesystem section.
func CompileLater(section kernel.Value, workspace string) (*Later, *kernel.Fault) {
	rules, fault := pattern.CompilePaths(section.Get("runs_later"), pattern.Fold)
	if fault != nil {
		return nil, fault.In("runs_later")
	}
	worktrees, fault := pattern.CompilePaths(section.Get("worktrees"), pattern.Exact)
	if fault != nil {
		return nil, fault.In("worktrees")
	}
	return &Later{rules, worktrees, strings.TrimSuffix(workspace, "/")}, nil
}

// Match returns the rule that covers a path. A worktree is a copy of the project,
// so what is in one runs later only if the same file in the workspace does too.
func (l *Later) Match(path string) (string, bool) {
	rule, ok := l.rules.Match(path)
	if !ok || !pattern.Clean(path) {
		return "", false
	}
	if l.worktrees.Index(path) < 0 {
		return rule, true
	}
	top := 1
	for top < len(path) && (path[top] != '/' || l.worktrees.Index(path[:top]) < 0) {
		top++
	}
	if top == len(path) {
		return "", false
	}
	return l.rules.Match(l.workspace + path[top:])
}
