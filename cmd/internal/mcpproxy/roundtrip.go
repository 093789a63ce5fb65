package mcpproxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// extra is what a request needs beyond what the SDK gives it. It travels in the context.
type extra struct {
	header http.Header
	listen bool
}

type extraKey struct{}

// statusError is an HTTP answer that fails one request. The SDK would end the session for it.
type statusError struct {
	status int
	wire   *jsonrpc.Error // if the body has one
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("the server answered %d %s", e.status, http.StatusText(e.status))
	if e.status == http.StatusUnauthorized {
		text += "; give its credential with --header-env or --header-file"
	}
	return text
}

// RoundTrip carries the SDK's requests.
func (c *httpConn) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != c.endpoint.Scheme || req.URL.Host != c.endpoint.Host {
		return nil, errors.New("the server redirects to another origin, which would be given the headers; name that one with --server-url")
	}
	with, found := req.Context().Value(extraKey{}).(extra)
	if !found { // it is the DELETE that ends the session
		with.header = c.header("", nil)
	}
	req = req.Clone(req.Context())
	maps.Copy(req.Header, c.given)
	maps.Copy(req.Header, with.header)
	posted := req.Method == http.MethodPost
	if with.listen {
		req.Method, req.Body, req.GetBody, req.ContentLength = http.MethodGet, nil, nil, 0
		req.Header.Del("Content-Type")
		req.Header.Set("Accept", "text/event-stream")
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	media, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if !posted || media == "text/event-stream" && resp.StatusCode == http.StatusOK {
		return resp, nil
	}
	// The SDK would read without limit, and end the session if a call were cancelled meanwhile.
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxMessage+1))
	resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	switch status := resp.StatusCode; {
	case err != nil:
		return nil, err
	case len(body) > maxMessage:
		return nil, errTooLong
	case status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect:
	case status == http.StatusNotFound && req.Header.Get("Mcp-Session-Id") != "" && !with.listen:
		resp.Body = http.NoBody // the session is over, whatever the body says
	case status >= 300 || with.listen:
		var answer struct{ Error *jsonrpc.Error }
		if json.Unmarshal(body, &answer) != nil || status == http.StatusUnauthorized {
			answer.Error = nil
		}
		return nil, &statusError{status, answer.Error}
	}
	return resp, nil
}
