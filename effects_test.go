package agentvector_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
)

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*av.Refusal](err); ok {
		return refusal.Decision.Code
	}
	return fmt.Sprint(err)
}

func TestTransportDecidesRequestsRedirectsAndAddresses(t *testing.T) {
	var mu sync.Mutex
	var served []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		served = append(served, r.URL.Path+string(must(io.ReadAll(r.Body))))
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		}
	}))
	defer server.Close()
	named := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	send := func(k *av.Kernel, method, url, body string, opts ...av.DoOption) string {
		client := http.Client{Transport: k.Transport("a", new(http.Transport), opts...)}
		defer client.CloseIdleConnections()
		resp, err := client.Do(must(http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))))
		if err == nil {
			resp.Body.Close()
		}
		return codeOf(err)
	}
	k := inMemory(t, "domain: vigil\nboundary: {hosts: [localhost]}", nil)
	blocking := inMemory(t, "domain: vigil\nboundary: {hosts: [localhost], blocked_hosts: [127.0.0.1, '::1']}", nil)
	approve := av.WaitForApproval(func(d av.Decision) { must(k.Approve(t.Context(), d.Approval, "")) })
	got := []string{
		send(k, "GET", named+"/plain", ""),
		send(k, "GET", named+"/hop?to="+server.URL+"/elsewhere", ""),
		send(k, "POST", named+"/unapproved", " data"),
		send(k, "POST", named+"/approved", " data", approve),
		send(blocking, "GET", named+"/rebound", ""),
	}
	if diff := cmp.Diff([]string{"<nil>", "boundary.unlisted_host", "authority.high_risk", "<nil>", "boundary.blocked_host"}, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"/plain", "/hop", "/approved data"}, served); diff != "" {
		t.Error(diff)
	}
}

func TestTransportSpeaksHTTP2AndTakesAnUpgradeForSending(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	base := new(http.Transport)
	base.CloseIdleConnections() // which, like any use, gives it TLS settings that offer HTTP/2
	base.TLSClientConfig.RootCAs = server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	client := http.Client{Transport: inMemory(t, "domain: vigil\nboundary: {hosts: [127.0.0.1]}", nil).Transport("a", base)}
	defer client.CloseIdleConnections()
	for upgrade, want := range map[string]string{"": "<nil>", "websocket": "authority.high_risk"} {
		req := must(http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil))
		if upgrade != "" {
			req.Header.Set("Upgrade", upgrade)
		}
		resp, err := client.Do(req)
		if err == nil {
			resp.Body.Close()
		}
		if codeOf(err) != want {
			t.Errorf("upgrading to %q: got %s, want %s", upgrade, codeOf(err), want)
		}
	}
}

func TestANameMayNotLeadIntoAPrivateNetwork(t *testing.T) {
	k := inMemory(t, "domain: vigil\nboundary: {hosts: [10.0.0.7]}", nil)
	for address, want := range map[string]string{
		"203.0.113.9": "allowed", "2001:db8::1": "allowed", "10.0.0.7": "allowed",
		"127.0.0.1": "boundary.unlisted_host", "::ffff:192.168.0.1": "boundary.unlisted_host", "100.64.0.1": "boundary.unlisted_host", "fe80::1%eth0": "boundary.unlisted_host",
		"169.254.169.254": "boundary.blocked_host", "64:ff9b::a9fe:a9fe": "boundary.blocked_host",
	} {
		if d := must(k.Check(t.Context(), av.Proposal{Actor: "a", Kind: "net.connect", Args: av.Args{"host": "github.com", "address": address}})); d.Code != want {
			t.Errorf("%s: got %s, want %s", address, d.Code, want)
		}
	}
}

func TestANAT64AddressIsBlockedInItsOwnFormToo(t *testing.T) {
	const address = "64:ff9b::cb00:7107"
	k := inMemory(t, "domain: vigil\nboundary: {blocked_hosts: ['"+address+"']}", nil)
	if d := must(k.Check(t.Context(), av.Proposal{Actor: "a", Kind: "net.connect", Args: av.Args{"host": "github.com", "address": address}})); d.Code != "boundary.blocked_host" {
		t.Errorf("got %s", d.Code)
	}
}

func TestRunJudgesWhatWouldRun(t *testing.T) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	k := must(av.InMemory(av.Policy{YAML: "domain: vigil\nboundary: {read_only: [./kept]}", Workspace: dir}, nil))
	defer k.Close()
	command := func(words ...string) *exec.Cmd {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir = dir
		return cmd
	}
	disguised, fed, preloaded := command("touch", "kept"), command("sh"), command("touch", "b")
	disguised.Args[0], fed.Stdin, preloaded.Env = "echo", strings.NewReader("touch c"), append(os.Environ(), "LD_PRELOAD=/nonexistent/hook.so")
	masked := command("touch", "kept")
	masked.Env = []string{"echo"}
	for cmd, want := range map[*exec.Cmd]string{
		masked:                            "boundary.read_only",
		command("touch", "a; touch kept"): "<nil>", command("touch", "kept"): "boundary.read_only",
		disguised: "boundary.read_only", fed: "authority.high_risk", preloaded: "authority.high_risk",
	} {
		if _, err := k.Run(t.Context(), "a", cmd); codeOf(err) != want {
			t.Errorf("%v: got %s, want %s", cmd.Args, codeOf(err), want)
		}
	}
	if made := must(os.ReadDir(dir)); len(made) != 1 || made[0].Name() != "a; touch kept" {
		t.Errorf("it made %v", made)
	}
}

func TestTheSameFailureTripsTheBreakerUntilSomethingChanges(t *testing.T) {
	k := inMemory(t, "domain: vigil\nauthority: {breaker: {failures: 2}}", nil)
	do := func(path string, result error) string {
		_, err := k.Do(t.Context(), av.Proposal{Actor: "a", Kind: "file.read", Args: av.Args{"path": path}}, func(context.Context, *av.Permit) error { return result })
		return codeOf(err)
	}
	got := []string{do("x", io.EOF), do("x", io.EOF), do("x", io.EOF), do("y", nil), do("x", nil)}
	if diff := cmp.Diff([]string{"EOF", "EOF", "authority.repeated", "<nil>", "<nil>"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestATrialLetsDoRunAndIsSummedUp(t *testing.T) {
	clock := new(av.Clock)
	clock.Set(time.UnixMilli(1000))
	k, runs := inMemory(t, budgeted, clock), 0
	effect := func(_ context.Context, p *av.Permit) error { runs++; p.Used("tokens", 30); return nil }
	must(k.Do(t.Context(), call("", 100), effect))
	clock.Set(time.UnixMilli(2000))
	must(k.Command(t.Context(), "authority.observe", av.Args{"ttl": "1h"}))
	must(k.Do(t.Context(), call("", 5000), effect))
	must(k.Do(t.Context(), risky(""), effect, av.WaitForApproval(nil)))
	_, err := k.Do(t.Context(), av.Proposal{Actor: "a", Kind: "file.write", Args: av.Args{"path": ".claude/settings.json"}}, effect)
	if runs != 3 || codeOf(err) != "boundary.read_only" {
		t.Errorf("%d ran, and the guard's own settings got %v", runs, err)
	}
	s := must(k.Summarize(t.Context(), time.UnixMilli(2000)))
	if got := fmt.Sprint(s.From, s.Allowed, s.Denied, s.Escalated, s.NotEnforced, s.Spent, s.Hosts, s.Changed); got != "4 0 2 1 2 map[tokens:60] [{unlisted.test 1 7}] []" {
		t.Error(got)
	}
}
