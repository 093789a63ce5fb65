package agencycmd

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/agentfile"
	"github.com/agentvector/agentvector/modules/agency"
)

func (a app) importRegistry() *cobra.Command {
	var start, dryRun bool
	cmd := &cobra.Command{
		Use:   "import FILE [--start]",
		Short: "Register the agents of an agent_registry.json, or update them",
		Long: `Register the agents of an agent_registry.json, as the Steward. Importing it again records only
what has changed, and an agent that it leaves out stays as it is.

If it has a cycle, a dangling reference, a duplicate or any other fault, all are listed with
their lines, and nothing is imported.

Exit status: 0 if it is imported, 1 after an error or a fault of schema, else 2 after a fault.`,
		Example:           "  av agency import examples/agency/agent_registry.json --start",
		Args:              cli.Args(1, 1),
		ValidArgsFunction: cli.Files("json"),
		RunE: func(cmd *cobra.Command, args []string) error {
			var file *agentfile.File
			if err := a.Read(args[0], func(r io.Reader) (err error) {
				file, err = agentfile.Read(r)
				return err
			}); err != nil {
				return fmt.Errorf("nothing is imported from %s: %w", args[0], err)
			}
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
				entries, err := base.Entries(cmd.Context(), k, domainlaws.Agency, agency.RegistryPrefix)
				if err != nil {
					return err
				}
				plan := file.Plan(entries)
				if plan.Faults != nil {
					return a.registryFaults(args[0], plan.Faults, file.Faults != nil)
				}
				done := imported{File: args[0], Added: len(plan.Added), Updated: len(plan.Updated), Unchanged: len(plan.Unchanged), DryRun: dryRun}
				if !dryRun {
					if err := a.importAgents(cmd.Context(), k, file, plan, start, &done); err != nil {
						return err
					}
				}
				a.tellImported(done)
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&start, "start", false, "start, as proactive, each of the file's agents that has never operated")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "check the file and count the changes, and record nothing")
	return cmd
}

type imported struct {
	File       string `json:"file"`
	Added      int    `json:"added"`
	Updated    int    `json:"updated"`
	Unchanged  int    `json:"unchanged"`
	Started    int    `json:"started"`
	Hibernated int    `json:"hibernated"`
	Retired    int    `json:"retired"`
	Unstarted  int    `json:"unstarted"`
	// Unassured are the updated agents whose acts now wait for want of assurance.
	Unassured []string `json:"unassured,omitempty"`
	DryRun    bool     `json:"dry_run,omitzero"`
}

func (a app) registryFaults(name string, faults []agentfile.Fault, ofSchema bool) error {
	if a.JSON {
		a.Object(map[string]any{"file": name, "faults": faults})
	} else {
		for _, f := range faults {
			a.Linef("%s:%d: %s [%s]", name, f.Line, f.Reason, f.Code)
		}
		a.Linef("%s has %s. Nothing was imported.", name, a.Paint(cli.Red, cli.Count(len(faults), "fault")))
	}
	if ofSchema {
		return cli.Failed
	}
	return cli.Denied
}

func (a app) importAgents(ctx context.Context, k *agentvector.Kernel, file *agentfile.File, plan agentfile.Plan, start bool, done *imported) error {
	for i, args := range plan.Imports {
		if d, err := k.Command(ctx, agency.ImportKind, args); err != nil {
			if i > 0 {
				a.Problemf("%d of the import's %d Actions are recorded; import the file again for the rest", i, len(plan.Imports))
			}
			return a.Report(d, err, "")
		}
	}
	state, err := base.View(ctx, k, domainlaws.Agency, agency.AgentPrefix, agency.AssurancePrefix)
	if err != nil {
		return err
	}
	moves := map[string][]string{}
	for _, agent := range file.Agents {
		switch phase := phaseOfAgent(state, agent.ID); {
		case phase == "" || phase == agent.Phase:
		case agent.Phase != "":
			moves[agent.Phase] = append(moves[agent.Phase], agent.ID)
		case phase == agency.Provisioning || phase == agency.Bootstrap:
			moves[agency.Proactive] = append(moves[agency.Proactive], agent.ID)
		}
	}
	if !start {
		done.Unstarted, moves[agency.Proactive] = len(moves[agency.Proactive]), nil
	}
	done.Started, done.Hibernated, done.Retired = len(moves[agency.Proactive]), len(moves[agency.Hibernation]), len(moves[agency.Decommissioned])
	for _, id := range plan.Updated {
		if _, held := agency.Validation(state, id); held {
			done.Unassured = append(done.Unassured, id)
		}
	}
	slices.Sort(done.Unassured)
	for _, phase := range []string{agency.Decommissioned, agency.Hibernation, agency.Proactive} {
		if err := a.moveAgents(ctx, k, state, moves[phase], phase, "as the imported registry says"); err != nil {
			return err
		}
	}
	return nil
}

func (a app) tellImported(done imported) {
	if a.JSON {
		a.Object(done)
		return
	}
	line := fmt.Sprintf("%s: %d added, %d updated, %d unchanged", done.File, done.Added, done.Updated, done.Unchanged)
	for i, n := range []int{done.Started, done.Hibernated, done.Retired} {
		if n > 0 {
			line += fmt.Sprintf(", %d %s", n, []string{"started", "hibernated", "retired"}[i])
		}
	}
	if done.DryRun {
		line += " (dry run)"
	}
	a.Linef("%s", line)
	if done.Unstarted > 0 {
		a.Linef("%s cannot act until started: av agency start --all", cli.Count(done.Unstarted, "agent"))
	}
	switch len(done.Unassured) {
	case 0:
	case 1:
		a.Linef("%s has no assurance for its new profile, so its acts wait for approval until: av agency assure %s", done.Unassured[0], cli.Quote(done.Unassured[0]))
	default:
		a.Linef("%d agents have no assurance for their new profiles, so their acts wait for approval; see av agency list, and av agency assure", len(done.Unassured))
	}
}
