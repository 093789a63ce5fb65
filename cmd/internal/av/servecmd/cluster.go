package servecmd

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
)

func (a app) cluster() *cobra.Command {
	return cli.Group(&cobra.Command{
		Use:   "cluster",
		Short: "Replicate a store on several machines",
		Long:  "Replicate a store on three or five machines, so that it decides while a majority of them runs.\n\nFor a first try on this one, run: av cluster local --dir DIR --domain vigil",
	}, a.local(), a.clusterInit(), a.join(), a.clusterStatus(), a.remove(), a.recover())
}

func addAddressFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("address", "", "the `HOST:PORT` at which the other nodes reach this one, which is not its --listen")
}

// idle says what to do about a store that must be stopped first.
func idle(err error) error {
	if errors.Is(err, ledger.ErrLocked) {
		return fmt.Errorf("%w; end it first, with av stop if it is av serve", err)
	}
	return err
}

func (a app) clusterInit() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init --address HOST:PORT",
		Short: "Make this store the first node of a cluster",
		Long: `Make a stopped store the first node of a new cluster, with its log as it is. From then on
it decides only while av serve runs on it.

This makes the certificate authority by which nodes know each other, and leaves it in the
store as cluster.key. Only av cluster join needs that file, so move it somewhere safe.`,
		Example: "  av cluster init --address 10.0.0.1:7401",
		Args:    cli.Args(0, 0),
	}
	address := addAddressFlag(cmd)
	cli.Require(cmd, "address")
	cmd.RunE = func(*cobra.Command, []string) error {
		dir, err := a.Here()
		if err != nil {
			return err
		}
		m, err := cluster.Init(dir, *address, base.NodeOptions())
		if err == nil {
			a.founded(m, dir)
		}
		return idle(err)
	}
	return cmd
}

func (a app) founded(m cluster.Member, dir string) {
	if m.Problem != "" && !a.JSON {
		a.Problemf("note: %s", m.Problem)
	}
	key := filepath.Join(dir, cluster.KeyFile)
	a.Done(m, "Node %s is a cluster of one at %s, with %s.\nStart it with av serve. Then give each further machine the key %s, and run:\n  av cluster join %s --cluster-key cluster.key --address HOST:PORT --store DIR",
		m.ID, m.Address, cli.Count(m.Events, "Event"), key, m.Address)
}

func (a app) join() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join MEMBER --cluster-key FILE --address HOST:PORT --store DIR",
		Short: "Make a new node, and add it to a cluster",
		Long: `Make a new node in an empty directory, with the whole log and the Steward's key of the
running node whose address is MEMBER. Then start it with av serve. It gets its vote once
it has caught up. It does not keep the cluster's key.`,
		Example: "  av cluster join 10.0.0.1:7401 --cluster-key cluster.key --address 10.0.0.2:7401 --store /var/lib/av/store",
		Args:    cli.Args(1, 1),
	}
	address := addAddressFlag(cmd)
	keyFile := cmd.Flags().String("cluster-key", "", "the `FILE` cluster.key, from av cluster init")
	cli.Require(cmd, "address", "cluster-key")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, err := a.NewNamedStore()
		if err != nil {
			return err
		}
		key, err := a.ReadText(*keyFile)
		if err != nil {
			return err
		}
		m, err := cluster.Join(cmd.Context(), dir, *address, args[0], []byte(key), base.NodeOptions())
		if err == nil {
			a.Done(m, "Node %s has joined at %s, with %s. Start it with av serve.", m.ID, m.Address, cli.Count(m.Events, "Event"))
		}
		return err
	}
	return cmd
}

func (a app) clusterStatus() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show every node, its role and its head",
		Long:    "Ask every node where it stands, through this one, running or stopped. It needs no\nmajority. The exit status is 1 if no node leads.",
		Example: "  av cluster status",
		Args:    cli.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := a.Here()
			if err != nil {
				return err
			}
			members, err := cluster.Status(cmd.Context(), dir, base.NodeOptions())
			if err != nil {
				return err
			}
			a.printMembers(members)
			if !slices.ContainsFunc(members, func(m cluster.Member) bool { return m.Role == cluster.Leader }) {
				return errors.New("no node leads, so nothing can be decided; start a majority of them")
			}
			return nil
		},
	}
}

func (a app) printMembers(members []cluster.Member) {
	cli.Rows(a.Printer, members, "", []string{"NODE", "ADDRESS", "ROLE", "EVENTS", "HEAD", "TERM/INDEX", "RULES", "URL"}, func(m cluster.Member) []string {
		row := []string{m.ID, m.Address, m.Role, fmt.Sprint(m.Events), fmt.Sprintf("%.12s", m.Head), fmt.Sprint(m.Term, "/", m.Index), fmt.Sprint(m.Revision), m.URL}
		if m.Role == cluster.Unreachable {
			copy(row[3:], []string{"-", "-", "-", "-"})
		}
		return row
	})
	if a.JSON {
		return
	}
	for _, m := range members {
		if m.Problem != "" {
			a.Linef("%s: %s", m.ID, m.Problem)
		}
		if off := time.Duration(m.ClockMS) * time.Millisecond; off.Abs() >= time.Second {
			a.Linef("%s: its clock differs from the others' by %s", m.ID, off.Round(time.Second))
		}
	}
}

func (a app) remove() *cobra.Command {
	return &cobra.Command{
		Use:     "remove NODE",
		Short:   "Take a node out of the cluster",
		Long:    "Take the node with that id or address out of the cluster, through any running node. If it\nruns, it stops. Its store cannot be started again, and can still be read with avreplay.",
		Example: "  av cluster remove 10.0.0.3:7401",
		Args:    cli.Args(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := a.Here()
			if err != nil {
				return err
			}
			m, err := cluster.Remove(cmd.Context(), dir, args[0])
			if err == nil {
				a.Done(m, "Removed the node %s at %s", m.ID, m.Address)
			}
			return err
		},
	}
}

func (a app) recover() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recover --majority-is-lost",
		Short: "Start again from this node, when a majority is lost for good",
		Long: `Make this stopped node the only member of a new cluster, with every Event that it ever
received, and a new cluster.key. The others then join with empty stores.

Decisions that only the lost nodes had are gone. If those nodes ever run again, there are
two clusters that each spend the same budgets, so make sure that they cannot.`,
		Example: "  av cluster recover --majority-is-lost",
		Args:    cli.Args(0, 0),
	}
	address := addAddressFlag(cmd)
	lost := cmd.Flags().Bool("majority-is-lost", false, "confirm that the other nodes will never run again")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := a.Here()
		if err != nil {
			return err
		}
		if !*lost {
			return errors.New("this can lose decisions; read av cluster recover --help, and confirm with --majority-is-lost")
		}
		m, err := cluster.Recover(cmd.Context(), dir, *address, base.NodeOptions())
		if err == nil {
			a.founded(m, dir)
		}
		return idle(err)
	}
	return cmd
}
