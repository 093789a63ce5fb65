package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/install"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake/hostfiles"
)

// onHost gives a command its argument, a host.
func (a app) onHost(cmd *cobra.Command, run func(context.Context, *install.Host) error) *cobra.Command {
	cmd.Long += "\n\nHOST is one of " + strings.Join(hooks.Names(), ", ") + "."
	cmd.ValidArgs = hooks.Names()
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var h *install.Host
		if len(args) > 0 {
			h, err = install.Named(strings.ToLower(args[0]))
		}
		if err != nil {
			return err
		}
		return run(cmd.Context(), h)
	}
	return cmd
}

func (a app) install() *cobra.Command {
	var (
		policy agentvector.Policy
		user   bool
	)
	cmd := &cobra.Command{
		Use:   "install HOST [--user] [--workspace DIR] [--policy FILE]",
		Short: "Put an agent under the policy, through its host's hooks",
		Long: `Add av's hook to an agent host's settings for this workspace, and keep all else
in that file. If the workspace has no store, make one as av init does, by default
with Vigil's policy. Run it again after moving av.`,
		Example: "  av install claude-code\n  av install codex --user --policy policy.yaml",
		Args:    cli.Args(1, 1),
	}
	cmd.Flags().BoolVar(&user, "user", false, "use the user's settings, which hold in every directory")
	cmd.Flags().StringVar(&policy.File, "policy", "", "give a new store the policy in `FILE`")
	base.AddWorkspaceFlag(cmd, &policy.Workspace)
	return a.onHost(cmd, func(ctx context.Context, h *install.Host) error { return a.installHook(ctx, h, policy, user) })
}

func (a app) installHook(ctx context.Context, h *install.Host, policy agentvector.Policy, user bool) error {
	program, err := install.Program()
	if err != nil {
		return err
	}
	store, workspace, fresh, err := a.storeFor(ctx, policy)
	if err != nil {
		return err
	}
	// Settings that cannot be edited are refused before a store is made.
	plan, err := h.Plan(install.Hook{Program: program, Store: store}, workspace, user)
	if err == nil && fresh && policy.File == "" {
		policy.YAML, err = h.Policy(workspace)
	}
	if err == nil && fresh {
		err = agentvector.Init(store, policy)
	}
	if err != nil {
		return err
	}
	var applied bool
	var cramped string
	err = a.OpenDir(ctx, store, func(k *agentvector.Kernel) (err error) {
		if applied, err = h.Protect(ctx, k, program, workspace); err == nil {
			cramped, err = h.Cramped(ctx, k, workspace)
		}
		return err
	})
	if err != nil {
		return err
	}
	r, err := plan.Apply()
	if err != nil {
		return err
	}
	if !fresh && policy.File != "" {
		r.Notes = append(r.Notes, "The store keeps the policy that it had. To change it, run: av policy apply "+cli.Quote(policy.File))
	}
	if cramped != "" {
		r.Notes = append(r.Notes, cramped)
	}
	if applied {
		r.Notes = append(r.Notes, "Applied the policy again, so that it protects av and the settings where they are now.")
	}
	if a.JSON {
		a.Object(struct {
			install.Result
			Workspace string `json:"workspace"`
			StoreMade bool   `json:"store_made"`
		}{r, workspace, fresh})
		return nil
	}
	verb, did := "Kept", "The hook was already in"
	if fresh {
		verb = "Made"
	}
	if r.Changed {
		did = "Installed the hook in"
	}
	a.Linef("%s the store %s\nfor the workspace %s\n%s %s", verb, store, workspace, did, r.Settings)
	for _, note := range append(r.Notes, "To test it, run: av doctor") {
		a.Linef("%s", note)
	}
	return nil
}

// storeFor returns the store that an install is for, which is fresh if it is yet to be made.
func (a app) storeFor(ctx context.Context, policy agentvector.Policy) (store, workspace string, fresh bool, err error) {
	// With no word of a workspace, it is the one that any other command would find.
	if store, err = a.Store(); err == nil && policy == (agentvector.Policy{}) {
		if found, err := api.Locate(store); err == nil {
			workspace, err = a.workspaceOf(ctx, found)
			return found, workspace, false, err
		}
	}
	if workspace, err = a.Validate(policy); err != nil {
		if policy == (agentvector.Policy{}) { // as in the home directory, which is never taken for a workspace
			err = fmt.Errorf("%w\nRun this in the agent's workspace, or give --workspace DIR", err)
		}
		return "", "", false, err
	}
	if store, err = a.NewStore(workspace); err != nil {
		return "", "", false, err
	}
	found, err := api.Locate(store)
	if errors.Is(err, agentvector.ErrNoStore) {
		if store, err = realPath(store); err == nil {
			err = a.checkVigil(ctx, policy)
		}
		return store, workspace, true, err
	} else if err != nil {
		return "", "", false, err
	}
	own, err := a.workspaceOf(ctx, found)
	if err == nil && policy.Workspace != "" && own != workspace {
		err = fmt.Errorf("the store %s is for the workspace %s, not %s; leave out --workspace, or name another store", found, own, workspace)
	}
	return found, own, false, err
}

func realPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return hostfiles.Real(name)
}

func (a app) workspaceOf(ctx context.Context, store string) (workspace string, err error) {
	k, err := agentvector.Open(ctx, store)
	return a.vigilWorkspace(ctx, k, err)
}

func (a app) checkVigil(ctx context.Context, policy agentvector.Policy) error {
	k, err := agentvector.InMemory(policy, nil)
	_, err = a.vigilWorkspace(ctx, k, err)
	return err
}

// vigilWorkspace refuses a policy under which a hook would deny everything.
func (a app) vigilWorkspace(ctx context.Context, k *agentvector.Kernel, err error) (string, error) {
	var s agentvector.Status
	err = a.Use(ctx, k, err, func(k *agentvector.Kernel) (err error) { s, err = k.Status(ctx); return err })
	switch {
	case err != nil:
	case s.Domain != domainlaws.Vigil.Name:
		err = fmt.Errorf("the policy's domain is %s, and a hook needs vigil; name another policy or store", s.Domain)
	case s.Workspace == "":
		err = errors.New("the policy has no workspace; give --workspace DIR, or name one in the policy")
	}
	return s.Workspace, err
}

func (a app) uninstall() *cobra.Command {
	var (
		workspace string
		user      bool
	)
	cmd := &cobra.Command{
		Use:     "uninstall HOST [--user | --workspace DIR]",
		Short:   "Take the hook out of a host's settings",
		Long:    "Take av's hook out of an agent host's settings, and remove whatever av install\nmade, except the store.",
		Example: "  av uninstall claude-code",
		Args:    cli.Args(1, 1),
	}
	cmd.Flags().BoolVar(&user, "user", false, "use the user's settings")
	cmd.Flags().StringVar(&workspace, "workspace", "", "the `DIR` whose settings have the hook (default the nearest around the current directory)")
	cli.Exclusive(cmd, "user", "workspace")
	return a.onHost(cmd, func(ctx context.Context, h *install.Host) (err error) {
		switch {
		case user: // whose settings belong to no workspace
		case workspace != "":
			workspace, err = realPath(workspace)
		case cmd.Flags().Changed("store"):
			workspace, err = a.workspaceOf(ctx, a.Named())
		default:
			workspace, err = cli.Here()
			workspace = h.Project(workspace)
		}
		if err != nil {
			return err
		}
		r, err := h.Uninstall(workspace)
		switch {
		case err != nil:
			return err
		case a.JSON:
			a.Object(r)
			return nil
		case r.Changed:
			a.Linef("Removed the hook from %s", r.Settings)
		default:
			a.Linef("There is no hook in %s", r.Settings)
		}
		if r.Store != "" {
			a.Linef("The store, with its log, is left in %s", r.Store)
		}
		for _, note := range r.Notes {
			a.Linef("%s", note)
		}
		return nil
	})
}
