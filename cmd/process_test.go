package cmd_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/agentvector/agentvector"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) {
	top := t.TempDir()
	t.Setenv("HOME", top)
	t.Setenv("AV_STORE", filepath.Join(top, "store"))
	check(t, agentvector.Init(os.Getenv("AV_STORE"), agentvector.Policy{Workspace: filepath.Join(top, "app"),
		YAML: "domain: vigil\nresource: {budgets: [{name: b, meter: tokens, limit: 1M}]}"}))
}

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return string(out)
}

const proposal = `{"actor":"a","kind":"model.call","args":{"tokens":1}}` + "\n"

// decider is a running av decide.
type decider struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startDecider(t *testing.T, flags ...string) *decider {
	d := &decider{Cmd: exec.CommandContext(t.Context(), "av", append([]string{"decide", "--json"}, flags...)...)}
	out, err := d.StdoutPipe()
	check(t, err)
	d.in, err = d.StdinPipe()
	check(t, err)
	d.out, d.Stderr = bufio.NewReader(out), os.Stderr
	check(t, d.Start())
	return d
}

type answer struct {
	Hash, Decision, Error string
	Duplicate             bool
}

// ask returns false if the process has gone.
func (d *decider) ask(line string) (a answer, ok bool) {
	if _, err := io.WriteString(d.in, line); err != nil {
		return a, false
	}
	text, err := d.out.ReadBytes('\n')
	return a, err == nil && json.Unmarshal(text, &a) == nil
}

// Four processes decide flat out. The one that holds the store is killed, and
// then the others, one of which has taken over.
func TestKillNineLosesNoAnswer(t *testing.T) {
	newStore(t)
	var mu sync.Mutex
	answered, kills := map[string]bool{}, 0
	for round := range 10 {
		var all []*decider
		progress := make(chan struct{}, 1)
		var wg sync.WaitGroup
		for range 4 {
			d := startDecider(t)
			first, _ := d.ask(proposal) // so that the first to start is the holder
			all = append(all, d)
			wg.Go(func() {
				for a, ok := first, true; ok; a, ok = d.ask(proposal) {
					mu.Lock()
					if a.Decision != "allow" || a.Duplicate || answered[a.Hash] {
						t.Errorf("got %+v", a)
					}
					answered[a.Hash] = true
					mu.Unlock()
					select {
					case progress <- struct{}{}:
					default:
					}
				}
			})
		}
		for _, d := range all {
			for range 20 + 7*round {
				<-progress
			}
			check(t, d.Process.Kill())
			kills++
		}
		wg.Wait()
		for _, d := range all {
			if err := d.Wait(); !strings.Contains(fmt.Sprint(err), "killed") {
				t.Errorf("a process ended with %v", err)
			}
		}
	}

	run(t, "avreplay", "verify")
	recorded := 0
	total := len(answered)
	for line := range strings.Lines(run(t, "avreplay", "log", "--json", "--kind", "model.call")) {
		var a answer
		check(t, json.Unmarshal([]byte(line), &a))
		delete(answered, a.Hash)
		recorded++
	}
	// A process can die with one decision recorded and not yet printed. More would be a retry charged twice.
	if len(answered) > 0 || recorded > total+kills {
		t.Errorf("of %d answers %d are lost, and %d Events are recorded", total, len(answered), recorded)
	}
	t.Logf("%d answers, %d kills", total, kills)
}

func TestEveryCommandWorksOnAHeldStore(t *testing.T) {
	const risky = `{"actor":"a","kind":"net.fetch","args":{"url":"https://unlisted.test/"}}` + "\n"
	newStore(t)
	k, err := agentvector.Open(t.Context(), os.Getenv("AV_STORE"))
	check(t, err)
	d := startDecider(t)
	for range 2 {
		if a, _ := d.ask(risky); a.Decision != "escalate" {
			t.Fatalf("got %+v", a)
		}
		id, _, _ := strings.Cut(run(t, "av", "approvals"), " ")
		for _, line := range []string{"av approve " + id, "av status", "av policy show", "av halt b", "av resume b", "avreplay log", "avreplay verify"} {
			run(t, strings.Fields(line)[0], strings.Fields(line)[1:]...)
		}
		if a, _ := d.ask(risky); a.Decision != "allow" {
			t.Fatalf("got %+v", a)
		}
		// The second time round, av decide holds it.
		check(t, k.Close())
	}
	// A signal ends it while it waits for input, and leaves no socket.
	check(t, d.Process.Signal(syscall.SIGTERM))
	if err := d.Wait(); d.ProcessState.ExitCode() != 1 {
		t.Errorf("it ended with %v", err)
	}
	if _, err := os.Lstat(filepath.Join(os.Getenv("AV_STORE"), "av.sock")); err == nil {
		t.Error("the socket is still there")
	}
}

// A process loses a POSIX lock when it closes any descriptor of the file, as a backup does.
func TestReadingTheLockFileDoesNotReleaseTheStore(t *testing.T) {
	newStore(t)
	store := os.Getenv("AV_STORE")
	k, err := agentvector.Open(t.Context(), store)
	check(t, err)
	_, err = os.ReadFile(filepath.Join(store, "db", "LOCK"))
	check(t, err)
	if out, err := exec.Command("av", "init", "--domain", "vigil").CombinedOutput(); err == nil || !strings.Contains(string(out), "already a store") {
		t.Errorf("av init: %s", out)
	}
	d, err := k.Halt(t.Context(), "", "")
	check(t, errors.Join(err, k.Close()))
	if out := run(t, "avreplay", "verify"); !strings.Contains(out, d.Hash.String()) {
		t.Errorf("the halt is lost: %s", out)
	}
}

func TestATokenLeavesTheCommandLine(t *testing.T) {
	newStore(t)
	key, err := os.ReadFile(filepath.Join(os.Getenv("AV_STORE"), "steward.key"))
	check(t, err)
	d := startDecider(t, "--token", strings.TrimSpace(string(key)))
	if a, _ := d.ask(`{"actor":"steward","kind":"authority.halt"}` + "\n"); a.Decision != "allow" {
		t.Errorf("got %+v", a)
	}
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", d.Process.Pid))
	check(t, errors.Join(d.in.Close(), d.Wait()))
	if err != nil {
		t.Skip("this system has no /proc")
	}
	if strings.Contains(string(line), "avk_") {
		t.Errorf("the command line is %q", line)
	}
}

func TestAnMCPServersURLLeavesTheCommandLine(t *testing.T) {
	newStore(t)
	d := &decider{Cmd: exec.CommandContext(t.Context(), "av", "mcp", "--name", "s", "--server-url", "http://127.0.0.1:1/plumquince")}
	out, err := d.StdoutPipe()
	check(t, err)
	d.in, err = d.StdinPipe()
	check(t, err)
	d.out = bufio.NewReader(out)
	check(t, d.Start())
	d.ask("[]\n") // which the proxy itself refuses, once it runs
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", d.Process.Pid))
	check(t, errors.Join(d.in.Close(), d.Wait()))
	if err != nil {
		t.Skip("this system has no /proc")
	}
	if !strings.Contains(string(line), "--server-url") || strings.Contains(string(line), "plumquince") {
		t.Errorf("the command line is %q", line)
	}
}

// A limit on file size makes a real write fail, as a full disk does.
func TestAFullDiskStopsTheStreamAndLosesNothing(t *testing.T) {
	newStore(t)
	cmd := exec.Command("sh", "-c", "ulimit -f 200 && exec av decide --json")
	cmd.Stdin = strings.NewReader(strings.Repeat(proposal, 2000))
	out, _ := cmd.Output()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if last := lines[len(lines)-1]; cmd.ProcessState.ExitCode() != 1 || len(lines) < 10 || !strings.Contains(last, "the store has failed") {
		t.Fatalf("exit status %d after %d lines, the last %s", cmd.ProcessState.ExitCode(), len(lines), last)
	}
	var a answer
	check(t, json.Unmarshal([]byte(lines[len(lines)-2]), &a))
	if run(t, "avreplay", "verify"); !strings.Contains(run(t, "avreplay", "log", "--json"), a.Hash) || a.Hash == "" {
		t.Error("the last answer is lost")
	}
}
