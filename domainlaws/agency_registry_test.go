package domainlaws_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
	"github.com/agentvector/agentvector/modules/agency"
)

// payroll is a store with one proactive agent, ada, who answers to boss.
type payroll struct {
	*testing.T
	state    kernel.State
	seq, now int64
	found    kernel.Value // for the next Action
}

var adaDefined = kernel.Map("id", "ada", "supervisor", "boss", "oversight", 3, "tools", []string{"read", "write"}, "concurrency", 100)

func openPayroll(t *testing.T, ada kernel.Value) *payroll {
	t.Helper()
	resolved, err := policy.Load(policy.Source{Text: []byte("domain: agency\naccess: {resources: {desk: internal}, tools: {read: {does: [update], resource: desk}, write: {does: [update], resource: desk}}}")})
	if err != nil {
		t.Fatal(err)
	}
	p := &payroll{T: t, seq: 1, now: 20_000 * kernel.Day}
	if p.state, err = stateUnder(resolved); err != nil {
		t.Fatal(err)
	}
	p.define("allowed", ada)
	return p
}

// take returns the Action's seq. The steward, boss and analyst are people.
func (p *payroll) take(want, actor, kind string, args ...any) int64 {
	p.Helper()
	p.seq++
	roles := map[string][]string{"steward": {kernel.Steward}, "boss": {"human"}, "analyst": {"human"}}[actor]
	t, rejection := kernel.Reduce(p.state, kernel.Action{
		Seq: p.seq, Time: p.now, Actor: actor, Kind: kind, Args: kernel.Map(args...), Found: p.found, Principal: kernel.Principal{Name: actor, Roles: roles},
	})
	if p.found = (kernel.Value{}); rejection != nil {
		t.Verdicts = rejection.Verdicts
	} else {
		p.state = t.State
	}
	if got := t.Verdicts[0]; got.Code != want && !strings.Contains(got.Reason(), want) {
		p.Fatalf("%s %s: got %s [%s], want %s", actor, kind, got.Reason(), got.Code, want)
	}
	return p.seq
}

func (p *payroll) define(want string, agents ...kernel.Value) {
	p.Helper()
	p.take(want, "steward", agency.ImportKind, "agents", agents, "start", agency.Proactive)
}

func (p *payroll) act(want, actor string, args ...any) int64 {
	p.Helper()
	return p.take(want, actor, agency.ActKind, append(args, "tool", "read")...)
}

func TestRegistryDailyLimitCannotBeEscaped(t *testing.T) {
	p := openPayroll(t, adaDefined.With("daily_tokens", 10_000))
	used := func(n int) kernel.Value { return kernel.Map("tokens", n) }
	p.take("allowed", "ada", laws.ReceiptKind, "permit", p.act("allowed", "ada"), "used", used(0))
	p.take("allowed", "ada", laws.ReceiptKind, "permit", p.act("allowed", "ada", "tokens", 0), "used", used(1000))
	p.take("allowed", "ada", "delegation.grant", "child", "ada::1")
	permit := p.act("allowed", "ada::1", "tokens", 500)
	p.take("allowed", "ada", "delegation.revoke", "child", "ada::1")
	p.take("allowed", "ada::1", laws.ReceiptKind, "permit", permit, "used", used(1000))
	p.take("allowed", "ada::1", laws.UseKind, "used", used(1000))
	p.define("allowed", adaDefined.With("daily_tokens", 10_000))
	p.act("allotment@ada has 6000 left", "ada", "tokens", 6001)
	p.take("resource.running_low", "ada", laws.UseKind, "used", used(6001))
	p.act("resource.halted", "ada", "tokens", 0)
	p.now += kernel.Day
	p.act("allowed", "ada")
}

func TestRegistryTaskLimitCountsLateReceipts(t *testing.T) {
	p := openPayroll(t, adaDefined.With("task_tokens", 500))
	p.act("registry.over_task", "ada", "tokens", 501)
	p.act("allowed", "ada")

	agent := func(id string) kernel.Value { return adaDefined.With("id", id) }
	p.define("allowed", agent("checker"), agent("taker"))
	p.take("allowed", "boss", "work.open", "workload", "w", "goal", "g", "workers", []string{"ada"},
		"verifier", "checker", "consumer", "taker", "evaluator", "sha256:"+strings.Repeat("0", 64))
	lease := p.take("allowed", "ada", "work.claim", "workload", "w")
	permit := p.act("allowed", "ada", "workload", "w", "lease", lease, "tokens", 300)
	p.act("task@ada/w has 200 left", "ada", "workload", "w", "lease", lease, "tokens", 201)
	p.found = kernel.Map("permit", p.state.Get(fmt.Sprint("resource/permit/", permit)))
	p.now += 2 * kernel.Hour
	p.take("task@ada/w is halted", "ada", laws.ReceiptKind, "permit", permit, "used", kernel.Map("tokens", 501))
}

func TestRegistryPlacesAreSharedAndFreed(t *testing.T) {
	p := openPayroll(t, adaDefined.With("concurrency", 1))
	p.take("allowed", "ada", "delegation.grant", "child", "ada::1")
	permit := p.act("allowed", "ada")
	p.act("registry.busy", "ada::1")
	p.take("allowed", "ada", laws.ReceiptKind, "permit", permit)
	p.act("allowed", "ada::1")
	p.act("registry.busy", "ada")
	p.now += kernel.Hour
	p.act("allowed", "ada")
}

func TestRegistryAgentCannotPickItsUser(t *testing.T) {
	p := openPayroll(t, adaDefined)
	p.take("allowed", "steward", "registry.user", "user", "boss", "tools", []string{"read"})
	p.take("allowed", "steward", "registry.user", "user", "analyst", "tools", []string{"write", "drop"})
	p.take("registry.user_lacks", "ada", agency.ActKind, "tool", "write")
	p.take("allowed", "boss", agency.ReactKind, "agents", []string{"ada"})
	p.take("agency.needs_human", "ada", "registry.engage", "agent", "ada", "ttl", kernel.Hour)
	p.take("allowed", "analyst", "registry.engage", "agent", "ada", "ttl", kernel.Hour)
	p.take("allowed", "ada", agency.ActKind, "tool", "write", "user", "analyst")
	p.take("registry.not_granted", "ada", agency.ActKind, "tool", "drop", "user", "analyst")
	p.act("registry.user_lacks", "ada", "user", "analyst")
	p.act("registry.not_engaged", "ada", "user", "boss")
	p.act("registry.needs_user", "ada")
	p.take("registry.not_supervisor", "ada", agency.PursueKind, "agents", []string{"ada"})
}

func TestRegistryAssuranceIsNotRevived(t *testing.T) {
	p := openPayroll(t, adaDefined)
	assure := func(want, by string) {
		p.take(want, by, agency.AssureKind, "agent", "ada", "fingerprint", p.state.Get(agency.AgentPrefix+"ada").Get("fingerprint"))
	}
	assure("allowed", "steward")
	p.define("allowed", adaDefined.With("oversight", 0))
	p.act("authority.forbidden", "ada")
	p.define("allowed", adaDefined)
	p.act("no assurance in force", "ada")
	assure("observation.unknown_source", "ada")
	assure("allowed", "steward")
	p.act("allowed", "ada")
	p.now += 91 * kernel.Day
	p.act("no assurance in force", "ada")
}

func TestRegistryIsJudgedAgainstState(t *testing.T) {
	p := openPayroll(t, adaDefined.With("name", "first"))
	bo := kernel.Map("id", "bo", "supervisor", "boss", "delegates_to", []string{"ada"}, "escalates_to", "ada", "tools", []string{"read"})
	p.define("allowed", bo, adaDefined.With("name", "second"))
	p.act("read by bo, escalated to ada", "bo")
	p.define("registry.cycle", adaDefined.With("delegates_to", []string{"bo"}))
	p.define("registry.cycle", adaDefined.With("escalates_to", "bo"))
	p.define("registry.duplicate", bo.With("name", "Second"))
	p.take("allowed", "boss", agency.RetireKind, "agents", []string{"ada"})
	p.act("registry.not_operating", "ada")
	p.act("read by bo, escalated to boss", "bo")
	p.define("registry.dangling", bo)
	other := kernel.Map("id", "cy", "supervisor", "boss")
	for _, reuse := range []kernel.Value{adaDefined, other.With("name", "first"), other.With("gaid", "gaid:priv:agency.internal:first")} {
		p.define("registry.retired", reuse)
	}
}
