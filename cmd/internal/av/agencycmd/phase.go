package agencycmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

func (a app) start() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "start (AGENT... | --all) [--reactive]",
		Short: "Let agents operate, or wake them",
		Long: `Take agents through bootstrap into proactive operation, in which they may act on their own.
A reactive agent uses tools only for a user who has engaged it.`,
		Example: "  av agency start --all\n  av agency start worker-1 --reactive",
	}
	reactive := cmd.Flags().Bool("reactive", false, "let them use tools only for a user")
	return a.forAgents(cmd, "that is in provisioning or bootstrap", func(state kernel.View, id string) bool {
		return slices.Contains([]string{agency.Provisioning, agency.Bootstrap}, phaseOfAgent(state, id))
	}, func(ctx context.Context, k *agentvector.Kernel, state kernel.View, ids []string) error {
		if *reactive {
			return a.changePhases(ctx, k, state, ids, agency.Reactive, "")
		}
		return a.changePhases(ctx, k, state, ids, agency.Proactive, "")
	})
}

func (a app) hibernate() *cobra.Command {
	return a.stopping("hibernate", "Stop agents until they are started again", agency.Hibernation)
}

func (a app) retire() *cobra.Command {
	return a.stopping("retire", "Decommission agents for good: their ids, names and GAIDs are never used again", agency.Decommissioned)
}

func (a app) stopping(verb, short, phase string) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " AGENT... [--reason TEXT]", Short: short, Example: "  av agency " + verb + " worker-1 --reason 'the project has ended'"}
	reason := cmd.Flags().String("reason", "", "record `TEXT` as the reason")
	return a.forAgents(cmd, "", nil, func(ctx context.Context, k *agentvector.Kernel, state kernel.View, ids []string) error {
		return a.changePhases(ctx, k, state, ids, phase, *reason)
	})
}

func (a app) changePhases(ctx context.Context, k *agentvector.Kernel, state kernel.View, ids []string, phase, reason string) error {
	if err := a.moveAgents(ctx, k, state, ids, phase, reason); err != nil {
		return err
	}
	a.Done(map[string]any{"agents": ids, "phase": phase}, "%s now in the phase %s", cli.Count(len(ids), "agent"), phase)
	return nil
}

// moveAgents takes each agent that is not in a phase to it, by way of bootstrap where that is needed.
func (a app) moveAgents(ctx context.Context, k *agentvector.Kernel, state kernel.View, ids []string, phase, reason string) error {
	last := map[string]string{
		agency.Reactive: agency.ReactKind, agency.Proactive: agency.PursueKind, agency.Hibernation: agency.HibernateKind, agency.Decommissioned: agency.RetireKind,
	}[phase]
	steps := map[string][]string{}
	for _, id := range ids {
		from := phaseOfAgent(state, id)
		if from == phase {
			continue
		}
		if !slices.Contains(agency.Phases.Steps[last].From, from) && slices.Contains(agency.Phases.Steps[agency.BootstrapKind].From, from) {
			steps[agency.BootstrapKind] = append(steps[agency.BootstrapKind], id)
		}
		steps[last] = append(steps[last], id)
	}
	for _, kind := range []string{agency.BootstrapKind, last} {
		for agents := range slices.Chunk(steps[kind], agency.MaxMoved) {
			args := agentvector.Args{"agents": agents}
			if reason != "" {
				args["reason"] = reason
			}
			if d, err := k.Command(ctx, kind, args); err != nil {
				return a.Report(d, err, "")
			}
		}
	}
	return nil
}

func phaseOfAgent(state kernel.View, id string) string {
	return state.Get(agency.AgentPrefix + kernel.Key(id)).Get("phase").Text()
}
