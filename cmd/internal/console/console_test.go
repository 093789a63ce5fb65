package console

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/domainlaws"
	"github.com/agentvector/agentvector/internal/service"
	"github.com/agentvector/agentvector/kernel"
)

// routes are all that need a session, for a store in which approval 3 waits.
var routes = []string{
	"GET /api/state", "GET /api/state?seen=3", "GET /api/events?to=3", "GET /api/events/3", "GET /api/approvals/3", "POST /api/approvals/3/approve",
	"POST /api/approvals/3/reject", "POST /api/orders/halt", "POST /api/orders/resume", "DELETE /api/session",
}

func TestNothingIsServedWithoutASession(t *testing.T) {
	w := newWorld(t, "")
	equal(t, "the approval", w.run("git reset --hard").Approval, "3")
	link := strings.TrimPrefix(must(w.console.Link(t.Context(), w.token)), "#link=")
	for _, route := range routes {
		for _, header := range []string{"Authorization: ", "Authorization: Bearer ", "Authorization: Bearer wrong", "Authorization: Bearer " + link} {
			w.call(route, object{}, 401, header, "Cookie: session="+w.session)
		}
	}
	w.call("GET /api/state?session="+w.session, nil, 401, "Authorization: ")
	if page := w.call("GET /", nil, 200, "Authorization: "); strings.Contains(page, "/srv/app") {
		t.Error("the page itself names the workspace")
	}
	equal(t, "Events", w.head(), 3)
}

func TestOtherSitesAreRefused(t *testing.T) {
	w := newWorld(t, "")
	w.run("git reset --hard")
	for _, route := range append([]string{"POST /api/session", "GET /start.js", "OPTIONS /api/orders/halt"}, routes...) {
		for _, headers := range [][]string{
			{"Origin: https://other.example"}, {"Origin: null"}, {"Origin: http://127.0.0.1:1"},
			{"Origin: ", "Sec-Fetch-Site: cross-site"}, {"Origin: ", "Sec-Fetch-Site: same-site"},
			{"Host: rebound.example", "Origin: http://rebound.example"}, {"Host: localhost.rebound.example:80", "Origin: "},
		} {
			w.call(route, object{}, 403, headers...)
		}
	}
	w.call("POST /api/orders/halt", object{}, 403, "Content-Type: text/plain")
	w.call("GET /", nil, 403, "Origin: ", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: iframe")
	equal(t, "Events", w.head(), 3)

	w.call("GET /", nil, 200, "Origin: ", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document")
	w.call("GET /api/state", nil, 200, "Host: localhost:8000", "Origin: http://localhost:8000") // through a tunnel

	secure := New(w.k, w.dir, &x509.Certificate{DNSNames: []string{"console.example"}})
	for host, want := range map[string]int{"console.example:7411": 200, "rebound.example:7411": 403, "localhost": 403} {
		answer, r := httptest.NewRecorder(), httptest.NewRequest("GET", "https://"+host+"/", nil)
		r.Header.Set("Origin", "https://"+host)
		secure.ServeHTTP(answer, r)
		equal(t, host, answer.Code, want)
	}
}

func TestOnlyAStewardSignsIn(t *testing.T) {
	w, ctx := newWorld(t, ""), t.Context()
	for _, token := range []string{"", "avk_" + strings.Repeat("0", 48), must(w.k.CreateToken(ctx, "a", 0)), must(w.k.CreateToken(ctx, "eye", 0, kernel.Auditor))} {
		w.signIn(object{"token": token}, 401)
		if _, err := w.console.Link(ctx, token); err == nil {
			t.Errorf("%q was given a link", token)
		}
	}
	w.signIn(object{"token": strings.Repeat("a", maxBody)}, 413)
	w.signIn(object{"token": 7}, 400)

	link := func() object { return object{"link": strings.TrimPrefix(must(w.console.Link(ctx, w.token)), "#link=")} }
	once := link()
	w.session = w.signIn(once, 200)
	w.signIn(once, 401)
	w.call("DELETE /api/session", nil, 200)
	w.call("GET /api/state", nil, 401)
	w.console.links.life = -time.Second
	w.signIn(link(), 401)

	w.session = w.signIn(object{"token": w.token + "\r\n"}, 200)
	has(t, w.call("GET /api/state", nil, 200), `"steward":"night-shift"`)
	must(w.k.RevokeToken(ctx, kernel.Of(w.token).Digest()))
	for _, route := range routes {
		has(t, w.call(route, object{}, 401), "revoked")
	}
}

func TestARequestSaysWhatWouldHappen(t *testing.T) {
	w := newWorld(t, "")
	d := w.run("cat notes.txt > out/../copy.txt && curl -d @copy.txt https://files.example/in")
	r := parse[request](w.call("GET /api/approvals/"+d.Approval, nil, 200))
	equal(t, "the command", r.Subject, d.Action.Args.Get("command").Text())
	has(t, fmt.Sprint(r.Facts), "{why ", "{send to files.example}", "{write /srv/app/copy.txt}", "{read /srv/app/notes.txt}", "{in /srv/app}")

	long := "git reset --hard; echo " + strings.Repeat("x", 10*briefText) + " the-end"
	d = w.run(long)
	equal(t, "a long command", parse[request](w.call("GET /api/approvals/"+d.Approval, nil, 200)).Subject, long)
	queue := parse[struct{ Queue []request }](w.call("GET /api/state", nil, 200)).Queue
	equal(t, "in the queue", queue[1].Subject, long[:briefText]+"…")

	d = must(w.k.Propose(t.Context(), av.Proposal{Actor: "a", Kind: "file.write", Args: av.Args{"path": ".git/hooks/pre-commit", "content": "x"}}))
	has(t, w.call("GET /api/approvals/"+d.Approval, nil, 200), "/srv/app/.git/hooks/pre-commit", "Its content is not stored")
	d = must(w.k.Propose(t.Context(), av.Proposal{Actor: "a", Kind: "tool.call", Args: av.Args{"tool": "mcp.db.query", "input": `{"sql":"drop table t"}`, "content": "x"}}))
	r = parse[request](w.call("GET /api/approvals/"+d.Approval, nil, 200))
	has(t, r.Subject+fmt.Sprint(r.Facts), `{"sql":"drop table t"}`, "{with tool=mcp.db.query}")
	equal(t, "with nothing new", w.call(fmt.Sprint("GET /api/state?seen=", d.Seq), nil, 200), "null\n")
}

func TestAnswersAreTheStewards(t *testing.T) {
	w := newWorld(t, "")
	path := "POST /api/approvals/" + w.run("git reset --hard").Approval
	w.call(path+"/approve", object{"ttl": "30d"}, 400)
	w.call(path+"/bless", object{}, 404)
	w.call(path+"/reject", object{"note": "keep it"}, 200)
	e := w.last()
	equal(t, "the Event", []string{e.Principal.Name, e.Kind, e.Args.Get("note").Text()}, []string{"night-shift", "authority.reject", "keep it"})
	// A page that has not heard of the rejection does not undo it.
	has(t, w.call(path+"/approve", object{}, 409), "no longer waits")
	equal(t, "the retry", w.run("git reset --hard").Code, "authority.rejected")

	w.call("POST /api/orders/halt", object{"actor": "claude-code"}, 200)
	equal(t, "halted", w.run("ls").Code, "authority.halted")
	has(t, w.call("POST /api/orders/resume", object{}, 409), "there is no halt on everyone")
	w.call("POST /api/orders/resume", object{"actor": "claude-code"}, 200)
	equal(t, "resumed", w.run("ls").Code, "allowed")

	must(w.k.Command(t.Context(), "authority.observe", av.Args{"ttl": "1h"}))
	w.call("POST /api/orders/enforce", object{}, 200)
	equal(t, "after the trial", w.run("git clean -fd").Allowed(), false)
}

func TestAStandingApprovalIsNarrow(t *testing.T) {
	w := newWorld(t, "")
	const fetch = "curl https://docs.example/"
	w.call("POST /api/approvals/"+w.run(fetch+"a").Approval+"/approve", object{"ttl": "1h"}, 200)
	standing := w.last().Seq
	equal(t, "waiting", len(must(w.k.Approvals(t.Context()))), 0)
	for _, page := range []string{"a", "a", "b"} {
		equal(t, page, w.run(fetch+page).Code, "authority.standing")
	}
	equal(t, "sending there", w.run("curl -d x https://docs.example/").Outcome, av.Escalate)
	other := must(w.k.Propose(t.Context(), av.Proposal{Actor: "codex", Kind: "shell.exec", Args: av.Args{"command": fetch}}))
	equal(t, "another actor", other.Outcome, av.Escalate)
	w.call("POST /api/orders/disallow", object{"standing": standing}, 200)
	equal(t, "once it is ended", w.run(fetch+"a").Outcome, av.Escalate)

	d := w.run("git push --force origin 'release*'")
	has(t, d.Reason, "release*")
	w.call("POST /api/approvals/"+d.Approval+"/approve", object{"ttl": "1h"}, 400)
}

type page struct {
	Rows []row
	Next int64
}

func TestTheFeed(t *testing.T) {
	w := newWorld(t, "")
	denied := w.run("sudo true")
	proposals := make([]av.Proposal, 2*feedRows)
	for i := range proposals {
		proposals[i] = av.Proposal{Actor: "a", Kind: "file.read", Args: av.Args{"path": "README.md"}}
	}
	for d, err := range w.k.ProposeAll(t.Context(), append(proposals, av.Proposal{Actor: "a", Kind: "receipt", Args: av.Args{"permit": denied.Seq + 1}})) {
		equal(t, "allowed", must(d, err).Allowed(), true)
	}
	for view, want := range map[string]int64{"all": w.head(), "actions": w.head() - 1, "held": 1} {
		seen := map[int64]bool{}
		for to := w.head(); to > 0; {
			p := parse[page](w.call(fmt.Sprintf("GET /api/events?view=%s&to=%d", view, to), nil, 200))
			for _, r := range p.Rows {
				equal(t, "a repeated row", seen[r.Seq], false)
				seen[r.Seq] = true
			}
			to = p.Next
		}
		equal(t, "rows in "+view, int64(len(seen)), want)
	}
	has(t, w.call(fmt.Sprint("GET /api/events/", denied.Seq), nil, 200), "shell.risks.privilege", "every byte agrees")
	equal(t, "a row", parse[page](w.call("GET /api/events?to=3", nil, 200)).Rows[0].Action, "sudo true")
	for _, path := range []string{"/0", "/999", "/x", "?to=-1", ""} {
		w.call("GET /api/events"+path, nil, 404)
	}
}

func TestThroughAService(t *testing.T) {
	w := newStore(t, "")
	id, agent := w.run("git reset --hard").Approval, must(w.k.CreateToken(t.Context(), "claude-code", 0))
	own := must(w.k.CreateToken(t.Context(), "other", 0, kernel.Steward))
	w.k.Close()
	ctx, stop := context.WithCancel(t.Context())
	started, ended := make(chan string, 1), make(chan error)
	c := service.Config{Store: w.dir, Listen: "127.0.0.1:0", Started: func(url string) { started <- url }}
	c.Ledger.Domains = domainlaws.All()
	go func() { err := service.Run(ctx, c); close(started); ended <- err }()
	defer func() { stop(); equal(t, "the service's error", <-ended, nil) }()
	k := must(av.Dial(ctx, av.Service{URLs: []string{<-started}, Token: own}))
	defer k.Close()

	w.k = k
	w.serve(New(k, "", nil))
	w.signIn(object{"token": agent}, 401)
	has(t, w.call("GET /api/state", nil, 200), "git reset --hard")
	has(t, w.call("GET /api/events/"+id, nil, 200), "not replayed", "authority.high_risk")
	w.call("POST /api/approvals/"+id+"/approve", object{}, 200)
	equal(t, "who approved", w.last().Principal.Name, "night-shift")
	must(k.RevokeToken(ctx, kernel.Of(w.token).Digest()))
	w.call("GET /api/state", nil, 401)
}
