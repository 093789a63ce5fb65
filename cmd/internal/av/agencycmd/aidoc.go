package agencycmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

func (a app) aidoc() *cobra.Command {
	return &cobra.Command{
		Use:   "aidoc AGENT",
		Short: "Print an agent's identity document, with its fingerprint",
		Long: `Print the AIDoc of the agent with that id, name or GAID, as JSON. What the registry does not
hold is null. AR3 in docs/spec says how to compute the fingerprint.`,
		Example: "  av agency aidoc worker-1",
		Args:    cli.Args(1, 1),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
				ids, err := agentIDs(cmd.Context(), k, names)
				if err != nil {
					return err
				}
				id := ids[0]
				state, err := base.View(cmd.Context(), k, domainlaws.Agency, agency.AgentPrefix+id, agency.CardPrefix+id, agency.AssurancePrefix+id)
				if err != nil {
					return err
				}
				text, err := json.MarshalIndent(aidocOf(state, id), "", "  ")
				if a.JSON {
					text, err = json.Marshal(aidocOf(state, id))
				}
				for line := range strings.Lines(string(text)) {
					_, _ = fmt.Fprintln(a.Out(), cli.CleanJSON(strings.TrimSuffix(line, "\n"))) // Flush reports a failure
				}
				return err
			})
		},
	}
}

// aidoc has the keys of the DPF agent meta-model's AIDoc, in its order.
type aidoc struct {
	GAID        string `json:"gaid"`
	Issuer      string `json:"issuer"`
	SubjectType string `json:"subject_type"`
	SubjectName string `json:"subject_name"`
	Principal   string `json:"principal_ref"`
	Status      string `json:"status"`
	Exposure    string `json:"exposure_state"`
	Validation  string `json:"validation_state"`
	Stage       string `json:"lifecycle_stage"`
	Sensitivity string `json:"data_sensitivity_profile"`
	Model       struct {
		Default     any `json:"default_model_id"`
		Provider    any `json:"pinned_provider_id"`
		Pinned      any `json:"pinned_model_id"`
		MinimumTier any `json:"minimum_tier"`
		BudgetClass any `json:"budget_class"`
		Execution   any `json:"execution_type"`
		Temperature any `json:"temperature"`
		MaxTokens   any `json:"max_tokens"`
	} `json:"model_binding"`
	Oversight struct {
		Tier      int64  `json:"default_tier"`
		Policy    string `json:"policy"`
		Autonomy  any    `json:"autonomy_level"`
		Delegates bool   `json:"allow_delegation"`
		RiskBand  any    `json:"max_delegation_risk_band"`
	} `json:"hitl_profile"`
	Prompts     []string `json:"prompt_class_refs"`
	Tools       []string `json:"tool_surface"`
	Classes     []string `json:"authorization_classes"`
	Fingerprint string   `json:"operating_profile_fingerprint"`
}

func aidocOf(state kernel.View, id string) aidoc {
	card, profile := agency.CardOf(state, id), state.Get(agency.AgentPrefix+id)
	d := aidoc{
		GAID: card.Get("gaid").Text(), SubjectType: "agent", SubjectName: card.Get("name").Text(), Principal: id,
		Status: profile.Get("phase").Text(), Exposure: "private", Sensitivity: card.Get("sensitivity").Text(),
		Prompts: append([]string{}, card.Get("prompts").Texts()...), Tools: append([]string{}, card.Get("tools").Texts()...), Classes: []string{},
		Fingerprint: profile.Get("fingerprint").Text(),
	}
	d.Issuer = strings.Split(d.GAID, ":")[2]
	d.Validation, _ = agency.Validation(state, id)
	switch d.Stage = card.Get("stage").Text(); d.Status {
	case agency.Decommissioned:
		d.Stage = "retirement"
	case agency.Provisioning, agency.Bootstrap:
		d.Stage = cmp.Or(d.Stage, "build")
	default:
		d.Stage = cmp.Or(d.Stage, "production")
	}
	model := func(key string) any {
		switch v := card.Get("model").Get(key); {
		case !v.Exists():
			return nil
		case key == "temperature":
			return json.Number(kernel.FormatNumber(v.Int()))
		default:
			return v
		}
	}
	m, o := &d.Model, &d.Oversight
	m.Default, m.Provider, m.Execution, m.Temperature, m.MaxTokens = model("id"), model("provider"), model("runtime"), model("temperature"), model("max_tokens")
	o.Tier, o.Delegates = card.Get("oversight").Int(), card.Get("delegates_to").Len() > 0
	o.Policy = [...]string{"human-only", "approve", "review", "autonomous"}[o.Tier]
	return d
}
