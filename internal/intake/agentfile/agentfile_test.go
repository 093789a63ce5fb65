package agentfile

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/internal/seeded"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// store is a registry in memory, behind the real intake and reducer.
type store struct {
	tb    testing.TB
	state kernel.State
	in    *intake.Intake
	seq   int64
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newStore(tb testing.TB) store {
	resolved := must(policy.Load(policy.Source{Text: []byte("domain: agency")}))
	state := must(kernel.NewState(domainlaws.Agency).Apply([]kernel.Change{{Key: kernel.PolicyKey, Value: resolved}}))
	return store{tb, state, must(intake.New(resolved)), 1}
}

func (s *store) plan(f *File) Plan {
	var entries []kernel.Change
	for key, value := range s.state.Scan("") {
		entries = append(entries, kernel.Change{Key: key, Value: value})
	}
	return f.Plan(entries)
}

func (s *store) carryOut(imports []map[string]any) {
	s.tb.Helper()
	for _, args := range imports {
		p := must(s.in.Prepare(s.tb.Context(), intake.Proposal{
			Actor: "steward", Kind: agency.ImportKind, Args: args, At: time.Unix(1, 0), Principal: &kernel.Principal{Roles: []string{kernel.Steward}},
		}))
		s.seq++
		p.Action.Seq = s.seq
		t, rejection := kernel.Reduce(s.state, p.Action)
		if rejection != nil {
			s.tb.Fatalf("the kernel refuses what was planned: %s", rejection.Verdicts[0].Reason())
		}
		s.state = t.State
	}
}

func read(text string) *File { return must(Read(strings.NewReader(text))) }

const sample = `{"agent_id": "a", "human_supervisor_id": "HR-1", "hitl_tier_default": 2,
 "config_profile": {"model_binding": {"temperature": 0.5}, "tool_grants": ["y", "x"]}}`

func TestSpellingsAgree(t *testing.T) {
	want := read(sample).Agents[0].Definition
	for name, text := range map[string]string{
		"list":     "[" + sample + "]",
		"object":   `{"tags": ["t"], "Agents": [` + sample + "]}",
		"any key":  `{"tags": ["t"], "staff": [` + sample + "]}",
		"Windows":  "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)),
		"camel":    strings.NewReplacer("agent_id", "agentId", "hitl_tier_default", "hitlTierDefault").Replace(sample),
		"numbers":  strings.NewReplacer("2,", "2.0,", "0.5", `"0.5000000001"`).Replace(sample),
		"the rest": strings.Replace(sample, "{", `{"escalates_to": "", "gaid": null, "tier": {"a": [1.5, null]},`, 1),
	} {
		if f := read(text); f.Faults != nil || f.Agents[0].Definition != want {
			t.Errorf("%s: got %v and %v, want %v", name, f.Agents, f.Faults, want)
		}
	}
}

func TestTooManyAgentsAreRefusedBeforeEachIsFaulted(t *testing.T) {
	if _, err := Read(strings.NewReader("[" + strings.Repeat("{},", 100_000) + "{}]")); !strings.Contains(fmt.Sprint(err), "more than 100000 agents") {
		t.Errorf("got %v", err)
	}
}

func TestFingerprintIsAsSpecified(t *testing.T) {
	s := newStore(t)
	s.carryOut(s.plan(read(strings.Replace(sample, "{", `{"sensitivity": "Internal",`, 1))).Imports)
	encoded := "\x04\x85\xa5model\x81\xabtemperature\xce\x00\x07\xa1\x20\xa9oversight\x02\xa7prompts\x90\xabsensitivity\xa8internal\xa5tools\x92\xa1x\xa1y"
	if diff := cmp.Diff(fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(encoded))), s.state.Get(agency.AgentPrefix+"a").Get("fingerprint").Text()); diff != "" {
		t.Error(diff)
	}
}

func TestCredentialIsNeverQuoted(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	f := read(`{"agent_id": "a", "human_supervisor_id": "HR-1", "agent_name": "` + secret + `"}`)
	if len(f.Faults) != 1 || strings.Contains(fmt.Sprint(f.Faults, f.Agents[0].Definition), secret) {
		t.Errorf("got %v", f)
	}
}

// Turning a chain round would make a cycle with the old one, in any order but the right one.
func TestLargeRegistryTakesSoundSteps(t *testing.T) {
	const size = 120
	s := newStore(t)
	for _, step := range []int{1, -1} {
		var entries []string
		for i := range size {
			name := func(n int) string {
				if n < 0 || n >= size {
					return "null"
				}
				return fmt.Sprintf(`"a%d"`, n)
			}
			entries = append(entries, fmt.Sprintf(`{"agent_id": %s, "human_supervisor_id": "boss", "delegates_to": [%s], "escalates_to": %s, "prompt_class_refs": [%s"p"]}`,
				name(i), name(i+step), name(i-step), strings.Repeat(`"`+strings.Repeat("p ", 100)+`",`, 12)))
		}
		f := read("[" + strings.Join(entries, ",") + "]")
		p := s.plan(f)
		if p.Faults != nil || len(p.Imports) < 3 {
			t.Fatalf("got %d Actions, and the faults %v", len(p.Imports), p.Faults)
		}
		if s.carryOut(p.Imports); len(s.plan(f).Unchanged) != size {
			t.Fatal("a second import would change something")
		}
	}
}

func TestEveryAgentOnACycleIsListed(t *testing.T) {
	empty := newStore(t)
	rapid.Check(t, func(t *rapid.T) {
		const size = 6
		var leads [size][size]bool
		var entries []string
		for i := range size {
			var names []string
			for _, to := range rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 2).Draw(t, "to") {
				leads[i][to], names = true, append(names, fmt.Sprintf(`"a%d"`, to))
			}
			entries = append(entries, fmt.Sprintf(`{"agent_id": "a%d", "human_supervisor_id": "boss", "delegates_to": [%s]}`, i, strings.Join(names, ",")))
		}
		for n := range size * size * size {
			via, from, to := n/size/size, n/size%size, n%size
			leads[from][to] = leads[from][to] || leads[from][via] && leads[via][to]
		}
		var want, got []int
		for i := range size {
			if leads[i][i] {
				want = append(want, i+1)
			}
		}
		for _, fault := range empty.plan(read("[" + strings.Join(entries, ",\n") + "]")).Faults {
			got = append(got, fault.Line)
		}
		if !slices.Equal(want, got) {
			t.Errorf("faults at the lines %v, want %v", got, want)
		}
	})
}

// FuzzRead holds that the kernel takes whatever is planned, and that it is then unchanged.
func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add(`[{"agent_id": "a", "human_supervisor_id": "h", "delegates_to": "b"}, {"agent_id": "b", "human_supervisor_id": "h", "escalates_to": "a", "gaid": "gaid:p:i:b"}]`)
	f.Add(`[{"agent_id": "a", "archived": true}, 1, {"agent_id": "a"}]`)
	empty := newStore(f)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		s := empty
		s.tb = t
		if s.carryOut(s.plan(file).Imports); s.plan(file).Imports != nil {
			t.Error("a second import would change something")
		}
	})
}
