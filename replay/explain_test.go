package replay_test

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/examples"
	"github.com/agentvector/agentvector/fixtures"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func seqs(events []*kernel.Event) (all []int64) {
	for _, e := range events {
		all = append(all, e.Action.Seq)
	}
	return all
}

func rulesOf(s *replay.Story) (all []string) {
	for _, r := range s.Rulings {
		rules := r.Rules
		for _, c := range r.Claims {
			rules = append(rules, c.Rules...)
		}
		for _, rule := range rules {
			all = append(all, rule.Place+": "+rule.Text)
		}
	}
	return all
}

func TestAStoryReachesAcrossTheWholeLog(t *testing.T) {
	s := long(t).propose(fetch("a.test"), fetch("a.test")).approve("2503").propose(fetch("a.test"), receipt(2506, 0))
	for _, log := range []*replay.Log{s.log(), bundled(t, export(t, s.log(), 1, 2507))} {
		for seq, want := range map[int64]string{
			2:    "[] [2502]",
			2049: "[2041 2042 2043 2044 2045 2046 2047 2048] [2050]",
			2502: "[2 2494 2495 2496 2497 2498 2499 2500 2501] []",
			2503: "[2495 2496 2497 2498 2499 2500 2501 2502] [2504 2505 2506 2507]",
			2505: "[2503] [2506 2507]",
			2506: "[2495 2496 2497 2498 2499 2500 2501 2502 2503 2505] [2507]",
		} {
			story := must(log.Explain(t.Context(), seq))
			if got := fmt.Sprint(seqs(story.Earlier), seqs(story.Later)); got != want || story.Fault != nil || story.Policy != 1 {
				t.Errorf("Event %d: got %s, want %s; %v", seq, got, want, story.Fault)
			}
		}
	}
}

func TestAStoryCitesThePolicysRules(t *testing.T) {
	const policy = `domain: vigil
boundary: {hosts: ["*.example.org"], protect: [./keys], write: [/srv/cache]}
resource: {budgets: [{name: cash, meter: money, limit: $5, window: 90m}]}
authority: {kinds: {file.delete: high}}
shell: {commands: [{match: make, risk: low}, {match: make deploy, risk: high}]}`
	for want, p := range map[string]av.Proposal{
		"boundary.hosts: *.example.org":                                        fetch("docs.example.org"),
		"boundary.other_hosts: escalate":                                       fetch("other.test"),
		"boundary.write: /srv/cache":                                           {Kind: "file.write", Args: av.Args{"path": "/srv/cache/x"}},
		"boundary.protect: /nonexistent/app/keys":                              {Kind: "file.read", Args: av.Args{"path": "keys/a"}},
		"authority.kinds.file.delete: high":                                    {Kind: "file.delete", Args: av.Args{"path": "a"}},
		"filesystem.runs_later: **/.git":                                       {Kind: "file.write", Args: av.Args{"path": ".git/config"}},
		"shell.commands: {match: make deploy, risk: high}":                     {Kind: "shell.exec", Args: av.Args{"command": "ls && make deploy"}},
		"shell.risks.privilege: forbidden":                                     {Kind: "shell.exec", Args: av.Args{"command": "sudo ls"}},
		"resource.budgets: {name: cash, meter: money, limit: $5, window: 90m}": {Kind: "model.call", Args: av.Args{"tokens": 1, "money": "$6"}},
	} {
		p.Actor = "a"
		got := rulesOf(must(newStore(t, policy).propose(p).log().Explain(t.Context(), 2)))
		if !slices.Contains(got, want) || slices.Contains(got, "shell.commands: {match: make, risk: low}") {
			t.Errorf("want %s among %q", want, got)
		}
	}
}

func TestAForgedEventIsNotExplainedAway(t *testing.T) {
	s := fiveEvents(t)
	log := s.rewrite(forge(s.events()), all).log()
	if story := must(log.Explain(t.Context(), 4)); story.Fault == nil || story.Fault.Kind != replay.NotReproduced {
		t.Errorf("got %v", story.Fault)
	}
	if _, err := log.Fixture(t.Context(), 4); err == nil {
		t.Error("it became a fixture")
	}
}

// played returns a store that has had an example's proposals, with every escalation approved.
func played(t *testing.T, example string) store {
	s := newStore(t, string(must(examples.Files.ReadFile(path.Join(example, "policy.yaml")))))
	return s.with(func(k *av.Kernel) {
		for line := range bytes.Lines(must(examples.Files.ReadFile(path.Join(example, "actions.jsonl")))) {
			var p av.Proposal
			if check(t, p.UnmarshalJSON(line)); p.Principal != nil {
				must(k.Command(t.Context(), p.Kind, p.Args))
			} else if d := must(k.Propose(t.Context(), p)); d.Approval != "" {
				must(k.Approve(t.Context(), d.Approval, ""))
			}
		}
	})
}

func TestEveryDecisionBecomesACaseThatPasses(t *testing.T) {
	full := newStore(t, budget(100)+"max_entries: 6").propose(call(1), call(1), call(1))
	if last := full.events()[3]; last.Verdicts[0].Code != "kernel.state_full" {
		t.Fatal(last.Verdicts)
	}
	files := fstest.MapFS{}
	for i, s := range []store{played(t, "vigil"), played(t, "support"), played(t, "retrieval"), full} {
		log := s.log()
		for seq := range log.Head.Seq {
			files[fmt.Sprintf("%d-%d.json", i, seq+1)] = &fstest.MapFile{Data: must(log.Fixture(t.Context(), seq+1))}
		}
	}
	passed := 0
	for _, result := range must(fixtures.Load(files)).Run(t.Context(), fixtures.InProcess(domainlaws.All()...)) {
		if result.Score == fixtures.Passed {
			passed++
		} else {
			t.Error(result)
		}
	}
	if passed != len(files) {
		t.Errorf("%d of %d passed", passed, len(files))
	}
	// It has the order that it read, and not the others.
	if text := string(files["1-5.json"].Data); !strings.Contains(text, "fact/order/A-1001") || strings.Contains(text, "A-1002") {
		t.Error(text)
	}
}

func TestStoriesAreThoseThatExplainTells(t *testing.T) {
	s := played(t, "retrieval")
	log, other := s.log(), s.log()
	for story, err := range log.Stories(t.Context()) {
		if diff := cmp.Diff(must(other.Explain(t.Context(), must(story, err).Event.Action.Seq)).Rulings, story.Rulings); diff != "" {
			t.Error(diff)
		}
	}
}
