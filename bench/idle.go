package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

// idleFlag makes this program the floor of the cluster suite: what HTTP alone costs.
const idleFlag = "-idle"

func startIdle() (*node, *exec.Cmd) {
	cmd := exec.Command(must(os.Executable()), idleFlag)
	out := bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	return &node{URL: "http://" + strings.TrimSpace(must(out.ReadString('\n')))}, cmd
}

// serveNothing reads each request, and answers with as many bytes as a decision has.
func serveNothing() {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Println(l.Addr())
	answer := fmt.Appendf(nil, "%260s", allowed)
	check(http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		must(io.Copy(io.Discard, r.Body))
		w.Header().Set("Content-Type", "application/json")
		must(w.Write(answer))
	})))
}
