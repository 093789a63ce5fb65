// Package demo is av demo, and the stage on which a Domain Law's script is played.
package demo

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/examples"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/spell"
	"github.com/agentvector/agentvector/replay"
)

// Script plays an example that is no file of proposals.
type Script struct {
	// Example names its folder in examples.
	Example string
	// Next is what the reader might run next.
	Next string
	Play func(*Stage)
}

// Command returns av demo, for some Scripts and each example that has an actions.jsonl.
func Command(a *base.App, scripts ...Script) *cobra.Command {
	var all []Script
	played, _ := fs.Glob(examples.Files, "*/actions.jsonl") // which is a good pattern
	for _, file := range played {
		example := path.Dir(file)
		all = append(all, Script{example, "av check --policy examples/" + example + "/policy.yaml FILE", playActions})
	}
	all = append(all, scripts...)
	var names []string
	for _, script := range all {
		names = append(names, script.Example)
	}

	return &cobra.Command{
		Use:   "demo [EXAMPLE]",
		Short: "Put an example agent through a real store, then replay it",
		Long: `Decide the actions in examples/EXAMPLE/actions.jsonl under examples/EXAMPLE/policy.yaml,
then replay the log. None of the actions is run. The demo plays the Steward: it takes
the actions that state that role, issues a token for any other, and approves an
escalation labelled "demo":"approve". The store keeps any times that the actions state.

The examples are vigil, a coding agent; support (or custom), an agent that gives
refunds; retrieval, an agent with sub-agents; flight, a drone; dispatch, which
plays variations on the flight release in examples/dispatch/release.yaml; chronicle,
in which a scripted narrator plays examples/chronicle/adventure.yaml; and agency, in which
five scripted agents see a piece of work through, by way of a service on loopback.

The store is temporary. To keep it and look at it afterwards, name a new one with --store.`,
		Example:   "  av demo\n  av demo flight --store kept",
		Args:      cli.Args(0, 1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			example := strings.ToLower(cmp.Or(append(args, domainlaws.Vigil.Name)...))
			if example == domainlaws.Custom.Name {
				example = "support"
			}
			i := slices.Index(names, example)
			if i < 0 {
				return spell.Unknown("example", example, names)
			}
			scratch, err := os.MkdirTemp("", "av-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(scratch)
			s := &Stage{App: a, Ctx: cmd.Context(), Example: example, tokens: map[string]string{}}
			// Only the flag: $AV_STORE names a store that is in real use.
			s.Dir = cmp.Or(cmd.Flag("store").Value.String(), filepath.Join(scratch, "store"))
			s.Policy = agentvector.Policy{YAML: s.File("policy.yaml"), Workspace: filepath.Join(scratch, "app")}
			if err := cmp.Or(s.Err, os.Mkdir(s.Policy.Workspace, 0o700)); err != nil {
				return err
			}
			if all[i].Play(s); s.Err != nil {
				return s.Err
			}
			return s.replay(all[i].Next)
		},
	}
}

func playActions(s *Stage) {
	actions := s.File("actions.jsonl")
	s.Run("actions.jsonl", beginning(actions), func() {
		err := s.Stream(s.Ctx, strings.NewReader(actions), s.Propose, func(d agentvector.Decision) error {
			if d.Outcome == agentvector.Escalate && d.Action.Labels.Get("demo").Text() == "approve" {
				s.Approve(d)
			}
			return s.Err
		})
		// Denials and escalations are what the demo is there to show.
		if !errors.Is(err, cli.Denied) && !errors.Is(err, cli.Escalated) {
			s.Err = cmp.Or(s.Err, err)
		}
	})
}

// beginning returns the time that the first action states, so that its example plays the same on any day. It may be zero.
func beginning(actions string) time.Time {
	for line := range intake.Lines(strings.NewReader(actions)) {
		return line.Proposal.At
	}
	return time.Time{}
}

func (s *Stage) replay(next string) error {
	s.Caption("Replaying the log from disk.")
	log, err := replay.Store(s.Ctx, s.Dir)
	if err != nil {
		return err
	}
	defer log.Close()
	s.Err = s.Verify(s.Ctx, log)
	s.Caption("To try your own, beside the examples/ of a clone or an archive: " + next)
	return s.Err
}
