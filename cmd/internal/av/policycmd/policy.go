// Package policycmd is av policy.
package policycmd

import (
	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/install"
)

type app struct{ *base.App }

// Command returns av policy.
func Command(av *base.App) *cobra.Command {
	a := app{av}
	return cli.Group(&cobra.Command{
		Use:   "policy",
		Short: "Show, validate, test or apply a policy",
	}, base.Anywhere(a.policyShow()), a.policyValidate(), a.policySchema(), a.policyTest(), a.policyFuzz(), a.policySuggest(), base.Anywhere(a.policyApply()))
}

func (a app) policyShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show [--domain vigil | --policy FILE]",
		Short:   "Print the policy in force, defaults included",
		Long:    "Print the store's policy, or the one that the flags name, with its defaults filled in\nand its paths resolved. The output is itself a policy.",
		Example: "  av policy show\n  av policy show --domain vigil > policy.yaml",
		Args:    cli.Args(0, 0),
	}
	flags := base.AddPolicyFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var text string
		if *flags == (base.PolicyFlags{}) {
			err = a.Open(cmd.Context(), func(k *agentvector.Kernel) (err error) { text, err = k.Policy(cmd.Context()); return err })
		} else if policy, bad := a.Policy(flags); bad != nil {
			err = bad
		} else {
			text, err = policy.Show()
		}
		if err != nil {
			return err
		}
		if !a.JSON {
			a.Text("", text)
			return nil
		}
		var tree any
		if err := yaml.Load([]byte(text), &tree); err != nil {
			return err
		}
		a.Object(tree)
		return nil
	}
	return cmd
}

// onPolicyFile completes a command that takes one policy file, as an argument or as --policy.
func (a app) onPolicyFile(cmd *cobra.Command, run func(cmd *cobra.Command, name string, policy agentvector.Policy) error) *cobra.Command {
	var policy agentvector.Policy
	base.AddWorkspaceFlag(cmd, &policy.Workspace)
	cmd.Flags().StringVar(&policy.File, "policy", "", "the same as `FILE`")
	cmd.Args, cmd.ValidArgsFunction = cli.Args(0, 1), cli.YAMLFiles
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("policy") {
			args = append(args, policy.File)
		}
		if err := cli.Args(1, 1)(cmd, args); err != nil {
			return err
		}
		policy.File = args[0]
		policy, err := a.Piped(policy)
		if err != nil {
			return err
		}
		return run(cmd, args[0], policy)
	}
	return cmd
}

func (a app) policyValidate() *cobra.Command {
	return a.onPolicyFile(&cobra.Command{
		Use:     "validate FILE",
		Short:   "Check a policy, and name the line and cause of each fault",
		Example: "  av policy validate policy.yaml",
	}, func(_ *cobra.Command, name string, policy agentvector.Policy) error {
		workspace, err := a.Validate(policy)
		switch {
		case err != nil && a.JSON:
			a.Object(map[string]any{"ok": false, "error": err.Error()})
		case err != nil:
		case a.JSON:
			a.Object(map[string]any{"ok": true, "workspace": workspace})
		case workspace == "":
			a.Linef("%s is valid", name)
		default:
			a.Linef("%s is valid, for the workspace %s", name, workspace)
		}
		return err
	})
}

func (a app) policyApply() *cobra.Command {
	return a.onPolicyFile(&cobra.Command{
		Use:     "apply FILE",
		Short:   "Replace the store's policy",
		Long:    "Replace the store's policy, as a recorded Action. Approvals, halts and the spending of\nunchanged or resized budgets carry over. A policy that names no workspace keeps the store's.",
		Example: "  av policy apply policy.yaml",
	}, func(cmd *cobra.Command, name string, policy agentvector.Policy) error {
		return a.Open(cmd.Context(), func(k *agentvector.Kernel) error {
			hadRoom := install.Room(cmd.Context(), k) == ""
			d, err := k.ApplyPolicy(cmd.Context(), policy)
			// The room that av install made is in no file, and so is easily lost.
			if lacks := install.Room(cmd.Context(), k); hadRoom && lacks != "" {
				a.Warnf("note: %s", lacks)
			}
			return a.Report(d, err, "Applied "+name)
		})
	})
}
