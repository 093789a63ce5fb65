package mcpproxy

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"
)

const versionHeader = "Mcp-Protocol-Version"

// learn notes what an answer means for later headers.
func (c *httpConn) learn(method string, response *jsonrpc.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch method {
	case "initialize":
		result, _ := decode(response.Result)
		c.version = get[string](result, "protocolVersion")
	case listTools:
		page, _, _ := readPage(response.Result) // the relay refuses a bad one
		for _, d := range page {
			c.schemas[d.name] = get[object](d.fields, "inputSchema")
		}
	}
}

// header returns what goes with a message. All of it comes from the body that was judged.
func (c *httpConn) header(method string, params object) http.Header {
	c.mu.Lock()
	defer c.mu.Unlock()
	if version := get[string](params, "_meta", mcp.MetaKeyProtocolVersion); version != "" || method == "initialize" {
		c.version = version
	}
	header := http.Header{}
	if c.version != "" {
		header.Set(versionHeader, c.version)
	}
	if c.version < stateless || method == "" {
		return header
	}
	header.Set("Mcp-Method", method)
	switch name := get[string](params, "name"); method {
	case readResource:
		header.Set("Mcp-Name", headerValue(get[string](params, "uri")))
	case callTool:
		mirror(header, c.schemas[name], params["arguments"])
		fallthrough
	case getPrompt:
		header.Set("Mcp-Name", headerValue(name))
	}
	return header
}

// mirror copies the arguments that a schema marks with x-mcp-header.
func mirror(header http.Header, schema, value any) {
	for name, property := range get[object](schema, "properties") {
		mirror(header, property, get[any](value, name))
	}
	name := get[string](schema, "x-mcp-header")
	if !httpguts.ValidHeaderFieldName(name) {
		return
	}
	switch value := value.(type) {
	case string, bool:
		header.Set("Mcp-Param-"+name, headerValue(fmt.Sprint(value)))
	case json.Number:
		n, _ := value.Float64()
		header.Set("Mcp-Param-"+name, strconv.FormatFloat(n, 'f', -1, 64))
	}
}

func headerValue(text string) string {
	const opening, closing = "=?base64?", "?="
	odd := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if odd || strings.TrimSpace(text) != text || strings.HasPrefix(text, opening) && strings.HasSuffix(text, closing) {
		return opening + base64.StdEncoding.EncodeToString([]byte(text)) + closing
	}
	return text
}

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

type roundTripper struct {
	header   http.Header
	endpoint *url.URL
}

func (t *roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != t.endpoint.Scheme || req.URL.Host != t.endpoint.Host {
		return nil, errors.New("the server redirects to another origin, which would be given the headers; name that one with --url")
	}
	with, _ := req.Context().Value(extraKey{}).(extra)
	req = req.Clone(req.Context())
	maps.Copy(req.Header, t.header)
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
