package shell

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/laws/pattern"
)

// checkReport holds a report to what every report promises.
func checkReport(fail func(string, ...any), command string, env Env) {
	report, err := Analyze(command, env)
	if err != nil {
		return
	}
	for _, c := range report.Commands {
		for _, h := range c.Hazards {
			if !strings.Contains(command, h.Detail) {
				fail("the detail %q is no piece of the command", h.Detail)
			}
		}
	}
	for _, a := range report.Accesses {
		if at := a.Path.Real; !path.IsAbs(at) || at != path.Clean(at) || !known(at) {
			fail("%q is no real path", at)
		}
		if a.Tree != nil && a.Tree.Skip != nil {
			a.Tree.Skip("src", true)
			a.Tree.Skip("src/main.go", false)
		}
	}
	if _, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err != nil && !unreadable(report) {
		fail("a parse error passed: %v", err)
	}
	again, _ := Analyze(command, env)
	// The rest of the disk, and /proc above all, may change between the two.
	if slices.ContainsFunc(slices.Concat(report.Accesses, again.Accesses), func(a Access) bool {
		return !pattern.Within(a.Path.Real, path.Dir(env.Dir)) && strings.ContainsAny(command, "*?[")
	}) {
		return
	}
	if !cmp.Equal(report.Commands, again.Commands) || !slices.Equal(effects(report, env), effects(again, env)) {
		fail("a second report differs")
	}
}

// seeded runs a property on the same cases every time.
func seeded[V any](t *testing.T, cases *rapid.Generator[V], n int, property func(V)) {
	t.Helper()
	for seed := 1; seed <= n && !t.Failed(); seed++ {
		property(cases.Example(seed))
	}
}

func TestNoWrappingHidesAnEffect(t *testing.T) {
	env := project(t)
	// %c is the inner command, and %q the same as one quoted word.
	wrappings := rapid.SliceOfN(rapid.SampledFrom([]string{
		"( %c )", "{ %c; } 2>/dev/null", "true && { %c; }", "true | { %c; }", "if test -f q; then %c; fi", "case x in y) %c;; esac",
		"for i in 1 2; do %c; done", "while test -f q; do %c; done", "echo \"$( %c )\"", "cat <( %c )", "{ %c; } & wait", "eval %q",
		"bash -c %q", "env A=1 timeout 5 sh -c %q", "bash <<<%q", "find . -maxdepth 0 -exec bash -c %q ';'", "v=%q; eval \"$v\"",
	}), 1, 5)
	seeded(t, wrappings, 300, func(layers []string) {
		command := "cat .env >~/copy"
		for _, layer := range layers {
			quoted := "'" + strings.ReplaceAll(command, "'", `'\''`) + "'"
			command = strings.NewReplacer("%c", command, "%q", quoted).Replace(layer)
		}
		if diff := cmp.Diff([]string{"read .env", "write ../home/copy"}, effects(analyze(t, command, env), env)); diff != "" {
			t.Errorf("%s\n(-want +got):\n%s", command, diff)
		}
	})
}

func TestAnyProgramTakesAnyWords(t *testing.T) {
	env := project(t)
	table, err := loadTable()
	check(t, err)
	names := slices.Concat(slices.Sorted(maps.Keys(table.programs)), strings.Fields("cd read set shift trap unset export exec source mapfile"))
	odd := []string{
		"''", "-", "--", "-x", ".", "src", "a.txt", "away/", "$v", `"$v"`, `"-$v"`, "a=b", "a:b", "{}", "';'", "*", "1", "$(find src)",
		`"$(date +%s)"`, `"$(find src)/x"`, "<(ls)", "<a.txt", ":::", "@",
	}
	for _, name := range names {
		commands := rapid.Custom(func(t *rapid.T) string {
			command, p := "'"+name+"'", table.entry(name)
			for p != nil && len(p.commands) > 0 {
				sub := rapid.SampledFrom(slices.Sorted(maps.Keys(p.commands))).Draw(t, "subcommand")
				command, p = command+" "+sub, p.commands[sub]
			}
			words := odd
			if p != nil {
				words = slices.Concat(odd, slices.Sorted(maps.Keys(p.flags)))
			}
			return command + " " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 6).Draw(t, "words"), " ")
		})
		seeded(t, commands, 8, func(command string) {
			checkReport(func(layout string, args ...any) { t.Errorf("%s: "+layout, append([]any{command}, args...)...) }, command, env)
		})
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, seed := range []string{
		`cd src && for f in *.go; do mv "$f" "${f%.go}.$((i++))"; done`,
		`find . -name '*.md' -o -type d -prune -exec sh -c 'cat "$1"' _ {} \; | xargs -n1 -I{} cp -r {} away`,
		"f() { local a=($@); read -r b <<<${a[0]:1}; }; f x | tee >(sed -e '/a/w b' -i a.txt) 2>&1",
		"git apply <<E\n--- a/x\n+++ b/x\n@@\nE\ngit -C src push origin +x; tar xzf a.txt; curl -d @a.txt a.test:1",
		`ln -s ../out l; awk '/[a]/ { print > "l/x" }'; grep -rl 'a\|b' . | parallel echo {.}; printf '%s\n' $(date +%F)`,
	} {
		f.Add(seed)
	}
	env := project(f)
	f.Fuzz(func(t *testing.T, command string) { checkReport(t.Errorf, command, env) })
}
