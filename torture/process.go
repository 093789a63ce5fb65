package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// node is the driver's hold on one store, and on the process that serves it.
type node struct {
	settings
	forked bool // its log is wrong on purpose

	cmd    *exec.Cmd
	stdin  io.Writer
	gone   chan struct{}
	doomed bool // a fault is to end this process
}

func (n *node) String() string { return filepath.Base(n.Store) }
func (n *node) url() string    { return "http://" + n.Listen }

func (n *node) running() bool {
	select {
	case <-n.gone:
		return false
	default:
		return n.cmd != nil
	}
}

func (r *run) start(n *node) {
	log, err := os.OpenFile(n.Store+".log", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	r.must(err)
	argument, err := json.Marshal(n.settings)
	r.must(err)
	cmd, gone := exec.Command(r.binary, nodeMode, string(argument)), make(chan struct{})
	cmd.Stderr = struct{ io.Writer }{log} // so that it is given a pipe
	// In a group of its own, a paused node gets SIGHUP if the driver dies.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	n.stdin, err = cmd.StdinPipe()
	r.must(err)
	r.must(cmd.Start())
	n.cmd, n.gone, n.doomed = cmd, gone, false
	r.note("started %s with %s", n, argument)
	go func() {
		_ = cmd.Wait() // ProcessState has it
		log.Close()
		close(gone)
	}()
}

func (r *run) signal(n *node, s syscall.Signal) {
	r.note("%s: %s", n, s)
	_ = n.cmd.Process.Signal(s) // await notices one that has ended
}

// tell gives a running node its settings again.
func (r *run) tell(n *node) {
	r.note("%s: skew %s, disk full %t", n, n.Skew, n.DiskFull)
	_ = json.NewEncoder(n.stdin).Encode(n.settings) // one that is down gets them as it starts
}

func (r *run) kill(nodes ...*node) {
	for _, n := range nodes {
		n.doomed = true
		r.signal(n, syscall.SIGKILL)
	}
	for _, n := range nodes {
		<-n.gone
	}
}

// stop ends a node as an operator would.
func (r *run) stop(n *node) {
	n.doomed = true
	r.signal(n, syscall.SIGTERM)
	r.exits(n, 0, "")
}

// exits waits for a node to end with a status, and with some words in its last line.
func (r *run) exits(n *node, status int, words string) {
	n.doomed = true
	r.await(n.String()+" to exit", func() bool { return !n.running() })
	if n.cmd.ProcessState.ExitCode() != status || !strings.Contains(n.lastLine(), words) {
		r.fatalf("%s should end with status %d and say %q, but had %s: %s", n, status, words, n.cmd.ProcessState, n.lastLine())
	}
}

func (n *node) log() string {
	text, _ := os.ReadFile(n.Store + ".log") // none until it has started
	return strings.TrimSpace(string(text))
}

func (n *node) lastLine() string {
	text := n.log()
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// said counts the times that a node has logged something.
func (n *node) said(format string, args ...any) int {
	return strings.Count(n.log(), fmt.Sprintf(format, args...))
}

var scraper = http.Client{Timeout: 2 * time.Second, Transport: &http.Transport{}}

// gauge reads one of a node's metrics, which asks no other node. It is 0 if there is no answer.
func (n *node) gauge(name string) int64 {
	resp, err := scraper.Get(n.url() + "/metrics")
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	_, rest, _ := strings.Cut(string(text), "\n"+name+" ")
	line, _, _ := strings.Cut(rest, "\n")
	value, _ := strconv.ParseFloat(line, 64)
	return int64(value)
}

func (n *node) leads() bool { return n.gauge("av_cluster_leading") == 1 }
func (n *node) term() int64 { return n.gauge("av_cluster_term") }
