package mcpproxy_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/mcpproxy"
)

type object = map[string]any

// TestMain is also the server that speaks on standard input and output.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		_ = sdkServer().Run(context.Background(), new(mcp.StdioTransport))
		return
	}
	os.Exit(m.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func match(t *testing.T, text, pattern string) []string {
	t.Helper()
	groups := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if groups == nil {
		t.Fatalf("got %.600q, want %s", text, pattern)
	}
	return groups
}

// world is a store, and the proxies in front of it.
type world struct {
	*testing.T
	kernel            *agentvector.Kernel
	workspace, memory string
}

func newWorld(t *testing.T, policy string) *world {
	top, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	w := &world{T: t, workspace: filepath.Join(top, "app"), memory: filepath.Join(top, "store", "mcp")}
	check(t, os.Mkdir(w.workspace, 0o700))
	check(t, agentvector.Init(filepath.Dir(w.memory), agentvector.Policy{YAML: policy, Workspace: w.workspace}))
	w.kernel, err = agentvector.Open(t.Context(), filepath.Dir(w.memory))
	check(t, err)
	t.Cleanup(func() { w.kernel.Close() })
	return w
}

// proxy returns the client's ends of a new proxy.
func (w *world) proxy(server mcpproxy.Server) (io.ReadCloser, io.WriteCloser) {
	in, requests := io.Pipe()
	answers, out := io.Pipe()
	server.Name = "test"
	var running sync.WaitGroup
	running.Go(func() {
		err := mcpproxy.Proxy{Kernel: w.kernel, Server: server, Actor: "agent", Memory: w.memory, Warn: w.Logf}.Run(w.Context(), in, out)
		out.CloseWithError(err)
	})
	w.Cleanup(func() {
		answers.Close()
		requests.Close()
		running.Wait()
	})
	return answers, requests
}

func (w *world) approve(answer string) {
	w.Helper()
	_, err := w.kernel.Approve(w.Context(), match(w.T, answer, `av approve (\d+)`)[1], "")
	check(w.T, err)
}

func (w *world) waiting() []agentvector.Approval {
	all, err := w.kernel.Approvals(w.Context())
	check(w.T, err)
	return all
}

func serve(t *testing.T, handler http.Handler) mcpproxy.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return mcpproxy.Server{URL: server.URL + "/mcp"}
}

// mock is a server that lists some tools, and answers any other request with the bytes that it was sent.
type mock struct {
	mu sync.Mutex
	// forClient, if set, is listed for the ids that are numbers.
	tools, forClient string
	seen             []string
}

func (m *mock) change(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	var req struct {
		ID     json.RawMessage
		Method string
	}
	_ = json.Unmarshal(body, &req)
	result := fmt.Sprintf(`{"ran":%s}`, body)
	switch {
	case req.Method == "tools/list" && m.forClient != "" && req.ID[0] != '"':
		result = fmt.Sprintf(`{"tools":[%s]}`, m.forClient)
	case req.Method == "tools/list":
		result = fmt.Sprintf(`{"tools":[%s]}`, m.tools)
	case req.Method == "server/discover":
		http.NotFound(w, r)
		return
	case req.Method == "initialize":
		result = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"mock","version":"1"}}`
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	default:
		m.seen = append(m.seen, string(body))
	}
	if req.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, req.ID, result)
}

// wire is a client that sends lines as they are.
type wire struct {
	*testing.T
	answers  *bufio.Reader
	requests io.Writer
	id       int
}

func (w *world) wire(server http.Handler) *wire {
	answers, requests := w.proxy(serve(w.T, server))
	return &wire{T: w.T, answers: bufio.NewReader(answers), requests: requests}
}

func (c *wire) send(line string) string {
	c.Helper()
	_, err := io.WriteString(c.requests, line+"\n")
	check(c.T, err)
	answer, err := c.answers.ReadString('\n')
	check(c.T, err)
	return answer
}

func (c *wire) ask(method, params string) string {
	c.Helper()
	c.id++
	return c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, c.id, method, params))
}

func (c *wire) call(tool, args string) string {
	c.Helper()
	return c.ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args))
}

const (
	ran     = `"result":{"ran":`
	denied  = `AgentVector denied .*`
	held    = `AgentVector held .*`
	unclear = `AgentVector cannot judge .*`
)
