package avreplay

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/history"
	"github.com/agentvector/agentvector/kernel"
)

// filter picks Events. An empty field picks all.
type filter struct {
	ids, labels, actors, kinds, decisions, laws, codes, paths, keys []string
	about                                                           int64
	notices                                                         bool

	tests []func(*kernel.Event) bool
}

func addFilterFlags(cmd *cobra.Command) *filter {
	f, flags := new(filter), cmd.Flags()
	flags.StringArrayVar(&f.ids, "id", nil, "only the proposal with this `ID`")
	flags.StringArrayVar(&f.labels, "label", nil, "only Events with this label, as `KEY=VALUE` or KEY; each that is given must fit")
	flags.StringArrayVar(&f.actors, "actor", nil, "only the Events of this `ACTOR`")
	flags.StringSliceVar(&f.kinds, "kind", nil, "only actions of this `KIND`, which may end in *")
	flags.StringSliceVar(&f.decisions, "decision", nil, "only this `DECISION`: allow, deny or escalate")
	flags.StringSliceVar(&f.laws, "law", nil, "only decisions that this `LAW` or module gave")
	flags.StringSliceVar(&f.codes, "code", nil, "only Events with a Verdict of this `CODE`, which may end in *")
	flags.StringArrayVar(&f.paths, "path", nil, "only actions on this `PATH` or below it; it may be a glob, and a relative one fits anywhere")
	flags.StringArrayVar(&f.keys, "changed", nil, "only Events that changed a key of State that begins with `PREFIX`")
	flags.Int64Var(&f.about, "about", 0, "only Event `SEQ`, and its receipts or what became of its approval")
	flags.BoolVar(&f.notices, "notices", false, "only allowed actions that the Steward should hear of")
	cli.Choices(cmd, "decision", "allow", "deny", "escalate")
	return f
}

// prepare turns the flags into tests.
func (f *filter) prepare() error {
	for i, word := range f.decisions {
		if f.decisions[i] = strings.ToLower(strings.TrimSpace(word)); new(kernel.Decision).UnmarshalText([]byte(f.decisions[i])) != nil {
			return fmt.Errorf("%q is not a decision: --decision takes allow, deny or escalate", word)
		}
	}
	for _, text := range f.paths {
		if text == "" || !doublestar.ValidatePattern(text) {
			return fmt.Errorf("--path %q is no path or glob; put \\ before a [ or { that is part of a name", text)
		}
	}
	f.either(f.ids, func(e *kernel.Event, id string) bool { return e.Action.ID == id })
	f.either(f.actors, func(e *kernel.Event, actor string) bool { return e.Action.Actor == actor })
	f.either(f.kinds, func(e *kernel.Event, kind string) bool { return e.Erased == nil && named(e.Action.Kind, kind) })
	f.either(f.decisions, func(e *kernel.Event, decision string) bool { return e.Decision().String() == decision })
	f.either(f.codes, func(e *kernel.Event, code string) bool {
		return slices.ContainsFunc(e.Verdicts, func(v kernel.Verdict) bool { return named(v.Code, code) })
	})
	f.either(f.laws, gave)
	f.either(f.paths, touches)
	f.either(f.keys, func(e *kernel.Event, prefix string) bool {
		return slices.ContainsFunc(e.Changes, func(c kernel.Change) bool { return strings.HasPrefix(c.Key, prefix) })
	})
	for _, label := range f.labels {
		key, want, valued := strings.Cut(label, "=")
		f.tests = append(f.tests, func(e *kernel.Event) bool {
			got := e.Action.Labels.Get(key)
			return got.Exists() && (!valued || got.Text() == want)
		})
	}
	if f.about != 0 {
		f.tests = append(f.tests, func(e *kernel.Event) bool { return e.Action.Seq == f.about || history.Answers(e) == f.about })
	}
	if f.notices {
		f.tests = append(f.tests, func(e *kernel.Event) bool { return kernel.Notifies(e.Verdicts) })
	}
	return nil
}

func (f *filter) either(values []string, fits func(*kernel.Event, string) bool) {
	if len(values) > 0 {
		f.tests = append(f.tests, func(e *kernel.Event) bool {
			return slices.ContainsFunc(values, func(value string) bool { return fits(e, value) })
		})
	}
}

func (f *filter) picksAll() bool { return f.tests == nil }

func (f *filter) picks(e *kernel.Event) bool {
	return !slices.ContainsFunc(f.tests, func(test func(*kernel.Event) bool) bool { return !test(e) })
}

// named matches a name in any letter case, or its beginning for a pattern that ends in *.
func named(name, pattern string) bool {
	pattern, open := strings.CutSuffix(strings.TrimSpace(pattern), "*")
	if open && len(name) > len(pattern) {
		name = name[:len(pattern)]
	}
	return strings.EqualFold(name, pattern)
}

// gave leaves out a Law that passed what another denied.
func gave(e *kernel.Event, law string) bool {
	return slices.ContainsFunc(e.Verdicts, func(v kernel.Verdict) bool {
		of, _, _ := strings.Cut(v.Code, ".") // all that an erased Event has
		return v.Decision == e.Decision() && (named(v.Law, law) || v.Module != "" && named(v.Module, law) || v.Law == "" && named(of, law))
	})
}

// touches looks at the paths that intake found, by all their names. To act on a whole tree is to act on what is in it.
func touches(e *kernel.Event, want string) bool {
	want = path.Clean(want)
	glob := want
	if !path.IsAbs(glob) {
		glob = "**/" + glob
	}
	fits := func(name string) bool {
		return name != "" && (name == want || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(path.Join(glob, "**"), name))
	}
	for _, found := range e.Action.Found.Get("paths").Items() {
		resolved := found.Get("path").Text()
		if fits(resolved) || slices.ContainsFunc(found.Get("via").Texts(), fits) || found.Get("tree").Exists() && strings.HasPrefix(want, strings.TrimSuffix(resolved, "/")+"/") {
			return true
		}
	}
	return fits(e.Action.Args.Get("path").Text()) ||
		slices.ContainsFunc(e.Verdicts, func(v kernel.Verdict) bool { return fits(v.Params.Get("path").Text()) })
}
