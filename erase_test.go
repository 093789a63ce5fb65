package agentvector_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/ledger/ledgertest"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func TestWhenEraseReturnsTheTextIsInNoFile(t *testing.T) {
	const subject, events = "customer-4711@example.com", kernel.MaxErased + 10
	dir := filepath.Join(t.TempDir(), "store")
	check(t, av.Init(dir, av.Policy{YAML: budgeted, Workspace: "/nonexistent/app"}))
	holder := must(av.Open(t.Context(), dir))
	defer holder.Close()
	proposals := []av.Proposal{{Actor: "a", Kind: "net.fetch", Args: av.Args{"url": "https://crm.test/" + subject}}, call("", 1)}
	for i := range events - 1 {
		proposals = append(proposals, av.Proposal{ID: fmt.Sprint(subject, " ", i), Actor: "a", Kind: "file.read", Args: av.Args{"path": "/etc/" + subject}})
	}
	for _, err := range holder.ProposeAll(t.Context(), proposals) {
		check(t, err)
	}
	if must(ledgertest.Holding(vfs.Default, dir, subject)) == nil {
		t.Fatal("the search finds nothing even before")
	}

	caller := must(av.Open(t.Context(), dir))
	defer caller.Close()
	want := av.Erased{Events: events, Orders: []int64{events + 3, events + 4}}
	if diff := cmp.Diff(want, must(caller.Erase(t.Context(), av.Erasure{Subject: subject}))); diff != "" {
		t.Error(diff)
	}
	if found := must(ledgertest.Holding(vfs.Default, dir, subject)); found != nil {
		t.Errorf("it is still in %v", found)
	}
	log := must(replay.Store(t.Context(), dir))
	defer log.Close()
	if found := must(log.Verify(t.Context())); found.Erased != events {
		t.Errorf("verify counts %d", found.Erased)
	}
}
