package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	av "github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/internal/cluster"
	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

func call100(id string) av.Proposal {
	return av.Proposal{ID: id, Kind: "model.call", Args: av.Args{"tokens": 100}}
}

func TestDialHasTheWholeAPI(t *testing.T) {
	s, ctx := serve(t), t.Context()
	agent, steward := s.dial(s.token("a")), s.dial(s.token("dana", "steward"))

	must(agent.Do(ctx, av.Proposal{Kind: "file.write", Args: av.Args{"path": "notes.md"}}, func(_ context.Context, p *av.Permit) error {
		f, err := p.Path.Create()
		if err == nil {
			err = f.Close()
		}
		return err
	}))(t)
	must(os.Stat(filepath.Join(s.workspace, "notes.md")))(t)

	ran := 0
	must(agent.Do(ctx, av.Proposal{Kind: "net.fetch", Args: av.Args{"url": "https://unlisted.test"}},
		func(_ context.Context, p *av.Permit) error { ran++; p.Used("tokens", 40); return nil },
		av.WaitForApproval(func(av.Decision) {
			must(steward.Approve(ctx, must(steward.Approvals(ctx))(t)[0].ID, ""))(t)
		})))(t)
	if spent := must(steward.Status(ctx))(t).Budgets[0].Spent; ran != 1 || spent != 40 {
		t.Errorf("the effect ran %d times, and %d was spent", ran, spent)
	}

	// A policy from another machine still protects the store, and reaches a caller that has the old one.
	must(steward.ApplyPolicy(ctx, av.Policy{YAML: strings.Replace(testPolicy, "1000", "100", 1)}))(t)
	if d := must(agent.Propose(ctx, call100("")))(t); d.Code != "resource.over_budget" {
		t.Errorf("under the new policy: %s", d.Code)
	}
	if d := must(agent.Check(ctx, av.Proposal{Kind: "file.write", Args: av.Args{"path": s.store + "/db/x"}}))(t); d.Code != "boundary.protected_path" || !d.DryRun {
		t.Errorf("writing to the store: %s", d.Code)
	}
	made := must(steward.CreateToken(ctx, "eye", 0, "auditor"))(t)
	if tokens := must(agent.WithToken(made).Tokens(ctx))(t); len(tokens) != 4 {
		t.Errorf("an auditor sees %v", tokens)
	}
	check(t, agent.Close())
	if _, err := agent.Propose(ctx, call100("")); !errors.Is(err, av.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestDialGivesAnAgentNoMoreThanItsToken(t *testing.T) {
	s, ctx := serve(t), t.Context()
	token := s.token("a")
	agent, victim := s.dial(token), s.dial(s.token("b"))
	_, err1 := agent.Status(ctx)
	_, err2 := agent.Approvals(ctx)
	_, err3 := agent.Tokens(ctx)
	_, err4 := agent.State(ctx, "")
	_, err5 := agent.Propose(ctx, av.Proposal{Actor: "b", Kind: "k"})
	for i, err := range []error{err1, err2, err3, err4, err5} {
		if !errors.Is(err, av.ErrForbidden) {
			t.Errorf("call %d: %v", i+1, err)
		}
	}
	if _, err := agent.CreateToken(ctx, "me", 0, "steward"); err == nil || !strings.Contains(err.Error(), "needs the role steward") {
		t.Errorf("making a token: %v", err)
	}
	asked := must(victim.Propose(ctx, av.Proposal{Kind: "net.fetch", Args: av.Args{"url": "https://unlisted.test"}}))(t)
	if seen := must(agent.State(ctx, "authority/approval/"+asked.Approval))(t); seen != nil {
		t.Errorf("it sees another's approval: %v", seen)
	}
	if _, err := av.Dial(ctx, av.Service{URLs: []string{s.url}, Token: "guess"}); !errors.Is(err, av.ErrUnauthenticated) {
		t.Errorf("a wrong token: %v", err)
	}

	// A client of one's own making can lie about its findings, and about nothing else.
	raw := must(api.NewRemote([]string{s.url}, token, nil))(t)
	defer raw.Close()
	permit := must(agent.Propose(ctx, call100("")))(t).Seq
	answers := must(raw.Submit(ctx, []ledger.Request{
		{Action: kernel.Action{ID: "1", Actor: "b", Kind: "k"}},
		{Action: kernel.Action{ID: "2", Actor: "a", Kind: "authority.halt", Principal: kernel.Principal{Name: "a", Roles: []string{"steward"}}}},
		{Action: kernel.Action{ID: "3", Actor: "a", Kind: "k", Time: 5}},
		{Action: kernel.Action{ID: "4", Actor: "a", Kind: "receipt", Args: kernel.Map("permit", permit), Found: kernel.Map("permit", kernel.Map("actor", "forged"))}},
		{Action: kernel.Action{ID: "5", Actor: "a", Kind: "k", Found: kernel.Map("hosts", []string{}, "resolved", "lexical")}},
	}))(t)
	for i, want := range []error{ledger.ErrForbidden, ledger.ErrInvalid, ledger.ErrInvalid, nil, nil} {
		if !errors.Is(answers[i].Refused, want) {
			t.Fatalf("request %d: %v", i+1, answers[i].Refused)
		}
	}
	if a, b := answers[3].Event.Action.Found, answers[4].Event.Action.Found; a.Get("permit").Get("actor").Text() != "a" || b.Get("resolved").Text() != "caller" {
		t.Errorf("the findings are %s and %s", a, b)
	}
	if _, err := raw.Submit(ctx, make([]ledger.Request, api.MaxRequests+1)); !errors.Is(err, api.ErrTooLarge) {
		t.Errorf("too many at once: %v", err)
	}
	if counted := `av_requests_total{code="too_large",route="POST /dial/ledger/submit"} 1`; !strings.Contains(s.call("", "GET /metrics", "").text, counted) {
		t.Errorf("the metrics lack %s", counted)
	}
	for _, wrong := range []string{s.url + "/v1/decide", strings.Replace(s.url, "http", "https", 1)} {
		if _, err := av.Dial(ctx, av.Service{URLs: []string{wrong}, Token: token}); !errors.Is(err, api.ErrStranger) {
			t.Errorf("dialling %s: %v", wrong, err)
		}
	}
}

// lossy passes calls on to a service, and loses the answers to so many proposals.
func lossy(t *testing.T, s *site, lose *atomic.Int64) string {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(s.url))(t))
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(r *http.Response) error {
		if strings.HasSuffix(r.Request.URL.Path, api.SubmitPath) && lose.Add(-1) >= 0 {
			return io.ErrUnexpectedEOF
		}
		return nil
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}

func TestDialRetriesWithoutDecidingTwice(t *testing.T) {
	t.Parallel()
	s, ctx := serve(t), t.Context()
	var lose atomic.Int64
	dead := httptest.NewServer(nil)
	dead.Close()
	k := must(av.Dial(ctx, av.Service{URLs: []string{dead.URL, lossy(t, s, &lose)}, Token: s.token("a")}))(t)
	defer k.Close()

	// Nobody had the lost answers, so the effect may run.
	for i, id := range []string{"", "own"} {
		lose.Store(2)
		if d := must(k.Propose(ctx, call100(id)))(t); !d.Allowed() || d.Duplicate || d.Seq != int64(3+i) {
			t.Errorf("after two lost answers: %+v", d)
		}
	}
	if d := must(k.Propose(ctx, call100("own")))(t); !d.Duplicate {
		t.Error("a second call with the id is no duplicate")
	}

	// That the last try could not connect must not pass for "nothing was recorded".
	lose.Store(1 << 30)
	d, err := k.Propose(ctx, call100(""))
	if !errors.Is(err, av.ErrUnknown) || errors.Is(err, av.ErrUnavailable) || !strings.Contains(err.Error(), d.ID) {
		t.Errorf("with every answer lost: %v", err)
	}
	lose.Store(0)
	if d := must(k.Propose(ctx, call100(d.ID)))(t); !d.Duplicate || s.events() != 5 {
		t.Errorf("the retry got %+v", d)
	}
}

func freeAddress(t *testing.T) string {
	l := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer l.Close()
	return l.Addr().String()
}

func TestAClusterAnswersAtAnyNodeAndOnlyWithAQuorum(t *testing.T) {
	t.Parallel()
	ctx, first := t.Context(), newStore(t)
	via := must(cluster.Init(first.store, freeAddress(t), options()))(t).Address
	sites, key := []*site{first.start(Config{})}, must(os.ReadFile(filepath.Join(first.store, cluster.KeyFile)))(t)
	token, auditor := first.token("a"), first.token("eye", "auditor")
	for range 2 {
		s := &site{t: t, store: filepath.Join(t.TempDir(), "store")}
		must(cluster.Join(ctx, s.store, freeAddress(t), via, key, options()))(t)
		sites = append(sites, s.start(Config{}))
	}
	for deadline := time.Now().Add(time.Minute); strings.Count(first.call(auditor, "GET /v1/cluster", "").text, `"voter":true`) < 3; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the new nodes got no vote")
		}
	}
	k := must(av.Dial(ctx, av.Service{URLs: []string{sites[0].url, sites[1].url, sites[2].url}, Token: token}))(t)
	defer k.Close()

	// What one node has answered, the next shows at once: a decision, a new token and its end.
	for i := range 6 {
		here, next := sites[i%3], sites[(i+1)%3]
		name := fmt.Sprint("t", i)
		fresh := here.token(name)
		next.decide(fresh, spend("", 10)).want(200, "decision", "allow")
		here.call(auditor, "GET /v1/status", "").want(200, "budgets.0.spent", fmt.Sprint(10*(i+1)))
		must(here.steward.RevokeToken(ctx, kernel.Of(fresh).Digest()))(t)
		next.decide(fresh, spend("", 10)).want(401)
	}

	check(t, sites[0].stop())
	if d := must(k.Propose(ctx, call100("")))(t); !d.Allowed() {
		t.Errorf("with two nodes: %s", d.Reason)
	}
	check(t, sites[1].stop())
	last := sites[2]
	for deadline := time.Now().Add(time.Minute); !strings.Contains(last.call("", "GET /metrics", "").text, "av_cluster_has_leader 0"); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("one node of three still has a leader")
		}
	}
	last.decide(token, spend("alone", 1)).want(503, "code", "unavailable")
	last.call(token, "POST /v1/check", spend("", 1)).want(503)
	last.call(auditor, "GET /v1/status", "").want(503)
	last.call("", "GET /readyz", "").want(503)
	last.call("", "GET /healthz", "").want(200)
	last.call(auditor, "GET /v1/cluster", "").want(200)
	if _, err := k.Propose(ctx, call100("alone")); !errors.Is(err, av.ErrUnavailable) || errors.Is(err, av.ErrUnknown) {
		t.Errorf("Dial without a quorum: %v", err)
	}
	if _, err := av.Open(ctx, sites[0].store); !errors.Is(err, ledger.ErrNode) {
		t.Errorf("opening a stopped node: %v", err)
	}

	sites[1].start(Config{})
	r := last.decide(token, spend("alone", 1))
	for deadline := time.Now().Add(time.Minute); r.StatusCode == 503 && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		r = last.decide(token, spend("alone", 1))
	}
	r.want(200, "decision", "allow", "duplicate", "")
}
