package agentvector

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/modules/vigil"
)

// Run runs a command if it is allowed, as Do would, and waits for it. It is judged as the shell
// command with the same program, arguments, directory and changes to the environment. What it
// is given on standard input is not known, so an interpreter that would run that escalates.
func (k *Kernel) Run(ctx context.Context, actor string, cmd *exec.Cmd, opts ...DoOption) (Decision, error) {
	if cmd.Err != nil {
		return Decision{}, cmd.Err
	}
	line, err := commandLine(cmd)
	if err != nil {
		return Decision{}, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	dir, err := filepath.Abs(cmd.Dir)
	if err != nil {
		return Decision{}, err
	}
	proposal := Proposal{Actor: actor, Kind: vigil.ExecKind, Args: Args{"command": line, "cwd": dir}}
	return k.Do(ctx, proposal, func(context.Context, *Permit) error { return cmd.Run() }, opts...)
}

func commandLine(cmd *exec.Cmd) (string, error) {
	// Args[0] is only a name. It stands for the program if that is what it leads to.
	words := []string{cmd.Path}
	if len(cmd.Args) > 0 {
		if found, err := exec.LookPath(cmd.Args[0]); err == nil && found == cmd.Path {
			words[0] = cmd.Args[0]
		}
		words = append(words, cmd.Args[1:]...)
	}
	if words[0] == cmd.Path && !strings.Contains(cmd.Path, "/") {
		words[0] = "./" + cmd.Path // which is not looked for on the PATH
	}
	// An entry with no = sets nothing, and env would take it for the program.
	inherited := os.Environ()
	idle := func(v string) bool { return slices.Contains(inherited, v) || !strings.Contains(v, "=") }
	if added := slices.DeleteFunc(slices.Clone(cmd.Env), idle); len(added) > 0 {
		words = slices.Concat([]string{"env", "--"}, added, words)
	}
	line, err := intake.CommandLine(words)
	if cmd.Stdin != nil {
		line += ` <<< "$STDIN"`
	}
	return line, err
}
