package hooks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agentvector/agentvector/cmd/internal/hooks"
)

func stamp(ago time.Duration) string { return time.Now().Add(-ago).Format(time.RFC3339Nano) }

func assistant(id string, output int, ago time.Duration) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"id":%q,"usage":{"input_tokens":1,"cache_creation_input_tokens":2,"cache_read_input_tokens":3,"output_tokens":%d}}}`+"\n",
		stamp(ago), id, output)
}

func used(tokens int) string { return fmt.Sprintf("allow resource.use {tokens:%d}", tokens) }

func TestClaudeCodesTokensAreChargedOnce(t *testing.T) {
	w := newWorld(t, "resource: {budgets: [{name: b, meter: tokens, limit: 1000}]}")
	last := assistant("m2", 14, 0)
	name := w.write("s.jsonl", assistant("old", 5000, 48*time.Hour)+"not JSON usage\"\n"+assistant("m1", 4, 0)+assistant("m1", 4, 0)+assistant("m1", 9, 0)+last[:50])
	stop := obj{"session_id": "s", "hook_event_name": "Stop", "transcript_path": name}
	w.expect("pass", claude, stop)
	w.recorded(used(10), used(5))

	w.write("s.jsonl", last[50:])
	w.write("s/subagents/agent-a1.jsonl", assistant("m3", 24, 0))
	w.expect("pass", claude, with(w.shell(claude, "ls"), obj{"transcript_path": name, "agent_id": "a1"}))
	w.recorded("allow delegation.grant claude-code::a1", used(20), used(30)+" by claude-code::a1", "allow shell.exec by claude-code::a1")

	w.guard = hooks.NewGuard(w.k)
	w.write("s.jsonl", strings.Repeat("x", 9<<20)+"\n"+assistant("m4", 994, 0))
	w.send(claude, stop)
	w.send(claude, stop)
	w.recorded()
	w.expect("halt", claude, with(w.shell(claude, "ls"), obj{"transcript_path": name}), "[resource.halted]")
	w.recorded(used(1000), "deny shell.exec")
}

func TestCodexsTokensAreTheGrowthOfItsTotal(t *testing.T) {
	w := newWorld(t, "")
	count := func(input int, ago time.Duration) string {
		return fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d,"cached_input_tokens":7,"output_tokens":10}}}}`+"\n", stamp(ago), input)
	}
	name := w.write("r.jsonl", count(100, 48*time.Hour)+count(130, 0)+count(130, 0))
	w.send(codex, with(w.shell(codex, "ls"), obj{"transcript_path": name}))
	w.write("r.jsonl", count(135, 0))
	w.send(codex, with(w.shell(codex, "ls"), obj{"transcript_path": name}))
	w.recorded(used(30), "allow shell.exec", used(5), "allow shell.exec")
}

func TestGeminisStreamIsChargedOnce(t *testing.T) {
	w := newWorld(t, "")
	for i, c := range []struct {
		total  int
		finish string
	}{{100, ""}, {100, ""}, {120, "STOP"}, {200, "STOP"}} {
		w.expect("pass", gemini, obj{"session_id": "s", "hook_event_name": "AfterModel", "timestamp": fmt.Sprint(i), "llm_request": obj{"model": "m"},
			"llm_response": obj{"candidates": []any{obj{"finishReason": c.finish}}, "usageMetadata": obj{"totalTokenCount": c.total}}})
	}
	w.recorded(used(100), used(20), used(200))
}

func TestOpenClawsTokensAreChargedOnce(t *testing.T) {
	w := newWorld(t, "")
	for _, run := range []string{"r1", "r1", "r2"} {
		w.expect("pass", openclaw, obj{"hook": "llm_output", "event": obj{"runId": run, "usage": obj{"input": 5, "output": 2, "cacheRead": 1}}, "ctx": obj{}})
	}
	w.recorded(used(8), used(8))
}
