package cmd_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/examples"
)

var fence = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// TestDocs runs each page's console blocks in order, in a workspace of its own.
// In what a command is shown to print, … stands for anything. A yaml block that
// names its domain must be a valid policy, and a go or python block must be quoted
// from a program in examples. TestExtending has the page that needs a Go module.
func TestDocs(t *testing.T) {
	pages, err := doublestar.FilepathGlob("../docs/**/*.md")
	check(t, err)
	pages = slices.DeleteFunc(pages, func(page string) bool { return page == extending })
	for _, page := range append(pages, "../README.md") {
		t.Run(strings.TrimPrefix(strings.TrimPrefix(page, "../"), "docs/"), func(t *testing.T) {
			if runPage(t, page) == 0 && page == "../README.md" {
				t.Error("the README shows no command")
			}
		})
	}
}

func runPage(t *testing.T, page string) (commands int) {
	text, err := os.ReadFile(page)
	check(t, err)
	top := t.TempDir()
	dir, env := filepath.Join(top, "app"), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(top, "home")}
	text = []byte(withFreePorts(t, string(text)))
	check(t, os.CopyFS(filepath.Join(dir, "examples"), examples.Files))
	for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
		switch language, body := block[1], block[2]; {
		case language == "console":
			commands += runTranscript(t, dir, env, page, body)
		case language == "yaml" && strings.HasPrefix(body, "domain:"):
			if _, err := (agentvector.Policy{YAML: body}).Validate(); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		case language == "go", language == "python":
			checkQuote(t, "../examples", page, body)
		}
	}
	return commands
}

var loopback = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// withFreePorts replaces each address on loopback with one that nothing else listens on.
func withFreePorts(t *testing.T, page string) string {
	free := map[string]string{}
	return loopback.ReplaceAllStringFunc(page, func(shown string) string {
		for free[shown] == "" {
			if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", 5000+rand.N(5000))); err == nil {
				if check(t, l.Close()); !slices.Contains(slices.Collect(maps.Values(free)), l.Addr().String()) {
					free[shown] = l.Addr().String()
				}
			}
		}
		return free[shown]
	})
}

// checkQuote looks for a block in the Go and Python files below a directory, whatever its indentation.
func checkQuote(t *testing.T, dir, page, block string) {
	sources, err := doublestar.Glob(os.DirFS(dir), "**/*.{go,py}")
	check(t, err)
	unindent := strings.NewReplacer("\t", "").Replace
	if !slices.ContainsFunc(sources, func(name string) bool {
		source, err := os.ReadFile(filepath.Join(dir, name))
		check(t, err)
		return strings.Contains(unindent(string(source)), unindent(block))
	}) {
		t.Errorf("%s: this is in no program in %s:\n%s", page, dir, block)
	}
}

// progress is a line that a command prints only on a slow machine.
var progress = regexp.MustCompile(`(?m)^[\w ]+: \d+%, \d+ of \d+ \w+\n`)

func runTranscript(t *testing.T, dir string, env []string, page, transcript string) int {
	steps := strings.Split("\n"+transcript, "\n$ ")[1:]
	for _, step := range steps {
		command, shown, _ := strings.Cut(step, "\n")
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, env, &syscall.SysProcAttr{Setpgid: true}
		out, _ := cmd.CombinedOutput() // a denial's status is not 0, and the output says so
		out = progress.ReplaceAll(out, nil)
		if strings.HasSuffix(command, "&") {
			t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }) // unless the page has stopped it
		}
		want := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*") + "$"
		if !regexp.MustCompile(want).MatchString(strings.TrimSpace(string(out))) {
			t.Errorf("%s: $ %s\nprints:\n%s\nbut the page shows:\n%s", page, command, out, shown)
		}
	}
	return len(steps)
}
