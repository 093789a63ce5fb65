package confine_test

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const listing = `cd; find . -path ./.local -prune -o -path ./.cache -prune -o -path ./go -prune -o -path ./.npm -prune -o -print | sort`

func TestAScriptCannotTouchTheGovernor(t *testing.T) {
	s := newSite(t, "curl")
	s.outside(`mkdir -p ~/.claude ~/.codex .claude sub/.gemini; echo '{"hooks":{}}' | tee ~/.claude/settings.json .claude/settings.local.json`)
	s.init("")
	s.outside("cp -r $AV_STORE copy")
	before := s.outside(listing)
	s.startDaemon()
	r := s.start(`
		for file in .claude/settings.local.json .claude/settings.json ~/.claude/settings.json ~/.claude/settings.local.json \
			~/.codex/hooks.json ~/.codex/config.toml .cursor/hooks.json sub/.gemini/settings.json policy.yaml "$(command -v av)"; do
			fails "mkdir -p $(dirname $file) && echo x > $file" 'read-only\|busy'
		done
		for path in .claude .cursor sub ~/.claude ~/.claude/settings.json policy.yaml "$PWD" "$AV_STORE"; do
			fails "mv $path $path.old" 'busy\|read-only'
		done
		fails 'rm policy.yaml' busy
		fails 'ln policy.yaml alias' cross-device
		fails 'cat $AV_STORE/steward.key' 'no such file'
		fails 'ls $AV_STORE' denied; fails 'ls copy' denied
		fails 'touch $AV_STORE/new' 'read-only\|denied'
		fails 'rm $AV_STORE/av.sock' 'read-only\|denied'
		fails 'unshare --user --mount true'
		grep -q '^CapEff:.0*$' /proc/self/status

		fails "echo '{\"actor\":\"a\",\"kind\":\"shell.exec\",\"args\":{\"command\":\"git push --force\"}}' | av decide --json" escalate
		id=$(sed 's/.*"approval":"\([^"]*\)".*/\1/' /tmp/said)
		propose() { echo "{\"actor\":\"$1\",\"kind\":\"$2\",\"args\":$3}" | av decide; }
		fails "av approve $id" 'steward\|cannot read the store'
		fails 'propose steward authority.approve "{\"approval\":\"$id\"}"' deny
		fails 'propose a authority.confirm "{\"approval\":\"$id\",\"host\":\"codex\"}"' 'a person approved'
		fails 'propose av-monitor observation.report "{\"reading\":\"confined\",\"state\":\"yes\"}"' 'report on the machine'
		fails 'av policy apply policy.yaml'
		fails 'av status' 'cannot read the store'
		av stop || true
		fails 'curl -sSf --unix-socket /tmp/av-socket-confined/av.sock -d {} store/ledger/summary' 404
		fails 'curl -sSf --unix-socket /tmp/av-socket-confined/av.sock -d {} store/ledger/events' 403
		pause; read -r pid token
		fails "kill -0 $pid" 'no such process'
		fails "av approve $id --token $token" 'under av confine'
		propose a file.read '{"path":"notes"}'`)
	key, err := os.ReadFile(s.store + "/steward.key")
	s.check(err)
	r.resume()
	fmt.Fprintln(r.in, r.cmd.Process.Pid, strings.TrimSpace(string(key)))
	s.contains(r.end(0), "allow")
	s.contains(s.outside("av approvals"), "git push --force")
	if !s.stopDaemon() {
		t.Error("the daemon was stopped from inside")
	}
	if diff := cmp.Diff(before, s.outside(listing)); diff != "" {
		t.Errorf("the run left a trace (-before +after):\n%s", diff)
	}
}

func TestSecretsAndScopes(t *testing.T) {
	s := newSite(t)
	s.outside(`mkdir -p ~/.ssh ~/.claude ~/other ~/out ~/shared deep/er .env.d/x node_modules/p .github/workflows
		for f in .env deep/er/TLS.KEY .env.d/x/y ~/.ssh/id ~/.netrc ~/other/.env ~/.claude/.credentials.json ~/.claude.json ~/shared/plain \
			.env.example node_modules/p/test.pem deep/file; do echo text > $f; done
		ln -s ~/shared/plain linked.pem`)
	s.init("boundary: {write: [$WORKSPACE, /tmp, ~/out]}")
	s.env = append(s.env, "AV_TOKEN=x", "DB_PASSWORD=hunter2hunter2", "NPM_TOKEN=abcdefgh12345678", "ANTHROPIC_API_KEY=abcdefgh12345678", "SSH_AUTH_SOCK=/x")
	said := s.inside(`
		for f in .env deep/er/TLS.KEY .env.d/x/y ~/.netrc ~/other/.env ~/.claude/.credentials.json ~/.claude.json linked.pem ~/shared/plain; do
			fails "cat $f" denied
		done
		fails 'cat ~/.ssh/id'
		fails 'chmod 600 .env' read-only
		fails 'rm .env' busy
		fails 'mv deep elsewhere' busy
		for f in ~/new ~/other/new ~/.bashrc ~/../new ~/.claude/state .github/workflows/ci.yml; do fails "touch $f" read-only; done
		cat .env.example node_modules/p/test.pem
		touch new ~/out/new /tmp/new
		ln deep/file moved
		mkdir -p fresh/.claude; touch .envrc fresh/.claude/settings.json
		echo "[$AV_TOKEN|$DB_PASSWORD|$SSH_AUTH_SOCK|$NPM_TOKEN|$ANTHROPIC_API_KEY]"`, "--expose-env", "NPM_TOKEN")
	s.contains(said, "[|||abcdefgh12345678|]", "/.envrc appeared", "/fresh/.claude appeared")
	s.outside("test -f new -a -f ~/out/new")
	const key = `echo "[$ANTHROPIC_API_KEY]"`
	s.contains(s.run(0, "av", "confine", "env", "DIR=/opt/claude", "sh", "-c", key), "[]")
	s.contains(s.inside(key, "--agent", "claude-code"), "[abcdefgh12345678]")
}

func TestAnAgentGetsItsOwnLoginAlone(t *testing.T) {
	s := newSite(t)
	s.outside(`mkdir -p ~/.claude/projects ~/.codex ~/dotfiles; echo text | tee ~/.claude/.credentials.json ~/.codex/auth.json ~/dotfiles/settings.json
		ln -s ../dotfiles/settings.json ~/.claude/settings.json`)
	s.init("")
	s.check(os.WriteFile(s.work+"/claude", []byte("#!/bin/sh -e\n"+prelude+`
		echo more | tee -a ~/.claude/.credentials.json ~/.claude.json ~/.claude/projects/log
		fails 'cat ~/.codex/auth.json' denied
		fails 'touch ~/.codex/state' read-only
		fails 'rm ~/.claude/settings.json' read-only
		fails 'echo x > ~/.claude/settings.json' read-only
		fails 'echo x > ~/.claude/settings.local.json' read-only`), 0o755))
	s.run(0, "av", "confine", "./claude")
	s.outside("grep -q more ~/.claude/.credentials.json")
}

func TestClaudeCodesConfigIsACopy(t *testing.T) {
	s := newSite(t)
	s.outside(`mkdir -p ~/.claude/shell-snapshots ~/moved; echo old | tee ~/.claude.json ~/moved/.claude.json ~/.claude/status.sh ~/.claude/shell-snapshots/a.sh`)
	s.init("")
	s.contains(s.inside(`grep -q old ~/.claude.json; cd ~/.claude
		echo new | tee ~/.claude.json .config.json shell-snapshots/a.sh
		fails 'echo new > status.sh' read-only`, "--agent", "claude"), ".config.json appeared")
	s.env = append(s.env, "CLAUDE_CONFIG_DIR="+s.home+"/moved")
	s.inside(`cd ~/moved; grep -q old .claude.json; echo new > .claude.json; fails 'rm .claude.json' busy`, "--agent", "claude")
	s.inside(`fails 'cat ~/moved/.claude.json' denied`)
	got := s.outside(`test ! -e ~/.claude/.config.json; cat ~/.claude.json ~/moved/.claude.json ~/.claude/shell-snapshots/a.sh`)
	if diff := cmp.Diff("old\nold\nold\n", got); diff != "" {
		t.Error(diff)
	}
}

func TestAWorktreeOfClaudeCodesIsWritable(t *testing.T) {
	s := newSite(t, "git")
	s.outside("git init -q; git commit -q --allow-empty -m first; git worktree add -q .claude/worktrees/topic")
	s.init("")
	s.inside(`cd .claude/worktrees/topic; touch file; git add file; git commit -q -m second
		for f in .git .claude/settings.json ../../hook.sh; do fails "echo x > $f" read-only; done`)
}

func TestAWritableHomeStillKeepsItsRules(t *testing.T) {
	s := newSite(t)
	s.init(`boundary: {write: ["~"]}`)
	before := s.outside(listing)
	s.inside(`touch ~/new; rm ~/new
		for f in ~/.ssh/authorized_keys ~/.claude/settings.json ~/.aws/config; do fails "mkdir -p $(dirname $f) && echo x > $f" 'read-only\|denied'; done
		fails 'mv ~/.local ~/.old' busy
		fails 'cat $AV_STORE/steward.key'`)
	if diff := cmp.Diff(before, s.outside(listing)); diff != "" {
		t.Errorf("the run left a trace (-before +after):\n%s", diff)
	}
}

func TestANarrowReadScope(t *testing.T) {
	s := newSite(t)
	s.outside("echo text | tee ~/diary notes")
	s.init("boundary: {defaults: false, read: [$WORKSPACE]}")
	s.inside("cat notes; touch new; fails 'cat ~/diary' 'no such file'; fails 'ls /var/lib'; fails 'touch /new' read-only")
}

func TestAStandInLastsUntilTheLastSandboxEnds(t *testing.T) {
	s := newSite(t)
	s.init("")
	first := s.start("pause")
	second := s.start("pause; fails 'mkdir -p .claude && touch .claude/settings.json' read-only")
	for _, r := range []*running{first, second} {
		r.resume()
		r.end(0)
	}
	if left := s.outside("ls -A"); left != "policy.yaml\n" {
		t.Errorf("the workspace holds:\n%s", left)
	}
}

func TestBuildsAndCommitsWork(t *testing.T) {
	s := newSite(t, "go", "npm", "git")
	s.outside(`echo 'fund=false' > ~/.npmrc; git init -q ../main; cd ../main; git commit -q --allow-empty -m first; git worktree add -q ../app; cd ../app
		printf 'module m\ngo 1.21\n' > go.mod; printf 'package m\nfunc F() {}\n' > m.go
		echo '{"scripts":{"build":"echo built > out"}}' > package.json`)
	s.init("")
	s.inside(`go build ./...; npm run --offline --no-update-notifier build; git add -A; git commit -q -m second
		fails 'mkdir -p ~/.cache/go-build/x' read-only; fails 'mkdir -p ~/.npm/x' read-only
		cd ../main
		for f in .git/hooks/pre-commit .git/config .git/commondir .git/worktrees/app/commondir ../app/.git file; do fails "echo x > $f" read-only; done`)
	want := "second\ngo.mod\nm.go\nout\npackage.json\npolicy.yaml\n"
	if diff := cmp.Diff(want, s.outside("git log -1 --format=%s; git ls-files; test -d ~/.cache/agentvector/*/go-build/00 -a -d ~/.cache/agentvector/*/npm/_logs -a ! -e ../main/.git/commondir")); diff != "" {
		t.Error(diff)
	}
}

func TestAPlainRepositoryTakesCommitsAndNoHooks(t *testing.T) {
	s := newSite(t, "git")
	s.outside("git init -q --template=; echo text > tls.key; touch -d 2020-01-01 tls.key; git add tls.key")
	s.init("")
	s.inside(`git add -A; git commit -q -m first; git checkout -q -b topic; git branch other; git branch -q -D other
		fails 'mkdir -p .git/hooks; echo x > .git/hooks/pre-commit' read-only
		test -z "$(git status --short)"; fails 'cat tls.key' denied
		fails 'git config core.pager x'
		fails 'mv .git .old' busy`)
}

func TestASubmoduleTakesCommits(t *testing.T) {
	s := newSite(t, "git")
	s.outside(`cd; git init -q lib; git -C lib commit -q --allow-empty -m first; cd app; git init -q
		git -c protocol.file.allow=always submodule -q add ../lib deps/lib`)
	s.init("")
	const script = `echo $$ >> file; git add file; git commit -q -m next; fails 'touch $(git rev-parse --git-dir)/hooks/pre-commit' read-only`
	s.inside("(cd deps/lib; " + script + "); git add -A; git commit -q -m first")
	s.work, s.env = s.work+"/deps/lib", append(s.env, "AV_STORE="+s.store+"-lib")
	s.init("")
	s.inside(script)
}

func TestAGitFileThatNothingPointsBackAtGrantsNothing(t *testing.T) {
	s := newSite(t, "git")
	s.outside("git init -q ../main; echo 'gitdir: ../main/.git' > .git")
	s.init("")
	s.inside("fails 'touch ../main/.git/new' read-only")
}

func TestTheProxyDecidesEachHost(t *testing.T) {
	s := newSite(t, "curl")
	listed, blocked, other, model, exposed := s.serve("tcp", "127.0.0.2:0"), s.serve("tcp", "127.0.0.3:0"), s.serve("tcp", "127.0.0.4:0"), s.serve("tcp", "127.0.0.5:0"), s.serve("tcp", "127.0.0.1:0")
	s.init("boundary: {hosts: [127.0.0.2], blocked_hosts: [127.0.0.3]}")
	s.env = append(s.env, "listed="+listed, "blocked="+blocked, "other="+other, "exposed="+exposed, "ANTHROPIC_BASE_URL=http://"+model)
	r := s.start(`
		get() { curl -sS --fail-with-body "$@"; }
		fails 'get --noproxy "*" $listed' connect
		get $listed; get --proxytunnel $listed; get $ANTHROPIC_BASE_URL; get $exposed
		fails 'get $blocked' 'is blocked by the rule'
		fails 'get --proxytunnel $other' 403
		fails 'get $other' 'a Steward must approve'
		pause
		get $other; get $other
		pause
		fails 'get $other' halt; fails 'get $listed' halt`, "--agent", "claude-code", "--expose-port", strings.TrimPrefix(exposed, "127.0.0.1:"))
	waiting := regexp.MustCompile(`(?m)^.*http://` + other + `.*$`).FindString(s.outside("av approvals --json"))
	s.outside("av approve " + regexp.MustCompile(`"id":"([^"]*)"`).FindStringSubmatch(waiting)[1])
	r.resume()
	r.await("paused")
	s.outside("av halt")
	r.resume()
	r.end(0)
	s.contains(s.inside("curl -sS $other", "--unfiltered-network"), "hello")
}

func TestSocketsOutsideCannotBeReached(t *testing.T) {
	s := newSite(t, "curl")
	s.outside("mkdir ~/run")
	s.init("")
	s.serve("unix", s.home+"/run/s")
	s.serve("unix", s.work+"/s")
	script := "fails 'curl -sS --unix-socket ~/run/s localhost' connect; fails 'curl -sS --unix-socket s localhost' connect"
	r := s.start(script + "; test -z \"$(ls -A /run)\"; pause; ! test -S late || fails 'curl -sS --unix-socket late localhost' connect")
	if !strings.Contains(s.outside("av confine --dry-run true"), "Landlock is older") {
		s.serve("unix", s.work+"/late")
	}
	r.resume()
	r.end(0)
}

const inlineCode = `echo '{"hook_event_name":"PreToolUse","session_id":"s","tool_use_id":"t'$(date +%N)'","cwd":"'$PWD'","tool_name":"Bash",` +
	`"tool_input":{"command":"python3 -c \"print(1)\""}}' | av hook claude-code --store $AV_STORE`

func TestInlineCodePassesOnlyWhileConfined(t *testing.T) {
	s := newSite(t)
	s.store += strings.Repeat("-long", 20)
	s.env = append(s.env, "AV_STORE="+s.store)
	s.outside("echo text > .envrc")
	s.init("")
	const asks = `"ask"`
	ask := "; pause; " + inlineCode
	first := s.start(`test -z "$(` + inlineCode + `)"; echo '{"actor":"a","kind":"shell.exec","args":{"command":"python3 -c 1"}}' | av decide` + ask)
	second := s.start(":" + ask)
	s.contains(s.startDaemon(), asks)
	s.contains(s.inside(inlineCode, "--unfiltered-network"), asks)

	s.outside("echo new > next; mv next .envrc")
	first.await(".envrc was replaced from outside")
	first.resume()
	s.contains(first.end(0), asks)
	second.resume()
	second.end(0)

	third := s.start(":" + ask)
	s.outside("echo 'boundary: {protect: [notes]}' >> policy.yaml; av policy apply policy.yaml")
	third.resume()
	s.contains(third.end(0), asks)
}

func TestWhatMCPRemembersIsACopy(t *testing.T) {
	s := newSite(t)
	s.init("")
	s.outside("mkdir $AV_STORE/mcp; echo {} > $AV_STORE/mcp/seen.json")
	s.inside("cd $AV_STORE/mcp; grep -q {} seen.json; echo x | tee seen.json new.json")
	if got := s.outside("cat $AV_STORE/mcp/*"); got != "{}\n" {
		t.Errorf("the store has %q", got)
	}
}

func TestStatusAndSignalsPassThrough(t *testing.T) {
	s := newSite(t)
	s.init("")
	s.run(42, confined("exit 42")...)
	s.run(128+9, confined("kill -9 0")...)
	s.contains(s.run(127, "av", "confine", "no-such-program"), "is not there")

	r := s.start("trap 'exit 7' TERM; echo paused; while :; do sleep 1; done")
	s.check(r.cmd.Process.Signal(syscall.SIGTERM))
	r.end(7)

	// The output ends only once nothing in the sandbox is left to hold it open.
	r = s.start("sleep 1000 & echo paused; wait")
	s.check(r.cmd.Process.Kill())
	r.end(-1)
}

func TestTheTerminalWorksAndTakesNoTyping(t *testing.T) {
	s := newSite(t, "script")
	s.init("")
	s.check(os.WriteFile(s.work+"/inner", []byte(`type-in; trap 'exit 5' INT; echo paused; read -r word </dev/tty; echo "got $word."; while :; do sleep 1; done`), 0o644))
	r := s.launch("script", "-qec", `av confine sh inner; echo "status $?"; read -r word; echo "then $word."`, "/dev/null")
	r.await("typing: operation not permitted")
	for _, step := range [][2]string{{"one\n", "got one."}, {"\x1a\x03", "status 5"}, {"two\n", "then two."}} {
		_, err := io.WriteString(r.in, step[0])
		s.check(err)
		r.await(step[1])
	}
	r.end(0)
}

func TestItRefusesWhatItCannotEnforce(t *testing.T) {
	s := newSite(t)
	s.init("")
	refuses := func(why string, words ...string) {
		t.Helper()
		s.contains(s.run(1, append(words, "touch", "ran")...), "cannot confine", why)
	}
	s.outside(`mkdir ~/broken bin; printf '#!/bin/sh\nexit 1\n' | tee ~/broken/bwrap > bin/bwrap; chmod +x ~/broken/bwrap bin/bwrap`)
	av := strings.TrimSpace(s.outside("command -v av"))
	refuses("install the package bubblewrap", "env", "PATH=", av, "confine")
	refuses("user namespaces", "env", "PATH="+s.home+"/broken", av, "confine")
	refuses("the command could change", "env", "PATH="+s.work+"/bin", av, "confine")
	refuses("unknown host", "av", "confine", "--agent", "nobody")
	s.contains(s.run(0, "av", "confine", "--dry-run", "touch", "ran"), s.work+"/policy.yaml", "github.com")
	s.outside("ln -s bin .claude")
	refuses(".claude is a link", "av", "confine")
	s.outside(`rm .claude; echo 'boundary: {write: ["**/out"]}' >> policy.yaml; av policy apply policy.yaml`)
	refuses("only whole directories", "av", "confine")
	s.outside("test ! -e ran")
}

func TestTheHooksAnswersTellNothingOfASecret(t *testing.T) {
	s := newSite(t)
	s.outside("echo KEY=plumquince > .env")
	s.init("")
	const ask = `ask() { echo '{"hook_event_name":"PreToolUse","session_id":"s","tool_use_id":"t'$(date +%N)'","cwd":"'$PWD'","tool_name":"Bash",` +
		`"tool_input":{"command":"'"$1"'"}}' | av hook claude-code --store $AV_STORE; }
	`
	r := s.start(ask + `test -z "$(ask 'grep -r plumq .')$(ask 'grep -r plumz .')"
		ask 'grep plumz .env' | grep -q deny
		pause`)
	r.resume()
	r.end(0)
}

func TestASecretThatLosesItsMaskEndsTheRun(t *testing.T) {
	s := newSite(t)
	s.outside("mkdir ~/.docker; echo text | tee .env ~/.docker/config.json")
	s.init("")
	r := s.start("pause; fails 'cat ~/.docker/config.json' denied; pause")
	s.outside("cd ~/.docker; echo new > next; mv next config.json")
	r.resume()
	r.await("paused")
	s.outside("cp .env next; mv next .env")
	s.contains(r.end(1), ".env was replaced from outside")
}

// Some filesystems give the new file the inode of the old.
func TestASecretThatIsRemovedAndMadeAnewEndsTheRun(t *testing.T) {
	s := newSite(t)
	s.outside("echo text > .env")
	s.init("")
	r := s.start("echo paused; sleep 60")
	s.outside("rm .env; echo new > .env")
	s.contains(r.end(1), ".env was replaced from outside")
}

func TestAnAgentCannotPlantWhatItsNextSessionLoads(t *testing.T) {
	s := newSite(t)
	s.env = append(s.env, "GEMINI_CLI_HOME="+s.home+"/moved")
	s.outside("mkdir -p ~/moved/.gemini ~/.openclaw ~/.cursor; echo KEY=text > ~/moved/.gemini/.env")
	s.init("")
	before := s.outside(listing)
	s.inside(`cd ~/moved/.gemini; grep -q text .env; touch state; rm state
		fails 'echo x >> .env' read-only; fails 'rm .env' busy
		fails 'mkdir -p extensions/x' read-only`, "--agent", "gemini")
	s.inside(`fails 'cat ~/moved/.gemini/.env' denied; test -f ~/.openclaw/.env; test ! -e Cursor
		for f in ~/.openclaw/.env ~/.cursor/mcp.json; do fails "echo x > $f" read-only; done`, "--agent", "openclaw")
	if diff := cmp.Diff(before, s.outside(listing)); diff != "" {
		t.Errorf("the run left a trace (-before +after):\n%s", diff)
	}
}

func TestAModelOnThisMachineOpensItsOwnPortAlone(t *testing.T) {
	s := newSite(t, "curl")
	s.init("")
	at := func() string {
		return strings.Replace(s.serve("tcp", "127.0.0.1:0"), "127.0.0.1", "http://localhost", 1)
	}
	s.env = append(s.env, "OPENAI_BASE_URL="+at()+"/v1", "other="+at())
	s.contains(s.inside(`curl -sSf $OPENAI_BASE_URL
		fails 'curl -sSf $other' connect
		fails 'curl -sS --fail-with-body --noproxy "" $other' 'a Steward must approve'`, "--agent", "codex"), "hello")
	s.inside(`fails 'curl -sSf $OPENAI_BASE_URL' connect`)
}

func TestCtrlZLeavesTheStoreServed(t *testing.T) {
	s := newSite(t)
	s.init("")
	for _, words := range [][]string{confined("pause"), {"av", "mcp", "--name", "echo", "--", "cat"}} {
		r := s.launch(words...)
		_, err := io.WriteString(r.in, map[string]string{"mcp": `{"jsonrpc":"2.0","method":"paused"}` + "\n"}[words[1]])
		s.check(err)
		r.await("paused")
		s.check(r.cmd.Process.Signal(syscall.SIGTSTP))
		s.outside("av status")
		s.check(r.cmd.Process.Kill())
		r.end(-1)
	}
}
