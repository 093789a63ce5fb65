// Package cli holds what every command of av and avreplay does alike: flags, input, output, errors and exit status.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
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

// ExitFor returns the exit status of a decision, which is nil for an allow.
func ExitFor(d kernel.Decision) error {
	switch d {
	case kernel.Deny:
		return Denied
	case kernel.Escalate:
		return Escalated
	}
	return nil
}

// Worse returns the graver of two exit statuses, either of which may be nil. An error outranks a denial, and that an escalation.
func Worse(a, b error) error {
	for _, status := range []Exit{Failed, Denied} {
		if errors.Is(a, status) || errors.Is(b, status) {
			return status
		}
	}
	return cmp.Or(a, b)
}

// App is a program.
type App struct {
	*Printer
	Root *cobra.Command
	// Admit, if set, can refuse a command's flags before it runs.
	Admit func(*cobra.Command) error

	store     string
	readStdin bool
}

// NewApp gives a program's root command the flags and the checks that all its commands have.
func NewApp(root *cobra.Command) *App {
	app := &App{Printer: newPrinter(os.Stdout), Root: Group(root)}
	cobra.EnableCommandSorting = false
	app.addVersionFlag()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(flagError)
	root.PersistentFlags().StringVar(&app.store, "store", "", "use the store in `DIR` (default $AV_STORE, then this workspace's store)")
	root.PersistentFlags().BoolVar(&app.JSON, "json", false, "print JSON, one object a line")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Name() == cobra.ShellCompRequestCmd {
			completeFiles(root)
		}
		err := checkValues(cmd)
		if err == nil && app.Admit != nil {
			err = app.Admit(cmd)
		}
		if err != nil {
			return cmd.FlagErrorFunc()(cmd, err) // which a hook has its own of
		}
		return nil
	}
	return app
}

// addVersionFlag stands in for cobra's, which knows nothing of --json.
func (app *App) addVersionFlag() {
	asked, help := app.Root.Flags().BoolP("version", "v", false, "print the version, and the revision of the rules"), app.Root.RunE
	app.Root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asked {
			return help(cmd, args)
		}
		version := agentvector.Version()
		app.Done(map[string]any{"version": version, "revision": kernel.Revision}, "%s version %s (rules revision %d)", cmd.Name(), version, kernel.Revision)
		return nil
	}
}

// Run runs the command line, and returns the exit status.
func (app *App) Run() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	checkHelpTopic(app.Root)
	err := app.Root.ExecuteContext(ctx)
	if err = cmp.Or(app.Flush(), err); err == nil {
		return 0
	}
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	if errors.Is(err, context.Canceled) && !errors.Is(err, agentvector.ErrUnknown) {
		err = errors.New("interrupted")
	} else if file, ok := errors.AsType[*fs.PathError](err); ok && file.Path == Standard && errors.Is(err, fs.ErrNotExist) {
		err = errors.New("this input must be a file, and cannot come from standard input; save it, and give its name")
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.ReplaceAll(line, "\t", "  "))
	}
	app.Problemf("%s", Styled(strings.Join(lines, "\n")))
	return int(Failed)
}
