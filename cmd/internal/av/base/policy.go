package base

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/spell"
)

// PolicyFlags are the flags that name a policy. They are zero if none was given.
type PolicyFlags struct{ domain, file, workspace string }

func domainNames() (names []string) {
	for _, d := range domainlaws.All() {
		names = append(names, d.Name)
	}
	return names
}

// AddPolicyFlags adds --domain, --policy and --workspace.
func AddPolicyFlags(cmd *cobra.Command) *PolicyFlags {
	f := new(PolicyFlags)
	cmd.Flags().StringVar(&f.domain, "domain", "", "use the default policy of the Domain Law `NAME`: "+strings.Join(domainNames(), ", "))
	cmd.Flags().StringVar(&f.file, "policy", "", "use the policy in `FILE`")
	AddWorkspaceFlag(cmd, &f.workspace)
	cli.Choices(cmd, "domain", domainNames()...)
	cli.Exclusive(cmd, "domain", "policy")
	return f
}

// AddWorkspaceFlag adds --workspace.
func AddWorkspaceFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "workspace", "", "the `DIR` that the agent works in, in place of the policy's")
}

// Policy returns the one that the flags name.
func (a *App) Policy(f *PolicyFlags) (agentvector.Policy, error) {
	p := agentvector.Policy{File: f.file, Workspace: f.workspace}
	switch domain := strings.ToLower(f.domain); {
	case f.file != "":
		return a.Piped(p)
	case domain == "":
		return p, errors.New("give --domain vigil for the default policy, or --policy FILE")
	case domainlaws.Named(domain) == nil:
		return p, spell.Unknown("domain", f.domain, domainNames())
	default:
		p.YAML = "domain: " + domain
	}
	return p, nil
}

// Piped reads a policy whose file is standard input, and returns any other as it is.
func (a *App) Piped(p agentvector.Policy) (_ agentvector.Policy, err error) {
	if p.File != cli.Standard {
		return p, nil
	}
	// A Policy with no text is Vigil's default, which a pipe that failed must not come to mean.
	if p.YAML, err = a.ReadText(p.File); err == nil && p.YAML == "" {
		err = errors.New("standard input has no policy")
	}
	p.File = ""
	return p, err
}

// Validate also points out a workspace that may be mistyped. One that is yet to be made is no fault.
func (a *App) Validate(p agentvector.Policy) (workspace string, err error) {
	if workspace, err = p.Validate(); err == nil && workspace != "" {
		if _, missing := os.Stat(workspace); missing != nil {
			a.Problemf("note: the workspace %s does not exist", workspace)
		}
	}
	return workspace, err
}
