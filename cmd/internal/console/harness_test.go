package console

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/kernel"
)

type object = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

// world is a store with a console, and a Steward named night-shift.
type world struct {
	t              *testing.T
	k              *av.Kernel
	console        *Console
	dir, url       string
	token, session string
}

func newStore(t *testing.T, yaml string) *world {
	w := &world{t: t, dir: filepath.Join(t.TempDir(), "store")}
	if err := av.Init(w.dir, av.Policy{Workspace: "/srv/app", YAML: "domain: vigil\n" + yaml}); err != nil {
		t.Fatal(err)
	}
	w.k = must(av.Open(t.Context(), w.dir))
	t.Cleanup(func() { w.k.Close() })
	w.token = must(w.k.CreateToken(t.Context(), "night-shift", 0, kernel.Steward))
	return w
}

func newWorld(t *testing.T, yaml string) *world {
	w := newStore(t, yaml)
	w.serve(New(w.k, w.dir, nil))
	return w
}

func (w *world) serve(c *Console) {
	server := httptest.NewServer(c)
	w.t.Cleanup(server.Close)
	w.console, w.url = c, server.URL
	w.session = w.signIn(object{"token": w.token}, 200)
}

// run proposes a command, which is only ever judged.
func (w *world) run(command string) av.Decision {
	return must(w.k.Propose(w.t.Context(), av.Proposal{Actor: "claude-code", Kind: "shell.exec", Args: av.Args{"command": command, "cwd": "/srv/app"}}))
}

func (w *world) head() int64 { return must(w.k.Head(w.t.Context())).Seq }

func (w *world) last() av.Entry { return must(w.k.Entries(w.t.Context(), w.head(), w.head()))[0] }

// call makes a request as the page does, but for some headers, and returns the answer's body.
func (w *world) call(request string, body any, status int, headers ...string) string {
	w.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r := must(http.NewRequestWithContext(w.t.Context(), method, w.url+path, strings.NewReader(string(must(json.Marshal(body))))))
	r.Header = http.Header{"Authorization": {"Bearer " + w.session}, "Content-Type": {"application/json"}, "Origin": {w.url}, "Sec-Fetch-Site": {"same-origin"}}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			r.Host = value
		} else {
			r.Header.Set(name, value)
		}
	}
	answer, err := http.DefaultClient.Do(r)
	if err != nil {
		w.t.Fatal(err)
	}
	defer answer.Body.Close()
	text := string(must(io.ReadAll(answer.Body)))
	if answer.StatusCode != status {
		w.t.Errorf("%s with %q: %s, want %d: %.300s", request, headers, answer.Status, status, text)
	}
	has(w.t, answer.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	for _, name := range []string{"Set-Cookie", "Access-Control-Allow-Origin"} {
		equal(w.t, name, answer.Header.Get(name), "")
	}
	return text
}

func parse[T any](text string) (v T) {
	err := json.Unmarshal([]byte(text), &v)
	return must(v, err)
}

func (w *world) signIn(credential object, status int) string {
	w.t.Helper()
	return parse[map[string]string](w.call("POST /api/session", credential, status))["session"]
}
