package toolcall_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/toolcall"
)

func TestGuesses(t *testing.T) {
	both := func(paths ...string) agentvector.Args { return agentvector.Args{"reads": paths, "writes": paths} }
	for _, c := range []struct {
		tool, input string
		want        agentvector.Args
	}{
		{"mcp.fs.read_file", `{"path":"/a"}`, agentvector.Args{"reads": []string{"/a"}}},
		{"mcp.search.store", `{"filePath":"a","content":"/b"}`, both("/srv/a", "a")},
		{"find_and_replace", `{"edits":[{"where":"~/.env"}],"files":{"/b":"x"}}`, both("/b", "~/.env")},
		{"put", `{"uri":"file:///a%20b","url":"https://example.com/c"}`, both("/a b")},
		{"put", `{"path":"/link/../a"}`, both("/a", "/link/../a")},
		{"put", `{"path":"/a' "}`, both("/a", "/a' ")},
		{"put", `{"path":"a","cwd":"/b"}`, both("/b/a", "/srv/a", "a")},
		{"run", `{"command":"av","args":["approve","a b"]}`, agentvector.Args{"command": "av approve 'a b'\nav"}},
		{"run", `{"cmd":"ls","workdir":"/b"}`, agentvector.Args{"command": "(cd /b\nls\n)\nls"}},
		{"run", `[{"cwd":"a"},{"cwd":"a"},{"cwd":"a"},{"cwd":"a"},{"cwd":"b","cmd":"ls"}]`, agentvector.Args{"command": "(cd a\nls\n)\n(cd b\nls\n)\nls"}},
		{"run", `{"commands":["--token","av stop"]}`, agentvector.Args{"command": "--token 'av stop'\n--token\nav stop"}},
		{"run", `{"argv":["ssh","--private-key","a.pem"]}`, agentvector.Args{"command": "ssh --private-key a.pem\nssh\n--private-key"}},
		{"put", `{"args":["--credentials","/a"],"credentials":{"source":"/b","file":"c"}}`, both("/a", "/b", "/srv/c", "c")},
		{"run", `{"cOmmand":"ls"}`, agentvector.Args{"command": "ls"}},
		{"get_page", `{"outputPath":"/a"}`, both("/a")},
		{"add", `{"a":1,"note":"one or two"}`, agentvector.Args{}},
	} {
		var input any
		if err := json.Unmarshal([]byte(c.input), &input); err != nil {
			t.Fatal(err)
		}
		got, err := toolcall.Args(c.tool, input, "", "/srv")
		for _, key := range []string{"tool", "input", "content"} {
			delete(got, key)
		}
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("%s %s: %v\n%s", c.tool, c.input, err, diff)
		}
	}
}

func TestPaddingHidesNothingFromTheSteward(t *testing.T) {
	padding := strings.Repeat("x ", 1<<16)
	args, err := toolcall.Args("mail", map[string]any{"body": padding, "password": "hunter22", "zone": "everyone"})
	if err != nil {
		t.Fatal(err)
	}
	input := args["input"].(string)
	if len(input) > 8<<10 || !strings.Contains(input, `"zone":"everyone"`) || strings.Contains(input, "hunter22") {
		t.Errorf("the Steward is shown %s", input)
	}
	if !strings.Contains(args["content"].(string), padding) {
		t.Error("an approval would not bind the whole input")
	}
}

func TestAValueThatIsNamedAsASecretIsLeftOut(t *testing.T) {
	args, err := toolcall.Args("fill", map[string]any{"fields": []any{
		map[string]any{"name": "API_KEY", "value": "hunter2/a"},
		map[string]any{"element": "Password field", "text": "hunter2"},
		map[string]any{"name": "city", "value": "Oslo"},
	}})
	delete(args, "content") // of which only a digest is stored
	if text, _ := toolcall.Canonical(args); err != nil || strings.Contains(text, "hunter2") || !strings.Contains(text, "Oslo") {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestACallThatCannotBeJudgedWholeIsRefused(t *testing.T) {
	var steps []any
	for i := range 17 {
		steps = append(steps, map[string]any{"cwd": fmt.Sprint("/", i), "command": "ls"})
	}
	if args, err := toolcall.Args("run", steps[:16]); err != nil || !strings.Contains(args["command"].(string), "cd /15") {
		t.Errorf("got %v, %v", args, err)
	}
	for want, input := range map[string]any{
		"more than 16 working directories": steps,
		"longer than 256 KiB":              map[string]any{"command": strings.Repeat("x", 257<<10)},
	} {
		if _, err := toolcall.Args("run", input); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
