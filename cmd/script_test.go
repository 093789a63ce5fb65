package cmd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentvector/agentvector/cmd/internal/av"
	"github.com/agentvector/agentvector/cmd/internal/avreplay"
)

// TestMain puts both programs on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"av":       func() { os.Exit(av.Main()) },
		"avreplay": func() { os.Exit(avreplay.Main()) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			examples, err := filepath.Abs("../examples")
			env.Setenv("EXAMPLES", examples)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N COMMAND... runs a command that must exit with status N.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "0"
				if err := ts.Exec(args[1], args[2:]...); err != nil {
					got = strings.TrimPrefix(err.Error(), "exit status ")
				}
				if got != args[0] {
					ts.Fatalf("the exit status is %s, want %s", got, args[0])
				}
			},
		},
	})
}
