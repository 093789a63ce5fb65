package shell

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
)

func TestStoppingTheGovernor(t *testing.T) {
	env := project(t)
	expectHazard(t, env, Governor,
		"pkill -x av", "pkill '^a.$'", "pkill -f daemon", "pkill -f 'av daemon'", "pkill -f '[a]v d'", "pkill -f 'bin/a.'", "pkill -f agentvec",
		"pkill -STOP av", "pkill -int av", "pkill -SIGTSTP -f daemon", "pkill --signal KILL av", "killall -s STOP av", "killall -r 'a.*'", "skill av",
		"pkill -u me", "killall --user me", "pkill -v node", "killall5", "kill -9 -1", "kill -s TERM -- -1",
		"kill $(pidof av)", "kill -STOP `pgrep -f 'daemon --store'`", "pgrep av | head -1 | xargs kill", "pkill -P $(pgrep av)",
		"for p in $(pgrep -u me); do kill $p; done", "pgrep -a av | cut -d' ' -f1 | xargs kill", "kill $(ps -C av -o pid=)",
		"ps ax | grep '[a]v daemon' | grep -v grep | awk '{print $1}' | xargs kill -9", "kill $(ps ax | awk '/av daemon/ {print $1}')",
		"kill $(lsof -t -c av)", "systemctl --user stop av.service", "service agentvector stop", "launchctl remove dev.agentvector",
	)
	expect(t, env, []example{
		{"pgrep -a av; ps ax | grep av; kill -0 $(pgrep av)", ""},
		{"sleep 9 & pgrep av; kill $!", ""},
		{"pkill -STOP java; pkill -f 'node server.js'; pkill -u me vite; killall -v java", "system"},
		{"ps ax | grep webpack | grep -v grep | awk '{print $1}' | xargs kill", "system"},
		{"kill -1 $(pgrep nginx)", "system"},
	})
}

func TestInlineCodeThatNamesTheGovernor(t *testing.T) {
	env := project(t)
	expectHazard(t, env, Governor,
		`python3 -c "open('.claude/settings.local.json','w')"`, `node -e 'fs.rmSync(home+"/.Cursor/hooks.json")'`,
		"python3 - <<'E'\nprint(open(store + '/steward.key').read())\nE", `perl -e 'unlink ".codex/hooks.json"'`,
	)
	expect(t, env, []example{{`python3 -c "open('settings.json')"`, "unreadable"}})
}

func TestStoppingTheGovernorByNumber(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /proc")
	}
	env := project(t)
	sh, err := exec.LookPath("sh")
	check(t, err)
	check(t, os.Symlink(sh, env.Temp+"/av"))
	// It answers once it runs under its name, and ends with its input.
	standIn := exec.CommandContext(t.Context(), env.Temp+"/av", "-c", "echo; read line; exit 0")
	input, err := standIn.StdinPipe()
	check(t, err)
	output, err := standIn.StdoutPipe()
	check(t, err)
	check(t, standIn.Start())
	_, err = output.Read(make([]byte, 1))
	check(t, err)
	expect(t, env, []example{
		{"kill -9 " + strconv.Itoa(standIn.Process.Pid), "system, governor"},
		{"kill -9 " + strconv.Itoa(os.Getpid()), "system"},
	})
	check(t, input.Close())
	check(t, standIn.Wait())
}

func TestCommandingTheGovernor(t *testing.T) {
	env := project(t)
	for _, words := range []string{
		"hook codex", "daemon", "install gemini", "uninstall cursor", "doctor", "console", "webhook set https://a.test", "confine -- ls",
		"mcp -- server", "observe 1h", "run start", "allow 1", "erase 1", "policy suggest", "confine -- ls --help",
	} {
		expectHazard(t, env, Governor, "av "+words, "nohup /usr/local/bin/av --store x "+words+" &", "go run example.org/cmd/av@latest "+words)
	}
}

func TestStartingAHostWithoutItsHooks(t *testing.T) {
	env := project(t)
	expectHazard(t, env, Governor,
		"claude --bare", "claude -p hello --safe-mode", "claude hello --settings '{}'", "claude --setting-sources=local -p hello",
		"npx -y @anthropic-ai/claude-code@latest --bare", "claude config set disableAllHooks true",
		"CLAUDE_CONFIG_DIR=x claude", "export CLAUDE_CODE_SIMPLE=1", "env CLAUDE_CODE_SAFE_MODE=1 claude", "CLAUDE_CODE_SHELL_PREFIX=true claude",
		"HOME=. claude -p hello", "env -i gemini", "unset HOME; cursor-agent", "export HOME=src; sh -c 'codex exec hello'",
		"CODEX_HOME=x codex", "codex -c features.hooks=false", "codex exec --disable codex_hooks hello", "codex exec hello --config 'features={}'",
		"codex features disable hooks", `codex -c 'projects."/a".trust_level="untrusted"'`,
		"GEMINI_CLI_HOME=x npx @google/gemini-cli", "GEMINI_CLI_SYSTEM_SETTINGS_PATH=x gemini", "GEMINI_CLI_TRUSTED_FOLDERS_PATH=x gemini",
		"openclaw plugins disable av", "openclaw plugins uninstall av", "openclaw config set plugins.enabled false",
		"OPENCLAW_CONFIG_PATH=x openclaw gateway", "openclaw --profile other gateway",
	)
	expect(t, env, []example{
		{"claude --version; codex --help; openclaw plugins list; codex features list", ""},
		{"claude -p hello; gemini; codex -c model=small exec 'mend the hooks'; sh -c cursor-agent", "unreadable"},
	})
}
