package hooks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/kernel"
)

// maxDescription is the most that some releases take in a request for approval.
const maxDescription = 256

var openClawEvents = map[string]phase{"before_tool_call": before, "after_tool_call": after, "llm_output": modelled}

var openClawTools = sync.OnceValue(func() toolbox {
	return newToolbox(toolbox{
		"exec bash":   execTool,
		"process":     processTool,
		"read":        readFile,
		"write edit":  writeFile,
		"apply_patch": applyPatch,
		"ls":          listFiles,
		"find":        globFiles,
		"grep":        searchFiles,
		"web_fetch":   fetch,
		"web_search":  searchWeb,
		`update_plan ask_user session_status sessions_list sessions_history sessions_spawn sessions_yield
		subagents agents_list memory_search memory_get`: bookkeeping,
	})
})

// readOpenClaw reads what av's own plugin sends, and returns the tool's input.
func (e *event) readOpenClaw() any {
	inner, ctx := e.raw.in("event"), e.raw.in("ctx")
	e.session = ctx.text("sessionKey", "sessionId")
	e.call = cmp.Or(inner.text("toolCallId"), ctx.text("toolCallId"))
	e.tool, e.attended = inner.text("toolName"), true
	// agentId names a configured agent. Only the session's key shows a sub-agent.
	_, e.agent, _ = strings.Cut(ctx.text("sessionKey"), ":subagent:")
	if server, tool, found := strings.Cut(e.tool, "__"); found {
		e.mcp = mcpName(server, tool)
	}
	if e.outcome = outcomeOf(inner["result"]); inner.set("error") {
		e.outcome = failed
	}
	return inner["params"]
}

// execTool runs a command with its variables. One that leaves the sandbox or the machine needs leave for that too.
func execTool(e *event) ([]action, error) {
	if e.raw.in("event").text("toolKind") == "code_mode_exec" || e.input.set("code") {
		return foreign(e, "exec.code")
	}
	all, err := runShell(e)
	if err != nil {
		return nil, err
	}
	env := e.input.in("env")
	if env == nil && e.input.set("env") {
		return nil, lacks("object as env")
	}
	var exports strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		value, err := syntax.Quote(fmt.Sprint(env[name]), syntax.LangBash)
		if err != nil || !syntax.ValidName(name) {
			return nil, fmt.Errorf("its env has %q, which no shell could set", name)
		}
		fmt.Fprintf(&exports, "export %s=%s\n", name, value)
	}
	for _, a := range all {
		a.args["command"] = fmt.Sprint(exports.String(), a.args["command"])
	}
	var further []action
	switch {
	case e.input.set("node") || !slices.Contains([]string{"", "auto", "sandbox", "gateway"}, e.input.text("host")):
		further, err = foreign(e, "exec.node")
	case e.input.set("elevated"):
		further, err = foreign(e, "exec.elevated")
	}
	for _, a := range further { // the command's own action has judged these
		a.args["reads"], a.args["writes"], a.args["command"] = nil, nil, nil
	}
	return append(all, further...), err
}

// processTool manages the agent's own background commands. What it types into one could be anything.
func processTool(e *event) ([]action, error) {
	if slices.Contains([]string{"list", "poll", "log", "kill", "clear", "remove"}, e.input.text("action")) {
		return nil, nil
	}
	return foreign(e, e.tool)
}

func openClawReply(_ *event, a answer) relay.Reply {
	switch a.verdict {
	case pass:
		return relay.Reply{}
	case ask:
		if len(a.reason) > maxDescription {
			const rest = " Cut short: av approvals has every reason."
			a.reason = kernel.Clip(a.reason, maxDescription-len("…"+rest)) + rest
		}
		return say(object{"requireApproval": object{
			"title": "av asks for approval", "description": a.reason, "timeoutMs": 60_000, "allowedDecisions": []string{"allow-once", "deny"},
		}})
	}
	return say(object{"block": true, "blockReason": a.reason})
}
