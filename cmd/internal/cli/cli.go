// Package cli holds what av and avreplay do alike: flags, output, errors and exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
)

// Exit is an error that only sets the exit status: all has been said already.
type Exit int

// The exit statuses other than success.
const (
	Failed    Exit = 1
	Denied    Exit = 2
	Escalated Exit = 3
)

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// App is a running program.
type App struct {
	*Printer
	store string
}

// NewApp returns a program's root command, with the flags that all its commands take.
func NewApp(root *cobra.Command) *App {
	app := &App{Printer: newPrinter(os.Stdout)}
	root.Version = fmt.Sprintf("%s (rules revision %d)", agentvector.Version(), kernel.Revision)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVar(&app.store, "store", "", "the store's `DIR` (default $AV_STORE, then this workspace's store)")
	flags.BoolVar(&app.JSON, "json", false, "print JSON, one object a line")
	_ = root.MarkPersistentFlagDirname("store") // fails only for a flag that does not exist
	return app
}

// Run runs the command line, and returns the exit status.
func (app *App) Run(root *cobra.Command) int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	err := root.ExecuteContext(ctx)
	if failure := app.Flush(); failure != nil {
		err = failure
	}
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	if errors.Is(err, context.Canceled) && !errors.Is(err, agentvector.ErrUnknown) {
		err = errors.New("interrupted")
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.ReplaceAll(line, "\t", "  "))
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", root.Name(), strings.Join(lines, "\n"))
	return int(Failed)
}

// Args accepts from least to most arguments, and otherwise shows how the command is used.
func Args(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// Interruptible returns a reader that gives up when the context ends, so that a
// signal ends a command that is waiting for its input.
func Interruptible(ctx context.Context, input io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, input)
		w.CloseWithError(err)
	}()
	return r
}
