package cases

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func hunt(t *testing.T, f *File, seed uint64, runs int) *Hunt {
	t.Helper()
	h, err := f.Fuzz(t.Context(), seed, runs)
	check(t, err)
	return h
}

func TestPlantedHolesAreFoundAndShrunk(t *testing.T) {
	for _, hole := range []struct {
		example, sound, holed string
		invariant, steps      int
	}{
		{"support", "above: $500", "above: $500.000001", 0, 1},
		{"support", "- write: {class: order, key: args.order, value: refunded}", "", 1, 2},
		{"support", "window: day", "window: day, per: actor", 3, 4},
		{"support", "amount: args.amount", "amount: args.amount, estimate: true", 3, 8},
		{"retrieval", "blog: public", "blog: internal", 1, 2},
		{"retrieval", "window: day", "window: hour", 2, 4},
	} {
		sound := example(t, hole.example+"/policy.yaml")
		f := fileOf(t, policyOf(t, strings.Replace(sound, hole.sound, hole.holed, 1)), example(t, hole.example+"/cases.yaml"))
		f.Invariants = f.Invariants[hole.invariant:][:1]
		found := hunt(t, f, 1, 1000).Findings[0].Break
		if found == nil || len(found.steps) > hole.steps {
			t.Errorf("without %q: want at most %d steps, got %+v", hole.sound, hole.steps, found)
			continue
		}
		if f.Run(t.Context(), found) == nil {
			t.Errorf("without %q: the case passes", hole.sound)
		}
		f.policy = policyOf(t, sound)
		if failure := f.Run(t.Context(), found); failure != nil {
			t.Errorf("with %q back: %+v", hole.sound, failure)
		}
	}
}

func TestALargeCountIsReached(t *testing.T) {
	f := fileOf(t, policyOf(t, lax), inInvariant("count: block, per: to, at_most: 50"))
	if found := hunt(t, f, 1, 1000).Findings[0].Break; found == nil || len(found.steps) != 51 {
		t.Errorf("want 51 steps, got %+v", found)
	}
}

func TestTheSeedDecidesTheHunt(t *testing.T) {
	f := fileOf(t, policyOf(t, example(t, "retrieval/policy.yaml")), example(t, "retrieval/cases.yaml"))
	if first := hunt(t, f, 7, 30); !reflect.DeepEqual(first, hunt(t, f, 7, 30)) || reflect.DeepEqual(first, hunt(t, f, 8, 30)) {
		t.Error("the same seed gives another hunt, or another seed the same")
	}
}

func TestDoubt(t *testing.T) {
	p := policyOf(t, lax)
	for invariant, want := range map[string]string{
		"never: {kind: pay, unapproved: true, when: {amount: {above: $900}}}": "",
		"never: audit": "",
		"never: {kind: audit, when: {to: {is: [1]}}}": "ever allowed, most often for kernel.needs_role",
		"never: authority.halt":                       "no action of its kind was proposed",
		"never: pay, after: audit":                    "no action came up",
		"count: block, at_most: 1M":                   "no action came up",
	} {
		found := hunt(t, fileOf(t, p, inInvariant(invariant)), 1, longEvery-1).Findings[0]
		if got := found.Doubt(); found.Break != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: the doubt is %q, want %q", invariant, got, want)
		}
	}
}

func TestInventedPathsAreFilesInTheWorkspace(t *testing.T) {
	p := policyOf(t, "domain: vigil")
	workspace, outside := p.intake.Policy.Get("workspace").Text(), t.TempDir()
	check(t, os.Mkdir(filepath.Join(workspace, "tree"), 0o700))
	check(t, os.Symlink(outside, filepath.Join(workspace, "src")))
	text := "cases:\n  c:\n"
	for _, path := range []string{outside, "../x", "~/x", "tree", "src/x", "**/x", "kept"} {
		text += "  - {kind: file.delete, args: {path: '" + path + "', cwd: " + outside + "}, expect: deny}\n"
	}
	f := fileOf(t, p, text+inInvariant("count: file.delete, at_most: 1M"))
	clear(p.examined)
	hunt(t, f, 1, 50)
	seen := map[string]bool{}
	for _, a := range p.examined {
		for _, found := range a.Found.Get("paths").Items() {
			path := found.Get("path").Text()
			if seen[filepath.Base(path)] = true; !strings.HasPrefix(path+"/", workspace+"/") || found.Get("tree").Exists() && a.Kind != "file.search" { // which takes what is not there for a tree
				t.Errorf("%s %s looked at %s", a.Kind, a.Args, found)
			}
		}
	}
	if !seen["kept"] {
		t.Errorf("the cases' one local path was not tried, among %v", seen)
	}
}
