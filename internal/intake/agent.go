package intake

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector/internal/intake/paths"
	"github.com/agentvector/agentvector/internal/intake/shell"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

func (f *finder) analyze(command string, r paths.Resolver) (shell.Report, error) {
	return shell.Analyze(command, shell.Env{Disk: f.disk, Dir: r.Dir, Home: f.disk.Home(), Temp: f.disk.Temp(), Project: f.workspace})
}

func (f *finder) accesses(report shell.Report) error {
	for _, a := range report.Accesses {
		if a.Unseen {
			f.addPath(a.Op, a.Path, "partial")
		} else if err := f.access(a.Op, a.Path, a.Tree); err != nil {
			return err
		}
	}
	return nil
}

// grep finds what a search of files' content would show. Hosts search with ripgrep or its like, so it is read as that.
func (f *finder) grep(args kernel.Value) error {
	r, err := f.resolver(args)
	if err != nil {
		return err
	}
	name, err := f.disk.Expand(args.Get("path").Text())
	if err != nil {
		return err
	}
	words := []string{"rg", "--hidden", "--ignore-case", "--regexp", args.Get("pattern").Text()}
	for _, filter := range []string{"glob", "type"} {
		if value := args.Get(filter).Text(); value != "" {
			words = append(words, "--"+filter, value)
		}
	}
	line, err := CommandLine(append(words, "--", name))
	if err != nil {
		return errors.New("an argument holds a NUL byte")
	}
	report, err := f.analyze(line, r)
	if err != nil {
		return err
	}
	if len(report.Accesses) == 0 || slices.ContainsFunc(report.Commands, func(c shell.Command) bool { return c.Hazards != nil }) {
		f.deep = true // so every file counts
		return f.file(laws.Read, args)
	}
	return f.accesses(report)
}

// CommandLine returns the Bash command that has exactly some words.
func CommandLine(words []string) (_ string, err error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			return "", err
		}
	}
	return strings.Join(quoted, " "), nil
}

// patch finds the effects of one change to several files.
func (f *finder) patch(args kernel.Value) error {
	err := errors.Join(f.each(laws.Write, "writes", args), f.each(laws.Delete, "deletes", args))
	f.out.Target = Target{}
	return err
}

func (f *finder) each(op laws.Op, key string, args kernel.Value) error {
	for _, name := range args.Get(key).Items() {
		if err := f.file(op, kernel.Map("cwd", args.Get("cwd"), "path", name)); err != nil {
			return err
		}
	}
	return nil
}

// foreign finds what a tool that nobody has declared seems to reach. Its arguments only look like paths
// and commands, so they count where a rule guards them, and not for being out of scope or unreadable.
func (f *finder) foreign(args kernel.Value) error {
	r, err := f.resolver(args)
	if err != nil {
		return err
	}
	watch, fault := f.watch()
	if fault != nil {
		return fault
	}
	f.deep = true
	for _, list := range []struct {
		key string
		op  laws.Op
	}{{"reads", laws.Read}, {"writes", laws.Write}} {
		for _, name := range args.Get(list.key).Items() {
			_ = f.file(list.op, kernel.Map("cwd", args.Get("cwd"), "path", name)) // what is no path reaches nothing
		}
	}
	var governs []string
	if report, err := f.analyze(args.Get("command").Text(), r); err == nil {
		for _, c := range report.Commands {
			for _, h := range c.Hazards {
				if h.Kind == shell.Governor {
					governs = append(governs, kernel.Clip(f.cleanCode(h.Detail), longestWord))
				}
			}
		}
		_ = f.accesses(report)
	}
	f.paths = slices.DeleteFunc(f.paths, func(found kernel.Value) bool {
		access := laws.Access{Op: laws.Op(found.Get("op").Text()), Path: found.Get("path").Text(), Via: found.Get("via").Texts()}
		whole := found.Get("tree").Exists()
		rule, _ := watch(access, whole)
		return rule == "" || strings.HasPrefix(rule, "boundary.outside_scope") && (!whole || !access.Op.Changes())
	})
	if len(f.paths) == 0 {
		f.paths = nil
	}
	f.out.Target, f.extra = Target{}, append(f.extra, "governs", kernel.When(governs != nil, governs))
	f.visited++ // the policy chose what was kept
	return nil
}
