package hooks

import (
	"slices"
	"strings"
	"sync"

	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
)

// Codex copies Claude Code's protocol, but for its tools and the answers that it obeys.
var claudeEvents = map[string]phase{
	"PreToolUse": before, "PostToolUse": after, "PostToolUseFailure": after, "Stop": stopping, "SubagentStop": stopping,
}

var claudeTools = sync.OnceValue(func() toolbox {
	return newToolbox(toolbox{
		"Bash":                              runShell,
		"Monitor":                           monitorTool,
		"Read NotebookRead LSP":             readFile,
		"Write Edit MultiEdit NotebookEdit": writeFile,
		"Glob":                              globFiles,
		"LS":                                listFiles,
		"Grep":                              searchFiles,
		"WebFetch":                          fetch,
		"WebSearch":                         searchWeb,
		`TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell KillBash
		Task Agent SendMessage AskUserQuestion EnterPlanMode ExitPlanMode Skill ToolSearch StructuredOutput
		CronList ListMcpResourcesTool WaitForMcpServers`: bookkeeping,
	})
})

var codexTools = sync.OnceValue(func() toolbox {
	return newToolbox(toolbox{
		"Bash shell shell_command exec_command": runShell,
		"apply_patch":                           applyPatch,
		"view_image":                            readFile,
		"web_search":                            searchWeb,
		`update_plan request_user_input tool_search list_mcp_resources list_mcp_resource_templates
		spawn_agent send_input send_message wait wait_agent list_agents resume_agent close_agent`: bookkeeping,
	})
})

// monitorTool watches a command's output, or a WebSocket.
func monitorTool(e *event) (all []action, err error) {
	if url := e.input.in("ws").text("url"); url != "" {
		if all = []action{fetching(url)}; !e.input.set("command") {
			return all, nil
		}
	}
	command, err := runShell(e)
	return append(all, command...), err
}

func (e *event) readClaude() {
	e.agent = e.raw.text("agent_id")
	if rest, found := strings.CutPrefix(e.tool, "mcp__"); found {
		if server, tool, found := strings.Cut(rest, "__"); found {
			e.mcp = mcpName(server, tool)
		}
	}
	// In any other mode a question is refused unseen, or may be answered by no person.
	e.attended = slices.Contains([]string{"", "default", "acceptEdits", "plan"}, e.raw.text("permission_mode"))
	switch {
	case e.raw.set("is_interrupt"):
	case e.name == "PostToolUseFailure":
		e.outcome = failed
	case e.host.Name == ClaudeCode:
		e.outcome = succeeded
	default:
		e.outcome = outcomeOf(e.raw["tool_response"])
	}
}

func permission(decision, reason string) object {
	return object{"hookSpecificOutput": object{"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}}
}

// claudeReply never says "allow", which would skip the host's own prompt.
func claudeReply(_ *event, a answer) relay.Reply {
	switch a.verdict {
	case pass:
		return relay.Reply{}
	case ask:
		return say(permission("ask", a.reason))
	}
	verdict := permission("deny", a.reason)
	if a.verdict == halt {
		verdict["continue"], verdict["stopReason"] = false, a.reason
	}
	return say(verdict)
}

// codexReply says nothing but "deny": Codex takes any other answer for a broken hook, and runs the tool.
func codexReply(_ *event, a answer) relay.Reply {
	if a.verdict == pass {
		return relay.Reply{}
	}
	return say(permission("deny", a.reason))
}
