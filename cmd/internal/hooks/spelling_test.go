package hooks_test

import (
	"os"
	"testing"
)

func TestAPathIsJudgedAsItsHostWouldReadIt(t *testing.T) {
	w := newWorld(t, "boundary: {protect: [./private, './my notes'], read_only: [./kept]}")
	w.write("conf/Prod.env", "A=1")
	w.write("src/deep/b.go", "")
	w.write("@types/100%.ts", "")
	w.check(os.Symlink("src/deep", w.work+"/link"))
	edit := func(name string) obj { return obj{"file_path": name, "old_string": "a", "new_string": "b"} }
	for _, c := range []struct {
		want, host, tool string
		input            obj
	}{
		{"deny", claude, "Read", obj{"file_path": w.work + "/.env "}},
		{"deny", claude, "Write", obj{"file_path": w.work + "/link/../kept"}},
		{"deny", cursor, "Read", obj{"path": "file://" + w.work + "/priv%61te"}},
		{"deny", gemini, "read_file", obj{"file_path": "%2eenv"}},
		{"deny", gemini, "write_file", obj{"file_path": "@/%2eclaude/settings.json"}},
		{"deny", gemini, "replace", edit("settings.json")},
		{"deny", gemini, "read_many_files", obj{"include": []any{"@(.env)"}}},
		{"deny", gemini, "read_many_files", obj{"include": []any{"CONF/p*"}}},
		{"deny", gemini, "read_many_files", obj{"include": []any{`conf\*`}}},
		{"deny", gemini, "web_fetch", obj{"prompt": "Compare https://go.dev/a with (example.com/b)"}},
		{"deny", openclaw, "read", obj{"path": "my\u00a0notes"}},
		{"deny", openclaw, "write", obj{"path": "@file://" + w.work + "/kept"}},
		{"deny", openclaw, "apply_patch", obj{"input": patch("*** Update File: @.claude/settings.json")}},

		{"pass", claude, "Read", obj{"file_path": w.work + "/src/../main.go"}},
		{"pass", gemini, "replace", edit("@types/100%.ts")},
		{"pass", gemini, "replace", obj{"file_path": "new.go", "old_string": "", "new_string": "b"}},
		{"pass", gemini, "read_many_files", obj{"include": []any{"src/**/*.@(go|md)"}}},
		{"pass", gemini, "web_fetch", obj{"prompt": "Does https://go.dev/a mention docs/a.md or Node.js?"}},
	} {
		w.expect(c.want, c.host, w.before(c.host, c.tool, c.input))
	}
}
