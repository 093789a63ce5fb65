// Package avreplay is the program avreplay.
package avreplay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

type app struct {
	*cli.App
	bundle string
}

// Main runs avreplay, and returns its exit status.
func Main() int {
	// Replay makes garbage fast and keeps little, so the collector would run all the time.
	// This counts as live heap, which spaces it out. Never touched, it is never resident.
	headroom := make([]byte, 48<<20)
	defer runtime.KeepAlive(headroom)
	return New().Run()
}

// New returns avreplay with all its commands.
func New() *cli.App {
	root := &cobra.Command{
		Use:   "avreplay",
		Short: "Find out what an agent was allowed to do, and why",
		Long: `avreplay reads the log of a store, stopped or in use, or of a bundle, and never changes it.

Begin with verify, to know that the log can be trusted. Find the Event with log, and have it
explained. Then try a better policy on the same history with whatif.`,
	}
	a := &app{App: cli.NewApp(root)}
	root.PersistentFlags().StringVar(&a.bundle, "bundle", "", "read this `FILE`, which avreplay export wrote, instead of a store")
	a.Admit = func(cmd *cobra.Command) error { return cli.NotBoth(cmd, "store", "bundle") }
	root.AddCommand(a.verify(), a.log(), a.explain(), a.notes(), a.state(), a.diff(), a.whatif(), a.report(), a.export(), a.fixture())
	return a.App
}

func (a *app) open(ctx context.Context) (*replay.Log, error) {
	if a.bundle != "" {
		return replay.Bundle(a.bundle)
	}
	dir, err := a.Store()
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err == nil && info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a file, and a store is a directory; name a bundle with --bundle", dir)
	}
	return replay.Store(ctx, dir)
}

// reading makes a command of a call that reads the log, and says what it is doing if that takes long.
func (a *app) reading(doing string, call func(context.Context, *replay.Log, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		log, err := a.open(cmd.Context())
		if err != nil {
			return err
		}
		defer log.Close()
		log.Progress = a.Progress(doing)
		// What a damaged bundle still has is worth having, but must not pass for all of it.
		if err = call(cmd.Context(), log, args); err == nil && log.Damage != nil {
			err = log.Damage
		}
		if _, blamed := errors.AsType[*replay.Fault](err); blamed && cmd.Name() != "verify" {
			return fmt.Errorf("%w; avreplay verify names the first fault, and the last good Event", err)
		}
		return err
	}
}

// learn has arguments shown in the units of the policy before an Event. Without it they are only plainer.
func (a *app) learn(ctx context.Context, log *replay.Log, seq int64) {
	if a.JSON || seq < 2 {
		return
	}
	if state, err := log.StateAt(ctx, min(seq-1, log.Head.Seq)); err == nil {
		a.Learn([]kernel.Change{{Key: kernel.PolicyKey, Value: policyOf(state)}})
	}
}

func policyOf(state replay.State) kernel.Value {
	for e := range state.Entries(0) {
		if e.Key == kernel.PolicyKey {
			return e.Value
		}
	}
	return kernel.Value{}
}

func entriesOf(events []*kernel.Event) (entries []agentvector.Entry) {
	for _, e := range events {
		entries = append(entries, agentvector.EntryOf(*e))
	}
	return entries
}
