package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const extending = "../docs/extending.md"

// outside returns the checkout, and an environment for a user's own module: offline,
// in a new home, but with the caches that this test was built from.
func outside(t *testing.T) (clone string, env []string) {
	clone, err := filepath.Abs("..")
	check(t, err)
	// A workspace reads every module that go.mod lists, and a build fetches only those that it links.
	run(t, "go", "-C", clone, "mod", "download")
	env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GOPROXY=off", "GOSUMDB=off", "GOTOOLCHAIN=local"}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "CGO_ENABLED"} {
		env = append(env, name+"="+strings.TrimSpace(run(t, "go", "env", name)))
	}
	// Or the go command leaves a process behind, writing in the home that is being removed.
	quiet := exec.Command("go", "telemetry", "off")
	quiet.Env = env
	check(t, quiet.Run())
	return clone, env
}

// TestExtending follows the manual from an empty directory to a Law that decides and replays.
func TestExtending(t *testing.T) {
	clone, env := outside(t)
	text, err := os.ReadFile(extending)
	check(t, err)
	dir, commands := t.TempDir(), 0
	for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
		switch language, body := block[1], block[2]; language {
		case "console":
			body = strings.ReplaceAll(body, "/path/to/agentvector", `"$CLONE"`)
			commands += runTranscript(t, dir, append(env, "CLONE="+clone), extending, body)
		case "go":
			checkQuote(t, dir, extending, body)
		}
	}
	if commands == 0 {
		t.Error("the page shows no command")
	}
}

func TestLawScripts(t *testing.T) {
	clone, env := outside(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/law",
		Setup: func(e *testscript.Env) error {
			e.Vars = append(append(e.Vars, env...), "CLONE="+clone)
			return nil
		},
	})
}
