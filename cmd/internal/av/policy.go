package av

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

func (a app) policy() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policy (show | validate | schema | test | fuzz | suggest | apply)",
		Short: "Show, validate, test or apply a policy",
		Args:  cli.Args(0, 0),
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.policyShow(), a.policyValidate(), a.policySchema(), a.policyTest(), a.policyFuzz(), a.policySuggest(), a.policyApply())
	return cmd
}

func (a app) policyShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [--domain vigil | --policy FILE]",
		Short: "Print the policy in force, defaults included",
		Long:  "Print the store's policy, or the one that the flags name, with its defaults filled in\nand its paths resolved. The output is itself a policy.",
		Args:  cli.Args(0, 0),
	}
	flags := addPolicyFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var text string
		if *flags == (policyFlags{}) {
			err = a.open(cmd.Context(), func(k *agentvector.Kernel) (err error) { text, err = k.Policy(cmd.Context()); return err })
		} else if policy, bad := flags.policy(); bad != nil {
			err = bad
		} else {
			text, err = policy.Show()
		}
		if err != nil {
			return err
		}
		if !a.JSON {
			a.Linef("%s", cli.Styled(strings.TrimSuffix(text, "\n"))) // YAML has escaped it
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
func onPolicyFile(cmd *cobra.Command, run func(*cobra.Command, agentvector.Policy) error) *cobra.Command {
	var policy agentvector.Policy
	addWorkspaceFlag(cmd, &policy.Workspace)
	cmd.Flags().StringVar(&policy.File, "policy", "", "the same as `FILE`")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args = slices.DeleteFunc(append(args, policy.File), func(file string) bool { return file == "" })
		if err := cli.Args(1, 1)(cmd, args); err != nil {
			return err
		}
		policy.File = args[0]
		return run(cmd, policy)
	}
	return cmd
}

// validate also points out a workspace that may be mistyped. One that is yet to be made is no fault.
func (a app) validate(policy agentvector.Policy) (workspace string, err error) {
	if workspace, err = policy.Validate(); err == nil && workspace != "" {
		if _, missing := os.Stat(workspace); missing != nil {
			a.Warnf("av: note: the workspace %s does not exist", workspace)
		}
	}
	return workspace, err
}

func (a app) policyValidate() *cobra.Command {
	return onPolicyFile(&cobra.Command{
		Use:   "validate FILE",
		Short: "Check a policy, and name the line and cause of each fault",
	}, func(_ *cobra.Command, policy agentvector.Policy) error {
		workspace, err := a.validate(policy)
		switch {
		case err != nil && a.JSON:
			a.Object(map[string]any{"ok": false, "error": err.Error()})
		case err != nil:
		case a.JSON:
			a.Object(map[string]any{"ok": true, "workspace": workspace})
		case workspace == "":
			a.Linef("%s is valid", policy.File)
		default:
			a.Linef("%s is valid, for the workspace %s", policy.File, workspace)
		}
		return err
	})
}

func (a app) policyApply() *cobra.Command {
	return onPolicyFile(&cobra.Command{
		Use:   "apply FILE",
		Short: "Replace the store's policy",
		Long:  "Replace the store's policy, as a recorded Action. Approvals, halts and the spending of\nunchanged or resized budgets carry over. A policy that names no workspace keeps the store's.",
	}, func(cmd *cobra.Command, policy agentvector.Policy) error {
		return a.open(cmd.Context(), func(k *agentvector.Kernel) error {
			d, err := k.ApplyPolicy(cmd.Context(), policy)
			return a.report(d, err, "Applied "+policy.File)
		})
	})
}
