package kernelcmd

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/fixtures"
)

func (a app) kernel() *cobra.Command {
	return &cobra.Command{
		Use:   "kernel",
		Short: "Answer the driver protocol with this kernel",
		Long: `Answer the driver protocol (SPEC.md, section 22) on standard input and output,
as av conform expects of any kernel. It uses no store. A bad line gets an error,
and the rest are still answered.`,
		Example: `  echo '{"id":1,"op":"encode","value":{"a":1}}' | av kernel`,
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.Read(cli.Standard, func(input io.Reader) error {
				return fixtures.Serve(cmd.Context(), input, os.Stdout, fixtures.InProcess(domainlaws.All()...))
			})
		},
	}
}
