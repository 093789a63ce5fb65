package service

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/cluster"
)

func TestDecide(t *testing.T) {
	s := serve(t)
	token := s.token("a")
	first := s.decide(token, spend("x", 600)).want(200, "decision", "allow", "seq", "3", "id", "x", "duplicate", "")
	s.decide(token, "\ufeff\r\n"+spend("x", 600)+"\r\n").want(200, "hash", first.at("hash"), "duplicate", "true")
	s.decide(token, spend("x", 1)).want(409, "code", "id_reused")
	s.decide(token, spend("y", 600)).want(200, "decision", "deny", "code", "resource.over_budget")
	s.decide(token, risky).want(200, "decision", "escalate", "approval", "5")
	for _, bad := range []string{
		"", "{", "[]", spend("z", -1), `{"kind":"a","kind":"b"}`, `{"Kind":"model.call"}`, spend("z", 1) + spend("w", 1),
		`{"kind":"model.call","args":{"tokens":1},"at":"2020-01-01T00:00:00Z"}`,
		`{"kind":"authority.halt","principal":{"name":"a","roles":["steward"]}}`,
		`{"kind":"policy.apply"}`, strings.Repeat(`{"args":`, 100_000),
	} {
		s.decide(token, bad).want(400, "code", "invalid")
	}
	if first.Header.Get("X-Request-ID") != "r-1" || s.events() != 5 {
		t.Errorf("the headers are %v, and there are %d Events", first.Header, s.events())
	}

	// The same bytes as av decide --json, which writes the Decision.
	d := must(s.steward.WithToken(token).Propose(t.Context(), agentvector.Proposal{ID: "x", Kind: "model.call", Args: agentvector.Args{"tokens": 600}}))(t)
	if want := string(marshal(d)) + "\n"; s.decide(token, spend("x", 600)).text != want {
		t.Errorf("the answer is not %s", want)
	}
}

func TestADryRunLeavesNothing(t *testing.T) {
	s := serve(t)
	token := s.token("a")
	for range 2 {
		s.call(token, "POST /v1/check", spend("x", 900)).want(200, "decision", "allow", "dry_run", "true", "seq", "", "hash", "")
	}
	if r := s.call(token, "POST /v1/check", risky).want(200, "decision", "escalate", "approval", ""); strings.Contains(r.text, "waiting") {
		t.Errorf("it speaks of an approval that nobody asked for: %s", r.text)
	}
	s.decide(token, spend("x", 800)).want(200, "seq", "3", "duplicate", "")
	s.call(token, "POST /v1/check", spend("x", 900)).want(200, "code", "resource.over_budget")
}

func TestABatchIsDecidedInOrder(t *testing.T) {
	s := serve(t)
	token := s.token("a")
	items := []string{spend("a", 600), `{"kind":7}`, spend("b", 600), spend("a", 600), `{"actor":"other","kind":"k"}`, "null", spend("c", 300)}
	batch := `{"proposals":[` + strings.Join(items, ",") + `]}`
	s.call(token, "POST /v1/batch", batch).want(200, "results.0.seq", "3", "results.1.code", "invalid", "results.2.decision", "deny",
		"results.3.duplicate", "true", "results.4.code", "forbidden", "results.5.code", "invalid", "results.6.decision", "allow", "results.6.seq", "5")
	s.call(token, "POST /v1/batch", batch).want(200, "results.0.duplicate", "true", "results.6.duplicate", "true")

	many := strings.Repeat(`{"kind":"file.read","args":{"path":"a"}},`, maxBatch)
	s.call(token, "POST /v1/batch", `{"proposals":[`+many[:len(many)-1]+`]}`).want(200, "results.0.seq", "6", "results.999.seq", "1005")
	s.call(token, "POST /v1/batch", `{"proposals":[`+many+`{}]}`).want(413)
	s.call(token, "POST /v1/batch", `{"proposals":[]}`).want(200)
	s.call(token, "POST /v1/batch", spend("x", 1)).want(400)
}

func TestAReceiptIsChargedOnce(t *testing.T) {
	s := serve(t)
	token, auditor := s.token("a"), s.token("eye", "auditor")
	// One that is early, or another's, does not use up the id.
	s.call(token, "POST /v1/receipts", `{"permit":5,"used":{"tokens":1}}`).want(200, "code", "resource.unknown_permit")
	s.decide(token, spend("x", 100)).want(200, "seq", "5")
	s.call(s.token("b"), "POST /v1/receipts", `{"permit":5}`).want(200, "code", "resource.foreign_permit")
	for _, duplicate := range []string{"", "true"} {
		s.call(token, "POST /v1/receipts", `{"permit":5,"outcome":"ok","used":{"tokens":250}}`).want(200, "decision", "allow", "duplicate", duplicate)
	}
	s.call(auditor, "GET /v1/status", "").want(200, "budgets.0.spent", "250")
	s.call(auditor, "GET /v1/state?prefix=resource/account/", "").want(200, "entries.0.value.peak", "250", "events", "8")
	s.call(auditor, "GET /v1/state", "").want(400)
}

func TestApprovals(t *testing.T) {
	s := serve(t)
	agent, other, steward := s.token("a"), s.token("b"), s.token("dana", "steward")
	id := s.decide(agent, risky).at("approval")
	path := "/v1/approvals/" + id
	s.call(steward, "GET /v1/approvals", "").want(200, "approvals.0.id", id, "approvals.0.actor", "a")
	s.call(agent, "GET "+path+"?wait=30ms", "").want(200, "stage", "waiting")
	s.call(other, "GET "+path+"?wait=50s", "").want(200, "stage", "closed")
	s.call(agent, "GET "+path+"?wait=soon", "").want(400)
	s.call(agent, "POST "+path+"/approve", "").want(200, "decision", "deny", "code", "kernel.needs_role")
	s.call(steward, "POST "+path+"/approve", `{"approval":"1"}`).want(400)

	waited := make(chan reply)
	go func() { waited <- s.call(agent, "GET "+path+"?wait=50s", "") }()
	time.Sleep(50 * time.Millisecond)
	s.call(steward, "POST "+path+"/approve", `{"note":"fine"}`).want(200, "decision", "allow")
	(<-waited).want(200, "stage", "approved", "by", "dana")
	s.decide(agent, risky).want(200, "code", "authority.approved")
	s.call(agent, "GET "+path, "").want(200, "stage", "closed")

	path = "/v1/approvals/" + s.decide(agent, risky).want(200, "decision", "escalate").at("approval")
	s.call(steward, "POST "+path+"/reject", "").want(200, "decision", "allow")
	s.call(agent, "GET "+path+"?wait=50s", "").want(200, "stage", "rejected")
	s.call(steward, "GET /v1/approvals", "").want(200, "approvals.0", "")
}

func TestEveryRouteChecksItsToken(t *testing.T) {
	var ahead atomic.Int64
	c := Config{}
	c.Ledger.Clock = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	s := newStore(t).start(c)
	agent, auditor, revoked := s.token("a"), s.token("eye", "auditor"), s.token("gone", "steward")
	expired := must(s.steward.CreateToken(t.Context(), "brief", time.Hour, "steward"))(t)
	s.decide(expired, spend("", 1)).want(200)
	for _, token := range must(s.steward.Tokens(t.Context()))(t) {
		if token.Name == "gone" {
			must(s.steward.RevokeToken(t.Context(), token.ID))(t)
		}
	}
	ahead.Store(int64(2 * time.Hour))
	before := s.events()
	status := func(s *site, token, request string) int {
		resp := s.open(token, request, "{}")
		defer resp.Body.Close()
		return resp.StatusCode
	}
	for _, way := range []*site{s, s.onSocket()} {
		for _, rt := range append(dialled(nil), public...) {
			request := strings.Replace(rt.pattern, "{id}", "1", 1)
			for _, token := range []string{"", "guess", "avk_" + strings.Repeat("0", 48), revoked, expired} {
				if got := status(way, token, request); (got == 401) != (rt.access != anyone) {
					t.Errorf("%s with the token %.8q: %d", request, token, got)
				}
			}
			if rt.access >= reader && (status(way, agent, request) != 403 || status(way, auditor, request) == 403) {
				t.Errorf("%s is not for readers alone", request)
			}
		}
	}
	// The socket's own calls need no token, so they must not be on the port.
	for _, path := range []string{"/ledger/submit", "/ledger/summary", "/dial/ledger/summary", stopPath, "/cluster/remove"} {
		if got := status(s, auditor, "POST "+path); got != 404 {
			t.Errorf("%s on the port: %d", path, got)
		}
	}
	if s.events() != before {
		t.Error("a request without a token was recorded")
	}
}

func TestTheTokenDecidesTheActor(t *testing.T) {
	s := serve(t)
	const asB = `{"actor":"b","kind":"model.call","args":{"tokens":1}}`
	for _, roles := range [][]string{nil, {"steward"}} {
		s.decide(s.token("a", roles...), asB).want(403, "code", "forbidden")
	}
	s.decide(s.token("eye", "auditor"), spend("", 1)).want(403)
	s.decide(s.token("b"), asB).want(200, "decision", "allow")

	if _, err := s.steward.CreateToken(t.Context(), "door", 0, "gateway", "steward"); err == nil {
		t.Error("a gateway became a Steward")
	}
	gateway := s.token("door", "gateway", "auditor")
	seq := s.decide(gateway, asB).want(200, "decision", "allow").at("seq")
	s.decide(gateway, `{"actor":"b","kind":"authority.halt"}`).want(200, "code", "kernel.needs_role")
	s.decide(gateway, `{"actor":"steward","kind":"authority.halt"}`).want(200, "code", "kernel.needs_role")
	s.call(gateway, fmt.Sprint("GET /v1/events?after=", s.events()-3), "").want(200, "seq", seq, "actor", "b", "principal.name", "door", "principal.roles", "[auditor gateway]")
}

func TestAStewardErasesFromAfar(t *testing.T) {
	s := serve(t)
	agent, auditor := s.token("a"), s.token("eye", "auditor")
	seq := s.decide(agent, spend("", 1)).want(200).at("seq")
	for _, token := range []string{agent, auditor} {
		if _, err := s.dial(token).Erase(t.Context(), agentvector.Erasure{Actor: "a"}); !errors.Is(err, agentvector.ErrForbidden) {
			t.Errorf("one who is no Steward got %v", err)
		}
	}
	done := must(s.dial(s.token("boss", "steward")).Erase(t.Context(), agentvector.Erasure{Actor: "a"}))(t)
	if done.Events != 1 || done.Unpurged != nil {
		t.Fatalf("got %+v", done)
	}
	s.call(auditor, "GET /v1/events?after=3", "").want(200, "seq", seq, "actor", "", "erased_by", fmt.Sprint(done.Orders[0]))
}

func TestWhoseDiskJudgesAPath(t *testing.T) {
	s := serve(t)
	token, auditor := s.token("a"), s.token("eye", "auditor")
	check(t, os.Symlink("/etc", filepath.Join(s.workspace, "conf")))
	const write = `{"kind":"file.write","args":{"path":"conf/hosts"}}`
	last := func() reply { return s.call(auditor, fmt.Sprint("GET /v1/events?after=", s.events()-1), "") }

	s.decide(token, write).want(200, "decision", "allow")
	last().want(200, "found.resolved", "lexical", "found.paths.0.path", s.workspace+"/conf/hosts")
	s.onSocket().decide(token, write).want(200, "decision", "deny")
	last().want(200, "found.resolved", "")
	if d := must(s.dial(token).Propose(t.Context(), agentvector.Proposal{Kind: "file.write", Args: agentvector.Args{"path": "conf/hosts"}}))(t); d.Allowed() {
		t.Error("Dial did not follow a link on its own disk")
	}
	last().want(200, "found.resolved", "caller")
}

func TestTheStreamResumesFollowsAndEnds(t *testing.T) {
	s := serve(t)
	agent, auditor := s.token("a"), s.token("eye", "auditor")
	if r := s.call(auditor, "GET /v1/events", "").want(200, "kind", "kernel.init"); strings.Count(r.text, "\n") != 3 || strings.Contains(r.text, "avk_") {
		t.Errorf("the log is %s", r.text)
	}
	s.call(auditor, "GET /v1/events?after=4", "").want(400)
	s.call(auditor, "GET /v1/events?after=-1", "").want(400)

	type line struct {
		Seq  int
		Code string
	}
	follow := func(token string, after int) func() line {
		resp := s.open(token, fmt.Sprint("GET /v1/events?follow=true&after=", after), "")
		t.Cleanup(func() { resp.Body.Close() })
		lines := bufio.NewScanner(resp.Body)
		return func() (l line) {
			if lines.Scan() {
				check(t, json.Unmarshal(lines.Bytes(), &l))
			}
			return l
		}
	}
	next := follow(auditor, 2)
	s.decide(agent, spend("", 1))
	if a, b := next(), next(); a.Seq != 3 || b.Seq != 4 {
		t.Errorf("the stream has %v and %v", a, b)
	}
	must(s.steward.RevokeToken(t.Context(), must(s.steward.Tokens(t.Context()))(t)[1].ID))(t)
	if a, b := next(), next(); a.Code != "unauthenticated" || b != (line{}) {
		t.Errorf("after its token was revoked, the stream has %v and %v", a, b)
	}

	next = follow(s.token("eye", "auditor"), 6)
	check(t, s.stop())
	if l := next(); l.Code != "unavailable" {
		t.Errorf("when the service stops, the stream has %v", l)
	}
}

func TestAuthZEN(t *testing.T) {
	s := serve(t)
	gateway, one, many := s.token("door", "gateway"), "POST "+evaluationPath, "POST "+evaluationsPath
	const subject = `"subject":{"type":"agent","id":"a"}`
	ask := func(action, resource string) reply {
		t.Helper()
		return s.call(gateway, one, `{`+subject+`,"action":`+action+`,"resource":`+resource+`,"context":{"id":"x"},"new":1}`)
	}
	const read = `{"name":"file.read"}`
	ask(read, `{"type":"file","id":"notes.md"}`).want(200, "decision", "true", "context.seq", "3")
	ask(read, `{"type":"path","id":".env"}`).want(200, "decision", "false", "context.code", "boundary.protected_path")
	ask(read, `{"type":"file","id":"7","properties":{"path":".env"}}`).want(200, "decision", "false")
	ask(read, `{"type":"path","id":".env","properties":{"path":"notes.md"}}`).want(200, "decision", "false", "context.error.status", "400")
	ask(read, `{"type":"file","id":"a","properties":{"mode":"r"}}`).want(200, "decision", "false", "context.error.code", "invalid")
	ask(`{"name":"net.fetch"}`, `{"type":"url","id":"https://unlisted.test"}`).want(200, "decision", "false", "context.decision", "escalate", "context.approval", "6")
	ask(`{"name":"model.call","properties":{"tokens":5}}`, `{"type":"model","id":"m-1"}`).want(200, "decision", "true")
	ask(`{"name":"fly"}`, `{"type":"drone","id":"1"}`).want(200, "context.code", "kernel.unknown_kind")
	ask(read, `{"type":"file"}`).want(400)
	ask(`{"name":7}`, `{"type":"file","id":"a"}`).want(400)
	const whole = `{` + subject + `,"action":` + read + `,"resource":{"type":"file","id":"a"}}`
	s.call(s.token("b"), one, whole).want(403)
	s.call("", one, whole).want(401)
	s.call(gateway, many, whole).want(200, "decision", "true")

	for semantic, want := range map[string]string{"execute_all": "true false true", "deny_on_first_deny": "true false ", "permit_on_first_permit": "true  "} {
		before := s.events()
		r := s.call(gateway, many, `{`+subject+`,"action":`+read+`,"resource":{"type":"file","id":"a"},"options":{"evaluations_semantic":"`+semantic+
			`"},"evaluations":[{},{"resource":{"type":"file","id":".env"}},{"action":{"name":"file.write"}}]}`).want(200)
		got := r.at("evaluations.0.decision") + " " + r.at("evaluations.1.decision") + " " + r.at("evaluations.2.decision")
		if got != want || int(s.events()-before) != len(strings.Fields(want)) {
			t.Errorf("%s gives %q, and records %d", semantic, got, s.events()-before)
		}
	}
	s.call(gateway, many, `{`+subject+`,"evaluations":[{}]}`).want(200, "evaluations.0.decision", "false", "evaluations.0.context.error.status", "400")
	s.call(gateway, many, `{"options":{"evaluations_semantic":"any"}}`).want(400)
	s.call(gateway, many, `{"subject":{"id":"`+strings.Repeat("x", 20_000)+`"},"evaluations":[`+strings.Repeat("{},", 999)+`{}]}`).want(413)
	s.call("", "GET /.well-known/authzen-configuration", "").want(200, "access_evaluation_endpoint", s.url+evaluationPath)
}

func TestHealthMetricsAndLogs(t *testing.T) {
	var logs bytes.Buffer
	s := newStore(t).start(Config{Options: cluster.Options{Log: slog.New(slog.NewJSONHandler(&logs, nil))}})
	token, wrong := s.token("secret-agent"), "avk_"+strings.Repeat("5", 48)
	s.decide(token, spend("x", 1))
	s.decide(token, spend("x", 1))
	s.decide(token, risky)
	s.decide(wrong, risky)
	s.call("", "GET /healthz", "").want(200, "ok", "true")
	s.call("", "GET /readyz", "").want(200, "ok", "true")
	s.call("", "GET /openapi.yaml", "").want(200)
	s.call(s.token("eye", "auditor"), "GET /v1/cluster", "").want(404)
	metrics := s.call("", "GET /metrics", "").want(200).text
	for _, want := range []string{
		`av_decisions_total{decision="allow"} 3`, `av_decisions_total{decision="escalate"} 1`, "av_events 5",
		`av_requests_total{code="unauthenticated",route="POST /v1/decide"} 1`, `av_request_duration_seconds_count{route="POST /v1/decide"} 4`,
	} {
		if !strings.Contains(metrics, want+"\n") || strings.Contains(metrics, "secret-agent") {
			t.Errorf("the metrics lack %s, or name an actor", want)
		}
	}
	check(t, s.stop())
	if text := logs.String(); strings.Contains(text, "avk_") || !strings.Contains(text, `"code":"unauthenticated"`) || !strings.Contains(text, `"msg":"stopping"`) {
		t.Errorf("the logs are %s", text)
	}
}

func TestOneServiceHoldsAStoreUntilItIsStopped(t *testing.T) {
	s := serve(t)
	if err := Run(t.Context(), Config{Store: s.store, Options: options()}); err == nil || !strings.Contains(err.Error(), "already") {
		t.Errorf("a second service: %v", err)
	}
	check(t, Stop(t.Context(), s.store))
	if resp, err := http.Get(s.url + "/healthz"); err == nil {
		resp.Body.Close()
		t.Error("it still answers")
	}
	// A program that was using it takes the store over, and is no service.
	s.token("a")
	if err := Stop(t.Context(), s.store); !errors.Is(err, ErrNotRunning) {
		t.Errorf("stopping an embedder: %v", err)
	}
}
