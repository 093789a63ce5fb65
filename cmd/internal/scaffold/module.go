package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/cmd/internal/cli"
)

const agentvector = "github.com/agentvector/agentvector"

// importPath returns that of the current directory. If a package here could not
// import AgentVector, its error has the commands that mend that.
func importPath(ctx context.Context) (here string, tidy bool, _ error) {
	var env struct{ GOMOD, GOWORK string }
	if err := askGo(ctx, &env, "env", "-json", "GOMOD", "GOWORK"); err != nil {
		return "", false, err
	}
	if env.GOMOD == "" || env.GOMOD == os.DevNull {
		return "", false, fmt.Errorf("this is not in a Go module. Make one that uses your clone of AgentVector, then try again:\n\tgo mod init example.com/laws\n\t%s",
			useClone(env.GOWORK, "."))
	}
	type module struct{ Path string }
	var mod struct {
		Module  module
		Require []module
		Replace []struct{ Old module }
	}
	if err := askGo(ctx, &mod, "mod", "edit", "-json"); err != nil {
		return "", false, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", false, err
	}
	root := filepath.Dir(env.GOMOD)
	below, err := filepath.Rel(root, dir)
	here, ours := path.Join(mod.Module.Path, filepath.ToSlash(below)), module{agentvector}
	switch {
	case err != nil, mod.Module == ours:
		return here, false, err
	case env.GOWORK != "" && env.GOWORK != "off" && askGo(ctx, new(module), "list", "-m", "-json", mod.Module.Path, agentvector) == nil:
		return here, false, nil
	case slices.Contains(mod.Require, ours) || slices.Contains(mod.Replace, struct{ Old module }{ours}):
		return here, true, nil
	}
	top, _ := filepath.Rel(dir, root) // the other way round worked
	return "", false, fmt.Errorf("the module %s does not use AgentVector yet. Point it at your clone, then try again:\n\t%s",
		mod.Module.Path, useClone(env.GOWORK, top))
}

// useClone returns the command by which the module in a directory uses the
// clone. A workspace shares the clone's go.sum, so it needs no host.
func useClone(gowork, dir string) string {
	switch {
	case gowork == "off":
		return "go mod edit -replace " + cli.Quote(agentvector+"="+clone())
	case gowork != "":
		return "go work use " + dir + " " + cli.Quote(clone())
	case dir != ".":
		return "go -C " + dir + " work init . " + cli.Quote(clone())
	}
	return "go work init . " + cli.Quote(clone())
}

// clone returns where this program was built from, if that is still there.
func clone() string {
	_, file, _, _ := runtime.Caller(0)
	dir := strings.TrimSuffix(file, "/cmd/internal/scaffold/module.go")
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err != nil {
		return "/path/to/agentvector"
	}
	return dir
}

// askGo decodes the first value that a go command prints. It keeps the command off the network.
func askGo(ctx context.Context, into any, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "GOPROXY=off", "GONOPROXY=none")
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("%s", failed.Stderr)
	} else if err != nil {
		return fmt.Errorf("a Law is written in Go, so install it: %w", err)
	}
	return json.NewDecoder(bytes.NewReader(out)).Decode(into)
}
