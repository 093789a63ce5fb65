package cmd_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

type localNode struct {
	URL, Store string
	PID        int
	Leader     *bool
}

func startLocal(t *testing.T, dir string) (*exec.Cmd, []localNode) {
	cmd := exec.Command("av", "cluster", "local", "--dir", dir, "--policy", "../examples/vigil/policy.yaml", "--json")
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() }) // unless the test has
	nodes, lines := make([]localNode, 3), bufio.NewScanner(out)
	for i := range nodes {
		lines.Scan()
		check(t, json.Unmarshal(lines.Bytes(), &nodes[i]))
	}
	// The leader first.
	slices.SortStableFunc(nodes, func(a, b localNode) int { return strings.Compare(fmt.Sprint(*b.Leader), fmt.Sprint(*a.Leader)) })
	if !*nodes[0].Leader || *nodes[1].Leader {
		t.Fatalf("the nodes are %+v", nodes)
	}
	return cmd, nodes
}

func TestALocalClusterOutlivesItsLeader(t *testing.T) {
	top := t.TempDir()
	t.Setenv("HOME", top)
	local, nodes := startLocal(t, filepath.Join(top, "fleet"))
	t.Setenv("AV_TOKEN", run(t, "av", "token", "create", "a", "--store", nodes[1].Store))
	d := startDecider(t, "--url", nodes[0].URL+","+nodes[1].URL+","+nodes[2].URL)
	var hashes []string
	for i := range 6 {
		if i == 3 {
			check(t, syscall.Kill(nodes[0].PID, syscall.SIGKILL))
		}
		a, _ := d.ask(proposal)
		if hashes = append(hashes, a.Hash); a.Decision != "allow" || a.Duplicate {
			t.Fatalf("proposal %d got %+v", i+1, a)
		}
	}
	// No agent reaches any node's store.
	if a, _ := d.ask(fmt.Sprintf(`{"kind":"file.write","args":{"path":%q}}`+"\n", nodes[2].Store+"/db/x")); a.Decision != "deny" {
		t.Errorf("a write to a store got %+v", a)
	}
	check(t, d.in.Close())
	_ = d.Wait() // its status is the denial's

	for _, command := range []string{"status", "approvals", "policy show", "halt b", "resume b", "token list", "cluster status", "state kernel/rules"} {
		run(t, "av", append(strings.Fields(command), "--store", nodes[2].Store)...)
	}
	run(t, "avreplay", "verify", "--store", nodes[0].Store)
	want := run(t, "avreplay", "verify", "--json", "--store", nodes[1].Store)
	check(t, local.Process.Signal(syscall.SIGTERM))
	if check(t, local.Wait()); syscall.Kill(nodes[1].PID, 0) == nil {
		t.Error("a node outlives the fleet")
	}

	// Run again, it is the same cluster. The node that was killed catches up, and one that was deleted is replaced.
	check(t, os.RemoveAll(filepath.Join(top, "fleet", "av-node-3")))
	url := nodes[0].URL
	_, nodes = startLocal(t, filepath.Join(top, "fleet"))
	if status := run(t, "av", "cluster", "status", "--json", "--store", nodes[0].Store); strings.Count(status, "\n") != 3 || !strings.Contains(status, url) {
		t.Errorf("the members are %s", status)
	}
	for _, n := range nodes {
		log := run(t, "avreplay", "log", "--json", "--store", n.Store)
		if got := run(t, "avreplay", "verify", "--json", "--store", n.Store); got != want || slices.ContainsFunc(hashes, func(h string) bool { return !strings.Contains(log, h) }) {
			t.Errorf("%s has %s, want %s with every answer", n.Store, got, want)
		}
	}
}

// The unit's command line must get as far as looking for its store.
func TestTheSystemdUnitRunsServe(t *testing.T) {
	unit, err := os.ReadFile("../deploy/av.service")
	check(t, err)
	top := t.TempDir()
	line := regexp.MustCompile(`(?m)^ExecStart=\S+ (.*)$`).FindStringSubmatch(string(unit))[1]
	out, _ := exec.Command("av", strings.Fields(strings.ReplaceAll(line, "/var/lib", top))...).CombinedOutput()
	if !strings.Contains(string(out), "there is no store at "+top) {
		t.Errorf("av %s: %s", line, out)
	}
}
