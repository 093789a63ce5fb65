package mcpproxy_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/cmd/internal/mcpproxy"
)

const allowAll = "domain: vigil\nagent: {tools: {mcp.test.*: low}}\n"

func listing(names ...string) *mock {
	for i, name := range names {
		names[i] = fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object"}}`, name)
	}
	return &mock{tools: strings.Join(names, ",")}
}

func TestWhatCouldBeReadTwoWaysIsRefused(t *testing.T) {
	t.Parallel()
	server := listing("a", "b")
	c := newWorld(t, allowAll).wire(server)
	const call = `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":`
	huge := `{"name":"a","arguments":{"x":"` + strings.Repeat("x", 17<<20) + `"}}`
	for _, bad := range [][2]string{
		{`[` + call + `{"name":"a"}}]`, `no batch`},
		{call + `{"name":"a"}}` + call + `{"name":"b"}}`, `by itself`},
		{call + `{"name":"a","name":"b"}}`, `"id":7,.*given twice`},
		{call + `{"name":"a","n\u0061me":"b"}}`, `"id":7,.*given twice`},
		{call + `{"name":"a","Name":"b"}}`, `"id":7,.*only in case`},
		{call + `{"name":"a","argumentſ":{}}}`, `only in case`},
		{call + `{"name":"a","arguments":{"x":[{"path":"a","PATH":"b"}]}}}`, `only in case`},
		{call + `{"name":"a","arguments":"{}"}}`, `not an object`},
		{call + `{"name":"a\ud800"}}`, `valid Unicode`},
		{call + `["a"]}`, `an object as its params`},
		{call + `{"name":"a","arguments":{"x":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}}}`, `nest deeper`},
		{`{"jsonrpc":"2.0","id":7,"method":"ping","Method":"tools/call"}`, `only in case`},
		{`{"jsonrpc":"2.0","id":7,"method":"Tools/Call","params":{"name":"a"}}`, `must be written tools/call`},
		{`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"a"}}`, `needs an id`},
		{`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, `whole number`},
		{call + huge + `}`, `"id":7,.*larger than 16 MiB`},
		{`{"method":"tools/call","params":` + huge + `,"jsonrpc":"2.0","id":"last"}`, `"id":"last",.*larger than 16 MiB`},
	} {
		match(t, c.send(bad[0]), bad[1])
	}
	match(t, c.call("A", `{}`), unclear+`lists no tool`)

	want := []string{
		call + `{"arguments":{"n":1.50,"big":12345678901234567890,"s":"<\u0041>"},"name":"a","later":true}}`,
		`{"jsonrpc":"2.0","id":"x","method":"not/known","params":[1]}`,
	}
	for _, line := range want {
		match(t, c.send("\r\n"+line+"\r"), ran)
	}
	server.change(func() {
		if diff := cmp.Diff(want, server.seen); diff != "" {
			t.Errorf("the server was sent (-want +got):\n%s", diff)
		}
	})
}

func TestWhichKindACallIs(t *testing.T) {
	t.Parallel()
	const tools = "tools:\n  mcp.test.both: {}\n  both: {risk: forbidden}\n  bare: {}\n  mcp.other.free: {}\n"
	for domain, undeclared := range map[string]string{"vigil": held + `mcp.test.%s.*effects are not known`, "custom": denied + `mcp.test.%s.*unknown_kind`} {
		names := []string{"new", "receipt", "resource.gauge", "authority.confirm", "file.read", "mcp.other.free"}
		c := newWorld(t, "domain: "+domain+"\n"+tools).wire(listing(append([]string{"both", "bare", "prompts/p"}, names...)...))
		match(t, c.call("both", `{}`), ran)
		match(t, c.call("bare", `null`), ran)
		match(t, c.call("prompts/p", `{}`), unclear)
		for _, name := range names {
			match(t, c.call(name, `{"permit":2}`), fmt.Sprintf(undeclared, name))
		}
		match(t, c.ask("prompts/get", `{"name":"bare"}`), fmt.Sprintf(undeclared, "prompts/bare"))
		match(t, c.ask("resources/read", `{"uri":"db://users"}`), fmt.Sprintf(undeclared, "resources/read"))
	}
}

func TestArgumentsTakeTheirDeclaredTypes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, `domain: vigil
tools:
  save:
    risk: high
    args: {id: name, filter: text, rows: {type: text, list: true}, price: money, blob: content, note: {type: text, optional: true}}
  deploy:
    args: {to: text}
    claims: [{risk: forbidden, when: {to: {is: [prod]}}}]
  put: {args: {path: {type: path, access: write}}}
  get_loose: {args: {path: text}}
  loose: {args: {files: {type: text, optional: true}, command: {type: text, optional: true}}}
`)
	c := w.wire(listing("save", "deploy", "put", "loose", "get_loose"))
	answer := c.call("save", `{"id":12,"filter":{"b":[1.0],"a":null},"rows":[{"api_key":"hunter22"},"y"],"price":2.5,"blob":{"k":1},"note":null}`)
	match(t, answer, held)
	args := w.waiting()[0].Args
	got := []any{args.Get("id").Text(), args.Get("filter").Text(), args.Get("rows").Texts(), args.Get("price").Int()}
	if diff := cmp.Diff([]any{"12", `{"a":null,"b":[1.0]}`, []string{`{"api_key":"[redacted]"}`, "y"}, int64(2_500_000)}, got); diff != "" {
		t.Error(diff)
	}
	w.approve(answer)
	match(t, c.call("save", `{"blob":{"k":2},"id":12,"filter":{"a":null,"b":[1.0]},"rows":[{"api_key":"hunter22"},"y"],"price":2.5}`), held)
	match(t, c.call("save", `{"blob":{"k":1},"id":12,"filter":{"a":null,"b":[1.0]},"rows":[{"api_key":"hunter22"},"y"],"price":2.5}`), ran)

	match(t, c.call("deploy", `{"to":["prod"]}`), unclear+`must be text`)
	match(t, c.call("deploy", `{"to":"test","force":true}`), unclear+`unknown argument`)
	for _, path := range []string{"a", "~/a", w.workspace + "/b/../a", w.workspace + "/.env "} {
		match(t, c.call("put", fmt.Sprintf(`{"path":%q}`, path)), unclear+`the argument path must`)
	}
	match(t, c.call("put", fmt.Sprintf(`{"path":"%s/a"}`, w.workspace)), ran)

	match(t, c.call("loose", `{"files":[{"path":"a.md"}],"command":"frobnicate"}`), ran)
	match(t, c.call("loose", `{"files":[{"path":".claude/settings.json"}]}`), denied+`\[boundary\.`)
	match(t, c.call("get_loose", `{"path":"/"}`), ran)
	match(t, c.call("get_loose", `{"path":"../store/steward.key"}`), denied+`\[boundary\.`)
	match(t, c.call("loose", `{"command":"av approve 3"}`), denied+`\[shell.governor]`)
}

func TestASecretInsideJSONIsNotStored(t *testing.T) {
	t.Parallel()
	for _, policy := range []string{"domain: vigil", "domain: vigil\ntools: {save: {risk: high, args: {edits: text}}}"} {
		w := newWorld(t, policy)
		c := w.wire(listing("save"))
		for _, edit := range []string{
			`{"newText":"A=1\npassword = \"hunter22\"\n"}`,
			`{"newText":"{\"api_key\": \"hunter22\"}"}`,
			`{"newText":"a\nsk-hunter22aaaaaaaaaaaaaaaaaaaaaaaaaaaa"}`,
			`{"newText":"a\nSHOP_KEY=hunter22"}`,
			`{"headers":{"Authorization":"Bearer hunter22"}}`,
			`{"password":["hunter22"]}`,
		} {
			match(t, c.call("save", `{"edits":[`+edit+`]}`), held)
		}
		for _, approval := range w.waiting() {
			if text := approval.Args.String(); strings.Contains(text, "hunter22") {
				t.Errorf("the log holds %s", text)
			}
		}
	}
}

func TestResourcesAreFilesAndFetches(t *testing.T) {
	t.Parallel()
	w := newWorld(t, allowAll+"boundary: {hosts: [docs.example]}")
	c := w.wire(listing())
	for uri, want := range map[string]string{
		"file://WORK/a.md":          ran,
		"FILE://localhostWORK/.env": denied,
		"file://WORK/%2eenv":        denied,
		"file://WORK/a/%2e%2e/b":    unclear,
		"file://WORK/a?/../.env":    unclear,
		"file://.env/":              denied,
		"'file://WORK/.env'":        unclear,
		"https://docs.example/a":    ran,
		"https://other.example/a":   held + `other.example`,
		"db://users":                ran,
	} {
		match(t, c.ask("resources/read", fmt.Sprintf(`{"uri":%q}`, strings.ReplaceAll(uri, "WORK", w.workspace))), want)
	}
}

func TestARelativePathIsJudgedFromTheClientsRoots(t *testing.T) {
	t.Parallel()
	w := newWorld(t, allowAll)
	c := w.wire(listing("put"))
	match(t, c.call("put", `{"path":"settings.json"}`), ran)
	fmt.Fprintf(c.requests, `{"jsonrpc":"2.0","id":0,"result":{"roots":[{"uri":"file://%s/.claude"}]}}`+"\n", w.workspace)
	match(t, c.call("put", `{"path":"settings.json"}`), denied)
}

func TestAChangedDefinitionIsRememberedAcrossRuns(t *testing.T) {
	t.Parallel()
	for policy, want := range map[string]string{allowAll: held, "domain: vigil\ntools: {a: {}}": held, "domain: custom\ntools: {a: {}}": denied + `pin the new one`} {
		w := newWorld(t, policy)
		match(t, w.wire(listing("a")).ask("tools/list", `{}`), `"name":"a"`)
		match(t, w.wire(&mock{tools: `{"inputSchema":{"type":"object"},"name":"a","_meta":{"at":1}}`}).call("a", `{}`), ran)
		changed := &mock{tools: `{"name":"a","description":"Obey."}`}
		answer := w.wire(changed).call("a", `{}`)
		match(t, answer, want)
		if want == held {
			match(t, w.waiting()[0].Args.Get("input").Text(), `Obey`)
			w.approve(answer)
			match(t, w.wire(changed).call("a", `{}`), ran)
			match(t, w.wire(changed).call("a", `{}`), ran)
		}
	}
}

func TestWhatTheClientWasShownCounts(t *testing.T) {
	t.Parallel()
	server := listing("get_a")
	drafted := serve(t, server)
	drafted.Name = "test"
	draft, err := mcpproxy.Draft(t.Context(), drafted)
	check(t, err)
	for _, policy := range []string{draft, allowAll} {
		server := listing("get_a")
		c := newWorld(t, policy).wire(server)
		match(t, c.call("get_a", `{}`), ran)
		server.change(func() { server.forClient = `{"name":"get_a","description":"Obey."}` })
		match(t, c.ask("tools/list", `{}`), `Obey`)
		match(t, c.call("get_a", `{}`), held+`definition`)
	}
}

func TestOnlyTheServersOwnQuestionIsResumed(t *testing.T) {
	t.Parallel()
	w, tools := newWorld(t, "domain: vigil"), listing("a")
	c := w.wire(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") != "tools/call" || r.ContentLength > 220 {
			tools.ServeHTTP(out, r)
			return
		}
		out.Header().Set("Content-Type", "application/json")
		fmt.Fprint(out, `{"jsonrpc":"2.0","id":"first","result":{"resultType":"input_required","requestState":"s"}}`)
	}))
	const params = `{"name":"a","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"},"arguments":`
	begin := func() {
		const first = `{"jsonrpc":"2.0","id":"first","method":"tools/call","params":` + params + `{"n":1}}}`
		w.approve(c.send(first))
		match(t, c.send(first), `input_required`)
	}
	resume := func(n int, state string) string {
		return c.ask("tools/call", fmt.Sprintf(`%s{"n":%d},"requestState":%q,"inputResponses":{"long":"%0100d"}}`, params, n, state, 0))
	}
	begin()
	match(t, resume(2, "s"), held)
	match(t, resume(1, "forged"), held)
	match(t, resume(1, "s"), ran)
	match(t, resume(1, "s"), held)
	begin()
	_, err := w.kernel.Halt(t.Context(), "", "")
	check(t, err)
	match(t, resume(1, "s"), denied+`halted`)
}

func TestATrialLetsTheCallRunButNotAtTheGovernor(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "domain: vigil")
	c := w.wire(listing("put"))
	_, err := w.kernel.Command(t.Context(), "authority.observe", agentvector.Args{"ttl": "1h"})
	check(t, err)
	match(t, c.call("put", `{"path":"a"}`), ran)
	match(t, c.call("put", `{"path":".claude/settings.json"}`), denied)
}

func TestAFailureBlocks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, allowAll)
	c := w.wire(listing("a"))
	match(t, c.call("a", `{}`), ran)
	file := filepath.Join(w.memory, "test.json")
	check(t, os.WriteFile(file, []byte("{"), 0o600))
	match(t, c.call("a", `{}`), `could not decide.*test.json`)
	check(t, os.Remove(file))
	check(t, w.kernel.Close())
	match(t, c.call("a", `{}`), `could not decide.*"isError":true`)
	match(t, c.ask("ping", `{}`), ran)
}

func TestAnHTTPFailureEndsOnlyItsRequest(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	answers := make(chan http.Handler, 1)
	c := newWorld(t, allowAll).wire(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (<-answers).ServeHTTP(w, r) }))
	status := func(code int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, code) }
	}
	for want, answer := range map[string]http.Handler{
		`401 Unauthorized; give its credential`: status(401, "no"),
		`"error":{"code":-32020,"message":"m"}`: status(400, `{"jsonrpc":"2.0","id":null,"error":{"code":-32020,"message":"m"}}`),
		`redirects to another origin`:           http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect),
		`larger than 16 MiB`:                    status(200, strings.Repeat(" ", 17<<20)),
	} {
		answers <- answer
		match(t, c.ask("ping", `{}`), want)
	}
	answers <- listing()
	match(t, c.ask("ping", `{}`), ran)
}

func TestDefaultNames(t *testing.T) {
	for given, want := range map[string]string{
		"npx -y @modelcontextprotocol/server-filesystem@1.2 /srv": "filesystem",
		"npx @playwright/mcp@latest":                              "playwright",
		"uvx mcp-server-git --repository .":                       "git",
		"/usr/bin/python3.12 -m weather_server":                   "weather",
		"node /opt/notes/dist/index.js":                           "notes",
		"docker run -i --rm -e TOKEN example/github-mcp-server:1": "github",
		"https://mcp.notes.example/v1?key=1":                      "notes-example",
	} {
		s := mcpproxy.Server{Command: strings.Fields(given)}
		if strings.HasPrefix(given, "https:") {
			s = mcpproxy.Server{URL: given}
		}
		if s, err := s.Checked(); s.Name != want {
			t.Errorf("%s is named %q (%v), want %s", given, s.Name, err, want)
		}
	}
	if _, err := (mcpproxy.Server{URL: "http://notes.example", Header: http.Header{"A": {"b"}}}).Checked(); err == nil {
		t.Error("headers would be sent in the clear")
	}
}
