package agentvector_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/replay"
)

// kept lists the stores and bundles in testdata/kept, which stand for those that
// users have. NEVER REGENERATE OR EDIT ONE: if this test fails, the code is what
// must change. When a format changes, add one with write.sh, and keep the old.
var kept = []struct{ name, head string }{
	{"format-1", "17b13fea41d227a732d0488cb4667958b5d794c262f20dd947bd892c5f8b97f2"},
}

func TestKeptLogsStillVerifyAndGoOn(t *testing.T) {
	for _, old := range kept {
		t.Run(old.name, func(t *testing.T) {
			dir := t.TempDir() // opening a store changes its files
			check(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "kept", old.name))))
			store := filepath.Join(dir, "store")
			check(t, os.Chmod(store, 0o700)) // Git keeps no such mode

			end := verifyKept(t, must(replay.Bundle(filepath.Join(dir, "log.avbundle"))))
			if got := end.Head.Hash.String(); got != old.head {
				t.Fatalf("the bundle ends at %s, and was kept with %s", got, old.head)
			}
			if got := verifyKept(t, must(replay.Store(t.Context(), store))); got != end {
				t.Fatalf("the store ends at %v, and its bundle at %v", got, end)
			}
			files := must(ledger.OpenToRead(store))
			if len(must(files.Mark(end.Head.Seq))) == 0 {
				t.Error("the store's mark of State is not found")
			}
			check(t, files.Close())

			goOnDeciding(t, store)
			if got := verifyKept(t, must(replay.Store(t.Context(), store)), end); got.Head.Seq <= end.Head.Seq {
				t.Errorf("the log still ends at Event %d", got.Head.Seq)
			}
		})
	}
}

// verifyKept replays a log, holds its beginning to what write.sh did, and closes it.
func verifyKept(t *testing.T, log *replay.Log, earlier ...replay.Checkpoint) replay.Checkpoint {
	t.Helper()
	defer log.Close()
	verified, err := log.Verify(t.Context(), earlier...)
	if check(t, err); verified.Erased != 1 {
		t.Errorf("%d Events are erased, want 1", verified.Erased)
	}
	var got []string
	for e, err := range log.Events(t.Context(), 1, 11) {
		entry := av.EntryOf(*must(e, err))
		got = append(got, entry.Outcome.String()+" "+entry.Kind)
	}
	want := []string{
		"allow kernel.init", "allow file.write", "deny file.write",
		"escalate shell.exec", "allow authority.approve", "allow shell.exec",
		"allow model.call", "allow receipt", "allow policy.apply",
		"allow ", "allow kernel.erase",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	// This one starts from the mark.
	if story := must(log.Explain(t.Context(), log.Head.Seq)); story.Fault != nil {
		t.Error(story.Fault)
	}
	return log.Checkpoint()
}

// goOnDeciding needs the store's ids, accounts, policy and Steward's key, none of which expires.
func goOnDeciding(t *testing.T, store string) {
	ctx := t.Context()
	k, err := av.Open(ctx, store)
	check(t, err)
	defer k.Close()
	write := func(id, path string) (av.Decision, error) {
		return k.Propose(ctx, av.Proposal{ID: id, Actor: "agent", Kind: "file.write", Args: av.Args{"path": path}})
	}
	if d, err := write("first", "notes.md"); err != nil || !d.Duplicate || d.Seq != 2 {
		t.Errorf("a retry got %+v, %v; want Event 2 again", d, err)
	}
	for _, id := range []string{"last", "private"} {
		if _, err := write(id, "other.md"); !errors.Is(err, av.ErrIDReused) {
			t.Errorf("the used id %s got %v", id, err)
		}
	}

	// The receipt charged 400 tokens, and the second policy raised the limit to 2,000.
	if got := spent(t, k); got != 400 {
		t.Errorf("%d tokens are spent, want 400", got)
	}
	got := []string{must(k.Propose(ctx, call("", 1601))).Code, must(k.Propose(ctx, call("", 1500))).Code}
	waiting := must(k.Propose(ctx, risky("")))
	must(k.Approve(ctx, waiting.Approval, ""))
	got = append(got, waiting.Code, must(k.Propose(ctx, risky(""))).Outcome.String())
	if diff := cmp.Diff([]string{"resource.over_budget", "allowed", "boundary.unlisted_host", "allow"}, got); diff != "" {
		t.Error(diff)
	}
}
