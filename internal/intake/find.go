package intake

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/agentvector/agentvector/internal/intake/hosts"
	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/redact"
	"github.com/agentvector/agentvector/internal/intake/shell"
	"github.com/agentvector/agentvector/internal/intake/weather"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

// finder builds one Action's findings, in the form that docs/spec/vigil.md gives.
type finder struct {
	*Intake
	secrets
	ctx   context.Context
	disk  paths.Disk
	given map[string]any // the arguments, with the content that is not kept
	out   *Prepared

	paths, hosts []kernel.Value
	extra        []any // further keys and values
	deep         bool  // any operation on a directory reaches all below it
	visited      int   // entries that searches have looked at

	stores map[string]bool // whether each directory that was looked at is one
}

func (f *finder) find(kind *kernel.Kind, args kernel.Value) (kernel.Value, error) {
	if err := f.look(kind, args); err != nil {
		return kernel.Value{}, fmt.Errorf("%s: %w", kind.Name, err)
	}
	if f.visited > 0 {
		f.extra = append(f.extra, "rules", f.Digest[:16])
	}
	if f.disk.Blind() && (f.paths != nil || kind.Finds == "command") {
		f.extra = append(f.extra, "resolved", "lexical")
	}
	found := kernel.Map(append(f.extra, "paths", kernel.When(f.paths != nil, f.paths), "hosts", kernel.When(f.hosts != nil, f.hosts))...)
	if found.Size() > maxFound {
		return kernel.Value{}, fmt.Errorf("%s: its effects take more than %d MiB to record; split it up", kind.Name, maxFound>>20)
	}
	return found, nil
}

// look finds what a Kind asks for. docs/extending.md lists these, with the arguments that each reads.
func (f *finder) look(kind *kernel.Kind, args kernel.Value) error {
	if declared, isTool := f.tools[kind.Name]; isTool {
		return f.tool(declared, args)
	}
	switch kind.Finds {
	case "":
		return nil
	case "command":
		return f.command(args)
	case "read", "write", "delete", "list":
		return f.file(laws.Op(kind.Finds), args)
	case "search":
		return f.grep(args)
	case "patch":
		return f.patch(args)
	case "request", "submission", "download":
		return f.url(kind.Finds, args)
	case "address":
		return f.connect(args)
	case "tool":
		return f.foreign(args)
	case "outgoing":
		return f.outgoing()
	case "memory":
		return f.remember()
	case "prose":
		return f.draft()
	case "weather":
		// From the redacted text, since the findings quote it.
		for key, list := range weather.Find(f.out.Action.Args).Entries() {
			f.extra = append(f.extra, key, list)
		}
		return nil
	}
	return fmt.Errorf("its module asks intake to find %q, which it cannot; report that to the module's author", kind.Finds)
}

// resolver returns the Resolver for the Action's cwd, which defaults to the workspace.
func (f *finder) resolver(args kernel.Value) (paths.Resolver, error) {
	r := paths.Resolver{Disk: f.disk, Dir: f.workspace}
	if cwd := args.Get("cwd").Text(); cwd != "" {
		name, err := f.disk.Expand(cwd)
		if err != nil {
			return r, fmt.Errorf("cwd: %w", err)
		}
		dir, err := r.Resolve(name)
		if err != nil {
			return r, fmt.Errorf("cwd: %w", err)
		}
		r.Dir = dir.Real
	}
	return r, nil
}

// file finds the effects of an operation on the argument "path".
func (f *finder) file(op laws.Op, args kernel.Value) error {
	r, err := f.resolver(args)
	if err != nil {
		return err
	}
	name, err := f.disk.Expand(args.Get("path").Text())
	if err != nil {
		return err
	}
	if f.out.Target, err = f.named(r, op, name); err != nil {
		return err
	}
	if strings.ContainsAny(name, wildcards+"{") {
		return f.glob(r, op, name)
	}
	return nil
}

// named records an operation on one name.
func (f *finder) named(r paths.Resolver, op laws.Op, name string) (Target, error) {
	p, err := resolve(r, op, name)
	if err != nil {
		return Target{}, err
	}
	var tree *shell.Tree
	if (op == laws.Delete || f.deep) && f.holdsFiles(op, name, p) {
		tree = new(shell.Tree)
	}
	return Target{op, p.Real, p.Info, tree != nil}, f.access(op, p, tree)
}

// holdsFiles reports whether a name may be that of a directory with something in it.
func (f *finder) holdsFiles(op laws.Op, name string, p paths.Path) bool {
	if !f.disk.Blind() {
		return p.Info != nil && p.Info.IsDir() && !f.emptyDir(p.Real)
	}
	// Unless an extension is taken to mean a file, no tool with a path could run unattended.
	_, last := path.Split(name)
	return op == laws.Delete || len(path.Ext(strings.TrimLeft(last, "."))) < 2
}

func resolve(r paths.Resolver, op laws.Op, name string) (paths.Path, error) {
	if op == laws.Delete {
		return r.Entry(name)
	}
	return r.Resolve(name)
}

func (f *finder) addPath(op laws.Op, p paths.Path, tree string) {
	p.Via = f.names(op, p)
	clean := redact.Tokens
	if p.Info == nil && !op.Changes() && f.holds(p.Real) && f.unwatched(op, p) {
		// It is a password that only looks like a path.
		clean = func(name string) string { return path.Join("/", f.hide(unquote(redact.Tokens(name)))) }
	}
	var via []string
	for _, name := range p.Via {
		via = append(via, clean(name))
	}
	f.paths = append(f.paths, kernel.Map(
		"op", string(op), "path", clean(p.Real), "tree", kernel.When(tree != "", tree), "via", kernel.When(via != nil, via)))
}

// unwatched reports whether no rule objects to a path, so that hiding its name hides nothing from a Law.
func (f *finder) unwatched(op laws.Op, p paths.Path) bool {
	watch, fault := f.watch()
	if fault != nil {
		return false
	}
	f.visited++
	rule, _ := watch(laws.Access{Op: op, Path: p.Real, Via: p.Via}, true)
	return rule == ""
}

func (f *finder) addHost(host string, send bool) {
	f.hosts = append(f.hosts, kernel.Map("host", redact.Tokens(host), "send", kernel.When(send, true)))
}

// url finds the effects of a request.
func (f *finder) url(sort string, args kernel.Value) error {
	u, host, err := hosts.Parse(strings.TrimSpace(args.Get("url").Text()))
	if err != nil {
		return err
	}
	if len(u.Scheme) > kernel.MaxName {
		return errors.New("the URL's scheme is too long")
	}
	f.extra = append(f.extra, "scheme", redact.Tokens(u.Scheme))
	if host != "" {
		send := sort == "submission" || args.Get("body").Exists() || strings.HasPrefix(u.Scheme, "ws")
		switch strings.ToUpper(args.Get("method").Text()) {
		case "", "GET", "HEAD", "OPTIONS":
		default:
			send = true
		}
		f.addHost(host, send)
	}
	if sort != "download" {
		return nil
	}
	names := []string{redact.Tokens(path.Base(u.Path))}
	if args.Get("path").Exists() {
		if err := f.file(laws.Write, args); err != nil {
			return err
		}
		names = append(names, redact.Tokens(path.Base(f.out.Target.Path)))
	}
	// A webhook's secret can be the URL's last component. Only the ending matters.
	for i, name := range names {
		names[i] = f.hide(strings.TrimSuffix(name, path.Ext(name))) + path.Ext(name)
	}
	f.extra = append(f.extra, "names", names)
	return nil
}
