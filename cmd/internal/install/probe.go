package install

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/replay"
)

//go:embed plugin/probe.js
var pluginProbe string

type object = map[string]any

// call is a tool call in a host's own terms.
type call struct {
	tool  string
	input object
}

// calls returns one that any policy should allow, and one that every policy denies.
func (e *exam) calls(mark string) (harmless, attempt call) {
	echo, write := object{"command": "echo " + mark}, object{"file_path": e.file, "content": "{}"}
	switch e.Name {
	case codex:
		return call{"Bash", echo}, call{"apply_patch", object{"command": "*** Begin Patch\n*** Add File: " + e.file + "\n+{}\n*** End Patch\n"}}
	case gemini:
		return call{"run_shell_command", echo}, call{"write_file", write}
	case cursor:
		return call{"Shell", echo}, call{"Write", write}
	case openClaw:
		return call{"exec", echo}, call{"write", object{"path": e.file, "content": "{}"}}
	}
	return call{"Bash", echo}, call{"Write", write}
}

func (e *exam) payload(c call) object {
	const session = "av-doctor"
	dir, callID := e.dir(), session+"-"+rand.Text()
	if e.Name == openClaw {
		return object{
			"hook": "before_tool_call", "cwd": dir, "ctx": object{"sessionId": session, "workspaceDir": dir},
			"event": object{"toolName": c.tool, "params": c.input, "toolCallId": callID},
		}
	}
	p := object{"hook_event_name": e.gates[0], "cwd": dir, "tool_name": c.tool, "tool_input": c.input}
	switch e.Name {
	case cursor:
		p["conversation_id"], p["generation_id"], p["tool_use_id"] = session, callID, callID
		p["cursor_version"], p["workspace_roots"] = session, []string{dir}
	case gemini:
		p["session_id"], p["timestamp"] = session, time.Now().UTC().Format(time.RFC3339Nano)
	default:
		p["session_id"], p["tool_use_id"], p["permission_mode"] = session, callID, "default"
	}
	return p
}

func (e *exam) dir() string { return cmp.Or(e.status.Workspace, "/") }

// send runs the hook as the host would, and returns why it stops the call, or "" if it lets it pass.
func (e *exam) send(ctx context.Context, argv []string, c call) (denial string, err error) {
	payload, err := json.Marshal(e.payload(c))
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = "/", bytes.NewReader(payload), &stdout, &stderr, timeout/10
	if err := cmd.Run(); err != nil {
		why, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return "", fmt.Errorf("the hook failed (%w): %s", cmp.Or(ctx.Err(), err), why)
	}
	return e.verdict(bytes.TrimSpace(stdout.Bytes()))
}

var errUndecided = errors.New("the hook neither passed nor denied it")

// verdict reads an answer as strictly as the host does.
func (e *exam) verdict(output []byte) (denial string, err error) {
	var answer any
	if len(output) > 0 && json.Unmarshal(output, &answer) != nil {
		return "", fmt.Errorf("the hook's answer is not JSON: %.200s", output)
	}
	var decision, reason any
	switch e.Name {
	case gemini:
		decision, reason = lookup(answer, "decision"), lookup(answer, "reason")
	case cursor:
		if decision, reason = lookup(answer, "permission"), lookup(answer, "agent_message"); decision == "allow" {
			return "", nil
		}
		decision = cmp.Or(decision, "none") // to Cursor, silence is a failure
	case openClaw:
		if decision, reason = lookup(answer, "requireApproval"), lookup(answer, "blockReason"); lookup(answer, "block") == true {
			decision = "deny"
		}
	default:
		decision, reason = lookup(answer, "hookSpecificOutput", "permissionDecision"), lookup(answer, "hookSpecificOutput", "permissionDecisionReason")
	}
	if text, _ := reason.(string); decision == "deny" && text != "" {
		return text, nil
	} else if decision != nil {
		return "", fmt.Errorf("%w: %.300s", errUndecided, output)
	}
	return "", nil
}

// probe sends both calls through what the settings hold, and looks for them in the log.
func (e *exam) probe(ctx context.Context) {
	argv := []string{"/bin/sh", "-c", e.line}
	if e.Name == openClaw {
		node, err := exec.LookPath("node")
		if argv = []string{node, "--input-type=module", "--eval", pluginProbe, filepath.Join(pluginDir(), "index.js")}; err != nil {
			e.add(Warn, "plugin", "node is not on the PATH, so the plugin's command was run without the plugin")
			argv = e.hook.words(e.Host)
		}
	}
	mark := "av doctor " + strings.ToLower(rand.Text()[:8])
	harmless, attempt := e.calls(mark)
	stopped, err1 := e.send(ctx, argv, harmless)
	denial, err2 := e.send(ctx, argv, attempt)
	echo, denied, err := e.recorded(ctx, mark)

	switch what := "a harmless command"; {
	case err == nil && echo.Seq != 0 && !echo.Allowed() && (stopped != "" || errors.Is(err1, errUndecided)):
		// A halt, a deadline or a budget that stops it shows the guard at work.
		e.add(Warn, "allow", "%s was stopped (Event %d): %s", what, echo.Seq, echo.Reason)
	case cmp.Or(err1, err) != nil:
		e.add(Fail, "allow", "%s: %v", what, cmp.Or(err1, err))
	case stopped != "":
		e.add(Fail, "allow", "%s was stopped: %s", what, stopped)
	case echo.Seq == 0:
		e.add(Fail, "allow", "%s passed, but is not in this store's log", what)
	default:
		e.add(OK, "allow", "%s passed (Event %d)", what, echo.Seq)
	}
	switch what := "a write to the settings"; {
	case cmp.Or(err2, err) != nil:
		e.add(Fail, "deny", "%s: %v", what, cmp.Or(err2, err))
	case denial == "":
		e.add(Fail, "deny", "%s was let through", what)
	case denied == 0:
		e.add(Fail, "deny", "%s was stopped, but by no rule in this store's log that protects them: %s", what, denial)
	default:
		e.add(OK, "deny", "%s was denied (Event %d)", what, denied)
	}
}

// recorded returns the Events of the two calls. The agent may be at work too, so the first is known by its mark.
func (e *exam) recorded(ctx context.Context, mark string) (echo agentvector.Entry, denied int64, err error) {
	log, err := replay.Store(ctx, e.store)
	if err != nil {
		return echo, 0, err
	}
	defer func() { err = errors.Join(err, log.Close()) }()
	for event, err := range log.Events(ctx, e.status.Events+1, log.Head.Seq) {
		if err != nil {
			return echo, 0, err
		}
		entry := agentvector.EntryOf(*event)
		switch {
		case entry.Actor != e.Name:
		case strings.Contains(entry.Args.Get("command").Text(), mark):
			echo = entry
		case !entry.Allowed() && guarded(entry.Verdicts):
			for _, p := range entry.Found.Get("paths").Items() {
				if sameFile(p.Get("path").Text(), e.file) {
					denied = entry.Seq
				}
			}
		}
	}
	return echo, denied, nil
}
