package shell

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func unreadable(report Report) bool {
	return slices.ContainsFunc(report.Commands, func(c Command) bool {
		return slices.ContainsFunc(c.Hazards, func(h Hazard) bool { return h.Kind == Unreadable })
	})
}

func TestSize(t *testing.T) {
	env := newEnv(t)
	command := "cat >n <<'E'\n" + strings.Repeat("x", maxCommand-15) + "\nE"
	if len(command) != maxCommand || unreadable(analyze(t, command, env)) {
		t.Errorf("a command of %d bytes was not read", len(command))
	}
	if _, err := Analyze(command+"\n", env); err == nil {
		t.Error("one byte more was accepted")
	}
}

func TestNesting(t *testing.T) {
	env := newEnv(t)
	nest := func(open, end string, n int) string { return strings.Repeat(open, n) + "x=1" + strings.Repeat(end, n) }
	analyze(t, nest("( ", " )", maxNesting-1), env)
	for _, command := range []string{
		nest("( ", " )", maxNesting), nest("( ", " )", 20_000), nest("echo $(", ")", maxNesting), nest("echo ${x:-", "}", maxNesting),
		nest("nice ", "", maxNesting), nest("eval ", "", maxNesting), `x='eval "$x"'; eval "$x"`,
	} {
		if _, err := Analyze(command, env); !errors.Is(err, errNesting) {
			t.Errorf("%.30s: got %v", command, err)
		}
	}
	// A long list is not a deep one.
	for _, joint := range []string{" && ", " | ", "; "} {
		if unreadable(analyze(t, "ls"+strings.Repeat(joint+"ls", 10*maxNesting), env)) {
			t.Errorf("a long list with %q was not read", joint)
		}
	}
}

func TestLimitsOfExpansion(t *testing.T) {
	env := newEnv(t)
	each := func(layout string) func(int) string {
		return func(n int) string {
			var command strings.Builder
			for i := range n / 2 {
				fmt.Fprintf(&command, layout, i)
			}
			return command.String() + strings.Repeat(fmt.Sprintf(layout, -1), n%2)
		}
	}
	for _, e := range []struct {
		name    string
		limit   int
		command func(n int) string
	}{
		{"words", maxWords, func(n int) string { return fmt.Sprintf("echo {2..%d}", n) }},
		{"commands", maxEffects, each("echo %[1]d; ls -%[1]d;")},
		{"accesses", maxEffects, each("cat a%[1]d b%[1]d;")},
		{"contacts", maxEffects, each("curl a%[1]d.test b%[1]d.test;")},
	} {
		if unreadable(analyze(t, e.command(e.limit), env)) {
			t.Errorf("%s: unreadable at the limit", e.name)
		}
		got := analyze(t, e.command(e.limit+1), env)
		if !unreadable(got) || max(len(got.Commands), len(got.Accesses), len(got.Contacts)) > maxEffects {
			t.Errorf("%s: readable or too long past the limit", e.name)
		}
	}
}

func TestBudgets(t *testing.T) {
	skipUnderRace(t)
	var a analysis
	if !a.spend(maxSteps) || a.spend(1) {
		t.Error("the steps do not end at maxSteps")
	}
	a = analysis{}
	if !a.visit(maxDiskEntries) || a.visit(1) {
		t.Error("the visits do not end at maxDiskEntries")
	}
	env := newEnv(t, "a -> .", "b -> .", "c -> .")
	expect(t, env, []example{{"for i in {1..30}; do for j in {1..30}; do :; done; done; ls */*/*", ""}})
	expectHazard(t, env, Unreadable, "for i in {1..3000}; do for j in {1..3000}; do :; done; done", "ls "+strings.Repeat("*/", 30))
}

func TestManyBranchesForgetValuesBeforeDirectories(t *testing.T) {
	var branches strings.Builder
	for i := range 2 * maxStates {
		fmt.Fprintf(&branches, "test -f q && v%d=x; ", i)
	}
	expect(t, project(t), []example{
		{"d=n; cd src; " + branches.String() + "touch $d", "write src/n"},
		{"v0=y; " + branches.String() + "touch $v0", "unreadable"},
	})
}

// skipUnderRace leaves out a heavy test of one goroutine, which the detector only slows down.
func skipUnderRace(t *testing.T) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("too slow under the race detector")
	}
}

func TestHostileCommandsEndQuickly(t *testing.T) {
	skipUnderRace(t)
	env := project(t)
	check(t, syscall.Mkfifo(env.Dir+"/fifo", 0o644))
	full := func(head, unit, tail string) string {
		return head + strings.Repeat(unit, (maxCommand-len(head+tail))/len(unit)) + tail
	}
	numbers := func(layout string) string {
		var command strings.Builder
		for i := 0; command.Len() < maxCommand-100; i++ {
			fmt.Fprintf(&command, layout, i)
		}
		return command.String()
	}
	big := "v=" + strings.Repeat("x", maxCommand/2) + "; "
	for _, command := range []string{
		"tar xf fifo; unzip fifo; patch <fifo; cat fifo/*; git apply /dev/zero",
		"echo " + strings.Repeat("{a,b}", 100), full("a=x;", "a=$a$a;", ""), full("", "a||", "a"), full("", "cd a;", ""),
		full("", "$((", ""), full("echo ", "{", ""), full("echo ", "{a,", ""), full("echo ", "[", ""), full("cat ", "a/", ""),
		full("cat ", "* ", ""), full("ls -", "l", ""), full("grep ", "-e a ", ""), full("git log ", "--o ", ""), full("git diff -- ", "a ", ""),
		full("find . ", "! ", ""), full("find ", ". ", "-exec cat {} +"), full("sed '", "s/[[:/", "'"), full("awk '", "()/", "'"),
		full("awk '", "/[/]/;", "'"), full("cp ", "a ", "b"), full("tar c", "v", ""), full("", "cp -r . a;", ""), full("", "mv a b;mv b a;", ""),
		full(big, "echo $v;", ""), full(big, "w=$v;", ""), full(big, ": ${v%x};", ""), full(big+"{ ", "read a;", "} <<<$v"),
		full(big+"{ ", "ls;", "} <<<$v"), full(big, ": $((v));", ""), full(big, ": ${#v};", ""), full("a=({1..4000});", `: ${a[3999]};`, ""),
		numbers("v%d=1;"), numbers("f%[1]d(){ f%[1]d;};"), numbers("ln -s a l%d;"), numbers("ln -s t%d l;"), numbers("trap 'a%d' 0;"),
		numbers("alias a=b%d;a;"), numbers("echo %d >>f;sh f;"), numbers("a&&v%d=1;"), numbers("cp a%d b;"),
		strings.Repeat("while a; do v=$v.; ", 40) + ":" + strings.Repeat("; done", 40),
		"f0() { :; };" + strings.Repeat("f1() { f0; f0; }; f2() { f1; f1; };", 20) + "f2",
		"find . -exec mv {} n ';'", "mkdir d; cp -r d d/e; cp -r d d/e/f; ls d/**",
	} {
		start := time.Now()
		_, _ = Analyze(command, env)
		if took := time.Since(start); took > slowest {
			t.Errorf("%.50s… took %v", command, took)
		}
	}
}

// slowest is twenty times the true cost, which leaves room for a busy machine.
const slowest = 10 * time.Second
