package agency_test

import (
	"strings"
	"testing"

	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/intake/policy"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/modules/agency"
)

const shopPolicy = `
domain: agency
observation:
  readings:
    link: {sources: [monitor, clerk], indirect: true}
    prices: {sources: [feed]}
access:
  resources: {till: internal}
  tools: {print: {does: [create], resource: till}}
  rules:
    day: {hours: {from: "8:00", until: "20:00"}}
continuity:
  sites: {shop: link}
  stationed: {other: shop}
  protos: {till: tempered}
  learning: {runs: 2, ok: 50%}
  senior: {runs: 4, ok: 100%}
  max_open: 3
`

// shop is one history of a site with the agent clerk and its Botlet, till.
type shop struct {
	*testing.T
	state    kernel.State
	seq, now int64
	policy   kernel.Value
}

var tillCode = "sha256:" + strings.Repeat("a", 64)

func openShop(t *testing.T, quality kernel.Value) *shop {
	resolved, err := policy.Load(policy.Source{Text: []byte(shopPolicy)})
	if err != nil {
		t.Fatal(err)
	}
	s := &shop{T: t, state: kernel.NewState(domainlaws.Agency), now: 20_000*kernel.Day + 12*kernel.Hour, policy: resolved}
	s.do("allow", "ledger", kernel.InitKind, "policy", resolved, "release", "test", "revision", 1)
	var agents []kernel.Value
	for _, id := range []string{"clerk", "other"} {
		agents = append(agents, kernel.Map("id", id, "supervisor", "steward", "oversight", 3, "tools", []string{"print"}, "concurrency", 1000))
	}
	s.do("allow", "steward", "registry.import", "agents", agents, "start", "proactive")
	for _, c := range [][2]string{{"printer", "edge"}, {"cloud-printer", "cloud"}} {
		s.do("allow", "steward", "capability.register", "name", c[0], "version", 1, "digest", tillCode, "locality", c[1], "offline", c[1] == "edge", "tools", []string{"print"})
		s.do("allow", "steward", "capability.publish", "name", c[0], "version", 1)
	}
	s.do("allow", "steward", "continuity.create", "name", "till", "origin", "seed", "owner", "clerk", "proto", "till", "use_case", "sell",
		"code", tillCode, "site", "shop", "quality", quality)
	s.report("normal")
	return s
}

// do decides an Action a second after the last. It wants a decision, or a code among its Verdicts.
func (s *shop) do(want, actor, kind string, args ...any) int64 {
	s.Helper()
	role := kernel.Agent
	if actor == kernel.Steward || actor == kernel.Ledger {
		role = actor
	}
	s.seq, s.now = s.seq+1, s.now+kernel.Second
	var e kernel.Event
	s.state, e, _ = kernel.Decide(s.state, kernel.Hash{}, kernel.Action{
		Seq: s.seq, Time: s.now, Actor: actor, Kind: kind, Args: kernel.Map(args...), Principal: kernel.Principal{Name: actor, Roles: []string{role}},
	})
	for _, v := range e.Verdicts {
		if v.Decision == e.Decision() && (v.Code == want || v.Decision.String() == want) {
			return s.seq
		}
	}
	s.Fatalf("%s by %s with %s: want %s, got %v", kind, actor, kernel.Map(args...), want, e.Verdicts)
	return 0
}

func (s *shop) report(mode string) {
	s.Helper()
	s.do("allow", "monitor", "continuity.report", "site", "shop", "mode", mode)
}

func (s *shop) run(want string, more ...any) int64 {
	s.Helper()
	return s.do(want, "clerk", agency.ActKind, append([]any{"tool", "print", "botlet", "till"}, more...)...)
}

func (s *shop) outcome(want string, run int64, result string) {
	s.Helper()
	s.do(want, "clerk", "continuity.outcome", "name", "till", "run", run, "result", result)
}

func (s *shop) succeed(runs int, maturity string) {
	s.Helper()
	for range runs {
		s.outcome("allow", s.run("allow"), "ok")
	}
	if got := s.state.Get(agency.BotletPrefix + "till").Get("maturity").Text(); got != maturity {
		s.Fatalf("the Botlet is %s, want %s", got, maturity)
	}
}

func queued(entry string, at int64) []any {
	return []any{"capability", "printer", "offline", kernel.Map("entry", entry, "at", at, "provenance", "edge-queue-replay")}
}

func TestMaturityIsEarnedAndLost(t *testing.T) {
	s := openShop(t, kernel.Value{})
	s.succeed(1, "junior")
	s.succeed(2, "learning")
	run := s.run("allow")
	s.outcome("continuity.maturity", run, "ok")
	s.outcome("continuity.no_such_run", run, "ok")
	s.succeed(0, "senior")
	s.do("continuity.foreign_botlet", "other", "continuity.regenerate", "name", "till", "code", tillCode, "reason", "mine")
	s.do("continuity.maturity", "clerk", "continuity.regenerate", "name", "till", "code", tillCode, "reason", "a new till")
	s.succeed(1, "learning")
	s.succeed(1, "senior")
	s.outcome("continuity.maturity", s.run("allow"), "failed")
	s.succeed(0, "learning")
}

func TestNoDutyOfABotletLapses(t *testing.T) {
	s := openShop(t, kernel.Value{})
	run := s.run("allow")
	s.run("continuity.no_such_run", "fallback", run)
	s.now += 400 * kernel.Day
	s.run("observation.missing")
	s.report("normal")
	s.run("continuity.outcome_due")
	s.outcome("allow", run, "failed")
	s.outcome("continuity.no_such_run", run, "ok")
	s.run("continuity.fallback_due")
	s.do("continuity.fallback_due", "clerk", "continuity.retire", "name", "till")

	s.do("allow", "other", agency.ActKind, "tool", "print")
	s.report("cognition_down")
	s.do("continuity.degraded", "other", agency.ActKind, "tool", "print")
	s.do("continuity.wrong_site", "other", agency.ActKind, "tool", "print", "site", "elsewhere")
	s.run("continuity.degraded", "fallback", run)
	lost := s.run("allow")
	s.report("normal")
	s.run("continuity.agentic_fallback", "fallback", run)
	s.do("agency.needs_human", "clerk", "continuity.takeover", "name", "till", "run", lost, "note", "by hand")
	s.do("continuity.operational", "steward", "continuity.takeover", "name", "till", "run", lost, "note", "by hand")
	s.do("allow", "clerk", "continuity.retire", "name", "till")
	s.run("continuity.retired")
}

func TestStaleDataDegradesAsTheContractSays(t *testing.T) {
	for onStale, want := range map[string]string{
		"refuse": "observation.stale", "warn_and_show": "continuity.stale_shown", "show_last_valid": "continuity.show_last", "agentic_fallback": "continuity.use_agent",
	} {
		s := openShop(t, kernel.Map("p50", 1, "freshness", kernel.Map("reading", "prices", "max_age", kernel.Minute, "on_stale", onStale)))
		s.run("observation.missing")
		s.do("allow", "feed", "observation.report", "reading", "prices")
		s.outcome("continuity.slow", s.run("allowed"), "ok")
		s.now += kernel.Minute
		s.run(want)
	}
}

func TestOnlyAPersonEntersOrLeavesTheManualMode(t *testing.T) {
	s := openShop(t, kernel.Value{})
	s.do("agency.needs_human", "clerk", "continuity.manual", "site", "shop", "active", true)
	s.do("observation.unknown_source", "other", "continuity.report", "site", "shop", "mode", "edge_offline")
	s.do("continuity.mode", "steward", "continuity.manual", "site", "shop", "active", true)
	during := s.now
	s.report("normal")
	s.run("continuity.degraded")
	s.do("continuity.backwards", "steward", "continuity.manual", "site", "shop", "active", false, "at", during-1)
	s.do("continuity.mode", "steward", "continuity.manual", "site", "shop", "active", false)
	run := s.run("allow")
	paper := kernel.Map("entry", "page-1", "at", during, "provenance", "manual-continuity")
	s.run("continuity.degraded", "offline", paper)
	s.do("continuity.entered", "steward", "continuity.takeover", "name", "till", "run", run, "note", "by hand", "site", "shop", "offline", paper)
}

func TestOfflineWorkIsHeldToItsTimeAndEntersOnce(t *testing.T) {
	s := openShop(t, kernel.Value{})
	outage := func(source string) int64 {
		s.do("continuity.mode", source, "continuity.report", "site", "shop", "mode", "edge_offline")
		s.report("normal")
		return s.now - 1
	}
	whileJunior := outage("monitor")
	s.succeed(4, "senior")
	during, byItsOwnWord := outage("monitor"), outage("clerk")

	s.run("continuity.degraded", queued("1", whileJunior)...)
	s.run("continuity.own_outage", queued("1", byItsOwnWord)...)
	s.run("continuity.not_offline", queued("1", during+1)...)
	s.run("continuity.out_of_time", queued("1", s.now+kernel.Hour)...)
	s.run("continuity.degraded", queued("1", during)[2:]...)
	s.run("continuity.degraded", append(queued("1", during)[2:], "capability", "cloud-printer")...)
	s.do("continuity.degraded", "clerk", agency.ActKind, append(queued("1", during), "tool", "print", "site", "shop")...)
	s.do("allow", "steward", "authority.halt")
	s.run("authority.halted", queued("1", during)...)
	s.do("allow", "steward", "authority.resume")

	s.now += 12 * kernel.Hour
	atNight := outage("monitor")
	s.now += 12 * kernel.Hour
	s.run("access.outside_rule", queued("1", atNight)...)

	// A failure in the queue demotes the Botlet from now on, and not for the rest of the queue.
	s.outcome("continuity.maturity", s.run("continuity.entered", queued("1", during)...), "failed")
	s.outcome("allowed", s.run("continuity.entered", queued("2", during)...), "ok")
	s.run("continuity.entered_already", queued("2", during-1)...)

	// A wider window does not let it in again.
	s.now = during + 30*kernel.Day - 3*kernel.Second
	s.run("continuity.out_of_time", queued("3", during)...)
	s.do("allow", "steward", kernel.ApplyKind, "policy", s.policy.With("continuity", s.policy.Get("continuity").With("window", 30*kernel.Day)))
	s.run("continuity.entered_already", queued("2", during)...)
	s.run("continuity.out_of_time", queued("2", during)...)
}
