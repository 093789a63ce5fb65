package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

func TestTheCheckOfHashesNoticesAPathThatStrays(t *testing.T) {
	scratch := t.TempDir()
	r := race(scratch, 1)
	if err := agree(r.ending, r.reduced(), r.restarted()); err != nil {
		t.Fatal(err)
	}
	differs := func(what string, e ending) {
		t.Helper()
		if err := agree(r.ending, r.ending, e); err == nil || !strings.Contains(err.Error(), e.path) {
			t.Errorf("%s: got %v, want a difference in %s", what, err, e.path)
		}
	}

	otherState := r.reduced()
	otherState.state[0]++
	differs("another State under the same head", otherState)

	// A denial changes no State, so only the head can show these two.
	denied := slices.IndexFunc(r.turns, func(t turn) bool { return strings.Contains(t.stamped.ID, "/stray/") })
	r.turns[denied].stamped.Salt[0]++
	differs("another salt", r.reduced())
	r.turns[denied].request.Action.Args = kernel.Map("path", "/etc/passwd")
	for _, node := range r.replicated(scratch) {
		differs("another path", node)
	}

	l := must(ledger.Open(r.dir, fixed))
	again := r.turns[len(r.turns)-1].request
	again.Action.ID = "decided twice"
	check(must(l.Submit(ctx, []ledger.Request{again}))[0].Refused)
	check(l.Close())
	differs("one Event more", r.restarted())
}
