package storecmd

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
)

func (a app) init() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init (--domain vigil [--workspace DIR] | --policy FILE | --bundle FILE --store DIR)",
		Short: "Make a store",
		Long: `Make a store whose first Event records the policy, and leave the Steward's key in it.

The workspace is the current directory, unless the policy or --workspace names one.
Without --store, other commands find the store from anywhere in the workspace.

With --bundle, the store goes on from a whole log that avreplay export wrote. The bundle
is verified first. The Steward gets a new key, every token is revoked, open approvals are
rejected, and everyone is halted until av resume.`,
		Example: "  av init --domain vigil\n  av init --policy policy.yaml --store /var/lib/av",
		Args:    cli.Args(0, 0),
	}
	flags := base.AddPolicyFlags(cmd)
	bundle := cmd.Flags().String("bundle", "", "go on from the log in the bundle `FILE`")
	forget := cmd.Flags().Bool("forget-erased-ids", false, "with --bundle, accept that a retry of an erased Event is decided again")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case *bundle != "" && *flags != base.PolicyFlags{}:
			return errors.New("a bundle has its own policy, so give --bundle with --store alone; change the policy afterwards with av policy apply")
		case *bundle != "":
			return a.initFromBundle(cmd.Context(), *bundle, *forget)
		case *forget:
			return errors.New("--forget-erased-ids goes with --bundle")
		}
		policy, err := a.Policy(flags)
		if err != nil {
			return err
		}
		workspace, err := a.Validate(policy)
		if err != nil {
			return err
		}
		if workspace == "" { // the policy needs none, but other commands find the store by it
			if workspace, err = cli.Here(); err != nil {
				return err
			}
		}
		dir, err := a.NewStore(workspace)
		if err == nil {
			dir, err = filepath.Abs(dir)
		}
		if err == nil {
			err = agentvector.Init(dir, policy)
		}
		if errors.Is(err, agentvector.ErrExists) {
			return fmt.Errorf("%w; change its policy with av policy apply", err)
		} else if err == nil {
			a.Done(map[string]string{"store": dir, "workspace": workspace}, "Made the store %s\nfor the workspace %s", dir, workspace)
		}
		return err
	}
	return cmd
}
