package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/agentvector/agentvector"
	"github.com/agentvector/agentvector/internal/api"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/laws"
)

type tokens struct{ agent, steward string }

// transport is a way to the cluster. Its errors are the Go package's, and any other is a fault of the service's.
type transport interface {
	// propose makes one try, and returns a result for each call.
	propose(calls []*call) []result
	state(prefix string) (entries []kernel.Change, seq int64, err error)
}

type result struct {
	decision agentvector.Decision
	err      error
}

func (c *call) bySteward() bool { return c.kind == reset || c.kind == approve }

func (c *call) args() agentvector.Args {
	switch c.kind {
	case receipt:
		return agentvector.Args{"permit": c.permit, "used": map[string]any{"credits": c.amount}}
	case reset:
		return agentvector.Args{"name": "pool"}
	case deploy:
		return agentvector.Args{"target": c.target}
	case approve:
		return agentvector.Args{"approval": c.approval}
	}
	return agentvector.Args{"amount": c.amount}
}

// web is plain HTTP to one node.
type web struct {
	tokens
	url    string
	client http.Client
}

func (l *load) web(url string, timeout time.Duration) *web {
	return &web{l.tokens, url, http.Client{Transport: &l.conns, Timeout: timeout}}
}

func (w *web) do(method, path, token string, in, out any) error {
	body, err1 := json.Marshal(in)
	req, err2 := http.NewRequest(method, w.url+path, bytes.NewReader(body))
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := w.client.Do(req)
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return agentvector.ErrUnavailable
	} else if err == nil {
		defer resp.Body.Close()
		body, err = io.ReadAll(resp.Body)
	}
	if err != nil {
		return agentvector.ErrUnknown
	} else if resp.StatusCode == http.StatusOK {
		return json.Unmarshal(body, out)
	}
	f := new(api.Failure)
	if json.Unmarshal(body, f) != nil || f.Status() != resp.StatusCode {
		return fmt.Errorf("%s answered %s: %s", path, resp.Status, body)
	}
	return f
}

func (w *web) propose(calls []*call) []result {
	var proposals []map[string]any
	for _, c := range calls {
		proposals = append(proposals, map[string]any{"id": c.id, "kind": c.kind, "args": c.args()})
	}
	c, path, token, body := calls[0], "/v1/decide", w.agent, proposals[0]
	if c.bySteward() {
		token = w.steward
	}
	switch {
	case len(calls) > 1:
		return w.batch(proposals)
	case c.kind == receipt:
		path, body = "/v1/receipts", c.args()
		body["id"] = c.id
	case c.kind == approve:
		path, body = "/v1/approvals/"+c.approval+"/approve", map[string]any{"id": c.id}
	}
	var r result
	r.err = w.do(http.MethodPost, path, token, body, &r.decision)
	return []result{r}
}

func (w *web) batch(proposals []map[string]any) []result {
	var reply struct {
		Results []json.RawMessage `json:"results"`
	}
	err := w.do(http.MethodPost, "/v1/batch", w.agent, map[string]any{"proposals": proposals}, &reply)
	if err == nil && len(reply.Results) != len(proposals) {
		err = fmt.Errorf("%d results came for %d proposals", len(reply.Results), len(proposals))
	}
	results := make([]result, len(proposals))
	for i := range results {
		if r, f := &results[i], new(api.Failure); err != nil {
			r.err = err
		} else if json.Unmarshal(reply.Results[i], f) == nil && f.Message != "" {
			r.err = f
		} else {
			r.err = json.Unmarshal(reply.Results[i], &r.decision)
		}
	}
	return results
}

func (w *web) state(prefix string) ([]kernel.Change, int64, error) {
	var reply struct {
		Events  int64           `json:"events"`
		Entries []kernel.Change `json:"entries"`
	}
	err := w.do(http.MethodGet, "/v1/state?prefix="+prefix, w.steward, nil, &reply)
	return reply.Entries, reply.Events, err
}

// dialled is the Go client, which chooses nodes and retries by itself.
type dialled struct {
	ctx            context.Context
	agent, steward *agentvector.Kernel
}

func (l *load) dial(urls []string) (*dialled, error) {
	k, err := agentvector.Dial(l.ctx, agentvector.Service{URLs: urls, Token: l.agent})
	if err != nil {
		return nil, err
	}
	return &dialled{l.ctx, k, k.WithToken(l.steward)}, nil
}

func (d *dialled) close() { d.agent.Close() }

func (d *dialled) propose(calls []*call) (results []result) {
	k, proposals := d.agent, []agentvector.Proposal{}
	for _, c := range calls {
		if proposals = append(proposals, agentvector.Proposal{ID: c.id, Kind: c.kind, Args: c.args()}); c.bySteward() {
			k = d.steward
		}
	}
	if len(calls) == 1 {
		decision, err := k.Propose(d.ctx, proposals[0])
		return []result{{decision, err}}
	}
	for decision, err := range k.ProposeAll(d.ctx, proposals) {
		results = append(results, result{decision, err})
	}
	return results
}

func (d *dialled) state(prefix string) ([]kernel.Change, int64, error) {
	entries, err := d.steward.State(d.ctx, prefix)
	return entries, 0, err
}

// loseAnswers passes a Go client's call to the member that its path begins with. It drops
// some answers, so that the client must retry what has been decided.
func (l *load) loseAnswers(w http.ResponseWriter, r *http.Request) {
	host, path, _ := strings.Cut(r.URL.Path[1:], "/")
	if !slices.Contains(*l.urls.Load(), "http://"+host) {
		panic(http.ErrAbortHandler)
	}
	(&httputil.ReverseProxy{
		Transport: &l.conns, ErrorLog: l.trail,
		Rewrite: func(p *httputil.ProxyRequest) { p.Out.URL = &url.URL{Scheme: "http", Host: host, Path: "/" + path} },
		ModifyResponse: func(resp *http.Response) error {
			if resp.StatusCode != http.StatusOK || !strings.HasSuffix(path, api.SubmitPath) || l.passed.Add(1)%loseEvery != 0 {
				return nil
			}
			return errors.New("the answer is dropped") // and the client gets a bare 502
		},
	}).ServeHTTP(w, r)
}

// key is where State has what a read asks for (SPEC 10.2, 11.4).
func (in input) key() string {
	switch in.kind {
	case readPool:
		return "resource/account/pool/credits/"
	case readWindow:
		return "resource/account/window/ticks/"
	}
	return laws.ApprovalPrefix + in.approval
}
