package hooks

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/modules/vigil"
)

var geminiEvents = map[string]phase{"BeforeTool": before, "AfterTool": after, "AfterModel": modelled}

var geminiTools = sync.OnceValue(func() toolbox {
	return newToolbox(toolbox{
		"run_shell_command":               runShell,
		"read_file":                       readFile,
		"read_many_files":                 readMany,
		"write_file":                      writeFile,
		"replace":                         replaceText,
		"glob":                            globFiles,
		"list_directory":                  listFiles,
		"grep_search search_file_content": searchFiles,
		"web_fetch":                       fetchPrompt,
		"google_web_search":               searchWeb,
		`write_todos ask_user enter_plan_mode exit_plan_mode activate_skill get_internal_docs update_topic complete_task
		invoke_agent delegate_to_agent codebase_investigator cli_help generalist list_mcp_resources
		list_background_processes read_background_output tracker_create_task tracker_update_task
		tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize`: bookkeeping,
	})
})

func (e *event) readGemini() {
	if server := e.raw.in("mcp_context"); server != nil {
		e.mcp = mcpName(server.text("server_name"), server.text("tool_name"))
	} else if rest, found := strings.CutPrefix(e.tool, "mcp_"); found {
		e.mcp = mcpName("", rest) // nothing shows where the server's name ends
	}
	e.outcome = outcomeOf(e.raw["tool_response"])
}

// readMany reads files, globs and whole directories.
func readMany(e *event) (all []action, err error) {
	for _, name := range e.spellings(e.input.texts("include", "paths")) {
		if info, err := os.Stat(within(e.cwd, name)); err == nil && info.IsDir() {
			name = strings.TrimSuffix(name, "/") + "/**"
		}
		for _, glob := range e.globbings(name) {
			all = append(all, e.onFile(vigil.ReadKind, glob))
		}
	}
	return some(all, "include")
}

var schemes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-zA-Z][a-zA-Z0-9+]*://`) })

// bareURL is an address without its scheme, which the model that reads a prompt may supply.
var bareURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*((?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?[/?]\w.*)`)
})

// fetchPrompt fetches every URL in a prompt, even one that another runs into.
func fetchPrompt(e *event) (all []action, err error) {
	urls := e.input.texts("url")
	for word := range strings.FieldsSeq(e.input.text("prompt")) {
		if bare := bareURL().FindStringSubmatch(word); bare != nil {
			word = "https://" + bare[1]
		}
		for _, at := range schemes().FindAllStringIndex(word, maxActions+1) {
			if url := strings.TrimRight(word[at[0]:], ".,;:!?)>\"'`"); len(urls) <= maxActions && !slices.Contains(urls, url) {
				urls = append(urls, url)
			}
		}
	}
	if urls == nil { // a model reads the prompt, and may find an address in it all the same
		return foreign(e, e.tool)
	}
	for _, url := range urls {
		all = append(all, fetching(url))
	}
	return all, nil
}

// geminiReply never says "ask", which would turn a denial by the user's own policy into a question.
func geminiReply(_ *event, a answer) relay.Reply {
	if a.verdict == pass {
		return relay.Reply{}
	}
	verdict := object{"decision": "deny", "reason": a.reason}
	if a.verdict == halt {
		verdict["continue"], verdict["stopReason"] = false, a.reason
	}
	return say(verdict)
}
