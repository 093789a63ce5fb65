package agencycmd

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/agency"
)

// agentIDs takes ids, names and GAIDs.
func agentIDs(ctx context.Context, k *agentvector.Kernel, names []string) (ids []string, err error) {
	for _, name := range names {
		state, err := base.View(ctx, k, domainlaws.Agency, agency.AliasKey(name))
		if err != nil {
			return nil, err
		}
		id := agency.AgentNamed(state, name)
		if id == "" {
			return nil, fmt.Errorf("no agent has the id, name or GAID %s; av agency list shows them all", name)
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// forAgents gives a command its AGENT arguments, and --all for those that fit, if any can.
func (a app) forAgents(cmd *cobra.Command, which string, fits func(state kernel.View, id string) bool,
	run func(ctx context.Context, k *agentvector.Kernel, state kernel.View, ids []string) error,
) *cobra.Command {
	var all bool
	if cmd.Args = cli.Args(1, cli.Many); fits != nil {
		cmd.Args = cli.Args(0, cli.Many)
		cmd.Flags().BoolVar(&all, "all", false, "take every agent "+which)
	}
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if all == (len(names) > 0) {
			return cli.Usagef(cmd, "name some agents, or else give --all")
		}
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			state, err := base.View(cmd.Context(), k, domainlaws.Agency, agency.AgentPrefix, agency.AssurancePrefix)
			if err != nil {
				return err
			}
			ids, err := agentIDs(cmd.Context(), k, names)
			if err != nil {
				return err
			}
			for key := range state.Scan(agency.AgentPrefix) {
				if id := key[len(agency.AgentPrefix):]; all && fits(state, id) {
					ids = append(ids, id)
				}
			}
			return run(cmd.Context(), k, state, ids)
		})
	}
	return cmd
}

func (a app) assure() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "assure (AGENT... | --all) [--fingerprint FINGERPRINT]",
		Short: "Vouch for agents' operating profiles as they are now",
		Long: `Record that an agent's operating profile has been assessed. That lasts until its fingerprint
changes, or for registry.assurance_ttl. Only observation.readings.assurance.sources may do it.`,
		Example: "  av agency assure worker-1\n  av agency assure --all",
	}
	assessed := cmd.Flags().String("fingerprint", "", "refuse unless the profile still has this `FINGERPRINT`, from av agency aidoc")
	return a.forAgents(cmd, "whose acts wait for want of assurance", func(state kernel.View, id string) bool {
		_, held := agency.Validation(state, id)
		return held && phaseOfAgent(state, id) != agency.Decommissioned
	}, func(ctx context.Context, k *agentvector.Kernel, state kernel.View, ids []string) error {
		if len(ids) == 0 {
			a.Warnf("No agent waits for assurance.")
		}
		for _, id := range ids {
			fingerprint := *assessed
			if fingerprint == "" {
				fingerprint = state.Get(agency.AgentPrefix + id).Get("fingerprint").Text()
			}
			d, err := k.Command(ctx, agency.AssureKind, agentvector.Args{"agent": id, "fingerprint": fingerprint})
			if err = a.Report(d, err, "Assured "+id+" at "+fingerprint); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a app) list() *cobra.Command {
	type row struct {
		Agent       string       `json:"agent"`
		Phase       string       `json:"phase"`
		Oversight   int64        `json:"oversight"`
		Supervisor  string       `json:"supervisor"`
		Tokens      int64        `json:"tokens_today"`
		DailyTokens kernel.Value `json:"daily_tokens,omitzero"`
		Validation  string       `json:"validation_state"`
		Held        bool         `json:"needs_assurance"`
	}
	return &cobra.Command{
		Use:     "list",
		Short:   "Show each agent's phase, oversight, spending and assurance",
		Example: "  av agency list",
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
				state, err := base.View(cmd.Context(), k, domainlaws.Agency, agency.AgentPrefix, agency.AssurancePrefix, laws.AllotmentPrefix, laws.AllottedPrefix)
				if err != nil {
					return err
				}
				var agents []row
				for key, profile := range state.Scan(agency.AgentPrefix) {
					r := row{Agent: key[len(agency.AgentPrefix):], Phase: profile.Get("phase").Text(), Oversight: profile.Get("oversight").Int(), Supervisor: profile.Get("supervisor").Text()}
					r.Tokens, r.DailyTokens = laws.Allotted(state, r.Agent, agency.Tokens)
					r.Validation, r.Held = agency.Validation(state, r.Agent)
					agents = append(agents, r)
				}
				headings := []string{"AGENT", "PHASE", "TIER", "SUPERVISOR", "TOKENS TODAY", "ASSURANCE"}
				cli.Rows(a.Printer, agents, "No agent is registered; av agency import registers them.", headings, func(r row) []string {
					tokens, assurance := "-", "not required"
					if r.DailyTokens.Exists() {
						tokens = fmt.Sprintf("%d of %d", r.Tokens, r.DailyTokens.Int())
					}
					if r.Held || r.Validation == agency.Validated {
						assurance = r.Validation
					}
					return []string{r.Agent, r.Phase, strconv.FormatInt(r.Oversight, 10), r.Supervisor, tokens, assurance}
				})
				return nil
			})
		},
	}
}
