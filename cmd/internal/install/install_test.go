package install

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
	"github.com/agentvector/agentvector/cmd/internal/install/jsonedit"
)

var sample = Hook{"/opt/av", "/var/av"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// machine makes a home and a workspace in one directory, and clears what could lead to the real home.
func machine(t *testing.T) (top, workspace string) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if prefix, _, _ := strings.Cut(name, "_"); slices.Contains([]string{"CLAUDE", "CODEX", "GEMINI", "OPENCLAW"}, prefix) {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", top+"/home")
	t.Setenv("XDG_STATE_HOME", top+"/state")
	for _, dir := range []string{"/home", "/app", "/state/agentvector"} {
		must(t, os.MkdirAll(top+dir, 0o755))
	}
	return top, top + "/app"
}

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(text), 0o640))
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	must(t, err)
	return string(text)
}

// tree returns the mode and text of everything below a directory.
func tree(t *testing.T, top string) map[string]string {
	all := map[string]string{}
	must(t, filepath.Walk(top, func(name string, info fs.FileInfo, err error) error {
		if err == nil {
			text, _ := os.ReadFile(name)
			all[name] = info.Mode().String() + " " + string(text)
		}
		return err
	}))
	return all
}

func host(t *testing.T, name string) *Host {
	h, err := Named(name)
	must(t, err)
	return h
}

func put(t *testing.T, h *Host, k Hook, workspace string) Result {
	t.Helper()
	plan, err := h.Plan(k, workspace, false)
	must(t, err)
	r, err := plan.Apply()
	must(t, err)
	return r
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	const absent = "absent"
	files := map[jsonedit.Dialect][]string{
		jsonedit.Strict: {
			absent, "", "\n", "{}", "{ }\n", "\ufeff{\r\n\t\"z\": 1.0,\r\n\t\"a\": \"\\u00e9\"\r\n}\r\n",
			`{"hooks":{},"plugins":{"allow":[],"load":{ }}}`,
			"{\n    \"hooks\": {\n        \"PreToolUse\": [\n        ],\n        \"preToolUse\": [{\"command\": \"lint\"}],\n" +
				"        \"BeforeTool\": [{\"hooks\": [{\"command\": \"other hook gemini\"}]}]\n    }\n}",
		},
		jsonedit.Comments:       {"// mine\n{\n  \"a\": 1 // one\n}\n", "{\"hooks\": { /* none */ }}"},
		jsonedit.TrailingCommas: {"{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [],\n  },\n}\n"},
		jsonedit.JSON5:          {"{\n  plugins: {\n    allow: ['voice'],\n    load: { paths: ['~/p'] }, // mine\n  },\n}\n"},
	}
	for _, h := range hosts {
		for dialect := range h.dialect + 1 {
			for _, text := range files[dialect] {
				top, workspace := machine(t)
				must(t, os.Mkdir(workspace+"/.git", 0o755))
				if text != absent {
					write(t, h.Settings(workspace), text)
				}
				before := tree(t, top)
				put(t, h, Hook{"/old/av", "/old/store"}, workspace)
				if !put(t, h, sample, workspace).Changed {
					t.Errorf("%s, %q: an old path was left", h.Name, text)
				}
				installed := tree(t, top)
				if got, _ := h.installedIn(h.Settings(workspace)); got != sample || strings.Contains(installed[h.Settings(workspace)], "/old/") {
					t.Errorf("%s, %q: the hook is %v", h.Name, text, got)
				}
				if put(t, h, sample, workspace).Changed || !cmp.Equal(installed, tree(t, top)) {
					t.Errorf("%s, %q: a second install changed something", h.Name, text)
				}
				r, err := h.Uninstall(workspace)
				must(t, err)
				if diff := cmp.Diff(before, tree(t, top)); diff != "" || r.Store != sample.Store {
					t.Errorf("%s, %q: uninstall names the store %q, and left:\n%s", h.Name, text, r.Store, diff)
				}
			}
		}
	}
}

func TestEachHostGetsItsOwnWayToFailClosed(t *testing.T) {
	line := func(name string) string { return "/opt/av hook " + name + " --store /var/av" }
	grouped := func(handler object) []any { return []any{object{"hooks": []any{handler}}} }
	plain := func(name string) []any {
		return grouped(object{"type": "command", "command": line(name), "timeout": 30.0})
	}
	named := func(command string) []any {
		return []any{object{"name": id, "type": "command", "command": command, "timeout": 30000.0}}
	}
	closed := []any{object{"command": line(cursor), "timeout": 30.0, "failClosed": true}}
	open := []any{object{"command": line(cursor), "timeout": 30.0}}
	top, workspace := machine(t)
	for file, want := range map[[2]string]object{
		{claudeCode, "app/.claude/settings.local.json"}: {"hooks": object{
			"PreToolUse":  grouped(object{"type": "command", "command": line(claudeCode) + orBlock, "timeout": 30.0, "onFailure": "block"}),
			"PostToolUse": plain(claudeCode), "PostToolUseFailure": plain(claudeCode), "Stop": plain(claudeCode),
		}},
		{codex, "app/.codex/hooks.json"}: {"hooks": object{
			"PreToolUse":  grouped(object{"type": "command", "command": line(codex) + orBlock, "timeout": 30.0}),
			"PostToolUse": plain(codex),
		}},
		{gemini, "app/.gemini/settings.json"}: {"hooks": object{
			"BeforeTool": []any{object{"matcher": ".*", "hooks": named(line(gemini) + orBlock)}},
			"AfterTool":  []any{object{"matcher": ".*", "hooks": named(line(gemini))}},
			"AfterModel": []any{object{"hooks": named(line(gemini))}},
		}},
		{cursor, "app/.cursor/hooks.json"}: {"version": 1.0, "hooks": object{
			"preToolUse": closed, "beforeReadFile": closed, "postToolUse": open, "postToolUseFailure": open,
		}},
		{openClaw, "home/.openclaw/openclaw.json"}: {"plugins": object{
			"load":    object{"paths": []any{top + "/home/.openclaw/agentvector"}},
			"entries": object{id: object{"enabled": true, "hooks": object{"allowConversationAccess": true}}},
		}},
	} {
		put(t, host(t, file[0]), sample, workspace)
		doc, err := jsonedit.Parse(read(t, top+"/"+file[1]), jsonedit.Strict)
		must(t, err)
		if diff := cmp.Diff(want, doc.Root.Value()); diff != "" {
			t.Errorf("%s:\n%s", file[0], diff)
		}
	}
}

func TestOtherHooksAndLaterChangesStay(t *testing.T) {
	_, workspace := machine(t)
	h := host(t, claudeCode)
	file := h.Settings(workspace)
	write(t, file, `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"lint"},{"command":"/bin/av","args":["hook","claude-code"]}]}]}}`)
	put(t, h, sample, workspace)
	s, err := readSettings(file, h.dialect)
	must(t, err)
	if found := h.entries(s.Root, "PreToolUse"); len(found) != 1 || !found[0].seesAll() {
		t.Errorf("want one hook, for every tool: %s", s.was)
	}
	write(t, file, strings.TrimSuffix(s.was, "}")+`,"model":"x"}`)
	_, err = h.Uninstall(workspace)
	must(t, err)
	if diff := cmp.Diff(`{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"lint"}]}]},"model":"x"}`, read(t, file)); diff != "" {
		t.Error(diff)
	}
}

func TestALinkStaysALink(t *testing.T) {
	for _, dangling := range []bool{false, true} {
		top, workspace := machine(t)
		h := host(t, codex)
		if !dangling {
			write(t, top+"/dotfiles/hooks.json", "{}")
		}
		must(t, os.Mkdir(workspace+"/.codex", 0o755))
		must(t, os.Symlink("../../dotfiles/hooks.json", h.Settings(workspace)))
		before := tree(t, top)
		put(t, h, sample, workspace)
		if _, ok := h.installedIn(top + "/dotfiles/hooks.json"); !ok {
			t.Error("the file behind the link has no hook")
		}
		_, err := h.Uninstall(workspace)
		must(t, err)
		if diff := cmp.Diff(before, tree(t, top)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": 1`:                           "ends too soon",
		"{} // mine":                        "a comment",
		`{"hooks": []}`:                     "hooks is not an object",
		`{"hooks": {"Stop": {}}}`:           "hooks.Stop is not a list",
		"{}" + strings.Repeat(" ", maxFile): "larger than 4 MiB",
	} {
		_, workspace := machine(t)
		h := host(t, claudeCode)
		write(t, h.Settings(workspace), text)
		if _, err := h.Plan(sample, workspace, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: %v, want %s", text, err, want)
		}
	}
}

func TestAChangeMadeMeanwhileIsNotLost(t *testing.T) {
	_, workspace := machine(t)
	h := host(t, gemini)
	plan, err := h.Plan(sample, workspace, false)
	must(t, err)
	write(t, h.Settings(workspace), `{"a":1}`)
	if _, err := plan.Apply(); err == nil || read(t, h.Settings(workspace)) != `{"a":1}` {
		t.Errorf("the file was replaced, and the error is %v", err)
	}
}

func TestTheShellGetsEachPathWholeAndAMissingProgramBlocks(t *testing.T) {
	top, _ := machine(t)
	h := host(t, codex)
	k := Hook{top + "/it's $HOME `a` \"b\";*/av", "/a b/\\é\n~"}
	command := h.handler(k, "PreToolUse").Command
	if got, _ := hookIn(firstCommand(command), h); got != k || strings.Contains(command, "$HOME") {
		t.Errorf("%s is read back as %q", command, got)
	}
	cmd := exec.Command("sh", "-c", command)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "av doctor") {
		t.Errorf("with no program: %s, %s", cmd.ProcessState, out)
	}
	write(t, k.Program, "#!/bin/sh\nprintf '[%s]' \"$@\"")
	must(t, os.Chmod(k.Program, 0o755))
	if out, err := exec.Command("sh", "-c", command).Output(); string(out) != "[hook][codex][--store]["+k.Store+"]" {
		t.Errorf("the program got %q, %v", out, err)
	}
}

func TestEveryHostWithAnAdapterCanBeInstalled(t *testing.T) {
	var want []string
	for _, h := range hosts {
		want = append(want, h.Name)
	}
	if diff := cmp.Diff(hooks.Names(), want); diff != "" {
		t.Error(diff)
	}
	if timeout <= relay.Patience*time.Second {
		t.Error("a host would give up, and may run the tool, before av hook gives up and blocks it")
	}
}

func TestAProgramFromGoRunIsTemporary(t *testing.T) {
	for program, want := range map[string]bool{
		"/tmp/go-build3911/b001/exe/av":                                    true,
		"/home/a/.cache/go-build/5e/" + strings.Repeat("5e", 32) + "-d/av": true,
		"/home/a/go/bin/av":                                                false,
		"/srv/go-build/bin/av":                                             false,
	} {
		if isTemporary(program) != want {
			t.Errorf("%s: want %v", program, want)
		}
	}
}
