package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/laws/pattern"
)

// newEnv makes a workspace, a home and a temporary folder, side by side with a
// directory named out. A name that ends in "/" is a directory, and "a -> b" a link.
func newEnv(t testing.TB, files ...string) Env {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	env := Env{Dir: root + "/work", Home: root + "/home", Temp: root + "/temp"}
	for _, name := range append([]string{"./", "../home/", "../temp/", "../out/"}, files...) {
		name, target, isLink := strings.Cut(name, " -> ")
		at := filepath.Join(env.Dir, name)
		check(t, os.MkdirAll(filepath.Dir(at), 0o755))
		switch {
		case isLink:
			check(t, os.Symlink(target, at))
		case strings.HasSuffix(name, "/"):
			check(t, os.MkdirAll(at, 0o755))
		default:
			check(t, os.WriteFile(at, nil, 0o644))
		}
	}
	return env
}

func project(t testing.TB) Env {
	t.Helper()
	return newEnv(t, ".env", ".git/", "a.txt", "b.txt", "src/main.go", "src/notes.md", "away -> ../out")
}

func write(t testing.TB, env Env, name, text string) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(env.Dir, name), []byte(text), 0o644))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func analyze(t testing.TB, command string, env Env) Report {
	t.Helper()
	report, err := Analyze(command, env)
	check(t, err)
	return report
}

// effects spells out a report, lists aside: "read a.txt", "write ../out/**" for
// a Tree, "runs .", "get host", "send host", and the name of each hazard.
func effects(report Report, env Env) []string {
	show := func(at string) string {
		if rel, err := filepath.Rel(env.Dir, at); err == nil && pattern.Within(at, filepath.Dir(env.Dir)) {
			return rel
		}
		return at
	}
	var all []string
	for _, c := range report.Commands {
		for _, h := range c.Hazards {
			all = append(all, string(h.Kind))
		}
		for _, at := range c.Runs {
			all = append(all, "runs "+show(at))
		}
	}
	for _, a := range report.Accesses {
		if line := string(a.Op) + " " + show(a.Path.Real); a.Op != List && a.Tree != nil {
			all = append(all, line+"/**")
		} else if a.Op != List {
			all = append(all, line)
		}
	}
	for _, c := range report.Contacts {
		all = append(all, map[bool]string{false: "get ", true: "send "}[c.Send]+c.Host)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// example is a command and all its effects, separated by commas.
type example struct{ command, want string }

func expect(t *testing.T, env Env, examples []example) {
	t.Helper()
	for _, e := range examples {
		var want []string
		if e.want != "" {
			want = slices.Sorted(strings.SplitSeq(e.want, ", "))
		}
		if diff := cmp.Diff(want, effects(analyze(t, e.command, env), env)); diff != "" {
			t.Errorf("%s\n(-want +got):\n%s", e.command, diff)
		}
	}
}

// expectHazard checks that each command has a hazard, whatever else it does.
func expectHazard(t *testing.T, env Env, kind HazardKind, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if got := effects(analyze(t, command, env), env); !slices.Contains(got, string(kind)) {
			t.Errorf("%s\nhas %q, want %s among them", command, got, kind)
		}
	}
}
