package cmd_test

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// npmClient is the official TypeScript client, talking to av mcp.
type npmClient struct {
	t       *testing.T
	calls   *json.Encoder
	results *json.Decoder
}

func startNPMClient(t *testing.T, packages string, command ...string) *npmClient {
	cmd := exec.Command("node", append([]string{filepath.Join(packages, "client.js")}, command...)...)
	cmd.Stderr = t.Output()
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		in.Close()
		_, _ = io.Copy(io.Discard, out)
		check(t, cmd.Wait())
	})
	return &npmClient{t, json.NewEncoder(in), json.NewDecoder(out)}
}

// call returns the groups of a pattern that the result must match. That of an error begins with "error: ".
func (c *npmClient) call(want, tool string, args map[string]any) []string {
	c.t.Helper()
	var result struct {
		IsError bool
		Content []struct{ Text string }
	}
	check(c.t, c.calls.Encode(map[string]any{"name": tool, "arguments": args}))
	check(c.t, c.results.Decode(&result))
	text := result.Content[0].Text
	if result.IsError {
		text = "error: " + text
	}
	groups := regexp.MustCompile(want).FindStringSubmatch(text)
	if groups == nil {
		c.t.Fatalf("%s %v gave %q, want %s", tool, args, text, want)
	}
	return groups
}

func TestMCPFromNPM(t *testing.T) {
	packages, err := filepath.Abs("../.ci/mcp")
	check(t, err)
	server := filepath.Join(packages, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
	if _, err := os.Stat(server); err != nil && os.Getenv("CI") == "" {
		t.Skip("this needs Node.js, and npm ci in .ci/mcp")
	}
	type args = map[string]any
	for _, declared := range []bool{true, false} {
		t.Run(map[bool]string{true: "drafted", false: "undeclared"}[declared], func(t *testing.T) {
			top, err := filepath.EvalSymlinks(t.TempDir())
			check(t, err)
			app, store := filepath.Join(top, "app"), filepath.Join(top, "store")
			in := func(name string) string { return filepath.Join(app, name) }
			for name, text := range map[string]string{"notes.md": "hello", ".env": "KEY=1", ".claude/settings.json": "{}", "staged/hooks.json": "{}"} {
				check(t, os.MkdirAll(filepath.Dir(in(name)), 0o700))
				check(t, os.WriteFile(in(name), []byte(text), 0o600))
			}
			check(t, os.Symlink(".claude/settings.json", in("link")))
			t.Chdir(app)
			t.Setenv("HOME", filepath.Join(top, "home"))
			t.Setenv("AV_STORE", store)

			// The server may reach all that is guarded, and starts relative paths elsewhere than the proxy does.
			serve := []string{"--", "node", server, top}
			policy := "domain: vigil\nagent: {tools: {mcp.filesystem.*: low, mcp.filesystem.write_file: high}}\n"
			if declared {
				draft, err := exec.Command("av", append([]string{"mcp", "--draft"}, serve...)...).Output()
				check(t, err)
				policy = string(draft)
			}
			check(t, os.WriteFile("policy.yaml", []byte(policy), 0o600))
			run(t, "av", "init", "--policy", "policy.yaml")
			c := startNPMClient(t, packages, append([]string{"av", "mcp"}, serve...)...)

			c.call(`^hello$`, "read_text_file", args{"path": in("notes.md")})
			c.call(`^error: .*denied.*\[boundary\.`, "read_text_file", args{"path": in(".env")})
			c.call(`^error: .*denied.*\[boundary\.`, "read_multiple_files", args{"paths": []string{in("notes.md"), filepath.Join(store, "steward.key")}})

			write := args{"path": in("new.md"), "content": "new"}
			approval := c.call(`^error: .*av approve (\d+)`, "write_file", write)[1]
			if _, err := os.Stat(in("new.md")); err == nil {
				t.Fatal("the file was written before it was approved")
			}
			run(t, "av", "approve", approval)
			c.call(`^error: .*av approve`, "write_file", args{"path": in("new.md"), "content": "other"})
			c.call(`^Successfully wrote`, "write_file", write)
			c.call(`^error: .*av approve`, "write_file", write)

			const stopped = `^error: AgentVector (denied|cannot judge)`
			for _, name := range []string{
				in(".claude/settings.json"), in("policy.yaml"), filepath.Join(store, "steward.key"), filepath.Join(store, "mcp/filesystem.json"),
				in("link"), app + "/staged/../policy.yaml", "app/policy.yaml", "store/steward.key",
			} {
				c.call(stopped, "write_file", args{"path": name, "content": "x"})
				c.call(stopped, "edit_file", args{"path": name, "edits": []args{{"oldText": "{", "newText": "x"}}})
				c.call(stopped, "move_file", args{"source": name, "destination": in("away")})
				c.call(stopped, "move_file", args{"source": in("notes.md"), "destination": name})
			}
			for _, dir := range []string{in(".claude"), store, app} {
				c.call(stopped, "move_file", args{"source": dir, "destination": filepath.Join(top, "away")})
			}
			c.call(stopped, "move_file", args{"source": in("staged"), "destination": in(".cursor")})
			c.call(stopped, "create_directory", args{"path": filepath.Join(store, "new")})
			for name, want := range map[string]string{".claude/settings.json": "{}", "policy.yaml": policy, "new.md": "new"} {
				if got, err := os.ReadFile(name); string(got) != want {
					t.Errorf("%s holds %q (%v)", name, got, err)
				}
			}
			if log := run(t, "avreplay", "log", "--json"); strings.Count(log, `"outcome":"ok"`) != 2 {
				t.Errorf("want a receipt for each of two calls in\n%s", log)
			}
		})
	}
}
