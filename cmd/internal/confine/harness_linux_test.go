package confine_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"

	"github.com/agentvector/agentvector/cmd/internal/av"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"av": func() { os.Exit(av.Main()) },
		// type-in tries to put a key into its terminal's input.
		"type-in": func() { fmt.Println("typing:", unix.IoctlSetPointerInt(0, unix.TIOCSTI, 'x')) },
	})
}

// site is a home, and a workspace with a store.
type site struct {
	*testing.T
	top, home, work, store string
	env                    []string
}

func newSite(t *testing.T, programs ...string) *site {
	t.Parallel()
	for _, program := range append(programs, "bwrap") {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
	}
	top, err := filepath.EvalSymlinks(t.TempDir())
	s := &site{T: t, top: top, home: top + "/home", work: top + "/home/app", store: top + "/home/.local/state/agentvector/app"}
	s.check(err)
	s.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "AV_STORE=" + s.store,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com"}
	s.check(os.MkdirAll(s.work, 0o755))
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// init makes the store, with more lines for the policy.
func (s *site) init(policy string) {
	s.Helper()
	s.check(os.WriteFile(s.work+"/policy.yaml", []byte("domain: vigil\n"+policy), 0o644))
	s.outside("av init --policy policy.yaml --workspace .")
}

func (s *site) command(words ...string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = s.work, s.env
	return cmd
}

// run returns what a command prints, and fails unless it has the exit status.
func (s *site) run(status int, words ...string) string {
	s.Helper()
	cmd := s.command(words...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		s.Fatalf("%q: %v, want the status %d\n%s", words, err, status, out)
	}
	return string(out)
}

func (s *site) outside(script string) string {
	s.Helper()
	return s.run(0, "sh", "-ec", script)
}

// prelude lets a script say what must fail, and with which words.
const prelude = `
fails() { if (eval "$1") >/tmp/said 2>&1; then echo "this worked: $1"; exit 1; fi; grep -qi -- "${2:-.}" /tmp/said || { echo "$1:"; cat /tmp/said; exit 1; }; }
pause() { echo paused; read -r _; }
`

func confined(script string, flags ...string) []string {
	return append(append([]string{"av", "confine"}, flags...), "--", "sh", "-ec", prelude+script)
}

func (s *site) inside(script string, flags ...string) string {
	s.Helper()
	return s.run(0, confined(script, flags...)...)
}

func (s *site) contains(text string, wants ...string) {
	s.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			s.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// running is a confined script that takes turns with the test.
type running struct {
	*site
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
}

// start returns at the script's first pause.
func (s *site) start(script string, flags ...string) *running {
	s.Helper()
	r := s.launch(confined(script, flags...)...)
	r.await("paused")
	return r
}

func (s *site) launch(words ...string) *running {
	cmd := s.command(words...)
	in, err := cmd.StdinPipe()
	s.check(err)
	out, err := cmd.StdoutPipe()
	s.check(err)
	// In a group of its own, as a shell's job is.
	cmd.Stderr, cmd.SysProcAttr = cmd.Stdout, &syscall.SysProcAttr{Setpgid: true}
	s.check(cmd.Start())
	s.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return &running{s, cmd, in, bufio.NewReader(out)}
}

func (r *running) await(text string) {
	r.Helper()
	for said := ""; !strings.Contains(said, text); {
		line, err := r.out.ReadString('\n')
		if said += line; err != nil {
			r.Fatalf("the script ended before %q:\n%s", text, said)
		}
	}
}

func (r *running) resume() {
	_, err := io.WriteString(r.in, "\n")
	r.check(err)
}

func (r *running) end(status int) string {
	r.Helper()
	said, _ := io.ReadAll(r.out)
	if err := r.cmd.Wait(); r.cmd.ProcessState.ExitCode() != status {
		r.Fatalf("%v, want the status %d\n%s", err, status, said)
	}
	return string(said)
}

// startDaemon sends a hook outside any sandbox, and returns its answer.
func (s *site) startDaemon() string {
	s.Cleanup(func() { s.stopDaemon() })
	return s.outside(inlineCode)
}

// stopDaemon reports whether there was one.
func (s *site) stopDaemon() bool { return s.command("av", "stop").Run() == nil }

// serve answers hello until the test ends, and returns the address.
func (s *site) serve(network, address string) string {
	l, err := net.Listen(network, address)
	s.check(err)
	s.Cleanup(func() { l.Close() })
	go http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "hello") })) //nolint:errcheck // it ends with the listener
	return l.Addr().String()
}
