package hooks_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/replay"
)

type obj = map[string]any

const (
	claude   = "claude-code"
	codex    = "codex"
	gemini   = "gemini"
	cursor   = "cursor"
	openclaw = "openclaw"
)

var allHosts = []string{claude, codex, gemini, cursor, openclaw}

// world is a store, a workspace and a Guard.
type world struct {
	*testing.T
	k                *agentvector.Kernel
	guard            http.Handler
	top, work, store string
	calls            int
	seen             int64
}

func newWorld(t *testing.T, policy string) *world {
	top, err := filepath.EvalSymlinks(t.TempDir())
	w := &world{T: t, top: top, work: top + "/app", store: top + "/store", seen: 1}
	w.check(err)
	t.Setenv("HOME", top+"/home")
	w.write("policy.yaml", "domain: vigil\n"+policy)
	w.write("main.go", "package main // TODO\n")
	w.write("src/a.go", "package a\n")
	w.write(".env", "API_KEY=1\n")
	w.write(".claude/settings.json", "{}")
	w.check(agentvector.Init(w.store, agentvector.Policy{File: w.work + "/policy.yaml", Workspace: w.work}))
	w.k, err = agentvector.Open(t.Context(), w.store)
	w.check(err)
	t.Cleanup(func() { w.check(w.k.Close()) })
	w.guard = hooks.NewGuard(w.k)
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) same(want, got any) {
	w.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.Errorf("(-want +got):\n%s", diff)
	}
}

// write appends to a file of the workspace.
func (w *world) write(name, text string) string {
	name = filepath.Join(w.work, name)
	w.check(os.MkdirAll(filepath.Dir(name), 0o700))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	w.check(err)
	_, err = file.WriteString(text)
	w.check(err)
	w.check(file.Close())
	return name
}

func (w *world) steward(kind string, args obj) {
	w.Helper()
	_, err := w.k.Command(w.Context(), kind, args)
	w.check(err)
}

// before returns a host's payload, in its documented shape, for a new call of a tool.
func (w *world) before(host, tool string, input obj) obj {
	w.calls++
	id := fmt.Sprint("call-", w.calls)
	switch host {
	case gemini:
		return obj{"session_id": "s", "transcript_path": "", "cwd": w.work, "hook_event_name": "BeforeTool", "timestamp": id, "tool_name": tool, "tool_input": input}
	case cursor:
		return obj{"conversation_id": "s", "generation_id": "g", "model": "m", "hook_event_name": "preToolUse", "cursor_version": "3.15.6",
			"workspace_roots": []string{w.work}, "transcript_path": nil, "tool_name": tool, "tool_input": input, "tool_use_id": id, "cwd": w.work}
	case openclaw:
		return obj{"hook": "before_tool_call", "cwd": w.work, "event": obj{"toolName": tool, "params": input, "toolCallId": id, "runId": "r"},
			"ctx": obj{"agentId": "main", "sessionKey": "agent:main:main", "sessionId": "s"}}
	}
	return obj{"session_id": "s", "transcript_path": nil, "cwd": w.work, "permission_mode": "default", "hook_event_name": "PreToolUse",
		"tool_name": tool, "tool_input": input, "tool_use_id": id}
}

func (w *world) shell(host, command string) obj {
	tool := map[string]string{claude: "Bash", codex: "Bash", gemini: "run_shell_command", cursor: "Shell", openclaw: "exec"}[host]
	return w.before(host, tool, obj{"command": command})
}

// after returns the payload that follows a command with an exit status.
func after(host string, before obj, status int) obj {
	switch {
	case host == claude && status == 0:
		return with(before, obj{"hook_event_name": "PostToolUse", "tool_response": obj{"stdout": "Exit code: 1"}})
	case host == claude:
		return with(before, obj{"hook_event_name": "PostToolUseFailure", "error": "failed", "is_interrupt": false})
	case host == codex:
		return with(before, obj{"hook_event_name": "PostToolUse", "tool_response": fmt.Sprintf("Exit code: %d\nOutput:\n", status)})
	case host == gemini:
		return with(before, obj{"hook_event_name": "AfterTool", "tool_response": obj{"llmContent": fmt.Sprintf("Output: x\nExit Code: %d", status), "error": nil}})
	case host == cursor:
		return with(before, obj{"hook_event_name": "postToolUse", "tool_output": fmt.Sprintf(`{"exitCode":%d}`, status)})
	}
	return with(before, obj{"hook": "after_tool_call", "event": with(before["event"].(obj), obj{"result": obj{"details": obj{"exitCode": status}}})})
}

func with(payload, changes obj) obj {
	payload = maps.Clone(payload)
	maps.Copy(payload, changes)
	return payload
}

func (w *world) post(host, payload string) relay.Reply {
	w.Helper()
	recorder := httptest.NewRecorder()
	w.guard.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/hook/"+host, strings.NewReader(payload)))
	reply, err := relay.Decode(recorder.Body.Bytes())
	w.check(err)
	return reply
}

// send returns what the hook prints, which must succeed.
func (w *world) send(host string, payload obj) string {
	w.Helper()
	text, err := json.Marshal(payload)
	w.check(err)
	reply := w.post(host, string(text))
	if reply.Status != 0 || reply.Stderr != "" {
		w.Fatalf("the hook failed: %+v", reply)
	}
	return reply.Stdout
}

// expect checks that the host would pass, ask, deny or halt, and that it is told some things.
func (w *world) expect(want, host string, payload obj, told ...string) {
	w.Helper()
	out := w.send(host, payload)
	if got := obeyed(host, out); got != want || slices.ContainsFunc(told, func(text string) bool { return !strings.Contains(out, text) }) {
		w.Errorf("%s on %v:\n got %s: %s\nwant %s with %q", host, payload, got, out, want, told)
	}
}

// obeyed names an answer, if it has exactly the keys that the host takes for one.
func obeyed(host, out string) string {
	var shape []string
	var walk func(o obj)
	walk = func(o obj) {
		for _, key := range slices.Sorted(maps.Keys(o)) {
			if inner, ok := o[key].(obj); ok {
				shape = append(shape, key+":")
				walk(inner)
			} else if text := fmt.Sprint(o[key]); strings.HasPrefix(text, "av ") {
				shape = append(shape, key)
			} else {
				shape = append(shape, key+"="+text)
			}
		}
	}
	var verdict obj
	if out != "" && json.Unmarshal([]byte(out), &verdict) != nil {
		return "not JSON"
	}
	walk(verdict)
	const claudes = "hookSpecificOutput: hookEventName=PreToolUse permissionDecision=%s permissionDecisionReason"
	denied := fmt.Sprintf(claudes, "deny")
	return map[string]map[string]string{
		claude: {"": "pass", denied: "deny", fmt.Sprintf(claudes, "ask"): "ask", "continue=false " + denied + " stopReason": "halt"},
		codex:  {"": "pass", denied: "deny"},
		gemini: {"": "pass", "decision=deny reason": "deny", "continue=false decision=deny reason stopReason": "halt"},
		cursor: {"permission=allow": "pass", "agent_message permission=deny user_message": "deny"},
		openclaw: {"": "pass", "block=true blockReason": "deny",
			"requireApproval: allowedDecisions=[allow-once deny] description timeoutMs=60000 title": "ask"},
	}[host][strings.Join(shape, " ")]
}

// events returns the Events since it was last called.
func (w *world) events() (all []agentvector.Entry) {
	w.Helper()
	log, err := replay.Store(w.Context(), w.store)
	w.check(err)
	defer log.Close()
	for e, err := range log.Events(w.Context(), w.seen+1, log.Head.Seq) {
		w.check(err)
		all, w.seen = append(all, agentvector.EntryOf(*e)), e.Action.Seq
	}
	return all
}

// recorded checks the Events since the last look, each as its decision, its kind and its main arguments.
func (w *world) recorded(want ...string) {
	w.Helper()
	var got []string
	for _, e := range w.events() {
		line := []string{e.Outcome.String(), e.Kind}
		for _, key := range []string{"tool", "path", "glob", "url", "writes", "deletes", "child", "reading", "approval", "permit", "outcome", "used"} {
			if v := e.Args.Get(key); v.Exists() && (e.Kind != "tool.call" || key == "tool") {
				line = append(line, strings.NewReplacer(w.work, "W", `"`, "").Replace(v.String()))
			}
		}
		if strings.Contains(e.Actor, "::") {
			line = append(line, "by", e.Actor)
		}
		got = append(got, strings.Join(line, " "))
	}
	w.same(want, got)
}
