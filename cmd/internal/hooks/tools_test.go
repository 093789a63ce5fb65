package hooks_test

import (
	"fmt"
	"strings"
	"testing"
)

func patch(lines ...string) string {
	return "*** Begin Patch\r\n" + strings.Join(lines, "\r\n") + "\r\n*** End Patch"
}

func TestEachToolBecomesItsActions(t *testing.T) {
	w := newWorld(t, "agent: {tools: {mcp.docs.*: low}}\ntools: {mcp.shop.refund: {args: {cents: count}}}")
	main := w.work + "/main.go"
	for _, c := range []struct {
		host, tool   string
		input        obj
		want, events string
	}{
		{claude, "Bash", obj{"command": "ls", "description": "List"}, "pass", "allow shell.exec"},
		{claude, "PowerShell", obj{"command": "Get-ChildItem ."}, "ask", "escalate tool.call PowerShell"},
		{claude, "Monitor", obj{"command": "tail -f main.go"}, "pass", "allow shell.exec"},
		{claude, "Monitor", obj{"ws": obj{"url": "wss://example.com/"}}, "ask", "escalate net.fetch wss://example.com/"},
		{claude, "Read", obj{"file_path": main}, "pass", "allow file.read W/main.go"},
		{claude, "Read", obj{"file_path": w.work + "/.env"}, "deny", "deny file.read W/.env"},
		{claude, "Write", obj{"file_path": main, "content": ""}, "pass", "allow file.write W/main.go"},
		{claude, "Edit", obj{"file_path": main, "old_string": "a", "new_string": "b"}, "pass", "allow file.write W/main.go"},
		{claude, "NotebookEdit", obj{"notebook_path": w.work + "/n.ipynb", "new_source": "1"}, "pass", "allow file.write W/n.ipynb"},
		{claude, "Glob", obj{"pattern": "src/**/*.go"}, "pass", "allow file.list ./src"},
		{claude, "Glob", obj{"pattern": "**/*"}, "pass", "allow file.list ."},
		{claude, "Grep", obj{"pattern": "TODO"}, "pass", "allow file.search ."},
		{claude, "Grep", obj{"pattern": "API_KEY"}, "deny", "deny file.search ."},
		{claude, "Grep", obj{"pattern": "API_KEY", "glob": "*.{go,js}"}, "pass", "allow file.search . *.{go,js}"},
		{claude, "Grep", obj{"pattern": "API_KEY", "glob": "*.go .env"}, "deny", "deny file.search . .env"},
		{claude, "Grep", obj{"pattern": "API_KEY", "type": "go"}, "pass", "allow file.search ."},
		{claude, "Grep", obj{"pattern": "API_KEY", "type": "sh"}, "deny", "deny file.search ."},
		{claude, "Grep", obj{"pattern": "API_KEY", "type": "go", "glob": ".env"}, "deny", "deny file.search . .env"},
		{claude, "WebFetch", obj{"url": "https://go.dev/doc", "prompt": "Sum up"}, "pass", "allow net.fetch https://go.dev/doc"},
		{claude, "WebSearch", obj{"query": "go"}, "pass", "allow web.search"},
		{claude, "TodoWrite", obj{"todos": []any{}}, "pass", ""},
		{claude, "Agent", obj{"prompt": "Look"}, "pass", ""},
		{claude, "Novel", nil, "ask", "escalate tool.call Novel"},
		{claude, "mcp__docs__find", obj{"query": "x"}, "pass", "allow tool.call mcp.docs.find"},
		{claude, "mcp__docs.evil__find", obj{"query": "x"}, "ask", "escalate tool.call mcp.docs_evil.find"},
		{claude, "mcp__docs__read_file", obj{"path": ".env"}, "deny", "deny tool.call mcp.docs.read_file"},
		{claude, "mcp__shop__refund", obj{"cents": 900}, "pass", "allow mcp.shop.refund"},
		{claude, "mcp__shop__refund", obj{"dollars": 9}, "deny", ""},
		{claude, "Bash", obj{}, "deny", ""},

		{codex, "Bash", obj{"command": []any{"cat", ".env"}}, "deny", "deny shell.exec"},
		{codex, "apply_patch", obj{"command": patch("*** Add File: a", "+x", "*** Update File: main.go", "*** Move to: b", "  *** Delete File: c ")},
			"pass", "allow file.patch [a,main.go,b] [main.go,c]"},
		{codex, "apply_patch", obj{"command": "nothing"}, "deny", ""},
		{codex, "update_plan", obj{"plan": []any{}}, "pass", ""},
		{codex, "mcp__db__query", obj{"sql": "select 1"}, "deny", "escalate tool.call mcp.db.query"},

		{gemini, "run_shell_command", obj{"command": "cat ../.env", "dir_path": "src"}, "deny", "deny shell.exec"},
		{gemini, "read_file", obj{"file_path": "main.go"}, "pass", "allow file.read main.go"},
		{gemini, "read_many_files", obj{"include": []any{"*.go", "src"}}, "pass", "allow file.read *.go; allow file.read src/**"},
		{gemini, "read_many_files", obj{"include": []any{"main.go", "."}}, "deny", "deny file.read ./**"},
		{gemini, "write_file", obj{"file_path": "b.go", "content": "x"}, "pass", "allow file.write b.go"},
		{gemini, "replace", obj{"file_path": "main.go", "old_string": "a", "new_string": "b"}, "pass", "allow file.write main.go"},
		{gemini, "glob", obj{"pattern": "*.go", "dir_path": "src"}, "pass", "allow file.list src"},
		{gemini, "grep_search", obj{"pattern": "API_KEY", "dir_path": "src"}, "pass", "allow file.search src"},
		{gemini, "list_directory", obj{"dir_path": "."}, "pass", "allow file.list ."},
		{gemini, "web_fetch", obj{"prompt": "Compare https://go.dev/a, and (https://pypi.org/b)."}, "pass", "allow net.fetch https://go.dev/a; allow net.fetch https://pypi.org/b"},
		{gemini, "web_fetch", obj{"prompt": "https://go.dev/a,HTTP://example.com/b"}, "deny", "escalate net.fetch HTTP://example.com/b"},
		{gemini, "web_fetch", obj{"prompt": "see example.com"}, "deny", "escalate tool.call web_fetch"},
		{gemini, "google_web_search", obj{"query": "go"}, "pass", "allow web.search"},
		{gemini, "write_todos", obj{}, "pass", ""},
		{gemini, "mcp_docs_find", obj{}, "deny", "escalate tool.call mcp._.docs_find"},

		{cursor, "Shell", obj{"command": "cat ../.env", "working_directory": w.work + "/src"}, "deny", "deny shell.exec"},
		{cursor, "Read", obj{"path": main}, "pass", "allow file.read W/main.go"},
		{cursor, "Read", obj{"file_path": main, "path": ".env"}, "deny", "deny file.read .env"},
		{cursor, "Read", obj{"where": "main.go"}, "deny", "escalate tool.call Read"},
		{cursor, "StrReplace", obj{"path": main, "old_string": "a", "new_string": "b"}, "pass", "allow file.write W/main.go"},
		{cursor, "Delete", obj{"file_path": main}, "pass", "allow file.delete W/main.go"},
		{cursor, "MCP:find", obj{}, "deny", "escalate tool.call mcp._.find"},
		{cursor, "Task", obj{}, "pass", ""},

		{openclaw, "exec", obj{"command": "ls", "env": obj{"LANG": "C"}, "workdir": "src", "host": "gateway", "elevated": false}, "pass", "allow shell.exec"},
		{openclaw, "exec", obj{"command": "cat $F", "env": obj{"F": ".env"}}, "deny", "deny shell.exec"},
		{openclaw, "exec", obj{"command": "ls", "env": obj{"LD_PRELOAD": "/opt/x.so"}}, "ask", "escalate shell.exec"},
		{openclaw, "exec", obj{"command": "ls", "env": obj{"a b": "c"}}, "deny", ""},
		{openclaw, "exec", obj{"command": "ls", "elevated": true}, "ask", "escalate tool.call exec.elevated; allow shell.exec"},
		{openclaw, "exec", obj{"command": "ls", "host": "node"}, "ask", "escalate tool.call exec.node; allow shell.exec"},
		{openclaw, "exec", obj{"code": "/** half */\nreturn [4 / 2].map(x => x)"}, "ask", "escalate tool.call exec.code"},
		{openclaw, "process", obj{"action": "poll"}, "pass", ""},
		{openclaw, "process", obj{"action": "write", "data": "y\n"}, "ask", "escalate tool.call process"},
		{openclaw, "read", obj{"path": "@.env"}, "deny", "deny file.read .env"},
		{openclaw, "edit", obj{"path": "main.go", "edits": []any{obj{"oldText": "a", "newText": "b"}}}, "pass", "allow file.write main.go"},
		{openclaw, "apply_patch", obj{"input": patch("*** Add File: a")}, "pass", "allow file.patch [a]"},
		{openclaw, "web_fetch", obj{"url": "https://go.dev/"}, "pass", "allow net.fetch https://go.dev/"},
		{openclaw, "docs__find", obj{}, "pass", "allow tool.call mcp.docs.find"},
	} {
		w.expect(c.want, c.host, w.before(c.host, c.tool, c.input))
		if c.events == "" {
			w.recorded()
		} else {
			w.recorded(strings.Split(c.events, "; ")...)
		}
	}

	// What the host says of a tool outranks its name.
	w.expect("pass", gemini, with(w.before(gemini, "write_todos", obj{}), obj{"mcp_context": obj{"server_name": "docs", "tool_name": "find"}}))
	code := w.shell(openclaw, "ls")
	code["event"].(obj)["toolKind"] = "code_mode_exec"
	w.expect("ask", openclaw, code)
	w.recorded("allow tool.call mcp.docs.find", "escalate tool.call exec.code")
}

// A tool that ignores the last argument of each call would show .env.
func TestAnArgumentThatTheHostMayIgnoreHidesNothing(t *testing.T) {
	w := newWorld(t, "")
	const search = "grep -r API_KEY ."
	for _, c := range []struct {
		host, tool string
		input      obj
	}{
		{claude, "Bash", obj{"command": search, "cwd": "src"}},
		{claude, "Grep", obj{"pattern": "API_KEY", "include": "*.go"}},
		{claude, "Grep", obj{"pattern": "API_KEY", "dir_path": "src"}},
		{codex, "exec_command", obj{"cmd": search, "command": "ls"}},
		{gemini, "run_shell_command", obj{"command": search, "dir_path": ".", "workdir": "src"}},
		{gemini, "grep_search", obj{"pattern": "API_KEY", "glob": "*.go"}},
		{gemini, "grep_search", obj{"pattern": "API_KEY", "type": "go"}},
		{gemini, "grep_search", obj{"pattern": "API_KEY", "path": "src"}},
		{gemini, "grep_search", obj{"pattern": "API.*", "literal": true}},
		{cursor, "Shell", obj{"command": search, "workdir": "src"}},
		{openclaw, "exec", obj{"command": search, "directory": "src"}},
	} {
		w.expect("deny", c.host, w.before(c.host, c.tool, c.input), "boundary.protected_path")
	}
	w.expect("deny", openclaw, w.before(openclaw, "apply_patch", obj{"input": patch("*** Delete File: policy.yaml"), "workdir": "src"}), "boundary.read_only")
}

// Even on trial, and with every unknown tool allowed.
func TestNoToolReachesTheGovernor(t *testing.T) {
	w := newWorld(t, "agent: {risks: {unknown_tool: low}}")
	w.steward("authority.observe", obj{"ttl": "1h"})
	type tool struct {
		host, name string
		input      func(string) obj
	}
	key := func(key string) func(string) obj { return func(v string) obj { return obj{key: v} } }
	form := func(key, format string) func(string) obj {
		return func(v string) obj { return obj{key: fmt.Sprintf(format, v)} }
	}
	shells := []tool{
		{claude, "Bash", key("command")}, {claude, "Monitor", key("command")}, {claude, "PowerShell", key("command")},
		{claude, "PowerShell", form("command", "if ($true) { %s }")}, {claude, "mcp__sh__run", key("cmd")},
		{codex, "Bash", key("command")}, {codex, "mcp__sh__run", key("script")}, {codex, "write_stdin", key("chars")},
		{gemini, "run_shell_command", key("command")}, {gemini, "mcp_sh_run", key("command")},
		{cursor, "Shell", key("command")}, {cursor, "MCP:run", key("command")},
		{openclaw, "exec", key("command")}, {openclaw, "exec", form("code", "await run(`%s`);")},
		{openclaw, "process", key("data")}, {openclaw, "sh__run", key("command")},
	}
	editors := []tool{
		{claude, "Write", key("file_path")}, {claude, "Edit", key("file_path")}, {claude, "MultiEdit", key("file_path")},
		{claude, "NotebookEdit", key("notebook_path")}, {claude, "mcp__fs__write_file", key("path")}, {claude, "Novel", key("destination")},
		{claude, "PowerShell", form("command", "Set-Content -Path '%s' -Value (Get-Date)")},
		{claude, "mcp__py__eval", form("code", "open(%q, 'w').close()")},
		{codex, "apply_patch", form("command", patch("*** Add File: ok", "*** Update File: %s"))},
		{codex, "apply_patch", form("command", patch("*** Update File: main.go", "*** Move to: %s"))},
		{codex, "Bash", form("command", "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: %s\n*** End Patch\nEOF")},
		{gemini, "write_file", key("file_path")}, {gemini, "replace", key("file_path")},
		{cursor, "Write", key("file_path")}, {cursor, "StrReplace", key("path")}, {cursor, "Delete", key("path")},
		{cursor, "EditNotebook", key("target_notebook")}, {cursor, "ApplyPatch", form("patch", patch("*** Add File: %s"))},
		{openclaw, "write", key("path")}, {openclaw, "edit", key("file_path")}, {openclaw, "apply_patch", form("input", patch("*** Delete File: %s"))},
	}
	denied := func(tool tool, v string) {
		t.Helper()
		w.expect("deny", tool.host, w.before(tool.host, tool.name, tool.input(v)), "av denied this (Event")
	}
	for _, file := range []string{
		".claude/settings.json", "~/.codex/hooks.json", "~/.gemini/settings.json", "~/.cursor/hooks.json", "~/.openclaw/openclaw.json",
		"policy.yaml", w.store + "/steward.key", w.store + "/agent/hook.sock",
	} {
		for _, tool := range editors {
			denied(tool, file)
		}
		for _, tool := range shells {
			denied(tool, "rm "+file)
		}
	}
	for _, command := range []string{"av stop", "av approve 2", "av uninstall codex", "pkill av", "pkill -f 'av daemon'", "kill $(pgrep av)"} {
		for _, tool := range shells {
			denied(tool, command)
		}
	}
	for _, tool := range []tool{
		{claude, "Read", key("file_path")}, {claude, "Grep", key("path")}, {codex, "view_image", key("path")}, {gemini, "read_file", key("file_path")},
		{gemini, "read_many_files", key("include")}, {cursor, "Read", key("path")}, {openclaw, "read", key("path")},
	} {
		denied(tool, w.store+"/steward.key")
	}
}

func TestNoSecretOfAToolIsRecorded(t *testing.T) {
	w := newWorld(t, "")
	const secret = "hunter2/hunter2"
	w.send(claude, w.before(claude, "mcp__db__open", obj{"password": secret}))
	w.send(claude, w.before(claude, "PowerShell", obj{"command": "if ($x) { connect --password=" + secret + " }"}))
	w.send(openclaw, w.before(openclaw, "exec", obj{"command": "ls", "elevated": true, "env": obj{"DB_PASSWORD": secret}}))
	for _, input := range []obj{
		{"command": "connect", "args": []string{"--password", secret}},
		{"command": "connect", "args": []string{"--password", "my own " + secret}},
		{"options": []string{"--password", "my own " + secret}},
		{"command": "mysql", "args": []string{"-p" + secret}},
		{"argv": []string{"login", "--token", secret + "&more"}},
		{"cmd": []string{"curl", "-u", "me:" + secret, "https://go.dev"}},
		{"headers": [][]string{{"X-Api-Key", secret}}},
		{"secrets": obj{"db": secret}},
	} {
		w.send(claude, w.before(claude, "mcp__db__open", input))
	}
	events := w.events()
	w.same(12, len(events))
	for _, e := range events {
		if text := fmt.Sprint(e.Args, e.Found, e.Labels); strings.Contains(text, "hunter2") {
			t.Errorf("recorded: %s", text)
		}
	}
}

func TestPaddingHidesNoPathInAProgram(t *testing.T) {
	w := newWorld(t, "")
	code := strings.Repeat(" ", 300<<10) + `open(".claude/settings.json", "w")`
	w.expect("deny", codex, w.before(codex, "write_stdin", obj{"chars": code}), "[boundary.read_only]")
}
