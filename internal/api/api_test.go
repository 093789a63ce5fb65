package api

import (
	"errors"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

func TestAFailedHolderGivesWay(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := filepath.Join(t.TempDir(), "store")
	sound := ledger.Options{Domains: []*kernel.Domain{{Name: "bare"}}, Release: "test"}
	l, err := ledger.Create(dir, kernel.Map("domain", "bare"), sound)
	check(err)
	check(l.Close())

	var full atomic.Bool
	failing := sound
	failing.FS = errorfs.Wrap(vfs.Default, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if full.Load() && op.Kind == errorfs.OpFileWrite {
			return syscall.ENOSPC
		}
		return nil
	}))
	holder, err := Attach(t.Context(), dir, failing)
	check(err)
	other, err := Attach(t.Context(), dir, sound)
	check(err)
	defer other.Close()

	full.Store(true)
	req := []ledger.Request{{Action: kernel.Action{ID: "x", Actor: "a", Kind: "k"}}}
	if _, err := other.Submit(t.Context(), req); !errors.Is(err, ledger.ErrFailed) || !errors.Is(err, ledger.ErrUnknown) {
		t.Errorf("through the failing holder: %v", err)
	}
	for err = ledger.ErrFailed; errors.Is(err, ledger.ErrFailed); {
		_, err = other.Submit(t.Context(), req)
	}
	check(err)
	if _, err := holder.Submit(t.Context(), req); !errors.Is(err, ledger.ErrFailed) || !errors.Is(holder.Close(), ledger.ErrFailed) {
		t.Errorf("the old holder: %v", err)
	}
	// Its Close must not have taken the new holder's socket.
	c, ok := Connect(t.Context(), dir)
	if !ok {
		t.Fatal("nobody serves the store")
	}
	defer c.Close()
	if a, err := c.Submit(t.Context(), req); err != nil || !a[0].Duplicate {
		t.Errorf("a retry got %+v, %v", a, err)
	}
}
