package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
)

const testPolicy = `
domain: vigil
resource:
  budgets: [{name: pool, meter: tokens, limit: 1000}]
`

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil || os.Setenv("HOME", home) != nil || os.Unsetenv("XDG_STATE_HOME") != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return v
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a running service.
type site struct {
	t                *testing.T
	store, workspace string
	url              string
	client           *http.Client
	steward          *agentvector.Kernel // on its socket
	stop             func() error
}

func newStore(t *testing.T) *site {
	top := must(filepath.EvalSymlinks(t.TempDir()))(t)
	s := &site{t: t, store: filepath.Join(top, "store"), workspace: filepath.Join(top, "app")}
	check(t, os.Mkdir(s.workspace, 0o700))
	check(t, agentvector.Init(s.store, agentvector.Policy{YAML: testPolicy, Workspace: s.workspace}))
	return s
}

func serve(t *testing.T) *site { return newStore(t).start(Config{}) }

func options() cluster.Options {
	return cluster.Options{Ledger: ledger.Options{Domains: domainlaws.All(), Release: "test"}}
}

func (s *site) start(c Config) *site {
	started, ended := make(chan string, 1), make(chan error, 1)
	c.Store, c.Listen, c.Started = s.store, cmp.Or(c.Listen, "127.0.0.1:0"), func(url string) { started <- url }
	c.Ledger.Domains, c.Ledger.Release = domainlaws.All(), "test"
	ctx, cancel := context.WithCancel(context.Background())
	go func() { ended <- Run(ctx, c) }()
	select {
	case s.url = <-started:
	case err := <-ended:
		s.t.Fatal(err)
	}
	s.client, s.steward = &http.Client{Transport: &http.Transport{}}, must(agentvector.Open(ctx, s.store))(s.t)
	s.stop = sync.OnceValue(func() error { cancel(); return cmp.Or(<-ended, s.steward.Close()) })
	s.t.Cleanup(func() { _ = s.stop() })
	return s
}

// onSocket returns the same service, reached by its unix socket.
func (s *site) onSocket() *site {
	local := *s
	local.url, local.client = "http://store", &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		path, err := filepath.EvalSymlinks(filepath.Join(s.store, "av.sock"))
		if err != nil {
			return nil, err
		}
		return net.Dial("unix", path)
	}}}
	return &local
}

func (s *site) token(name string, roles ...string) string {
	return must(s.steward.CreateToken(s.t.Context(), name, 0, roles...))(s.t)
}

func (s *site) events() int64 { return must(s.steward.Status(s.t.Context()))(s.t).Events }

func (s *site) dial(token string) *agentvector.Kernel {
	k := must(agentvector.Dial(s.t.Context(), agentvector.Service{URLs: []string{s.url}, Token: token}))(s.t)
	s.t.Cleanup(func() { k.Close() })
	return k
}

// reply is a response that openapi.yaml allows.
type reply struct {
	*http.Response
	t    *testing.T
	text string
}

func (s *site) open(token, request, body string) *http.Response {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req := must(http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body)))(s.t)
	if req.Header.Set("X-Request-ID", "r-1"); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return must(s.client.Do(req))(s.t) //nolint:bodyclose // the caller's to close
}

// call makes a request such as "GET /v1/status".
func (s *site) call(token, request, body string) reply {
	s.t.Helper()
	resp := s.open(token, request, body)
	defer resp.Body.Close()
	r := reply{resp, s.t, string(must(io.ReadAll(resp.Body))(s.t))}
	check(s.t, conforms(r, body))
	return r
}

func (s *site) decide(token, proposal string) reply {
	s.t.Helper()
	return s.call(token, "POST /v1/decide", proposal)
}

// at returns what is at a path such as "results.0.code", or "" if nothing is.
func (r reply) at(path string) string {
	var v any
	dec := json.NewDecoder(strings.NewReader(r.text))
	dec.UseNumber()
	check(r.t, dec.Decode(&v))
	for step := range strings.SplitSeq(path, ".") {
		var i int
		_, notIndex := fmt.Sscan(step, &i)
		if fields, ok := v.(map[string]any); ok {
			v = fields[step]
		} else if items, ok := v.([]any); ok && notIndex == nil && i < len(items) {
			v = items[i]
		} else {
			v = nil
		}
	}
	if v == nil {
		return ""
	}
	return fmt.Sprint(v)
}

// want checks the status, and pairs of a path and its value.
func (r reply) want(status int, pairs ...string) reply {
	r.t.Helper()
	if r.StatusCode != status {
		r.t.Fatalf("%s: status %d, want %d: %.400s", r.Request.URL.Path, r.StatusCode, status, r.text)
	}
	for i := 0; i < len(pairs); i += 2 {
		if got := r.at(pairs[i]); got != pairs[i+1] {
			r.t.Errorf("%s: %s is %q, want %q: %.600s", r.Request.URL.Path, pairs[i], got, pairs[i+1], r.text)
		}
	}
	return r
}

func spend(id string, tokens int) string {
	return fmt.Sprintf(`{"id":%q,"kind":"model.call","args":{"tokens":%d}}`, id, tokens)
}

const risky = `{"kind":"net.fetch","args":{"url":"https://unlisted.test/"}}`
