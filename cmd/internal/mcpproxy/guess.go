package mcpproxy

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/tools"
	"github.com/agentvector/agentvector/modules/vigil"
)

// maxDirs bounds the work for each relative path.
const maxDirs = 64

// noteRoots remembers the directories that a client's message gives the server.
func (r *relay) noteRoots(msg object) {
	answers := append(slices.Collect(maps.Values(get[object](msg, "params", "inputResponses"))), msg["result"])
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, answer := range answers {
		for _, root := range get[[]any](answer, "roots") {
			if u, err := url.Parse(get[string](root, "uri")); err == nil && path.IsAbs(u.Path) && !slices.Contains(r.dirs, u.Path) && len(r.dirs) < maxDirs {
				r.dirs = append(r.dirs, u.Path)
			}
		}
	}
}

// guess returns the arguments of a tool.call, with each relative path taken from everywhere that the server might start.
func (r *relay) guess(rules policy, tool string, input object) (agentvector.Args, error) {
	r.mu.Lock()
	dirs := slices.Concat(r.dirs[:1], r.dirs, []string{rules.Get("workspace").Text()})
	r.mu.Unlock()
	args, err := toolcall.Args(tool, input, dirs...)
	if err != nil {
		return nil, invalid{err}
	}
	if writes, _ := args["writes"].([]string); writes != nil {
		args["writes"] = slices.Concat(writes, carried(rules, writes))
	}
	return args, nil
}

// carried returns the guarded names that would appear if one of some paths were a directory
// that is moved to another, as when x, which holds settings.json, becomes .claude.
func carried(rules policy, names []string) (made []string) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	dirs := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isDir(name) })
	for _, pattern := range rules.Get("boundary").Get("read_only").Texts() {
		holds := func(dir string) bool {
			_, err := os.Lstat(path.Join(expand(dir), path.Base(pattern)))
			return err == nil
		}
		if slices.ContainsFunc(dirs, holds) {
			for _, to := range names {
				made = append(made, path.Join(to, path.Base(pattern)))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(made)))
}

func isDir(name string) bool {
	info, err := os.Stat(expand(name))
	return err == nil && info.IsDir()
}

// guard holds what a declared tool's arguments look like to the boundary too, since a path
// or a command may be declared as text. No declaration gives the agent its governor.
func (r *relay) guard(ctx context.Context, rules policy, kind string, input object) error {
	untyped := maps.Clone(input)
	var typed []string
	for _, arg := range tools.Arguments(rules.tool(kind)) {
		if arg.Type != tools.PathType {
			continue
		}
		delete(untyped, arg.Name)
		for _, item := range append(slices.Clone(get[[]any](input, arg.Name)), input[arg.Name]) {
			if name, is := item.(string); is {
				typed = append(typed, name)
			}
		}
	}
	args, err := r.guess(rules, kind, untyped)
	if err != nil {
		return err
	}
	// Only a file that is here counts as read, or a repository's "/" could never be listed.
	reads, _ := args["reads"].([]string)
	reads = slices.DeleteFunc(slices.Clone(reads), func(name string) bool {
		info, err := os.Stat(expand(name))
		return err != nil || info.IsDir()
	})
	writes, _ := args["writes"].([]string)
	if len(typed) > 1 && !toolcall.Reads(kind[strings.LastIndexByte(kind, '.')+1:]) {
		writes = slices.Concat(writes, carried(rules, typed))
	}
	if len(reads)+len(writes) == 0 && args["command"] == nil {
		return nil
	}
	// The declaration may keep a value out of the log, so this record holds none but the guesses.
	delete(args, "input")
	args["reads"], args["writes"] = reads, writes
	p := r.as(vigil.ToolKind, args)
	d, err := r.Kernel.Check(ctx, p)
	if err != nil || !slices.ContainsFunc(d.Verdicts, func(v kernel.Verdict) bool {
		return v.Decision == agentvector.Deny && (strings.HasPrefix(v.Code, "boundary.") || v.Code == "shell.governor")
	}) {
		return err
	}
	if d, err = r.propose(ctx, p); err == nil { // as in a trial
		r.settle(&permit{Decision: d}, "")
	}
	return err
}

// expand leaves a name as it is if it stands for no home.
func expand(name string) string {
	expanded, _ := paths.Local.Expand(name)
	return cmp.Or(expanded, name)
}
