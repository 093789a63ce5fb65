package pattern

import (
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/internal/seeded"
	"github.com/agentvector/agentvector/kernel"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// covers is SPEC 8.2 and 8.3 written the slow way, with another library's wildcards.
func covers(pattern, path []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case pattern[0] == "**":
		return covers(pattern[1:], path) || len(path) > 0 && covers(pattern, path[1:])
	}
	return len(path) > 0 && doublestar.MatchUnvalidated(pattern[0], path[0]) && covers(pattern[1:], path[1:])
}

func TestPathsAgreeWithTheSlowWay(t *testing.T) {
	name := rapid.StringMatching(`[abAé😀]{1,3}`)
	part := rapid.OneOf(rapid.Just("**"), name, rapid.StringMatching(`\*?([aAé?]\*?){1,2}`), rapid.Just("*"))
	rapid.Check(t, func(t *rapid.T) {
		fold := Case(rapid.Bool().Draw(t, "fold"))
		folded := func(parts []string) []string {
			if fold {
				return strings.Fields(strings.ReplaceAll(strings.Join(parts, " "), "A", "a"))
			}
			return parts
		}
		patterns := rapid.SliceOfN(rapid.SliceOfN(part, 1, 4), 0, 8).Draw(t, "patterns")
		var texts []string
		for _, parts := range patterns {
			texts = append(texts, "/"+strings.Join(parts, "/"))
		}
		compiled, fault := CompilePaths(kernel.Of(texts), fold)
		if fault != nil {
			t.Fatal(fault)
		}
		for _, path := range rapid.SliceOfN(rapid.SliceOfN(name, 0, 5), 30, 30).Draw(t, "paths") {
			var want, wantBelow string
			for i := len(patterns) - 1; i >= 0; i-- {
				parts := folded(patterns[i])
				if covers(parts, folded(path)) {
					want = texts[i]
				}
				if n := len(path); len(parts) > n && !strings.ContainsAny(strings.Join(parts[:n+1], ""), "*?") && covers(parts[:n], folded(path)) {
					wantBelow = texts[i]
				}
			}
			text := "/" + strings.Join(path, "/")
			if got, _ := compiled.Match(text); got != want {
				t.Fatalf("the rule for %s is %q, want %q", text, got, want)
			}
			if got, _ := compiled.Below(text); got != wantBelow {
				t.Fatalf("below %s is %q, want %q", text, got, wantBelow)
			}
		}
	})
}

// Trying each way to share a path among the wildcards would never end.
func TestManyWildcardsCostNoMoreThanTheirSum(t *testing.T) {
	for pattern, path := range map[string]string{
		"/" + strings.Repeat("*a", 40) + "b":  "/" + strings.Repeat("a", 20_000),
		strings.Repeat("/**/a", 40) + "/b":    strings.Repeat("/a", 20_000),
		strings.Repeat("/**/*a*?", 20) + "/b": strings.Repeat("/aaa", 500),
	} {
		compiled, fault := CompilePaths(kernel.Of([]string{pattern}), Fold)
		if fault != nil {
			t.Fatal(fault)
		}
		if last := pattern[len(pattern)-2:]; compiled.Index(path) != -1 || compiled.Index(path+last) != 0 {
			t.Errorf("%s is wrong about a long path", pattern)
		}
	}
}

func TestAnEscapedPathMatchesOnlyItself(t *testing.T) {
	const dir = `/app/[id]/{a,b}/*?\**`
	compiled, fault := CompilePaths(kernel.Of([]string{Escape(dir)}), Exact)
	if fault != nil {
		t.Fatal(fault)
	}
	for path, want := range map[string]bool{dir: true, dir + "/x": true, dir + "x": false, `/app/[id]/{a,b}/xy\**`: false} {
		if _, got := compiled.Match(path); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}
