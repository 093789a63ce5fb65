// Package av is the program av. Each of its packages has one family of commands.
package av

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/agencycmd"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/av/chroniclecmd"
	"github.com/agentvector/agentvector/cmd/internal/av/demo"
	"github.com/agentvector/agentvector/cmd/internal/av/dispatchcmd"
	"github.com/agentvector/agentvector/cmd/internal/av/flightcmd"
	"github.com/agentvector/agentvector/cmd/internal/av/hostcmd"
	"github.com/agentvector/agentvector/cmd/internal/av/kernelcmd"
	"github.com/agentvector/agentvector/cmd/internal/av/policycmd"
	"github.com/agentvector/agentvector/cmd/internal/av/servecmd"
	"github.com/agentvector/agentvector/cmd/internal/av/stewardcmd"
	"github.com/agentvector/agentvector/cmd/internal/av/storecmd"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

type app struct{ *base.App }

// Main runs av, and returns its exit status.
func Main() int { return New().Run() }

// New returns av with all its commands.
func New() *cli.App {
	a := base.New(&cobra.Command{
		Use:   "av",
		Short: "Decide, record and govern an agent's actions",
		Long: `av decides whether an agent's action may run, and records every decision in a
store that avreplay can reproduce byte for byte. It never runs the action.

To see it work, run: av demo`,
	})
	section := func(title string, commands ...*cobra.Command) {
		a.Root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			a.Root.AddCommand(cmd)
		}
	}
	section("Getting started", demo.Command(a, dispatchcmd.Demo, chroniclecmd.Demo, agencycmd.Demo), storecmd.Init(a))
	section("Agents", hostcmd.Commands(a)...)
	section("Deciding", base.Anywhere(app{a}.decide()), app{a}.check(), policycmd.Command(a))
	section("The Steward's work", stewardcmd.Commands(a)...)
	section("The log", storecmd.Commands(a)...)
	section("The service", servecmd.Commands(a)...)
	section("Domain Laws", flightcmd.Command(a), dispatchcmd.Command(a), chroniclecmd.Command(a), agencycmd.Command(a))
	section("Kernels and Laws", kernelcmd.Commands(a)...)
	return a.App
}
