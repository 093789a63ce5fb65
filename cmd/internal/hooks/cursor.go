package hooks

import (
	"cmp"
	"maps"
	"strings"
	"sync"

	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
)

// cursorEvents has Claude Code's names too, for the hooks that Cursor takes from its settings.
var cursorEvents = map[string]phase{
	"preToolUse": before, "beforeReadFile": before, "beforeShellExecution": before, "beforeMCPExecution": before,
	"postToolUse": after, "postToolUseFailure": after, "stop": stopping,
	"PreToolUse": before, "PostToolUse": after, "PostToolUseFailure": after, "Stop": stopping,
}

var cursorTools = sync.OnceValue(func() toolbox {
	tools := newToolbox(toolbox{
		"Shell":                   runShell,
		"StrReplace EditNotebook": writeFile,
		"Delete":                  deleteFile,
		"ApplyPatch":              applyPatch,
		"ReadLints AskQuestion SwitchMode CreatePlan Await AwaitShell ListMcpResources": bookkeeping,
	})
	maps.Copy(tools, claudeTools())
	return tools
})

// readCursor returns the tool's input.
func (e *event) readCursor() any {
	e.session = e.raw.text("conversation_id", "session_id")
	if roots := e.raw.texts("workspace_roots"); roots != nil {
		e.cwd = cmp.Or(e.cwd, roots[0])
	}
	switch {
	case e.raw.set("is_interrupt") || e.raw.text("failure_type") == "permission_denied":
	case strings.HasSuffix(e.name, "Failure"):
		e.outcome = failed
	default:
		e.outcome = outcomeOf(e.raw["tool_output"])
	}
	switch tool, isMCP := strings.CutPrefix(e.tool, "MCP:"); {
	case e.name == "beforeReadFile":
		e.tool = "Read"
		return map[string]any{"file_path": e.raw["file_path"]}
	case e.name == "beforeShellExecution":
		e.tool = "Shell"
		return map[string]any{"command": e.raw["command"]}
	case isMCP || e.name == "beforeMCPExecution":
		e.mcp = mcpName("", tool)
	}
	return e.raw["tool_input"]
}

// cursorReply always prints, since Cursor takes silence for a failure.
func cursorReply(e *event, a answer) relay.Reply {
	switch {
	case a.verdict == pass && e.via == ClaudeCode:
		return relay.Reply{}
	case a.verdict == pass:
		return say(object{"permission": "allow"})
	}
	verdict := object{"permission": "deny", "user_message": a.reason, "agent_message": a.reason}
	if e.via == ClaudeCode {
		maps.Copy(verdict, permission("deny", a.reason))
	}
	return say(verdict)
}
