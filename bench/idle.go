package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
)

// startIdle starts the floor of the cluster suite: what HTTP alone costs.
func startIdle() (*node, *exec.Cmd) {
	cmd := child("idle")
	out := bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	return &node{URL: "http://" + strings.TrimSpace(must(out.ReadString('\n')))}, cmd
}

// serveNothing reads each request, and answers with as many bytes as a decision has.
func serveNothing([]string) {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Println(l.Addr())
	answer := fmt.Appendf(nil, "%260s", allowed)
	check(http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		must(io.Copy(io.Discard, r.Body))
		w.Header().Set("Content-Type", "application/json")
		must(w.Write(answer))
	})))
}
