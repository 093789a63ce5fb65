package storecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/av/base"
	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

// copied is the result of a command that copies a log.
type copied struct {
	File   string      `json:"file,omitempty"`
	Store  string      `json:"store,omitempty"`
	Events int64       `json:"events"`
	Head   kernel.Hash `json:"head"`
}

func (a app) backup() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the whole store into one file",
		Long: `Copy a store or a node, running or stopped, into FILE, or to standard output for "-".

The file has every Event and the Steward's key, so its name must end in .avbackup,
which no policy lets an agent read.`,
		Example: "  av backup monday.avbackup",
		Args:    cli.Args(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := a.Here()
			if err != nil {
				return err
			}
			if args[0] == cli.Standard && cli.IsTerminal(os.Stdout) {
				return errors.New("a backup is not text; name a file, or send it down a pipe")
			}
			if args[0] != cli.Standard && !strings.HasSuffix(args[0], ".avbackup") {
				return errors.New("a backup holds the Steward's key; end its name in .avbackup, which keeps agents from it")
			}
			evidence := api.Examine(dir)
			defer evidence.Close()
			var from ledger.Original
			if from.Summary, err = evidence.Summary(cmd.Context()); err != nil {
				return err
			}
			// The key may be kept elsewhere.
			if from.StewardKey, err = ledger.StewardKey(vfs.Default, dir); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
			// What is left is worth copying, but must not pass for a whole backup.
			var lost error
			if from.Hole != "" {
				lost = fmt.Errorf("only Events 1 to %d were copied, and later ones are lost: %s", from.Head.Seq, from.Hole)
			}
			write := func(w io.Writer) error {
				return ledger.WriteBackup(w, from, ledger.Batches(cmd.Context(), evidence.Events, 1, from.Head.Seq))
			}
			if args[0] == cli.Standard {
				return cmp.Or(write(os.Stdout), lost)
			}
			if !a.outdates(cmd.Context(), evidence, args[0]) {
				return fmt.Errorf("%s is there already, and is no earlier backup of this log; choose another name", args[0])
			}
			if err = cli.Replace(args[0], ".avbackup", write); err == nil {
				head := from.Head
				a.Done(copied{File: args[0], Events: head.Seq, Head: head.Hash}, "Wrote %s to %s\n    head %s", cli.Count(head.Seq, "Event"), args[0], head.Hash)
			}
			return cmp.Or(err, lost)
		},
	}
}

// outdates reports whether a store has all that is in a file, if there is one.
func (a app) outdates(ctx context.Context, store *api.Evidence, name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return err != nil || info.Mode().IsRegular()
	}
	var old ledger.Original
	if a.Read(name, func(r io.Reader) (err error) { old, _, err = ledger.ReadBackup(r); return err }) != nil {
		return false
	}
	page, _ := store.Events(ctx, old.Head.Seq, old.Head.Seq)
	for e, err := range page.Events() {
		return err == nil && e.Head() == old.Head
	}
	return false
}

func (a app) restore() *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE --store DIR",
		Short: "Make a new store from a backup",
		Long: `Make a new store from a backup in FILE, or on standard input for "-", checking every hash.
It stands alone until av cluster init. If its policy guards files, one more Event makes that
protect the new directory too.

It knows nothing of what was decided after the backup, so everyone is halted and open approvals
are rejected. Before av resume, revoke again any token that was revoked since, and charge what was spent.`,
		Example: "  av restore monday.avbackup --store /var/lib/av/store",
		Args:    cli.Args(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := a.NewNamedStore()
			if err != nil {
				return err
			}
			return a.Read(args[0], func(input io.Reader) error {
				from, batches, err := ledger.ReadBackup(input)
				var halted bool
				if err == nil {
					halted, err = ledger.Restore(cmd.Context(), dir, movedOptions(), from, batches)
				}
				if head := from.Head; err == nil {
					a.Done(copied{Store: dir, Events: head.Seq, Head: head.Hash}, "Restored %s to %s, the last from %s\n    head %s",
						cli.Count(head.Seq, "Event"), dir, kernel.FormatTime(head.Time), head.Hash)
				}
				if err == nil && halted && !a.JSON {
					a.Linef("Everyone is halted, since it knows of no later spending or revoked token. Put those right, and run: av resume")
				}
				return err
			})
		},
	}
}

// movedOptions are for a copy that goes on in the original's place.
func movedOptions() ledger.Options {
	opts := base.NodeOptions().Ledger
	opts.Rehouse = policy.Rehouse
	return opts
}
