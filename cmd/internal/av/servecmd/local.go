package servecmd

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
)

func (a app) local() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "local --dir DIR (--policy FILE | --domain vigil)",
		Short: "Run three nodes on this machine, for a first try",
		Long: `Run three av serve processes on loopback, with their stores and logs in DIR, until a signal.
Kill any one to see the others carry on. Run again, it takes up the same cluster.`,
		Example: "  av cluster local --dir /tmp/fleet --policy policy.yaml",
		Args:    cli.Args(0, 0),
	}
	flags := base.AddPolicyFlags(cmd)
	dir := cmd.Flags().String("dir", "", "keep the nodes in `DIR`")
	cli.Require(cmd, "dir")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		top, err := filepath.Abs(*dir)
		if err != nil {
			return err
		}
		f := &fleet{exits: make(chan *localNode, localNodes)}
		for i := range localNodes {
			// Every policy keeps agents out of a directory with such a name.
			f.nodes = append(f.nodes, &localNode{store: filepath.Join(top, fmt.Sprint("av-node-", i+1))})
		}
		if err := a.found(f, flags); err != nil {
			return err
		}
		defer f.stop()
		if err := f.form(cmd.Context()); err != nil {
			return err
		}
		a.announce(f)
		return a.attend(cmd.Context(), f)
	}
	return cmd
}

// found makes the first node, unless it is there.
func (a app) found(f *fleet, flags *base.PolicyFlags) error {
	first := f.nodes[0].store
	if ledger.CheckFormat(vfs.Default, first) != nil {
		if slices.ContainsFunc(f.nodes, func(n *localNode) bool { return ledger.CheckFormat(vfs.Default, n.store) == nil }) {
			return fmt.Errorf("%s is gone, and with it the cluster's key; start the others with av serve, or use another --dir", first)
		}
		policy, err := a.Policy(flags)
		if err == nil {
			_, err = a.Validate(policy)
		}
		if err == nil {
			err = agentvector.Init(first, policy)
		}
		if err != nil {
			return err
		}
	} else if *flags != (base.PolicyFlags{}) {
		a.Warnf("The cluster in %s keeps the policy that it has; av policy apply changes it.", filepath.Dir(first))
	}
	if ledger.IsNode(vfs.Default, first) {
		return nil
	}
	address, err := f.address()
	if err == nil {
		_, err = cluster.Init(first, address, base.NodeOptions())
	}
	return err
}

func (a app) announce(f *fleet) {
	var nodes []running
	for _, n := range f.nodes {
		nodes = append(nodes, running{n.url(), n.process.Pid, n.store, &n.leader})
	}
	cli.Rows(a.Printer, nodes, "", []string{"URL", "PID", "STORE", "ROLE"}, func(n running) []string {
		return []string{n.URL, fmt.Sprint(n.PID), n.Store, map[bool]string{true: cluster.Leader, false: cluster.Follower}[*n.Leader]}
	})
	if !a.JSON {
		a.Warnf("\nMake a token with: av token create agent-1 --store %s\nCtrl-C stops all three.", cli.Quote(f.nodes[0].store))
	}
}

// attend stays until a signal, or until no node is left.
func (a app) attend(ctx context.Context, f *fleet) error {
	if err := a.Flush(); err != nil {
		return err
	}
	for range f.nodes {
		select {
		case <-ctx.Done():
			return nil
		case n := <-f.exits:
			a.Warnf("The node at %s has ended (%s), and its log is %s.log. Unless it was removed, this starts it again:\n  av serve --store %s --listen %s",
				n.url(), n.ended.String(), n.store, cli.Quote(n.store), n.listen)
		}
	}
	return errors.New("every node has ended")
}
