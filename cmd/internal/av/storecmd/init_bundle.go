package storecmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/replay"
)

// initFromBundle makes a store that goes on from a bundle's last Event.
func (a app) initFromBundle(ctx context.Context, file string, forgetIDs bool) error {
	dir, err := a.NewNamedStore()
	if err != nil {
		return err
	}
	log, err := replay.Bundle(file)
	if err != nil {
		return err
	}
	defer log.Close()
	if log.Base.Seq > 0 {
		return fmt.Errorf("%s begins at Event %d, and without the earlier ones a store could not tell a retry from new work; export the whole log", file, log.Base.Seq+1)
	}
	log.Progress = a.Progress("verifying")
	if _, err := log.Verify(ctx); err != nil {
		return fmt.Errorf("%s does not verify, so no store was made: %w", file, err)
	}
	log.Progress = nil
	var c ledger.Custody
	err = ledger.Adopt(ctx, dir, movedOptions(), ledger.Summary{Head: log.Head, State: log.State}, batchesOf(ctx, log), func(ended ledger.Custody) error {
		if c = ended; c.LostIDs > 0 && !forgetIDs {
			return errors.New("only the old store's key can recognise the id of an erased Event, and " + file + " has " + cli.Count(c.LostIDs, "such id") +
				": a retry would be decided again; use av backup and av restore, or give --forget-erased-ids if nobody will retry them")
		}
		return nil
	})
	if err != nil {
		return err
	}
	a.Done(struct {
		copied
		ledger.Custody
	}{copied{Store: dir, Events: log.Head.Seq, Head: log.Head.Hash}, c},
		"Made the store %s from %s, the last from %s\n    head %s\nEvent %d records the change of custody. The Steward has a new key.\nRevoked %s, and rejected %s.",
		dir, cli.Count(log.Head.Seq, "Event"), cli.Stamp(log.Head.Time), log.Head.Hash, c.Seq, cli.Count(c.Revoked, "token"), cli.Count(c.Rejected, "open approval"))
	if c.Halted && !a.JSON {
		a.Linef("Everyone is halted. Check that the old store has stopped at that head, and then run av resume.")
	}
	return nil
}

func batchesOf(ctx context.Context, log *replay.Log) func(func(ledger.Batch, error) bool) {
	const size = 1 << 20
	return func(yield func(ledger.Batch, error) bool) {
		var batch ledger.Batch
		for e, err := range log.Events(ctx, 1, log.Head.Seq) {
			if err != nil {
				yield(nil, err)
				return
			}
			if batch = batch.With(e.Seal()); len(batch) >= size {
				if !yield(batch, nil) {
					return
				}
				batch = nil
			}
		}
		yield(batch, nil)
	}
}
