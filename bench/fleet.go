package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentvector/agentvector/replay"
)

// fleet is av cluster local, under Vigil's whole default policy with a shared budget that is never reached.
type fleet struct {
	av, token string
	nodes     []*node
	processes []*exec.Cmd // its own, and those of nodes that were started again
}

type node struct {
	URL, Store string
	PID        int
}

func startFleet(scratch string) *fleet {
	dir := must(os.MkdirTemp(scratch, "fleet"))
	f := &fleet{av: program("av")}
	policy := filepath.Join(dir, "policy.yaml")
	check(os.WriteFile(policy, []byte("domain: vigil\nworkspace: /srv/app\nresource: {budgets: [{name: daily, meter: tokens, limit: 1000000M, window: day}]}"), 0o600))
	local := exec.Command(f.av, "cluster", "local", "--dir", dir, "--policy", policy, "--json")
	lines := bufio.NewScanner(must(local.StdoutPipe()))
	check(local.Start())
	f.processes = append(f.processes, local)
	for len(f.nodes) < 3 {
		if !lines.Scan() {
			log.Panic("av cluster local did not start")
		}
		f.nodes = append(f.nodes, new(node))
		check(json.Unmarshal(lines.Bytes(), f.nodes[len(f.nodes)-1]))
	}
	f.token = strings.TrimSpace(output(exec.Command(f.av, "token", "create", "agent", "--store", f.nodes[0].Store)))
	return f
}

// roles waits until all three nodes take part, and returns the leader and a follower.
func (f *fleet) roles() (leader, follower *node) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		ready := 0
		for _, n := range f.nodes {
			if resp, err := client.Get(n.URL + "/readyz"); err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK {
				ready++
			}
		}
		if ready < len(f.nodes) {
			continue
		}
		for line := range strings.Lines(output(exec.Command(f.av, "cluster", "status", "--json", "--store", f.nodes[0].Store))) {
			var m struct{ Role, URL string }
			check(json.Unmarshal([]byte(line), &m))
			for i, n := range f.nodes {
				if m.Role == "leader" && m.URL == n.URL {
					return n, f.nodes[(i+1)%len(f.nodes)]
				}
			}
		}
	}
	panic("the cluster did not become ready")
}

func (f *fleet) restart(n *node) {
	cmd := exec.Command(f.av, "serve", "--store", n.Store, "--listen", strings.TrimPrefix(n.URL, "http://"))
	check(cmd.Start())
	n.PID, f.processes = cmd.Process.Pid, append(f.processes, cmd)
}

// verify holds every replica to one head and State, and replays one: a fast run that is wrong does not count.
func (f *fleet) verify(answered int64) {
	var endings []ending
	for i, n := range f.nodes {
		stored := must(replay.Store(ctx, n.Store))
		if i == 0 {
			must(stored.Verify(ctx))
		}
		check(stored.Close())
		endings = append(endings, ending{n.Store, stored.Head, stored.State})
	}
	if check(agree(endings...)); endings[0].head.Seq <= answered {
		log.Panicf("%d proposals were answered, and %v", answered, endings[0])
	}
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}}

const allowed = `"decision":"allow","code":"allowed","reason"`

func (f *fleet) decide(n *node, proposal string) ([]byte, error) {
	return f.post(n.URL+"/v1/decide", proposal, 1)
}

// post returns the answer to some proposals, if all are allowed.
func (f *fleet) post(url, body string, proposals int) ([]byte, error) {
	req := must(http.NewRequest(http.MethodPost, url, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+f.token)
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	answer, err := io.ReadAll(resp.Body)
	if err = errors.Join(err, resp.Body.Close()); err == nil && bytes.Count(answer, []byte(allowed)) != proposals {
		err = fmt.Errorf("%s: %.500s", resp.Status, answer)
	}
	return answer, err
}
