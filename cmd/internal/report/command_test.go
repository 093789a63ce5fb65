package report_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentvector/agentvector/cmd/internal/av"
	"github.com/agentvector/agentvector/cmd/internal/avreplay"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"av":       func() { os.Exit(av.Main()) },
		"avreplay": func() { os.Exit(avreplay.Main()) },
	})
}

func TestTheCommand(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
		return nil
	}})
}
