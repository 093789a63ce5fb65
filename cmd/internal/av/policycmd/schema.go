package policycmd

import (
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/reference"
)

func (a app) policySchema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema with which an editor can complete and check a policy",
		Long: "Print a JSON Schema of the policies of every Domain Law. Save it beside a policy, and begin that with\n\n" +
			"  # yaml-language-server: $schema=policy.schema.json",
		Example: "  av policy schema > policy.schema.json",
		Args:    cli.Args(0, 0),
		RunE: func(*cobra.Command, []string) error {
			schema, err := reference.Schema()
			if err == nil {
				a.Object(schema)
			}
			return err
		},
	}
}
