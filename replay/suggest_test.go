package replay_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

func TestSuggestionsAreForWhatWasAlwaysApproved(t *testing.T) {
	tool := av.Proposal{Actor: "a", Kind: "tool.call", Args: av.Args{"tool": "mcp.wiki.read"}}
	command := func(text string) av.Proposal {
		return av.Proposal{Actor: "a", Kind: "shell.exec", Args: av.Args{"command": text}}
	}
	s := newStore(t, "domain: vigil").with(func(k *av.Kernel) {
		for range 3 {
			for _, p := range []av.Proposal{fetch("a.test"), fetch("doubted.test"), command("git reset --hard"), command("rm -rf $X")} {
				must(k.Approve(t.Context(), must(k.Propose(t.Context(), p)).Approval, ""))
				must(k.Propose(t.Context(), p))
			}
			asked := must(k.Propose(t.Context(), tool))
			must(k.Propose(t.Context(), av.Proposal{Actor: "a", Kind: "authority.confirm", Args: av.Args{"approval": asked.Approval, "host": "claude-code"}}))
		}
		must(k.Reject(t.Context(), must(k.Propose(t.Context(), fetch("doubted.test"))).Approval, ""))
		must(k.Approve(t.Context(), must(k.Propose(t.Context(), fetch("once.test"))).Approval, ""))
		must(k.Propose(t.Context(), fetch("a.test/never-approved")))
	})
	var got []string
	for _, suggestion := range must(s.log().Suggest(t.Context(), 3)) {
		got = append(got, fmt.Sprint(suggestion.YAML, suggestion.Approved, suggestion.InHost, suggestion.Spares, suggestion.Examples))
		// Pasted into the policy, it does what it says.
		if _, totals := whatif(t, s.log(), "domain: vigil\n"+suggestion.YAML, 1); totals.Loosened != suggestion.Spares || suggestion.Rule == (replay.Rule{}) {
			t.Errorf("%s loosens %d", suggestion.YAML, totals.Loosened)
		}
	}
	if diff := cmp.Diff([]string{
		"shell:\n  commands:\n    - {match: git reset --hard, risk: medium}\n3 0 3 []",
		"boundary:\n  hosts:\n    - a.test\n3 0 4 [48]",
		"agent:\n  tools:\n    \"mcp.wiki.read\": medium\n3 3 3 []",
	}, got); diff != "" {
		t.Error(diff)
	}
}
