// Package base is what av's commands share: the way to a store or a service, the flags that name a
// policy, and the printing of decisions.
package base

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/webhook"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/replay"
)

// App is the program av.
type App struct {
	*cli.App
	reach
}

// New returns av, with no commands yet.
func New(root *cobra.Command) *App {
	a := &App{App: cli.NewApp(root)}
	a.addReachFlags()
	return a
}

// Open runs a call on the service or the store, with the token if there is one. Its command is Anywhere.
func (a *App) Open(ctx context.Context, call func(*agentvector.Kernel) error) error {
	service, err := a.Service()
	if err != nil {
		return err
	}
	if service.URLs != nil {
		k, err := agentvector.Dial(ctx, service)
		return a.Use(ctx, k, err, call)
	}
	dir, err := a.Store()
	if err != nil {
		return err
	}
	return a.OpenDir(ctx, dir, func(k *agentvector.Kernel) error { return call(k.WithToken(service.Token)) })
}

// OpenDir runs a call on the store in a directory.
func (a *App) OpenDir(ctx context.Context, dir string, call func(*agentvector.Kernel) error) error {
	k, err := agentvector.Open(ctx, dir)
	return a.Use(ctx, k, err, call)
}

// Use runs a call on a Kernel and closes it, unless err says that it could not be opened.
func (a *App) Use(ctx context.Context, k *agentvector.Kernel, err error, call func(*agentvector.Kernel) error) error {
	if err != nil {
		return err
	}
	if err = a.LearnFrom(ctx, k); err == nil {
		err = call(k)
	}
	// What was answered is durable, so an answer outranks a failure to close.
	return cmp.Or(err, k.Close())
}

// Here returns the store, for a command that needs the store itself.
func (a *App) Here() (string, error) {
	dir, err := a.Store()
	if err != nil {
		return "", err
	}
	return api.Locate(dir)
}

// NewNamedStore returns the directory for a store that belongs to no workspace here.
func (a *App) NewNamedStore() (string, error) {
	if a.Named() == "" {
		return "", errors.New("name the new store's directory with --store")
	}
	return filepath.Abs(a.Named())
}

// ReadLog runs a call on the store's log. What a damaged one still has must not pass for all of it.
func (a *App) ReadLog(ctx context.Context, call func(*replay.Log) error) error {
	dir, err := a.Here()
	if err != nil {
		return err
	}
	log, err := replay.Store(ctx, dir)
	if err != nil {
		return err
	}
	defer log.Close()
	log.Progress = a.Progress("reading")
	if err = call(log); err == nil && log.Damage != nil {
		return log.Damage
	}
	return err
}

// Notify delivers a store's notifications until its result is called, which must be before k closes.
func (a *App) Notify(ctx context.Context, k *agentvector.Kernel, store string) func() {
	stop := webhook.Start(ctx, k, store)
	return func() {
		if err := stop(); err != nil {
			a.Problemf("%s", err.Error())
		}
	}
}

// NodeOptions are for a store that this program opens without a Kernel.
func NodeOptions() cluster.Options {
	return cluster.Options{Ledger: ledger.Options{Domains: domainlaws.All(), Release: agentvector.Version()}}
}
