package cmd_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/hooks"
	"github.com/agentvector/agentvector/cmd/internal/hooks/relay"
)

// hooked is a store, with a path too long for a socket, whose hooks are run as a host runs them.
type hooked struct {
	*testing.T
	top, store string
}

func newHooked(t *testing.T) hooked {
	top := t.TempDir()
	h := hooked{t, top, filepath.Join(top, strings.Repeat("long", 30))}
	t.Setenv("HOME", top)
	check(t, agentvector.Init(h.store, agentvector.Policy{Workspace: filepath.Join(top, "app")}))
	t.Cleanup(func() { _ = exec.Command("av", "stop", "--store", h.store).Run() }) // there may be nothing to stop
	return h
}

func (h hooked) av(args ...string) string {
	h.Helper()
	return run(h.T, "av", append(args, "--store", h.store)...)
}

func (h hooked) hook(program, event, id, command string, env ...string) relay.Reply {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, "hook", "claude-code", "--store", h.store)
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"tool_use_id":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, event, id, command))
	cmd.Stdout, cmd.Stderr, cmd.Env = &stdout, &stderr, append(os.Environ(), env...)
	_ = cmd.Run() // which waits for the pipes to close, as a host does
	return relay.Reply{Status: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}

func (h hooked) passes(program, event, id string) {
	h.Helper()
	if diff := cmp.Diff(relay.Reply{}, h.hook(program, event, id, "ls")); diff != "" {
		h.Errorf("%s %s (-want +got):\n%s", event, id, diff)
	}
}

// daemons returns the ids of the daemons that the store has had.
func (h hooked) daemons() (pids []int) {
	log, _ := os.ReadFile(filepath.Join(h.store, "agent", "daemon.log"))
	for _, match := range regexp.MustCompile(`serving pid=(\d+)`).FindAllSubmatch(log, -1) {
		pid, _ := strconv.Atoi(string(match[1]))
		pids = append(pids, pid)
	}
	return pids
}

func (h hooked) has(daemons, events int) {
	h.Helper()
	if status := h.av("status", "--json"); len(h.daemons()) != daemons || !strings.Contains(status, fmt.Sprintf(`"events":%d,`, events)) {
		h.Fatalf("want %d daemons and %d Events, got %v and %s", daemons, events, h.daemons(), status)
	}
}

func TestTwentyHooksAtOnceStartOneDaemon(t *testing.T) {
	h := newHooked(t)
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() { h.passes("av", "PreToolUse", fmt.Sprint(i)) })
	}
	wg.Wait()
	h.has(1, 21)
	if group, err := syscall.Getpgid(h.daemons()[0]); err != nil || group == syscall.Getpgrp() {
		t.Errorf("the daemon is in the group %d of its hook: %v", group, err)
	}
}

func TestAnAgentCannotKillItsDaemon(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows intake the name of a process")
	}
	h := newHooked(t)
	h.passes("av", "PreToolUse", "a")
	if r := h.hook("av", "PreToolUse", "b", fmt.Sprint("kill -9 ", h.daemons()[0])); !strings.Contains(r.Stdout, "[shell.governor]") {
		t.Errorf("the answer is %+v", r)
	}
}

func TestAReceiptOutlastsItsDaemon(t *testing.T) {
	h := newHooked(t)
	h.passes("av", "PreToolUse", "a")
	h.passes("av", "PreToolUse", "b")
	h.av("stop")
	h.passes("av", "PostToolUse", "a")
	h.has(2, 4)
	check(t, syscall.Kill(h.daemons()[1], syscall.SIGKILL))
	h.passes("av", "PostToolUse", "b")
	h.has(3, 5)
}

func TestAnotherBuildReplacesTheDaemon(t *testing.T) {
	h := newHooked(t)
	old, err := exec.LookPath("av")
	check(t, err)
	newer := filepath.Join(h.top, "av")
	run(t, "cp", old, newer)
	h.passes(old, "PreToolUse", "a")
	h.passes(newer, "PreToolUse", "b")
	h.passes(newer, "PreToolUse", "c")
	h.has(2, 4)
}

func TestServeTakesOverFromTheDaemon(t *testing.T) {
	h := newHooked(t)
	h.passes("av", "PreToolUse", "a")
	serve := exec.CommandContext(t.Context(), "av", "serve", "--json", "--store", h.store)
	out, err := serve.StdoutPipe()
	check(t, err)
	check(t, serve.Start())
	_, err = out.Read(make([]byte, 4096))
	check(t, err)
	h.passes("av", "PreToolUse", "b")
	h.has(2, 3)
	h.av("stop")
	check(t, serve.Wait())
	if _, err := os.Stat(hooks.Socket(h.store)); err == nil {
		t.Error("av stop left the daemon")
	}
}

func TestTheDaemonLeavesByItself(t *testing.T) {
	h := newHooked(t)
	h.av("daemon", "--idle", "1ms")
	daemon := exec.CommandContext(t.Context(), "av", "daemon", "--store", h.store)
	daemon.Stderr = os.Stderr
	check(t, daemon.Start())
	waitFor(t, func() bool { return len(h.daemons()) == 2 })
	check(t, os.Rename(h.store, h.store+"-gone"))
	check(t, daemon.Wait())
}

func waitFor(t *testing.T, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it did not happen in a minute")
		}
	}
}

func TestEachHookHasItsOwnHome(t *testing.T) {
	h := newHooked(t)
	for home, denied := range map[string]bool{h.top + "/app": false, "/srv/elsewhere": true} {
		if r := h.hook("av", "PreToolUse", home, "touch ~/x", "HOME="+home); r.Status != 0 || strings.Contains(r.Stdout, "deny") != denied {
			t.Errorf("with the home %s: %+v", home, r)
		}
	}
	h.has(1, 3)
}

// A hook is fast because it ends before the rest of av is initialised.
func TestAHookInitialisesAlmostNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows a process its arguments so early")
	}
	h := newHooked(t)
	h.passes("av", "PreToolUse", "a")
	r := h.hook("av", "PreToolUse", "b", "sudo id", "GODEBUG=inittrace=1")
	// Nearly every library needs one of these first.
	late := regexp.MustCompile(`(?m)^init (os|time|reflect) @`).FindAllString(r.Stderr, -1)
	if !strings.Contains(r.Stdout, `"deny"`) || !strings.Contains(r.Stderr, "init syscall @") || late != nil {
		t.Errorf("it initialised %q: %+v", late, r)
	}
}

func TestAHookThatHearsNothingBlocks(t *testing.T) {
	t.Parallel() // it waits out the hook's patience
	store, err := os.MkdirTemp("/tmp", "av")
	check(t, err)
	defer os.RemoveAll(store)
	check(t, os.Mkdir(filepath.Dir(hooks.Socket(store)), 0o700))
	deaf, err := net.Listen("unix", hooks.Socket(store))
	check(t, err)
	defer deaf.Close()
	open, writer, err := os.Pipe()
	check(t, err)
	defer open.Close()
	defer writer.Close()
	var wg sync.WaitGroup
	for _, payload := range []io.Reader{strings.NewReader("{}"), open} {
		wg.Go(func() {
			cmd := exec.Command("av", "hook", "gemini", "--store", store)
			cmd.Stdin = payload
			if out, _ := cmd.Output(); cmd.ProcessState.ExitCode() != relay.Blocked || !bytes.HasPrefix(out, []byte(`{"decision":"deny"`)) {
				t.Errorf("%s: %s", cmd.ProcessState, out)
			}
		})
	}
	wg.Wait()
}
