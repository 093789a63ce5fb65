package hooks_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
)

const risky = "git push --force"

func TestACallEndsInOneReceipt(t *testing.T) {
	for _, host := range allHosts {
		w := newWorld(t, "")
		good, bad := w.shell(host, "ls"), w.shell(host, "ls nowhere")
		w.expect("pass", host, good)
		w.expect("pass", host, bad)
		w.send(host, after(host, bad, 2))
		w.send(host, after(host, good, 0))
		w.send(host, after(host, good, 0))
		w.send(host, after(host, w.shell(host, "pwd"), 0))
		w.recorded("allow shell.exec", "allow shell.exec", "allow receipt 3 failed", "allow receipt 2 ok")
	}
}

func TestAnEventNamesItsHostSessionAndCall(t *testing.T) {
	w := newWorld(t, "")
	w.send("claude", w.shell(claude, "ls"))
	e := w.events()[0]
	w.same(`claude-code {"call":"call-1","session":"s","tool":"Bash"}`, fmt.Sprint(e.Actor, " ", e.Labels))
}

func TestTheSameFailureTripsTheBreaker(t *testing.T) {
	w := newWorld(t, "authority: {breaker: {failures: 2, window: 10m}}")
	for _, host := range allHosts {
		for range 2 {
			call := w.shell(host, "ls nowhere")
			w.expect("pass", host, call)
			w.send(host, after(host, call, 2))
		}
		w.expect("deny", host, w.shell(host, "ls nowhere"), "[authority.repeated]")
	}
}

func TestAnApprovalInTheHostIsRecorded(t *testing.T) {
	for _, host := range []string{claude, openclaw} {
		w := newWorld(t, "")
		call := w.shell(host, risky)
		w.expect("ask", host, call, "approval 2", "[authority.high_risk]")
		w.send(host, after(host, call, 0))
		w.expect("ask", host, w.shell(host, risky), "approval 5")
		w.recorded("escalate shell.exec", "allow authority.confirm 2", "allow receipt 2 ok {calls:1}", "escalate shell.exec")
	}
}

func TestOpenClawsQuestionFitsItsPrompt(t *testing.T) {
	w := newWorld(t, "")
	var verdict struct{ RequireApproval struct{ Description string } }
	w.check(json.Unmarshal([]byte(w.send(openclaw, w.shell(openclaw, risky+" origin "+strings.Repeat("é", 200)))), &verdict))
	if text := verdict.RequireApproval.Description; len(text) > 256 || !strings.Contains(text, "av approvals") {
		t.Errorf("the description is %q", text)
	}
}

func TestClaudeCodesPlansNeedTheirScope(t *testing.T) {
	for policy, want := range map[string]string{"": "deny", "boundary: {write: [~/.claude/plans]}": "pass"} {
		w := newWorld(t, "")
		t.Setenv("HOME", "/srv/someone")
		_, err := w.k.ApplyPolicy(t.Context(), agentvector.Policy{YAML: "domain: vigil\n" + policy})
		w.check(err)
		w.expect(want, claude, w.before(claude, "Write", obj{"file_path": "/srv/someone/.claude/plans/a.md", "content": "x"}))
	}
}

func TestARefusalInOpenClawConfirmsNothing(t *testing.T) {
	w := newWorld(t, "")
	call := w.shell(openclaw, risky)
	w.send(openclaw, call)
	w.send(openclaw, with(call, obj{"hook": "after_tool_call", "event": with(call["event"].(obj), obj{"error": "Denied by user"})}))
	w.recorded("escalate shell.exec")
}

func TestAnApprovalLetsOneRetryThrough(t *testing.T) {
	for _, c := range [][2]string{{codex, "default"}, {gemini}, {cursor}, {claude, "dontAsk"}, {claude, "bypassPermissions"}} {
		w, host := newWorld(t, ""), c[0]
		call := with(w.shell(host, risky), obj{"permission_mode": c[1]})
		w.expect("deny", host, call, "`av approve 2`", "same call again", "[authority.high_risk]")
		w.steward("authority.approve", obj{"approval": "2"})
		w.expect("pass", host, call)
		w.expect("deny", host, call, "`av approve 5`")
		w.expect("deny", host, with(call, obj{"tool_input": obj{"command": "sudo id"}}), "av denied")
	}
}

func TestAnApprovalIsForOneContent(t *testing.T) {
	w := newWorld(t, "")
	w.write(".envrc", "a")
	edit := func(text string) obj {
		return w.before(gemini, "replace", obj{"file_path": ".envrc", "old_string": "a", "new_string": text})
	}
	w.expect("deny", gemini, edit("b"), "av approve 2")
	w.steward("authority.approve", obj{"approval": "2"})
	w.expect("deny", gemini, edit("c"), "av approve 4")
	w.expect("pass", gemini, edit("b"))
}

func TestACallThatWaitsUsesUpNoApproval(t *testing.T) {
	w := newWorld(t, "")
	call := w.before(gemini, "web_fetch", obj{"prompt": "https://a.example/ https://b.example/"})
	w.expect("deny", gemini, call, "av approve 2; av approve 3")
	w.steward("authority.approve", obj{"approval": "2"})
	w.expect("deny", gemini, call, "`av approve 3`")
	w.steward("authority.approve", obj{"approval": "3"})
	w.expect("pass", gemini, call)
}

func TestCursorsOverlappingEventsCountOnce(t *testing.T) {
	w := newWorld(t, "")
	file := w.work + "/main.go"
	call := w.before(cursor, "Read", obj{"file_path": file})
	reading := obj{"conversation_id": "s", "hook_event_name": "beforeReadFile", "cursor_version": "3", "workspace_roots": []string{w.work}, "file_path": file, "content": "x"}
	w.expect("pass", cursor, call)
	w.expect("pass", claude, call)
	w.expect("pass", cursor, reading)
	w.send(claude, after(cursor, call, 0))
	w.send(cursor, after(cursor, call, 0))
	w.recorded("allow file.read W/main.go", "allow receipt 2 ok")

	w.expect("pass", cursor, reading)
	w.expect("pass", cursor, reading)
	w.expect("deny", cursor, with(reading, obj{"file_path": w.work + "/.env"}))
	w.recorded("allow file.read W/main.go", "allow file.read W/main.go", "deny file.read W/.env")

	push := w.shell(cursor, risky)
	if out := w.send(claude, push); !strings.Contains(out, `"permission":"deny"`) || !strings.Contains(out, `"permissionDecision":"deny"`) {
		t.Errorf("Cursor, which cannot ask, is told through Claude Code's hook: %s", out)
	}
	w.expect("deny", cursor, push, "av approve 7")
	w.steward("authority.approve", obj{"approval": "7"})
	push = w.shell(cursor, risky)
	w.expect("pass", claude, push)
	w.expect("pass", cursor, push)
	w.recorded("escalate shell.exec", "allow authority.approve 7", "allow shell.exec")
}

func TestDuringARunAnEscalationQueues(t *testing.T) {
	w := newWorld(t, "")
	w.steward("authority.run", obj{"ttl": "8h"})
	for _, host := range allHosts {
		w.expect("deny", host, w.shell(host, risky), "[authority.queued]", "Go on with other work")
	}
}

func TestAHaltEndsTheRunWhereItCan(t *testing.T) {
	w := newWorld(t, "")
	w.steward("authority.halt", nil)
	for _, name := range hooks.Names() {
		host, err := hooks.Named(name)
		w.check(err)
		w.expect(map[bool]string{true: "halt", false: "deny"}[host.Ends], host.Name, w.shell(host.Name, "ls"), "[authority.halted]")
	}
	w.expect("halt", claude, w.before(claude, "Agent", obj{}))
	w.expect("halt", claude, with(w.shell(claude, "sudo id"), obj{"agent_id": "a1"}))
	w.steward("authority.resume", nil)
	w.expect("pass", claude, with(w.shell(claude, "ls"), obj{"agent_id": "a1"}))
}

func TestOnTrialAToolRuns(t *testing.T) {
	w := newWorld(t, "")
	w.steward("authority.observe", obj{"ttl": "1h"})
	for _, host := range allHosts {
		w.expect("pass", host, w.shell(host, risky))
		w.expect("pass", host, w.shell(host, "cat .env"))
	}
	w.events()
	call := w.shell(claude, risky)
	w.send(claude, call)
	w.send(claude, after(claude, call, 0))
	w.recorded("escalate shell.exec", "allow receipt 13 ok")
}

func TestASubAgentIsAChildUntilItIsRevoked(t *testing.T) {
	w := newWorld(t, "")
	child := func() obj { return with(w.shell(claude, "ls"), obj{"agent_id": "a1", "agent_type": "Explore"}) }
	w.expect("pass", claude, child())
	w.expect("pass", claude, child())
	w.expect("pass", claude, with(w.shell(claude, "ls"), obj{"agent_type": "main"}))
	w.expect("pass", openclaw, with(w.shell(openclaw, "ls"), obj{"ctx": obj{"sessionKey": "agent:main:subagent:b2"}}))
	w.recorded("allow delegation.grant claude-code::a1", "allow shell.exec by claude-code::a1", "allow shell.exec by claude-code::a1",
		"allow shell.exec", "allow delegation.grant openclaw::b2", "allow shell.exec by openclaw::b2")
	w.steward("delegation.revoke", obj{"child": "claude-code::a1"})
	w.guard = hooks.NewGuard(w.k)
	w.expect("deny", claude, child(), "[delegation.no_grant]")
}

func TestTheMonitorReportsWhatGatesUse(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows its free memory")
	}
	w := newWorld(t, `
observation:
  gates:
    roomy: [{reading: disk_free, min: 0.001, max_age: 1h}]
    vast: [{reading: memory_free, min: 1000000, max_age: 1h}]
agent: {gates: {shell.exec: [roomy], web.search: [vast]}}`)
	w.expect("pass", claude, w.shell(claude, "ls"))
	w.expect("deny", claude, w.before(claude, "WebSearch", obj{"query": "x"}), "[observation.too_low]")
	w.recorded("allow observation.report disk_free", "allow observation.report memory_free", "allow shell.exec", "deny web.search")
}

func TestAFailureBlocks(t *testing.T) {
	w := newWorld(t, "")
	blocks := func(host, payload, cause string) {
		t.Helper()
		r := w.post(host, payload)
		verdict := map[bool]string{true: "deny", false: "pass"}[host == gemini || host == cursor] // the others go by the status
		if r.Status != relay.Blocked || !strings.Contains(r.Stderr, cause) || !strings.Contains(r.Stderr, "av doctor") || obeyed(host, r.Stdout) != verdict {
			t.Errorf("%s on %.80q: %+v, want it blocked for %q", host, payload, r, cause)
		}
	}
	valid := map[string]string{}
	for _, host := range allHosts {
		text, err := json.Marshal(w.shell(host, "ls"))
		w.check(err)
		valid[host] = string(text)
		for _, payload := range []string{"", "null", "[]", valid[host][:40]} {
			blocks(host, payload, "not a JSON object")
		}
		blocks(host, "{}", "not an event")
		blocks(host, valid[host]+"{}", "by itself")
		blocks(host, strings.Replace(valid[host], `"command"`, `"command":"id","command"`, 1), "given twice")
		w.same("pass", obeyed(host, w.post(host, "\ufeff"+valid[host]+"\r\n").Stdout))
	}
	blocks(claude, `{"hook_event_name":"PreToolUse"}`, "names no tool")
	blocks(claude, strings.Repeat(" ", relay.MaxPayload)+valid[claude], "32 MiB")
	w.check(w.k.Close())
	for host, payload := range valid {
		blocks(host, payload, "closed")
	}
	if r := w.post(claude, `{"hook_event_name":"Stop"}`); r.Status != 0 || r.Stderr == "" {
		t.Errorf("a failure keeps the agent from stopping: %+v", r)
	}
}

func TestAReplyThatIsCutShortIsNoReply(t *testing.T) {
	whole := relay.Block(gemini, `a "cause"`).Encode()
	for end := range whole {
		if reply, err := relay.Decode(whole[:end]); err == nil {
			t.Errorf("%q reads as %+v", whole[:end], reply)
		}
	}
}
