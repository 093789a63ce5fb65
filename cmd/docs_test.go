package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/examples"
)

var fence = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// TestDocs runs each page's console blocks in order, in a workspace of its own.
// In what a command is shown to print, … stands for anything. A yaml block that
// names its domain must be a valid policy, and a go block must be quoted from a
// program in examples.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	check(t, err)
	program, err := os.ReadFile("../examples/embed/main.go")
	check(t, err)
	unindent := strings.NewReplacer("\t", "")
	commands := 0
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		check(t, err)
		top := t.TempDir()
		check(t, os.CopyFS(filepath.Join(top, "app", "examples"), examples.Files))
		for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
			switch language, body := block[1], block[2]; {
			case language == "console":
				commands += runTranscript(t, top, page, body)
			case language == "yaml" && strings.HasPrefix(body, "domain:"):
				if _, err := (agentvector.Policy{YAML: body}).Validate(); err != nil {
					t.Errorf("%s: %v", page, err)
				}
			case language == "go" && !strings.Contains(unindent.Replace(string(program)), unindent.Replace(body)):
				t.Errorf("%s: this is not in examples/embed:\n%s", page, body)
			}
		}
	}
	if commands == 0 {
		t.Error("the docs show no command")
	}
}

func runTranscript(t *testing.T, top, page, transcript string) int {
	steps := strings.Split("\n"+transcript, "\n$ ")[1:]
	for _, step := range steps {
		command, shown, _ := strings.Cut(step, "\n")
		cmd := exec.Command("sh", "-c", strings.Replace(command, "go run ./cmd/", "", 1))
		cmd.Dir, cmd.Env = filepath.Join(top, "app"), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(top, "home")}
		out, _ := cmd.CombinedOutput() // a denial's status is not 0, and the output says so
		want := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*") + "$"
		if !regexp.MustCompile(want).MatchString(strings.TrimSpace(string(out))) {
			t.Errorf("%s: $ %s\nprints:\n%s\nbut the page shows:\n%s", page, command, out, shown)
		}
	}
	return len(steps)
}
