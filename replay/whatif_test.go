package replay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/examples"
	"github.com/agentvector/agentvector/replay"
)

func whatif(t *testing.T, log *replay.Log, policy string, from int64) (string, replay.Totals) {
	var shifts []string
	totals := must(log.WhatIf(t.Context(), saved(t, []byte(policy)), from, func(s replay.Shift) {
		shifts = append(shifts, fmt.Sprint(s.Event.Action.Seq, " ", s.Verdicts[0].Decision))
	}))
	return strings.Join(shifts, ", "), totals
}

func TestTheSamePolicyChangesNothing(t *testing.T) {
	for _, example := range []string{"vigil", "support", "retrieval"} {
		log := played(t, example).log()
		shifts, totals := whatif(t, log, string(must(examples.Files.ReadFile(example+"/policy.yaml"))), 1)
		if shifts != "" || totals.Decided != log.Head.Seq-1 {
			t.Errorf("%s: %s; %+v", example, shifts, totals)
		}
	}
}

// The oracle is a ledger that had the other policy all along, whose agent sends a receipt only for what ran in both.
func TestWhatIfAgreesWithALedgerUnderThatPolicy(t *testing.T) {
	s := newStore(t, budget(300)).with(func(k *av.Kernel) {
		for i := range 40 {
			tokens := i*37%50 + 1
			if d := must(k.Propose(t.Context(), call(tokens))); d.Allowed() {
				must(k.Propose(t.Context(), receipt(d.Seq, tokens/2)))
			}
		}
	})
	recorded, log := s.events(), s.log()
	rapid.Check(t, func(r *rapid.T) {
		policy := budget(rapid.IntRange(1, 900).Draw(r, "limit"))
		k := must(av.InMemory(av.Policy{YAML: policy, Workspace: "/nonexistent/app"}, nil))
		defer k.Close()
		var want []string
		for _, e := range recorded {
			if tokens := int(e.Action.Args.Get("tokens").Int()); tokens > 0 {
				d := must(k.Propose(t.Context(), call(tokens)))
				if d.Outcome != e.Decision() {
					want = append(want, fmt.Sprint(e.Action.Seq, " ", d.Outcome))
				} else if d.Allowed() {
					must(k.Propose(t.Context(), receipt(d.Seq, tokens/2)))
				}
			}
		}
		if got, _ := whatif(t, log, policy, 1); got != strings.Join(want, ", ") {
			r.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestApprovalsFollowTheirRequests(t *testing.T) {
	const listing = "domain: vigil\nboundary: {hosts: [a.test]}"
	s := newStore(t, listing).propose(fetch("a.test")).with(func(k *av.Kernel) {
		must(k.ApplyPolicy(t.Context(), av.Policy{YAML: "domain: vigil"}))
	}).propose(fetch("a.test")).approve("4").propose(fetch("a.test"), receipt(6, 0))
	for _, c := range []struct {
		name, policy string
		from         int64
		want         string
	}{
		// It is asked for sooner, under another id, and the recorded answer still lifts it.
		{"never listed", "domain: vigil", 1, "2 escalate; {1 0 0} 1"},
		{"always listed", listing, 1, "4 allow; {1 1 0} 0"},
		{"blocked", "domain: vigil\nboundary: {blocked_hosts: [a.test]}", 1, "2 deny, 4 deny, 6 deny; {1 1 1} 0"},
		{"from while it waits", "domain: vigil", 5, "; {0 0 0} 0"},
	} {
		shifts, totals := whatif(t, s.log(), c.policy, c.from)
		if got := fmt.Sprint(shifts, "; ", totals.Skipped, totals.Unanswered); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestErasedSpendingStillCounts(t *testing.T) {
	other := call(50)
	other.Actor = "b"
	log := newStore(t, budget(200)).propose(call(60), other).erase(av.Erasure{Actor: "a"}).log()
	if shifts, totals := whatif(t, log, budget(100), 1); shifts != "3 deny" || totals.Erased != 1 {
		t.Errorf("%s; %+v", shifts, totals)
	}
}

func TestFilesThatWereNeverRecordedAreOwnedUpTo(t *testing.T) {
	app := must(filepath.EvalSymlinks(t.TempDir()))
	for _, name := range []string{"f/a.pem", "f/b.pem", "g/h/x", "other/x"} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(app, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(app, name), []byte("x"), 0o600))
	}
	s := store{t, filepath.Join(t.TempDir(), "store")}
	check(t, av.Init(s.dir, av.Policy{Workspace: app}))
	for _, dir := range []string{"f", "g", "other"} {
		s.propose(av.Proposal{Actor: "a", Kind: "shell.exec", Args: av.Args{"command": "grep -r x " + dir}})
	}
	for boundary, want := range map[string]string{"{}": "[]", `{not_secrets: ["**/a.pem"]}`: "[2]", "{protect: [./g/h]}": "[3]", `{protect: ["**/x"]}`: "[3 4]"} {
		if _, totals := whatif(t, s.log(), "domain: vigil\nboundary: "+boundary, 1); fmt.Sprint(totals.DoubtfulEvents) != want {
			t.Errorf("%s: got %v, want %s", boundary, totals.DoubtfulEvents, want)
		}
	}
}

func TestAKindThatWasUnknownIsNotPassedOver(t *testing.T) {
	log := newStore(t, "domain: custom").propose(av.Proposal{Actor: "a", Kind: "send", Args: av.Args{"to": "x"}}).log()
	if _, totals := whatif(t, log, "domain: custom\ntools: {send: {args: {to: text}}}", 1); totals.Unrecorded != 1 {
		t.Errorf("%+v", totals)
	}
}

func TestAPolicyMeansWhatItDidOnTheLogsMachine(t *testing.T) {
	const policy = "domain: vigil\nworkspace: .\nboundary: {read: [~, ./shared], protect: [~/diary]}"
	top := must(filepath.EvalSymlinks(t.TempDir()))
	t.Setenv("HOME", top+"/home")
	t.Setenv("TMPDIR", top+"/scratch")
	check(t, os.MkdirAll(top+"/app", 0o700))
	check(t, os.Symlink("/nonexistent/shared", top+"/app/shared"))
	check(t, os.WriteFile(top+"/app/policy.yaml", []byte(policy), 0o600))
	s := store{t, top + "/store"}
	check(t, av.Init(s.dir, av.Policy{File: top + "/app/policy.yaml"}))
	for _, name := range []string{"~/notes", "~/diary", "shared/a", "a", top + "/store/FORMAT", top + "/scratch/a"} {
		s.propose(av.Proposal{Actor: "a", Kind: "file.read", Args: av.Args{"path": name}})
	}
	s.propose(av.Proposal{Actor: "a", Kind: "file.write", Args: av.Args{"path": "policy.yaml"}})
	check(t, os.Mkdir(top+"/scratch", 0o700))
	log := bundled(t, export(t, s.log(), 2, 8))

	check(t, os.RemoveAll(top+"/app"))
	t.Setenv("HOME", "/nonexistent/reviewer")
	t.Setenv("TMPDIR", top)
	if shifts, totals := whatif(t, log, policy, 2); shifts != "" || totals.ResolvedHere {
		t.Errorf("the same policy: %s", shifts)
	}
	if _, totals := whatif(t, log, strings.Replace(policy, "workspace: .", "workspace: ..", 1), 2); totals.Workspace != top {
		t.Errorf("a wider workspace is %q", totals.Workspace)
	}
	if shifts, _ := whatif(t, log, strings.Replace(policy, "~/diary", "~/notes", 1), 2); shifts != "2 deny, 3 allow" {
		t.Errorf("another: %s", shifts)
	}
}
